"""The hypersphere rules' corrected distances, each as a line in the distance s, so that a tile can bound it."""

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.kernels.jit import brief_kernel, kernel, smaller, stored_whole, unsigned
from nnlab.kernels.search import Correction, corrected
from nnlab.kernels.tiles import DistanceBounds, Lanes

FLOOR = 1e-12  # Of the largest radius.
DAMPING_POWERS = {"none": None, "linear": 1.0, "square": 2.0, "sqrt": 0.5}


def floored(divisors: Floats, radii: Floats) -> Floats:
    """A point that coincides with another class has radius 0; its score must still be finite."""
    return np.maximum(divisors, FLOOR * radii.max() or 1.0)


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
def class_minima(s: Floats, rows: Ints, labels: Ints, lines: Correction, scores: Floats) -> None:
    """Each class's least corrected distance under several rules. ``lines`` are training rows × rules.

    ``s`` is queries × ``rows``, which have the largest spheres first. A point can then matter only if it is nearer
    than all before it in its class, and few are. ``scores`` is rules × queries × classes.
    """
    n_rules, _, n_classes = scores.shape
    nearest, least = np.empty(n_classes), np.empty((n_classes, n_rules))
    for q in range(len(s)):
        for c in range(n_classes):
            nearest[c] = np.inf
            for rule in range(unsigned(n_rules)):
                least[c, rule] = np.inf
        for i in range(unsigned(len(rows))):
            row = unsigned(rows[i])
            c, distance = unsigned(labels[row]), s[q, i]
            if distance < nearest[c]:
                nearest[c] = distance
                line = Correction(lines.slope[row], lines.offset[row])
                for rule in range(unsigned(n_rules)):
                    least[c, rule] = stored_whole(smaller(corrected(line, rule, distance), least[c, rule]))
        for c in range(unsigned(n_classes)):
            for rule in range(unsigned(n_rules)):
                scores[rule, q, c] = least[c, rule]


@brief_kernel
def bound_spheres(lanes: Lanes, bounds: DistanceBounds, low: Floats, high: Floats) -> None:
    """A class's score is its nearest corrected distance, so the search's own bounds are the score's."""
    for tile in range(len(low)):
        for c in range(low.shape[1]):
            low[tile, c], high[tile, c] = np.inf, np.inf
    for lane in range(len(lanes.tile)):
        tile, c = lanes.tile[lane], lanes.group[lane]
        low[tile, c], high[tile, c] = bounds.near[lane, 0], bounds.far[lane, 0]
