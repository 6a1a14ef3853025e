"""The swept band: the ground that changes class between the two ends of the blend, and the λ at which it turns."""

import math
from functools import partial

import numpy as np

from nnlab.arrays import Codes
from nnlab.rules.catalogue import PARAMETERS
from nnlab.scene.cache import cached
from nnlab.scene.fitting import SceneModels, fit_all, predict_all
from nnlab.scene.model import Scene
from nnlab.scene.progressive import CLASS_BITS, Shape, essentials, pixel_centres, regions
from nnlab.scene.projection import Window
from nnlab.scene.rule_spec import RuleSpec
from nnlab.scene.slider_maps import SliderMaps, slider_maps
from nnlab.scene.tasks import Steps, Task

LAMBDAS = PARAMETERS["lam"].stops
STOPS_IN_A_STEP = 10


def ends(scene: Scene, blend: RuleSpec, window: Window, shape: Shape, seconds: float) -> tuple[Codes, Codes, float]:
    """The class of each pixel at λ = 0 and at λ = 1, and the share of them that is exact."""
    first, first_progress = regions(scene, blend.at(lam=0.0), window, shape, seconds / 2)
    last, last_progress = regions(scene, blend.at(lam=1.0), window, shape, seconds / 2)
    return first & CLASS_BITS, last & CLASS_BITS, min(first_progress, last_progress)


def _from_sweep(maps: SliderMaps, at_stops: list[RuleSpec]) -> Codes:
    first = maps.from_sweep(at_stops[0]) & CLASS_BITS
    last = maps.from_sweep(at_stops[-1]) & CLASS_BITS
    band = np.flatnonzero(first != last)
    classes = np.array([maps.from_sweep(spec).take(band) & CLASS_BITS for spec in at_stops])  # Stops × pixels
    turning_stop = np.zeros(first.shape, np.uint8)
    turning_stop.flat[band] = (classes != classes[0]).argmax(axis=0)
    return turning_stop


def _steps(scene: Scene, blend: RuleSpec, window: Window, shape: Shape) -> Steps[Codes]:
    maps = slider_maps(scene, blend, window, shape)
    at_stops = [blend.at(lam=lam) for lam in LAMBDAS]
    if maps and all(map(maps.is_swept, at_stops)):
        return _from_sweep(maps, at_stops)

    # With no sweep, only the band's own pixels are followed from stop to stop.
    models = SceneModels(scene)
    first, last, _ = ends(scene, blend, window, shape, math.inf)
    turning_stop = np.where(first != last, len(LAMBDAS) - 1, 0).astype(np.uint8)
    x, y = pixel_centres(window, shape)

    rows, columns = np.nonzero(turning_stop)  # The pixels that have not turned yet.
    for stop in range(1, len(LAMBDAS) - 1):
        if stop % STOPS_IN_A_STEP == 0:
            yield
        queries = models.rows_at(np.column_stack([x[columns], y[rows]]))
        (predicted,) = predict_all(fit_all(models.shown, [blend.at(lam=LAMBDAS[stop])]), queries)
        has_turned = predicted != first[rows, columns]
        turning_stop[rows[has_turned], columns[has_turned]] = stop
        rows = rows[~has_turned]
        columns = columns[~has_turned]
    return turning_stop


@cached
def _task(scene: Scene, blend: RuleSpec, window: Window, shape: Shape) -> Task[Codes]:
    return Task(partial(_steps, scene, blend, window, shape))


def turning_stops(scene: Scene, blend: RuleSpec, window: Window, shape: Shape) -> Task[Codes]:
    """For each pixel of the band, the first of ``LAMBDAS`` at which it has left its class at λ = 0. Elsewhere 0."""
    return _task(essentials(scene), blend.at(lam=0.0), window, shape)
