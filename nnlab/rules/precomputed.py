"""``metric="precomputed"``: each row is a query's distances to the training rows. A sparse one has only the nearest."""

from typing import Any

import numpy as np
from scipy import sparse

from nnlab.arrays import Ints
from nnlab.errors import InputError
from nnlab.kernels.search import UNCORRECTED, Correction, Nearest, merge
from nnlab.rules.fitted_metric import FittedMetric, checked_numbers

PRECOMPUTED = "precomputed"


def _candidates(given: Any, k: int) -> Nearest:
    """Queries × the distances that are known, filled up with infinity."""
    n_queries, n_rows = given.shape
    if not sparse.issparse(given):
        return Nearest(given, np.tile(np.arange(n_rows, dtype=np.int32), (n_queries, 1)))
    counts = np.diff(given.indptr)
    if counts.min() < k:
        raise InputError(f"{k} neighbours are needed, but a row of the sparse distances has only {counts.min()}.")
    candidates = Nearest.empty(n_queries, counts.max())
    is_known = np.arange(counts.max()) < counts[:, None]
    candidates.distances[is_known] = given.data
    candidates.rows[is_known] = given.indices
    return candidates


class _GivenIndex:
    def nearest(self, queries: Any, k: int, correction: Correction = UNCORRECTED) -> Nearest:
        out = Nearest.empty(queries.shape[0], k)
        merge(_candidates(queries, k), out)
        return out


class GivenDistances(FittedMetric):
    """It serves only a search of all training rows, which is all that a vote needs."""

    is_dense = False

    def __init__(self, X: Any) -> None:
        if X.shape[0] != X.shape[1]:
            raise InputError(f"Precomputed training distances must be a square matrix, not one of shape {X.shape}.")
        super().__init__(X, "euclidean", p=2)

    def features(self, X: Any) -> Any:
        given: Any = sparse.csr_array(X, dtype=np.float64) if sparse.issparse(X) else checked_numbers(X)
        values = checked_numbers(given.data[:, None]) if sparse.issparse(X) else given
        if values.min(initial=0) < 0:
            raise InputError("Negative values in data passed as precomputed distances.")
        return given

    def coordinates(self, features: Any) -> Any:
        return features

    def index(self, coordinates: Any, rows: Ints) -> Any:
        return _GivenIndex()
