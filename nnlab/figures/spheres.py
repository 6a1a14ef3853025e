"""Spheres in their true shape: the places on the map that are nearer to a point than its radius."""

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.figures.contours import level_lines
from nnlab.figures.model import Spheres, joined
from nnlab.kernels.distance import MINKOWSKI
from nnlab.lab.bench import Bench, Fitted, fit
from nnlab.lab.cache import remembered
from nnlab.lab.progressive import essentials, grid_places, pixel_centres
from nnlab.lab.projection import Window
from nnlab.lab.world import TRAIN
from nnlab.rules.training import TrainingSet
from nnlab.scene import Choice, Scene

MOST_TRACED = 400  # Shapes that have no formula are traced one by one.
_TRACING_GRID = (150, 150)


def _unit_sphere(p: float) -> Floats:
    angles = np.linspace(0, 2 * np.pi, 65)
    around = np.c_[np.cos(angles), np.sin(angles)]
    return np.sign(around) * np.abs(around).round(12) ** (2 / p)


def _traced(bench: Bench, training: TrainingSet, members: Ints, radii: Floats, window: Window) -> list[Floats]:
    left, right, bottom, top = window
    x, y = 0.03 * (right - left), 0.03 * (top - bottom)
    wider = (left - x, right + x, bottom - y, top + y)
    places = grid_places(*pixel_centres(wider, _TRACING_GRID))
    columns = training.space.columns(training.space.features(bench.rows_at(places)).T)
    outlines = []
    for member, radius in zip(members, radii, strict=True):
        distances = training.space.distances(training.features[[member]], columns).reshape(_TRACING_GRID)
        distances[[0, -1]] = distances[:, [0, -1]] = 2 * radius + 1e-300  # Closes the shape just outside the window.
        outlines.append(joined(level_lines(distances, wider, radius * (1 - 1e-9))))
    return outlines


def spheres_of(bench: Bench, fitted: Fitted, members: Ints, window: Window, opacity: float) -> Spheres:
    """The spheres of these rows of the training set. A slice shows where each cuts the plane."""
    training = fitted.rule.training_
    world, axes, metric = bench.world, bench.projection, training.space.metric
    has_formula = (
        metric.kind == MINKOWSKI and axes.is_metric and (bool(axes.columns) or metric.p == 2 or not bench.is_slice)
    )
    members = members if has_formula else members[:: len(members) // MOST_TRACED + 1]
    rows, radii = fitted.rows[members], training.rivals.distances[members]
    centres, rivals = (
        axes.drawn_places(world, rows),
        axes.drawn_places(world, fitted.rows[training.rivals.rows[members]]),
    )
    if not has_formula:
        outlines = _traced(bench, training, members, radii, window)
        return Spheres(outlines, 0 * centres, np.ones_like(centres), world.labels[rows], rows, centres, rivals, opacity)
    if bench.is_slice:
        off = training.space.paired(training.features[members], training.space.features(bench.rows_at(centres)))
        radii = radii * (1 - np.minimum(off / np.maximum(radii, 1e-300), 1) ** metric.p) ** (1 / metric.p)
    return Spheres(
        [_unit_sphere(metric.p)],
        centres,
        radii[:, None] * axes.span,
        world.labels[rows],
        rows,
        centres,
        rivals,
        opacity,
    )


@remembered
def _all_spheres(scene: Scene, choice: Choice, window: Window) -> Spheres:
    bench = Bench(scene)
    members = np.searchsorted(bench.world.train, bench.world.drawn(TRAIN))
    opacity = float(np.clip(6 / np.sqrt(len(members)), 0.1, 0.7))
    return spheres_of(bench, fit(bench.shown, choice), members, window, opacity)


def all_spheres(scene: Scene, window: Window) -> Spheres:
    return _all_spheres(essentials(scene), scene.choice("ann"), window)
