"""The Mass paper's measures of a dissimilarity: retrieval, concentration and hubness. Each row is a query in turn."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nnlab import checks
from nnlab.arrays import Floats, Ints
from nnlab.columns import Nominal, refuse_sparse, rows_and_nominal
from nnlab.errors import InputError
from nnlab.kernels.threads import blocks, on_all_cores
from nnlab.rules.fitted_metric import FittedMetric
from nnlab.rules.index import Index

MEASURES: dict[str, dict[str, Any]] = {
    "m0.5": {"metric": "mass", "p": 0.5},
    "m2": {"metric": "mass", "p": 2},
    "ℓ0.5": {"metric": "minkowski", "p": 0.5},
    "ℓ2": {"metric": "euclidean"},
    "cosine": {"metric": "cosine"},
}
BYTES_PER_NUMBER = 8
BYTES_PER_NEIGHBOR = 32


def _measured(
    X: ArrayLike, metric: str = "minkowski", p: float = 2, nominal: Nominal = None, **unknown: Any
) -> tuple[FittedMetric, Floats]:
    if unknown:
        raise InputError(f"There is no option {min(unknown)!r}. The options are metric, p and nominal.")
    refuse_sparse(X, "this measure needs dense rows")
    rows, columns = rows_and_nominal(X, nominal, ensure_min_samples=2)
    fitted_metric = FittedMetric(rows, metric, p, columns)
    return fitted_metric, fitted_metric.features(rows)


def _query_rows(rows: ArrayLike | None, n_rows: int) -> Ints:
    everyone = np.arange(n_rows)
    if rows is None:
        return everyone
    try:
        chosen = everyone[np.asarray(rows)]
    except IndexError:
        raise InputError(f"rows must list row numbers below {n_rows}.") from None
    if chosen.ndim != 1 or len(chosen) == 0:
        raise InputError("rows must list at least one row number.")
    return chosen


def nearest_others(X: ArrayLike, k: int = 10, *, rows: ArrayLike | None = None, **metric: Any) -> Ints:
    """Find each row's nearest other rows.

    Parameters
    ----------
    X : array-like of shape (n_samples, n_features)
        The rows, which are used unscaled.
    k : int, default=10
        The number of neighbours.
    rows : array-like of int, default=None
        The rows to take as queries. None takes all.
    **metric
        ``metric`` (default ``"minkowski"``), ``p`` (default 2) and ``nominal``, as the rules take them.

    Returns
    -------
    neighbors : ndarray of shape (n_queries, k)
        Row numbers, nearest first. A row is never its own neighbour.

    Examples
    --------
    >>> from nnlab import nearest_others
    >>> nearest_others([[0], [1], [3], [7]], k=2).tolist()
    [[1, 2], [0, 2], [1, 0], [2, 1]]
    """
    fitted_metric, features = _measured(X, **metric)
    checks.whole("k", k, 1, len(features) - 1)
    queries = _query_rows(rows, len(features))
    points = fitted_metric.coordinates(features)
    index = Index(fitted_metric.metric, points, np.arange(len(points)))

    def search(block: slice) -> Ints:
        found = index.nearest(points[queries[block]], k + 1).rows
        # Among equal rows the query need not come first, so it is moved to the end and cut off there.
        itself_last = np.argsort(found == queries[block, None], axis=1, kind="stable")
        return np.take_along_axis(found, itself_last[:, :k], axis=1)

    bytes_per_query = BYTES_PER_NEIGHBOR * k + BYTES_PER_NUMBER * points.shape[1]
    return np.concatenate(on_all_cores(search, blocks(len(queries), bytes_per_query, points.size)))


def precision_at(X: ArrayLike, y: ArrayLike, k: int = 10, *, rows: ArrayLike | None = None, **metric: Any) -> Floats:
    """Compute P@k: the share of a row's k nearest other rows that have its class.

    Parameters
    ----------
    X : array-like of shape (n_samples, n_features)
        The rows, which are used unscaled.
    y : array-like of shape (n_samples,)
        Class labels.
    k : int, default=10
        The number of neighbours.
    rows : array-like of int, default=None
        The rows to take as queries. None takes all.
    **metric
        ``metric``, ``p`` and ``nominal``, as in ``nearest_others``.

    Returns
    -------
    precision : ndarray of shape (n_queries,)
        From 0 to 1.

    Examples
    --------
    >>> from nnlab import precision_at
    >>> precision_at([[0], [1], [3], [7]], ["a", "a", "b", "b"], k=1).tolist()
    [1.0, 1.0, 0.0, 1.0]
    """
    neighbors = nearest_others(X, k, rows=rows, **metric)
    labels = np.asarray(y)
    if labels.shape != np.shape(X)[:1]:
        raise InputError("X must be a table with one row for each label.")
    query_labels = labels[_query_rows(rows, len(labels))]
    return (labels[neighbors] == query_labels[:, None]).mean(axis=1)


def k_occurrences(X: ArrayLike, k: int = 5, **metric: Any) -> Ints:
    """Count O_k: how often each row is among another row's k nearest. A row with a high count is a hub.

    Parameters
    ----------
    X : array-like of shape (n_samples, n_features)
        The rows, which are used unscaled.
    k : int, default=5
        The number of neighbours.
    **metric
        ``metric``, ``p`` and ``nominal``, as in ``nearest_others``.

    Returns
    -------
    counts : ndarray of shape (n_samples,)
        Their mean is k.

    References
    ----------
    M. Radovanović, A. Nanopoulos and M. Ivanović (2010). Hubs in space: popular nearest neighbors in
    high-dimensional data. Journal of Machine Learning Research 11, 2487-2531.

    Examples
    --------
    >>> from nnlab import k_occurrences
    >>> k_occurrences([[0], [1], [3], [7]], k=1).tolist()
    [1, 2, 1, 0]
    """
    neighbors = nearest_others(X, k, **metric)
    return np.bincount(neighbors.ravel(), minlength=len(neighbors))


def relative_contrast(X: ArrayLike, **metric: Any) -> Floats:
    """Compute (farthest − nearest)/nearest among the other rows. It falls as distances concentrate.

    Parameters
    ----------
    X : array-like of shape (n_samples, n_features)
        The rows, which are used unscaled.
    **metric
        ``metric``, ``p`` and ``nominal``, as in ``nearest_others``.

    Returns
    -------
    contrast : ndarray of shape (n_samples,)
        NaN where the nearest other row is at distance 0.

    References
    ----------
    C. Aggarwal, A. Hinneburg and D. Keim (2001). On the surprising behavior of distance metrics in high
    dimensional space. International Conference on Database Theory, 420-434.

    Examples
    --------
    >>> from nnlab import relative_contrast
    >>> relative_contrast([[0], [1], [3]]).tolist()
    [2.0, 1.0, 0.5]
    """
    fitted_metric, features = _measured(X, **metric)
    columns = fitted_metric.columns(features.T)

    def contrast(block: slice) -> Floats:
        distances = fitted_metric.distances(features[block], columns)
        np.fill_diagonal(distances[:, block], np.nan)  # Each query's distance to itself.
        nearest = np.fmin.reduce(distances, axis=1)
        farthest = np.fmax.reduce(distances, axis=1)
        return (farthest - nearest) / np.where(nearest > 0, nearest, np.nan)

    return np.concatenate(on_all_cores(contrast, blocks(len(features), BYTES_PER_NUMBER * len(features))))


def random_cloud(distribution: str, dims: int, n_points: int = 1000, seed: int = 0) -> Floats:
    """Uniform or normal points, scaled to the unit range. A smaller ``dims`` gives the first features of a larger."""
    checks.one_of("distribution", distribution, ("uniform", "normal"))
    checks.whole("dims", dims, 1)
    random = np.random.RandomState(seed)
    draw = random.standard_normal if distribution == "normal" else random.random_sample
    X = draw((dims, n_points)).T
    return (X - X.min(axis=0)) / np.ptp(X, axis=0)
