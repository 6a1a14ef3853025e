"""Logarithms of p-values, which do not underflow, and the Benjamini-Hochberg procedure."""

import numpy as np
from scipy import special

from nnlab.arrays import Floats, Ints

LOG_FLOOR = -1e9  # Stands for p = 0, below any p-value of a finite statistic.
MIN_PLAIN_TAIL = 1e-290  # A smaller tail is about to underflow.
N_SERIES_TERMS = 12


def log_p(test: str, statistic: Floats, a: Ints, b: Ints) -> Floats:
    """The log p-value of a two-sample statistic, for samples of a distances to the class and b to the rest."""
    if test == "ranksum":
        logs = special.log_ndtr(statistic)
    elif test == "t":
        logs = log_t_cdf(statistic, df=a + b - 2)
    else:  # Kolmogorov-Smirnov
        logs = -2 * a * b * statistic**2 / (a + b)
    logs = np.where(np.isnan(statistic), np.log(0.5), logs)  # No evidence either way.
    return np.where(a == 0, 0.0, logs)  # A class with no sample has p = 1.


def log_t_cdf(t: Floats, df: Ints) -> Floats:
    """The logarithm of Student's distribution function with ``df`` degrees of freedom."""
    tail = special.stdtr(df, -np.abs(t))
    with np.errstate(divide="ignore"):
        logs = np.where(t < 0, np.log(tail), np.log1p(-tail))
    is_far = (t < 0) & (tail < MIN_PLAIN_TAIL) & np.isfinite(t)
    if is_far.any():
        logs[is_far] = _log_far_tail(t[is_far], df[is_far])
    return np.maximum(logs, LOG_FLOOR)


def _log_far_tail(t: Floats, df: Ints) -> Floats:
    """The tail is an incomplete beta function, here as a series in df/t², whose terms shrink fast this far out."""
    a = df / 2
    ratio = df / t**2
    term = np.ones_like(a)
    series = np.ones_like(a)
    for n in range(N_SERIES_TERMS):
        term = term * -(0.5 + n) / (a + 1 + n) * ratio
        series += term
    log_leading_factor = -a * np.log1p(1 / ratio) + np.log1p(ratio) / 2
    return log_leading_factor + np.log(series / (2 * a)) - special.betaln(a, 0.5)


def log_precedence(counts: Ints, k: int) -> Floats:
    """Classes × (0 … k): the log of the chance that at least that many of k points drawn at random are the class's."""
    class_sizes = counts[:, None]
    rest_sizes = counts.sum() - class_sizes
    from_class = _log_binomials(class_sizes, k)
    from_rest = _log_binomials(rest_sizes, k)
    ways_for_exactly = from_class + from_rest[:, ::-1]  # j from the class, and k − j from the rest.
    ways_for_at_least = np.logaddexp.accumulate(ways_for_exactly[:, ::-1], axis=1)[:, ::-1]
    all_ways = ways_for_at_least[:, :1]
    return np.maximum(ways_for_at_least - all_ways, LOG_FLOOR)


def _log_binomials(totals: Ints, k: int) -> Floats:
    """For a column of totals, the logarithm of (total choose j) for j = 0 … k."""
    j = np.arange(k + 1)
    still_to_choose_from = np.maximum(totals - j[:-1], 1e-300)  # Kept above 0 for the logarithm, and masked below.
    log_factors = np.log(still_to_choose_from) - np.log(j[1:])
    logs = np.hstack([np.zeros_like(totals), np.cumsum(log_factors, axis=1)])
    return np.where(j <= totals, logs, -np.inf)


def least_alpha(p_values: Floats) -> Floats:
    """Adjust p-values by the Benjamini-Hochberg procedure.

    Parameters
    ----------
    p_values : ndarray of shape (n_queries, n_classes)
        Each column is one family of tests.

    Returns
    -------
    alphas : ndarray of shape (n_queries, n_classes)
        The smallest level α at which the procedure accepts each p-value.

    Examples
    --------
    >>> least_alpha(np.array([[0.01], [0.04], [0.03]])).ravel()
    array([0.03, 0.04, 0.04])
    """
    n_tests = len(p_values)
    order = np.argsort(p_values, axis=0)
    ascending = np.take_along_axis(p_values, order, axis=0)
    ranks = np.arange(1, n_tests + 1)[:, None]
    own_levels = ascending * n_tests / ranks
    # A p-value is also accepted whenever a larger one is.
    least_levels = np.minimum.accumulate(own_levels[::-1], axis=0)[::-1]
    alphas = np.empty_like(p_values)
    np.put_along_axis(alphas, order, least_levels, axis=0)
    return alphas
