"""Tiles of a picture: where their pixels lie in feature space, and how they are painted."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nnlab.arrays import Bools, Floats, Ints
from nnlab.kernels.jit import brief_kernel, inlined, kernel, unsigned
from nnlab.kernels.tiles import Lanes


class Grid(NamedTuple):
    """Pixel (i, j) is the point origin + x[j]·across + y[i]·up. Both x and y ascend."""

    x: Floats
    y: Floats
    origin: Floats
    across: Floats
    up: Floats


@inlined
def _feature(grid: Grid, f: int, x: float, y: float) -> float:
    return grid.origin[f] + x * grid.across[f] + y * grid.up[f]


@brief_kernel
def split_tiles(grid: Grid, corners: Ints, is_open: Bools, size: int, children: Ints, child_corners: Ints) -> int:
    """Split the open tiles into children of this size, leaving out what is off the picture. Returns their number."""
    count = 0
    for tile in range(len(corners)):
        for child in range(4):
            i, j = corners[tile, 0] + child // 2 * size, corners[tile, 1] + child % 2 * size
            children[tile, child] = -1
            if is_open[tile] and i < len(grid.y) and j < len(grid.x):
                children[tile, child] = count
                child_corners[count, 0], child_corners[count, 1] = i, j
                count += 1
    return count


@brief_kernel
def centres_and_corners(grid: Grid, corners: Ints, size: int, out: Floats) -> None:
    """The centre of each tile in ``out[0]`` and, if there is room, its four corner pixels after it."""
    for tile in range(len(corners)):
        i, j = corners[tile, 0], corners[tile, 1]
        left, right = grid.x[j], grid.x[min(j + size, len(grid.x)) - 1]
        bottom, top = grid.y[i], grid.y[min(i + size, len(grid.y)) - 1]
        for f in range(len(grid.origin)):
            out[0, tile, f] = _feature(grid, f, (left + right) / 2, (bottom + top) / 2)
            for corner in range(len(out) - 1):
                out[corner + 1, tile, f] = _feature(
                    grid, f, right if corner % 2 else left, top if corner // 2 else bottom
                )


@kernel
def locate_pixels(grid: Grid, corners: Ints, size: int, out: Floats) -> None:
    """The pixels of each tile as columns, row by row. Those off the picture repeat its edge."""
    for f in range(len(out)):
        place = 0
        for tile in range(len(corners)):
            for row in range(size):
                y = grid.y[unsigned(min(corners[tile, 0] + row, len(grid.y) - 1))]
                for column in range(size):
                    j = min(corners[tile, 1] + column, len(grid.x) - 1)
                    out[f, unsigned(place)] = _feature(grid, f, grid.x[unsigned(j)], y)
                    place += 1


@kernel
def paint_pixels(corners: Ints, size: int, winner: Ints, tied: Bools, winner_image: Ints, tied_image: Bools) -> None:
    """Put back what was decided at the pixels of ``locate_pixels``."""
    height, width = winner_image.shape
    for tile in range(len(corners)):
        for row in range(min(size, height - corners[tile, 0])):
            i = unsigned(corners[tile, 0] + row)
            for column in range(min(size, width - corners[tile, 1])):
                place = unsigned((tile * size + row) * size + column)
                j = unsigned(corners[tile, 1] + column)
                winner_image[i, j], tied_image[i, j] = winner[place], tied[place]


@inlined
def fill_tile(corner: Ints, size: int, value: int, image: NDArray[Any]) -> None:
    top, left = corner[0], corner[1]
    height, width = image.shape
    if size == 1:  # The commonest size, which is painted before the loops could start.
        image[unsigned(top), unsigned(left)] = value
        return
    for i in range(unsigned(top), unsigned(min(top + size, height))):
        for j in range(unsigned(left), unsigned(min(left + size, width))):
            image[i, j] = value


@kernel
def paint_tiles(corners: Ints, size: int, sole_winner: Ints, winner_image: Ints) -> None:
    """Fill each tile that one class wins whole. ``sole_winner`` is −1 for the others."""
    for tile in range(len(corners)):
        if sole_winner[tile] >= 0:
            fill_tile(corners[tile], size, sole_winner[tile], winner_image)


@brief_kernel
def keep_contending(lanes: Lanes, contends: Bools, sole_winner: Ints, per_class: bool) -> int:
    """Move to the front the lanes whose tile is open and whose class may win it, and return their number."""
    count = 0
    for lane in range(len(lanes.tile)):
        tile, group = lanes.tile[lane], lanes.group[lane]
        lanes.tile[count], lanes.group[count] = tile, group
        lanes.start[count], lanes.stop[count] = lanes.start[lane], lanes.stop[lane]
        count += sole_winner[tile] < 0 and (not per_class or contends[tile, group])
    return count


def whole_grid(grid: Grid, pixels: slice) -> Floats:
    """The points of these pixels, counted row by row."""
    i, j = np.divmod(np.arange(pixels.start, pixels.stop), len(grid.x))
    return grid.origin + grid.x[j, None] * grid.across + grid.y[i, None] * grid.up


def pixel_numbers(grid: Grid, corners: Ints, size: int) -> Ints:
    """Of the pixels of ``locate_pixels``, counted row by row. Those off the picture get −1."""
    rows, columns = np.indices((size, size))
    i = (corners[:, :1] + rows.ravel()).ravel()
    j = (corners[:, 1:] + columns.ravel()).ravel()
    return np.where((i < len(grid.y)) & (j < len(grid.x)), i * len(grid.x) + j, -1)
