"""The hypersphere rules' corrected distances, each as a line in the distance s, so that a tile can bound it."""

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.kernels.jit import brief_kernel, kernel, smaller, unsigned
from nnlab.kernels.search import Correction, corrected
from nnlab.kernels.tiles import DistanceBounds, Lanes

DAMPING_POWERS = {"none": None, "linear": 1.0, "square": 2.0, "sqrt": 0.5}


def floored(divisors: Floats, radii: Floats) -> Floats:
    """A point that coincides with another class has radius 0; its score must still be finite."""
    return np.maximum(divisors, 1e-12 * radii.max() or 1.0)


def adaptive(r: Floats) -> Correction:
    """s / r"""
    return Correction(1 / floored(r, r), np.zeros_like(r))


def hypersphere(r: Floats, g: float) -> Correction:
    """s − g·r/2"""
    return Correction(np.ones_like(r), -g * r / 2)


def log_hypersphere(r: Floats, g: float) -> Correction:
    """s / r^(g/2), whose logarithm is log s − g·(log r)/2"""
    return Correction(floored(r, r) ** (-g / 2), np.zeros_like(r))


def damping_term(lam: float, damping: str) -> float:
    """δ"""
    power = DAMPING_POWERS[damping]
    return 0.0 if power is None else lam**power


def blend(r: Floats, lam: float, damping: str) -> Correction:
    """(1 − λ)·s/(r + δ) + λ·(s − r)"""
    return Correction((1 - lam) / floored(r + damping_term(lam, damping), r) + lam, -lam * r)


@kernel
def class_minima(s: Floats, correction: Correction, labels: Ints, scores: Floats) -> None:
    """Each class's least corrected distance, from distances points × queries into scores classes × queries."""
    for i in range(len(s)):
        c = labels[i]
        for q in range(unsigned(s.shape[1])):
            scores[c, q] = smaller(corrected(correction, i, s[i, q]), scores[c, q])


@brief_kernel
def bound_spheres(lanes: Lanes, bounds: DistanceBounds, low: Floats, high: Floats) -> None:
    """A class's score is its nearest corrected distance, so the search's own bounds are the score's."""
    for tile in range(len(low)):
        for c in range(low.shape[1]):
            low[tile, c], high[tile, c] = np.inf, np.inf
    for lane in range(len(lanes.tile)):
        tile, c = lanes.tile[lane], lanes.group[lane]
        low[tile, c], high[tile, c] = bounds.near[lane, 0], bounds.far[lane, 0]
