"""The quadtree of a map: hand down to each tile only the training points that can still be neighbours in it.

A *lane* is one search in one tile: for the k nearest of one class or, in group 0, of any class. A point at
distance d from the tile's centre is within d ± radius of every pixel, by the triangle inequality.
"""

from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.kernels.distance import COSINE, Metric, measure
from nnlab.kernels.jit import helper, inlined, kernel, larger, smaller, stored_whole, unsigned
from nnlab.kernels.numba_workarounds import FROM_START
from nnlab.kernels.search import Correction, Nearest, corrected, is_nearer

OPEN = -1  # In place of a winner that is not yet known.
ROUNDING = 1e-12  # Bounds are widened by this share, so that rounding cannot break them.


class Lanes(NamedTuple):
    """Lane l has the candidates rows[start[l] : stop[l]]."""

    tile: Ints
    group: Ints
    start: Ints
    stop: Ints
    rows: Ints


class NotedLanes(NamedTuple):
    """Lanes for the nearest of any class. Lane l hands down the numbers notes[group[l]] with its candidates."""

    tile: Ints
    group: Ints
    start: Ints
    stop: Ints
    rows: Ints
    notes: Ints


class DistanceBounds(NamedTuple):
    """How near and how far, anywhere in its tile, a lane's j-th neighbour and each of its candidates can be."""

    near: Floats  # Lanes × k
    far: Floats
    candidate_near: Floats
    candidate_far: Floats


class TrainingPoints(NamedTuple):
    metric: Metric
    coordinates: Floats
    correction: Correction


@inlined
def most_candidates(lanes: Lanes | NotedLanes) -> int:
    """In any one lane, and at least 1."""
    most = 1
    for lane in range(len(lanes.tile)):
        most = max(most, lanes.stop[lane] - lanes.start[lane])
    return most


@helper
def gather(coordinates: Floats, rows: Ints, columns: Floats) -> None:
    for i in range(unsigned(len(rows))):
        for f in range(unsigned(len(columns))):
            columns[f, i] = coordinates[unsigned(rows[i]), f]


@helper
def widen(metric: Metric, found: Floats, count: int, radius: float, near: Floats, far: Floats) -> None:
    """From distances to a tile's centre, the least and the greatest distances to any of its pixels."""
    # The triangle inequality holds for this power of the dissimilarity.
    power = 0.5 if metric.kind == COSINE else min(metric.p, 1.0)
    if power == 1:
        for i in range(unsigned(count)):
            slack = radius + ROUNDING * (found[i] + radius)
            near[i], far[i] = larger(found[i] - slack, 0.0), found[i] + slack
    elif power == 0.5:
        unit_length = 1.0 if metric.kind == COSINE else 0.0  # Unit vectors are rounded too, however close they lie.
        for i in range(unsigned(count)):
            centre = np.sqrt(found[i])
            slack = np.sqrt(radius) + ROUNDING * (centre + unit_length + np.sqrt(radius))
            near[i], far[i] = max(centre - slack, 0.0) ** 2, (centre + slack) ** 2
    else:
        for i in range(count):
            centre = found[i] ** power
            slack = radius**power + ROUNDING * (centre + radius**power)
            near[i], far[i] = max(centre - slack, 0.0) ** (1 / power), (centre + slack) ** (1 / power)


@helper
def keep_smallest(values: Floats, count: int, out: Floats) -> None:
    """The smallest of the first ``count`` values in ascending order, then infinity."""
    for j in range(len(out)):
        out[j] = np.inf
    last = len(out) - 1
    for i in range(count):
        value = values[i]
        if value < out[last]:
            for j in range(min(i, last), 0, -1):
                out[unsigned(j)] = smaller(out[unsigned(j)], larger(out[unsigned(j - 1)], value))
            out[0] = smaller(out[0], value)


@kernel
def narrow(
    training: TrainingPoints,
    parents: Lanes,
    children: Ints,
    centres: Floats,
    radii: Floats,
    lanes: Lanes,
    bounds: DistanceBounds,
) -> int:
    """Give each child of each parent lane its candidates, and return the number of new lanes.

    ``children`` holds, for each parent tile, the numbers of its children, padded with −1.
    """
    metric, correction, k = training.metric, training.correction, bounds.far.shape[1]
    max_candidates = max(most_candidates(parents), k)
    columns, scratch = np.empty((centres.shape[1], max_candidates)), np.empty((4, max_candidates))
    found, near, far, ordered = scratch[0], scratch[1], scratch[2], scratch[3, :k]
    lane, kept = 0, 0
    for parent in range(len(parents.tile)):
        start = parents.start[parent]
        count = parents.stop[parent] - start
        gather(training.coordinates, parents.rows[start : start + count], columns)
        for tile in children[parents.tile[parent]]:
            if tile < 0:
                continue
            measure(metric, centres[tile], columns, FROM_START, count, found)
            widen(metric, found, count, radii[tile], near, far)
            if len(correction.slope):  # A sphere rule, whose k is 1.
                least_near = least_far = np.inf
                for i in range(unsigned(count)):
                    row = unsigned(parents.rows[unsigned(start) + i])
                    near[i], far[i] = corrected(correction, row, near[i]), corrected(correction, row, far[i])
                    least_near, least_far = smaller(least_near, near[i]), smaller(least_far, far[i])
                bounds.near[lane, 0], bounds.far[lane, 0] = least_near, least_far
            else:  # Both bounds grow with the distance, so one selection serves them.
                keep_smallest(found, count, ordered)
                widen(metric, ordered, k, radii[tile], bounds.near[lane], bounds.far[lane])
                for j in range(count, k):
                    bounds.near[lane, j] = np.inf
            lanes.tile[lane], lanes.group[lane], lanes.start[lane] = tile, parents.group[parent], kept
            limit = bounds.far[lane, k - 1]
            for i in range(count):
                place = unsigned(kept)
                lanes.rows[place] = parents.rows[start + i]
                bounds.candidate_near[place], bounds.candidate_far[place] = near[i], far[i]
                kept += near[i] <= limit
            lanes.stop[lane] = kept
            lane += 1
    return lane


@inlined
def bring_nearest_forward(distances: Floats, order: Ints, count: int, k: int) -> None:
    """Sort the k nearest to the front. It is quick if the order comes from a place nearby, as little then moves.

    ``order`` holds the candidates' rows, or numbers that rise with those. They break ties.
    """
    for i in range(1, count):
        here, j = unsigned(i), min(i, k) - 1
        distance, candidate = distances[here], order[here]
        if distance > distances[unsigned(j)] or not is_nearer(distance, candidate, distances[j], order[j]):
            continue
        distances[here], order[here] = distances[j], order[j]
        while j > 0 and is_nearer(distance, candidate, distances[unsigned(j - 1)], order[unsigned(j - 1)]):
            distances[unsigned(j)], order[unsigned(j)] = distances[unsigned(j - 1)], order[unsigned(j - 1)]
            j -= 1
        distances[unsigned(j)], order[unsigned(j)] = distance, candidate


@inlined
def _swap_if_nearer(found: Nearest, ahead: int, behind: int) -> bool:
    """In every pixel at once, put the nearer of two points ahead. Returns whether that changed any."""
    distances, rows = found
    n_swaps = 0
    for pixel in range(unsigned(distances.shape[1])):
        first, second = distances[ahead, pixel], distances[behind, pixel]
        first_row, second_row = rows[ahead, pixel], rows[behind, pixel]
        swaps = is_nearer(second, second_row, first, first_row)
        distances[ahead, pixel] = stored_whole(smaller(second, first))
        distances[behind, pixel] = larger(second, first)
        rows[ahead, pixel] = second_row if swaps else first_row
        rows[behind, pixel] = first_row if swaps else second_row
        n_swaps += 1 if swaps else 0
    return n_swaps > 0


@helper
def _sort_in_all_pixels(found: Nearest, order: Ints, count: int, k: int) -> None:
    """An insertion sort, after which line ``order[j]`` holds each pixel's j-th neighbour. ``found`` is lines × pixels.

    The pixels go in step, and so have no branches of their own to mispredict. Little moves if the order is near right.
    """
    for i in range(1, count):
        behind = order[i]
        for j in range(min(i, k) - 1, -1, -1):
            if not _swap_if_nearer(found, order[j], behind):
                break
            behind = order[j]


@kernel
def search_pixels(training: TrainingPoints, lanes: Lanes, pixels: Floats, size: int, out: Nearest) -> None:
    """Search each lane's candidates from each of its tile's size × size pixels, which are columns of ``pixels``."""
    k = out.rows.shape[1]
    area = size * size
    middle = size // 2 * size + size // 2
    max_candidates = most_candidates(lanes)
    columns = np.empty((len(pixels), area))
    found = Nearest(np.empty((max_candidates, area)), np.empty((max_candidates, area), np.int32))
    from_middle, order = np.empty(max_candidates), np.empty(max_candidates, np.uint32)
    for lane in range(len(lanes.tile)):
        rows = lanes.rows[lanes.start[lane] : lanes.stop[lane]]
        first = unsigned(lanes.tile[lane] * area)
        for f in range(len(pixels)):
            for pixel in range(unsigned(area)):
                columns[f, pixel] = pixels[f, first + pixel]
        for i in range(len(rows)):
            row = rows[i]
            distances = found.distances[i]
            measure(training.metric, training.coordinates[row], columns, FROM_START, area, distances)
            if len(training.correction.slope):
                for pixel in range(unsigned(area)):
                    distances[pixel] = corrected(training.correction, row, distances[pixel])
            for pixel in range(unsigned(area)):
                found.rows[i, pixel] = row
            from_middle[i] = distances[middle]
            order[i] = i

        bring_nearest_forward(from_middle, order, len(rows), k)
        _sort_in_all_pixels(found, order, len(rows), k)
        offset = unsigned(lane * area)
        for j in range(unsigned(min(k, len(rows)))):
            line = order[j]
            for pixel in range(unsigned(area)):
                out.distances[offset + pixel, j] = found.distances[line, pixel]
                out.rows[offset + pixel, j] = found.rows[line, pixel]
        for j in range(len(rows), k):
            for pixel in range(unsigned(area)):
                out.distances[offset + pixel, j], out.rows[offset + pixel, j] = np.inf, 0
