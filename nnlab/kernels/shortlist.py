"""Euclidean and cosine search by a float32 matrix product, which only proposes points. Each is then measured.

The product gives, for each query and point, an *estimate* that is never above the squared distance. So a
point whose estimate is past the k-th best exact distance cannot be a neighbour.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nnlab.arrays import Floats, Ints
from nnlab.kernels.distance import COSINE, Metric, cosine_from_chord, power, root
from nnlab.kernels.jit import helper, inlined, kernel, larger, smaller, stored_whole, unsigned
from nnlab.kernels.numba_workarounds import FROM_START
from nnlab.kernels.search import Nearest, offer

Floats32 = NDArray[np.float32]
STRIPES = 128  # Estimates are read as rows of this length; a stripe is one column of those rows.


class Proposals(NamedTuple):
    """Scratch for the points that wait to be measured."""

    places: Ints
    rows: Ints
    found: Floats
    stripe_minima: Floats32

    @classmethod
    def sized(cls, n_points: int) -> Proposals:
        places, rows = np.empty((2, n_points + 4), np.int32)
        return cls(places, rows, np.empty(n_points + 4), np.empty(STRIPES, np.float32))


@kernel
def factors(points: Floats, centre: Floats, scale: float, of_queries: bool, out: Floats32) -> None:
    """Rows (−2q, ‖q‖², 1) or (x, 1, ‖x‖²), whose product is ‖q − x‖².

    Rounding in a product of n terms is below (n + 2)·2⁻²³·(‖q‖² + ‖x‖²). Twice that comes off the norms.
    """
    n = points.shape[1]
    shrink = 1 - (n + 4) * 2.0**-22
    for i in range(len(points)):
        even = odd = 0.0
        for f in range(unsigned(n)):
            value = (points[i, f] - centre[f]) * scale
            out[i, f] = -2 * value if of_queries else value
            even, odd = odd + value * value, even  # Two sums in turn, so that neither waits for the other.
        squares = even + odd
        if squares > 1e24:  # One that is too far out for float32 gets estimates of 0, and so is always measured.
            for f in range(n + 2):
                out[i, f] = 0
        else:
            out[i, n], out[i, n + 1] = (squares * shrink, 1.0) if of_queries else (1.0, squares * shrink)


@helper
def _minima_of_stripes(estimates: Floats32, out: Floats32) -> None:
    for s in range(unsigned(STRIPES)):
        out[s] = np.inf
    for first in range(0, len(estimates), STRIPES):
        offset = unsigned(first)
        for s in range(unsigned(STRIPES)):
            out[s] = stored_whole(smaller(estimates[offset + s], out[s]))


@helper
def _level_for(k: int, values: Floats32, minima: Floats32) -> float:
    """By bisection, a level that k of the values do not exceed, and not many more. Any level would be correct."""
    low, high = np.inf, -np.inf
    for value in minima:
        low, high = smaller(low, value), larger(high, value)
    for _ in range(12):
        level, count = float(np.float32((low + high) / 2)), 0
        for i in range(unsigned(len(values))):
            count += values[i] <= level
        if count < k:
            low = level
        elif count <= k + k // 6:
            return level
        else:
            high = level
    return high


@inlined
def _limit(metric: Metric, distance: float, scale: float) -> float:
    """The largest estimate that a point at this distance can have."""
    squared = 2 * distance * scale * scale if metric.kind == COSINE else (distance * scale) ** 2
    return squared * (1 + 1e-6) + 1e-30


@helper
def _measure_waiting(metric: Metric, query: Floats, points: Floats, waiting: Proposals, count: int) -> None:
    """As ``measure``, to the bit, for scattered points. Four sums at a time keep the processor's adders busy."""
    places, found = waiting.places, waiting.found
    for first in range(0, count, 4):
        a, b = points[places[first]], points[places[min(first + 1, count - 1)]]
        c, d = points[places[min(first + 2, count - 1)]], points[places[min(first + 3, count - 1)]]
        to_a = to_b = to_c = to_d = 0.0
        for f in range(unsigned(len(query))):
            to_a, to_b = to_a + power(query[f] - a[f], 2.0), to_b + power(query[f] - b[f], 2.0)
            to_c, to_d = to_c + power(query[f] - c[f], 2.0), to_d + power(query[f] - d[f], 2.0)
        found[first], found[first + 1], found[first + 2], found[first + 3] = to_a, to_b, to_c, to_d
    for n in range(count):
        if metric.kind == COSINE:
            found[n] = cosine_from_chord(found[n], query[-1] + points[places[n], -1])
        else:
            found[n] = root(found[n], 2.0)


@helper
def _propose(estimates: Floats32, above: float, limit: float, rows: Ints, waiting: Proposals) -> int:
    """List the points whose estimate is above the one bound and not above the other, and return their number."""
    count = 0
    for stripe in range(STRIPES):
        if waiting.stripe_minima[stripe] <= limit:
            for i in range(stripe, len(rows), STRIPES):
                place, estimate = unsigned(i), estimates[unsigned(i)]
                waiting.places[unsigned(count)], waiting.rows[unsigned(count)] = place, rows[place]
                count += (estimate <= limit) & (estimate > above)
    return count


@kernel
def confirm(
    metric: Metric,
    queries: Floats,
    estimates: Floats32,
    scale: float,
    points: Floats,
    rows: Ints,
    waiting: Proposals,
    out: Nearest,
) -> None:
    """Improve each query's list with these points. Estimates are in units of 1/scale², padded to whole stripes."""
    for q in range(len(queries)):
        best, best_rows = out.distances[q], out.rows[q]
        _minima_of_stripes(estimates[q], waiting.stripe_minima)
        done = -np.inf
        for is_first in (True, False):
            if is_first and best[-1] < np.inf:
                continue
            limit = _limit(metric, best[-1], scale)
            if is_first:  # About k good points, which set a tight limit for the rest.
                counted = waiting.stripe_minima if len(best) < STRIPES // 4 else estimates[q]
                limit = _level_for(len(best), counted, waiting.stripe_minima[: len(rows)])
            if limit > done:
                count, done = _propose(estimates[q], done, limit, rows, waiting), limit
                _measure_waiting(metric, queries[q], points, waiting, count)
                offer(waiting.found, waiting.rows, FROM_START, count, best, best_rows)
