"""From features to the coordinates that ``distance`` measures. All arrays here are stored feature by feature."""

import numpy as np

from nnlab.arrays import Floats
from nnlab.kernels.distance import MASS, Metric, mass_between, measure
from nnlab.kernels.jit import helper, inlined, kernel, unsigned
from nnlab.kernels.numba_workarounds import FROM_START


@helper
def _unit_vectors(features: Floats, count: int, out: Floats) -> None:
    """Scale each point to length 1. The extra last row of ``out`` holds squared lengths, then flags zero vectors."""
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


@inlined
def _end_of_equals(ordered: Floats, place: int, value: float) -> int:
    """The first place from here on whose value is greater, found in doubling and then halving steps."""
    step = 1
    while place + step <= len(ordered) and ordered[unsigned(place + step - 1)] == value:
        place, step = place + step, 2 * step
    while step > 1:
        step //= 2
        if place + step <= len(ordered) and ordered[unsigned(place + step - 1)] == value:
            place += step
    return place


@helper
def _ranks(sorted_features: Floats, features: Floats, count: int, out: Floats) -> None:
    """Binary searches, many points in step: one search alone would wait for each of its loads."""
    for f in range(len(features)):
        ordered, values, below, up_to = sorted_features[f], features[f], out[2 * f], out[2 * f + 1]
        for first in range(0, count, 64):
            start, stop = unsigned(first), unsigned(min(first + 64, count))
            for i in range(start, stop):
                below[i] = 0.0
            length = len(ordered)
            while length > 1:
                half = length // 2
                for i in range(start, stop):
                    below[i] += half * (ordered[unsigned(int(below[i]) + half)] < values[i])
                length -= half
            for i in range(start, stop):
                place = int(below[i]) + (ordered[unsigned(int(below[i]))] < values[i])
                below[i], up_to[i] = place, _end_of_equals(ordered, place, values[i])


@helper
def embed(metric: Metric, sorted_features: Floats, features: Floats, count: int, out: Floats) -> None:
    """Cosine or mass coordinates of the first ``count`` points. Mass ranks them among the training values."""
    if metric.kind == MASS:
        _ranks(sorted_features, features, count, out)
    else:
        _unit_vectors(features, count, out)


@kernel
def embed_all(metric: Metric, sorted_features: Floats, features: Floats, out: Floats) -> None:
    embed(metric, sorted_features, features, features.shape[1], out)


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
