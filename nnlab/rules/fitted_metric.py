"""A dissimilarity fitted to training rows.

A row passes through three forms:

1. *Rows* are what the user gives. Nominal columns may hold text.
2. *Features* are numbers that can be averaged.
3. *Coordinates* are what the kernels measure. *Columns* are coordinates stored feature by feature.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from nnlab import checks
from nnlab.arrays import Floats, Ints
from nnlab.columns import nominal_columns, refuse_sparse
from nnlab.errors import InputError, checking_input
from nnlab.kernels.coordinates import embed_all, paired_distances
from nnlab.kernels.distance import COSINE, MASS, MINKOWSKI, Metric, distance_matrix, minkowski
from nnlab.kernels.threads import blocks, on_all_cores
from nnlab.rules.index import Index
from nnlab.rules.metrics import Family, metric_named
from nnlab.rules.whitening import Whitening, fit_whitening

MAX_VALUE = 1e150  # Squares of larger ones overflow.
MAX_FLOAT32_RANK = 2**22  # Sums of ranks below this are exact in float32.
MIN_FLOAT32_QUERIES = 200  # Up to this many queries do not repay a float32 copy of the ranks.
WORK_PER_RANK = 20  # Roughly the steps of one binary search.


def checked_numbers(values: NDArray[Any]) -> Floats:
    with checking_input():
        numbers = np.require(values, np.float64, ["C_CONTIGUOUS", "WRITEABLE", "ALIGNED"])
    if numbers.size == 0 or max(numbers.max(), -numbers.min()) <= MAX_VALUE:  # NaN fails the comparison too.
        return numbers
    n_incomplete = np.isnan(numbers).any(axis=1).sum()
    if n_incomplete:
        raise InputError(f"X contains NaN (missing values) in {n_incomplete} of its rows. Drop or fill them first.")
    raise InputError(f"X contains infinity or a value too large to measure (above {MAX_VALUE:g}).")


class FittedMetric:
    """A metric, with what it has learnt from the training rows: their categories, covariance or values.

    Parameters
    ----------
    X : ndarray of shape (n_samples, n_features)
        The training rows.
    metric : str
        A name in ``nnlab.rules.metrics.METRICS``.
    p : float
        The power, for the metrics that take one.
    nominal : sequence of int, default=None
        The columns that hold categories.
    averages : bool, default=False
        Whether points will be averaged, which nominal columns allow only one-hot.

    Attributes
    ----------
    metric : Metric
        The metric as the kernels take it.
    nominal : list of int
        The nominal columns, in ascending order.
    norm_power : float or None
        The p of the norm that measures its features, which may be infinity. None if no norm does.
    whitening : Whitening or None
        For Mahalanobis, the map that gives its features.
    sorted_features : ndarray of shape (n_varying_features, n_samples)
        For mass, each feature's training values in ascending order. Otherwise empty.
    """

    is_dense = True  # Whether rows are plain features, as a map's tiles and a picture's points need.
    whitening: Whitening | None = None

    def __init__(
        self, X: NDArray[Any], metric: str, p: float, nominal: Sequence[int] | None = None, averages: bool = False
    ) -> None:
        entry = metric_named(metric)
        if entry.fixed_p is None:
            p = checks.number("p", p, low=0, open_ends=not entry.allows_zero_p)
        else:
            p = float(entry.fixed_p)
        self.norm_power: float | None = entry.norm_power(p)

        self.nominal = nominal_columns(nominal, X.shape[1])
        self._n_columns = X.shape[1]
        self._categories = [pd.Index(pd.unique(X[:, column])) for column in self.nominal]
        self._is_one_hot = averages or entry.family is not Family.MASS

        self._kept_features: NDArray[np.intp] | None = None  # None keeps all.
        self.sorted_features = np.empty((0, 0))
        if entry.family is Family.NORM:
            self.metric = minkowski(p)
        elif entry.family is Family.ANGLE:
            self.metric = Metric(COSINE, p)
        elif entry.family is Family.WHITENED:
            refuse_sparse(X, "the Mahalanobis distance mixes all features, and so would write every zero out")
            self.whitening = fit_whitening(self.features(X))
            self.metric = minkowski(p)
            self.norm_power = p
        else:
            refuse_sparse(X, "the mass metric counts the zeros too, and so would write them all out")
            self._fit_mass(self.features(X), p)

    @property
    def _ordered_columns(self) -> NDArray[np.intp]:
        return np.delete(np.arange(self._n_columns), self.nominal)

    def _fit_mass(self, features: Floats, p: float) -> None:
        sorted_features = np.sort(np.ascontiguousarray(features.T), axis=1)
        varying = np.flatnonzero(sorted_features[:, 0] < sorted_features[:, -1])
        if not len(varying):
            raise InputError("Every feature is constant in the training rows, so there is no mass to count.")
        self._kept_features = varying
        self.sorted_features = sorted_features[varying]

        n_ordered = len(varying) if self._is_one_hot else int((varying < len(self._ordered_columns)).sum())
        # At these three powers the kernels give a norm, which this turns into a mean. At others they give the mean.
        norm_over_mean = len(varying) ** (1 / p) if p in (0.5, 1, 2) else 1.0
        self.metric = Metric(MASS, p, n_ordered, unit=1 / (len(features) * norm_over_mean))

    def features(self, X: NDArray[Any]) -> Floats:
        """Rows as numbers: the ordered columns first, then the nominal ones.

        A category that training never showed matches none of those that it did.
        """
        if sparse.issparse(X):  # Queries, no wider than the dense training rows.
            X = X.toarray()  # type: ignore[attr-defined]
        if self.nominal:
            X = self._encode_categories(X)
        numbers = checked_numbers(X)
        if self.whitening:
            return checked_numbers(self.whitening.apply(numbers))
        if self._kept_features is None:
            return numbers
        return np.ascontiguousarray(numbers[:, self._kept_features])

    def _encode_categories(self, X: NDArray[Any]) -> Floats:
        parts = [checked_numbers(X[:, self._ordered_columns])]
        for column, categories in zip(self.nominal, self._categories, strict=True):
            if pd.isna(X[:, column]).any():
                raise InputError(f"X contains NaN (missing values) in column {column}. Drop or fill them first.")
            codes = categories.get_indexer(pd.Index(X[:, column]))[:, None]
            if self._is_one_hot:
                parts.append(codes == np.arange(len(categories)))
            else:
                parts.append(codes)
        return np.hstack(parts)

    def direction(self, step: Floats) -> Floats:
        """A step between rows that differ in no nominal column, as a step between their features."""
        n_nominal_features = sum(map(len, self._categories)) if self._is_one_hot else len(self.nominal)
        step = np.concatenate([step[self._ordered_columns], np.zeros(n_nominal_features)])
        if self.whitening:
            return step @ self.whitening.matrix
        if self._kept_features is None:
            return step
        return step[self._kept_features]

    def columns(self, feature_columns: Floats) -> Floats:
        """Coordinates from features, both stored feature by feature."""
        feature_columns = np.ascontiguousarray(feature_columns)
        if self.metric.kind == MINKOWSKI:
            return feature_columns
        if self.metric.kind == MASS:
            return self._ranks(feature_columns)
        n_features, n_points = feature_columns.shape
        unit_vectors = np.empty((n_features + 1, n_points))
        embed_all(self.metric, self.sorted_features, feature_columns, unit_vectors)
        return unit_vectors

    def _ranks(self, feature_columns: Floats) -> Floats:
        """Two rows a feature: the number of training values below each point, and the number not above it."""
        n_features, n_points = feature_columns.shape
        ranks = np.empty((2 * n_features, n_points))

        def rank(block: slice) -> None:
            out = ranks[2 * block.start : 2 * block.stop]
            embed_all(self.metric, self.sorted_features[block], feature_columns[block], out)

        on_all_cores(rank, blocks(n_features, item_bytes=0, item_work=WORK_PER_RANK * n_points))
        return ranks

    def coordinates(self, features: Floats) -> Floats:
        """Coordinates from features, both stored point by point."""
        if self.metric.kind == MINKOWSKI:
            return np.ascontiguousarray(features)
        return np.ascontiguousarray(self.columns(features.T).T)

    def by_feature(self, coordinates: Floats) -> Floats:
        """Columns from coordinates."""
        return np.ascontiguousarray(coordinates.T)

    def columns_of(self, features: Floats) -> Floats:
        """Columns from features that are stored point by point."""
        return self.columns(features.T) if self.is_dense else self.by_feature(self.coordinates(features))

    def index(self, coordinates: Floats, rows: Ints) -> Index:
        """These of all the training points, ready to be searched."""
        return Index(self.metric, coordinates, rows)

    def distances(self, features: Floats, columns: Floats) -> Floats:
        """Queries × points: the distances from the queries' features to the points' columns."""
        distances = np.empty((len(features), columns.shape[1]))

        # Ranks are whole numbers that float32 holds exactly, and half the bytes are measured sooner.
        use_float32 = (
            self.metric.kind == MASS
            and self.sorted_features.shape[1] < MAX_FLOAT32_RANK
            and len(features) > MIN_FLOAT32_QUERIES
        )
        points: Any = columns.astype(np.float32 if use_float32 else np.float64, copy=False)

        def measure(block: slice) -> None:
            queries = self.coordinates(features[block]).astype(points.dtype, copy=False)
            distance_matrix(self.metric, queries, points, distances[block])

        on_all_cores(measure, blocks(len(features), item_bytes=8 * len(columns), item_work=columns.size))
        return distances

    def paired(self, a: Floats, b: Floats) -> Floats:
        """The distance from each row of the features a to the same row of b."""
        if self.metric.kind == MINKOWSKI:
            origin = np.zeros((1, a.shape[1]))
            return self.distances(origin, self.columns((a - b).T))[0]
        columns_a = self.columns(a.T)
        columns_b = self.columns(b.T)
        distances = np.empty(len(a))
        paired_distances(self.metric, columns_a, columns_b, np.zeros(len(columns_a)), distances)
        return distances
