"""Hart's condensing, which goes through the rows one at a time."""

import numpy as np

from nnlab.arrays import Bools, Floats, Ints
from nnlab.kernels.distance import RUN, Metric, measure
from nnlab.kernels.jit import kernel
from nnlab.kernels.search import Nearest, offer


@kernel
def condense(metric: Metric, coordinates: Floats, labels: Ints, order: Ints, nearest: Nearest, is_kept: Bools) -> None:
    """Keep each row that 1-NN on the kept rows gets wrong, until a whole pass keeps none.

    ``nearest`` remembers each row's nearest kept row, so a later pass measures only to those kept since.
    """
    columns = np.empty((coordinates.shape[1], len(order)))  # Of the kept rows.
    kept_rows = np.empty(len(order), np.int32)
    found = np.empty(len(order))
    n_measured = np.zeros(len(order), np.int64)
    n_kept = 0
    n_before_pass = -1
    while n_kept > n_before_pass:
        n_before_pass = n_kept
        for row in order:
            if is_kept[row]:
                continue
            for start in range(n_measured[row], n_kept, RUN):
                stop = min(start + RUN, n_kept)
                measure(metric, coordinates[row], columns, start, stop, found)
                offer(found, kept_rows, start, stop, nearest.distances[row], nearest.rows[row])
            n_measured[row] = n_kept
            if n_kept == 0 or labels[nearest.rows[row, 0]] != labels[row]:
                for f in range(len(columns)):
                    columns[f, n_kept] = coordinates[row, f]
                kept_rows[n_kept] = row
                is_kept[row] = True
                n_kept += 1
