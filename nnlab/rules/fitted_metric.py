"""A dissimilarity fitted to training rows: rows → features (what can be averaged) → coordinates (what is measured)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import check_array

from nnlab import checks
from nnlab.arrays import Floats
from nnlab.errors import InputError, checking_input
from nnlab.kernels.coordinates import embed_all, paired_distances
from nnlab.kernels.distance import COSINE, MASS, MINKOWSKI, Metric, distance_matrix
from nnlab.kernels.threads import blocks, on_all_cores

METRICS = ("euclidean", "manhattan", "minkowski", "cosine", "mass")
LARGEST_VALUE = 1e150  # Squares of larger ones overflow.


def array_options(nominal: Sequence[int] | None) -> dict[str, Any]:
    """How scikit-learn should check rows. Nominal columns may hold text, and ``Space`` checks for NaN."""
    return {"dtype": np.float64 if nominal is None or len(nominal) == 0 else None, "ensure_all_finite": False}


def _checked_numbers(values: NDArray[Any]) -> Floats:
    with checking_input():
        numbers = np.require(values, np.float64, ["C", "W", "A"])
    if numbers.size and not max(numbers.max(), -numbers.min()) <= LARGEST_VALUE:
        if gaps := np.isnan(numbers).any(axis=1).sum():
            raise InputError(f"X contains NaN (missing values) in {gaps} of its rows. Drop or fill them first.")
        raise InputError(f"X contains infinity or a value too large to measure (above {LARGEST_VALUE:g}).")
    return numbers


class FittedMetric:
    """``averages`` says that points will be averaged, which nominal columns allow only one-hot."""

    def __init__(
        self, X: NDArray[Any], metric: str, p: float, nominal: Sequence[int] | None = None, averages: bool = False
    ) -> None:
        is_mass = checks.one_of("metric", metric, METRICS) == "mass"
        if metric in ("minkowski", "mass"):
            p = checks.number("p", p, 0, open_ends=not is_mass)
        else:
            p = 1.0 if metric == "manhattan" else 2.0
        self.nominal = checks.nominal_columns(nominal, X.shape[1])
        self._ordered = [column for column in range(X.shape[1]) if column not in self.nominal]
        self._categories = [pd.Index(pd.unique(X[:, column])) for column in self.nominal]
        self._one_hot = averages or not is_mass
        self._varying: NDArray[np.intp] | None = None
        self.sorted_features = np.empty((0, 0))
        self.metric = Metric(COSINE if metric == "cosine" else MINKOWSKI, p)
        if is_mass:
            self._count_mass(self.features(X), p)

    def _count_mass(self, features: Floats, p: float) -> None:
        ordered = np.sort(np.ascontiguousarray(features.T), axis=1)
        varying = np.flatnonzero(ordered[:, 0] < ordered[:, -1])
        if not len(varying):
            raise InputError("Every feature is constant in the training rows, so there is no mass to count.")
        self._varying, self.sorted_features = varying, ordered[varying]
        n_ordered = len(varying) if self._one_hot else int((varying < len(self._ordered)).sum())
        mean = len(varying) ** (1 / p) if p in (0.5, 1, 2) else 1.0  # ``any_norm`` takes the mean itself.
        self.metric = Metric(MASS, p, n_ordered, 1 / (len(features) * mean))

    def features(self, X: NDArray[Any]) -> Floats:
        """Rows as numbers. A category that training never showed matches none of those that it did."""
        if self.nominal:
            parts = [_checked_numbers(X[:, self._ordered])]
            for column, categories in zip(self.nominal, self._categories, strict=True):
                if pd.isna(X[:, column]).any():
                    raise InputError(f"X contains NaN (missing values) in column {column}. Drop or fill them first.")
                codes = categories.get_indexer(pd.Index(X[:, column]))[:, None]
                parts.append(codes == np.arange(len(categories)) if self._one_hot else codes)
            X = np.hstack(parts)
        numbers = _checked_numbers(X)
        return numbers if self._varying is None else np.ascontiguousarray(numbers[:, self._varying])

    def direction(self, step: Floats) -> Floats:
        """A step between rows that differ in no nominal column, as a step between their features."""
        n_nominal = sum(map(len, self._categories)) if self._one_hot else len(self.nominal)
        step = np.concatenate([step[self._ordered], np.zeros(n_nominal)])
        return step if self._varying is None else step[self._varying]

    def columns(self, feature_columns: Floats) -> Floats:
        """Coordinates from features, both stored feature by feature."""
        feature_columns = np.ascontiguousarray(feature_columns)
        if self.metric.kind == MINKOWSKI:
            return feature_columns
        n_features, n_points = feature_columns.shape
        out = np.empty((2 * n_features if self.metric.kind == MASS else n_features + 1, n_points))

        def rank(some: slice) -> None:
            embed_all(
                self.metric, self.sorted_features[some], feature_columns[some], out[2 * some.start : 2 * some.stop]
            )

        if self.metric.kind == MASS:
            on_all_cores(rank, blocks(n_features, 0, 20 * n_points))
        else:
            embed_all(self.metric, self.sorted_features, feature_columns, out)
        return out

    def coordinates(self, features: Floats) -> Floats:
        return features if self.metric.kind == MINKOWSKI else np.ascontiguousarray(self.columns(features.T).T)

    def distances(self, features: Floats, columns: Floats) -> Floats:
        """Queries × points."""
        out = np.empty((len(features), columns.shape[1]))

        # Ranks are whole numbers that float32 holds exactly, and half the bytes are measured sooner.
        is_narrow = self.metric.kind == MASS and self.sorted_features.shape[1] < 2**22 and len(features) > 200
        stored: Any = columns.astype(np.float32 if is_narrow else np.float64, copy=False)

        def fill(block: slice) -> None:
            queries = self.coordinates(features[block]).astype(stored.dtype, copy=False)
            distance_matrix(self.metric, queries, stored, out[block])

        on_all_cores(fill, blocks(len(features), 8 * len(columns), columns.size))
        return out

    def paired(self, a: Floats, b: Floats) -> Floats:
        """The distance from each row of a to the same row of b."""
        if self.metric.kind == MINKOWSKI:
            return self.distances(np.zeros((1, a.shape[1])), self.columns((a - b).T))[0]
        columns, out = self.columns(a.T), np.empty(len(a))
        paired_distances(self.metric, columns, self.columns(b.T), np.zeros(len(columns)), out)
        return out


def dissimilarity(
    Q: ArrayLike, X: ArrayLike, metric: str = "minkowski", p: float = 2, nominal: Sequence[int] | None = None
) -> Floats:
    """The dissimilarity of each row of Q to each training row of X. Mass counts the rows of X.

    >>> dissimilarity([[1.0]], [[1.0], [2.0], [3.0], [100.0]], metric="mass")
    array([[0.25, 0.5 , 0.75, 1.  ]])
    """
    if isinstance(Q, pd.DataFrame) and isinstance(X, pd.DataFrame) and not Q.columns.equals(X.columns):
        raise InputError("Q and X must have the same columns, in the same order.")
    with checking_input():
        queries = check_array(Q, **array_options(nominal))
        training = check_array(X, **array_options(nominal))
    if queries.shape[1] != training.shape[1]:
        raise InputError(f"Q has {queries.shape[1]} features, but X has {training.shape[1]}.")
    fitted_metric = FittedMetric(training, metric, p, nominal)
    return fitted_metric.distances(
        fitted_metric.features(queries), fitted_metric.columns(fitted_metric.features(training).T)
    )
