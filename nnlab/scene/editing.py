"""Hands on the data: each function gives the scene after one gesture."""

import itertools
from collections.abc import Iterable, Sequence

import numpy as np

from nnlab.arrays import Floats
from nnlab.data.builtin import class_name
from nnlab.limits import MAX_CLASSES, MAX_EDITS, refuse_above
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import Edit, Scene
from nnlab.scene.rows import TEST, TRAIN


def _with_edits(scene: Scene, changed: Iterable[Edit]) -> Scene:
    by_row = {edit.row: edit for edit in itertools.chain(scene.edits.points, changed)}
    refuse_above(MAX_EDITS, len(by_row), "points changed by hand")
    return scene.updated({"edits.points": tuple(by_row.values())})


def _edit_of(scene: Scene, row: int) -> Edit:
    return next((edit for edit in scene.edits.points if edit.row == row), Edit(row, None, None))


def _class_named(models: SceneModels, number: int) -> str:
    """The last class, if the one chosen has just been undone."""
    return models.scene_data.classes[min(max(number, 0), len(models.scene_data.classes) - 1)]


def _values_at(models: SceneModels, row: Floats, x: float, y: float) -> tuple[float, ...]:
    """Rounded to far less than a pixel, which keeps links short."""
    left, right, bottom, top = models.scene.window or models.home
    x, y = (
        round(value, 4 - int(np.floor(np.log10(extent)))) for value, extent in ((x, right - left), (y, top - bottom))
    )
    return tuple(models.projection.moved(models.scene_data, row, x, y).tolist())


def move(scene: Scene, row: int, x: float, y: float) -> Scene:
    models = SceneModels(scene)
    if not models.scene_data.has(row):
        return scene
    return _with_edits(
        scene, [_edit_of(scene, row)._replace(values=_values_at(models, models.scene_data.X[row], x, y))]
    )


def add(scene: Scene, places: Sequence[Sequence[float]], class_number: int) -> Scene:
    """New training points. Their hidden features are those of the slice."""
    models = SceneModels(scene)
    label, first = _class_named(models, class_number), len(models.scene_data.X)
    return _with_edits(
        scene, (Edit(first + n, _values_at(models, models.anchor, x, y), label) for n, (x, y) in enumerate(places))
    )


def relabel(scene: Scene, rows: Sequence[int], class_number: int) -> Scene:
    models = SceneModels(scene)
    scene_data, label = models.scene_data, _class_named(models, class_number)
    return _with_edits(scene, (_edit_of(scene, row)._replace(label=label) for row in rows if scene_data.has(row)))


def delete(scene: Scene, rows: Sequence[int]) -> Scene:
    scene_data = SceneModels(scene).scene_data
    return _with_edits(scene, (Edit(row, None, None) for row in rows if scene_data.has(row)))


def add_class(scene: Scene) -> Scene:
    taken = SceneModels(scene).scene_data.classes
    refuse_above(MAX_CLASSES, len(taken) + 1, "classes")
    name = next(name for name in map(class_name, itertools.count(len(taken))) if name not in taken)
    return scene.updated({"edits.classes": (*scene.edits.classes, name)})


def fit_window(scene: Scene) -> Scene:
    """Back to the usual window, widened if points made by hand lie outside it."""
    models = SceneModels(scene)
    places = models.projection.drawn_places(
        models.scene_data, np.r_[models.scene_data.drawn(TRAIN), models.scene_data.drawn(TEST)]
    )
    left, right, bottom, top = models.home
    if ((places >= (left, bottom)) & (places <= (right, top))).all():
        return scene.updated({"window": None})
    return scene.updated({"window": models.projection.window_around(places)})
