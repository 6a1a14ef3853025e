"""The words above a map, and the slider under it."""

import math

from nnlab.errors import InputError
from nnlab.render.parts import Slider, Text
from nnlab.rules.catalogue import Parameter, describe, parameters_in_effect
from nnlab.scene.fitting import accuracies
from nnlab.scene.model import RuleSpec
from nnlab.scene.rows import TEST, TRAIN
from nnlab.views.common.context import Context


def percent(share: float) -> str:
    return "–" if math.isnan(share) else f"{share:.1%}"


def name_of(spec: RuleSpec) -> str:
    return describe(spec.name, spec.settings)


def live_parameter(spec: RuleSpec) -> Parameter | None:
    """The rule's parameter that has a slider."""
    return next(
        (parameter for parameter in parameters_in_effect(spec.name, spec.settings) if parameter.live_high), None
    )


def slider_of(parameter: Parameter | None) -> Slider | None:
    if parameter is None:
        return None
    return Slider(f"settings.{parameter.name}", parameter.symbol, parameter.stops, most=parameter.high)


def _about_hidden_features(context: Context, subject: str) -> str:
    models = context.models
    view = context.scene.view
    n_features = context.scene_data.X.shape[1]
    if models.is_slice:
        through = f"row {view.anchor}" if context.scene_data.has(view.anchor) else "the mean"
        moved = ", moved" if view.hidden else ""
        return f"Slice through the {n_features}-D rule at {through}{moved}; points fade with their distance from it."
    seen = "these 2" if models.projection.columns else "2 components"
    return f"{subject} refitted on {seen} of {n_features} features."


def remarks_on_data(context: Context, spec: RuleSpec | None = None, subject: str = "Rule") -> list[str]:
    """How the map relates to data with more than two features, and whether it shows every point."""
    models = context.models
    scene_data = context.scene_data
    remarks = []
    if models.hides_features:
        remarks.append(_about_hidden_features(context, subject))
    if spec and models.hides_features and not models.is_slice and len(scene_data.test):
        accuracy = accuracies(context.settled.full, [spec])[0]
        remarks.append(f"On all {scene_data.X.shape[1]}: test {percent(accuracy)}.")
    if scene_data.is_sampled:
        n_drawn = len(scene_data.drawn(TRAIN)) + len(scene_data.drawn(TEST))
        remarks.append(
            f"A sample of {n_drawn:,} points is drawn and scored; "
            f"the rule uses all {len(scene_data.train):,} training rows."
        )
    if context.scene.handling.unit != 1:
        remarks.append(f"Distances × {context.scene.handling.unit:g}.")
    return remarks


def heading(title: str, *remarks: str) -> list[Text]:
    """A title, and any remarks in one small paragraph."""
    small = " ".join(filter(None, remarks))
    return [Text(title, "title"), Text(small, "small")] if small else [Text(title, "title")]


def rule_heading(context: Context, spec: RuleSpec, remark: str = "") -> list[Text]:
    """The rule's name and accuracies."""
    try:
        train = percent(accuracies(context.models.shown, [spec], TRAIN)[0])
        test = percent(accuracies(context.models.shown, [spec], TEST)[0])
        return heading(f"{name_of(spec)}  ·  train {train}  ·  test {test}", *remarks_on_data(context, spec), remark)
    except InputError:  # The map says why the rule cannot be fitted.
        return heading(name_of(spec), *remarks_on_data(context), remark)
