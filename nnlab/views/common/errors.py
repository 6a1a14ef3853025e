"""A rule's training error and expected error: as numbers along its slider, and in words."""

import math
from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats
from nnlab.render.parts import Slider
from nnlab.rules.base import Rule
from nnlab.scene import population
from nnlab.scene.error_rates import ErrorRates, count_held_out_mistakes, error_rates, held_out_mistakes
from nnlab.scene.fitting import FEW_ROWS, FeatureView, fit
from nnlab.scene.rows import TEST
from nnlab.scene.rule_spec import RuleSpec
from nnlab.views.common.context import Context
from nnlab.views.common.sliders import K_PATH, parameter_of, sets_parameter

NOT_YET = "…"
MAX_ROWS_ON_ALL_FEATURES = 10_000  # With more, a whole curve in many dimensions could take minutes.


class ErrorCurve(NamedTuple):
    """``values`` are the slider's, in ascending order, and ``now`` is the place of the present one among them.

    A rule that the slider does not set has a single value, NaN.
    """

    values: Floats
    rates: ErrorRates
    now: int = 0


def errors_along(
    context: Context, spec: RuleSpec, slider: Slider | None, feature_view: FeatureView | None = None
) -> ErrorCurve | None:
    """Of the rule that is drawn, unless ``feature_view`` says otherwise. None while they are being worked out."""
    feature_view = feature_view or context.models.shown
    if slider is None or not sets_parameter(slider):
        rates = context.result_of(error_rates(feature_view, spec))
        return ErrorCurve(np.array([np.nan]), rates) if rates else None

    parameter = parameter_of(slider)
    value = spec.settings[parameter]
    n_rows = len(context.scene_data.train)
    stops = tuple(stop for stop in slider.stops if slider.path != K_PATH or stop <= n_rows)
    runs = [stops] if value in stops else [stops, (value,)]  # A typed value is worked out by itself.
    at_any_stop = spec.at(**{parameter: stops[0]})  # So that every stop finds the same work in the cache.
    results = [context.result_of(error_rates(feature_view, at_any_stop, parameter, run)) for run in runs]
    if not all(results):
        return None

    values = np.concatenate(runs)
    order = np.argsort(values)
    rates = ErrorRates(*np.concatenate(results, axis=1)[:, order])  # type: ignore[arg-type]
    return ErrorCurve(values[order], rates, now=int(np.searchsorted(values[order], value)))


def bayes_error(feature_view: FeatureView) -> float | None:
    """On the features that the rule sees. Principal components are made of all."""
    if not feature_view.has_population or population.densities(feature_view.recipe) is None:
        return None
    return population.bayes_error(feature_view.recipe, feature_view.columns)


def expected_name(context: Context) -> str:
    return "true error" if context.models.full.has_population else "cross-validated error"


def expected_in_words(context: Context, curve: ErrorCurve | None) -> str:
    """A true error is sure to about half a point. A cross-validated one is not, so it comes with its interval."""
    if curve is None:
        return NOT_YET
    _, expected, low, high = (rates[curve.now] for rates in curve.rates)
    if math.isnan(expected):
        return "unknown, with so few points"
    if context.models.full.has_population:
        return f"{expected:.1%}"
    return f"{expected:.1%} ({100 * low:.0f}–{high:.0%})"


def errors_in_words(context: Context, spec: RuleSpec, slider: Slider | None) -> str:
    curve = errors_along(context, spec, slider)
    training = f"{curve.rates.training[curve.now]:.1%}" if curve else NOT_YET
    return f"{expected_name(context)} {expected_in_words(context, curve)}  ·  training error {training}"


def is_held_out_known(context: Context, spec: RuleSpec) -> bool:
    """Whether the picture can show the rule's predictions for the held-out rows. Slow ones come later."""
    shown = context.models.shown
    if len(context.scene_data.train) <= FEW_ROWS:
        return True
    rule = fit(shown, spec).rule
    is_quick = isinstance(rule, Rule) and rule.search_ is not None and rule.training_.fitted_metric.metric.slowness == 1
    return is_quick or context.result_of(held_out_mistakes(shown, spec)) is not None


def held_out_in_words(context: Context, spec: RuleSpec) -> str:
    """A count, since a share of so few would look surer than it is. Empty if no rows are held out."""
    n_rows = len(context.scene_data.drawn(TEST))
    if not n_rows:
        return ""
    is_known = is_held_out_known(context, spec)
    n_wrong = f"{count_held_out_mistakes(context.models.shown, spec):,}" if is_known else NOT_YET
    return f"Held out: {n_wrong} of {n_rows:,} wrong."


def error_on_all_features(context: Context, spec: RuleSpec) -> str:
    """In words, beside a map whose rule sees two. Empty if there is no quick way to know it."""
    scene_data = context.scene_data
    full = context.models.full
    if len(scene_data.train) <= MAX_ROWS_ON_ALL_FEATURES:
        curve = errors_along(context, spec, context.slider, full)
        error = f"{expected_name(context)} {expected_in_words(context, curve)}"
    elif n_rows := len(scene_data.drawn(TEST)):
        n_wrong = context.result_of(held_out_mistakes(full, spec))
        error = f"{NOT_YET if n_wrong is None else n_wrong} of {n_rows:,} held-out rows wrong"
    else:
        return ""
    return f"On all {scene_data.X.shape[1]}: {error}."
