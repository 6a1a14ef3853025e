"""Paragraphs and legends, broken into lines by the widths that Matplotlib measures."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.offsetbox import DrawingArea, HPacker, OffsetBox, TextArea, VPacker
from matplotlib.patches import Polygon, Rectangle

from nnlab.render import theme
from nnlab.render.matplotlib.layers import DOTS, POINTS, STRIPES, TYPE_SIZE, line_style
from nnlab.render.parts import Key, Text

SAMPLE_SIZE = 14  # Pixels, as are the gaps.
LINE_SAMPLE_WIDTH = 26
SAMPLE_GAP = 4
KEY_GAP = 14
# A word and the blanks after it. A very long one, as in a script without blanks, may be broken.
_WORD = re.compile(r"\S{1,24}\s*")
_PHRASE_END = re.compile(r"(?<=  ·  )")  # A title is better broken here than between a name and its number.


@cache
def _measurer(dpi: float) -> RendererAgg:
    """Matplotlib remembers what each renderer has measured, and a film's frames repeat most of their words."""
    return RendererAgg(1, 1, dpi)


@lru_cache(maxsize=1000)
def _width_of(line: str, font: FontProperties, dpi: float) -> float:
    return _measurer(dpi).get_text_width_height_descent(line, font, ismath=False)[0]


class Typesetter:
    """Widths and heights are in pixels, at the figure's own resolution."""

    def __init__(self, figure: Figure, mode: str) -> None:
        self._figure = figure
        self._mode = mode

    def size_of(self, box: OffsetBox) -> tuple[float, float]:
        box.set_figure(self._figure)
        width, height = box.get_bbox(_measurer(self._figure.dpi)).size
        return width, height

    def paragraphs(self, texts: Sequence[Text], width: float) -> OffsetBox:
        return _stacked([self._paragraph(text, width) for text in texts])

    def legend(self, keys: Sequence[Key], width: float) -> OffsetBox:
        rows: list[list[Any]] = [[]]
        used = 0.0
        for key in keys:
            color = "ink" if key.sample == "class" else "muted"
            sample = self._sample(key)
            room = width - self.size_of(sample)[0] - SAMPLE_GAP
            words = self._lines(key.text, FontProperties(size=13 * TYPE_SIZE), color, room)
            entry = _side_by_side([sample, words], SAMPLE_GAP)
            entry_width, _ = self.size_of(entry)
            if rows[-1] and used + entry_width > width:
                rows.append([])
                used = 0
            rows[-1].append(entry)
            used += entry_width + KEY_GAP
        return _stacked([_side_by_side(row, KEY_GAP) for row in rows])

    def _paragraph(self, text: Text, width: float) -> OffsetBox:
        is_title = text.style == "title"
        size = theme.TEXT_SIZES[text.style] * TYPE_SIZE
        font = FontProperties(size=0.9 * size, weight="bold") if is_title else FontProperties(size=size)
        if text.mark is None:
            return self._lines(text.text, font, "muted" if text.style in ("small", "hint") else "ink", width)
        words = self._lines(text.text, font, "ink", width - SAMPLE_SIZE - SAMPLE_GAP)
        return _side_by_side([self._sample(Key("", text.mark)), words], SAMPLE_GAP)

    def _lines(self, text: str, font: FontProperties, color: str, width: float) -> TextArea:
        def fits(line: str) -> bool:
            return _width_of(line.rstrip(), font, self._figure.dpi) <= width

        lines = [""]
        for phrase in _PHRASE_END.split(text):
            for piece in [phrase] if fits(phrase) else _WORD.findall(phrase):
                if lines[-1] and not fits(lines[-1] + piece):
                    lines.append("")
                lines[-1] += piece
        style = {"fontproperties": font, "color": theme.color_of(color, self._mode)}
        return TextArea("\n".join(line.rstrip() for line in lines), textprops=style)

    def _sample(self, key: Key) -> OffsetBox:
        color = theme.color_of(key.color, self._mode)
        side = SAMPLE_SIZE * POINTS
        if key.sample in theme.DASHES:
            area = DrawingArea(LINE_SAMPLE_WIDTH * POINTS, side)
            ends = ([0, area.width], [side / 2, side / 2])
            area.add_artist(Line2D(*ends, color=color, linewidth=1.5, linestyle=line_style(key.sample)))
            return area
        if key.sample == "ramp":
            return self._ramp(side)
        if key.sample == "shades":
            return self._strip([theme.tint_of(key.color, share, self._mode) for share in theme.SHADE_STEPS], side)
        area = DrawingArea(0 if key.sample == "none" else side, side)
        if key.sample in ("dots", "hatch"):
            hatch = DOTS if key.sample == "dots" else STRIPES
            area.add_artist(Rectangle((0, 0), side, side, fill=False, hatch=hatch, edgecolor=color, linewidth=0))
        markers = theme.SAMPLES.get(key.sample, [])
        if key.sample == "class":
            markers = [(theme.class_shape(int(key.color)), 5, False)]
        for shape, size, is_hollow in markers:
            corners = np.array(theme.SHAPES[shape]) * size * POINTS + side / 2
            area.add_artist(Polygon(corners, fill=not is_hollow, color=color, linewidth=1.1 if is_hollow else 0))
        return area

    def _strip(self, colors: list[str], height: float) -> OffsetBox:
        step = height / 3
        area = DrawingArea(step * len(colors), height)
        for number, color in enumerate(colors):
            area.add_artist(Rectangle((number * step, height / 6), step, 2 * height / 3, color=color, linewidth=0.2))
        return area

    def _ramp(self, height: float) -> OffsetBox:
        """Its colours, between a 0 and a 1."""
        area = self._strip([theme.color_of(name, self._mode) for name in theme.RAMP], height)
        zero, one = (self._lines(end, FontProperties(size=13 * TYPE_SIZE), "muted", SAMPLE_SIZE) for end in "01")
        return _side_by_side([zero, area, one], SAMPLE_GAP / 2)


def _stacked(boxes: list[Any]) -> OffsetBox:
    return VPacker(children=boxes, sep=2, align="left")


def _side_by_side(boxes: list[Any], gap: float) -> OffsetBox:
    return HPacker(children=boxes, sep=gap * POINTS, align="top")
