"""The Fisher score, by which many features are viewed through two."""

import numpy as np
from numpy.typing import ArrayLike

from nnlab.arrays import Floats, Ints
from nnlab.errors import InputError, checking_input


def fisher_of_moments(shares: Floats, means: Floats, variances: Floats) -> Floats:
    """Σ_{i<j} P_i P_j (μ_i − μ_j)² / Σ_i P_i σ_i², from means and variances classes × features."""
    means = means - means[0]
    between, within = shares @ (means - shares @ means) ** 2, shares @ variances
    return np.divide(between, within, out=np.where(between > 0, np.inf, 0.0), where=within > 0)


def fisher_scores(X: ArrayLike, y: ArrayLike) -> Floats:
    """One score a feature: 0 for a constant one, infinity for one that separates the classes with no spread."""
    with checking_input():
        rows = np.asarray(X, dtype=float)
    _, labels = np.unique(y, return_inverse=True)
    if rows.ndim != 2 or len(rows) != len(labels) or not np.isfinite(rows).all():
        raise InputError("X must be a table with one row for each label, without NaN or infinity.")
    means, variances = np.empty((2, labels.max() + 1, rows.shape[1]))
    for c in range(len(means)):
        own = rows[labels == c]
        first, steps = own[0] - rows[0], own - own[0]  # Equal values then have no spread at all.
        means[c], variances[c] = first + steps.mean(axis=0), steps.var(axis=0)
    return fisher_of_moments(np.bincount(labels) / len(labels), means, variances)


def best_two(scores: Floats) -> Ints:
    """The two highest, best first; the earlier on a tie."""
    return np.argsort(-scores.astype(np.float32), kind="stable")[:2]
