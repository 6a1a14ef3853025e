"""Euclidean and cosine search by a float32 matrix product, which only proposes points; ``measure`` checks them.

The product gives, for each query and point, an *estimate* that is never above the squared distance. So a
point whose estimate is past the k-th best exact distance cannot be a neighbour.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nnlab.arrays import Floats, Ints
from nnlab.kernels.distance import COSINE, Metric, measure
from nnlab.kernels.jit import helper, inlined, kernel, unsigned
from nnlab.kernels.search import Nearest, offer

Singles = NDArray[np.float32]
STRIPES = 128  # Estimates are read as rows of this length; a stripe is one column of those rows.
BATCH = 32


class Proposals(NamedTuple):
    """Scratch for the points that wait to be measured."""

    columns: Floats
    rows: Ints
    found: Floats
    stripe_minima: Singles
    smallest: Singles

    @classmethod
    def sized(cls, n_coordinates: int, k: int) -> "Proposals":
        minima, smallest = np.empty(STRIPES, np.float32), np.empty(k, np.float32)
        return cls(np.empty((n_coordinates, BATCH)), np.empty(BATCH, np.int32), np.empty(BATCH), minima, smallest)


@kernel
def factors(points: Floats, centre: Floats, scale: float, of_queries: bool, out: Singles) -> None:
    """Rows (−2q, ‖q‖², 1) or (x, 1, ‖x‖²), whose product is ‖q − x‖².

    Rounding in a product of n terms is below (n + 2)·2⁻²³·(‖q‖² + ‖x‖²). Twice that comes off the norms.
    """
    n = points.shape[1]
    shrink = 1 - (n + 4) * 2.0**-22
    for i in range(len(points)):
        squares = 0.0
        for f in range(unsigned(n)):
            value = (points[i, f] - centre[f]) * scale
            out[i, f] = -2 * value if of_queries else value
            squares += value * value
        if squares > 1e24:  # A query too far out for float32 estimates 0 for all, and so checks all.
            for f in range(n + 2):
                out[i, f] = 0
        else:
            out[i, n], out[i, n + 1] = (squares * shrink, 1.0) if of_queries else (1.0, squares * shrink)


@helper
def _minima_of_stripes(estimates: Singles, out: Singles) -> None:
    for s in range(unsigned(STRIPES)):
        out[s] = np.inf
    for first in range(0, len(estimates), STRIPES):
        offset = unsigned(first)
        for s in range(unsigned(STRIPES)):
            estimate, least = estimates[offset + s], out[s]
            out[s] = estimate if estimate < least else least


@helper
def _kth_smallest(values: Singles, smallest: Singles) -> float:
    for j in range(len(smallest)):
        smallest[j] = np.inf
    for value in values:
        if value < smallest[-1]:
            for j in range(len(smallest) - 1, 0, -1):
                smallest[j] = min(smallest[j], max(smallest[j - 1], value))
            smallest[0] = min(smallest[0], value)
    return smallest[-1]


@inlined
def _limit(metric: Metric, distance: float, scale: float) -> float:
    """The largest estimate that a point at this distance can have."""
    squared = 2 * distance * scale * scale if metric.kind == COSINE else (distance * scale) ** 2
    return squared * (1 + 1e-6) + 1e-30


@helper
def _check(
    metric: Metric,
    query: Floats,
    estimates: Singles,
    between: tuple[float, float],
    points: Floats,
    rows: Ints,
    waiting: Proposals,
    best: Floats,
    best_rows: Ints,
) -> None:
    """Measure and offer the points whose estimate is above the first bound and not above the second."""
    above, limit = between
    count = 0
    for stripe in range(STRIPES):
        if waiting.stripe_minima[stripe] > limit:
            continue
        for i in range(stripe, len(rows), STRIPES):
            if estimates[i] <= limit and estimates[i] > above:
                for f in range(len(query)):
                    waiting.columns[f, count] = points[i, f]
                waiting.rows[count] = rows[i]
                count += 1
                if count == BATCH:
                    measure(metric, query, waiting.columns, 0, count, waiting.found)
                    offer(waiting.found, waiting.rows, 0, count, best, best_rows)
                    count = 0
    if count:
        measure(metric, query, waiting.columns, 0, count, waiting.found)
        offer(waiting.found, waiting.rows, 0, count, best, best_rows)


@kernel
def confirm(
    metric: Metric,
    queries: Floats,
    estimates: Singles,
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
        if best[-1] == np.inf:  # The k best stripes hold k good points, which set a tight limit for the rest.
            done = _kth_smallest(waiting.stripe_minima, waiting.smallest)
            _check(metric, queries[q], estimates[q], (-np.inf, done), points, rows, waiting, best, best_rows)
        limit = _limit(metric, best[-1], scale)
        if limit > done:
            _check(metric, queries[q], estimates[q], (done, limit), points, rows, waiting, best, best_rows)
