"""The charts of an experiment."""

import math
from collections.abc import Sequence

import numpy as np

from nnlab.experiments.findings import Chart, Curves, Dots, OneQuery, Ranks
from nnlab.figures import charts
from nnlab.figures.curves import DAMPING_STYLES
from nnlab.figures.model import Axis, Box, Figure, Key, Labels, Lines, Markers, Text, segments
from nnlab.figures.standalone import draw_construction
from nnlab.rules.catalogue import short_name

CHART_HEIGHT = 280
_AXIS_NAMES = {"lam": "λ", "size": "training rows"}


def _curves(figure: Figure, box: Box, chart: Curves) -> None:
    series = []
    for number, (name, own) in enumerate(chart.frame.groupby(chart.by, sort=False)):
        label, color, dash = (
            DAMPING_STYLES[name] if chart.by == "damping" else (short_name(name), *charts.series_style(number))
        )
        spread = own[f"{chart.y}_se"].fillna(0).to_numpy() if f"{chart.y}_se" in own else None
        series.append(
            charts.Series(label, own[chart.x].to_numpy(float), own[chart.y].to_numpy(), color, dash, True, spread)
        )
    if chart.level:
        series.append(charts.Series(chart.level[0], series[0].x[[0, -1]], np.full(2, chart.level[1]), "red", "long"))
    x_name = _AXIS_NAMES.get(chart.x, chart.x.replace("_", " "))
    charts.line_chart(figure, box, f"{chart.title}: {chart.y}", x_name, series, percent=chart.y != "distance")


def _dots(figure: Figure, box: Box, chart: Dots) -> None:
    frame, rows = chart.frame, np.arange(len(chart.frame))
    values = frame[chart.value].to_numpy(float)
    spread = frame[f"{chart.value}_se"].fillna(0).to_numpy() if f"{chart.value}_se" in frame else 0 * values
    printed = frame["printed"].to_numpy(float) if "printed" in frame else values
    low, high = min((values - spread).min(), printed.min()), max((values + spread).max(), printed.max())
    pad = 0.1 * (high - low) + 0.002
    x = charts.axis(low - pad, high + pad, box.width - 100, chart.value.replace("_", " "), percent=high <= 1)
    panel = charts.chart(figure, box, chart.title, x, charts.listed(frame[chart.by].map(short_name).tolist(), 24))
    tips = [f"{name}: {value:.4g}" for name, value in zip(frame[chart.by], values, strict=True)]
    panel.layers.append(Lines(segments(np.c_[values - spread, rows], np.c_[values + spread, rows]), 0, 2))
    if "printed" in frame:
        panel.layers.append(Markers(np.c_[printed, rows], 0 * rows, 7, True, 1, "square", role="ring"))
        figure.legend = [Key("ours", 0), Key("printed", 1, "square")]
    panel.layers.append(Markers(np.c_[values, rows], 0 * rows, 5, tips=tips))


def _ranks(figure: Figure, box: Box, chart: Ranks) -> None:
    """Rules joined by a bar differ by less than the critical difference."""
    ranks, difference = chart.friedman.ranks, chart.friedman.critical_difference
    values, n = ranks.to_numpy(), len(ranks)
    reach = np.searchsorted(values, values + difference) - 1
    groups = [
        (first, last) for first, last in enumerate(reach) if last > first and (first == 0 or last > reach[first - 1])
    ]
    title = f"{chart.title} (critical difference {difference:.2f})"
    x = charts.axis(0.8, n + 1.4, box.width, "mean rank; a bar joins rules that do not differ at 5%", whole=True)
    x = x._replace(ticks=[tick for tick in x.ticks if tick[0] <= n])
    panel = charts.chart(figure, box, title, x, Axis(-0.45 * (len(groups) + 1), n + 0.6))
    tops = np.c_[values, np.arange(n, 0, -1)]
    panel.layers += [
        Lines(segments(np.c_[values, np.full(n, panel.y.low)], tops), "muted", 1),
        *(
            Lines(np.array([[values[a] - 0.03, -0.45 * g], [values[b] + 0.03, -0.45 * g]]), "ink", 4)
            for g, (a, b) in enumerate(groups)
        ),
        Markers(tops, np.zeros(n, int), 4.5),
        Labels(tops, [f"{short_name(name)}  {rank:.2f}" for name, rank in ranks.items()], align="left", offset=(9, 0)),
    ]


def _one_query(figure: Figure, box: Box, chart: OneQuery) -> None:
    heading = Text(f"{chart.title} chooses “{chart.explanation.winner}”")
    draw_construction(figure, charts.write(figure, box, [heading]), chart.explanation)


def draw_charts(shown: Sequence[Chart], width: int) -> Figure:
    columns = 2 if len(shown) > 1 and width >= 760 else 1
    tallest = max([CHART_HEIGHT, *(70 + 16 * len(chart.frame) for chart in shown if isinstance(chart, Dots))])
    figure = Figure(width, math.ceil(len(shown) / columns) * tallest)
    for chart, box in zip(shown, figure.box.grid(len(shown), columns, gap=18), strict=True):
        {Curves: _curves, Dots: _dots, Ranks: _ranks, OneQuery: _one_query}[type(chart)](figure, box, chart)  # type: ignore[operator]
    return figure
