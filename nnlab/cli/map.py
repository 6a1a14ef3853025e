"""``nnlab map``: draws a rule's decision map, or a scene."""

from argparse import Namespace

from nnlab.cli.inputs import is_builtin, load
from nnlab.cli.outputs import check_output, say
from nnlab.cli.settings import rule_settings
from nnlab.errors import InputError
from nnlab.limits import MAX_CLASSES
from nnlab.rules.catalogue import RULES, metric_for_p
from nnlab.scene.model import Recipe, Scene
from nnlab.scene.sources import recipe_of
from nnlab.scene.storage import load_scene
from nnlab.views.export import save_figure


def _scene_of_data(options: Namespace, remarks: list[str]) -> Scene:
    if is_builtin(options.data):
        scene = Scene(data=Recipe(name=options.data))
    else:
        data = load(options.data, options, remarks)
        if len(data.coded_labels[1]) > MAX_CLASSES:
            raise InputError(f"A map can tell at most {MAX_CLASSES} classes apart.")
        scene = Scene(data=recipe_of(data, checked=False))
    # A scene has one k for all rules, but a rule named alone starts from its own.
    own_k = RULES[options.rule or scene.rule].defaults.get("n_neighbors", scene.settings.n_neighbors)
    return scene.updated({"settings.n_neighbors": own_k})


def run(options: Namespace) -> None:
    check_output(options.output, options.data)
    remarks: list[str] = []
    if options.data.lower().endswith(".json") or "scene=" in options.data:
        scene = load_scene(options.data)
        settings = rule_settings(options, list(RULES))
    else:
        scene = _scene_of_data(options, remarks)
        settings = rule_settings(options, [options.rule or scene.rule])

    changes = {
        "rule": options.rule,
        "handling.scale": options.scale,
        "handling.missing": options.missing,
        "data.seed": options.seed,
    }
    for name, value in metric_for_p(settings, scene.settings.metric).items():
        changes[f"settings.{name}"] = value
    scene = scene.updated({path: value for path, value in changes.items() if value is not None})
    parts = None if options.parts is None else [name.strip() for name in options.parts.split(",")]
    save_figure(scene, options.output, options.preset, theme=options.theme, parts=parts)
    say(remarks)
