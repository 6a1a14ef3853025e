"""Finds a scene's view, and has it draw.

The views' names are in ``scene/view_names.py``. The module of that name in this folder defines ``VIEW``.
"""

from dataclasses import replace
from importlib import import_module

from nnlab.errors import InputError
from nnlab.render.parts import Key, Picture, problem_picture
from nnlab.scene.model import Scene
from nnlab.scene.sources import as_loaded, changes_to_data
from nnlab.views.common.context import Context, RenderOptions
from nnlab.views.common.view import View

_RECIPE_WORDS = {"n_per_class": "class size", "n_classes": "classes", "dims": "features", "delta": "Δ"}
_SCALE_WORDS = {"none": "unscaled", "minmax": "scaled min-max", "standard": "as standard scores"}


def view_named(name: str) -> View:
    return import_module(f"nnlab.views.{name}").VIEW


def _data_in_words(context: Context) -> str:
    scene = context.scene
    options = []
    for name, value in scene.data:
        is_usual = not value or (name, value) == ("imbalance", 1)
        if name not in ("name", "seed", "table") and not is_usual:
            options.append(f"{_RECIPE_WORDS.get(name, name.replace('_', ' '))} {value:g}")
    if scene.edits.points:
        options.append(f"{len(scene.edits.points)} points changed by hand")
    name = context.scene_data.dataset.name
    return f"{name} ({', '.join(options)})" if options else name


def _full_caption(context: Context, picture: Picture) -> str:
    """States rule, parameters, data and seed."""
    scene_data = context.scene_data
    scale = _SCALE_WORDS[context.scene.handling.scale or scene_data.dataset.scale]
    rows = f"{len(scene_data.train):,} training and {len(scene_data.test):,} held-out rows"
    about_data = f"{_data_in_words(context)}: {rows}, {scale}, seed {context.scene.data.seed}."
    return f"{picture.caption}. {about_data}" if picture.caption else about_data


def _class_keys(context: Context) -> list[Key]:
    """The start of most legends: the classes, and whether the data has been changed."""
    keys = [Key(name, number) for number, name in enumerate(context.scene_data.classes)]
    if changes := changes_to_data(context.scene):
        keys.append(Key(f"edited: {', '.join(changes)}", "ink", "none"))
    return keys


def draw(scene: Scene, options: RenderOptions) -> Picture:
    """On the stage, a picture that cannot be drawn says what is missing. Anywhere else that is an error."""
    view = view_named(scene.page)
    context = Context(as_loaded(scene) if view.shows_data_as_loaded else scene, options)
    try:
        picture = view.picture(context)
    except InputError as error:
        picture = problem_picture(str(error))
    if picture.obstacle and options.tool is None:
        raise InputError(picture.obstacle)

    keys = _class_keys(context) if picture.names_classes else []
    keys += [key for own in picture.maps for key in own.keys]
    legend = list(dict.fromkeys([*keys, *picture.legend]))
    return replace(picture, legend=legend, caption=_full_caption(context, picture))
