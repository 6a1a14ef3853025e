"""Generators of the two-dimensional teaching sets.

Each takes the size of every class, a ``RandomState`` and the set's own options, and gives an array of points for each
class. A seed must give the same points for ever, so never change the order in which a generator draws its numbers.
"""

import numpy as np
from numpy.random import RandomState

from nnlab.arrays import Floats, Ints

BLOB_SPACING = 3.0  # Between the centres of neighbouring blobs.
BOARD_SIDE = 4  # In squares.
SPIRAL_RADIUS = 6.5
LAST_SPIRAL_STEP = 96
MIXTURE_MEANS = np.array([[1.0, 0.0], [0.0, 1.0]])
MIXTURE_CENTRES = 10  # In each class.
MIXTURE_NOISE = float(np.sqrt(1 / 5))
LAYOUT_STREAM = 5  # Of random numbers, so that a layout and a seed of one value do not draw the same.


def _on_circle(radius: Floats | float, angle: Floats) -> Floats:
    """Angles run clockwise from the top."""
    return np.column_stack([radius * np.sin(angle), radius * np.cos(angle)])


def _with_noise(classes: list[Floats], noise: float, random: RandomState) -> list[Floats]:
    return [points + noise * random.standard_normal(points.shape) for points in classes]


def moon_curves(upper_shares: Floats, lower_shares: Floats) -> list[Floats]:
    """The points at these shares of the way along each moon."""
    upper = _on_circle(1.0, np.pi * (upper_shares - 0.5))
    lower = np.array([1.0, 0.5]) - _on_circle(1.0, np.pi * (lower_shares - 0.5))
    return [upper, lower]


def moons(sizes: Ints, random: RandomState, noise: float) -> list[Floats]:
    """Two half circles that hook into each other."""
    return _with_noise(moon_curves(random.random_sample(sizes[0]), random.random_sample(sizes[1])), noise, random)


def blob_centres(n_classes: int) -> Floats:
    radius = BLOB_SPACING / 2 / np.sin(np.pi / n_classes)
    angles = 2 * np.pi * (np.arange(n_classes) + 0.25) / n_classes
    return _on_circle(radius, angles)


def blobs(sizes: Ints, random: RandomState, noise: float, n_classes: int) -> list[Floats]:
    """Round clouds whose centres lie evenly on a circle."""
    centres = blob_centres(n_classes)
    classes = [np.tile(centre, (size, 1)) for centre, size in zip(centres, sizes, strict=True)]
    return _with_noise(classes, noise, random)


def spiral_arm(arm: int, n_arms: int, turns: float, i: Floats) -> Floats:
    """At step i, the angle iπ/16 and the radius 6.5·(104 − i)/104 of the two-spirals benchmark."""
    radius = SPIRAL_RADIUS * (104 - i) / 104
    angle = i * np.pi / 16 * (turns / 3)  # The benchmark turns three times.
    if 2 * arm == n_arms:  # The opposite arm is the exact negative, so that its distances tie exactly.
        return -_on_circle(radius, angle)
    return _on_circle(radius, angle + 2 * np.pi * arm / n_arms)


def spirals(sizes: Ints, random: RandomState, noise: float, turns: float, arms: int) -> list[Floats]:
    """Evenly spaced along each arm. With 97 points an arm, they are the benchmark's."""
    classes = [spiral_arm(arm, arms, turns, np.linspace(0, LAST_SPIRAL_STEP, size)) for arm, size in enumerate(sizes)]
    return _with_noise(classes, noise, random)


def ring_curve(ring: int, n_rings: int, shares: Floats) -> Floats:
    """The points at these shares of the way round."""
    return _on_circle(1 - ring / n_rings, 2 * np.pi * shares)


def circles(sizes: Ints, random: RandomState, noise: float, n_classes: int) -> list[Floats]:
    """Rings around one centre, the first class outermost."""
    classes = [ring_curve(ring, n_classes, random.random_sample(size)) for ring, size in enumerate(sizes)]
    return _with_noise(classes, noise, random)


def checkerboard(sizes: Ints, random: RandomState, noise: float) -> list[Floats]:
    """One class on the dark squares, and one on the light."""
    corners = np.array([(column, row) for row in range(BOARD_SIDE) for column in range(BOARD_SIDE)])
    colours = corners.sum(axis=1) % 2
    classes = []
    for colour, size in enumerate(sizes):
        own_corners = corners[colours == colour]
        squares = random.randint(len(own_corners), size=size, dtype=np.int32)
        classes.append(own_corners[squares] + random.random_sample((size, 2)))
    return _with_noise(classes, noise, random)


def mixture_centres(layout: int) -> Floats:
    """Classes × centres × features."""
    offsets = RandomState([layout, LAYOUT_STREAM]).standard_normal((len(MIXTURE_MEANS), MIXTURE_CENTRES, 2))
    return MIXTURE_MEANS[:, None] + offsets


def mixture(sizes: Ints, random: RandomState, layout: int) -> list[Floats]:
    """After The Elements of Statistical Learning, section 2.3.3. Each point picks one of its class's centres."""
    classes = [
        centres[random.randint(MIXTURE_CENTRES, size=size, dtype=np.int32)]
        for centres, size in zip(mixture_centres(layout), sizes, strict=True)
    ]
    return _with_noise(classes, MIXTURE_NOISE, random)
