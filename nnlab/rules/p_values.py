"""Logarithms of p-values, which do not underflow, and the Benjamini-Hochberg procedure."""

import numpy as np
from scipy import special

from nnlab.arrays import Floats, Ints

LOG_FLOOR = -1e9  # Stands for p = 0, below any p-value of a finite statistic.


def log_t_cdf(t: Floats, df: Ints) -> Floats:
    tail = special.stdtr(df, -np.abs(t))
    with np.errstate(divide="ignore"):
        out = np.where(t < 0, np.log(tail), np.log1p(-tail))
    far = (t < 0) & (tail < 1e-290) & np.isfinite(t)
    if far.any():  # The incomplete beta function as a series in df/t², whose terms shrink fast this far out.
        a, ratio = df[far] / 2, df[far] / t[far] ** 2
        series, term = np.ones_like(a), np.ones_like(a)
        for n in range(12):
            term = term * -(0.5 + n) / (a + 1 + n) * ratio
            series += term
        leading = -a * np.log1p(1 / ratio) + np.log1p(ratio) / 2
        out[far] = leading + np.log(series / (2 * a)) - special.betaln(a, 0.5)
    return np.maximum(out, LOG_FLOOR)


def log_p(test: str, statistic: Floats, a: Ints, b: Ints) -> Floats:
    """For samples of a distances to the class and b to the rest."""
    if test == "ranksum":
        out = special.log_ndtr(statistic)
    elif test == "t":
        out = log_t_cdf(statistic, a + b - 2)
    else:
        out = -2 * a * b * statistic**2 / (a + b)
    return np.where(a == 0, 0.0, np.where(np.isnan(statistic), np.log(0.5), out))


def log_precedence(counts: Ints, k: int) -> Floats:
    """Classes × (0 … k): the log of the chance that at least that many of k points drawn at random are the class's."""
    m, n, drawn = counts[:, None], counts.sum() - counts[:, None], np.arange(k + 1)

    def log_choose(total: Ints, chosen: Ints) -> Floats:
        falling = np.log(np.maximum(total - drawn[:-1], 1e-300)) - np.log(drawn[1:])
        ways = np.hstack([np.zeros_like(total), np.cumsum(falling, axis=1)])[:, chosen]
        return np.where(chosen <= total, ways, -np.inf)

    tails = np.logaddexp.accumulate((log_choose(m, drawn) + log_choose(n, k - drawn))[:, ::-1], axis=1)[:, ::-1]
    return np.maximum(tails - tails[:, :1], LOG_FLOOR)


def least_alpha(p_values: Floats) -> Floats:
    """For each column of p-values, the smallest α at which Benjamini-Hochberg accepts each."""
    order = np.argsort(p_values, axis=0)
    stairs = np.take_along_axis(p_values, order, axis=0) * len(order) / np.arange(1, len(order) + 1)[:, None]
    out = np.empty_like(p_values)
    np.put_along_axis(out, order, np.minimum.accumulate(stairs[::-1], axis=0)[::-1], axis=0)
    return out
