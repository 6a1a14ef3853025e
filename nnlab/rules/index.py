"""Finds the nearest of a set of points by the fastest of four ways, which all give the same result.

The ways are a scan of every point, a k-d tree, a matrix product that shortlists points, and sorting all distances.
The thresholds that choose between them only affect speed.
"""

from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.kernels import shortlist
from nnlab.kernels.distance import MASS, Metric, distance_matrix
from nnlab.kernels.search import UNCORRECTED, Correction, Nearest, scan
from nnlab.kernels.shortlist import STRIPES, Floats32
from nnlab.kernels.threads import blocks, serial_blas, stoppable_blocks
from nnlab.kernels.tree import Tree, descend, grow, node_minima
from nnlab.lazy import lazy_property
from nnlab.stopping import checkpoint

LEAF_SIZE = 64
TREE_SAVING = 4  # A tree does about this many times less work than a scan, at the worst.

# A tree repays growing it only above all of these.
TREE_POINTS = 300
TREE_POINTS_PER_NEIGHBOR = 8
TREE_POINTS_PER_CELL = 30
TREE_QUERIES_PER_COORDINATE = 40

# A matrix product beats a scan only above all of these.
PRODUCT_QUERIES = 24
PRODUCT_POINTS_PER_NEIGHBOR = 1.5
PRODUCT_WORK_PER_QUERY = 2_000

# Keeping k neighbours in order takes about k² steps. Sorting is quicker from this k on, unless the points are many.
SORTING_NEIGHBORS = 150
STEPS_IN_SORTING_A_POINT = 20

QUERIES_PER_PRODUCT = 512
POINTS_PER_PRODUCT = 2048
FAR_AWAY = 1e30  # A squared distance that float32 can hold and no point has.


class _GrownTree(NamedTuple):
    """A tree, with the points and their training rows in the order of its leaves."""

    nodes: Tree
    columns: Floats
    rows: Ints


class Index:
    """Some of the training points, ready to be searched.

    Parameters
    ----------
    metric : Metric
        The ``metric`` of a ``FittedMetric``.
    coordinates : ndarray of shape (n_samples, n_coordinates)
        All training points.
    rows : ndarray of int
        Those to search, in ascending order.
    """

    def __init__(self, metric: Metric, coordinates: Floats, rows: Ints) -> None:
        self.metric = metric
        self.rows = rows.astype(np.int32)
        self.points = coordinates if len(rows) == len(coordinates) else coordinates[rows]

    def nearest(self, queries: Floats, k: int, correction: Correction = UNCORRECTED) -> Nearest:
        """The k nearest points of each query. ``correction`` is indexed by training row."""
        out = Nearest.empty(len(queries), k)
        if self._sorting_is_fastest(k):  # No sphere rule has such a k, so there is no correction.
            self._search_by_sorting(queries, out)
        elif self._tree_is_fastest(len(queries), k):
            self._search_tree(queries, correction, out)
        elif len(correction.slope) == 0 and self._product_is_fastest(len(queries), k):
            self._search_by_product(queries, out)
        else:
            self._search_by_scan(queries, correction, out)
        return out

    def _search_by_scan(self, queries: Floats, correction: Correction, out: Nearest) -> None:
        of_points = correction.of(self.rows)
        scratch = np.empty(len(self.points))
        for block in stoppable_blocks(len(queries), item_work=self.points.size):
            scan(self.metric, queries[block], self._columns, self.rows, of_points, scratch, out.of(block))

    def _sorting_is_fastest(self, k: int) -> bool:
        return k >= SORTING_NEIGHBORS and STEPS_IN_SORTING_A_POINT * len(self.points) <= k**2

    def _tree_is_fastest(self, n_queries: int, k: int) -> bool:
        n_points, n_coordinates = self.points.shape
        if n_points <= TREE_POINTS or n_points <= TREE_POINTS_PER_NEIGHBOR * k:
            return False
        if self.metric.kind == MASS and 2 * self.metric.n_ordered < n_coordinates:
            return False  # Categories have no order, so no box bounds them.
        # A search visits some 2.6^d cells, so the points must far outnumber those. The cap avoids an overflow.
        n_cells = 2.6 ** min(n_coordinates, 30)
        if n_points <= TREE_POINTS_PER_CELL * n_cells:
            return False
        is_grown = "_tree" in self.__dict__
        return is_grown or n_queries > TREE_QUERIES_PER_COORDINATE * n_coordinates

    def _product_is_fastest(self, n_queries: int, k: int) -> bool:
        if self.metric.p != 2 or self.metric.kind == MASS:
            return False  # Only a sum of squared differences can be written as a product.
        n_points, n_coordinates = self.points.shape
        return (
            n_queries > PRODUCT_QUERIES
            and n_points > PRODUCT_POINTS_PER_NEIGHBOR * k
            and n_points * (n_coordinates + k / 2) > PRODUCT_WORK_PER_QUERY
        )

    @lazy_property
    def _columns(self) -> Floats:
        return np.ascontiguousarray(self.points.T)

    def _search_by_sorting(self, queries: Floats, out: Nearest) -> None:
        for block in blocks(len(queries), item_bytes=16 * len(self.points)):
            checkpoint()
            self._sort_block(np.ascontiguousarray(queries[block]), out.of(block))

    def _sort_block(self, queries: Floats, out: Nearest) -> None:
        n_points, k = len(self.points), out.rows.shape[1]
        distances = np.empty((len(queries), n_points))
        distance_matrix(self.metric, queries, self._columns, distances)
        last = min(k, n_points - 1)  # One more than is asked for, which may tie with the k-th.
        unsorted = np.argpartition(distances, last)[:, : last + 1]
        ascending = np.take_along_axis(distances, unsorted, axis=1)
        nearest = np.take_along_axis(unsorted, np.argsort(ascending), axis=1)
        ascending.sort()

        # NumPy's quick sorts leave equal distances in any order, while the earlier row must come first.
        for query in np.flatnonzero((ascending[:, 1:] == ascending[:, :-1]).any(axis=1)).tolist():
            (within,) = np.nonzero(distances[query] <= ascending[query, last])
            nearest[query] = within[np.argsort(distances[query, within], kind="stable")[: last + 1]]
        out.rows[:, :n_points] = self.rows[nearest[:, :k]]
        out.distances[:, :n_points] = ascending[:, :k]

    @lazy_property
    def _tree(self) -> _GrownTree:
        points = self.points.copy()  # Growing reorders both.
        rows = self.rows.copy()
        max_nodes = len(rows) // 4 + 1  # Ample. A tree that runs out of nodes only has larger leaves.
        start, stop, left, feature = np.empty((4, max_nodes), np.int64)
        low, high = np.empty((2, max_nodes, points.shape[1]))
        roomy_tree = Tree(start, stop, left, feature, low, high)
        n_nodes = grow(points, rows, LEAF_SIZE, roomy_tree)
        nodes = Tree._make(part[:n_nodes].copy() for part in roomy_tree)
        return _GrownTree(nodes, np.ascontiguousarray(points.T), rows)

    def _search_tree(self, queries: Floats, correction: Correction, out: Nearest) -> None:
        nodes, columns, rows = self._tree
        of_points = correction.of(rows)
        of_nodes = UNCORRECTED
        if len(correction.slope):
            of_nodes = Correction(slope=np.empty(len(nodes.left)), offset=np.empty(len(nodes.left)))
            node_minima(nodes, of_points.slope, of_nodes.slope)
            node_minima(nodes, of_points.offset, of_nodes.offset)
        for block in stoppable_blocks(len(queries), item_work=self.points.size // TREE_SAVING):
            descend(self.metric, queries[block], columns, rows, nodes, (of_points, of_nodes), out.of(block))

    @lazy_property
    def _centre_and_scale(self) -> tuple[Floats, float]:
        """These keep the points well inside the range of float32. Any are correct, so a sample's will do."""
        sample = self.points[:: len(self.points) // 64 + 1]
        centre = sample.mean(axis=0)
        extent = np.ptp(sample) or np.ptp(self.points)
        return centre, 1 / max(extent, 1e-150)  # Equal points have no extent.

    def _factors(self, points: Floats, n_rows: int, of_queries: bool) -> Floats32:
        """One side of the product, padded to ``n_rows`` with points that are far from every query."""
        centre, scale = self._centre_and_scale
        factors = np.zeros((n_rows, points.shape[1] + 2), np.float32)
        factors[len(points) :, -1] = FAR_AWAY
        shortlist.factors(points, centre, scale, of_queries, factors)
        return factors

    @lazy_property
    def _point_factors(self) -> Floats32:
        n_padding = -len(self.points) % STRIPES
        return self._factors(self.points, len(self.points) + n_padding, of_queries=False)

    def _search_by_product(self, queries: Floats, out: Nearest) -> None:
        query_factors = self._factors(queries, len(queries), of_queries=True)
        point_factors = self._point_factors
        _, scale = self._centre_and_scale
        proposals = shortlist.Proposals.sized(POINTS_PER_PRODUCT)
        max_estimates = min(QUERIES_PER_PRODUCT, len(queries)) * min(POINTS_PER_PRODUCT, len(point_factors))
        buffer = np.empty(max_estimates, np.float32)
        with serial_blas:
            for first_query in range(0, len(queries), QUERIES_PER_PRODUCT):
                block = slice(first_query, first_query + QUERIES_PER_PRODUCT)
                left = query_factors[block]
                best = out.of(block)
                for first_point in range(0, len(point_factors), POINTS_PER_PRODUCT):
                    checkpoint()
                    run = slice(first_point, first_point + POINTS_PER_PRODUCT)
                    right = point_factors[run]
                    estimates = buffer[: len(left) * len(right)].reshape(len(left), len(right))
                    np.matmul(left, right.T, out=estimates)
                    shortlist.confirm(
                        self.metric, queries[block], estimates, scale, self.points[run], self.rows[run], proposals, best
                    )
