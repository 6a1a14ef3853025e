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
    if values.min() > 0:
        return 0.0
    extent = float(np.ptp(values)) or 1.0
    step = 10.0 ** math.floor(math.log10(extent / 4))
    return step * (math.ceil(-values.min() / step) + 1)


def _logarithm(models: SceneModels, name: str) -> Warp:
    values = models.projection.places(models.scene_data, models.scene_data.X[models.scene_data.train])[:, 0]
    offset = _offset_for_log(values)
    if models.scene.query:
        # Only a query placed on another page can lie left of what the logarithm takes.
        query = models.place_of(models.scene.query)[0]
        offset = offset if query + offset > 0 else _offset_for_log(np.append(values, query))
    inside = f"{name} + {offset:.12g}" if offset else name
    return Warp(f"ln({inside})", lambda x: np.log(x + offset), lambda x: np.exp(x) - offset)


def warp_of(models: SceneModels) -> Warp:
    name = models.projection.names[0]
    match models.scene.show.warp:
        case "log":
            return _logarithm(models, name)
        case "cube":
            return Warp(f"({name})³", lambda x: x**3, np.cbrt)
        case "unit":
            return Warp(f"{name} × 10", lambda x: x * 10, lambda x: x / 10)
    return Warp(name, lambda x: x, lambda x: x)
