"""From features to the coordinates that ``distance`` measures. All arrays here are stored feature by feature."""

import numpy as np

from nnlab.arrays import Floats
from nnlab.kernels.distance import MASS, Metric, mass_between, measure
from nnlab.kernels.jit import FROM_START, helper, kernel, unsigned


@helper
def _unit_vectors(features: Floats, count: int, out: Floats) -> None:
    flag = len(features)
    for i in range(unsigned(count)):
        out[flag, i] = 0.0
    for f in range(flag):
        for i in range(unsigned(count)):
            out[flag, i] += features[f, i] * features[f, i]
    for f in range(flag):
        for i in range(unsigned(count)):
            out[f, i] = features[f, i] / np.sqrt(out[flag, i]) if out[flag, i] > 0 else 0.0
    for i in range(unsigned(count)):
        out[flag, i] = 0.0 if out[flag, i] > 0 else 1.0


@helper
def _count_below(ordered: Floats, value: float, or_equal: bool) -> int:
    first, length = 0, len(ordered)
    while length > 1:
        half = length // 2
        middle = ordered[first + half]
        first += half * ((middle < value) | (or_equal & (middle == value)))
        length -= half
    return first + ((ordered[first] < value) | (or_equal & (ordered[first] == value)))


@helper
def _ranks(training: Floats, features: Floats, count: int, out: Floats) -> None:
    for f in range(len(features)):
        ordered = training[f]
        for i in range(count):
            value = features[f, i]
            if i > 0 and value == features[f, i - 1]:
                out[2 * f, i], out[2 * f + 1, i] = out[2 * f, i - 1], out[2 * f + 1, i - 1]
                continue
            below = _count_below(ordered, value, False)
            seen = below < len(ordered) and ordered[below] == value
            out[2 * f, i] = below
            out[2 * f + 1, i] = _count_below(ordered, value, True) if seen else below


@helper
def embed(metric: Metric, training: Floats, features: Floats, count: int, out: Floats) -> None:
    """Cosine or mass coordinates of the first ``count`` points. ``training`` holds each feature's sorted values."""
    if metric.kind == MASS:
        _ranks(training, features, count, out)
    else:
        _unit_vectors(features, count, out)


@kernel
def embed_all(metric: Metric, training: Floats, features: Floats, out: Floats) -> None:
    embed(metric, training, features, features.shape[1], out)


@helper
def measure_pairs(metric: Metric, a: Floats, b: Floats, count: int, origin: Floats, out: Floats) -> None:
    """Distances from column i of a to column i of b, as those of their gaps from the origin. Overwrites a."""
    if metric.kind == MASS:
        for f in range(len(a) // 2):
            low, high, nominal = 2 * f, 2 * f + 1, f >= metric.n_ordered
            for i in range(unsigned(count)):
                a[high, i] = mass_between(a[low, i], a[high, i], b[low, i], b[high, i], nominal)
                a[low, i] = 0.0
    else:
        flag = len(a) - 1
        for f in range(flag):
            for i in range(unsigned(count)):
                a[f, i] -= b[f, i]
        for i in range(unsigned(count)):
            a[flag, i] += b[flag, i]
    measure(metric, origin, a, FROM_START, count, out)


@kernel
def paired_distances(metric: Metric, a: Floats, b: Floats, origin: Floats, out: Floats) -> None:
    measure_pairs(metric, a, b, len(out), origin, out)
