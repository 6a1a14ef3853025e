"""A map's pixels cut into square tiles. A tile is known by its *corner*: the row and the column of its first pixel."""

import math

import numpy as np

from nnlab.arrays import Bools, Floats, Ints
from nnlab.kernels import raster
from nnlab.kernels.decision import find_contenders
from nnlab.kernels.distance import COSINE, MINKOWSKI
from nnlab.kernels.raster import Grid
from nnlab.rules.fitted_metric import FittedMetric
from nnlab.rules.scores import Bounds

TILE_SIZES = 2 ** np.arange(20)
RELATIVE_ROUNDING = 1e-15  # The most by which rounding moves a pixel's features.

# Past a right angle, at 1, a tile's corners no longer bound the angles between them.
MAX_BOUNDED_COSINE = 0.99
MAX_COSINE = 2.0


def contenders(bounds: Bounds) -> tuple[Bools, Ints]:
    """For each tile, the classes that may win somewhere in it, and its sole winner: −1 if several may."""
    low, high = bounds
    may_win = np.empty(low.shape, np.bool_)
    sole_winner = np.empty(len(low), np.int32)
    find_contenders(low, high, may_win, sole_winner)
    return may_win, sole_winner


class Tiling:
    """``grid`` is in the metric's features. A tile's ``size`` is its side in pixels, and a power of two."""

    def __init__(self, fitted_metric: FittedMetric, grid: Grid) -> None:
        self.fitted_metric = fitted_metric
        self.grid = grid
        self.n_features = len(grid.origin)
        self._radius_by_size = self._norm_radii() if fitted_metric.metric.kind == MINKOWSKI else {}

    def all_corners(self, size: int) -> Ints:
        shape_in_tiles = [math.ceil(len(side) / size) for side in (self.grid.y, self.grid.x)]
        return np.ascontiguousarray(size * np.indices(shape_in_tiles).reshape(2, -1).T)

    def split(self, corners: Ints, is_open: Bools, size: int) -> tuple[Ints, Ints]:
        """Cut the open tiles down to this size. Gives each tile's children, padded with −1, and their corners."""
        children = np.empty((len(corners), 4), np.int32)
        child_corners = np.empty((children.size, 2), np.int64)
        n_children = raster.split_tiles(self.grid, corners, is_open, size, children, child_corners)
        return children, child_corners[:n_children]

    def pixels(self, corners: Ints, size: int) -> Floats:
        """Features × pixels, tile by tile."""
        pixels = np.empty((self.n_features, len(corners) * size**2))
        raster.locate_pixels(self.grid, corners, size, pixels)
        return pixels

    def enclosing_balls(self, corners: Ints, size: int) -> tuple[Floats, Floats]:
        """Each tile's centre, and a distance from it that no pixel exceeds."""
        n_tiles = len(corners)
        kind = self.fitted_metric.metric.kind
        if kind == MINKOWSKI:
            centres = np.empty((1, n_tiles, self.n_features))
            raster.centres_and_corners(self.grid, corners, size, centres)
            return centres[0], np.full(n_tiles, self._radius_by_size[size])

        places = np.empty((1 + 4, n_tiles, self.n_features))
        raster.centres_and_corners(self.grid, corners, size, places)
        centres = places[0]
        corner_pixels = places[1:].reshape(4 * n_tiles, self.n_features)
        to_corners = self.fitted_metric.paired(np.tile(centres, (4, 1)), corner_pixels)
        radii = to_corners.reshape(4, n_tiles).max(axis=0)
        if kind == COSINE:
            radii[radii > MAX_BOUNDED_COSINE] = MAX_COSINE
        return centres, radii

    def _norm_radii(self) -> dict[int, float]:
        """Under a norm, all tiles of a size have one radius. It follows from the most that each feature can change."""
        x, y, origin, across, up = (np.abs(part) for part in self.grid)
        step_x = np.diff(self.grid.x).max(initial=0)
        step_y = np.diff(self.grid.y).max(initial=0)
        change_per_pixel = step_x * across + step_y * up
        rounding = RELATIVE_ROUNDING * (origin + x.max() * across + y.max() * up)
        pixels_from_centre = (TILE_SIZES[:, None] - 1) / 2
        gaps = pixels_from_centre * change_per_pixel + rounding
        radii = self.fitted_metric.paired(gaps, np.zeros_like(gaps))
        return dict(zip(TILE_SIZES.tolist(), radii.tolist(), strict=True))
