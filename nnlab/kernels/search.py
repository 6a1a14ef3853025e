"""The k nearest points of each query, kept as a sorted list that later points can improve."""

from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.kernels.distance import RUN, Metric, measure
from nnlab.kernels.jit import helper, inlined, kernel, unsigned
from nnlab.kernels.numba_workarounds import FROM_START

LONG_LIST = 64  # Of neighbours.
MOST_COUNTED = 300  # Points whose ranks are counted, each against each.


class Nearest(NamedTuple):
    """Queries × k, nearest first. A place not yet taken has distance infinity."""

    distances: Floats
    rows: Ints

    @classmethod
    def empty(cls, n_queries: int, k: int) -> Nearest:
        return cls(np.full((n_queries, k), np.inf), np.zeros((n_queries, k), np.int32))

    def of(self, queries: slice) -> Nearest:
        return Nearest(self.distances[queries], self.rows[queries])


class Correction(NamedTuple):
    """A sphere rule ranks point i by slope[i]·s + offset[i] instead of its distance s. Empty for other rules."""

    slope: Floats
    offset: Floats

    def of(self, rows: Ints) -> Correction:
        return Correction(self.slope[rows], self.offset[rows]) if len(self.slope) else self


UNCORRECTED = Correction(np.empty(0), np.empty(0))


@inlined
def corrected(correction: Correction, i: int, s: float) -> float:
    return correction.slope[i] * s + correction.offset[i]


@inlined
def is_nearer(distance: float, row: int, other_distance: float, other_row: int) -> bool:
    """Of two points at the same distance, the earlier training row is the nearer."""
    return (distance < other_distance) | ((distance == other_distance) & (row < other_row))


@helper
def _insert_in_long(distance: float, row: int, best: Floats, best_rows: Ints) -> None:
    """Halving finds the place, and all behind it then move as one block."""
    place, length = 0, len(best)
    while length > 1:
        half = length // 2
        probe = unsigned(place + half - 1)
        place += 0 if is_nearer(distance, row, best[probe], best_rows[probe]) else half
        length -= half
    for j in range(len(best) - 1, place, -1):
        best[unsigned(j)] = best[unsigned(j - 1)]
    for j in range(len(best) - 1, place, -1):
        best_rows[unsigned(j)] = best_rows[unsigned(j - 1)]
    best[place], best_rows[place] = distance, row


@helper
def offer(found: Floats, rows: Ints, start: int, stop: int, best: Floats, best_rows: Ints) -> None:
    """Insert into the sorted list those of the points start … stop − 1 that belong there."""
    last = len(best) - 1
    if best[0] == np.inf and stop - start <= min(2 * len(best), MOST_COUNTED):  # Most will stay, so ranks are counted.
        for i in range(start, stop):
            rank = 0
            for j in range(unsigned(start), unsigned(stop)):
                rank += is_nearer(found[j], rows[j], found[i], rows[i])
            if rank <= last:
                best[rank], best_rows[rank] = found[i], rows[i]
        return
    for group in range(start, stop, 32):
        first, end = unsigned(group), unsigned(min(group + 32, stop))
        worst, hits = best[last], 0
        for i in range(first, end):  # A vectorised look ahead: most groups hold nothing.
            hits += found[i] <= worst
        if hits == 0:
            continue
        for i in range(first, end):
            distance, row = found[i], rows[i]
            if not is_nearer(distance, row, best[last], best_rows[last]):
                continue
            if last >= LONG_LIST:
                _insert_in_long(distance, row, best, best_rows)
            else:
                j = last
                while j > 0 and is_nearer(distance, row, best[j - 1], best_rows[j - 1]):
                    best[j], best_rows[j] = best[j - 1], best_rows[j - 1]
                    j -= 1
                best[j], best_rows[j] = distance, row


@helper
def correct(correction: Correction, start: int, stop: int, found: Floats) -> None:
    if len(correction.slope):
        for i in range(unsigned(start), unsigned(stop)):
            found[i] = corrected(correction, i, found[i])


@kernel
def merge(of_each_class: Nearest, out: Nearest) -> None:
    """The nearest of any class, from those of each class, which follow one another for all queries."""
    for lane in range(len(of_each_class.rows)):
        q, found = lane % len(out.rows), of_each_class.distances[lane]
        offer(found, of_each_class.rows[lane], FROM_START, len(found), out.distances[q], out.rows[q])


@kernel
def scan(
    metric: Metric, queries: Floats, columns: Floats, rows: Ints, correction: Correction, found: Floats, out: Nearest
) -> None:
    """Measure every point, a cache-sized run at a time. ``found`` is scratch, one number a point."""
    run = max(RUN * 8 // max(len(columns), 8), 64)
    for start in range(0, len(rows), run):
        stop = min(start + run, len(rows))
        for q in range(len(queries)):
            measure(metric, queries[q], columns, start, stop, found)
            correct(correction, start, stop, found)
            offer(found, rows, start, stop, out.distances[q], out.rows[q])
