"""Lines from images."""

import itertools
from collections import defaultdict

import numpy as np
from contourpy import contour_generator

from nnlab.arrays import Bools, Codes, Floats, Ints
from nnlab.render.layers import joined
from nnlab.scene.progressive import pixel_centres
from nnlab.scene.projection import Window

SMOOTHING_REACH = 4  # Points to each side. ``web/boundary.js`` smooths in the same way.
KEPT_STRIDE = 3


def _running_mean(path: Floats, is_closed: bool) -> Floats:
    reach = min(SMOOTHING_REACH, len(path) - 1)
    if is_closed:
        before, after = path[len(path) - reach :], path[:reach]
    else:  # Mirrored through its ends, which therefore stay where they are.
        before, after = 2 * path[0] - path[reach:0:-1], 2 * path[-1] - path[::-1][1 : reach + 1]
    # Measured from the first point, or the long sums would cost digits.
    sums = np.cumsum(np.concatenate([path[:1], before, path, after]) - path[0], axis=0)
    n_averaged = 2 * reach + 1
    return path[0] + (sums[n_averaged:] - sums[:-n_averaged]) / n_averaged


def _smoothed(path: Floats, pixel: Floats) -> Floats:
    """Rounds off the stairs of the pixel grid. No point moves by more than half a pixel along either axis."""
    is_closed = len(path) > 2 and (path[0] == path[-1]).all()
    stairs = path[:-1] if is_closed else path
    smooth = _running_mean(_running_mean(stairs, is_closed), is_closed)
    smooth = np.clip(smooth, stairs - pixel / 2, stairs + pixel / 2)
    kept = smooth[: None if is_closed else -1 : KEPT_STRIDE if len(smooth) > 4 * SMOOTHING_REACH else 1]
    return np.vstack([kept, smooth[0] if is_closed else smooth[-1]])


def _pixel_of(window: Window, shape: tuple[int, ...]) -> Floats:
    left, right, bottom, top = window
    return np.array([(right - left) / shape[1], (top - bottom) / shape[0]])


def level_lines_at(values: Floats, x: Floats, y: Floats, level: float) -> list[Floats]:
    """Of values on a grid with these columns and rows."""
    return list(contour_generator(x, y, values).lines(level))  # type: ignore[arg-type]


def level_lines(values: Floats, window: Window, level: float) -> list[Floats]:
    """Of an image that fills the window."""
    return level_lines_at(values, *pixel_centres(window, values.shape), level)


def boundaries(classes: Ints, window: Window) -> Floats:
    """Each border between two classes once, so that dashes do not overprint."""
    present = np.flatnonzero(np.bincount(classes.ravel()))
    paths = []
    for number in present[:-1]:
        against_later_classes: Floats = np.ma.array(classes == number, dtype=float, mask=classes < number)
        paths += level_lines(against_later_classes, window, 0.5)
    return joined([_smoothed(path, _pixel_of(window, classes.shape)) for path in paths])


def rings(inside: Bools, window: Window) -> Floats:
    """Closed paths around the marked pixels, holes running the other way. They reach past the window's edge."""
    left, right, bottom, top = window
    padded = np.pad(np.pad(inside, 1, mode="edge"), 1).astype(float)
    pixel = _pixel_of(window, inside.shape)
    x_margin, y_margin = 2 * pixel
    wider = (left - x_margin, right + x_margin, bottom - y_margin, top + y_margin)
    return joined([_smoothed(path, pixel) for path in level_lines(padded, wider, 0.5)])


def told_apart(cells: Ints) -> Codes:
    """An image of very many cells as one of a few codes, in which cells that touch still differ."""
    n_cells = int(cells.max()) + 1
    pairs = []
    for one, other in ((cells[:, :-1], cells[:, 1:]), (cells[:-1], cells[1:])):
        at_border = one != other
        ends = np.sort([one[at_border], other[at_border]], axis=0).astype(np.int64)
        pairs.append(ends[1] * n_cells + ends[0])
    earlier_neighbors = defaultdict(list)
    for pair in np.unique(np.concatenate(pairs)).tolist():
        cell, neighbor = divmod(pair, n_cells)
        earlier_neighbors[cell].append(neighbor)

    codes = [0] * n_cells
    for cell, neighbors in earlier_neighbors.items():
        taken = {codes[neighbor] for neighbor in neighbors}
        codes[cell] = next(code for code in itertools.count() if code not in taken)
    return np.array(codes, np.uint8)[cells]
