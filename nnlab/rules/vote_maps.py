"""Paints KNN's maps at one k or at several. Each k stops splitting a tile as soon as one class wins it whole."""

from collections.abc import Sequence
from typing import Any, TypeGuard

import numpy as np

from nnlab.arrays import Ints
from nnlab.kernels.raster import Grid
from nnlab.kernels.tiles import OPEN, NotedLanes
from nnlab.kernels.vote_tiles import Poll, Squares, narrow_votes
from nnlab.rules.base import Rule
from nnlab.rules.knn import KNNClassifier
from nnlab.rules.quadtree import Batch, Quadtree, select_lanes
from nnlab.rules.scores import Decision


def has_equal_votes(rule: Rule) -> TypeGuard[KNNClassifier]:
    """A subclass may score in its own way."""
    return type(rule) is KNNClassifier and rule.votes_are_equal


class VoteTree(Quadtree):
    """``images`` has one map for each of the ascending ``ks``, and ``rule`` has the largest."""

    def __init__(self, rule: KNNClassifier, ks: Sequence[int], grid: Grid, images: Decision) -> None:
        super().__init__(rule, rule.search_, grid, images)
        self.tile_size = 1
        images.winner.fill(OPEN)
        training = rule.training_
        self.n_classes = len(training.classes)
        self.poll = Poll(self.fitted_metric.metric, training.coordinates, training.labels, np.array(ks), *images)

    def _root_lanes(self) -> Any:
        return NotedLanes(*super()._root_lanes(), notes=np.zeros((1, self.n_classes), np.int32))

    def _numbers_held(self, batch: Batch) -> int:
        return super()._numbers_held(batch) + len(batch.lanes.tile) * self.n_classes

    def _make_children(self, parents: Any, children: Ints, corners: Ints, size: int) -> Batch:
        cast = np.empty((len(corners), self.n_classes), np.int32)
        lanes: Any = NotedLanes(*self._room_for_lanes(parents, children), notes=cast)
        centres, radii = self.tiling.enclosing_balls(corners, size)
        squares = Squares(size, corners, self.fitted_metric.coordinates(centres), radii)
        n_lanes = narrow_votes(self.poll, parents, children, squares, lanes)

        is_open = np.zeros(len(corners), np.bool_)
        is_open[lanes.tile[:n_lanes]] = True
        return Batch(size, corners, is_open, select_lanes(lanes, slice(n_lanes)))
