"""The densities of the sets that scatter each class around a curve."""

from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist
from sklearn.utils import gen_batches

from nnlab.arrays import Floats, Ints
from nnlab.data.shapes import moon_curves, ring_curve

SPACING = 1.0  # Between the points that stand for a curve, in units of the noise. Their sum is then smooth.
LEAST_POINTS = 24
MAX_POINTS = 200  # On all curves together. With less noise than these can cover, the density counts as unknown.
ROWS_AT_A_TIME = 2_000


class AroundCurves(NamedTuple):
    """Each class is a mixture of round Gaussians, whose ``centres`` (classes × points × features) lie on its curve."""

    centres: Floats
    noise: float
    features: Ints

    def only(self, columns: Ints | list[int]) -> "AroundCurves":
        """The same classes, in these columns alone."""
        return AroundCurves(self.centres[:, :, columns], self.noise, self.features[columns])

    def log_densities(self, X: Floats) -> Floats:
        """Rows × classes."""
        logs = np.empty((len(X), len(self.centres)))
        for rows in gen_batches(len(X), ROWS_AT_A_TIME):
            for number, centres in enumerate(self.centres):
                exponents = cdist(centres, X[rows], "sqeuclidean") / (-2 * self.noise**2)
                largest = exponents.max(axis=0)  # Taken out, or far from the curve every term would be 0.
                logs[rows, number] = largest + np.log(np.exp(exponents - largest).mean(axis=0))
        return logs - X.shape[1] / 2 * np.log(2 * np.pi * self.noise**2)


def _even_shares(length: float, noise: float, n_curves: int) -> Floats | None:
    if n_curves * length > MAX_POINTS * SPACING * noise:
        return None
    n_points = max(int(np.ceil(length / (SPACING * noise))), LEAST_POINTS)
    return (np.arange(n_points) + 0.5) / n_points


def moons(noise: float) -> AroundCurves | None:
    shares = _even_shares(np.pi, noise, n_curves=2)
    if shares is None:
        return None
    return AroundCurves(np.array(moon_curves(shares, shares)), noise, features=np.arange(2))


def circles(noise: float, n_classes: int) -> AroundCurves | None:
    shares = _even_shares(2 * np.pi, noise, n_classes)
    if shares is None:
        return None
    centres = [ring_curve(ring, n_classes, shares) for ring in range(n_classes)]
    return AroundCurves(np.array(centres), noise, features=np.arange(2))
