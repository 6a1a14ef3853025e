"""Finds the nearest of a set of points by the fastest of three ways, which all give the same result."""

from functools import cached_property

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.kernels import shortlist
from nnlab.kernels.distance import MASS, Metric
from nnlab.kernels.search import UNCORRECTED, Correction, Nearest, scan
from nnlab.kernels.threads import serial_blas
from nnlab.kernels.tree import Tree, descend, grow, node_minima

LEAF_SIZE = 64
PRODUCT_SHAPE = (128, 2048)  # Queries × points estimated at a time.


class Index:
    def __init__(self, metric: Metric, coordinates: Floats, rows: Ints) -> None:
        self.metric = metric
        self.rows = rows.astype(np.int32)
        self.points = coordinates if len(rows) == len(coordinates) else coordinates[rows]

    def nearest(self, queries: Floats, k: int, correction: Correction = UNCORRECTED) -> Nearest:
        """The k nearest points of each query. ``correction`` is indexed by training row."""
        out = Nearest.empty(len(queries), k)
        n_points, n_coordinates = self.points.shape
        can_multiply = self.metric.p == 2 and self.metric.kind != MASS and not len(correction.slope)
        has_order = self.metric.kind != MASS or 2 * self.metric.n_ordered == n_coordinates
        is_deep = has_order and n_points > max(8 * k, 300) and n_points > 30 * 2.6 ** min(n_coordinates, 30)
        if is_deep and (len(queries) > 40 * n_coordinates or "_tree" in self.__dict__):
            self._descend(queries, correction, out)
        elif can_multiply and n_points * (n_coordinates + k / 2) > 2_000 and n_points > 1.5 * k and len(queries) > 24:
            self._multiply(queries, out)
        else:
            scan(self.metric, queries, self._columns, self.rows, correction.of(self.rows), np.empty(n_points), out)
        return out

    @cached_property
    def _columns(self) -> Floats:
        return np.ascontiguousarray(self.points.T)

    @cached_property
    def _tree(self) -> tuple[Tree, Floats, Ints]:
        points, rows = self.points.copy(), self.rows.copy()
        room = len(rows) // 4 + 1
        start, stop, left = np.empty((3, room), np.int64)
        low, high = np.empty((2, room, points.shape[1]))
        tree = Tree(start, stop, left, low, high)
        n_nodes = grow(points, rows, LEAF_SIZE, tree)
        return Tree(*(part[:n_nodes].copy() for part in tree)), np.ascontiguousarray(points.T), rows  # type: ignore[arg-type]

    def _descend(self, queries: Floats, correction: Correction, out: Nearest) -> None:
        tree, columns, rows = self._tree
        of_points, of_nodes = correction.of(rows), UNCORRECTED
        if len(correction.slope):
            of_nodes = Correction(*np.empty((2, len(tree.left))))
            node_minima(tree, of_points.slope, of_nodes.slope)
            node_minima(tree, of_points.offset, of_nodes.offset)
        descend(self.metric, queries, columns, rows, tree, (of_points, of_nodes), out)

    @cached_property
    def _frame(self) -> tuple[Floats, float]:
        """A centre and a scale that keep the points well inside the range of float32."""
        centre = self.points[:: len(self.points) // 64 + 1].mean(axis=0)
        extent = max(self.points.max() - centre.min(), centre.max() - self.points.min())
        return centre, 1 / max(extent, 1e-150)

    def _factors(self, points: Floats, of_queries: bool) -> shortlist.Floats32:
        n_rows = len(points) if of_queries else -(-len(points) // shortlist.STRIPES) * shortlist.STRIPES
        out = np.zeros((n_rows, points.shape[1] + 2), np.float32)
        out[len(points) :, -1] = 1e30  # Padding to whole stripes, far from every query.
        shortlist.factors(points, *self._frame, of_queries, out)
        return out

    @cached_property
    def _point_factors(self) -> shortlist.Floats32:
        return self._factors(self.points, of_queries=False)

    def _multiply(self, queries: Floats, out: Nearest) -> None:
        left, right, scale = self._factors(queries, of_queries=True), self._point_factors, self._frame[1]
        height, width = PRODUCT_SHAPE
        waiting = shortlist.Proposals.sized(width)
        buffer = np.empty(min(height, len(left)) * min(width, len(right)), np.float32)
        with serial_blas:
            for first in range(0, len(queries), height):
                some = slice(first, first + height)
                block, best = left[some], Nearest(out.distances[some], out.rows[some])
                for start in range(0, len(right), width):
                    run = slice(start, start + width)
                    estimates = buffer[: len(block) * len(right[run])].reshape(len(block), -1)
                    np.matmul(block, right[run].T, out=estimates)
                    points, rows = self.points[run], self.rows[run]
                    shortlist.confirm(self.metric, queries[some], estimates, scale, points, rows, waiting, best)
