"""Held-out error or accuracy against a slider's parameter, with a cursor at its value."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats
from nnlab.errors import InputError
from nnlab.render.parts import Chart, Key
from nnlab.rules.catalogue import PARAMETERS, RULES
from nnlab.rules.spheres import DAMPINGS
from nnlab.scene.cache import cached
from nnlab.scene.fitting import FeatureView, accuracies
from nnlab.scene.model import RuleSpec
from nnlab.scene.rows import TEST, TRAIN
from nnlab.views.common.charts import Series, line_chart, series_key
from nnlab.views.common.context import Context
from nnlab.views.common.headings import live_parameter

MANY_ROWS = 5_000  # From here on, λ and g are tried at eleven stops only.
# The colours are the Hypersphere paper's.
DAMPING_KEYS = {
    "none": Key("δ = 0", "blue", "dot"),
    "linear": Key("δ = λ", "cyan", "dash"),
    "square": Key("δ = λ²", "black", "dashdot"),
    "sqrt": Key("δ = √λ", "magenta", "solid"),
}
NEAREST_NEIGHBOR = Key("1-NN", "red", "long")


class Sweep(NamedTuple):
    stops: Floats
    accuracies: Floats  # Rules × stops
    role: int  # Whose accuracy it is.

    @property
    def rows_name(self) -> str:
        return "Test" if self.role == TEST else "Training"


@cached
def _cached_sweep(feature_view: FeatureView, specs: tuple[RuleSpec, ...], over: str) -> Sweep:
    scene_data = feature_view.scene_data
    stops = PARAMETERS[over].stops
    if over == "n_neighbors":
        stops = stops[: len(scene_data.train)]
    elif len(scene_data.train) > MANY_ROWS:
        stops = stops[:: len(stops) // 10]
    role = TEST if len(scene_data.test) else TRAIN
    found = accuracies(feature_view, [spec.at(**{over: stop}) for spec in specs for stop in stops], role)
    return Sweep(np.array(stops, dtype=float), found.reshape(len(specs), -1), role)


def _sweep(context: Context, specs: Sequence[RuleSpec], over: str) -> Sweep:
    # With the swept value set aside, every stop of the slider finds the same entry in the cache.
    return _cached_sweep(context.settled.shown, tuple(spec.at(**{over: 0}) for spec in specs), over)


def _flat_line(context: Context, sweep: Sweep, rule: str, key: Key) -> Series:
    accuracy = accuracies(context.settled.shown, [context.scene.rule_spec(rule)], sweep.role)[0]
    return Series(key, sweep.stops[[0, -1]], np.full(2, accuracy), is_strong=False)


def error_by_k(context: Context, spec: RuleSpec | None, others: Sequence[RuleSpec] = ()) -> Chart:
    """``spec`` stands out among the others. With None, all are equal."""
    specs = list(dict.fromkeys([*others, spec] if spec else others))
    sweep = _sweep(context, specs, "n_neighbors")
    series = []
    for number, (own, accuracy) in enumerate(zip(specs, sweep.accuracies, strict=True)):
        name = RULES[own.name].short
        key = series_key(name, number) if others else Key(name, "ink", "solid")
        series.append(Series(key, sweep.stops, 1 - accuracy, is_strong=spec in (None, own)))
    title = f"{sweep.rows_name} error against k"
    return line_chart("curve", title, "k", series, cursor=context.scene.settings.n_neighbors)


def accuracy_by_lambda(context: Context, spec: RuleSpec) -> Chart:
    settings = context.scene.settings
    sweep = _sweep(context, [spec.at(damping=damping) for damping in DAMPINGS], "lam")
    series = [
        Series(DAMPING_KEYS[damping], sweep.stops, accuracy, is_strong=damping == settings.damping)
        for damping, accuracy in zip(DAMPINGS, sweep.accuracies, strict=True)
    ]
    series.append(_flat_line(context, sweep, "knn:k=1", NEAREST_NEIGHBOR))
    title = f"{sweep.rows_name} accuracy against λ"
    return line_chart("curve", title, "λ:  0 is ANN, 1 is HC", series, cursor=settings.lam)


def accuracy_by_g(context: Context, spec: RuleSpec) -> Chart:
    sweep = _sweep(context, [spec], "g")
    series = [
        Series(Key("HC", "ink", "solid"), sweep.stops, sweep.accuracies[0]),
        _flat_line(context, sweep, "ann", Key("ANN", "blue", "dot")),
        _flat_line(context, sweep, "knn:k=1", NEAREST_NEIGHBOR),
    ]
    return line_chart("curve", f"{sweep.rows_name} accuracy against g", "g", series, cursor=context.scene.settings.g)


_CURVES = {"n_neighbors": error_by_k, "lam": accuracy_by_lambda, "g": accuracy_by_g}


def slider_curve(context: Context, spec: RuleSpec) -> list[Chart]:
    """The curve that goes with the rule's slider, if it has one."""
    parameter = live_parameter(spec)
    if parameter is None or parameter.name not in _CURVES:
        return []
    try:
        return [_CURVES[parameter.name](context, spec)]
    except InputError:
        if context.options.settled is None:
            raise
        return []  # Before this gesture there were too few points for the rule.
