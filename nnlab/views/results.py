"""The charts of an experiment."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import singledispatch

import numpy as np
import pandas as pd

from nnlab.arrays import Floats
from nnlab.experiments import findings
from nnlab.experiments.findings import Curves, Dots, OneQuery, Ranks
from nnlab.experiments.statistics import ALPHA, Friedman
from nnlab.render.layers import Labels, Layer, Lines, segments
from nnlab.render.parts import Axis, Chart, Grid, Key, Map, Part, Picture, Text, class_keys
from nnlab.rules.catalogue import short_name
from nnlab.views.common.charts import DAMPING_KEYS, Series, axis_around, line_chart, list_axis, series_key
from nnlab.views.common.points import markers_of
from nnlab.views.common.standalone import construction_map, place_in_training_data

BAR_SPACING = 0.45  # In a critical-difference diagram, where the rules are 1 apart.
BAR_OVERHANG = 0.03
OURS = 0  # Colours, by class number.
PRINTED = 1
PRINTED_WIDTH = 1000  # Pixels.
PRINTED_ROW_HEIGHT = 300
_AXIS_NAMES = {"lam": "λ", "size": "training rows"}


def _spread(frame: pd.DataFrame, column: str) -> Floats | None:
    """The column's standard errors, if the frame has them."""
    name = f"{column}_se"
    return frame[name].fillna(0).to_numpy(float) if name in frame else None


def has_standard_errors(chart: findings.Chart) -> bool:
    """Whether the chart is drawn with bands or whiskers."""
    if isinstance(chart, Curves):
        return _spread(chart.frame, chart.y) is not None
    return isinstance(chart, Dots) and _spread(chart.frame, chart.value) is not None


@singledispatch
def _part(chart: findings.Chart, name: str) -> Part:
    raise NotImplementedError


def _line_key(chart: Curves, name: str, number: int) -> Key:
    """Over λ, the four dampings look as they do on the Hyperspheres page."""
    damping = name.removeprefix("blend:damping=")
    if chart.x == "lam" and damping in DAMPING_KEYS:
        return DAMPING_KEYS[damping]
    return series_key(short_name(name), number)


@_part.register
def _curves(chart: Curves, name: str) -> Chart:
    series = []
    for number, (line_name, own) in enumerate(chart.frame.groupby(chart.by, sort=False)):
        x = own[chart.x].to_numpy(float)
        y = own[chart.y].to_numpy(float)
        spread = _spread(own, chart.y)
        band = None if spread is None else (y - spread, y + spread)
        series.append(Series(_line_key(chart, line_name, number), x, y, band=band))
    if chart.level:
        label, height = chart.level
        series.append(Series(Key(label, "red", "long"), series[0].x[[0, -1]], np.full(2, height)))
    x_name = _AXIS_NAMES.get(chart.x, chart.x.replace("_", " "))
    title = f"{chart.title}: {chart.y}"
    return line_chart(name, title, x_name, series, is_percent=chart.y != "distance")


@_part.register
def _dots(chart: Dots, name: str) -> Chart:
    frame = chart.frame
    names = [short_name(own) for own in frame[chart.by]]
    rows = np.arange(len(frame), dtype=float)
    values = frame[chart.value].to_numpy(float)
    spread = _spread(frame, chart.value)
    lows = values if spread is None else values - spread
    highs = values if spread is None else values + spread

    shown = [lows, highs]
    keys = []
    layers: list[Layer] = [
        Lines(segments(np.column_stack([lows, rows]), np.column_stack([highs, rows])), OURS, width=2)
    ]
    if "printed" in frame:
        printed = frame["printed"].to_numpy(float)
        shown.append(printed)
        keys = [Key("ours", OURS), Key("printed", PRINTED, "square")]
        tips = [f"{own}, printed: {value:.4g}" for own, value in zip(names, printed, strict=True)]
        places = np.column_stack([printed, rows])
        layers.append(markers_of(places, PRINTED, size=7, hollow=True, shape="square", role="ring", tips=tips))
    tips = [f"{own}: {value:.4g}" for own, value in zip(names, values, strict=True)]
    layers.append(markers_of(np.column_stack([values, rows]), OURS, size=5, tips=tips))

    pad = 0.1 * float(np.ptp(shown)) + 0.002
    x = axis_around(shown, chart.value.replace("_", " "), pad=pad, is_percent=bool(values.max() <= 1))
    title = [Text(chart.title)]
    return Chart(
        name=name, heading=title, x=x, y=list_axis(names), layers=layers, keys=keys, n_rows=len(rows), is_still=True
    )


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


def rank_diagram(result: Friedman, title: str) -> Chart:
    """Rules joined by a bar differ by less than the critical difference."""
    ranks = result.ranks.sort_values(kind="stable")
    values = ranks.to_numpy(float)
    n_rules = len(ranks)
    difference = result.critical_difference
    # Pairs are compared only once Friedman's test has found that the rules differ at all.
    groups = _alike_groups(values, difference if result.p < ALPHA else np.inf)

    # The axis runs on past the last rank, to leave room for that rule's name.
    x = Axis(0.8, 1.35 * n_rules, "mean rank", ticks=[(rank, str(rank)) for rank in range(1, n_rules + 1)])
    y = Axis(-BAR_SPACING * (len(groups) + 1), n_rules + 0.6, ticks=())
    tops = np.column_stack([values, np.arange(n_rules, 0, -1, dtype=float)])
    feet = np.column_stack([values, np.full(n_rules, y.low)])
    layers: list[Layer] = [Lines(segments(feet, tops), "muted", width=1)]
    for number, (low, high) in enumerate(groups):
        height = -BAR_SPACING * number
        layers.append(Lines(np.array([[low - BAR_OVERHANG, height], [high + BAR_OVERHANG, height]]), "ink", width=4))
    names = [f"{rule}  {rank:.2f}" for rule, rank in ranks.items()]
    layers.append(markers_of(tops, OURS, size=4.5, tips=names))
    layers.append(Labels(tops, names, align="left", offset=(9, 0)))
    heading = [
        Text(f"{title} (critical difference {difference:.2f})"),
        Text("A bar joins rules that do not differ at 5%.", "small"),
    ]
    return Chart(name="ranks", heading=heading, x=x, y=y, layers=layers, is_still=True)


@_part.register
def _ranks(chart: Ranks, name: str) -> Chart:
    result = chart.friedman._replace(ranks=chart.friedman.ranks.rename(short_name))
    return replace(rank_diagram(result, chart.title), name=name)


@_part.register
def _one_query(chart: OneQuery, name: str) -> Map:
    placed = place_in_training_data(chart.explain())
    title = Text(f"{chart.title} chooses “{placed.explanation.winner}”", mark=placed.winner)
    part = construction_map(placed, name, [title], is_still=True)
    return replace(part, keys=class_keys(placed.models.scene_data.classes))


def results_picture(charts: Sequence[findings.Chart]) -> Picture:
    parts = [_part(chart, f"chart {number}") for number, chart in enumerate(charts)]
    legend = dict.fromkeys(key for part in parts if isinstance(part, Map) for key in part.keys)
    return Picture(main=[Grid(name="results", parts=parts, columns=min(len(parts), 2))], legend=list(legend))


def print_results(charts: Sequence[findings.Chart], kind: str) -> bytes:
    """As ``png``, ``svg`` or ``pdf``."""
    from nnlab.render.matplotlib.page import render  # Only a download pays for Matplotlib.

    n_rows = math.ceil(len(charts) / 2)
    return render(results_picture(charts), (PRINTED_WIDTH, n_rows * PRINTED_ROW_HEIGHT), kind)
