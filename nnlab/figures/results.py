"""The charts of an experiment."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from nnlab.arrays import Floats
from nnlab.experiments.findings import Chart, Curves, Dots, OneQuery, Ranks
from nnlab.figures import charts
from nnlab.figures.curves import DAMPING_STYLES
from nnlab.figures.model import Axis, Box, Color, Figure, Key, Labels, Lines, Markers, Text, segments
from nnlab.figures.standalone import draw_construction
from nnlab.rules.catalogue import short_name

# In pixels.
CHART_HEIGHT = 280
ONE_QUERY_HEIGHT = 440
GAP = 18
TWO_COLUMNS_FROM = 760
DOT_ROW_HEIGHT = 16
DOT_MARGINS = 70
DOT_NAMES_WIDTH = 100

MAX_NAME_LENGTH = 24
BAR_SPACING = 0.45  # In a critical-difference diagram, where the rules are 1 apart.
BAR_OVERHANG = 0.03
OURS = 0  # Colours, by class number.
PRINTED = 1
_AXIS_NAMES = {"lam": "λ", "size": "training rows"}


def _spread(frame: pd.DataFrame, column: str) -> Floats | None:
    """The column's standard errors, if the frame has them."""
    name = f"{column}_se"
    return frame[name].fillna(0).to_numpy(float) if name in frame else None


def has_standard_errors(chart: Chart) -> bool:
    """Whether the chart is drawn with bands or whiskers."""
    if isinstance(chart, Curves):
        return _spread(chart.frame, chart.y) is not None
    return isinstance(chart, Dots) and _spread(chart.frame, chart.value) is not None


def _line_style(chart: Curves, name: str, number: int) -> tuple[str, Color, str]:
    """Label, colour and dash. Over λ, the four dampings look as they do on the Hyperspheres page."""
    damping = name.removeprefix("blend:damping=")
    if chart.x == "lam" and damping in DAMPING_STYLES:
        return DAMPING_STYLES[damping]
    color, dash = charts.series_style(number)
    return short_name(name), color, dash


def _curves(figure: Figure, box: Box, chart: Curves) -> None:
    series = []
    for number, (name, own) in enumerate(chart.frame.groupby(chart.by, sort=False)):
        label, color, dash = _line_style(chart, name, number)
        x = own[chart.x].to_numpy(float)
        y = own[chart.y].to_numpy(float)
        series.append(charts.Series(label, x, y, color, dash, spread=_spread(own, chart.y)))
    if chart.level:
        label, height = chart.level
        ends = series[0].x[[0, -1]]
        series.append(charts.Series(label, ends, np.full(2, height), color="red", dash="long"))
    x_name = _AXIS_NAMES.get(chart.x, chart.x.replace("_", " "))
    charts.line_chart(figure, box, f"{chart.title}: {chart.y}", x_name, series, percent=chart.y != "distance")


def _dots(figure: Figure, box: Box, chart: Dots) -> None:
    frame = chart.frame
    names = [short_name(name) for name in frame[chart.by]]
    rows = np.arange(len(frame))
    values = frame[chart.value].to_numpy(float)
    printed = frame["printed"].to_numpy(float) if "printed" in frame else values
    spread = _spread(frame, chart.value)
    lows = values if spread is None else values - spread
    highs = values if spread is None else values + spread

    shown = np.concatenate([lows, highs, printed])
    pad = 0.1 * np.ptp(shown) + 0.002
    x_name = chart.value.replace("_", " ")
    x = charts.axis(
        shown.min() - pad, shown.max() + pad, box.width - DOT_NAMES_WIDTH, x_name, percent=values.max() <= 1
    )
    panel = charts.chart(figure, box, chart.title, x, charts.listed(names, MAX_NAME_LENGTH))

    classes = np.full(len(frame), OURS)
    panel.layers.append(Lines(segments(np.c_[lows, rows], np.c_[highs, rows]), color=OURS, width=2))
    if "printed" in frame:
        rings = Markers(np.c_[printed, rows], classes, size=7, hollow=True, color=PRINTED, shape="square", role="ring")
        panel.layers.append(rings)
        figure.legend = [Key("ours", OURS), Key("printed", PRINTED, "square")]
    tips = [f"{name}: {value:.4g}" for name, value in zip(names, values, strict=True)]
    panel.layers.append(Markers(np.c_[values, rows], classes, size=5, tips=tips))


def _alike_groups(ranks: Floats, critical_difference: float) -> list[tuple[float, float]]:
    """The lowest and highest of each longest run of sorted ranks that lie within the critical difference."""
    groups = []
    reached = 0
    for first, rank in enumerate(ranks):
        last = int(np.searchsorted(ranks, rank + critical_difference)) - 1
        if last > max(first, reached):
            groups.append((rank, ranks[last]))
            reached = last
    return groups


def _ranks(figure: Figure, box: Box, chart: Ranks) -> None:
    """Rules joined by a bar differ by less than the critical difference."""
    ranks = chart.friedman.ranks.sort_values(kind="stable")
    values = ranks.to_numpy(float)
    n_rules = len(ranks)
    difference = chart.friedman.critical_difference
    groups = _alike_groups(values, difference)

    # The axis runs on past the last rank, to leave room for that rule's name.
    x = charts.axis(0.8, n_rules + 1.4, box.width, "mean rank; a bar joins rules that do not differ at 5%", whole=True)
    x = x._replace(ticks=[(value, text) for value, text in x.ticks if value <= n_rules])
    y = Axis(-BAR_SPACING * (len(groups) + 1), n_rules + 0.6)
    panel = charts.chart(figure, box, f"{chart.title} (critical difference {difference:.2f})", x, y)

    tops = np.c_[values, np.arange(n_rules, 0, -1)]
    feet = np.c_[values, np.full(n_rules, y.low)]
    panel.layers.append(Lines(segments(feet, tops), color="muted", width=1))
    for number, (low, high) in enumerate(groups):
        height = -BAR_SPACING * number
        bar = np.array([[low - BAR_OVERHANG, height], [high + BAR_OVERHANG, height]])
        panel.layers.append(Lines(bar, color="ink", width=4))
    names = [f"{short_name(name)}  {rank:.2f}" for name, rank in ranks.items()]
    panel.layers.append(Markers(tops, np.full(n_rules, OURS), size=4.5))
    panel.layers.append(Labels(tops, names, align="left", offset=(9, 0)))


def _one_query(figure: Figure, box: Box, chart: OneQuery) -> None:
    explanation = chart.explain()
    heading = Text(f"{chart.title} chooses “{explanation.winner}”")
    draw_construction(figure, charts.write(figure, box, [heading]), explanation)


def _draw(figure: Figure, box: Box, chart: Chart) -> None:
    match chart:
        case Curves():
            _curves(figure, box, chart)
        case Dots():
            _dots(figure, box, chart)
        case Ranks():
            _ranks(figure, box, chart)
        case OneQuery():
            _one_query(figure, box, chart)


def _height(chart: Chart) -> int:
    if isinstance(chart, Dots):
        return max(CHART_HEIGHT, DOT_MARGINS + DOT_ROW_HEIGHT * len(chart.frame))
    return ONE_QUERY_HEIGHT if isinstance(chart, OneQuery) else CHART_HEIGHT


def draw_charts(shown: Sequence[Chart], width: int) -> Figure:
    """In two columns, if there is room. A row is as tall as its tallest chart."""
    n_columns = 2 if len(shown) > 1 and width >= TWO_COLUMNS_FROM else 1
    rows = [shown[first : first + n_columns] for first in range(0, len(shown), n_columns)]
    heights = [max(map(_height, row)) for row in rows]
    figure = Figure(width, sum(heights) + GAP * (len(rows) - 1))
    top = 0
    for row, height in zip(rows, heights, strict=True):
        boxes = Box(0, top, width, height).grid(n_columns, n_columns, gap=GAP)
        for chart, box in zip(row, boxes, strict=False):  # The last row may not be full.
            _draw(figure, box, chart)
        top += height + GAP
    return figure
