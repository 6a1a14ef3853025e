"""Lines from images."""

import numpy as np
from contourpy import contour_generator

from nnlab.arrays import Bools, Floats, Ints
from nnlab.figures.model import joined
from nnlab.scene.progressive import pixel_centres
from nnlab.scene.projection import Window


def _eased(path: Floats) -> Floats:
    """Rounds off the stairs of the pixel grid. The line stays between the same pixels."""
    middles = (path[1:] + path[:-1]) / 2
    return np.r_[middles, middles[:1]] if (path[0] == path[-1]).all() else np.r_[path[:1], middles, path[-1:]]


def level_lines(values: Floats, window: Window, level: float) -> list[Floats]:
    return list(contour_generator(*pixel_centres(window, values.shape), values).lines(level))  # type: ignore[arg-type]


def boundaries(classes: Ints, window: Window) -> Floats:
    """Each border between two classes once, so that dashes do not overprint."""
    paths = []
    for c in np.flatnonzero(np.bincount(classes.ravel()))[:-1]:
        paths += level_lines(np.ma.array(classes == c, dtype=float, mask=classes < c), window, 0.5)
    return joined([_eased(path) for path in paths])


def rings(inside: Bools, window: Window) -> list[Floats]:
    """Closed paths around the marked pixels, holes running the other way. They reach past the window's edge."""
    left, right, bottom, top = window
    x, y = 2 * (right - left) / inside.shape[1], 2 * (top - bottom) / inside.shape[0]
    padded = np.pad(np.pad(inside, 1, mode="edge"), 1).astype(float)
    return [_eased(path) for path in level_lines(padded, (left - x, right + x, bottom - y, top + y), 0.5)]
