"""Spheres in their true shape: the places on the map that are nearer to a point than its radius."""

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.render.contours import level_lines
from nnlab.render.layers import Spheres, joined
from nnlab.rules.training import TrainingSet
from nnlab.scene.cache import cached
from nnlab.scene.fitting import Fitted, SceneModels, fit
from nnlab.scene.model import RuleSpec, Scene
from nnlab.scene.progressive import essentials, grid_places, pixel_centres
from nnlab.scene.projection import Window
from nnlab.scene.rows import TRAIN

MAX_TRACED = 400  # Shapes that have no formula are traced one by one.
TRACING_GRID = (150, 150)
TRACING_MARGIN = 0.03  # Of the window. A traced shape is closed out there, where it cannot be seen.


def _unit_sphere(p: float) -> Floats:
    angles = np.linspace(0, 2 * np.pi, 65)
    circle = np.column_stack([np.cos(angles), np.sin(angles)]).round(12)
    return np.sign(circle) * np.abs(circle) ** (2 / p)


def _traced(models: SceneModels, training: TrainingSet, members: Ints, window: Window) -> list[Floats]:
    left, right, bottom, top = window
    x_margin = TRACING_MARGIN * (right - left)
    y_margin = TRACING_MARGIN * (top - bottom)
    wider = (left - x_margin, right + x_margin, bottom - y_margin, top + y_margin)
    metric = training.fitted_metric
    grid = models.rows_at(grid_places(*pixel_centres(wider, TRACING_GRID)))
    columns = metric.columns(metric.features(grid).T)

    outlines = []
    for member in members:
        radius = training.rivals.distances[member]
        distances = metric.distances(training.features[[member]], columns).reshape(TRACING_GRID)
        outside = 2 * radius + np.finfo(float).tiny
        distances[[0, -1]] = outside
        distances[:, [0, -1]] = outside
        outlines.append(joined(level_lines(distances, wider, radius * (1 - 1e-9))))  # Its surface is not inside.
    return outlines


def _radii_in_slice(models: SceneModels, training: TrainingSet, members: Ints, places: Floats, p: float) -> Floats:
    """The further a sphere's centre is from the plane, the smaller their cut."""
    metric = training.fitted_metric
    radii = training.rivals.distances[members]
    from_plane = metric.paired(training.features[members], metric.features(models.rows_at(places)))
    depth = np.minimum(from_plane / np.maximum(radii, np.finfo(float).tiny), 1)
    return np.where(depth < 1, radii * (1 - depth**p) ** (1 / p), 0)


def _norm_on_map(models: SceneModels, training: TrainingSet) -> float | None:
    """The p for which every sphere cuts the map in a ball of that norm, if there is one."""
    p = training.fitted_metric.norm_power
    is_oblique_slice = models.is_slice and not models.projection.columns
    if not models.projection.is_metric or (is_oblique_slice and p != 2):
        return None
    return p


def spheres_of(
    models: SceneModels, fitted: Fitted, members: Ints, window: Window, *, is_highlighted: bool = False
) -> Spheres:
    """The spheres of these rows of the rule's training set. A slice shows where each cuts the plane."""
    training = fitted.rule.training_
    projection = models.projection
    opacity = 1.0 if is_highlighted else float(np.clip(6 / np.sqrt(len(members)), 0.1, 0.7))
    p = _norm_on_map(models, training)
    if p is None:
        members = members[:: len(members) // MAX_TRACED + 1]
    rows = fitted.rows[members]
    places = projection.drawn_places(models.scene_data, rows)

    if p is None:
        outlines = _traced(models, training, members, window)
        centres = np.zeros_like(places)
        radii = np.ones_like(places)
    else:
        lengths = training.rivals.distances[members]
        if models.is_slice:
            lengths = _radii_in_slice(models, training, members, places, p)
        outlines = [_unit_sphere(p)]
        centres = places
        radii = lengths[:, None] * projection.span
    return Spheres(
        outlines=outlines,
        centres=centres,
        radii=radii,
        classes=models.scene_data.labels[rows],
        rows=rows,
        places=places,
        rivals=projection.drawn_places(models.scene_data, fitted.rows[training.rivals.rows[members]]),
        opacity=opacity,
        is_highlighted=is_highlighted,
    )


@cached
def _all_spheres(scene: Scene, spec: RuleSpec, window: Window) -> Spheres:
    models = SceneModels(scene)
    members = np.searchsorted(models.scene_data.train, models.scene_data.drawn(TRAIN))
    return spheres_of(models, fit(models.shown, spec), members, window)


def all_spheres(scene: Scene, window: Window) -> Spheres:
    return _all_spheres(essentials(scene), scene.rule_spec("ann"), window)
