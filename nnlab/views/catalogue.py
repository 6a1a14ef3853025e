"""Finds a scene's view, and has it draw.

The views' names are in ``scene/view_catalogue.py``. The module of that name in this folder defines ``VIEW``.
"""

from dataclasses import replace
from importlib import import_module

from nnlab.errors import InputError
from nnlab.limits import refuse_above
from nnlab.render.parts import Key, Map, Picture, Solid, class_keys, problem_picture
from nnlab.rules.catalogue import PARAMETERS
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import Scene
from nnlab.scene.rule_spec import RuleSpec
from nnlab.scene.sources import changes_to_data
from nnlab.stopping import checkpoint
from nnlab.views.common.context import Context, RenderOptions
from nnlab.views.common.view import View

_RECIPE_WORDS = {"n_per_class": "class size", "n_classes": "classes", "dims": "features", "delta": "Δ"}
_SCALE_WORDS = {"none": "unscaled", "minmax": "scaled min-max", "standard": "as standard scores"}


def view_named(name: str) -> View:
    return import_module(f"nnlab.views.{name}").VIEW


def as_drawn(scene: Scene) -> Scene:
    return view_named(scene.page).as_drawn(scene)


def usable_k(scene: Scene, has_limits: bool) -> int:
    """The largest k that the scene's rows can supply and, within the app's limits, its rules take."""
    specs = _rules_with_shared_k(scene)
    if not specs:
        return scene.settings.n_neighbors
    n_rows = len(SceneModels(scene).scene_data.train)
    # The slider's usual range is kept whatever the rows, as a canvas starts with none.
    supplied = max(n_rows, PARAMETERS["n_neighbors"].stops[-1])
    return min(supplied, *(spec.entry.max_neighbors for spec in specs)) if has_limits else supplied


def _rules_with_shared_k(scene: Scene) -> list[RuleSpec]:
    specs = view_named(scene.page).rules(scene)
    return [spec for spec in specs if spec.settings.get("n_neighbors") == scene.settings.n_neighbors]


def check_k(scene: Scene) -> None:
    """Refuses a k that is past the app's limit for one of the scene's rules."""
    for spec in view_named(scene.page).rules(scene):
        entry = spec.entry
        refuse_above(entry.max_neighbors, spec.settings.get("n_neighbors", 0), f"neighbours for {entry.short}")


def _data_in_words(context: Context) -> str:
    scene = context.scene
    options = []
    for name, value in scene.data:
        is_usual = not value or (name, value) == ("imbalance", 1)
        if name not in ("name", "seed", "table") and not is_usual:
            written = f"{value:g}" if isinstance(value, float) else value
            options.append(f"{_RECIPE_WORDS.get(name, name.replace('_', ' '))} {written}")
    if scene.edits.points:
        options.append(f"{len(scene.edits.points)} points changed by hand")
    name = context.scene_data.dataset.name
    return f"{name} ({', '.join(options)})" if options else name


def _full_caption(context: Context, picture: Picture) -> str:
    """States rule, parameters, data and seed."""
    scene_data = context.scene_data
    scale = _SCALE_WORDS[context.scene.handling.scale or scene_data.dataset.scale]
    held_out = f" and {len(scene_data.test):,} held-out" if len(scene_data.test) else ""
    rows = f"{len(scene_data.train):,} training{held_out} rows"
    about_data = f"{_data_in_words(context)}: {rows}, {scale}, seed {context.scene.data.seed}."
    models = context.models
    if models.hides_features and picture.maps and view_named(context.scene.page).rules(context.scene):
        kind = "A slice through the rule" if models.is_slice else "The map's rule is fitted"
        about_data = f"{kind} on {models.features_in_words(models.shown)}. {about_data}"
    return f"{picture.caption}. {about_data}" if picture.caption else about_data


def _data_keys(context: Context) -> list[Key]:
    """The start of most legends: the classes, and whether the data has been changed."""
    keys = class_keys(context.scene_data.classes)
    if changes := changes_to_data(context.scene):
        keys.append(Key(f"edited: {', '.join(changes)}", "ink", "none"))
    return keys


def draw(scene: Scene, options: RenderOptions) -> Picture:
    """On the stage, a picture that cannot be drawn says what is missing. Anywhere else that is an error."""
    checkpoint()  # An export draws many pictures, each of which may be quick.
    view = view_named(scene.page)
    context = Context(view.as_drawn(scene), options, view.slider(scene))
    n_postponed = len(options.postponed or ())
    try:
        picture = view.picture(context)
    except InputError as error:
        picture = problem_picture(str(error))
    if picture.obstacle and options.tool is None:
        raise InputError(picture.obstacle)

    keys = _data_keys(context) if picture.names_classes else []
    keys += [key for own in picture.parts() if isinstance(own, Map | Solid) for key in own.keys]
    legend = list(dict.fromkeys([*keys, *picture.legend]))
    return replace(
        picture,
        legend=legend,
        caption=_full_caption(context, picture) if view.uses_data else picture.caption,
        slider=context.slider,  # Also where nothing can be drawn, since the slider may be the way out.
        is_waiting=len(options.postponed or ()) > n_postponed,
    )
