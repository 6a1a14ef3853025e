"""How far the tests on all distances can change across a tile of a map, in which each distance moves by ± radius.

The bounds are on numbers that order the classes as their p-values do.
"""

import numpy as np

from nnlab.arrays import Floats
from nnlab.kernels import two_sample
from nnlab.rules.p_values import log_p
from nnlab.rules.scores import Bounds
from nnlab.rules.training import TrainingSet

ROUNDING = 1e-12  # Of the largest distance.
MARGIN = 1e-6  # Statistics that are closer than this may give tied p-values.


def _by_ranks(training: TrainingSet, centres: Floats, radii: Floats, test: int) -> Bounds:
    """The statistic where the class is as near as it can be and the rest as far, and the other way round."""
    distances, rows = training.sort_all(centres)
    labels = training.labels.take(rows)
    gaps = 2 * radii + ROUNDING * distances[:, -1] + np.finfo(float).tiny
    nearest, farthest = np.empty((2, len(centres), len(training.classes)))
    two_sample.shifted_statistics(distances, labels, training.counts, -gaps, test, nearest)
    two_sample.shifted_statistics(distances, labels, training.counts, gaps, test, farthest)
    return nearest, farthest


def rank_sum_bounds(training: TrainingSet, centres: Floats, radii: Floats) -> Bounds:
    """On z. Ties among the distances would multiply every class's z by the same number."""
    low, high = _by_ranks(training, centres, radii, two_sample.RANKSUM)
    return low - MARGIN, high + MARGIN


def kolmogorov_bounds(training: TrainingSet, centres: Floats, radii: Floats) -> Bounds:
    most, least = _by_ranks(training, centres, radii, two_sample.KOLMOGOROV)
    sizes = (training.counts, len(training.labels) - training.counts)
    return log_p("ks", most + MARGIN, *sizes), log_p("ks", np.maximum(least - MARGIN, 0), *sizes)


def student_bounds(training: TrainingSet, centres: Floats, radii: Floats) -> Bounds:
    """On the correlation between distance and being of the class, which grows with t.

    It is the gap between the two means over the spread of all distances. The spread is the same for every class, so
    it is left out.
    """
    distances = training.fitted_metric.distances(centres, training.columns)
    to_class = np.column_stack([distances[:, rows].sum(axis=1) for rows in training.members])
    to_rest = distances.sum(axis=1, keepdims=True) - to_class
    a = training.counts
    b = len(training.labels) - a
    gap = to_class / a - to_rest / b
    slack = (2 * radii + MARGIN * distances.max(axis=1))[:, None]
    return (gap - slack) * np.sqrt(a * b), (gap + slack) * np.sqrt(a * b)


BOUNDS_BY_TEST = {"ranksum": rank_sum_bounds, "ks": kolmogorov_bounds, "t": student_bounds}
