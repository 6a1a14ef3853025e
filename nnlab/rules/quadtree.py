"""Paints a decision map without searching all training points from every pixel.

The picture is cut into square tiles, and each tile again into four. At every step:

1. A tile keeps only those of its parent's *candidates*, the training points, that can be a neighbour somewhere in it.
2. If bounds on the scores show that one class wins the whole tile, it is filled. Otherwise it stays *open*.

In the smallest open tiles, each pixel is scored as ``predict`` scores it. A *lane* is one tile's candidates from one
class or, for a rule that takes the nearest of any class, from all. See ``nnlab.kernels.tiles``.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nnlab.arrays import Bools, Ints
from nnlab.kernels import raster
from nnlab.kernels.raster import Grid
from nnlab.kernels.search import Nearest
from nnlab.kernels.threads import BLOCK_BYTES, cores_allowed, on_all_cores
from nnlab.kernels.tiles import DistanceBounds, Lanes, TrainingPoints, narrow, search_pixels
from nnlab.rules.base import Rule
from nnlab.rules.scores import Bounds, Decision, Tiles, pick_winners
from nnlab.rules.tiling import Tiling, contenders
from nnlab.rules.training import Neighborhood, Search
from nnlab.stopping import checkpoint

MAX_FILLED_SIZE = 32  # Larger tiles are seldom won whole, and the attempt costs more than it saves.
MAX_CANDIDATES = 200_000  # In one batch of tiles; a larger batch is halved.
MANY_TRAINING_VALUES = 100_000  # Every first tile measures them all, so from here on there are fewer first tiles.


class Batch(NamedTuple):
    """Tiles of one size, and the lanes of those that are still open."""

    size: int  # The side of a tile, in pixels.
    corners: Ints  # Tiles × 2: the row and the column of the first pixel.
    is_open: Bools
    lanes: Lanes


def select_lanes(lanes: Lanes, which: Bools | Ints | slice) -> Lanes:
    return lanes._replace(
        tile=lanes.tile[which], group=lanes.group[which], start=lanes.start[which], stop=lanes.stop[which]
    )


def _open_parts(batch: Batch, n_parts: int) -> Iterator[Batch]:
    """The open tiles, in so many batches of about equal length."""
    if n_parts == 1 and batch.is_open.all():
        yield batch
        return
    open_tiles = np.flatnonzero(batch.is_open)
    n_parts = min(n_parts, len(open_tiles))
    for part in range(n_parts):
        start = len(open_tiles) * part // n_parts
        stop = len(open_tiles) * (part + 1) // n_parts
        tiles = open_tiles[start:stop]
        new_numbers = np.full(len(batch.corners), -1, np.int32)  # −1 for the tiles that are not in this part.
        new_numbers[tiles] = np.arange(len(tiles))
        renumbered = batch.lanes._replace(tile=new_numbers[batch.lanes.tile])
        lanes = select_lanes(renumbered, renumbered.tile >= 0)
        yield Batch(batch.size, batch.corners[tiles], np.ones(len(tiles), np.bool_), lanes)


class Quadtree:
    """Paints one rule's map on one grid into ``image``."""

    def __init__(self, rule: Rule, search: Search, grid: Grid, image: Decision) -> None:
        self.rule = rule
        self.search = search
        self.image = image
        self.tile_size = rule.tile_size
        self.n_features = len(grid.origin)
        self.fitted_metric = rule.training_.fitted_metric
        self.points = TrainingPoints(self.fitted_metric.metric, rule.training_.coordinates, search.correction)
        self.tiling = Tiling(self.fitted_metric, grid)

    def paint(self) -> None:
        """Paint every pixel, on all cores."""
        root = self._root_lanes()
        size = self._first_tile_size(n_candidates=len(root.rows))
        all_corners = self.tiling.all_corners(size)
        # Dealt out like a chequerboard, the busy parts of the picture are shared evenly.
        n_cores = cores_allowed()
        core_of_tile = all_corners.sum(axis=1) // size % n_cores
        shares = [all_corners[core_of_tile == core] for core in range(n_cores)]

        def paint_share(corners: Ints) -> None:
            children_of_root = np.arange(len(corners), dtype=np.int32)[None]
            self._paint_batch(self._make_children(root, children_of_root, corners, size))

        on_all_cores(paint_share, [corners for corners in shares if len(corners)])

    def _root_lanes(self) -> Lanes:
        """The whole picture as tile 0, in which every training point is a candidate."""
        training = self.rule.training_
        groups = training.members if self.search.per_class else [np.arange(len(training.labels), dtype=np.int32)]
        if training.has_many_copies:
            groups = [rows[training.copy_number[rows] < self.search.k] for rows in groups]
        lengths = np.array([len(rows) for rows in groups])
        stops = np.cumsum(lengths)
        return Lanes(
            tile=np.zeros(len(groups), np.int32),
            group=np.arange(len(groups), dtype=np.int32),
            start=stops - lengths,
            stop=stops,
            rows=np.concatenate(groups),
        )

    def _first_tile_size(self, n_candidates: int) -> int:
        """The smallest power of two at which a few tiles span the picture."""
        tiles_per_side = 8 if n_candidates * self.n_features < MANY_TRAINING_VALUES else 4
        least_size = math.ceil(max(self.image.winner.shape[-2:]) / tiles_per_side)
        size = self.tile_size
        while size < least_size:
            size *= 2
        return size

    def _paint_batch(self, batch: Batch) -> None:
        """Split the open tiles down to the smallest size, and score the pixels of those that stay open."""
        while batch.size > self.tile_size and len(batch.lanes.tile):
            if self._numbers_held(batch) > MAX_CANDIDATES and batch.is_open.sum() > 1:
                for half in _open_parts(batch, 2):
                    self._paint_batch(half)
                return
            checkpoint()
            batch = self._split(batch)

        lanes_per_query = len(self.rule.classes_) if self.search.per_class else 1
        n_queries = len(batch.lanes.tile) * batch.size**2 / lanes_per_query
        n_parts = math.ceil(n_queries * self._bytes_per_pixel() / BLOCK_BYTES)
        for part in _open_parts(batch, n_parts):
            checkpoint()
            self._score_pixels(part)

    def _bytes_per_pixel(self) -> int:
        return self.rule.bytes_per_query()

    def _numbers_held(self, batch: Batch) -> int:
        """A measure of the batch's memory: its candidates, and a centre for each lane."""
        n_candidates = int((batch.lanes.stop - batch.lanes.start).sum())
        return n_candidates + len(batch.lanes.tile) * self.n_features

    def _split(self, parents: Batch) -> Batch:
        size = parents.size // 2
        children, corners = self.tiling.split(parents.corners, parents.is_open, size)
        return self._make_children(parents.lanes, children, corners, size)

    def _make_children(self, parents: Lanes, children: Ints, corners: Ints, size: int) -> Batch:
        """Narrow each parent's candidates for its children, and fill the children that one class wins whole."""
        tiles = self._narrow(parents, children, corners, size)
        score_bounds = self._score_bounds(tiles) if size <= MAX_FILLED_SIZE else None
        if score_bounds is None:
            return Batch(size, corners, np.ones(len(corners), np.bool_), tiles.lanes)

        may_win, sole_winner = contenders(score_bounds)
        raster.paint_tiles(corners, size, sole_winner, self.image.winner)
        n_kept = raster.keep_contending(tiles.lanes, may_win, sole_winner, self.search.per_class)
        is_open = sole_winner < 0
        return Batch(size, corners, is_open, select_lanes(tiles.lanes, slice(n_kept)))

    def _score_bounds(self, tiles: Tiles) -> Bounds | None:
        return self.rule.bound_scores(tiles)

    def _room_for_lanes(self, parents: Lanes, children: Ints) -> Lanes:
        children_per_parent = children.shape[1]
        max_lanes = children_per_parent * len(parents.tile)
        # One more, because a kernel writes a candidate down before it knows whether to keep it.
        max_candidates = children_per_parent * int((parents.stop - parents.start).sum()) + 1
        tile, group = np.empty((2, max_lanes), np.int32)
        start, stop = np.empty((2, max_lanes), np.int64)
        return Lanes(tile, group, start, stop, np.empty(max_candidates, np.int32))

    def _narrow(self, parents: Lanes, children: Ints, corners: Ints, size: int) -> Tiles:
        """The children, each with those of its parent's candidates that can be a neighbour in it."""
        k = self.search.k
        lanes = self._room_for_lanes(parents, children)
        max_lanes = len(lanes.tile)
        max_candidates = len(lanes.rows)
        near, far = np.empty((2, max_lanes, k))
        candidate_near = np.empty(max_candidates)
        candidate_far = np.empty(max_candidates)
        bounds = DistanceBounds(near, far, candidate_near, candidate_far)

        centres, radii = self.tiling.enclosing_balls(corners, size)
        n_lanes = narrow(self.points, parents, children, self.fitted_metric.coordinates(centres), radii, lanes, bounds)
        bounds = DistanceBounds(near[:n_lanes], far[:n_lanes], candidate_near, candidate_far)
        return Tiles(centres, radii, select_lanes(lanes, slice(n_lanes)), bounds)

    def _score_pixels(self, batch: Batch) -> None:
        lanes = batch.lanes
        pixels_per_tile = batch.size**2
        pixels = self.tiling.pixels(batch.corners, batch.size)
        shape = (len(lanes.tile) * pixels_per_tile, self.search.k)
        nearest = Nearest(np.empty(shape), np.empty(shape, np.int32))
        search_pixels(self.points, lanes, self.fitted_metric.columns(pixels), batch.size, nearest)

        self._paint_pixels(batch, self._decide(Neighborhood(pixels, nearest, lanes.tile, lanes.group)))

    def _paint_pixels(self, batch: Batch, decision: Decision) -> None:
        winner, tied = decision
        raster.paint_pixels(batch.corners, batch.size, winner, tied, self.image.winner, self.image.tied)

    def _decide(self, neighborhood: Neighborhood) -> Decision:
        table = self.rule.score_neighborhood(neighborhood)
        return pick_winners(table, self.rule.training_, neighborhood.queries.T)
