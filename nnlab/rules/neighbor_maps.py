"""Maps of more than the winner: the training point that owns each pixel, and the winner's share of the vote."""

from collections.abc import Callable

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.kernels.raster import Grid, whole_grid
from nnlab.kernels.threads import blocks, on_all_cores
from nnlab.rules.base import Rule
from nnlab.rules.maps import WORK_PER_PIXEL, Plane, can_prune, grid_in_features
from nnlab.rules.quadtree import Quadtree
from nnlab.rules.scores import Decision, Tiles, pick_winners
from nnlab.rules.training import Neighborhood, Search

Describe = Callable[[Neighborhood], Ints]  # One number for each query.
SHARE_STEPS = 256


class _EveryPixel(Quadtree):
    """Tiles still shed the points that cannot be neighbours, but none is filled whole."""

    def __init__(self, rule: Rule, search: Search, grid: Grid, image: Ints, describe: Describe) -> None:
        super().__init__(rule, search, grid, Decision(image, tied=np.zeros(image.shape, np.bool_)))
        self._describe = describe

    def _score_bounds(self, tiles: Tiles) -> None:
        return None

    def _decide(self, neighborhood: Neighborhood) -> Decision:
        numbers = np.ascontiguousarray(self._describe(neighborhood), np.int32)
        return Decision(numbers, tied=np.zeros(len(numbers), np.bool_))


def _described(rule: Rule, search: Search, describe: Describe, x: Floats, y: Floats, plane: Plane) -> Ints:
    image = np.empty((len(y), len(x)), np.int32)
    fitted_metric = rule.training_.fitted_metric
    if can_prune(fitted_metric, plane):
        _EveryPixel(rule, search, grid_in_features(fitted_metric, x, y, plane), image, describe).paint()
        return image

    def paint(pixels: slice) -> None:
        features = fitted_metric.features(whole_grid(Grid(x, y, *plane), pixels))
        image.reshape(-1)[pixels] = describe(rule.training_.search(features, search))

    on_all_cores(paint, blocks(image.size, rule.bytes_per_query() + 16 * len(plane.origin), WORK_PER_PIXEL))
    return image


def owners(rule: Rule, x: Floats, y: Floats, plane: Plane) -> Ints:
    """The training row that is nearest to each pixel. Under a sphere rule, nearest by its corrected distance."""
    assert rule.search_ is not None
    search = rule.search_._replace(k=1, per_class=False)
    return _described(rule, search, lambda neighborhood: neighborhood.nearest.rows[:, 0], x, y, plane)


def winning_shares(rule: Rule, x: Floats, y: Floats, plane: Plane) -> Ints:
    """For a rule that votes: ``SHARE_STEPS`` × the winner's place in ``classes_``, plus its share from 0 to 255."""

    def describe(neighborhood: Neighborhood) -> Ints:
        table = rule.score_neighborhood(neighborhood)
        winner, _ = pick_winners(table, rule.training_, neighborhood.queries.T)
        all_votes = np.einsum("qc->q", table.scores)  # Far quicker than ``sum`` along so short an axis.
        shares = table.scores[np.arange(len(winner)), winner] / all_votes
        return SHARE_STEPS * winner + np.rint((SHARE_STEPS - 1) * shares).astype(np.int32)

    assert rule.search_ is not None
    return _described(rule, rule.search_, describe, x, y, plane)
