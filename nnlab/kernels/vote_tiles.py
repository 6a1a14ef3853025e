"""KNN's maps at several k, the *stops*, tile by tile. Equal votes need no distances, only the order of the points.

A tile's candidates are kept nearest first. Its children inherit that order, and so have little left to sort. Points
that are sure to vote are handed down as a count, so a large k costs little more than a small one.
"""

from typing import NamedTuple

import numpy as np

from nnlab.arrays import Bools, Floats, Ints
from nnlab.kernels.distance import Metric, measure
from nnlab.kernels.jit import inlined, kernel, unsigned
from nnlab.kernels.numba_workarounds import FROM_START
from nnlab.kernels.raster import fill_tile
from nnlab.kernels.tiles import OPEN, NotedLanes, bring_nearest_forward, gather, most_candidates, widen


class Poll(NamedTuple):
    """The training points, and the maps that are being painted."""

    metric: Metric
    coordinates: Floats
    labels: Ints
    ks: Ints  # Of the stops, in ascending order.
    winner: Ints  # Stops × rows × columns
    tied: Bools


class Squares(NamedTuple):
    """Tiles of one size."""

    size: int
    corners: Ints
    centres: Floats
    radii: Floats


class Candidates(NamedTuple):
    """Of one tile, with how near and how far each can be anywhere in it."""

    rows: Ints
    near: Floats
    far: Floats


class Tally(NamedTuple):
    """For each class, in one tile."""

    sure: Ints  # Its points that vote in every pixel.
    possible: Ints  # Those that may vote in some pixel.
    first: Ints  # The place of its nearest point among the candidates.


@inlined
def _votes_between(tally: Tally, c: int, n_unsure: int, n_spare: int) -> tuple[int, int]:
    """The least and the most votes of a class. So many votes are unsure, and so many possible voters get none."""
    least = max(tally.sure[c], tally.possible[c] - n_spare)
    most = min(tally.possible[c], tally.sure[c] + n_unsure)
    return least, most


@inlined
def _verdict(tally: Tally, n_unsure: int, n_spare: int, near: Floats, far: Floats) -> tuple[int, bool]:
    """The class that wins every pixel, or ``OPEN``; and whether it wins each by a tie."""
    leader, lead = 0, -1
    for c in range(len(tally.sure)):
        least, _ = _votes_between(tally, c, n_unsure, n_spare)
        is_ahead = (least > lead) | ((least == lead) & (tally.first[c] < tally.first[unsigned(leader)]))
        leader = c if is_ahead else leader
        lead = max(lead, least)
    _, most_of_leader = _votes_between(tally, leader, n_unsure, n_spare)

    is_tied = False
    for c in range(len(tally.sure)):
        least, most = _votes_between(tally, c, n_unsure, n_spare)
        if (c != leader) & (most >= lead):
            always_ties = least == most == lead == most_of_leader
            if not always_ties or far[tally.first[leader]] >= near[tally.first[c]]:
                return OPEN, False
            is_tied = True
    return leader, is_tied


@inlined
def _settle(poll: Poll, stops: Ints, ks: Ints, own: Candidates, tally: Tally, corner: Ints, size: int) -> int:
    """Paint the tile at each stop at which one class wins it whole. ``ks`` are the votes that each has left to cast.

    Returns the number of candidates that are sure to vote at all the other stops, or −1 if there are none of those.
    """
    rows, near, far = own
    last_sorted = ks[len(stops) - 1]  # The candidates behind it come in any order, but none is nearer.
    n_sure, n_possible, n_always_sure = 0, 0, -1
    for number in range(len(stops)):
        k = ks[number]
        next_near = near[k] if k < len(rows) else np.inf
        while n_sure < k and far[unsigned(n_sure)] < next_near:
            tally.sure[unsigned(poll.labels[unsigned(rows[unsigned(n_sure)])])] += 1
            n_sure += 1
        while n_possible < len(rows) and near[unsigned(min(n_possible, last_sorted))] <= far[k - 1]:
            c = unsigned(poll.labels[unsigned(rows[unsigned(n_possible)])])
            tally.possible[c] += 1
            tally.first[c] = min(tally.first[c], n_possible)
            n_possible += 1

        winner, is_tied = _verdict(tally, k - n_sure, n_possible - k, near, far)
        if winner != OPEN:
            fill_tile(corner, size, winner, poll.winner[stops[number]])
            if is_tied:
                fill_tile(corner, size, True, poll.tied[stops[number]])
        elif n_always_sure < 0:
            n_always_sure = n_sure
    return n_always_sure


@inlined
def _hand_down(labels: Ints, own: Candidates, n_sure: int, first: Ints, cast: Ints) -> int:
    """Turn sure voters into counts, unless they may break a tie. Returns the number of candidates that stay."""
    rows, near, far = own
    kept = 0
    for i in range(len(rows)):
        row = rows[i]
        c = unsigned(labels[unsigned(row)])
        stays = (i >= n_sure) | (near[i] <= far[unsigned(min(first[c], i))])
        rows[unsigned(kept)] = row
        kept += 1 if stays else 0
        cast[c] += 0 if stays else 1
    return kept


@inlined
def _keep_possible_voters(rows: Ints, near: Floats, far: Floats, k: int) -> int:
    """Drop those that are nowhere in the tile as near as the k-th can be far. Returns the number that stay."""
    limit, kept = far[k - 1], k
    for i in range(unsigned(k), unsigned(len(rows))):
        place = unsigned(kept)
        rows[place], near[place], far[place] = rows[i], near[i], far[i]
        kept += near[i] <= limit
    return kept


@inlined
def _list_open_stops(poll: Poll, corner: Ints, cast: Ints, stops: Ints, ks: Ints) -> int:
    """And in ``ks`` the votes that each has left to cast. Returns their number."""
    n_cast = 0
    for c in range(len(cast)):
        n_cast += cast[c]
    n_open = 0
    for stop in range(len(poll.ks)):
        stops[n_open], ks[n_open] = stop, poll.ks[stop] - n_cast
        n_open += poll.winner[stop, corner[0], corner[1]] == OPEN
    return n_open


@kernel
def narrow_votes(poll: Poll, parents: NotedLanes, children: Ints, squares: Squares, lanes: NotedLanes) -> int:
    """Paint each child tile at the stops that it settles, and give it a lane if any stays open. Counts the lanes.

    A lane's notes are the sure votes that each class has besides its candidates.
    """
    most = most_candidates(parents)
    columns, scratch = np.empty((poll.coordinates.shape[1], most)), np.empty((3, most))
    found, near, far = scratch[0], scratch[1], scratch[2]
    by_class = np.empty((3, lanes.notes.shape[1]), np.int64)
    tally = Tally(sure=by_class[0], possible=by_class[1], first=by_class[2])
    by_stop = np.empty((2, len(poll.ks)), np.int64)
    stops, ks = by_stop[0], by_stop[1]
    lane, n_kept = 0, 0
    for parent in range(len(parents.tile)):
        inherited = parents.rows[parents.start[parent] : parents.stop[parent]]
        count = len(inherited)
        cast = parents.notes[parents.group[parent]]
        tiles = children[parents.tile[parent]]
        gather(poll.coordinates, inherited, columns)
        n_open = _list_open_stops(poll, squares.corners[tiles[0]], cast, stops, ks)
        k = ks[n_open - 1]
        for tile in tiles:
            if tile < 0:
                continue
            rows = lanes.rows[n_kept : n_kept + count]
            for i in range(unsigned(count)):
                rows[i] = inherited[i]
            measure(poll.metric, squares.centres[tile], columns, FROM_START, count, found)
            bring_nearest_forward(found, rows, count, min(k + 1, count))
            if squares.size > 1:
                widen(poll.metric, found, count, squares.radii[tile], near, far)
            else:  # In one pixel the order is certain, even among equal distances.
                for i in range(unsigned(count)):
                    near[i], far[i] = i, i
            n_possible = _keep_possible_voters(rows, near, far, k)
            own = Candidates(rows[:n_possible], near, far)

            for c in range(len(cast)):
                tally.sure[c] = tally.possible[c] = lanes.notes[lane, c] = cast[c]
                tally.first[c] = count  # Behind all candidates, until one of the class turns up.
            n_sure = _settle(poll, stops[:n_open], ks, own, tally, squares.corners[tile], squares.size)
            if n_sure >= 0:
                lanes.tile[lane], lanes.group[lane], lanes.start[lane] = tile, lane, n_kept
                n_kept += _hand_down(poll.labels, own, n_sure, tally.first, lanes.notes[lane])
                lanes.stop[lane] = n_kept
                lane += 1
    return lane
