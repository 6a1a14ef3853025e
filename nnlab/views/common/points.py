"""The data's points on a map."""

from typing import Any

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.render.layers import Layer, Markers
from nnlab.render.parts import Key
from nnlab.scene.fitting import SceneModels, predictions
from nnlab.scene.model import RuleSpec
from nnlab.scene.rows import TEST, TRAIN
from nnlab.views.common.frame import MapFrame

SMALLEST_MARKER = 1.9
LARGEST_MARKER = 5.5
DIMMED = 0.65  # The opacity of points behind a construction.
HELD_OUT = Key("held out", "muted", "hollow")
MISTAKE = Key("mistake, ringed as predicted", "muted", "ringed")


def _marker_size(n_points: int, frame: MapFrame) -> float:
    """Markers shrink with the room that each point has."""
    width, height = frame.size
    spacing = np.sqrt(width * height / (n_points + 30))
    return float(np.clip(0.135 * spacing, SMALLEST_MARKER, LARGEST_MARKER))


def _opacity(models: SceneModels, rows: Ints, places: Floats, is_dimmed: bool) -> Floats | None:
    """In a slice, points fade with their distance from the plane."""
    opacity = np.full(len(rows), DIMMED if is_dimmed else 1.0)
    if not models.is_slice or not len(rows):
        return opacity if is_dimmed else None
    in_all_features = models.full.features(models.scene_data.X[rows])
    distances = np.linalg.norm(in_all_features - models.rows_at(places), axis=1)
    near = np.quantile(distances, 0.3) or 1
    return opacity * (0.1 + 0.9 * np.exp(-((distances / near) ** 2) / 1.5))


def point_layers(
    models: SceneModels, frame: MapFrame, *, judged_by: RuleSpec | None = None, is_dimmed: bool = False
) -> tuple[list[Layer], list[Key]]:
    """Training points are solid and held-out points hollow. A rule's mistakes among those get a ring."""
    scene_data = models.scene_data
    size = _marker_size(len(scene_data.drawing_order), frame)

    rows = scene_data.drawn(TRAIN)
    places = models.projection.drawn_places(scene_data, rows)
    opacity = _opacity(models, rows, places, is_dimmed)
    training = Markers(places, scene_data.labels[rows], size=size, opacity=opacity, rows=rows, role="train")

    rows = scene_data.drawn(TEST)
    places = models.projection.drawn_places(scene_data, rows)
    labels = scene_data.labels[rows]
    opacity = _opacity(models, rows, places, is_dimmed)
    predicted = predictions(models.shown, (judged_by,), TEST)[0] if judged_by else None
    held_out = Markers(
        places, labels, size=0.85 * size, hollow=True, opacity=opacity, rows=rows, role="test", predicted=predicted
    )

    layers: list[Layer] = [training, held_out]
    keys = [HELD_OUT] if len(rows) else []
    if predicted is not None and (predicted != labels).any():
        wrong = predicted != labels
        faded = None if opacity is None else opacity[wrong]
        layers.append(
            Markers(places[wrong], predicted[wrong], size=1.9 * size, hollow=True, opacity=faded, role="ring")
        )
        keys.append(MISTAKE)
    return layers, keys


def query_marker(place: Floats, winner: int | None = None) -> Markers:
    color = "ink" if winner is None else winner
    return Markers(place[None], np.zeros(1, int), size=8, color=color, shape="star", role="query")


def markers_of(places: Floats, class_number: int, **style: Any) -> Markers:
    """Markers that are all of one class."""
    return Markers(places, np.full(len(places), class_number), **style)
