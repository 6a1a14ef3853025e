"""One-sided statistics for "the class's distances are smaller than the rest's", on distances in ascending order.

The two samples lie merged in ``values``. ``own`` marks the a values of the class; the other b belong to the rest.
"""

import numpy as np

from nnlab.arrays import Bools, Floats, Ints
from nnlab.kernels.jit import helper, inlined, kernel, unsigned

RANKSUM, STUDENT, KOLMOGOROV = 0, 1, 2
OWN, REST = np.True_, np.False_  # For True and False, numba would compile a helper twice.


@helper
def _sum_ranks(values: Floats, groups: Bools | Ints, n: int, rank_sums: Floats) -> float:
    """Each group's sum of ranks, where equal values share their mean rank. Returns Σ (t³ − t) over the ties."""
    for group in range(len(rank_sums)):
        rank_sums[group] = 0.0
    ties = 0.0
    start = 0  # Of the present run of equal values.
    for i in range(n):
        if i == n - 1 or values[i + 1] != values[i]:
            for member in range(unsigned(start), unsigned(i + 1)):
                rank_sums[unsigned(groups[member])] += (start + i + 2) / 2
            size = float(i + 1 - start)
            ties += size * size * size - size
            start = i + 1
    return ties


@inlined
def _rank_sum_z(rank_sum: float, ties: float, a: int, b: int) -> float:
    n = a + b
    u = rank_sum - a * (a + 1) / 2
    return (u - a * b / 2) / np.sqrt(a * b / 12 * (n + 1 - ties / (n * (n - 1))))


@inlined
def _can_be_tested(values: Floats, a: int, b: int) -> bool:
    return a > 0 and b > 0 and values[0] != values[a + b - 1]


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
    rank_sums = np.empty(2)  # Of the rest, and of the class.
    for q in range(len(distances)):
        for c in range(len(take)):
            a, b = _take_samples(distances[q], labels[q], c, take[c], values, own)
            sizes[0, q, c], sizes[1, q, c] = a, b
            if not _can_be_tested(values, a, b):
                out[q, c] = np.nan
            elif test == RANKSUM:
                ties = _sum_ranks(values, own, a + b, rank_sums)
                out[q, c] = _rank_sum_z(rank_sums[1], ties, a, b)
            elif test == STUDENT:
                out[q, c] = _pooled_t(values, own, a, b)
            else:
                out[q, c] = _cdf_excess(values, own, a, b)


@kernel
def rank_sum_statistics(distances: Floats, labels: Ints, out: Floats, sizes: Ints) -> None:
    """The same for z, where every test takes all the distances. They then have the same ranks for every class."""
    n, n_classes = distances.shape[1], out.shape[1]
    rank_sums, counts = np.empty(n_classes), np.empty(n_classes, np.int64)
    for q in range(len(distances)):
        for c in range(n_classes):
            counts[c] = 0
        for i in range(unsigned(n)):
            counts[unsigned(labels[q, i])] += 1
        ties = _sum_ranks(distances[q], labels[q], n, rank_sums)
        for c in range(n_classes):
            a, b = counts[c], n - counts[c]
            sizes[0, q, c], sizes[1, q, c] = a, b
            out[q, c] = _rank_sum_z(rank_sums[c], ties, a, b) if _can_be_tested(distances[q], a, b) else np.nan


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
