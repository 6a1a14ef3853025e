"""KNN and WKNN: the k nearest points of any class vote."""

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.kernels.jit import inlined, kernel, unsigned
from nnlab.kernels.search import Nearest
from nnlab.kernels.tiles import DistanceBounds, Lanes


@inlined
def dudani_weight(d_j: float, d_1: float, d_k: float) -> float:
    return (d_k - d_j) / (d_k - d_1) if d_k > d_1 else 1.0


@kernel
def dudani_weights(distances: Floats, k: int, out: Floats) -> None:
    for q in range(len(distances)):
        for j in range(k):
            out[q, j] = dudani_weight(distances[q, j], distances[q, 0], distances[q, k - 1])


@kernel
def count_votes(nearest: Nearest, labels: Ints, ks: Ints, weighted: bool, scores: Floats, first_rank: Ints) -> None:
    """For each of the ascending ks and each query, score each class minus its votes.

    The rank of its nearest voter breaks ties. Equal votes go on from the count at the k before.
    """
    n_queries = unsigned(len(nearest.rows))
    row, n_counted = unsigned(0), 0
    for k in ks:
        for q in range(n_queries):
            for c in range(unsigned(scores.shape[1])):
                scores[row, c] = scores[row - n_queries, c] if n_counted else 0.0
                first_rank[row, c] = first_rank[row - n_queries, c] if n_counted else ks[-1]
            d_1, d_k = nearest.distances[q, 0], nearest.distances[q, k - 1]
            for j in range(k - 1, n_counted - 1, -1):
                c = unsigned(labels[unsigned(nearest.rows[q, unsigned(j)])])
                scores[row, c] -= dudani_weight(nearest.distances[q, j], d_1, d_k) if weighted else 1.0
                first_rank[row, c] = min(first_rank[row, c], j)
            row += unsigned(1)
        n_counted = 0 if weighted else k


@kernel
def bound_weights(lanes: Lanes, bounds: DistanceBounds, labels: Ints, k: int, low: Floats, high: Floats) -> None:
    """Bound each class's score under WKNN over each tile, without the divisor d_k − d₁ that all classes share.

    A class with no candidate cannot win, and is bounded by infinity.
    """
    for lane in range(len(lanes.tile)):
        tile, start, stop = unsigned(lanes.tile[lane]), unsigned(lanes.start[lane]), unsigned(lanes.stop[lane])
        near_k, far_k = bounds.near[lane, k - 1], bounds.far[lane, k - 1]
        for c in range(low.shape[1]):
            low[tile, c], high[tile, c] = 0.0, 0.0
        for i in range(start, stop):
            near, far = bounds.candidate_near[i], bounds.candidate_far[i]
            if near <= far_k:  # The others are candidates only for a larger k.
                c = unsigned(labels[unsigned(lanes.rows[i])])
                low[tile, c] -= max(far_k - near, 1e-300)
                high[tile, c] -= max(near_k - far, 0.0)
        for c in range(low.shape[1]):
            if low[tile, c] == 0:
                low[tile, c], high[tile, c] = np.inf, np.inf
