"""Sets up Matplotlib's axes for a plot, and draws a table on them."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis as MatplotlibAxis
from matplotlib.colors import to_rgb
from matplotlib.ticker import FuncFormatter, Locator, MaxNLocator, PercentFormatter

from nnlab.render import theme
from nnlab.render.layers import Bars, Labels, Markers
from nnlab.render.matplotlib.layers import TYPE_SIZE, LayerPainter
from nnlab.render.parts import Axis, Cell, Chart, CloseUp, Map, Plot, Table

TILE_HEIGHT = 1.3  # In cells' widths: a picture, and a word under it.


class _EveryNthTick(Locator):
    """As many of these values as there is room for."""

    def __init__(self, values: list[float]) -> None:
        self._values = values

    def __call__(self) -> list[float]:
        assert isinstance(self.axis, MatplotlibAxis)
        space = self.axis.get_tick_space()  # For numbers, which are short and stand well apart.
        room = space * 1.6 if self.axis.axis_name == "y" else space / 2  # type: ignore[attr-defined]
        return self._values[:: math.ceil(len(self._values) / max(room, 1)) or 1]


def _set_up_axis(target: MatplotlibAxis, axis: Axis, mode: str) -> None:
    if axis.shows_name:
        target.set_label_text(axis.name, size=14 * TYPE_SIZE, color=theme.color_of("ink", mode))
    if axis.ticks is not None:
        texts = dict(axis.ticks)
        target.set_major_locator(_EveryNthTick(list(texts)))
        target.set_major_formatter(FuncFormatter(lambda value, _: texts.get(value, "")))
        return
    target.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=axis.is_whole))
    if axis.is_percent:
        target.set_major_formatter(PercentFormatter(xmax=1))


def set_up_axes(axes: Axes, plot: Plot, mode: str) -> None:
    axes.set(xlim=(plot.x.low, plot.x.high), ylim=(plot.y.low, plot.y.high), facecolor="none", autoscale_on=False)
    _set_up_axis(axes.xaxis, plot.x, mode)
    _set_up_axis(axes.yaxis, plot.y, mode)
    muted = theme.color_of("muted", mode)
    axes.tick_params(colors=muted, labelsize=13 * TYPE_SIZE, length=0 if isinstance(plot, Chart) else 3)
    axes.spines[:].set(color=muted, linewidth=0.75, visible=not isinstance(plot, Chart))
    if isinstance(plot, Chart):
        axes.grid(color=theme.color_of("grid", mode), linewidth=0.75)
        axes.set_axisbelow(True)


def keep_one_scale(axes: Axes, plot: Plot) -> None:
    if not isinstance(plot, Map | CloseUp) or not plot.aspect:
        return
    if isinstance(plot, Map) or not plot.fills:
        axes.set_box_aspect(plot.aspect)
        axes.set_anchor("NW")
    else:
        units = (plot.x.high - plot.x.low) / (plot.y.high - plot.y.low)
        axes.set_autoscale_on(True)  # Lets Matplotlib widen the limits.
        axes.update_datalim([(plot.x.low, plot.y.low), (plot.x.high, plot.y.high)])
        axes.margins(0)
        axes.set_aspect(plot.aspect * units, adjustable="datalim")


def _draw_cell(painter: LayerPainter, cell: Cell, x: float, y: float, side: float, is_tile: bool) -> None:
    """(x, y) is the cell's top left corner, and ``side`` its size in pixels."""
    box = (x + 0.03, x + 0.97, y + 0.97, y + 0.03)
    centre = np.array([[x + 0.5, y + 0.5]])
    painter.draw(Bars(np.array([box]), [cell.color], opacity=cell.tint))
    if cell.image is not None:
        ink = np.broadcast_to(to_rgb(theme.color_of("ink", painter.mode)), (*cell.image.shape, 3))
        painter.axes.imshow(np.dstack([ink, cell.image / 255]), extent=box, interpolation="nearest", zorder=1)
    elif cell.mark is not None:
        painter.draw(Markers(centre, np.array([cell.mark]), size=side / 5 if is_tile else min(side / 3, 5)))
    if cell.text:
        place = centre + np.array([0, 0.65]) if is_tile else centre
        painter.draw(Labels(place, [cell.text], size=min(side * (0.25 if is_tile else 0.55), 14)))


def draw_table(axes: Axes, table: Table, side: float, mode: str) -> None:
    row_height = TILE_HEIGHT if table.has_tiles else 1
    axes.set_axis_off()
    axes.set(xlim=(0, len(table.rows[0])), ylim=(len(table.rows) * row_height, 0), autoscale_on=False)
    axes.set(aspect="equal", anchor="NW")
    painter = LayerPainter(axes, mode)
    for row_number, row in enumerate(table.rows):
        for column_number, cell in enumerate(row):
            _draw_cell(painter, cell, column_number, row_number * row_height, side, table.has_tiles)
