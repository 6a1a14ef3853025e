"""The data's points on a map."""

from dataclasses import replace
from typing import Any

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.render.layers import Markers
from nnlab.render.parts import Key, Size
from nnlab.scene.fitting import SceneModels, held_out_predictions
from nnlab.scene.rows import TEST, TRAIN
from nnlab.scene.rule_spec import RuleSpec
from nnlab.views.common.frame import MapFrame

SMALLEST_MARKER = 1.9
LARGEST_MARKER = 5.5
DIMMED = 0.55  # The opacity of points behind a construction.
FADED = 0.2  # That of points that the rule is not given.
HELD_OUT = Key("held out", "muted", "hollow")
NEVER_A_NEIGHBOR = Key("held out: never a neighbour", "muted", "cross")
MISTAKE = Key("the map's mistake, ringed as predicted", "muted", "ringed")


def size_among(n_points: int, room: Size) -> float:
    """Markers shrink with the room that each point has."""
    width, height = room
    spacing = np.sqrt(width * height / (n_points + 30))
    return float(np.clip(0.135 * spacing, SMALLEST_MARKER, LARGEST_MARKER))


def marker_size(models: SceneModels, frame: MapFrame) -> float:
    return size_among(len(models.scene_data.drawing_order), frame.size)


def _opacity(models: SceneModels, rows: Ints, places: Floats, is_dimmed: bool) -> Floats | None:
    """In a slice, points fade with their distance from the plane."""
    opacity = np.full(len(rows), DIMMED if is_dimmed else 1.0)
    if not models.is_slice or not len(rows):
        return opacity if is_dimmed else None
    in_all_features = models.full.features(models.scene_data.X[rows])
    distances = np.linalg.norm(in_all_features - models.rows_at(places), axis=1)
    near = np.quantile(distances, 0.3) or 1
    return opacity * (0.1 + 0.9 * np.exp(-((distances / near) ** 2) / 1.5))


def _held_out(
    models: SceneModels, size: float, judged_by: RuleSpec | None, is_dimmed: bool
) -> tuple[list[Markers], list[Key]]:
    """Hollow, and ringed where the rule is wrong. Beside a query they are grey crosses, so that none of them looks
    like a neighbour that was skipped."""
    scene_data = models.scene_data
    rows = scene_data.drawn(TEST)
    if not len(rows):
        return [], []
    places = models.projection.drawn_places(scene_data, rows)
    labels = scene_data.labels[rows]
    opacity = _opacity(models, rows, places, is_dimmed)
    predicted = held_out_predictions(models.shown, judged_by) if judged_by else None
    markers = Markers(places, labels, size=0.85 * size, opacity=opacity, rows=rows, role="test", predicted=predicted)
    if models.scene.query:
        return [replace(markers, size=0.6 * size, color="muted", shape="cross")], [NEVER_A_NEIGHBOR]

    layers = [replace(markers, hollow=True)]
    if predicted is None or (predicted == labels).all():
        return layers, [HELD_OUT]
    wrong = predicted != labels
    faded = None if opacity is None else opacity[wrong]
    layers.append(Markers(places[wrong], predicted[wrong], size=1.9 * size, hollow=True, opacity=faded, role="ring"))
    return layers, [HELD_OUT, MISTAKE]


def training_points(models: SceneModels, frame: MapFrame, is_dimmed: bool = False) -> Markers:
    scene_data = models.scene_data
    rows = scene_data.drawn(TRAIN)
    places = models.projection.drawn_places(scene_data, rows)
    opacity = _opacity(models, rows, places, is_dimmed)
    size = marker_size(models, frame)
    return Markers(places, scene_data.labels[rows], size=size, opacity=opacity, rows=rows, role="train")


def fading_all_but(points: Markers, rows: Ints) -> Markers:
    assert points.rows is not None
    opacity = 1.0 if points.opacity is None else points.opacity
    return replace(points, opacity=opacity * np.where(np.isin(points.rows, rows), 1, FADED))


def point_layers(
    models: SceneModels, frame: MapFrame, *, judged_by: RuleSpec | None = None, is_dimmed: bool = False
) -> tuple[list[Markers], list[Key]]:
    """The training points and the held-out ones, and what the legend says of them."""
    held_out, keys = _held_out(models, marker_size(models, frame), judged_by, is_dimmed)
    return [training_points(models, frame, is_dimmed), *held_out], keys


def query_marker(place: Floats, winner: int | None = None) -> Markers:
    color = "ink" if winner is None else winner
    return Markers(place[None], np.zeros(1, int), size=8, color=color, shape="star", role="query")


def markers_of(places: Floats, class_number: int, **style: Any) -> Markers:
    """Markers that are all of one class."""
    return Markers(places, np.full(len(places), class_number), **style)
