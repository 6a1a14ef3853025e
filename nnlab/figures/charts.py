"""Axes, and the small charts that stand beside a map."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.figures.model import Axis, Bars, Box, Color, Figure, Labels, Lines, Markers, Note, Panel, Text, margins
from nnlab.figures.theme import DASHES, LINE_HEIGHT, TEXT_SIZES


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: max(length - 1, 1)] + "…"


def height_of(lines: Sequence[Text], width: float) -> float:
    """About how tall these lines are once wrapped."""
    sizes = [TEXT_SIZES[line.style] for line in lines]
    counts = [
        math.ceil((len(line.text) + 3 * (line.mark is not None)) * size * 0.46 / width)
        for line, size in zip(lines, sizes, strict=True)
    ]
    return sum(count * size * LINE_HEIGHT + 1 for count, size in zip(counts, sizes, strict=True))


def write(figure: Figure, box: Box, lines: Sequence[Text], most: float = 1) -> Box:
    """Put the lines at the top of the box, in at most that share of it, and return what is left."""
    own, rest = box.cut_top(min(height_of(lines, box.width), most * box.height), gap=3)
    figure.notes.append(Note(own, lines))
    return rest


def axis(low: float, high: float, pixels: float, name: str = "", percent: bool = False, whole: bool = False) -> Axis:
    """With ticks at round numbers, as many as fit."""
    high = high if high > low else low + max(1.0, abs(low) * 1e-6)
    digits = max(math.log10(max(abs(low), abs(high)) / (high - low)), 0)
    rough = (high - low) / max(pixels / (55 + 9 * digits), 1.5)
    unit = 10.0 ** math.floor(math.log10(rough))
    step = max(next(factor * unit for factor in (1, 2, 5, 10) if factor * unit >= rough * 0.8), whole)
    values = [number * step for number in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]
    texts = [f"{100 * value:.4g}%" if percent else f"{value:.{min(int(digits) + 6, 15)}g}" for value in values]
    return Axis(low, high, [(value, text.replace("-", "−")) for value, text in zip(values, texts, strict=True)], name)


def listed(names: Sequence[str], length: int = 18) -> Axis:
    """A vertical axis with one name at each whole number, the first on top."""
    return Axis(len(names) - 0.5, -0.5, [(number, shortened(name, length)) for number, name in enumerate(names)])


def chart(figure: Figure, box: Box, title: str, x: Axis, y: Axis, right: float = 14) -> Panel:
    room = write(figure, box, [Text(title)]) if title else box
    left, bottom = margins(x, y)
    figure.panels.append(Panel(room.inset(left, 4, right, bottom), x, y))
    return figure.panels[-1]


class Series(NamedTuple):
    name: str
    x: Floats
    y: Floats
    color: Color
    dash: str = "solid"
    strong: bool = True
    spread: Floats | None = None


def series_style(number: int) -> tuple[Color, str]:
    return number, list(DASHES)[number % len(DASHES)]


def _name_the_ends(figure: Figure, panel: Panel, series: Sequence[Series], room: float) -> None:
    """Each name stands at the end of its line, pushed apart where lines end close together."""
    ends = [(panel.y.high - own.y[-1]) / (panel.y.high - panel.y.low) * panel.box.height for own in series]
    order = np.argsort(ends, kind="stable")
    steps = 14 * np.arange(len(series))
    heights = np.maximum.accumulate(np.array(ends)[order] - steps) + steps
    heights = np.minimum(heights, panel.box.height - 14 * np.arange(len(series))[::-1])
    box = Box(panel.box.x + panel.box.width, panel.box.y - 10, room, panel.box.height + 20)
    names = Panel(box, Axis(0, room), Axis(box.height - 10, -10), kind="bare")
    for number, height in zip(order, heights, strict=True):
        own = series[number]
        names.layers.append(Lines(np.array([[5, height], [25, height]]), own.color, 2, own.dash))
        names.layers.append(
            Labels(
                np.array([[29, height]]),
                [shortened(own.name, 22)],
                "ink",
                "left",
                bold=own.strong and len(series) > sum(s.strong for s in series),
            )
        )
    figure.panels.append(names)


def line_chart(
    figure: Figure,
    box: Box,
    title: str,
    x_name: str,
    series: Sequence[Series],
    cursor: float | None = None,
    percent: bool = True,
) -> Panel:
    xs = np.concatenate([own.x for own in series])
    ys = np.concatenate(
        [own.y + sign * np.nan_to_num(0 if own.spread is None else own.spread) for own in series for sign in (-1, 1)]
    )
    pad = 0.08 * max(np.ptp(ys), 0.02 if percent else 0)
    x = axis(xs.min(), xs.max(), box.width - 120, x_name, whole=bool((xs % 1 == 0).all()))
    y = axis(ys.min() - pad, ys.max() + pad, box.height - 40, percent=percent)
    room = 38 + 7.6 * min(max(len(own.name) for own in series), 22) if len(series) > 1 else 14
    panel = chart(figure, box, title, x, y, right=room)
    for own in sorted(series, key=lambda own: own.strong):
        if own.spread is not None:
            band = np.r_[np.c_[own.x, own.y - own.spread], np.c_[own.x, own.y + own.spread][::-1]]
            panel.layers.append(Lines(band, own.color, 0, fill=0.13))
        panel.layers.append(Lines(np.c_[own.x, own.y], own.color, 2.6 if own.strong else 1.6, own.dash))
    if cursor is not None and xs.min() <= cursor <= xs.max():
        panel.layers.append(Lines(np.array([[cursor, y.low], [cursor, y.high]]), "ink", 1.2))
        for own in (own for own in series if own.strong):
            at = np.array([[cursor, np.interp(cursor, own.x, own.y)]])
            panel.layers.append(Markers(at, np.zeros(1, int), 4.5, color=own.color, shape="circle"))
    if len(series) > 1:
        _name_the_ends(figure, panel, series, room)
    return panel


def bar_chart(
    figure: Figure, box: Box, title: str, names: Sequence[str], values: Floats, colors: Sequence[Color]
) -> Panel:
    """Horizontal bars, the first on top. Where names do not fit, hovering gives them."""
    finite = values[np.isfinite(values)]
    most = (finite.max(initial=0) or 1) * (1.05 if len(finite) == len(values) else 1.3)
    y, box = listed(names, int(box.width / 18)), box._replace(height=min(box.height, 50 + 30 * len(names)))
    every = math.ceil(13 * len(names) / max(box.height - 48, 13))
    panel = chart(figure, box, title, axis(0, most, box.width - 110), y._replace(ticks=y.ticks[::every]))
    rows = np.arange(len(names))
    tips = [f"{name}: {value:.6g}" for name, value in zip(names, values, strict=True)]
    panel.layers.append(Bars(np.c_[0 * rows, np.minimum(values, most), rows - 0.4, rows + 0.4], colors, tips=tips))
    return panel


def fisher_chart(figure: Figure, box: Box, names: Sequence[str], scores: Floats, in_view: Sequence[int]) -> None:
    order = np.argsort(-scores, kind="stable")
    colors = ["ink" if feature in in_view else "muted" for feature in order]
    bar_chart(figure, box, "Fisher score of each feature", [names[feature] for feature in order], scores[order], colors)


def confusion_chart(figure: Figure, box: Box, title: str, truth: Ints, predicted: Ints, classes: Sequence[str]) -> None:
    """Rows are the true classes and columns the predicted ones, each under its marker."""
    n = len(classes)
    counts = np.bincount(truth.astype(int) * n + predicted, minlength=n * n).reshape(n, n)
    room = write(figure, box, [Text(title, "small")])
    side = min(room.width, room.height, 46 * (n + 1))
    panel = Panel(Box(room.x, room.y, side, side), Axis(-1.5, n - 0.5), Axis(n - 0.5, -1.5), kind="bare")
    true, guessed = np.nonzero(counts) if n > 10 else np.indices((n, n)).reshape(2, -1)
    found, cell, edge = counts[true, guessed], side / (n + 1), np.full(n, -1)
    tips = [
        f"{count} of “{classes[t]}” predicted as “{classes[g]}”"
        for count, t, g in zip(found, true, guessed, strict=True)
    ]
    shares = found / np.maximum(counts.sum(axis=1), 1)[true]
    cells = np.c_[guessed - 0.47, guessed + 0.47, true - 0.47, true + 0.47]
    panel.layers.append(Bars(cells, guessed.tolist(), 0.06 + 0.5 * np.sqrt(shares), tips))
    panel.layers.append(
        Markers(np.r_[np.c_[edge, range(n)], np.c_[range(n), edge]], np.tile(np.arange(n), 2), min(cell / 3, 5))
    )
    if cell >= 14:
        panel.layers.append(Labels(np.c_[guessed, true], [str(count) for count in found], size=min(cell * 0.6, 14)))
    figure.panels.append(panel)
