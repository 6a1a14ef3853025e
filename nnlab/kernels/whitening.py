"""Rows times a matrix, for the Mahalanobis distance.

BLAS adds in an order that depends on how many rows it is given, so equal rows could come out a little unequal.
"""

from nnlab.arrays import Floats
from nnlab.kernels.jit import kernel, unsigned


@kernel
def transform(rows: Floats, origin: Floats, matrix: Floats, out: Floats) -> None:
    """(rows − origin) · matrix, added to ``out``."""
    for i in range(len(rows)):
        for f in range(len(origin)):
            value = rows[i, f] - origin[f]
            for direction in range(unsigned(matrix.shape[1])):
                out[i, direction] += value * matrix[f, direction]
