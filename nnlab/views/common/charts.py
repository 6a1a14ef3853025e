"""Descriptions of the usual charts. The canvas, Plotly and Matplotlib all draw them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from nnlab.arrays import Floats
from nnlab.render.layers import Bars, Color, Layer, Lines, Markers
from nnlab.render.parts import Axis, Chart, Key, Text
from nnlab.render.theme import DASHES

# The colours are the Hypersphere paper's.
DAMPING_KEYS = {
    "none": Key("δ = 0", "blue", "dot"),
    "linear": Key("δ = λ", "cyan", "dash"),
    "square": Key("δ = λ²", "black", "dashdot"),
    "sqrt": Key("δ = √λ", "magenta", "solid"),
}


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def axis_around(values: Any, name: str = "", *, pad: float = 0, **style: Any) -> Axis:
    """From the least of the values to the greatest, and ``pad`` further on each side."""
    low = float(np.min(values)) - pad
    high = float(np.max(values)) + pad
    if high <= low:
        high = low + max(1.0, abs(low) * 1e-6)
    return Axis(low, high, name, **style)


def list_axis(names: Sequence[str], max_length: int = 24) -> Axis:
    """A vertical axis with one name at each whole number, the first on top."""
    ticks = [(number, shortened(name, max_length)) for number, name in enumerate(names)]
    return Axis(len(names) - 0.5, -0.5, ticks=ticks)


class Series(NamedTuple):
    """One line. ``band`` is the lower and the upper edge of a band around it."""

    key: Key
    x: Floats
    y: Floats
    is_strong: bool = True
    band: tuple[Floats, Floats] | None = None


def series_key(name: str, number: int) -> Key:
    """A colour and a dash for the n-th line of a chart."""
    return Key(name, number, list(DASHES)[number % len(DASHES)])


def _line_and_band(series: Series) -> list[Layer]:
    name, color, dash = series.key
    layers: list[Layer] = []
    if series.band:
        lower, upper = (np.column_stack([series.x, edge]) for edge in series.band)
        layers.append(Lines(np.concatenate([lower, upper[::-1]]), color, width=0, fill=0.13))
    width = 2.6 if series.is_strong else 1.6
    layers.append(Lines(np.column_stack([series.x, series.y]), color, width=width, dash=dash, name=name))
    return layers


def series_layers(series: Sequence[Series], y: Axis, cursor: float | None = None) -> list[Layer]:
    """The lines, the strong ones on top. A cursor is an upright line, with a dot on each strong one."""
    strong_last = sorted(series, key=lambda own: own.is_strong)
    layers = [layer for own in strong_last for layer in _line_and_band(own)]
    if cursor is None:
        return layers
    layers.append(Lines(np.array([[cursor, y.low], [cursor, y.high]]), "muted", width=1))
    for own in series:
        if own.is_strong:
            crossing = np.array([[cursor, np.interp(cursor, own.x, own.y)]])
            layers.append(Markers(crossing, np.zeros(1, int), size=4.5, color=own.key.color, shape="circle"))
    return layers


def line_chart(name: str, title: str, x_name: str, series: Sequence[Series], *, is_percent: bool = True) -> Chart:
    """A chart that stands still."""
    all_x = np.concatenate([own.x for own in series])
    reach = np.concatenate([edge for own in series for edge in own.band or [own.y]])
    least_extent = 0.02 if is_percent else 0  # Or a flat line's rounding would fill the chart.
    x = axis_around(all_x, x_name, is_whole=bool((all_x % 1 == 0).all()))
    y = axis_around(reach, pad=0.08 * max(np.ptp(reach), least_extent), is_percent=is_percent)
    keys = [own.key for own in series] if len(series) > 1 else []
    return Chart(name=name, heading=[Text(title)], x=x, y=y, layers=series_layers(series, y), keys=keys, is_still=True)


def bar_chart(
    name: str, title: str, names: Sequence[str], values: Floats, colors: Sequence[Color], *, is_still: bool = False
) -> Chart:
    """Horizontal bars, the first on top. An infinite value runs well past the others."""
    is_finite = np.isfinite(values)
    longest = values[is_finite].max(initial=0) or 1
    end = longest * (1.05 if is_finite.all() else 1.3)
    rows = np.arange(len(names))
    boxes = np.column_stack([np.zeros(len(rows)), np.minimum(values, end), rows - 0.4, rows + 0.4])
    bars = Bars(boxes, colors, tips=[f"{own}: {value:.6g}" for own, value in zip(names, values, strict=True)])
    return Chart(
        name=name,
        heading=[Text(title)],
        x=Axis(0, end),
        y=list_axis(names),
        layers=[bars],
        n_rows=len(names),
        is_still=is_still,
    )


def fisher_chart(names: Sequence[str], scores: Floats, in_view: Sequence[int], *, is_still: bool = False) -> Chart:
    order = np.argsort(-scores, kind="stable")
    colors = ["ink" if feature in in_view else "muted" for feature in order]
    ordered_names = [names[feature] for feature in order]
    return bar_chart("fisher", "Fisher score of each feature", ordered_names, scores[order], colors, is_still=is_still)
