"""Pseudo neighbours: averages of a class's nearest points, and the score Σ d(query, z_j)/j.

A *lane* is one query with one class. Lanes are the last axis everywhere, so that each loop vectorises over
them. The distance to a pseudo neighbour that a short class cannot build is infinity.
"""

from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.kernels.coordinates import embed, measure_pairs
from nnlab.kernels.decision import SAFE_MARGIN
from nnlab.kernels.distance import MINKOWSKI, Metric, measure
from nnlab.kernels.jit import helper, inlined, kernel, larger, smaller, unsigned
from nnlab.kernels.numba_workarounds import FROM_START
from nnlab.kernels.search import Nearest
from nnlab.kernels.tiles import Lanes, keep_smallest, most_candidates

BLOCK = 96  # Lanes at a time. Not a power of two, at which rows would evict each other from the cache.


class Averaging(NamedTuple):
    """The neighbours to average: lane l searched from queries[:, query[l]] and found nearest[l]."""

    metric: Metric
    sorted_features: Floats  # For ``embed``.
    features: Floats  # Of the training rows.
    queries: Floats
    query: Ints
    nearest: Nearest


class Scratch(NamedTuple):
    """Working arrays for one block of lanes."""

    x: Floats  # Rank × feature × lane. Under Minkowski, seen from the query, so that large offsets cancel first.
    z: Floats  # Feature × lane: the pseudo neighbour being built.
    total: Floats  # Feature × lane: the running sum behind a mean.
    embedded_z: Floats
    embedded_query: Floats
    origin: Floats  # Zeros.
    found: Floats  # Each lane's distance to z.
    n_neighbors: Ints  # Below k in the lanes of a short class.

    @classmethod
    def sized(cls, k: int, n_features: int, n_coordinates: int) -> Scratch:
        width = BLOCK if k * n_features < 2_000 else BLOCK // 3  # So that ``x`` stays in the cache.
        z, total = np.empty((2, n_features, width))
        embedded_z, embedded_query = np.empty((2, n_coordinates, width))
        x = np.empty((k, n_features, width))
        n_neighbors = np.empty(width, np.int64)
        return cls(x, z, total, embedded_z, embedded_query, np.zeros(n_coordinates), np.empty(width), n_neighbors)


@helper
def _load(job: Averaging, first: int, width: int, scratch: Scratch) -> None:
    """Copy the neighbours and the queries of ``width`` lanes, from lane ``first`` on, into the scratch arrays."""
    k, n_features = scratch.x.shape[:2]
    is_norm = job.metric.kind == MINKOWSKI
    offset = unsigned(first)
    for lane in range(unsigned(width)):
        count = k
        while job.nearest.distances[offset + lane, count - 1] == np.inf and count > 1:
            count -= 1
        scratch.n_neighbors[lane] = count
    for f in range(unsigned(n_features)):
        for lane in range(unsigned(width)):
            scratch.z[f, lane] = job.queries[f, unsigned(job.query[offset + lane])]
        for j in range(unsigned(k)):
            for lane in range(unsigned(width)):
                row = unsigned(job.nearest.rows[offset + lane, j])
                scratch.x[j, f, lane] = job.features[row, f] - (scratch.z[f, lane] if is_norm else 0.0)
    if not is_norm:
        embed(job.metric, job.sorted_features, scratch.z, width, scratch.embedded_query)


@inlined
def _measure_z(job: Averaging, scratch: Scratch, needs: int, first: int, width: int, out: Floats) -> None:
    """Write d(query, z) for each lane that has the ``needs`` neighbours which z was built from."""
    if job.metric.kind == MINKOWSKI:
        measure(job.metric, scratch.origin, scratch.z, FROM_START, width, scratch.found)
    else:
        embed(job.metric, job.sorted_features, scratch.z, width, scratch.embedded_z)
        measure_pairs(job.metric, scratch.embedded_z, scratch.embedded_query, width, scratch.origin, scratch.found)
    offset = unsigned(first)
    for lane in range(unsigned(width)):
        distance = scratch.found[lane]
        out[offset + lane] = distance if scratch.n_neighbors[lane] >= needs else np.inf


@kernel
def running_mean_distances(job: Averaging, scratch: Scratch, out: Floats) -> None:
    """out[j] = d(query, z_j), where z_j is the mean of x₁ … x_j."""
    x, z, total = scratch.x, scratch.z, scratch.total
    for first in range(0, len(job.query), len(scratch.found)):
        width = min(len(scratch.found), len(job.query) - first)
        _load(job, first, width, scratch)
        for j in range(len(x)):
            for f in range(len(z)):
                for lane in range(unsigned(width)):  # Summed as steps from x₁, the mean of equal values is exact.
                    total[f, lane] = (total[f, lane] if j else 0.0) + (x[j, f, lane] - x[0, f, lane])
                for lane in range(unsigned(width)):
                    z[f, lane] = x[0, f, lane] + total[f, lane] / (j + 1)
            _measure_z(job, scratch, j + 1, first, width, out[j])


@kernel
def midpoint_distances(job: Averaging, scratch: Scratch, out: Floats) -> None:
    """d(query, (x_a + x_b)/2) for the pairs in the order 12, 13, 23, 14 …, so that a smaller k is a prefix."""
    x, z = scratch.x, scratch.z
    for first in range(0, len(job.query), len(scratch.found)):
        width = min(len(scratch.found), len(job.query) - first)
        _load(job, first, width, scratch)
        pair = 0
        for b in range(1, len(x)):
            for a in range(b):
                for f in range(len(z)):
                    for lane in range(unsigned(width)):
                        z[f, lane] = (x[a, f, lane] + x[b, f, lane]) / 2
                _measure_z(job, scratch, b + 1, first, width, out[pair])
                pair += 1


@kernel
def keep_nearest(distances: Floats, n_earlier: int, nearest: Floats) -> None:
    """Add distances to each lane's smallest, which ``nearest`` holds in ascending order from ``n_earlier`` others.

    This is an insertion sort of many lanes at once, which takes two distances at a time.
    """
    best = np.empty((len(nearest) + 2, BLOCK))
    less, more = np.empty(BLOCK), np.empty(BLOCK)
    for first in range(0, nearest.shape[1], BLOCK):
        offset, width = unsigned(first), unsigned(min(BLOCK, nearest.shape[1] - first))
        for lane in range(width):
            best[0, lane], best[1, lane] = -np.inf, -np.inf  # Two stops, which no distance moves past.
        for j in range(len(nearest)):
            for lane in range(width):
                best[j + 2, lane] = nearest[j, offset + lane] if j < n_earlier else np.inf
        for i in range(0, len(distances), 2):
            for lane in range(width):
                one = distances[i, offset + lane]
                other = distances[i + 1, offset + lane] if i + 1 < len(distances) else np.inf
                less[lane], more[lane] = smaller(one, other), larger(one, other)
            for j in range(min(n_earlier + i + 3, len(best) - 1), 1, -1):
                place, one_ahead, two_ahead = unsigned(j), unsigned(j - 1), unsigned(j - 2)
                n_moving_on = 0
                for lane in range(width):
                    after_one = larger(best[one_ahead, lane], less[lane])
                    after_both = larger(best[two_ahead, lane], more[lane])
                    best[place, lane] = smaller(smaller(best[place, lane], after_one), after_both)
                    n_moving_on += less[lane] < best[one_ahead, lane]
                if n_moving_on == 0:
                    break
        for j in range(len(nearest)):
            for lane in range(width):
                nearest[j, offset + lane] = best[j + 2, lane]


@kernel
def weighted_sum(distances: Floats, out: Floats) -> None:
    """Σ d_j / j over the K rows. A lane with only m of them is scaled up by H_K / H_m."""
    full = 0.0
    for lane in range(unsigned(len(out))):
        out[lane] = 0.0
    for j in range(len(distances)):
        full += 1 / (j + 1)
        for lane in range(unsigned(len(out))):
            out[lane] += distances[j, lane] / (j + 1)
    for lane in range(len(out)):
        if out[lane] == np.inf:
            total, partial, j = 0.0, 0.0, 0
            while j < len(distances) and distances[j, lane] < np.inf:
                total += distances[j, lane] / (j + 1)
                partial += 1 / (j + 1)
                j += 1
            out[lane] = total * full / partial


@kernel
def harmonic_mean(distances: Floats, out: Floats) -> None:
    """m / Σ 1/d_j over each lane's m distances."""
    for lane in range(len(out)):
        m, inverses = 0, 0.0
        for j in range(len(distances)):
            m += distances[j, lane] < np.inf
            inverses += 1 / distances[j, lane]
        out[lane] = m / inverses


@inlined
def _dual_norm_bound(direction: Floats, p: float) -> float:
    """The most that direction · v can be for a v of p-norm 1. Exact at p = 1, 2 and ∞, and otherwise above it."""
    total = 0.0
    if p == 1:
        for f in range(len(direction)):
            total = max(total, abs(direction[f]))
        return total
    if p == np.inf:
        for f in range(len(direction)):
            total += abs(direction[f])
        return total
    for f in range(len(direction)):
        total += direction[f] ** 2
    return np.sqrt(total) * len(direction) ** max(0.5 - 1 / p, 0.0)


@kernel
def depths(p: float, features: Floats, centres: Floats, radii: Floats, lanes: Lanes, out: Floats) -> None:
    """How far each lane's k shallowest candidates lie beyond its tile, along the direction from the tile to them all.

    Depth is linear and never above the p-norm, so an average of points is at least as far as the same average of
    these depths. All are 0 where a candidate lies on the near side, since averaging could then cancel.
    """
    max_candidates = most_candidates(lanes)
    direction, depth = np.empty(centres.shape[1]), np.empty(max_candidates)
    for lane in range(len(lanes.tile)):
        tile, start, count = lanes.tile[lane], lanes.start[lane], lanes.stop[lane] - lanes.start[lane]
        for f in range(len(direction)):
            direction[f] = 0.0
            for i in range(count):
                direction[f] += features[lanes.rows[start + i], f] - centres[tile, f]
        length = _dual_norm_bound(direction, p)
        for i in range(count):
            along = 0.0
            for f in range(len(direction)):
                along += direction[f] * (features[lanes.rows[start + i], f] - centres[tile, f])
            depth[i] = along / length * (1 - SAFE_MARGIN) - radii[tile] if length > 0 else 0.0
        keep_smallest(depth, count, out[lane])
        if out[lane, 0] <= 0:
            for j in range(min(count, out.shape[1])):
                out[lane, j] = 0.0
