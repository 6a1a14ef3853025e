"""Lays a picture's parts out on a page.

Each part gets a subfigure: words are as tall as they are set, and plots share what is left. Within a subfigure,
Matplotlib's constrained layout makes room for ticks and names.
"""

import io
import math
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.offsetbox import AnchoredOffsetbox, OffsetBox

from nnlab.render import theme
from nnlab.render.matplotlib.axes import TILE_HEIGHT, draw_table, keep_one_scale, set_up_axes
from nnlab.render.matplotlib.fonts import families_for
from nnlab.render.matplotlib.layers import LayerPainter
from nnlab.render.matplotlib.layout import Layouts, lay_out
from nnlab.render.matplotlib.solid import draw_solid
from nnlab.render.matplotlib.text import Typesetter
from nnlab.render.parts import Chart, Grid, Key, Map, Part, Picture, Plot, Size, Solid, Table, Text, Words
from nnlab.stopping import checkpoint

# In pixels.
DPI = 96
PADDING = 5  # Around every part.
NARROW_BELOW = 560  # On a narrower page, the aside goes under the main parts.
LEAST_PLOT_HEIGHT = 110
LEAST_SOLID_HEIGHT = 260
NARROW_CHART_HEIGHT = 170
ROW_HEIGHT = 18
ROW_MARGINS = 44
MAX_ROWS = 24
MAX_CELL_SIDE = 36
MAX_TILE_SIDE = 50

_settings_lock = threading.Lock()  # Matplotlib's settings are global.


class Block(NamedTuple):
    """Something ``height`` tall. One that grows takes its share of what is spare. ``draw`` is told its final height."""

    height: float
    grows: bool
    draw: Callable[[SubFigure, float], None]


_NOTHING = Block(0, grows=False, draw=lambda place, height: None)


def _column(blocks: Sequence[Block]) -> Block:
    blocks = [block for block in blocks if block.height]
    least = sum(block.height for block in blocks)
    n_growing = sum(block.grows for block in blocks)

    def draw(place: SubFigure, height: float) -> None:
        spare = max(height - least, 0)
        heights = [block.height + spare / n_growing if block.grows else block.height for block in blocks]
        if spare > 1 and not n_growing:
            heights.append(spare)
        places = place.subfigures(len(heights), 1, height_ratios=heights, squeeze=False)[:, 0]
        for block, own_place, own_height in zip(blocks, places, heights, strict=False):
            block.draw(own_place, own_height)

    return Block(least, n_growing > 0, draw) if blocks else _NOTHING


def _row(blocks: Sequence[Block], widths: Sequence[float]) -> Block:
    def draw(place: SubFigure, height: float) -> None:
        places = place.subfigures(1, len(widths), width_ratios=widths, squeeze=False)[0]
        for block, own_place in zip(blocks, places, strict=False):
            block.draw(own_place, height)

    return Block(max(block.height for block in blocks), any(block.grows for block in blocks), draw)


class _Page:
    """It is as tall as asked, unless its parts need more."""

    def __init__(self, picture: Picture, size: Size, mode: str) -> None:
        width, height = size
        engine = ConstrainedLayoutEngine(w_pad=PADDING / DPI, h_pad=PADDING / DPI, wspace=0, hspace=0)
        self.figure = Figure(dpi=DPI, facecolor=theme.color_of("paper", mode), layout=engine)
        self.plots: list[tuple[Axes, Plot]] = []
        self._mode = mode
        self._is_narrow = width < NARROW_BELOW
        self._typesetter = Typesetter(self.figure, mode)

        if picture.aside and not self._is_narrow:
            widths = [width * picture.main_share, width * (1 - picture.main_share)]
            body = _row([self._parts(picture.main, widths[0]), self._parts(picture.aside, widths[1])], widths)
        else:
            body = self._parts([*picture.main, *picture.aside], width)
        caption = [Text(picture.caption, "small")] if picture.caption else []
        margin = _NOTHING._replace(height=PADDING)
        page = _column([self._legend(picture.legend, width), body, self._words(caption, width), margin])

        height = max(height, math.ceil(page.height))
        self.figure.set_size_inches(width / DPI, height / DPI)
        page.draw(self.figure.add_subfigure(self.figure.add_gridspec()[0]), height)

    def _text_block(self, box: OffsetBox) -> Block:
        def draw(place: SubFigure, height: float) -> None:
            anchored = AnchoredOffsetbox(
                "upper left",
                child=box,
                pad=0,
                borderpad=PADDING / DPI * 72,  # In units of the font's size, which is set to one point.
                prop={"size": 1},  # type: ignore[arg-type]
                frameon=False,
                bbox_to_anchor=(0, 0, 1, 1),
                bbox_transform=place.transSubfigure,
            )
            self.figure.add_artist(anchored)

        _, height = self._typesetter.size_of(box)
        return Block(height + PADDING + 1, grows=False, draw=draw)

    def _words(self, texts: Sequence[Text], width: float) -> Block:
        return self._text_block(self._typesetter.paragraphs(texts, width - 2 * PADDING)) if texts else _NOTHING

    def _legend(self, keys: Sequence[Key], width: float) -> Block:
        return self._text_block(self._typesetter.legend(keys, width - 2 * PADDING)) if keys else _NOTHING

    def _parts(self, parts: Sequence[Part], width: float) -> Block:
        return _column([self._part(part, width) for part in parts])

    def _part(self, part: Part, width: float) -> Block:
        return _column([self._above(part, width), self._content(part, width)])

    def _above(self, part: Part, width: float) -> Block:
        keys = part.keys if isinstance(part, Chart | Words) else ()
        return _column([self._words(part.heading, width), self._legend(keys, width)])

    def _content(self, part: Part, width: float) -> Block:
        match part:
            case Solid():
                return Block(LEAST_SOLID_HEIGHT, grows=True, draw=lambda place, _: draw_solid(place, part, self._mode))
            case Plot():
                return self._plot(part, width)
            case Table():
                return self._table(part, width)
            case Grid():
                return self._grid(part, width)
        return _NOTHING

    def _plot(self, plot: Plot, width: float) -> Block:
        def draw(place: SubFigure, height: float) -> None:
            axes = place.subplots()
            set_up_axes(axes, plot, self._mode)
            self.plots.append((axes, plot))

        if isinstance(plot, Chart) and plot.n_rows:
            return Block(ROW_MARGINS + ROW_HEIGHT * min(plot.n_rows, MAX_ROWS), grows=False, draw=draw)
        height: float = LEAST_PLOT_HEIGHT
        if self._is_narrow:
            height = 0.75 * width if isinstance(plot, Map) else NARROW_CHART_HEIGHT
        return Block(height, grows=True, draw=draw)

    def _table(self, table: Table, width: float) -> Block:
        largest_side = table.zoom * (MAX_TILE_SIDE if table.has_tiles else MAX_CELL_SIDE)
        side = min((width - 2 * PADDING) / len(table.rows[0]), largest_side)
        height = len(table.rows) * side * (TILE_HEIGHT if table.has_tiles else 1)

        def draw(place: SubFigure, _: float) -> None:
            draw_table(place.subplots(), table, side, self._mode)

        return Block(height + 2 * PADDING, grows=False, draw=draw)

    def _grid(self, grid: Grid, width: float) -> Block:
        n_columns = grid.narrow_columns if self._is_narrow else grid.columns
        widths = [width / n_columns] * n_columns
        rows = []
        for first in range(0, len(grid.parts), n_columns):
            cells = grid.parts[first : first + n_columns]
            # Headings form a row of their own, so that the plots under them are level.
            rows.append(_row([self._above(cell, widths[0]) if cell else _NOTHING for cell in cells], widths))
            rows.append(_row([self._content(cell, widths[0]) if cell else _NOTHING for cell in cells], widths))
        return _column(rows)


@contextmanager
def _settings(picture: Picture) -> Iterator[None]:
    settings: Any = {
        "font.family": families_for(picture),
        "text.parse_math": False,  # A label such as $5-$9 is text.
        "text.usetex": False,
        "svg.fonttype": "none",
        "pdf.fonttype": 42,  # Publishers reject the default, Type 3.
        "hatch.linewidth": 0.5,
    }
    with _settings_lock, mpl.rc_context(settings):
        yield


def fits(picture: Picture, size: Size) -> bool:
    """Whether the page would not have to grow."""
    with _settings(picture):
        return _Page(picture, size, "light").figure.get_figheight() * DPI < size[1] + 1


def map_sizes(picture: Picture, size: Size) -> dict[str, Size]:
    """The room that each of the picture's maps has on a page of this size."""
    with _settings(picture):
        page = _Page(picture, size, "light")
        lay_out(page.figure)
        sizes: dict[str, Size] = {}
        for axes, plot in page.plots:
            if isinstance(plot, Map):
                width, height = (max(int(side), 2) for side in axes.bbox.size)
                other_width, other_height = sizes.get(plot.room, (width, height))
                sizes[plot.room] = (min(width, other_width), min(height, other_height))
        return sizes


def render(
    picture: Picture, size: Size, kind: str, mode: str = "light", *, scale: float = 2, layouts: Layouts | None = None
) -> bytes:
    """``kind`` is ``png``, ``svg`` or ``pdf``. A PNG has ``scale`` dots for each pixel of ``size``.

    The frames of a film share their ``layouts``.
    """
    with _settings(picture):
        page = _Page(picture, size, mode)
        # Once, and before the layers are there: saving would lay the page out again with all of them.
        lay_out(page.figure, layouts)
        checkpoint()
        for axes, plot in page.plots:
            painter = LayerPainter(axes, mode)
            for layer in plot.layers:
                painter.draw(layer)
            keep_one_scale(axes, plot)
        checkpoint()
        content = io.BytesIO()
        page.figure.savefig(content, format=kind, dpi=DPI * scale)
    return content.getvalue()
