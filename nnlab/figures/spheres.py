"""Spheres in their true shape: the places on the map that are nearer to a point than its radius."""

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.figures.contours import level_lines
from nnlab.figures.model import Spheres, joined
from nnlab.kernels.distance import MINKOWSKI
from nnlab.rules.training import TrainingSet
from nnlab.scene.cache import cached
from nnlab.scene.fitting import Fitted, SceneModels, fit
from nnlab.scene.model import RuleSpec, Scene
from nnlab.scene.progressive import essentials, grid_places, pixel_centres
from nnlab.scene.projection import Window
from nnlab.scene.rows import TRAIN

MAX_TRACED = 400  # Shapes that have no formula are traced one by one.
_TRACING_GRID = (150, 150)


def _unit_sphere(p: float) -> Floats:
    angles = np.linspace(0, 2 * np.pi, 65)
    around = np.c_[np.cos(angles), np.sin(angles)]
    return np.sign(around) * np.abs(around).round(12) ** (2 / p)


def _traced(models: SceneModels, training: TrainingSet, members: Ints, radii: Floats, window: Window) -> list[Floats]:
    left, right, bottom, top = window
    x, y = 0.03 * (right - left), 0.03 * (top - bottom)
    wider = (left - x, right + x, bottom - y, top + y)
    places = grid_places(*pixel_centres(wider, _TRACING_GRID))
    columns = training.fitted_metric.columns(training.fitted_metric.features(models.rows_at(places)).T)
    outlines = []
    for member, radius in zip(members, radii, strict=True):
        distances = training.fitted_metric.distances(training.features[[member]], columns).reshape(_TRACING_GRID)
        distances[[0, -1]] = distances[:, [0, -1]] = 2 * radius + 1e-300  # Closes the shape just outside the window.
        outlines.append(joined(level_lines(distances, wider, radius * (1 - 1e-9))))
    return outlines


def spheres_of(models: SceneModels, fitted: Fitted, members: Ints, window: Window, opacity: float) -> Spheres:
    """The spheres of these rows of the training set. A slice shows where each cuts the plane."""
    training = fitted.rule.training_
    scene_data, axes, metric = models.scene_data, models.projection, training.fitted_metric.metric
    has_formula = (
        metric.kind == MINKOWSKI and axes.is_metric and (bool(axes.columns) or metric.p == 2 or not models.is_slice)
    )
    members = members if has_formula else members[:: len(members) // MAX_TRACED + 1]
    rows, radii = fitted.rows[members], training.rivals.distances[members]
    centres, rivals = (
        axes.drawn_places(scene_data, rows),
        axes.drawn_places(scene_data, fitted.rows[training.rivals.rows[members]]),
    )
    if not has_formula:
        outlines = _traced(models, training, members, radii, window)
        return Spheres(
            outlines, 0 * centres, np.ones_like(centres), scene_data.labels[rows], rows, centres, rivals, opacity
        )
    if models.is_slice:
        off = training.fitted_metric.paired(
            training.features[members], training.fitted_metric.features(models.rows_at(centres))
        )
        radii = radii * (1 - np.minimum(off / np.maximum(radii, 1e-300), 1) ** metric.p) ** (1 / metric.p)
    return Spheres(
        [_unit_sphere(metric.p)],
        centres,
        radii[:, None] * axes.span,
        scene_data.labels[rows],
        rows,
        centres,
        rivals,
        opacity,
    )


@cached
def _all_spheres(scene: Scene, choice: RuleSpec, window: Window) -> Spheres:
    models = SceneModels(scene)
    members = np.searchsorted(models.scene_data.train, models.scene_data.drawn(TRAIN))
    opacity = float(np.clip(6 / np.sqrt(len(members)), 0.1, 0.7))
    return spheres_of(models, fit(models.shown, choice), members, window, opacity)


def all_spheres(scene: Scene, window: Window) -> Spheres:
    return _all_spheres(essentials(scene), scene.rule_spec("ann"), window)
