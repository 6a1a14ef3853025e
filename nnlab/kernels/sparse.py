"""Distances between sparse rows, in steps that follow the values which are not zero.

Σ|q − x|^p is Σ|q|^p + Σ|x|^p, less something for each feature that both rows have. So a query need only visit the
points that share a feature with it. Where that subtraction would lose digits, the pair is measured gap by gap.
"""

from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.kernels.distance import COSINE, Metric, power, root
from nnlab.kernels.jit import helper, inlined, kernel, unsigned
from nnlab.kernels.numba_workarounds import FROM_START
from nnlab.kernels.search import Correction, Nearest, correct, offer

CANCELLED = 0.01  # A difference below this share of its terms has lost two digits.


class SparseRows(NamedTuple):
    """Row i has ``values[starts[i]:starts[i + 1]]`` in those ``features``, which ascend. ``sums`` are its Σ|x|^p."""

    starts: Ints
    features: Ints
    values: Floats
    sums: Floats


class SparsePoints(NamedTuple):
    """The same values by row and by feature. ``features[f]`` has those from ``starts[f]`` on, of these ``points``."""

    rows: SparseRows
    features: Ints
    starts: Ints
    points: Ints
    values: Floats


@helper
def _gap_by_gap(p: float, unit: float, a: SparseRows, i: int, b: SparseRows, j: int) -> float:
    """Σ(gap/unit)^p between row i of a and row j of b or, at p = ∞, the widest gap."""
    at_a, at_b = a.starts[i], b.starts[j]
    total = 0.0
    while at_a < a.starts[i + 1] or at_b < b.starts[j + 1]:
        next_a = a.features[at_a] if at_a < a.starts[i + 1] else np.inf
        next_b = b.features[at_b] if at_b < b.starts[j + 1] else np.inf
        gap = 0.0
        if next_a <= next_b:
            gap += a.values[at_a]
            at_a += 1
        if next_b <= next_a:
            gap -= b.values[at_b]
            at_b += 1
        total = max(total, abs(gap)) if p == np.inf else total + (abs(gap) / unit) ** p
    return total


@inlined
def has_quick_power(p: float) -> bool:
    return p == 2 or p == 1 or p == 0.5


@helper
def _one_distance(metric: Metric, a: SparseRows, i: int, b: SparseRows, j: int) -> float:
    p = metric.p
    if metric.kind == COSINE:  # The rows are unit vectors, or zero.
        return _gap_by_gap(p, 1.0, a, i, b, j) / 2 if a.sums[i] and b.sums[j] else 1.0
    if has_quick_power(p):
        return root(_gap_by_gap(p, 1.0, a, i, b, j), p)
    widest = _gap_by_gap(np.inf, 1.0, a, i, b, j)
    if p == np.inf or widest == 0:
        return widest
    return widest * _gap_by_gap(p, widest, a, i, b, j) ** (1 / p)  # In that unit, no power overflows.


@inlined
def _add_overlaps(p: float, queries: SparseRows, q: int, points: SparsePoints, out: Floats) -> None:
    """For each point, what the features that it shares with the query take off the two sums."""
    for at in range(queries.starts[q], queries.starts[q + 1]):
        f = np.searchsorted(points.features, queries.features[at])
        if f == len(points.features) or points.features[f] != queries.features[at]:
            continue
        a = queries.values[at]
        for entry in range(unsigned(points.starts[f]), unsigned(points.starts[f + 1])):
            b = points.values[entry]
            out[unsigned(points.points[entry])] += 2 * a * b if p == 2 else power(a, p) + power(b, p) - power(a - b, p)


@inlined
def _from_overlaps(p: float, metric: Metric, queries: SparseRows, q: int, points: SparsePoints, out: Floats) -> int:
    """Returns how many distances it could not be sure of. Those are −1."""
    _add_overlaps(p, queries, q, points, out)
    own_sum, sums = queries.sums[q], points.rows.sums
    n_unsure = 0
    for i in range(len(out)):
        total = own_sum + sums[i] - out[i]
        is_unsure = total < CANCELLED * (own_sum + sums[i])
        distance = 1 - out[i] / 2 if metric.kind == COSINE else root(total, p)
        out[i] = -1.0 if is_unsure else distance
        n_unsure += is_unsure
    return n_unsure


@helper
def _measure(metric: Metric, queries: SparseRows, q: int, points: SparsePoints, out: Floats) -> None:
    for i in range(len(out)):
        out[i] = 0.0 if has_quick_power(metric.p) else -1.0
    n_unsure = len(out)
    if metric.p == 2:
        n_unsure = _from_overlaps(2.0, metric, queries, q, points, out)
    elif has_quick_power(metric.p):
        n_unsure = _from_overlaps(metric.p, metric, queries, q, points, out)
    if n_unsure:
        for i in range(len(out)):
            if out[i] < 0:
                out[i] = _one_distance(metric, queries, q, points.rows, i)


@kernel
def distance_matrix(metric: Metric, queries: SparseRows, points: SparsePoints, out: Floats) -> None:
    for q in range(len(out)):
        _measure(metric, queries, q, points, out[q])


@kernel
def paired_distances(metric: Metric, a: SparseRows, b: SparseRows, out: Floats) -> None:
    for i in range(len(out)):
        out[i] = _one_distance(metric, a, i, b, i)


@kernel
def scan(
    metric: Metric,
    queries: SparseRows,
    points: SparsePoints,
    rows: Ints,
    correction: Correction,
    found: Floats,
    out: Nearest,
) -> None:
    """As ``search.scan``."""
    for q in range(len(out.rows)):
        _measure(metric, queries, q, points, found)
        correct(correction, FROM_START, len(found), found)
        offer(found, rows, FROM_START, len(found), out.distances[q], out.rows[q])
