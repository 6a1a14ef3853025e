"""One-sided statistics for "the class's distances are smaller than the rest's", on distances in ascending order.

The two samples lie merged in ``values``. ``own`` marks the a values of the class; the other b belong to the rest.
"""

import numpy as np

from nnlab.arrays import Bools, Floats, Ints
from nnlab.kernels.jit import helper, kernel

RANKSUM, STUDENT, KOLMOGOROV = 0, 1, 2
OWN, REST = np.True_, np.False_  # For True and False, numba would compile a helper twice.


@helper
def _rank_sum_z(values: Floats, own: Bools, a: int, b: int) -> float:
    n, ranks, ties, start, members = a + b, 0.0, 0.0, 0, 0
    for i in range(n):
        members += own[i]
        if i == n - 1 or values[i + 1] != values[i]:
            size = float(i + 1 - start)
            ranks += members * (start + i + 2) / 2
            ties += size * size * size - size
            start, members = i + 1, 0
    u = ranks - a * (a + 1) / 2
    return (u - a * b / 2) / np.sqrt(a * b / 12 * (n + 1 - ties / (n * (n - 1))))


@helper
def _mean_and_squares(values: Floats, own: Bools, side: np.bool_, size: int, n: int) -> tuple[float, float]:
    first = 0
    while own[first] != side:
        first += 1
    total, squares = 0.0, 0.0  # From the sample's first value, so that equal values have no spread at all.
    for i in range(n):
        total += (values[i] - values[first]) * (own[i] == side)
    for i in range(n):
        squares += (values[i] - values[first] - total / size) ** 2 * (own[i] == side)
    return values[first] - values[0] + total / size, squares


@helper
def _pooled_t(values: Floats, own: Bools, a: int, b: int) -> float:
    mean_a, squares_a = _mean_and_squares(values, own, OWN, a, a + b)
    mean_b, squares_b = _mean_and_squares(values, own, REST, b, a + b)
    return (mean_a - mean_b) / np.sqrt((squares_a + squares_b) / (a + b - 2) * (1 / a + 1 / b))


@helper
def _cdf_excess(values: Floats, own: Bools, a: int, b: int) -> float:
    lead, members = 0, 0
    for i in range(a + b):
        members += own[i]
        if i == a + b - 1 or values[i + 1] != values[i]:
            lead = max(lead, members * b - (i + 1 - members) * a)
    return lead / (a * b)


@helper
def _take_samples(distances: Floats, labels: Ints, c: int, take: Ints, values: Floats, own: Bools) -> tuple[int, int]:
    a, b = 0, 0
    for i in range(len(distances)):
        is_own = labels[i] == c
        values[a + b], own[a + b] = distances[i], is_own
        a += is_own & (a < take[0])
        b += (not is_own) & (b < take[1])
        if a == take[0] and b == take[1]:
            break
    return a, b


@kernel
def statistics(distances: Floats, labels: Ints, take: Ints, test: int, out: Floats, sizes: Ints) -> None:
    """For each query and class c, test the first take[c, 0] distances to c against the first take[c, 1] to the rest.

    Writes z, t or D, or NaN where there is none, and the two sample sizes.
    """
    values, own = np.empty(distances.shape[1] + 1), np.empty(distances.shape[1] + 1, np.bool_)
    for q in range(len(distances)):
        for c in range(len(take)):
            a, b = _take_samples(distances[q], labels[q], c, take[c], values, own)
            sizes[0, q, c], sizes[1, q, c] = a, b
            if a == 0 or b == 0 or values[0] == values[a + b - 1]:
                out[q, c] = np.nan
            elif test == RANKSUM:
                out[q, c] = _rank_sum_z(values, own, a, b)
            elif test == STUDENT:
                out[q, c] = _pooled_t(values, own, a, b)
            else:
                out[q, c] = _cdf_excess(values, own, a, b)


@kernel
def shifted_statistics(distances: Floats, labels: Ints, counts: Ints, shifts: Floats, test: int, out: Floats) -> None:
    """On all distances, z or D of each class if its own were longer by the query's shift. Ties are not allowed for."""
    n = distances.shape[1]
    n_before = np.empty(len(counts), np.int64)  # Of each class: its distances that are less than the shifted one.
    n_seen = np.empty(len(counts), np.int64)
    for q in range(len(distances)):
        for c in range(len(counts)):
            n_before[c], n_seen[c], out[q, c] = 0, 0, 0.0
        passed = 0
        for i in range(n):
            while passed < n and distances[q, passed] < distances[q, i] + shifts[q]:
                n_before[labels[q, passed]] += 1
                passed += 1
            c = labels[q, i]
            n_seen[c] += 1
            rest_before = passed - n_before[c]
            if test == RANKSUM:
                out[q, c] += rest_before
            else:
                out[q, c] = max(out[q, c], n_seen[c] / counts[c] - rest_before / (n - counts[c]))
        if test == RANKSUM:
            for c in range(len(counts)):
                n_pairs = counts[c] * (n - counts[c])
                out[q, c] = (out[q, c] - n_pairs / 2) / np.sqrt(n_pairs / 12 * (n + 1))
