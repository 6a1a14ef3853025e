"""``nnlab map``: draws a rule's decision map, or a scene."""

from argparse import Namespace

from nnlab.cli.inputs import load
from nnlab.cli.outputs import check_output, say
from nnlab.cli.settings import one_rule, rule_settings
from nnlab.data.sources import is_builtin
from nnlab.render.web import iframe_for
from nnlab.rules.catalogue import known_rules, metric_for_p
from nnlab.scene.model import Recipe, Scene
from nnlab.scene.storage import load_scene
from nnlab.views.export import save_figure


def _scene_of_data(options: Namespace, remarks: list[str]) -> Scene:
    if is_builtin(options.data):
        scene = Scene(data=Recipe(name=options.data))
    else:
        scene = Scene(data=load(options.data, options, remarks))
    # A scene has one k for all rules, but a rule named alone starts from its own.
    own_k = scene.rule_spec(options.rule).entry.defaults.get("n_neighbors", scene.settings.n_neighbors)
    return scene.updated({"settings.n_neighbors": own_k})


def run(options: Namespace) -> None:
    check_output(options.output, options.data)
    remarks: list[str] = []
    is_scene = options.data.lower().endswith(".json") or "scene=" in options.data
    options.rule = one_rule(options, is_optional=is_scene)
    if is_scene:
        scene = load_scene(options.data)
        settings = rule_settings(options, list(known_rules()))
    else:
        scene = _scene_of_data(options, remarks)
        settings = rule_settings(options, [scene.rule_spec(options.rule).name])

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
    if options.output.suffix.lower() == ".html":
        remarks.append(f"To show it inside a page: {iframe_for(options.output.name, 'Nearest Neighbor Lab')}")
    say(remarks)
