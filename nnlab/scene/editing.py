"""Adds, moves, relabels and erases points. Each function gives the scene after one gesture."""

from collections.abc import Iterable, Sequence

import numpy as np

from nnlab.arrays import Floats
from nnlab.data.builtin import class_name
from nnlab.limits import MAX_CLASSES, MAX_EDITS, refuse_above
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import Edit, Scene
from nnlab.scene.rows import TEST, TRAIN

PLACE_DIGITS = 4  # Kept after the first digit of the window's size. Far finer than a pixel, yet links stay short.


def move(scene: Scene, row: int, x: float, y: float) -> Scene:
    """Slides a point to this place. Its hidden features stay as they are."""
    models = SceneModels(scene)
    if not models.scene_data.has(row):
        return scene
    values = _values_at(models, models.scene_data.X[row], x, y)
    label = next((edit.label for edit in scene.edits.points if edit.row == row), None)
    return _with_edits(scene, [Edit(row, values, label)])


def add(scene: Scene, places: Sequence[Sequence[float]], class_number: int) -> Scene:
    """New training points. Their hidden features are those of the slice."""
    models = SceneModels(scene)
    label = _label_of(models, class_number)
    added = []
    for row, (x, y) in enumerate(places, start=len(models.scene_data.X)):
        added.append(Edit(row, _values_at(models, models.anchor, x, y), label))
    return _with_edits(scene, added)


def relabel(scene: Scene, rows: Sequence[int], class_number: int) -> Scene:
    models = SceneModels(scene)
    label = _label_of(models, class_number)
    edited_values = {edit.row: edit.values for edit in scene.edits.points}
    relabelled = [Edit(row, edited_values.get(row), label) for row in rows if models.scene_data.has(row)]
    return _with_edits(scene, relabelled)


def delete(scene: Scene, rows: Sequence[int]) -> Scene:
    scene_data = SceneModels(scene).scene_data
    erased = [Edit(row, values=None, label=None) for row in rows if scene_data.has(row)]
    return _with_edits(scene, erased)


def add_class(scene: Scene) -> Scene:
    """One more class, with no points yet."""
    taken = SceneModels(scene).scene_data.classes
    refuse_above(MAX_CLASSES, len(taken) + 1, "classes")
    number = len(taken)
    while class_name(number) in taken:
        number += 1
    return scene.updated({"edits.classes": (*scene.edits.classes, class_name(number))})


def fit_window(scene: Scene) -> Scene:
    """Back to the usual window or, if points made by hand lie outside it, to one around all points."""
    models = SceneModels(scene)
    scene_data = models.scene_data
    rows = np.concatenate([scene_data.drawn(TRAIN), scene_data.drawn(TEST)])
    places = models.projection.drawn_places(scene_data, rows)
    left, right, bottom, top = models.home
    is_inside = (places >= (left, bottom)) & (places <= (right, top))
    window = None if is_inside.all() else models.projection.window_around(places)
    return scene.updated({"window": window})


def _with_edits(scene: Scene, new_edits: Iterable[Edit]) -> Scene:
    """A row has one edit, so a new one replaces the old."""
    by_row = {edit.row: edit for edit in (*scene.edits.points, *new_edits)}
    refuse_above(MAX_EDITS, len(by_row), "points changed by hand")
    return scene.updated({"edits.points": tuple(by_row.values())})


def _label_of(models: SceneModels, class_number: int) -> str:
    """The class with this number, or the last one if that has just been undone."""
    classes = models.scene_data.classes
    last = len(classes) - 1
    return classes[min(max(class_number, 0), last)]


def _values_at(models: SceneModels, row: Floats, x: float, y: float) -> tuple[float, ...]:
    """The row's values once it is slid to this place."""
    left, right, bottom, top = models.scene.window or models.home
    x = _rounded(x, extent=right - left)
    y = _rounded(y, extent=top - bottom)
    return tuple(models.projection.moved(models.scene_data, row, x, y).tolist())


def _rounded(place: float, extent: float) -> float:
    magnitude = int(np.floor(np.log10(extent)))
    return round(place, PLACE_DIGITS - magnitude)
