"""The chart of error against the slider's parameter, with a cursor at its value."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats
from nnlab.render.parts import Chart, Key, Slider, Text
from nnlab.scene.fitting import FeatureView
from nnlab.scene.rule_spec import RuleSpec
from nnlab.views.common.charts import Series, series_key
from nnlab.views.common.context import Context
from nnlab.views.common.errors import ErrorCurve, bayes_error, errors_along, expected_name, held_out_in_words
from nnlab.views.common.slider_charts import ends_of, series_along, slider_chart

TRAINING = Key("training error", "muted", "dash")
RULE_COLORS = ("ink", "magenta", "cyan", "blue", "muted", "ramp7")


class Compared(NamedTuple):
    """One rule's line. A rule that the slider does not change has a flat one."""

    key: Key
    spec: RuleSpec
    slider: Slider | None
    is_strong: bool = True
    feature_view: FeatureView | None = None  # If it is not fitted on the rows of the rule that is drawn.


def rule_key(name: str, number: int) -> Key:
    """For the n-th of several rules. It has no class's colour, since the classes stand beside it."""
    return series_key(name, number)._replace(color=RULE_COLORS[number])


def bayes_key(least: float) -> Key:
    return Key(f"Bayes error {least:.1%}", "red", "dot")


def _series(slider: Slider, ends: Sequence[float], key: Key, curve: ErrorCurve, y: Floats, is_strong: bool) -> Series:
    """A rule with a single value gets a level line."""
    return series_along(slider, key, curve.values if len(curve.values) > 1 else ends, y, is_strong=is_strong)


def _expected(slider: Slider, ends: Sequence[float], key: Key, curve: ErrorCurve, is_strong: bool) -> Series:
    series = _series(slider, ends, key, curve, curve.rates.expected, is_strong)
    if not is_strong:
        return series
    low, high = (np.broadcast_to(edge, len(series.x)) for edge in (curve.rates.low, curve.rates.high))
    return series._replace(band=(low, high))


def _chart(context: Context, rules: Sequence[Compared], is_of_one_rule: bool, notes: Sequence[str] = ()) -> Chart:
    slider = context.slider
    assert slider is not None
    models = context.models
    value = context.scene.get(slider.path)
    ends = ends_of(slider, value)

    curves = [errors_along(context, rule.spec, rule.slider, rule.feature_view) for rule in rules]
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
        keys.append(bayes_key(least))
        series.append(series_along(slider, keys[-1], ends, least, is_strong=False))

    title = "Error" if is_of_one_rule else expected_name(context).capitalize()
    note = " ".join([about_noise, *notes]).strip()
    heading = [Text(f"{title} against {slider.name}{on_which_features(context)}"), Text(note, "small")]
    ready = series if all(curves) else None
    return slider_chart("errors", heading, slider, value, ready, keys, starts_at_zero=is_of_one_rule)


def on_which_features(context: Context) -> str:
    """The end of a chart's title, if the data has more than the map shows."""
    models = context.models
    return f", on {models.features_in_words(models.shown)}" if models.hides_features else ""


def error_chart(context: Context, spec: RuleSpec, others: Sequence[Compared] = ()) -> Chart:
    """One rule's training error and expected error. The others' expected errors lie thinly beside them."""
    own = Compared(Key(expected_name(context), "ink", "solid"), spec, context.slider)
    return _chart(context, [own, *others], is_of_one_rule=True, notes=[held_out_in_words(context, spec)])


def comparison_chart(context: Context, rules: Sequence[Compared]) -> Chart:
    """The expected error of each rule."""
    return _chart(context, rules, is_of_one_rule=False)
