"""Fewer training rows: Hart's condensing and Wilson's editing."""

import numpy as np
from numpy.typing import ArrayLike

from nnlab import checks
from nnlab.arrays import Ints
from nnlab.columns import Nominal, refuse_sparse
from nnlab.kernels.condensing import condense
from nnlab.kernels.search import Nearest
from nnlab.limits import MAX_SEED
from nnlab.rules.knn import KNNClassifier
from nnlab.rules.scores import pick_winners
from nnlab.rules.votes import vote


def condensed_rows(
    X: ArrayLike, y: ArrayLike, seed: int = 0, *, metric: str = "minkowski", p: float = 2, nominal: Nominal = None
) -> Ints:
    """Find a few rows on which 1-NN still gets every training row right, equal rows with different labels aside.

    It starts with one row, passes over the others, and keeps each that 1-NN on the kept rows gets wrong. It stops
    when a pass keeps none. Noise is always kept, so edit noisy data first.

    Parameters
    ----------
    X : array-like of shape (n_samples, n_features)
        The training rows, which are used unscaled.
    y : array-like of shape (n_samples,)
        The class labels.
    seed : int, default=0
        Fixes the order in which the rows are taken.
    metric, p, nominal
        As the rules take them. Mass and Mahalanobis are fitted to all the rows.

    Returns
    -------
    rows : ndarray of int
        The numbers of the rows that stay, in ascending order.

    References
    ----------
    P. E. Hart (1968). The condensed nearest neighbor rule.

    Examples
    --------
    >>> from nnlab import condensed_rows
    >>> condensed_rows([[0], [1], [2], [10], [11], [12]], list("aaabbb")).tolist()
    [2, 5]
    """
    random = np.random.RandomState(checks.whole("seed", seed, 0, MAX_SEED))
    refuse_sparse(X, "condensing needs dense rows")
    training = KNNClassifier(1, metric=metric, p=p, nominal=nominal).fit(X, y).training_
    n_rows = len(training.labels)
    is_kept = np.zeros(n_rows, np.bool_)
    order = random.permutation(n_rows)
    nearest = Nearest.empty(n_rows, k=1)
    condense(training.fitted_metric.metric, training.coordinates, training.labels, order, nearest, is_kept)
    return np.flatnonzero(is_kept)


def edited_rows(
    X: ArrayLike, y: ArrayLike, k: int = 3, *, metric: str = "minkowski", p: float = 2, nominal: Nominal = None
) -> Ints:
    """Find the rows that the vote of their k nearest other rows gets right. The others are dropped all at once.

    Parameters
    ----------
    X : array-like or sparse matrix of shape (n_samples, n_features)
        The training rows, which are used unscaled.
    y : array-like of shape (n_samples,)
        The class labels.
    k : int, default=3
        The number of rows that vote. Of tied classes, the one with the nearest other row wins.
    metric, p, nominal
        As the rules take them.

    Returns
    -------
    rows : ndarray of int
        The numbers of the rows that stay, in ascending order. A small class may have none left.

    References
    ----------
    D. L. Wilson (1972). Asymptotic properties of nearest neighbor rules using edited data.

    Examples
    --------
    >>> from nnlab import edited_rows
    >>> edited_rows([[0], [1], [2], [3], [10], [11], [12]], list("abaabbb")).tolist()
    [0, 2, 3, 4, 5, 6]
    """
    rule = KNNClassifier(1, metric=metric, p=p, nominal=nominal).fit(X, y)
    training = rule.training_
    k = checks.whole("k", k, 1, len(training.labels) - 1)
    distances, rows = rule.kneighbors(n_neighbors=k)
    votes = vote(training, Nearest(distances, rows.astype(np.int32)), [k], weighted=False)
    return np.flatnonzero(pick_winners(votes, training, training.features).winner == training.labels)
