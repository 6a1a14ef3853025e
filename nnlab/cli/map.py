"""``nnlab map``: draws a rule's decision map, or a scene."""

from argparse import Namespace

from nnlab.cli.inputs import is_builtin, load
from nnlab.cli.outputs import check_output, say
from nnlab.cli.settings import rule_settings
from nnlab.errors import InputError
from nnlab.figures.export import save_figure
from nnlab.lab.bench import Bench, fit
from nnlab.lab.sources import recipe_of
from nnlab.limits import MOST_CLASSES
from nnlab.rules.catalogue import RULES
from nnlab.scene import Recipe, Scene
from nnlab.storage import load_scene


def run(options: Namespace) -> None:

    check_output(options.output, options.data)
    remarks: list[str] = []
    is_scene = options.data.lower().endswith(".json") or "scene=" in options.data
    if is_scene:
        scene = load_scene(options.data)
    else:
        recipe = (
            Recipe(name=options.data)
            if is_builtin(options.data)
            else recipe_of(load(options.data, options, remarks), checked=False)
        )
        scene = Scene(data=recipe)
    name = options.rule or scene.rule
    given = rule_settings(options, list(RULES) if is_scene else [name])
    own = {} if is_scene else RULES[name].defaults
    changes = {
        "rule": name,
        "handling.scale": options.scale,
        "handling.missing": options.missing,
        "data.seed": options.seed,
    }
    scene = scene.updated(
        {path: value for path, value in changes.items() if value is not None}
        | {f"settings.{key}": value for key, value in (own | given).items()}
    )
    if not is_scene:
        if len(Bench(scene).world.classes) > MOST_CLASSES:
            raise InputError(f"A map can tell at most {MOST_CLASSES} classes apart.")
        fit(
            Bench(scene).shown, scene.choice()
        )  # A rule that cannot be fitted is an error here, not a hint in the picture.
    save_figure(scene, options.output, options.preset, theme=options.theme)
    say(remarks)
