"""A map's axes: the window that it shows, and how finely."""

import math
from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats
from nnlab.render.parts import Axis, Size
from nnlab.scene.projection import Projection, Window
from nnlab.views.common.charts import shortened
from nnlab.views.common.context import USUAL_MAP_SIZE, Context

MAX_PIXELS = 4_000_000
MAX_ASPECT = 1.1
MAX_CATEGORY_LENGTH = 11
LEAST_EXTENT = 1e-11  # Of a window, relative to its numbers. Below it, neighbouring pixels would be equal.


class MapFrame(NamedTuple):
    x: Axis
    y: Axis
    aspect: float | None
    room: str
    size: Size

    @property
    def window(self) -> Window:
        return self.x.low, self.x.high, self.y.low, self.y.high

    def shape(self, density: float) -> tuple[int, int]:
        """The rows and columns of an image that covers it."""
        width, height = self.size
        density = min(density, math.sqrt(MAX_PIXELS / (width * height)))
        return max(round(height * density), 2), max(round(width * density), 2)

    def pixels_of(self, places: Floats) -> Floats:
        """From the bottom left corner."""
        left, right, bottom, top = self.window
        return (places - (left, bottom)) / (right - left, top - bottom) * self.size

    def holds(self, places: Floats) -> bool:
        pixels = self.pixels_of(places)
        return bool(((pixels >= 0) & (pixels <= self.size)).all())

    def without_ticks(self, shows_names: bool = True) -> MapFrame:
        """For a small map."""
        x = self.x._replace(ticks=(), shows_name=shows_names)
        y = self.y._replace(ticks=(), shows_name=shows_names)
        return self._replace(x=x, y=y)


def _axis(projection: Projection, number: int, low: float, high: float) -> Axis:
    name = projection.names[number]
    if categories := projection.categories[number]:
        ticks = [(code, shortened(text, MAX_CATEGORY_LENGTH)) for code, text in enumerate(categories)]
        return Axis(low, high, name, ticks, categories=categories)
    is_only_spread = projection.has_one_feature and number == 1
    return Axis(low, high, name, ticks=() if is_only_spread else None)


def frame_around(projection: Projection, window: Window, size: Size, room: str = "") -> MapFrame:
    """The window, widened until a length is the same on both axes."""
    low = np.array(window[::2], dtype=float)
    high = np.array(window[1::2], dtype=float)
    extent = np.maximum(high - low, LEAST_EXTENT * np.abs(high))
    aspect = None
    if projection.is_metric:
        length_of_a_pixel = (extent / projection.span / size).max()
        extent = length_of_a_pixel * np.array(size) * projection.span
        aspect = size[1] / size[0]
    centre = (low + high) / 2
    x, y = (_axis(projection, n, centre[n] - extent[n] / 2, centre[n] + extent[n] / 2) for n in (0, 1))
    return MapFrame(x, y, aspect, room, size)


def size_of(context: Context, room: str) -> Size:
    """A map stays about square in a tall room, where its data would be a clump between two empty lands."""
    width, height = context.options.map_sizes.get(room, USUAL_MAP_SIZE)
    return width, min(height, round(MAX_ASPECT * width))


def map_frame(context: Context, room: str = "map", usual_window: Window | None = None) -> MapFrame:
    """Around the window that the visitor chose, or else the view's usual one, or else all the data."""
    window = context.scene.window or usual_window or context.models.home
    return frame_around(context.models.projection, window, size_of(context, room), room)
