"""Increasing changes of the first axis, under which mass keeps its neighbours and other measures do not."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats
from nnlab.scene.fitting import SceneModels


class Warp(NamedTuple):
    """``forward`` takes a feature's values to those on the axis, and ``name`` says what they then are."""

    name: str
    forward: Callable[[Floats], Floats]
    back: Callable[[Floats], Floats]


def _offset_for_log(values: Floats) -> float:
    """A round number that makes all the values positive; 0 if they already are."""
    if len(values) == 0 or values.min() > 0:
        return 0.0
    extent = float(np.ptp(values)) or 1.0
    step = 10.0 ** math.floor(math.log10(extent / 4))  # A power of ten that is small beside the extent.
    steps_to_zero = math.ceil(-values.min() / step)
    return step * (steps_to_zero + 1)


def _logarithm(models: SceneModels, name: str) -> Warp:
    scene_data = models.scene_data
    places = models.projection.places(scene_data, scene_data.X[scene_data.train])
    values = places[:, 0]
    offset = _offset_for_log(values)
    if models.scene.query:
        # Only a query placed on another page can lie left of what the logarithm takes.
        query_x = models.place_of(models.scene.query)[0]
        if query_x + offset <= 0:
            offset = _offset_for_log(np.append(values, query_x))
    inside = f"{name} + {offset:.12g}" if offset else name
    return Warp(f"ln({inside})", forward=lambda x: np.log(x + offset), back=lambda x: np.exp(x) - offset)


def warp_of(models: SceneModels) -> Warp:
    """The warp that the scene asks for."""
    name = models.projection.names[0]
    match models.scene.show.warp:
        case "log":
            return _logarithm(models, name)
        case "cube":
            return Warp(f"({name})³", forward=lambda x: x**3, back=np.cbrt)
        case "unit":
            return Warp(f"{name} × 10", forward=lambda x: x * 10, back=lambda x: x / 10)
    return Warp(name, forward=lambda x: x, back=lambda x: x)
