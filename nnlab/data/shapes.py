"""Two-dimensional teaching sets. Each gives one array of points a class, from the frozen streams of RandomState."""

import numpy as np
from numpy.random import RandomState

from nnlab.arrays import Floats, Ints


def _on_circle(radius: Floats | float, angle: Floats) -> Floats:
    return np.column_stack([radius * np.sin(angle), radius * np.cos(angle)])


def spirals(counts: Ints, random: RandomState, turns: float = 3.0) -> list[Floats]:
    """At 97 points an arm: the angle iπ/16 and the radius 6.5·(104 − i)/104 of the two-spirals benchmark."""
    arms = []
    for arm, count in enumerate(counts):
        i = np.linspace(0, 96, count)
        radius, angle = 6.5 * (104 - i) / 104, i * np.pi / 16 * (turns / 3)
        if 2 * arm == len(counts):  # The opposite arm is the exact negative, so that its distances tie exactly.
            arms.append(-_on_circle(radius, angle))
        else:
            arms.append(_on_circle(radius, angle + 2 * np.pi * arm / len(counts)))
    return arms


def blobs(counts: Ints, random: RandomState) -> list[Floats]:
    centres = _on_circle(1.5 / np.sin(np.pi / len(counts)), 2 * np.pi * (np.arange(len(counts)) + 0.25) / len(counts))
    return [np.tile(centre, (count, 1)) for centre, count in zip(centres, counts, strict=True)]


def moons(counts: Ints, random: RandomState) -> list[Floats]:
    upper, lower = (_on_circle(1.0, np.pi * (random.random_sample(count) - 0.5)) for count in counts)
    return [upper, np.array([1.0, 0.5]) - lower]


def circles(counts: Ints, random: RandomState) -> list[Floats]:
    return [_on_circle(1 - c / len(counts), 2 * np.pi * random.random_sample(count)) for c, count in enumerate(counts)]


def checkerboard(counts: Ints, random: RandomState) -> list[Floats]:
    squares = np.array([(column, row) for row in range(4) for column in range(4)])
    return [
        squares[squares.sum(axis=1) % 2 == c][random.randint(8, size=count, dtype=np.int32)]
        + random.random_sample((count, 2))
        for c, count in enumerate(counts)
    ]
