"""Quadtrees for several maps at once: those of one rule at several values of a parameter, which are the *stops*.

A tile is filled only if one class wins it at every stop. For the other pixels, each stop's winner is kept.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from nnlab.arrays import Bools, Ints
from nnlab.kernels import raster
from nnlab.kernels.raster import Grid
from nnlab.kernels.sphere_tiles import Sweep, narrow_sweep
from nnlab.kernels.threads import blocks
from nnlab.kernels.tiles import OPEN, NotedLanes
from nnlab.rules.neighbors import NeighborsRule
from nnlab.rules.quadtree import Batch, Quadtree, select_lanes
from nnlab.rules.scores import Bounds, Decision, Tiles, pick_winners
from nnlab.rules.spheres import SphereRule, SphereStack
from nnlab.rules.tiling import contenders
from nnlab.rules.training import Neighborhood, Search
from nnlab.stopping import checkpoint

BYTES_PER_SCORE = 12
NOTES_AS_A_CANDIDATE = 4  # They take as much memory.


class Changes(NamedTuple):
    """Some pixels that are not the same at every stop."""

    pixels: Ints  # Their numbers, counted row by row.
    winner: Ints  # Stops × pixels
    tied: Bools


class _SweepTree(Quadtree):
    """``image`` gets what is the same at every stop."""

    def __init__(self, rule: NeighborsRule | SphereRule, search: Search, grid: Grid, image: Decision) -> None:
        super().__init__(rule, search, grid, image)
        self.changes: list[Changes] = []

    def _note(self, pixels: Ints, winner: Ints, tied: Bools) -> None:
        """A pixel off the picture has the number −1."""
        is_shown = pixels >= 0
        self.image.winner.reshape(-1)[pixels[is_shown]] = winner[0, is_shown]
        winner = winner.astype(self.image.winner.dtype, order="C")
        varies = np.flatnonzero(is_shown & ((winner != winner[0]) | tied).any(axis=0))
        self.changes.append(Changes(pixels[varies], winner.take(varies, axis=1), tied.take(varies, axis=1)))


class NeighborsSweep(_SweepTree):
    """The neighbours at the largest k hold those of every smaller one. ``rule`` has the largest, and ``ks`` ascend."""

    rule: NeighborsRule

    def __init__(self, rule: NeighborsRule, ks: Sequence[int], grid: Grid, image: Decision) -> None:
        super().__init__(rule, rule.search_, grid, image)
        self.ks = ks
        self.tile_size = 8  # A smaller tile is seldom won at every k, and bounding it at each takes long.

    def _bytes_per_pixel(self) -> int:
        return super()._bytes_per_pixel() + BYTES_PER_SCORE * len(self.ks) * len(self.rule.classes_)

    def _score_bounds(self, tiles: Tiles) -> Bounds | None:
        """They say only which classes may win at some k."""
        bounds = self.rule.bound_each_k(tiles, self.ks)
        if bounds is None:
            return None
        may_win, _ = contenders(bounds)
        may_ever_win = may_win.reshape(len(self.ks), len(tiles.radii), -1).any(axis=0)
        scores = np.where(may_ever_win, 0.0, np.inf)
        return scores, scores

    def _decide(self, neighborhood: Neighborhood) -> Decision:
        table = self.rule.score_each_k(neighborhood, self.ks)
        return pick_winners(table, self.rule.training_, neighborhood.queries.T)

    def _paint_pixels(self, batch: Batch, decision: Decision) -> None:
        pixels = raster.pixel_numbers(self.tiling.grid, batch.corners, batch.size)
        shape = (len(self.ks), len(pixels))
        self._note(pixels, decision.winner.reshape(shape), decision.tied.reshape(shape))


class SphereSweep(_SweepTree):
    """The distances are the same at every stop. Tiles are cut down to single pixels."""

    def __init__(self, rules: Sequence[SphereRule], grid: Grid, image: Decision) -> None:
        super().__init__(rules[0], Search(k=1, per_class=False), grid, image)
        self.stack = SphereStack(rules)
        self.tile_size = 1
        training = rules[0].training_
        self.sweep = Sweep(self.fitted_metric.metric, training.coordinates, training.labels, self.stack.lines)

    def _root_lanes(self) -> Any:
        return NotedLanes(
            *super()._root_lanes(), notes=np.full((1, len(self.stack.rules)), OPEN, self.image.winner.dtype)
        )

    def _numbers_held(self, batch: Batch) -> int:
        return super()._numbers_held(batch) + len(batch.lanes.tile) * len(self.stack.rules) // NOTES_AS_A_CANDIDATE

    def _make_children(self, parents: Any, children: Ints, corners: Ints, size: int) -> Batch:
        winners = np.empty((len(corners), len(self.stack.rules)), self.image.winner.dtype)
        lanes: Any = NotedLanes(*self._room_for_lanes(parents, children), notes=winners)
        centres, radii = self.tiling.enclosing_balls(corners, size)
        sole_winner = np.empty(len(corners), np.int32)
        narrow_sweep(self.sweep, parents, children, self.fitted_metric.coordinates(centres), radii, lanes, sole_winner)

        raster.paint_tiles(corners, size, sole_winner, self.image.winner)
        is_open = sole_winner < 0
        if size == 1:
            self._settle_pixels(corners[is_open], winners[is_open].T)
            is_open[:] = False
        return Batch(size, corners, is_open, select_lanes(lanes, np.flatnonzero(is_open)))

    def _settle_pixels(self, corners: Ints, winner: Ints) -> None:
        """Where two classes are too close for the bounds, as in a tie, the rules' own scores decide."""
        tied = np.zeros(winner.shape, np.bool_)
        close = np.flatnonzero((winner < 0).any(axis=0))
        for block in blocks(len(close), item_bytes=self.stack.bytes_per_query()):
            checkpoint()
            pixels = close[block]
            features = np.ascontiguousarray(self.tiling.pixels(corners[pixels], size=1).T)
            decision = pick_winners(self.stack.score_tables(features), self.rule.training_, features)
            winner[:, pixels] = decision.winner.reshape(-1, len(pixels))
            tied[:, pixels] = decision.tied.reshape(-1, len(pixels))
        self._note(raster.pixel_numbers(self.tiling.grid, corners, size=1), winner, tied)
