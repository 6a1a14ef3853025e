"""Paints the map of a rule that needs all training points, so that no tile can shed any.

Across a tile, no distance changes by more than its radius. If that cannot change the winner, the tile is filled.
"""

import numpy as np

from nnlab.arrays import Ints
from nnlab.kernels import raster
from nnlab.kernels.distance import COSINE
from nnlab.kernels.threads import blocks, on_all_cores
from nnlab.rules.base import Rule
from nnlab.rules.scores import Decision
from nnlab.rules.tiling import Tiling, contenders

FIRST_SIZE = 32
ROUNDING = 1e-9  # Of a tile's radius. Far more than rounding can add to a distance.


def can_paint_by_balls(rule: Rule) -> bool:
    metric = rule.training_.fitted_metric.metric
    obeys_triangle_inequality = metric.kind != COSINE and metric.p >= 1
    return obeys_triangle_inequality and rule.bound_around(rule.training_.features[:1], np.zeros(1)) is not None


def _sole_winners(rule: Rule, tiling: Tiling, corners: Ints, size: int) -> Ints:
    def settle(block: slice) -> Ints:
        centres, radii = tiling.enclosing_balls(corners[block], size)
        bounds = rule.bound_around(centres, radii * (1 + ROUNDING))
        assert bounds is not None
        return contenders(bounds)[1]

    tile_blocks = blocks(len(corners), rule.bytes_per_query(), item_work=rule.training_.scan_work)
    return np.concatenate(on_all_cores(settle, tile_blocks))


def paint_by_balls(rule: Rule, tiling: Tiling, image: Decision) -> None:
    size = FIRST_SIZE
    corners = tiling.all_corners(size)
    while size > 1:
        sole_winner = _sole_winners(rule, tiling, corners, size)
        raster.paint_tiles(corners, size, sole_winner, image.winner)
        if (sole_winner >= 0).all():
            return
        size //= 2
        _, corners = tiling.split(corners, sole_winner < 0, size)
    rows, columns = corners.T
    pixels = np.ascontiguousarray(tiling.pixels(corners, size).T)
    image.winner[rows, columns], image.tied[rows, columns] = rule.decide(pixels)
