"""The picture of each page, as a function of the scene."""

from importlib import import_module

from nnlab.errors import InputError
from nnlab.figures.maps import Sheet
from nnlab.figures.model import Figure, Look
from nnlab.scene.model import RuleSpec, Scene
from nnlab.scene.sources import as_loaded

_WORDS = {"n_per_class": "class size", "n_classes": "classes", "dims": "features", "delta": "Δ"}


def _caption(sheet: Sheet) -> str:
    """States data, rule, parameters and seed."""
    scene, scene_data = sheet.scene, sheet.models.scene_data
    recipe = scene.data
    options = [
        f"{_WORDS.get(name, name.replace('_', ' '))} {value:g}"
        for name, value in recipe
        if name not in ("name", "seed", "table") and value and (name, value) != ("imbalance", 1)
    ]
    options += [f"{len(scene.edits.points)} points changed by hand"] if scene.edits.points else []
    data = scene_data.dataset.name + (f" ({', '.join(options)})" if options else "")
    scale = {"none": "unscaled", "minmax": "scaled min-max", "standard": "as standard scores"}[
        scene.handling.scale or scene_data.dataset.scale
    ]
    rows = f"{len(scene_data.train):,} training and {len(scene_data.test):,} held-out rows, {scale}, seed {recipe.seed}"
    return f"{sheet.figure.caption}. {data}: {rows}.".removeprefix(". ")


def rules_shown(scene: Scene) -> list[RuleSpec]:
    """The rules in the scene's picture. Its exports and its code name the same."""
    return import_module(f"{__name__}.{scene.page}").rules_shown(scene)


def draw(scene: Scene, look: Look) -> Figure:
    if scene.page == "data":
        scene = as_loaded(scene)
    sheet = Sheet(scene, look)
    try:
        import_module(f"{__name__}.{scene.page}").draw(sheet)
    except InputError as obstacle:
        sheet.figure.panels = []
        sheet.figure.notes = []
        sheet.cannot_draw(sheet.figure.box.inset(20, 20, 20), obstacle)
    sheet.figure.caption = _caption(sheet)
    return sheet.figure
