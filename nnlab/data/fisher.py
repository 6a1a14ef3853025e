"""The Fisher score, by which many features are viewed through two."""

import numpy as np
from numpy.typing import ArrayLike

from nnlab.arrays import Floats, Ints
from nnlab.errors import InputError, checking_input


def fisher_scores(X: ArrayLike, y: ArrayLike) -> Floats:
    """Score each feature by how well it alone separates the classes.

    The score is the variance between the classes' means, divided by the mean variance within a class.
    In both, a class counts by its share of the rows.

    Parameters
    ----------
    X : array-like of shape (n_rows, n_features)
        The rows, without gaps.
    y : array-like of shape (n_rows,)
        Their labels.

    Returns
    -------
    ndarray of shape (n_features,)
        Higher is better: 0 for a constant feature, infinity for one that separates the classes with no spread.

    Raises
    ------
    InputError
        If X is not a table of finite numbers with one row for each label.

    References
    ----------
    .. [1] R. A. Fisher, "The use of multiple measurements in taxonomic problems", 1936.

    Examples
    --------
    >>> X = [[0, 7, 1], [2, 7, 1], [4, 7, 2], [6, 7, 2]]
    >>> fisher_scores(X, ["a", "a", "b", "b"]).tolist()
    [4.0, 0.0, inf]
    """
    with checking_input():
        rows = np.asarray(X, dtype=float)
    classes, labels = np.unique(y, return_inverse=True)
    has_a_label_each = rows.ndim == 2 and labels.shape == (len(rows),)
    if not has_a_label_each or not np.isfinite(rows).all():
        raise InputError("X must be a table with one row for each label, without NaN or infinity.")
    if len(rows) == 0:
        raise InputError("X has no rows.")

    means = np.empty((len(classes), rows.shape[1]))
    variances = np.empty_like(means)
    for label in range(len(classes)):
        members = rows[labels == label]
        # Measured from one of them, equal values have no spread at all, whatever the rounding.
        offsets = members - members[0]
        means[label] = (members[0] - rows[0]) + offsets.mean(axis=0)
        variances[label] = offsets.var(axis=0)
    shares = np.bincount(labels) / len(labels)
    return fisher_of_moments(shares, means, variances)


def fisher_of_moments(shares: Floats, means: Floats, variances: Floats) -> Floats:
    """Σ_{i<j} P_i P_j (μ_i − μ_j)² / Σ_i P_i σ_i², from means and variances of shape classes × features."""
    means = means - means[0]
    overall_mean = shares @ means
    between = shares @ (means - overall_mean) ** 2
    within = shares @ variances
    scores_without_spread = np.where(between > 0, np.inf, 0.0)
    return np.divide(between, within, out=scores_without_spread, where=within > 0)


def best_two(scores: Floats) -> Ints:
    """The two features with the highest scores, best first; the earlier on a tie."""
    rounded = scores.astype(np.float32)  # So that scores which differ by rounding alone tie.
    return np.argsort(-rounded, kind="stable")[:2]
