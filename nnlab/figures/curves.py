"""Held-out error or accuracy against a slider's parameter, with a cursor at its value."""

from collections.abc import Sequence

import numpy as np

from nnlab.arrays import Floats
from nnlab.errors import InputError
from nnlab.figures import charts
from nnlab.figures.charts import Series
from nnlab.figures.maps import Sheet
from nnlab.figures.model import Box
from nnlab.rules.catalogue import PARAMETERS, RULES
from nnlab.rules.spheres import DAMPINGS
from nnlab.scene.cache import cached
from nnlab.scene.fitting import FeatureView, accuracies
from nnlab.scene.model import RuleSpec
from nnlab.scene.rows import TEST, TRAIN

MANY_ROWS = 5_000  # From here on, λ and g are tried at eleven stops only.
DAMPING_STYLES = {
    "none": ("δ = 0", "blue", "dot"),
    "linear": ("δ = λ", "cyan", "dash"),
    "square": ("δ = λ²", "black", "dashdot"),
    "sqrt": ("δ = √λ", "magenta", "solid"),
}


@cached
def _sweep(feature_view: FeatureView, choices: tuple[RuleSpec, ...], name: str, role: int) -> tuple[Floats, Floats]:
    stops = PARAMETERS[name].stops[: len(feature_view.scene_data.train) if name == "n_neighbors" else None]
    if name != "n_neighbors" and len(feature_view.scene_data.train) > MANY_ROWS:
        stops = stops[:: len(stops) // 10]
    found = accuracies(feature_view, [choice.at(**{name: stop}) for choice in choices for stop in stops], role)
    return np.array(stops, dtype=float), found.reshape(len(choices), -1)


def _accuracy_by(sheet: Sheet, choices: Sequence[RuleSpec], name: str) -> tuple[Floats, Floats, int]:
    """Stops, accuracies choices × stops, and whose accuracy: the held-out rows' if there are any."""
    role = TEST if len(sheet.settled.scene_data.test) else TRAIN
    return *_sweep(sheet.settled.shown, tuple(choice.at(**{name: 0}) for choice in choices), name, role), role


def _title(measure: str, role: int, name: str) -> str:
    return f"{'Test' if role == TEST else 'Training'} {measure} against {PARAMETERS[name].symbol}"


def error_by_k(sheet: Sheet, box: Box, choices: Sequence[RuleSpec], strong: str | None = None) -> None:
    stops, found, role = _accuracy_by(sheet, choices, "n_neighbors")
    styles = [charts.series_style(n) if len(choices) > 1 else ("ink", "solid") for n in range(len(choices))]
    series = [
        Series(RULES[choice.name].short, stops, 1 - own, *style, strong in (None, choice.name))
        for choice, own, style in zip(choices, found, styles, strict=True)
    ]
    charts.line_chart(
        sheet.figure, box, _title("error", role, "n_neighbors"), "k", series, sheet.scene.settings.n_neighbors
    )


def _flat(sheet: Sheet, stops: Floats, role: int, rule: str, name: str, color: str, dash: str) -> Series:
    level = accuracies(sheet.settled.shown, [sheet.scene.rule_spec(rule)], role)[0]
    return Series(name, stops[[0, -1]], np.full(2, level), color, dash, strong=False)


def accuracy_by_lambda(sheet: Sheet, box: Box) -> None:
    settings = sheet.scene.settings
    stops, found, role = _accuracy_by(
        sheet, [sheet.scene.rule_spec("blend").at(damping=name) for name in DAMPINGS], "lam"
    )
    series = []
    for damping, own in zip(DAMPINGS, found, strict=True):
        name, color, dash = DAMPING_STYLES[damping]
        series.append(Series(name, stops, own, color, dash, damping == settings.damping))
    series.append(_flat(sheet, stops, role, "knn:k=1", "1-NN", "red", "long"))
    charts.line_chart(sheet.figure, box, _title("accuracy", role, "lam"), "λ:  0 is ANN, 1 is HC", series, settings.lam)


def accuracy_by_g(sheet: Sheet, box: Box) -> None:
    stops, found, role = _accuracy_by(sheet, [sheet.scene.rule_spec("hc")], "g")
    series = [
        Series("HC", stops, found[0], "ink"),
        _flat(sheet, stops, role, "ann", "ANN", "blue", "dot"),
        _flat(sheet, stops, role, "knn:k=1", "1-NN", "red", "long"),
    ]
    charts.line_chart(sheet.figure, box, _title("accuracy", role, "g"), "g", series, sheet.scene.settings.g)


def slider_curve(sheet: Sheet, box: Box, choice: RuleSpec) -> bool:
    """Draws the curve that goes with the rule's slider, if it has one and the rule could be fitted before the drag."""
    slider = sheet.figure.slider
    if slider is None or box.height < 110:
        return False
    try:
        if slider.name == "k":
            error_by_k(sheet, box, [choice])
        else:
            (accuracy_by_lambda if slider.name == "λ" else accuracy_by_g)(sheet, box)
    except InputError:
        return False
    return True
