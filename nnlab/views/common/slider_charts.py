"""Charts of some share against the slider's value, with a cursor that follows it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nnlab.arrays import Floats
from nnlab.render.parts import Axis, Chart, Key, Slider, Text
from nnlab.views.common.charts import Series, axis_around, series_layers

LEAST_RANGE = 0.05  # Or the noise in a small error would fill the chart.
LOG_TICKS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000)
MAX_LOG_TICKS = 8
LAST_TICK_GAP = 1.7  # A ratio. The slider's end has a tick of its own.
AXIS_NAMES = {"λ": "λ:  0 is Adaptive NN, 1 is HC"}


def along(slider: Slider, values: Floats | Sequence[float]) -> Floats:
    """Where these values lie on the chart's axis."""
    return np.log10(values) if slider.is_log else np.asarray(values, dtype=float)


def series_along(slider: Slider, key: Key, values: Floats | Sequence[float], y: Any, **style: Any) -> Series:
    """A single ``y`` gives a level line."""
    return Series(key, along(slider, values), np.broadcast_to(y, len(values)), **style)


def _x_axis(slider: Slider, ends: Sequence[float]) -> Axis:
    name = AXIS_NAMES.get(slider.name, slider.name)
    if not slider.is_log:
        return axis_around(ends, name, is_whole=isinstance(slider.stops[0], int))
    first, last = ends
    values = [value for value in LOG_TICKS if first <= value < last / LAST_TICK_GAP]
    if len(values) > MAX_LOG_TICKS:
        values = [value for value in values if np.log10(value) % 1 == 0]
    ticks = [(float(np.log10(value)), f"{value:,g}") for value in values]
    ticks.append((float(np.log10(last)), slider.last_name or f"{last:,g}"))
    return axis_around(np.log10(ends), f"{name}, on a log scale", ticks=ticks)


def _y_axis(series: Sequence[Series], starts_at_zero: bool) -> Axis:
    edges = [edge for own in series for edge in own.band or [own.y]]
    low = 0 if starts_at_zero else min((edge.min() for edge in edges), default=0)
    high = max([low + LEAST_RANGE, *(edge.max() for edge in edges)])
    pad = 0.05 * (high - low)
    return Axis(max(low - pad, 0), high + pad, is_percent=True)


def ends_of(slider: Slider, value: float) -> list[float]:
    """A typed value may lie past the stops."""
    return [min(slider.stops[0], value), max(slider.stops[-1], value)]


def slider_chart(
    name: str,
    heading: Sequence[Text],
    slider: Slider,
    value: float,
    series: Sequence[Series] | None,
    keys: Sequence[Key],
    *,
    starts_at_zero: bool = True,
) -> Chart:
    """With no ``series``, they are still being worked out."""
    known = [own for own in series or [] if not np.isnan(own.y).any()]
    y = _y_axis(known, starts_at_zero)
    layers = [] if series is None else series_layers(known, y, cursor=float(along(slider, [value])[0]))
    x = _x_axis(slider, ends_of(slider, value))
    return Chart(
        name=name, heading=heading, x=x, y=y, layers=layers, keys=keys, is_pending=series is None, is_along_slider=True
    )
