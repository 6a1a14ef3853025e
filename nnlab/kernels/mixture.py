"""The density of a mixture of many round Gaussians, of which only the near ones count."""

import numpy as np

from nnlab.arrays import Floats
from nnlab.kernels.jit import inlined, kernel, smaller

NEGLIGIBLE = 20.0  # A term is left out if its logarithm lies this far below the largest one's.


@inlined
def _squared_distance(X: Floats, row: int, centres: Floats, centre: int) -> float:
    total = 0.0
    for f in range(X.shape[1]):
        total += (X[row, f] - centres[centre, f]) ** 2
    return total


@kernel
def log_sums(X: Floats, centres: Floats, run: int, run_radius: float, out: Floats) -> None:
    """For each row, log Σ exp(−d²/2) over its distances d to the centres.

    The centres come in runs of equal length. None lies further than ``run_radius`` from the middle one of its run.
    """
    to_middles = np.empty(len(centres) // run)
    for row in range(len(X)):
        least = np.inf  # Of the squared distances so far. Terms are relative to it, or far away all would be 0.
        for number in range(len(to_middles)):
            to_middles[number] = _squared_distance(X, row, centres, number * run + run // 2)
            least = smaller(least, to_middles[number])
        reach = (np.sqrt(least + 2 * NEGLIGIBLE) + run_radius) ** 2

        total = 0.0
        for number in range(len(to_middles)):
            if to_middles[number] > reach:
                continue
            for centre in range(number * run, (number + 1) * run):
                squared = _squared_distance(X, row, centres, centre)
                if squared < least:
                    total = total * np.exp((squared - least) / 2) + 1
                    least = squared
                elif squared <= least + 2 * NEGLIGIBLE:
                    total += np.exp((least - squared) / 2)
        out[row] = np.log(total) - least / 2
