"""Decision maps.

Tiles that one class provably wins are filled; every other pixel is scored as ``predict`` scores it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from nnlab import checks
from nnlab.arrays import Bools, Floats, Ints
from nnlab.errors import InputError
from nnlab.kernels import raster
from nnlab.kernels.decision import find_contenders
from nnlab.kernels.distance import COSINE, MASS, MINKOWSKI
from nnlab.kernels.raster import Grid
from nnlab.kernels.search import Nearest
from nnlab.kernels.threads import BLOCK_BYTES, CORES, blocks, on_all_cores
from nnlab.kernels.tiles import DistanceBounds, Lanes, TrainingPoints, narrow, search_pixels
from nnlab.rules.base import Decision, Rule, Tiles, judge
from nnlab.rules.batch_predict import predicted_classes
from nnlab.rules.fitted_metric import MAX_VALUE
from nnlab.rules.training import Neighborhood, Search

LARGEST_FILLED = 32
MAX_CANDIDATES = 200_000  # In one batch of tiles; a larger batch is halved.


@dataclass(frozen=True)
class DecisionMap:
    """``classes_[winner[i, j]]`` is the prediction at (x[j], y[i]); ``tied`` marks where a tie was broken."""

    x: Floats
    y: Floats
    winner: Ints
    tied: Bools


class Plane(NamedTuple):
    """The place (x, y) of a map stands for the row origin + x·across + y·up."""

    origin: Floats
    across: Floats
    up: Floats


FLAT = Plane(np.zeros(2), np.array([1.0, 0.0]), np.array([0.0, 1.0]))


class _Batch(NamedTuple):
    """Tiles of one size, by their first pixel, and the lanes of those that are still open."""

    size: int
    corners: Ints
    is_open: Bools
    lanes: Lanes


def _some(lanes: Lanes, which: Bools | slice) -> Lanes:
    return Lanes(lanes.tile[which], lanes.group[which], lanes.start[which], lanes.stop[which], lanes.rows)


def _parts(batch: _Batch, n_parts: int) -> Iterator[_Batch]:
    """The open tiles, in runs."""
    if n_parts == 1 and batch.is_open.all():
        yield batch
        return
    tiles = np.flatnonzero(batch.is_open)
    n_parts = min(n_parts, len(tiles))
    for part in range(n_parts):
        own = tiles[len(tiles) * part // n_parts : len(tiles) * (part + 1) // n_parts]
        numbers = np.full(len(batch.corners), -1, np.int32)
        numbers[own] = np.arange(len(own))
        lanes = batch.lanes._replace(tile=numbers[batch.lanes.tile])
        yield _Batch(batch.size, batch.corners[own], np.ones(len(own), np.bool_), _some(lanes, lanes.tile >= 0))


class _Quadtree:
    def __init__(self, rule: Rule, search: Search, grid: Grid, image: Decision) -> None:
        self.rule, self.search, self.grid, self.image = rule, search, grid, image
        self.fitted_metric = rule.training_.fitted_metric
        self.training = TrainingPoints(self.fitted_metric.metric, rule.training_.coordinates, search.correction)
        self._norm_radii: dict[int, float] = {}

    def paint(self) -> None:
        training = self.rule.training_
        groups = training.members if self.search.per_class else [np.arange(len(training.labels), dtype=np.int32)]
        if training.has_many_copies:
            groups = [rows[training.copy_number[rows] < self.search.k] for rows in groups]
        stops = np.cumsum([len(rows) for rows in groups])
        numbers = np.arange(len(groups), dtype=np.int32)
        lanes = Lanes(numbers * 0, numbers, np.r_[0, stops[:-1]], stops, np.concatenate(groups))
        per_side = 8 if stops[-1] * len(self.grid.origin) < 100_000 else 4
        size = max(1 << ((max(self.image.winner.shape) - 1) // per_side).bit_length(), self.rule.leaf_size)
        places = np.indices([-(-side // size) for side in self.image.winner.shape]).reshape(2, -1).T
        # Dealt out like a chequerboard, the busy parts of the picture are shared evenly.
        shares = [size * places[places.sum(axis=1) % CORES == core] for core in range(CORES)]

        def start(corners: Ints) -> None:
            self._finish(self._hand_down(lanes, np.arange(len(corners), dtype=np.int32)[None], corners, size))

        on_all_cores(start, [corners for corners in shares if len(corners)])

    def _finish(self, batch: _Batch) -> None:
        while batch.size > self.rule.leaf_size and len(batch.lanes.tile):
            if self._load(batch) > MAX_CANDIDATES and batch.is_open.sum() > 1:
                for half in _parts(batch, 2):
                    self._finish(half)
                return
            batch = self._split(batch)
        pixel_bytes = self.rule.bytes_per_query() * len(batch.lanes.tile) * batch.size**2
        shared_by = len(self.rule.classes_) if self.search.per_class else 1
        for part in _parts(batch, -(-pixel_bytes // (shared_by * BLOCK_BYTES))):
            self._score_pixels(part)

    def _load(self, batch: _Batch) -> int:
        return int((batch.lanes.stop - batch.lanes.start).sum()) + len(batch.lanes.tile) * len(self.grid.origin)

    def _split(self, parents: _Batch) -> _Batch:
        size, n_tiles = parents.size // 2, len(parents.corners)
        children, corners = np.empty((n_tiles, 4), np.int32), np.empty((4 * n_tiles, 2), np.int64)
        count = raster.split_tiles(self.grid, parents.corners, parents.is_open, size, children, corners)
        return self._hand_down(parents.lanes, children, corners[:count], size)

    def _hand_down(self, parents: Lanes, children: Ints, corners: Ints, size: int) -> _Batch:
        """Narrow each parent's candidates for its children, and fill those that one class wins whole."""
        centres, radii = self._enclose(corners, size)
        k, fan = self.search.k, children.shape[1]
        n_lanes, room = fan * len(parents.tile), fan * int((parents.stop - parents.start).sum()) + 1
        tile, group = np.empty((2, n_lanes), np.int32)
        start, stop = np.empty((2, n_lanes), np.int64)
        lanes = Lanes(tile, group, start, stop, np.empty(room, np.int32))
        reach = DistanceBounds(np.empty((n_lanes, k + 1)), np.empty((n_lanes, k)), np.empty(room), np.empty(room))
        n = narrow(self.training, parents, children, self.fitted_metric.coordinates(centres), radii, lanes, reach)
        lanes = _some(lanes, slice(n))
        reach = DistanceBounds(reach.near[:n], reach.far[:n], reach.candidate_near, reach.candidate_far)

        # Large tiles are seldom decided, and the attempt costs more than it saves.
        bounds = self.rule.bound_scores(Tiles(centres, radii, lanes, reach)) if size <= LARGEST_FILLED else None
        if bounds is None:
            return _Batch(size, corners, np.ones(len(corners), np.bool_), lanes)
        contends, sole = np.empty(bounds[0].shape, np.bool_), np.empty(len(corners), np.int32)
        find_contenders(*bounds, contends, sole)
        raster.paint_tiles(corners, size, sole, self.image.winner)
        n_kept = raster.keep_contending(lanes, contends, sole, self.search.per_class)
        return _Batch(size, corners, sole < 0, _some(lanes, slice(n_kept)))

    def _enclose(self, corners: Ints, size: int) -> tuple[Floats, Floats]:
        """Each tile's centre, and a distance from it that no pixel exceeds."""
        kind = self.fitted_metric.metric.kind
        marks = np.empty((1 if kind == MINKOWSKI else 5, len(corners), len(self.grid.origin)))
        raster.centres_and_corners(self.grid, corners, size, marks)
        if kind == MINKOWSKI:
            return marks[0], np.full(len(corners), self._norm_radius(size))
        to_corners = self.fitted_metric.paired(np.tile(marks[0], (4, 1)), marks[1:].reshape(4 * len(corners), -1))
        radii = to_corners.reshape(4, -1).max(axis=0)
        # Past a right angle, the corners no longer bound the angles between them. 2 is the most there is.
        return marks[0], np.where(radii > 0.99, 2.0, radii) if kind == COSINE else radii

    def _norm_radius(self, size: int) -> float:
        """One radius for all tiles of a size, from the most that each feature can change, rounding included."""
        if not self._norm_radii:
            x, y, origin, across, up = (np.abs(part) for part in self.grid)
            step_x, step_y = (np.diff(axis).max(initial=0) for axis in self.grid[:2])
            sizes = 1 << np.arange(20)
            rounding = 1e-15 * (origin + x.max() * across + y.max() * up)
            gaps = (sizes[:, None] - 1) / 2 * (step_x * across + step_y * up) + rounding
            self._norm_radii = dict(
                zip(sizes.tolist(), self.fitted_metric.paired(gaps, 0 * gaps).tolist(), strict=True)
            )
        return self._norm_radii[size]

    def _score_pixels(self, batch: _Batch) -> None:
        area, lanes = batch.size**2, batch.lanes
        pixels = np.empty((len(self.grid.origin), len(batch.corners) * area))
        raster.locate_pixels(self.grid, batch.corners, batch.size, pixels)
        shape = (len(lanes.tile) * area, self.search.k)
        nearest = Nearest(np.empty(shape), np.empty(shape, np.int32))
        search_pixels(self.training, lanes, self.fitted_metric.columns(pixels), area, nearest)
        table = self.rule.score_neighborhood(Neighborhood(pixels, nearest, lanes.tile, lanes.group))
        raster.paint_pixels(batch.corners, batch.size, *judge(table, self.rule.training_, pixels.T), *self.image)


def _pruning_grid(rule: Rule, x: Floats, y: Floats, plane: Plane) -> Grid | None:
    """The plane in the rule's features, if the triangle inequality lets tiles be pruned on it."""
    fitted_metric = rule.training_.fitted_metric
    varies = (plane.across != 0) | (plane.up != 0)
    oblique = ((plane.across != 0) & (plane.up != 0)).any()
    if (
        varies[fitted_metric.nominal].any()
        or fitted_metric.metric.p < 0.05
        or (fitted_metric.metric.kind == MASS and oblique)
    ):
        return None
    return Grid(
        x,
        y,
        fitted_metric.features(plane.origin[None])[0],
        fitted_metric.direction(plane.across),
        fitted_metric.direction(plane.up),
    )


def map_on(rule: Rule, x: Floats, y: Floats, plane: Plane = FLAT) -> DecisionMap:
    """The map at these ascending coordinates of a plane through the rule's feature space."""
    shape = (len(y), len(x))
    image = Decision(np.empty(shape, np.min_scalar_type(-len(rule.classes_))), np.zeros(shape, np.bool_))
    if type(rule).predict is not Rule.predict:  # Tiles and score tables would bypass the subclass's own.
        image.winner.reshape(-1)[:] = predicted_classes(
            rule, raster.whole_grid(Grid(x, y, *plane), slice(0, image.winner.size))
        )
        return DecisionMap(x, y, *image)
    if rule.search_ is not None and (grid := _pruning_grid(rule, x, y, plane)) is not None:
        _Quadtree(rule, rule.search_, grid, image).paint()
        return DecisionMap(x, y, *image)

    def score(pixels: slice) -> None:
        features = rule.training_.fitted_metric.features(raster.whole_grid(Grid(x, y, *plane), pixels))
        image.winner.reshape(-1)[pixels], image.tied.reshape(-1)[pixels] = rule.decide(features)

    on_all_cores(score, blocks(image.winner.size, 16 * len(plane.origin) + 128, 100))
    return DecisionMap(x, y, *image)


def _axis(name: str, limits: Sequence[float], count: int) -> Floats:
    if len(limits) != 2 or not -MAX_VALUE < limits[0] < limits[1] < MAX_VALUE:
        raise InputError(f"{name} must be two finite numbers, the smaller first, not {limits!r}.")
    return np.linspace(limits[0], limits[1], checks.whole("Each side of shape", count, 1))


def decision_map(
    rule: Rule,
    xlim: Sequence[float],
    ylim: Sequence[float],
    shape: tuple[int, int] = (512, 512),
    *,
    plane: tuple[ArrayLike, ArrayLike, ArrayLike] | None = None,
) -> DecisionMap:
    """The rule's prediction at every pixel of a grid of ``shape`` (rows, columns) that spans the limits.

    A rule with more than two features needs ``plane = (origin, across, up)``: the pixel at (x, y) is then the
    query origin + x·across + y·up.
    """
    if not isinstance(rule, Rule):
        raise InputError(f"decision_map takes one of nnlab's rules, not a {type(rule).__name__}.")
    rule.follow_parameters()
    vectors = FLAT if plane is None else Plane(*(np.array(part, dtype=float) for part in plane))
    if any(part.shape != (rule.n_features_in_,) for part in vectors):
        raise InputError(f"The rule has {rule.n_features_in_} features. Fit it on two, or give a plane of that many.")
    return map_on(rule, _axis("xlim", xlim, shape[1]), _axis("ylim", ylim, shape[0]), vectors)
