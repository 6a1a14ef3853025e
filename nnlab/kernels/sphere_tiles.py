"""A sphere rule's maps at several values of its parameter, the *stops*, tile by tile.

A boundary sweeps over a small tile within a few stops. Only from the first open stop to the last is anything computed.
"""

from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.kernels.decision import SAFE_MARGIN
from nnlab.kernels.distance import Metric, measure
from nnlab.kernels.jit import helper, inlined, kernel, smaller, stored_whole, unsigned
from nnlab.kernels.numba_workarounds import FROM_START
from nnlab.kernels.search import Correction, corrected
from nnlab.kernels.tiles import OPEN, NotedLanes, gather, most_candidates, widen


class Sweep(NamedTuple):
    metric: Metric
    coordinates: Floats
    labels: Ints
    lines: Correction  # Training rows × stops


class Race(NamedTuple):
    """At each stop, in one tile. Arithmetic updates them, since a store under an ``if`` vectorises badly."""

    limit: Floats  # A score that some point stays under in every pixel.
    leader: Floats  # That point's class.
    doubt: Floats  # Above 0 if a point of another class may get under the limit.


@inlined
def _open_stretch(winner: Ints) -> tuple[int, int]:
    """The first open stop, and the one after the last. They are equal if none is open."""
    first, end = 0, len(winner)
    while first < end and winner[unsigned(first)] != OPEN:
        first += 1
    while first < end and winner[unsigned(end - 1)] != OPEN:
        end -= 1
    return unsigned(first), unsigned(end)


@helper
def _lead(sweep: Sweep, rows: Ints, far: Floats, first: int, end: int, race: Race) -> None:
    limit, leader, doubt = race
    for stop in range(first, end):
        limit[stop], leader[stop], doubt[stop] = np.inf, 0, 0
    for i in range(len(rows)):
        line = Correction(sweep.lines.slope[rows[i]], sweep.lines.offset[rows[i]])
        label, s = float(sweep.labels[rows[i]]), far[i]
        for stop in range(first, end):
            score = corrected(line, stop, s)
            leader[stop] += (label - leader[stop]) * (score < limit[stop])
            limit[stop] = stored_whole(smaller(score, limit[stop]))
    for stop in range(first, end):
        limit[stop] += SAFE_MARGIN * abs(limit[stop])


@inlined
def _contends(sweep: Sweep, row: int, near: float, first: int, end: int, race: Race) -> bool:
    """Whether this row may get under the limit at any stop."""
    limit, leader, doubt = race
    line, label = Correction(sweep.lines.slope[row], sweep.lines.offset[row]), float(sweep.labels[row])
    n_close = 0
    for stop in range(first, end):
        is_close = corrected(line, stop, near) <= limit[stop]
        doubt[stop] += abs(label - leader[stop]) * is_close
        n_close += is_close
    return n_close > 0


@inlined
def _sole_winner(winner: Ints) -> int:
    least = most = winner[0]
    for stop in range(unsigned(len(winner))):
        least, most = min(least, winner[stop]), max(most, winner[stop])
    return int(least) if least == most else OPEN


@kernel
def narrow_sweep(
    sweep: Sweep, parents: NotedLanes, children: Ints, centres: Floats, radii: Floats, lanes: NotedLanes, sole: Ints
) -> None:
    """Give each child tile those of its parent's candidates that may win in it at a stop that is still open.

    Child t gets lane t. Its notes are its winner at each stop, and sole[t] is the class that wins all, or ``OPEN``.
    """
    most = most_candidates(parents)
    columns, scratch = np.empty((centres.shape[1], most)), np.empty((3, most))
    found, near, far = scratch[0], scratch[1], scratch[2]
    by_stop = np.empty((3, lanes.notes.shape[1]))
    race = Race(by_stop[0], by_stop[1], by_stop[2])
    kept = 0
    for parent in range(len(parents.tile)):
        rows = parents.rows[parents.start[parent] : parents.stop[parent]]
        known = parents.notes[parents.group[parent]]
        first, end = _open_stretch(known)
        gather(sweep.coordinates, rows, columns)
        for tile in children[parents.tile[parent]]:
            if tile < 0:
                continue
            measure(sweep.metric, centres[tile], columns, FROM_START, len(rows), found)
            widen(sweep.metric, found, len(rows), radii[tile], near, far)
            _lead(sweep, rows, far, first, end, race)
            lanes.tile[tile], lanes.group[tile], lanes.start[tile] = tile, tile, kept
            for i in range(len(rows)):
                lanes.rows[kept] = rows[i]
                kept += _contends(sweep, rows[i], near[i], first, end, race)
            lanes.stop[tile] = kept

            winner = lanes.notes[tile]
            for stop in range(unsigned(len(known))):
                winner[stop] = known[stop]
            for stop in range(first, end):
                winner[stop] = OPEN if race.doubt[stop] else race.leader[stop]
            sole[tile] = _sole_winner(winner)
