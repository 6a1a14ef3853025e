"""The linear map after which the Euclidean distance is the Mahalanobis distance of the training rows."""

from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats
from nnlab.errors import InputError
from nnlab.kernels.threads import blocks, on_all_cores
from nnlab.kernels.whitening import transform

LEAST_VARIANCE = 1e-12  # Of a direction, relative to the largest. Anything less is rounding.
KEPT_BITS = 44  # Of 53. Small whole numbers then multiply exactly, and their equal distances stay equal.


class Whitening(NamedTuple):
    """``matrix`` is features × directions in which the training rows vary."""

    origin: Floats
    matrix: Floats

    def apply(self, rows: Floats) -> Floats:
        out = np.zeros((len(rows), self.matrix.shape[1]))
        jobs = blocks(len(rows), item_bytes=0, item_work=self.matrix.size)
        on_all_cores(lambda block: transform(rows[block], self.origin, self.matrix, out[block]), jobs)
        return out


def _rounded(matrix: Floats) -> Floats:
    _, exponents = np.frexp(np.abs(matrix).max(axis=0))
    step = np.ldexp(1.0, exponents - KEPT_BITS)
    return np.rint(matrix / step) * step


def fit_whitening(X: Floats) -> Whitening:
    """``matrix @ matrix.T`` is the pseudo-inverse of the rows' covariance."""
    origin = X[0].copy()  # Measured from a row, a constant feature is exactly 0.
    deviations = X - origin
    if not deviations.any():
        raise InputError("Every feature is constant in the training rows, so Mahalanobis has nothing to measure.")
    # Features are brought to one size first, or one in small units would pass for rounding. Powers of 2 are exact.
    _, exponents = np.frexp(np.abs(deviations).max(axis=0))
    sizes = np.ldexp(1.0, exponents)[:, None]
    covariance = np.atleast_2d(np.cov(deviations.T / sizes))

    variances, directions = np.linalg.eigh(covariance)
    varies = variances > LEAST_VARIANCE * variances.max()
    directions = directions[:, varies]
    matrix = directions / np.sqrt(variances[varies]) / sizes
    if not varies.all():  # A query may lie off the space that the rows span. Only its part within that counts.
        basis, _ = np.linalg.qr(directions * sizes)
        matrix = basis @ (basis.T @ matrix)
    return Whitening(origin, np.ascontiguousarray(_rounded(matrix * sizes) / sizes))
