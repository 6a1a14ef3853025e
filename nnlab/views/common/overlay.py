"""One rule's maps from twenty training sets, laid over each other."""

import threading
from time import perf_counter
from typing import NamedTuple

import numpy as np

from nnlab.arrays import Codes, Floats
from nnlab.render.contours import boundaries
from nnlab.scene.cache import cached
from nnlab.scene.fitting import SceneModels, fit_on_sample
from nnlab.scene.model import Scene
from nnlab.scene.progressive import CLASS_BITS, Shape, class_codes, on_pixels, pixel_centres
from nnlab.scene.projection import Window
from nnlab.scene.rule_spec import RuleSpec
from nnlab.scene.spread import sample_of
from nnlab.scene.view_catalogue import N_SAMPLES

LATER_ROUNDS = 3  # Once there is something to look at, rounds this many times as long finish sooner.


class Overlay(NamedTuple):
    """Of the samples that are done so far."""

    classes: list[Codes]
    boundaries: list[Floats]

    @property
    def progress(self) -> float:
        return len(self.classes) / N_SAMPLES


class GrowingOverlay:
    def __init__(self, scene: Scene, spec: RuleSpec, window: Window, shape: Shape) -> None:
        self._scene = scene
        self._spec = spec
        self._window = window
        self._classes: Codes = np.zeros((N_SAMPLES, *shape), np.uint8)
        self._boundaries: list[Floats] = []
        self._lock = threading.Lock()

    def _add_sample(self) -> None:
        number = len(self._boundaries)
        models = SceneModels(self._scene)
        (fitted,) = fit_on_sample(models.shown, sample_of(models.shown, number), [self._spec])
        compute = on_pixels(models, lambda x, y, plane: class_codes(fitted, x, y, plane))
        self._classes[number] = compute(*pixel_centres(self._window, self._classes.shape[1:])) & CLASS_BITS
        self._boundaries.append(boundaries(self._classes[number], self._window))

    def advance(self, seconds: float) -> Overlay:
        """Adds samples for about this long, and at least one."""
        with self._lock:
            deadline = perf_counter() + (LATER_ROUNDS * seconds if self._boundaries else seconds)
            while len(self._boundaries) < N_SAMPLES:
                self._add_sample()
                if perf_counter() > deadline:
                    break
            return Overlay(list(self._classes[: len(self._boundaries)]), list(self._boundaries))


@cached
def growing_overlay(scene: Scene, spec: RuleSpec, window: Window, shape: Shape) -> GrowingOverlay:
    return GrowingOverlay(scene, spec, window, shape)
