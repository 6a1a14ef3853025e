"""Maps within a time budget: a coarse picture first, then the exact one band by band, so that nothing has to wait."""

import math
import threading
from collections.abc import Callable
from functools import partial
from time import perf_counter, thread_time
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnlab.arrays import Bools, Codes, Floats, Ints
from nnlab.kernels.threads import is_held_to_one_core
from nnlab.rules.maps import Plane, map_on
from nnlab.scene.cache import cached, is_large
from nnlab.scene.fitting import Fitted, SceneModels, fit
from nnlab.scene.model import Edits, Handling, Recipe, Scene, View
from nnlab.scene.projection import Window
from nnlab.scene.rule_spec import RuleSpec

Shape = tuple[int, int]  # Height and width, in pixels.
Image = NDArray[Any]
Paint = Callable[[Fitted, Floats, Floats, Plane], Image]
Measure = Callable[[Floats, float], Floats]
TIED = 128  # Added to a pixel's class where a tie was broken.
CLASS_BITS = np.uint8(TIED - 1)

# A stride of n computes one pixel in n × n.
PROBE_STRIDES = (64, 8)
SKETCH_SHARE = 1 / 3  # Of the time allowed, for a sketch.
MIN_BAND_SHARE = 1 / 4  # Of the time allowed, for a band however late it starts, so that every call gets on.
MIN_SECONDS = 1e-6
FASTEST_PIXEL_SECONDS = 1e-9
SMALL_K = 8  # Maps are taken to be equally slow below this k, and from there to each doubling of it.

MARGIN_SAMPLE_SHAPE = (12, 12)
TYPICAL_MARGIN_QUANTILE = 0.7


class Pace:
    """The seconds that a pixel last took, for maps of one kind. Knowing it saves probing."""

    seconds: float | None = None


class GrowingImage:
    """A picture that becomes exact over several calls of ``advance``. ``compute(x, y)`` gives any grid of pixels."""

    def __init__(self, compute: Callable[[Floats, Floats], Image], x: Floats, y: Floats, pace: Pace) -> None:
        self.codes: Image = np.zeros((len(y), len(x)), np.uint8)
        self._compute = compute
        self._x = x
        self._y = y
        self._pace = pace
        self._n_exact_rows = 0
        self._is_sketched = False
        self._lock = threading.Lock()

    @property
    def progress(self) -> float:
        return self._n_exact_rows / len(self._y)

    def advance(self, seconds: float) -> tuple[Image, float]:
        """Work for about this long. Returns the picture so far, and the share of it that is exact."""
        with self._lock:
            deadline = perf_counter() + seconds
            is_blank = not self._is_sketched and self._n_exact_rows == 0
            if is_blank and seconds < math.inf:
                self._probe(seconds)
                if not self._fits_within(seconds):
                    self._sketch(self._stride_within(SKETCH_SHARE * seconds))
                    self._is_sketched = True
                    if not self._fits_within(deadline - perf_counter()):
                        return self.codes, 0.0
            while self.progress < 1:
                self._add_band(max(deadline - perf_counter(), MIN_BAND_SHARE * seconds))
                if perf_counter() > deadline:
                    break
            return self.codes, self.progress

    def _probe(self, seconds: float) -> None:
        """Learns the pace, unless it is known, from sketches that are too coarse to take long."""
        if self._pace.seconds is not None:
            return
        for stride in PROBE_STRIDES:
            if self._stride_within(seconds) <= stride:
                self._sketch(stride)

    def _stride_within(self, seconds: float) -> int:
        """The finest stride at which the whole picture takes no longer than this; 0 if the pace is not known."""
        seconds_for_all = (self._pace.seconds or 0) * self.codes.size
        return math.ceil(math.sqrt(seconds_for_all / max(seconds, MIN_SECONDS)))

    def _fits_within(self, seconds: float) -> bool:
        return self._stride_within(seconds) <= 1

    def _sketch(self, stride: int) -> None:
        """Fills each square of stride × stride pixels with the one in its middle."""
        coarse = self._timed(_middles(self._x, stride), _middles(self._y, stride))
        height, width = self.codes.shape
        widened = coarse.repeat(stride, axis=1)[:, :width]
        self.codes = widened[np.arange(height) // stride]

    def _add_band(self, seconds: float) -> None:
        """Makes as many more rows exact as this time allows, and at least one."""
        seconds_per_row = (self._pace.seconds or FASTEST_PIXEL_SECONDS) * len(self._x)
        n_rows_left = len(self._y) - self._n_exact_rows
        n_rows = max(int(min(seconds / seconds_per_row, n_rows_left)), 1)
        band = slice(self._n_exact_rows, self._n_exact_rows + n_rows)
        exact = self._timed(self._x, self._y[band])
        self.codes = self.codes.astype(exact.dtype)  # A copy, since a picture already handed out must not change.
        self.codes[band] = exact
        self._n_exact_rows += n_rows

    def _timed(self, x: Floats, y: Floats) -> Image:
        # On a busy server its waits for other threads do not count, or every map would be sketched.
        clock = thread_time if is_held_to_one_core() else perf_counter
        start = clock()
        codes = self._compute(x, y)
        self._pace.seconds = (clock() - start) / codes.size
        return codes


def _middles(centres: Floats, stride: int) -> Floats:
    """The middle one of each run of ``stride`` pixels. The last run may be too short to have one."""
    middles = np.arange(0, len(centres), stride) + stride // 2
    return centres[np.minimum(middles, len(centres) - 1)]


def pixel_centres(window: Window, shape: Shape) -> tuple[Floats, Floats]:
    """The x of each column and the y of each row, bottom row first."""
    left, right, bottom, top = window
    height, width = shape
    across = (np.arange(width) + 0.5) / width
    up = (np.arange(height) + 0.5) / height
    return left + across * (right - left), bottom + up * (top - bottom)


def grid_places(x: Floats, y: Floats) -> Floats:
    """Every pair of an x and a y, row by row."""
    return np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)


def essentials(scene: Scene) -> Scene:
    """The scene without what no map depends on, as a cache key that more requests share."""
    return _essentials(scene.data, scene.handling, scene.edits, scene.view)


@cached
def _essentials(data: Recipe, handling: Handling, edits: Edits, view: View) -> Scene:
    return Scene.model_construct(data=data, handling=handling, edits=edits, view=view)


def regions(scene: Scene, spec: RuleSpec, window: Window, shape: Shape, seconds: float) -> tuple[Codes, float]:
    """The winning class at each pixel's centre, bottom row first, and the share of the picture that is exact."""
    return image_of(class_codes, scene, spec, window, shape, seconds)


def image_of(
    paint: Paint, scene: Scene, spec: RuleSpec, window: Window, shape: Shape, seconds: float
) -> tuple[Image, float]:
    """The same for any other whole number that ``paint`` gives a pixel."""
    return _growing_map(essentials(scene), spec, window, shape, paint).advance(seconds)


def on_pixels(
    models: SceneModels, compute: Callable[[Floats, Floats, Plane], Image]
) -> Callable[[Floats, Floats], Image]:
    """From a function of a grid in the rule's own units, one of a grid on the axes."""

    def distinct_spots(places: Floats, axis: int, direction: Floats) -> tuple[Floats, Ints]:
        """An axis that is nominal has few spots, and one that the rule cannot see has only one."""
        spots = models.projection.spots(places, axis) if direction.any() else np.zeros(len(places))
        return np.unique(spots, return_inverse=True)

    def on_axes(x: Floats, y: Floats) -> Image:
        x_spots, columns = distinct_spots(x, axis=0, direction=models.plane.across)
        y_spots, rows = distinct_spots(y, axis=1, direction=models.plane.up)
        image = compute(x_spots, y_spots, models.plane)
        if image.shape == (len(y), len(x)):
            return image
        return image[rows][:, columns]

    return on_axes


def class_codes(fitted: Fitted, x: Floats, y: Floats, plane: Plane) -> Codes:
    """The scene's number of each pixel's class, plus ``TIED`` where a tie was broken."""
    decisions = map_on(fitted.rule, x, y, plane)
    return as_codes(fitted, decisions.winner, decisions.tied)


def as_codes(fitted: Fitted, winner: Ints, tied: Bools) -> Codes:
    has_scenes_numbers = np.array_equal(fitted.classes, np.arange(len(fitted.classes)))  # As is usual.
    classes = winner.astype(np.uint8) if has_scenes_numbers else fitted.classes.astype(np.uint8).take(winner)
    classes |= np.multiply(tied.view(np.uint8), np.uint8(TIED))
    return classes


@cached
def _growing_map(scene: Scene, spec: RuleSpec, window: Window, shape: Shape, paint: Paint) -> GrowingImage:
    models = SceneModels(scene)
    compute = on_pixels(models, partial(paint, fit(models.shown, spec)))
    x, y = pixel_centres(window, shape)
    return GrowingImage(compute, x, y, _pace_of(models, spec, shape, paint))


def _pace_of(models: SceneModels, spec: RuleSpec, shape: Shape, paint: Paint) -> Pace:
    """Maps share a pace if they differ only in what hardly changes their cost, such as λ, a seed or a moved point."""
    costly_settings = tuple(value for name, value in spec.pairs if isinstance(value, str) or name == "p")
    rough_k = (spec.settings.get("n_neighbors", 0) // SMALL_K).bit_length()
    recipe = models.scene.data
    if not is_large(recipe):  # Which has a shelf of its own.
        recipe = recipe.model_copy(update={"seed": 0})
    return _shared_pace(recipe, models.is_slice, spec.entry, costly_settings, rough_k, shape, paint)


def seconds_for_map(models: SceneModels, spec: RuleSpec, shape: Shape) -> float:
    """A guess from the last map of its kind; infinity if there was none."""
    return (_pace_of(models, spec, shape, class_codes).seconds or math.inf) * math.prod(shape)


@cached
def _shared_pace(*kind_of_map: object) -> Pace:
    return Pace()


def field(
    scene: Scene, spec: RuleSpec, window: Window, shape: Shape, measure: Measure, seconds: float
) -> tuple[Codes, float]:
    """A smooth image of ``measure(scores in ascending order, a typical margin)``, from 0 … 1 to 0 … 255."""
    return _growing_field(essentials(scene), spec, window, shape, measure).advance(seconds)


@cached
def _growing_field(scene: Scene, spec: RuleSpec, window: Window, shape: Shape, measure: Measure) -> GrowingImage:
    models = SceneModels(scene)
    rule = fit(models.shown, spec).rule

    def sorted_scores(x: Floats, y: Floats) -> Floats:
        queries = models.rows_at(grid_places(x, y))
        return np.sort(rule.class_scores(queries), axis=1)

    # Sampled in the home window, so that the shades stay as they are when the picture is zoomed.
    sample = sorted_scores(*pixel_centres(models.home, MARGIN_SAMPLE_SHAPE))
    margins = sample[:, 1] - sample[:, 0]
    typical_margin = float(np.quantile(margins, TYPICAL_MARGIN_QUANTILE)) or 1.0

    def compute(x: Floats, y: Floats) -> Codes:
        strengths = np.clip(measure(sorted_scores(x, y), typical_margin), 0, 1)
        return (255 * strengths).astype(np.uint8).reshape(len(y), len(x))

    x, y = pixel_centres(window, shape)
    return GrowingImage(compute, x, y, Pace())
