"""Fits the kind of metric that suits the rows, and measures with it."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from nnlab.arrays import Floats
from nnlab.columns import Nominal, refuse_sparse, rows_and_nominal
from nnlab.errors import InputError
from nnlab.rules.fitted_metric import FittedMetric
from nnlab.rules.sparse_metric import SparseMetric


def fit_metric(X: Any, metric: str, p: float, nominal: Sequence[int], averages: bool = False) -> FittedMetric:
    """The arguments are those of ``FittedMetric``."""
    if not sparse.issparse(X):
        return FittedMetric(X, metric, p, nominal, averages)
    if averages:
        refuse_sparse(X, "this rule averages rows, and their means are not sparse. KNN, PNN and HC take sparse rows")
    if nominal:
        refuse_sparse(X, "nominal columns need dense rows")
    return SparseMetric(X, metric, p)


def dissimilarity(
    Q: ArrayLike, X: ArrayLike, metric: str = "minkowski", p: float = 2, nominal: Nominal = None
) -> Floats:
    """Compute the dissimilarity of each query to each training row, exactly as the rules do.

    Parameters
    ----------
    Q : array-like of shape (n_queries, n_features)
        The queries.
    X : array-like of shape (n_samples, n_features)
        The training rows. The mass dissimilarity counts how many of them lie between two rows.
    metric : str, default="minkowski"
        The dissimilarity, such as ``"manhattan"`` or ``"mass"``. ``nnlab.rules.metrics.METRICS`` has them all.
    p : float, default=2
        The power, for the metrics that take one. The defaults give the Euclidean distance.
    nominal : sequence of int or str, default=None
        The columns that hold categories, by number or name. A DataFrame's text and categorical ones need no naming.

    Returns
    -------
    distances : ndarray of shape (n_queries, n_samples)
        The dissimilarities.

    Raises
    ------
    InputError
        If Q and X have different columns, a value is missing or infinite, or a parameter is not allowed.

    References
    ----------
    Aryal, Ting, Washio and Haffari (2017). Data-dependent dissimilarity measure: an effective alternative to
    geometric distance measures. doi:10.1007/s10115-017-1046-0

    Examples
    --------
    >>> from nnlab import dissimilarity
    >>> dissimilarity([[0, 0]], [[3, 4], [1, 0]])
    array([[5., 1.]])

    Mass ignores how far away 100 is. It only counts the training values from the query to there.

    >>> dissimilarity([[1]], [[1], [2], [3], [100]], metric="mass")
    array([[0.25, 0.5 , 0.75, 1.  ]])
    """
    if isinstance(Q, pd.DataFrame) and isinstance(X, pd.DataFrame) and not Q.columns.equals(X.columns):
        raise InputError("Q and X must have the same columns, in the same order.")
    training, columns = rows_and_nominal(X, nominal)
    queries, _ = rows_and_nominal(Q, columns)
    if queries.shape[1] != training.shape[1]:
        raise InputError(f"Q has {queries.shape[1]} features, but X has {training.shape[1]}.")

    fitted_metric = fit_metric(training, metric, p, columns)
    query_features = fitted_metric.features(queries)
    training_columns = fitted_metric.columns_of(fitted_metric.features(training))
    return fitted_metric.distances(query_features, training_columns)
