"""Hands on the data: each function gives the scene after one gesture."""

import itertools
from collections.abc import Iterable, Sequence

import numpy as np

from nnlab.arrays import Floats
from nnlab.data.builtin import class_name
from nnlab.lab.bench import Bench
from nnlab.lab.world import TEST, TRAIN
from nnlab.limits import MOST_CLASSES, MOST_EDITS, refuse_above
from nnlab.scene import Edit, Scene


def _with_edits(scene: Scene, changed: Iterable[Edit]) -> Scene:
    by_row = {edit.row: edit for edit in itertools.chain(scene.edits.points, changed)}
    refuse_above(MOST_EDITS, len(by_row), "points changed by hand")
    return scene.updated({"edits.points": tuple(by_row.values())})


def _edit_of(scene: Scene, row: int) -> Edit:
    return next((edit for edit in scene.edits.points if edit.row == row), Edit(row, None, None))


def _class_named(bench: Bench, number: int) -> str:
    """The last class, if the one chosen has just been undone."""
    return bench.world.classes[min(max(number, 0), len(bench.world.classes) - 1)]


def _values_at(bench: Bench, row: Floats, x: float, y: float) -> tuple[float, ...]:
    """Rounded to far less than a pixel, which keeps links short."""
    left, right, bottom, top = bench.scene.window or bench.home
    x, y = (
        round(value, 4 - int(np.floor(np.log10(extent)))) for value, extent in ((x, right - left), (y, top - bottom))
    )
    return tuple(bench.projection.moved(bench.world, row, x, y).tolist())


def move(scene: Scene, row: int, x: float, y: float) -> Scene:
    bench = Bench(scene)
    if not bench.world.has(row):
        return scene
    return _with_edits(scene, [_edit_of(scene, row)._replace(values=_values_at(bench, bench.world.X[row], x, y))])


def add(scene: Scene, places: Sequence[Sequence[float]], class_number: int) -> Scene:
    """New training points. Their hidden features are those of the slice."""
    bench = Bench(scene)
    label, first = _class_named(bench, class_number), len(bench.world.X)
    return _with_edits(
        scene, (Edit(first + n, _values_at(bench, bench.anchor, x, y), label) for n, (x, y) in enumerate(places))
    )


def relabel(scene: Scene, rows: Sequence[int], class_number: int) -> Scene:
    bench = Bench(scene)
    world, label = bench.world, _class_named(bench, class_number)
    return _with_edits(scene, (_edit_of(scene, row)._replace(label=label) for row in rows if world.has(row)))


def delete(scene: Scene, rows: Sequence[int]) -> Scene:
    world = Bench(scene).world
    return _with_edits(scene, (Edit(row, None, None) for row in rows if world.has(row)))


def add_class(scene: Scene) -> Scene:
    taken = Bench(scene).world.classes
    refuse_above(MOST_CLASSES, len(taken) + 1, "classes")
    name = next(name for name in map(class_name, itertools.count(len(taken))) if name not in taken)
    return scene.updated({"edits.classes": (*scene.edits.classes, name)})


def fit_window(scene: Scene) -> Scene:
    """Back to the usual window, widened if points made by hand lie outside it."""
    bench = Bench(scene)
    places = bench.projection.drawn_places(bench.world, np.r_[bench.world.drawn(TRAIN), bench.world.drawn(TEST)])
    left, right, bottom, top = bench.home
    if ((places >= (left, bottom)) & (places <= (right, top))).all():
        return scene.updated({"window": None})
    return scene.updated({"window": bench.projection.window_around(places)})
