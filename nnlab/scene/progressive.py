"""Maps within a time budget: a coarse picture first, then the exact one band by band, so that nothing has to wait."""

import math
import threading
from collections.abc import Callable
from time import perf_counter

import numpy as np

from nnlab.arrays import Codes, Floats
from nnlab.rules.maps import map_on
from nnlab.scene.cache import cached
from nnlab.scene.fitting import SceneModels, fit
from nnlab.scene.model import RuleSpec, Scene
from nnlab.scene.projection import Window

Measure = Callable[[Floats, float], Floats]
TIED = 128  # Added to a pixel's class where a tie was broken.


class Pace:
    """The seconds that a pixel last took, for maps of one kind. Knowing it saves probing."""

    seconds: float | None = None


class GrowingImage:
    def __init__(self, compute: Callable[[Floats, Floats], Codes], x: Floats, y: Floats, pace: Pace) -> None:
        self._compute, self._x, self._y, self._pace = compute, x, y, pace
        self.codes: Codes = np.zeros((len(y), len(x)), np.uint8)
        self._exact_rows, self._is_sketched, self._lock = 0, False, threading.Lock()

    @property
    def progress(self) -> float:
        return self._exact_rows / len(self._y)

    def _timed(self, x: Floats, y: Floats) -> Codes:
        start = perf_counter()
        codes = self._compute(x, y)
        self._pace.seconds = (perf_counter() - start) / codes.size
        return codes

    def _sketch(self, stride: int) -> None:
        height, width = self.codes.shape
        x, y = (
            axis[np.minimum(np.arange(0, len(axis), stride) + stride // 2, len(axis) - 1)]
            for axis in (self._x, self._y)
        )
        self.codes = self._timed(x, y).repeat(stride, axis=0).repeat(stride, axis=1)[:height, :width].copy()

    def _stride_within(self, seconds: float) -> int:
        return math.ceil(math.sqrt((self._pace.seconds or 0) * self.codes.size / seconds))

    def advance(self, seconds: float) -> tuple[Codes, float]:
        """Work for about this long. Returns the picture so far, and the share of it that is exact."""
        with self._lock:
            deadline = perf_counter() + seconds
            if not self._is_sketched and seconds < math.inf:
                self._is_sketched = True
                for stride in (64, 8) if self._pace.seconds is None else ():
                    if self._stride_within(seconds) <= stride:
                        self._sketch(stride)
                if (stride := self._stride_within(seconds)) > 1:
                    self._sketch(max(stride, self._stride_within(seconds / 3)))
                    if self._stride_within(max(deadline - perf_counter(), 1e-6)) > 1:
                        return self.codes, 0.0
            while self.progress < 1:
                left = max(deadline - perf_counter(), seconds / 4)
                count = min(left / ((self._pace.seconds or 1e-9) * len(self._x)), len(self._y))
                rows = slice(self._exact_rows, min(self._exact_rows + max(int(count), 1), len(self._y)))
                self.codes = self.codes.copy()  # A picture already handed out must not change.
                self.codes[rows], self._exact_rows = self._timed(self._x, self._y[rows]), rows.stop
                if perf_counter() > deadline:
                    break
            return self.codes, self.progress


def pixel_centres(window: Window, shape: tuple[int, int]) -> tuple[Floats, Floats]:
    left, right, bottom, top = window
    x, y = ((np.arange(count) + 0.5) / count for count in shape[::-1])
    return left + x * (right - left), bottom + y * (top - bottom)


def grid_places(x: Floats, y: Floats) -> Floats:
    """Every pair of an x and a y, row by row."""
    return np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)


@cached
def _pace(*kind: object) -> Pace:
    return Pace()


@cached
def _growing_map(scene: Scene, choice: RuleSpec, window: Window, shape: tuple[int, int]) -> GrowingImage:
    models = SceneModels(scene)
    rule, classes, _ = fit(models.shown, choice)
    plane = models.plane
    axes, colours = models.projection, classes.astype(np.uint8)

    def compute(x: Floats, y: Floats) -> Codes:
        # An axis that is nominal, or that the rule cannot see, has few different places.
        (xs, columns), (ys, rows) = (
            np.unique(axes.spots(places, axis) * plane[axis + 1].any(), return_inverse=True)
            for axis, places in enumerate((x, y))
        )
        drawn = map_on(rule, xs, ys, plane)
        codes = colours.take(drawn.winner) | (drawn.tied.view(np.uint8) * np.uint8(TIED))
        return codes if codes.shape == (len(y), len(x)) else codes[rows][:, columns]

    words = tuple(value for _, value in choice.pairs if isinstance(value, str))
    pace = _pace(scene.data, models.is_slice, choice.name, words, choice.settings.get("n_neighbors", 0) // 8, shape)
    return GrowingImage(compute, *pixel_centres(window, shape), pace)


def essentials(scene: Scene) -> Scene:
    """The scene without what no map depends on, as a key that more requests share."""
    return _essentials(scene.data, scene.handling, scene.edits, scene.view)


@cached
def _essentials(data: object, handling: object, edits: object, view: object) -> Scene:
    return Scene.model_construct(data=data, handling=handling, edits=edits, view=view)


def regions(
    scene: Scene, choice: RuleSpec, window: Window, shape: tuple[int, int], seconds: float
) -> tuple[Codes, float]:
    """The winning class at each pixel's centre, bottom row first, and the share of the picture that is exact."""
    return _growing_map(essentials(scene), choice, window, shape).advance(seconds)


@cached
def _growing_field(
    scene: Scene, choice: RuleSpec, window: Window, shape: tuple[int, int], measure: Measure
) -> GrowingImage:
    models = SceneModels(scene)
    rule = fit(models.shown, choice).rule

    def ordered_scores(x: Floats, y: Floats) -> Floats:
        places = grid_places(x, y)
        return np.sort(rule.class_scores(models.rows_at(places)), axis=1)

    sample = ordered_scores(*pixel_centres(models.home, (12, 12)))
    typical = float(np.quantile(sample[:, 1] - sample[:, 0], 0.7)) or 1.0

    def compute(x: Floats, y: Floats) -> Codes:
        return (255 * np.clip(measure(ordered_scores(x, y), typical), 0, 1)).astype(np.uint8).reshape(len(y), len(x))

    return GrowingImage(compute, *pixel_centres(window, shape), Pace())


def field(
    scene: Scene, choice: RuleSpec, window: Window, shape: tuple[int, int], measure: Measure, seconds: float
) -> tuple[Codes, float]:
    """A smooth image of ``measure(scores in ascending order, a typical margin)``, from 0 … 1 to 0 … 255."""
    return _growing_field(essentials(scene), choice, window, shape, measure).advance(seconds)
