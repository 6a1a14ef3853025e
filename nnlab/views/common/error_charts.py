"""The chart of error against the slider's parameter, with a cursor at its value."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats
from nnlab.render.parts import Axis, Chart, Key, Slider, Text
from nnlab.scene.rule_spec import RuleSpec
from nnlab.views.common.charts import Series, axis_around, series_key, series_layers
from nnlab.views.common.context import Context
from nnlab.views.common.errors import ErrorCurve, bayes_error, errors_along, expected_name, held_out_in_words

TRAINING = Key("training error", "muted", "dash")
RULE_COLORS = ("ink", "magenta", "cyan", "blue", "muted", "ramp7")
LEAST_RANGE = 0.05  # Or the noise in a small error would fill the chart.
LOG_TICKS = (1, 2, 5, 10, 20, 50, 100, 200, 500)
LAST_TICK_GAP = 1.7  # A ratio. The slider's end has a tick of its own.
AXIS_NAMES = {"λ": "λ:  0 is Adaptive NN, 1 is HC"}


class Compared(NamedTuple):
    """One rule's line. A rule that the slider does not change has a flat one."""

    key: Key
    spec: RuleSpec
    slider: Slider | None
    is_strong: bool = True


def rule_key(name: str, number: int) -> Key:
    """For the n-th of several rules. It has no class's colour, since the classes stand beside it."""
    return series_key(name, number)._replace(color=RULE_COLORS[number])


def _along(slider: Slider, values: Floats | Sequence[float]) -> Floats:
    return np.log10(values) if slider.is_log else np.asarray(values, dtype=float)


def _x_axis(slider: Slider, ends: Sequence[float]) -> Axis:
    name = AXIS_NAMES.get(slider.name, slider.name)
    if not slider.is_log:
        return axis_around(ends, name, is_whole=isinstance(slider.stops[0], int))
    ks = [*(k for k in LOG_TICKS if k * LAST_TICK_GAP < ends[-1]), ends[-1]]
    ticks = [(float(np.log10(k)), f"{k:,}") for k in ks]
    return axis_around(np.log10(ends), f"{name}, on a log scale", ticks=ticks)


def _y_axis(series: Sequence[Series], starts_at_zero: bool) -> Axis:
    edges = [edge for own in series for edge in own.band or [own.y]]
    low = 0 if starts_at_zero else min((edge.min() for edge in edges), default=0)
    high = max([low + LEAST_RANGE, *(edge.max() for edge in edges)])
    pad = 0.05 * (high - low)
    return Axis(max(low - pad, 0), high + pad, is_percent=True)


def _series(slider: Slider, ends: Sequence[float], key: Key, curve: ErrorCurve, y: Floats, **style: object) -> Series:
    """A rule with a single value gets a level line."""
    values = curve.values if len(curve.values) > 1 else ends
    return Series(key, _along(slider, values), np.broadcast_to(y, len(values)), **style)  # type: ignore[arg-type]


def _expected(slider: Slider, ends: Sequence[float], key: Key, curve: ErrorCurve, is_strong: bool) -> Series:
    series = _series(slider, ends, key, curve, curve.rates.expected, is_strong=is_strong)
    if not is_strong:
        return series
    low, high = (np.broadcast_to(edge, len(series.x)) for edge in (curve.rates.low, curve.rates.high))
    return series._replace(band=(low, high))


def _chart(context: Context, rules: Sequence[Compared], is_of_one_rule: bool, notes: Sequence[str] = ()) -> Chart:
    slider = context.slider
    assert slider is not None
    models = context.models
    value = context.scene.get(slider.path)
    ends = [min(slider.stops[0], value), max(slider.stops[-1], value)]

    curves = [errors_along(context, rule.spec, rule.slider) for rule in rules]
    series = [
        _expected(slider, ends, rule.key, curve, rule.is_strong)
        for rule, curve in zip(rules, curves, strict=True)
        if curve
    ]
    about_noise = "Shaded: a 95% interval."
    if models.full.has_population and not is_of_one_rule:  # Their bands are narrow and alike, and would blur the lines.
        series = [own._replace(band=None) for own in series]
        about_noise = "Each is sure to about half a point."
    keys = [rule.key for rule in rules]
    if is_of_one_rule:
        keys.insert(1, TRAINING)
        if curves[0]:
            series.append(_series(slider, ends, TRAINING, curves[0], curves[0].rates.training, is_strong=False))
    if (least := bayes_error(models.shown)) is not None:
        keys.append(Key(f"Bayes error {least:.1%}", "red", "dot"))
        series.append(Series(keys[-1], _along(slider, ends), np.full(2, least), is_strong=False))

    series = [own for own in series if not np.isnan(own.y).any()]
    y = _y_axis(series, starts_at_zero=is_of_one_rule)
    title = "Error" if is_of_one_rule else expected_name(context).capitalize()
    on = f", on {models.features_in_words(models.shown)}" if models.hides_features else ""
    note = " ".join([about_noise, *notes]).strip()
    chart = Chart(
        name="errors",
        heading=[Text(f"{title} against {slider.name}{on}"), Text(note, "small")],
        x=_x_axis(slider, ends),
        y=y,
        layers=series_layers(series, y, cursor=float(_along(slider, [value])[0])),
        keys=keys,
    )
    return chart if all(curves) else replace(chart, layers=[], is_pending=True)


def error_chart(context: Context, spec: RuleSpec, others: Sequence[Compared] = ()) -> Chart:
    """One rule's training error and expected error. The others' expected errors lie thinly beside them."""
    own = Compared(Key(expected_name(context), "ink", "solid"), spec, context.slider)
    return _chart(context, [own, *others], is_of_one_rule=True, notes=[held_out_in_words(context, spec)])


def comparison_chart(context: Context, rules: Sequence[Compared]) -> Chart:
    """The expected error of each rule."""
    return _chart(context, rules, is_of_one_rule=False)
