"""From a table of scores to winners: the smallest score wins."""

import numpy as np

from nnlab.arrays import Bools, Floats, Ints
from nnlab.kernels.jit import brief_kernel, inlined, kernel, smaller

TOLERANCE = 1e-12  # Scores that differ by no more than this share of the best are tied.
SAFE_MARGIN = 1e-9  # Far more than rounding and the tolerance can close.


@inlined
def is_tied(score: float, best: float) -> bool:
    return score == best or score - best <= TOLERANCE * abs(best)


@kernel
def decide(scores: Floats, nearness: Ints, winner: Ints, tied: Bools) -> None:
    """Of equal scores, that with the least ``nearness`` wins. With no rows in ``nearness``, ties are only marked."""
    for q in range(len(scores)):
        best, leader = scores[q, 0], 0
        for c in range(1, scores.shape[1]):
            leader = c if scores[q, c] < best else leader
            best = smaller(best, scores[q, c])
        equals = 0
        for c in range(scores.shape[1]):
            equals += is_tied(scores[q, c], best)
        if equals > 1 and len(nearness):
            for c in range(scores.shape[1]):
                if is_tied(scores[q, c], best) and nearness[q, c] < nearness[q, leader]:
                    leader = c
        winner[q], tied[q] = leader, equals > 1


@brief_kernel
def find_contenders(low: Floats, high: Floats, contends: Bools, sole_winner: Ints) -> None:
    """From bounds on the scores in each tile: the classes that may win there, and the winner (−1 if several may)."""
    for tile in range(len(low)):
        best = np.inf
        for c in range(low.shape[1]):
            best = smaller(best, high[tile, c])
        count = 0
        for c in range(low.shape[1]):
            contends[tile, c] = low[tile, c] <= best + SAFE_MARGIN * abs(best)
            if contends[tile, c]:
                count += 1
                sole_winner[tile] = c
        if count > 1:
            sole_winner[tile] = -1
