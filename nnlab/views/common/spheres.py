"""Spheres in their true shape: the places on the map that are nearer to a point than its radius."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.render.contours import level_lines
from nnlab.render.layers import Spheres, joined
from nnlab.rules.fitted_metric import FittedMetric
from nnlab.scene.cache import cached
from nnlab.scene.fitting import Fitted, SceneModels, fit
from nnlab.scene.model import Scene
from nnlab.scene.progressive import essentials, grid_places, pixel_centres
from nnlab.scene.projection import Window
from nnlab.scene.rows import TRAIN
from nnlab.scene.rule_spec import RuleSpec

MAX_TRACED = 400  # Shapes that have no formula are traced one by one.
HAIR = 1e-9  # Of a radius. A sphere's surface is not inside it, and a ball's is. Under mass, it has an area.
TRACING_GRID = (150, 150)
TRACING_MARGIN = 0.03  # Of the window. A traced shape is closed out there, where it cannot be seen.


def signed_power(values: Floats, p: float) -> Floats:
    """Takes a sine or a cosine from the round sphere to that of the norm p."""
    values = values.round(12)  # Or at p = ∞ the rounding error in a zero would become 1.
    return np.sign(values) * np.abs(values) ** (2 / p)


@lru_cache(maxsize=16)
def _unit_sphere(p: float) -> Floats:
    angles = np.linspace(0, 2 * np.pi, 97)
    return signed_power(np.column_stack([np.cos(angles), np.sin(angles)]), p)


class Shapes(NamedTuple):
    """Shape i is centres[i] + radii[i] · outline, for the i-th outline or the only one."""

    outlines: list[Floats]
    centres: Floats
    radii: Floats


def _traced(models: SceneModels, metric: FittedMetric, centres: Floats, radii: Floats, window: Window) -> list[Floats]:
    left, right, bottom, top = window
    x_margin = TRACING_MARGIN * (right - left)
    y_margin = TRACING_MARGIN * (top - bottom)
    wider = (left - x_margin, right + x_margin, bottom - y_margin, top + y_margin)
    grid = models.rows_at(grid_places(*pixel_centres(wider, TRACING_GRID)))
    columns = metric.columns(metric.features(grid).T)

    outlines = []
    for centre, radius in zip(centres, radii, strict=True):
        distances = metric.distances(centre[None], columns).reshape(TRACING_GRID)
        outside = 2 * radius + np.finfo(float).tiny
        distances[[0, -1]] = outside
        distances[:, [0, -1]] = outside
        outlines.append(joined(level_lines(distances, wider, radius)))
    return outlines


def _radii_in_slice(radii: Floats, from_plane: Floats, p: float) -> Floats:
    """The further a sphere's centre is from the plane, the smaller their cut."""
    depth = np.minimum(from_plane / np.maximum(radii, np.finfo(float).tiny), 1)
    return np.where(depth < 1, radii * (1 - depth**p) ** (1 / p), 0)


def _norm_on_map(models: SceneModels, metric: FittedMetric) -> float | None:
    """The p for which every sphere cuts the map in a ball of that norm, or in an ellipse. None if there is none."""
    p = metric.norm_power
    is_oblique_slice = models.is_slice and not models.projection.columns
    if not models.projection.is_metric or (is_oblique_slice and p != 2):
        return None
    if metric.whitening and (models.is_slice or metric.whitening.matrix.shape != (2, 2)):
        return None
    return p


def _shapes(
    models: SceneModels, metric: FittedMetric, centres: Floats, places: Floats, radii: Floats, window: Window
) -> Shapes:
    """Around these centres, which are in the metric's features and drawn at these places."""
    p = _norm_on_map(models, metric)
    if p is None:
        return Shapes(_traced(models, metric, centres, radii, window), np.zeros_like(places), np.ones_like(places))
    if metric.whitening:
        ellipse = _unit_sphere(p) @ np.linalg.inv(metric.whitening.matrix)
        reach = np.abs(ellipse).max(axis=0)  # Like the norms' outlines, it must fit between −1 and 1.
        return Shapes([ellipse / reach], places, radii[:, None] * reach * models.projection.span)
    if models.is_slice:
        radii = _radii_in_slice(radii, metric.paired(centres, metric.features(models.rows_at(places))), p)
    return Shapes([_unit_sphere(p)], places, radii[:, None] * models.projection.span)


def ball(models: SceneModels, fitted: Fitted, place: Floats, radius: float, window: Window) -> Floats:
    """The outline of all that is no further from this place than the radius."""
    metric = fitted.rule.training_.fitted_metric
    centre = metric.features(models.rows_at(place[None]))
    (outline,), centres, radii = _shapes(models, metric, centre, place[None], np.array([radius * (1 + HAIR)]), window)
    return centres + radii * outline


def spheres_of(
    models: SceneModels, fitted: Fitted, members: Ints, window: Window, *, opacity: float = 1, fill: float = 0
) -> Spheres:
    """The spheres of these rows of the rule's training set. A slice shows where each cuts the plane."""
    training = fitted.rule.training_
    metric = training.fitted_metric
    if _norm_on_map(models, metric) is None:
        members = members[:: len(members) // MAX_TRACED + 1]
    rows = fitted.rows[members]
    places = models.projection.drawn_places(models.scene_data, rows)
    radii = training.rivals.distances[members] * (1 - HAIR)
    shapes = _shapes(models, metric, training.features[members], places, radii, window)
    return Spheres(
        **shapes._asdict(),
        classes=models.scene_data.labels[rows],
        rows=rows,
        places=places,
        rivals=models.projection.drawn_places(models.scene_data, fitted.rows[training.rivals.rows[members]]),
        opacity=opacity,
        fill=fill,
    )


@cached
def _all_spheres(scene: Scene, spec: RuleSpec, window: Window, is_visible: bool) -> Spheres:
    models = SceneModels(scene)
    members = np.searchsorted(models.scene_data.train, models.scene_data.drawn(TRAIN))
    opacity = float(np.clip(6 / np.sqrt(len(members)), 0.1, 0.7)) if is_visible else 0
    return spheres_of(models, fit(models.shown, spec), members, window, opacity=opacity)


def all_spheres(scene: Scene, window: Window, is_visible: bool) -> Spheres:
    """Spheres that are not visible still come forward under the pointer."""
    return _all_spheres(essentials(scene), scene.rule_spec("ann"), window, is_visible)
