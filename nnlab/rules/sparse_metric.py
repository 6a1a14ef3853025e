"""A metric for sparse rows. Their features and coordinates are sparse too, so no zero is ever written out."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array

from nnlab.arrays import Floats, Ints
from nnlab.kernels import sparse
from nnlab.kernels.distance import COSINE, Metric
from nnlab.kernels.search import UNCORRECTED, Correction, Nearest
from nnlab.kernels.sparse import SparsePoints, SparseRows
from nnlab.kernels.threads import blocks, on_all_cores
from nnlab.rules.fitted_metric import FittedMetric, checked_numbers


def _row_sums(matrix: csr_array, values: Floats) -> Floats:
    """Of one value for each that the matrix stores."""
    sums = np.zeros(matrix.shape[0])
    has_values = np.diff(matrix.indptr) > 0
    if has_values.any():
        sums[has_values] = np.add.reduceat(values, matrix.indptr[:-1][has_values])
    return sums


def _by_row(metric: Metric, matrix: csr_array) -> SparseRows:
    if metric.kind == COSINE:
        sums = (np.diff(matrix.indptr) > 0).astype(float)
    elif metric.p <= 2:
        sums = _row_sums(matrix, np.abs(matrix.data) ** metric.p)
    else:
        sums = np.zeros(matrix.shape[0])  # They could overflow, and such powers are measured gap by gap.
    return SparseRows(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False), matrix.data, sums)


def _by_feature(metric: Metric, matrix: csr_array) -> SparsePoints:
    turned = matrix.tocsc()
    used = np.flatnonzero(np.diff(turned.indptr))
    return SparsePoints(
        rows=_by_row(metric, matrix),
        features=used.astype(np.int32),
        starts=np.append(turned.indptr[used], turned.nnz).astype(np.int64),
        points=turned.indices.astype(np.int32, copy=False),
        values=turned.data,
    )


class SparseIndex:
    """Does what ``Index`` does."""

    def __init__(self, metric: Metric, coordinates: csr_array, rows: Ints) -> None:
        self.metric = metric
        self.rows = rows.astype(np.int32)
        self._points = _by_feature(metric, coordinates if len(rows) == coordinates.shape[0] else coordinates[rows])

    def nearest(self, queries: csr_array, k: int, correction: Correction = UNCORRECTED) -> Nearest:
        out = Nearest.empty(queries.shape[0], k)
        scratch = np.empty(len(self.rows))
        query_rows = _by_row(self.metric, queries)
        sparse.scan(self.metric, query_rows, self._points, self.rows, correction.of(self.rows), scratch, out)
        return out


class SparseMetric(FittedMetric):
    """A norm or the cosine. Queries may be dense."""

    is_dense = False

    def features(self, X: Any) -> csr_array:
        matrix = csr_array(X, dtype=np.float64, copy=True)
        matrix.sum_duplicates()  # This sorts each row too.
        matrix.eliminate_zeros()
        if not np.isfinite(matrix.data).all():  # Rows are counted for the message.
            checked_numbers(_row_sums(matrix, np.abs(matrix.data))[:, None])
        checked_numbers(matrix.data[:, None])
        if self.metric.kind == COSINE:  # Only directions count.
            lengths = np.sqrt(_row_sums(matrix, matrix.data**2))
            matrix.data /= np.repeat(np.maximum(lengths, np.finfo(float).tiny), np.diff(matrix.indptr))
        return matrix

    def coordinates(self, features: csr_array) -> csr_array:
        return features

    def by_feature(self, coordinates: csr_array) -> Any:
        return _by_feature(self.metric, coordinates)

    def index(self, coordinates: csr_array, rows: Ints) -> Any:
        return SparseIndex(self.metric, coordinates, rows)

    def distances(self, features: csr_array, columns: Any) -> Floats:
        distances = np.empty((features.shape[0], len(columns.rows.sums)))

        def measure(block: slice) -> None:
            sparse.distance_matrix(self.metric, _by_row(self.metric, features[block]), columns, distances[block])

        on_all_cores(measure, blocks(len(distances), item_bytes=0, item_work=distances.shape[1]))
        return distances

    def paired(self, a: csr_array, b: csr_array) -> Floats:
        distances = np.empty(a.shape[0])
        sparse.paired_distances(self.metric, _by_row(self.metric, a), _by_row(self.metric, b), distances)
        return distances
