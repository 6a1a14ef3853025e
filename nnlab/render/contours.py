"""Lines from images."""

import numpy as np
from contourpy import contour_generator

from nnlab.arrays import Bools, Floats, Ints
from nnlab.render.layers import joined
from nnlab.scene.progressive import pixel_centres
from nnlab.scene.projection import Window


def _smoothed(path: Floats) -> Floats:
    """Rounds off the stairs of the pixel grid. The line stays between the same pixels."""
    middles = (path[1:] + path[:-1]) / 2
    is_closed = (path[0] == path[-1]).all()
    if is_closed:
        return np.concatenate([middles, middles[:1]])
    return np.concatenate([path[:1], middles, path[-1:]])


def level_lines(values: Floats, window: Window, level: float) -> list[Floats]:
    x, y = pixel_centres(window, values.shape)
    return list(contour_generator(x, y, values).lines(level))  # type: ignore[arg-type]


def boundaries(classes: Ints, window: Window) -> Floats:
    """Each border between two classes once, so that dashes do not overprint."""
    present = np.flatnonzero(np.bincount(classes.ravel()))
    paths = []
    for number in present[:-1]:
        against_later_classes: Floats = np.ma.array(classes == number, dtype=float, mask=classes < number)
        paths += level_lines(against_later_classes, window, 0.5)
    return joined([_smoothed(path) for path in paths])


def rings(inside: Bools, window: Window) -> Floats:
    """Closed paths around the marked pixels, holes running the other way. They reach past the window's edge."""
    left, right, bottom, top = window
    padded = np.pad(np.pad(inside, 1, mode="edge"), 1).astype(float)
    x_margin = 2 * (right - left) / inside.shape[1]
    y_margin = 2 * (top - bottom) / inside.shape[0]
    wider = (left - x_margin, right + x_margin, bottom - y_margin, top + y_margin)
    return joined([_smoothed(path) for path in level_lines(padded, wider, 0.5)])
