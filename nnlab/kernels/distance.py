"""Every dissimilarity, as a p-norm of one gap per feature.

Kernels see *coordinates*. For Minkowski they are the features. For cosine they are the unit vector and a flag
for the zero vector. For mass they are two ranks per feature: the training values below, and those not above.
"""

from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats
from nnlab.kernels.jit import helper, inlined, kernel, larger, smaller, stored_whole, unsigned
from nnlab.kernels.numba_workarounds import one_or_other

MINKOWSKI, COSINE, MASS = 0, 1, 2
RUN = 512  # Points measured at a time: their sums stay in the first-level cache.
MAX_WHOLE_POWER = 8  # Up to here, three of Halley's steps find a root to the last digit.
SLOWNESS_OF_POW = 30
UPPER_BITS_OF_ONE = 0x3FF00000
LEAST_TOTAL, MOST_TOTAL = 1e-290, 1e290  # Of a sum of powers that is safely within the range of floats.


class Metric(NamedTuple):
    kind: int
    p: float  # Minkowski: up to and including infinity.
    n_ordered: int = 0  # Mass: the features from this one on are nominal.
    unit: float = 1.0  # Mass: 1 / (N · M^(1/p)), which turns a norm of counts into m_p.

    @property
    def slowness(self) -> int:
        """About how many times as long a gap takes as under Euclid. See ``measure``."""
        is_whole = self.kind == MINKOWSKI and self.p <= MAX_WHOLE_POWER and self.p == int(self.p)
        return 1 if is_whole or self.p in (0.5, 1, 2, np.inf) else SLOWNESS_OF_POW


class Euclid(Metric):
    """The usual metric has a type of its own, so that its kernels are compiled without all the other metrics."""


def minkowski(p: float) -> Metric:
    return Euclid(MINKOWSKI, p) if p == 2 else Metric(MINKOWSKI, p)


@inlined
def power(gap: float, p: float) -> float:
    """|gap|^p, for the three powers that need no ``pow``: 2, 1 and ½."""
    if p == 2:
        return gap * gap
    return abs(gap) if p == 1 else np.sqrt(abs(gap))


@inlined
def root(total: float, p: float) -> float:
    """Undoes ``power``."""
    if p == 2:
        return np.sqrt(total)
    return total if p == 1 else total * total


@inlined
def mass_between(low_a: float, high_a: float, low_b: float, high_b: float, nominal: bool) -> float:
    """|R_f|: the training values from a to b, ends included, or those equal to either if there is no order."""
    span = larger(high_a, high_b) - smaller(low_a, low_b)
    return np.float64(smaller(span, high_a - low_a + (high_b - low_b)) if nominal else span)


@inlined
def _gap(metric: Metric, query: Floats, columns: Floats, f: int, i: int) -> float:
    if metric.kind == MASS:
        low, high = 2 * f, 2 * f + 1
        return mass_between(query[low], query[high], columns[low, i], columns[high, i], f >= metric.n_ordered)
    return abs(query[f] - columns[f, i])


@inlined
def _whole_power(base: float, exponent: int) -> float:
    """By repeated squaring, for an exponent below 16. It has no loop, so a loop around it vectorises."""
    square = base * base
    fourth = square * square
    eighth = fourth * fourth
    low_part = (base if exponent & 1 else 1.0) * (square if exponent & 2 else 1.0)
    return low_part * (fourth if exponent & 4 else 1.0) * (eighth if exponent & 8 else 1.0)


@inlined
def _halley_step(guess: float, total: float, exponent: int) -> float:
    """A guess at the root with three times as many correct digits."""
    raised = _whole_power(guess, exponent)
    return guess + guess * (2 * (total - raised) / ((exponent + 1) * raised + (exponent - 1) * total))


@inlined
def _whole_root(total: float, exponent: int) -> float:
    """Undoes ``_whole_power``. A float's upper bits are nearly its logarithm, so dividing them makes a first guess."""
    logarithm = np.int32(np.float64(total).view(np.int64) >> 32) - UPPER_BITS_OF_ONE
    guess = np.int64(np.int64(np.int32(logarithm * (1 / exponent) + UPPER_BITS_OF_ONE)) << 32).view(np.float64)
    return _halley_step(_halley_step(_halley_step(guess, total, exponent), total, exponent), total, exponent)


@helper
def any_norm(metric: Metric, query: Floats, columns: Floats, i: int) -> float:
    """The distance to column i at any finite power. Mass takes the mean of the powers; at p = 0, the geometric."""
    p = metric.p
    n_features = len(query) // 2 if metric.kind == MASS else len(query)
    if p == 0:
        product, logarithm = 1.0, 0.0  # A product of counts is exact, so equal masses stay equal.
        for f in range(n_features):
            product *= _gap(metric, query, columns, f, i)
            if product > 1e290:
                product, logarithm = 1.0, logarithm + np.log(product)
        return np.exp((logarithm + np.log(product)) / n_features) * metric.unit
    terms = n_features if metric.kind == MASS else 1
    scale = 1.0
    for _ in range(2):
        total, widest = 0.0, 0.0
        for f in range(n_features):
            gap = _gap(metric, query, columns, f, i)
            total += (gap / scale) ** int(p) if p == int(p) and p <= 64 else (gap / scale) ** p
            widest = max(widest, gap)
        if widest == 0 or LEAST_TOTAL < total < np.inf:
            break
        scale = widest  # A high power left the range of floats: measure again in units of the widest gap.
    return (total / terms) ** (1 / p) * scale * metric.unit


@inlined
def _sum_powers(p: float, query: Floats, columns: Floats, start: int, stop: int, out: Floats) -> None:
    for f in range(0, len(query) - 1, 2):  # Two features a pass halves the traffic to ``out``.
        first, second = query[f], query[f + 1]
        for i in range(start, stop):
            before = out[i] if f else 0.0
            out[i] = before + power(first - columns[f, i], p) + power(second - columns[f + 1, i], p)
    if len(query) % 2:
        f = len(query) - 1
        last = query[f]
        for i in range(start, stop):
            out[i] = (out[i] if f else 0.0) + power(last - columns[f, i], p)


@inlined
def _sum_mass_powers(
    p: float, metric: Metric, query: Floats, columns: Floats, start: int, stop: int, out: Floats
) -> None:
    paired = metric.n_ordered // 2 * 2
    for f in range(0, 2 * paired, 4):
        low, high, next_low, next_high = query[f], query[f + 1], query[f + 2], query[f + 3]
        for i in range(start, stop):
            first = mass_between(low, high, columns[f, i], columns[f + 1, i], False)
            second = mass_between(next_low, next_high, columns[f + 2, i], columns[f + 3, i], False)
            out[i] = (out[i] if f else 0.0) + power(first, p) + power(second, p)
    for f in range(paired, len(query) // 2):
        low, high, nominal = query[2 * f], query[2 * f + 1], f >= metric.n_ordered
        for i in range(start, stop):
            count = mass_between(low, high, columns[2 * f, i], columns[2 * f + 1, i], nominal)
            out[i] = (out[i] if f else 0.0) + power(count, p)


@inlined
def _norms(p: float, metric: Metric, query: Floats, columns: Floats, start: int, stop: int, out: Floats) -> None:
    if metric.kind == MASS:
        _sum_mass_powers(p, metric, query, columns, start, stop, out)
    else:
        _sum_powers(p, query, columns, start, stop, out)
    if metric.kind == COSINE:
        flag = len(query) - 1
        for i in range(start, stop):
            out[i] = cosine_from_chord(out[i], query[flag] + columns[flag, i])
    else:
        for i in range(start, stop):
            out[i] = root(out[i], p) * metric.unit


@inlined
def cosine_from_chord(squared_chord: float, zero_vectors: float) -> float:
    """1 − cos, from the chord between the unit vectors, which does not cancel for small angles."""
    return 1.0 if zero_vectors >= 1 else squared_chord / 2


@helper
def _widest_gaps(query: Floats, columns: Floats, start: int, stop: int, out: Floats) -> None:
    """The norm at p = ∞, where the widest gap outweighs all others."""
    for i in range(start, stop):
        out[i] = 0.0
    for f in range(len(query)):
        value = query[f]
        for i in range(start, stop):
            out[i] = stored_whole(larger(abs(value - columns[f, i]), out[i]))


@inlined
def _whole_norms(exponent: int, query: Floats, columns: Floats, start: int, stop: int, out: Floats) -> None:
    """Minkowski at a whole power, without ``pow``, which takes ten times as long. −1 where floats do not reach."""
    for f in range(len(query)):
        value = query[f]
        for i in range(start, stop):
            out[i] = (out[i] if f else 0.0) + _whole_power(abs(value - columns[f, i]), exponent)
    for i in range(start, stop):
        is_safe = (out[i] > LEAST_TOTAL) & (out[i] < MOST_TOTAL)
        out[i] = _whole_root(out[i], exponent) if is_safe else -1.0


@inlined
def _measure_euclid(metric: Metric, query: Floats, columns: Floats, start: int, stop: int, out: Floats) -> None:
    _sum_powers(2.0, query, columns, unsigned(start), unsigned(stop), out)
    for i in range(unsigned(start), unsigned(stop)):
        out[i] = root(out[i], 2.0)


@helper
def _measure_any(metric: Metric, query: Floats, columns: Floats, start: int, stop: int, out: Floats) -> None:
    first, last = unsigned(start), unsigned(stop)
    if metric.p == 2:
        _norms(2.0, metric, query, columns, first, last, out)
    elif metric.p == 1:
        _norms(1.0, metric, query, columns, first, last, out)
    elif metric.p == 0.5:
        _norms(0.5, metric, query, columns, first, last, out)
    elif metric.p == np.inf:
        _widest_gaps(query, columns, first, last, out)
    else:
        is_whole = metric.kind == MINKOWSKI and metric.p <= MAX_WHOLE_POWER and metric.p == int(metric.p)
        if is_whole:
            _whole_norms(int(metric.p), query, columns, first, last, out)
        for i in range(start, stop):
            if not is_whole or out[i] < 0:
                out[i] = any_norm(metric, query, columns, i)


# measure(metric, query, columns, start, stop, out) sets out[i] to the distance from the query to column i,
# for i in start … stop − 1.
measure = one_or_other(Euclid, _measure_euclid, _measure_any)


@kernel
def distance_matrix(metric: Metric, queries: Floats, columns: Floats, out: Floats) -> None:
    n_points = columns.shape[1]
    for start in range(0, n_points, RUN):
        for q in range(len(queries)):
            measure(metric, queries[q], columns, start, min(start + RUN, n_points), out[q])
