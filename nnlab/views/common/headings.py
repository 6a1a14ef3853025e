"""The words above a map."""

from nnlab.render.parts import Slider, Text
from nnlab.rules.catalogue import describe
from nnlab.scene.rows import TEST, TRAIN
from nnlab.scene.rule_spec import RuleSpec
from nnlab.views.common.context import Context
from nnlab.views.common.errors import bayes_error, error_on_all_features, errors_in_words
from nnlab.views.common.sliders import parameter_of


def name_of(spec: RuleSpec, apart_from: Slider | None = None) -> str:
    """The rule and its settings, less the one that this slider sets."""
    left_out = parameter_of(apart_from) if apart_from else None
    return describe(spec.entry, {key: value for key, value in spec.pairs if key != left_out})


def about_hidden_features(context: Context, subject: str = "Rule") -> str:
    """Empty if the map shows all features."""
    models = context.models
    view = context.scene.view
    if not models.hides_features:
        return ""
    if not models.is_slice:
        return f"{subject} refitted on {models.features_in_words(models.shown)}."
    through = f"row {view.anchor}" if context.scene_data.has(view.anchor) else "the mean"
    moved = ", moved" if view.hidden else ""
    n_features = context.scene_data.X.shape[1]
    return f"Slice through the {n_features}-D rule at {through}{moved}; points fade with their distance from it."


def remarks_on_data(context: Context, spec: RuleSpec | None = None, subject: str = "Rule") -> list[str]:
    """How the map relates to data with more than two features, and whether it shows every point."""
    models = context.models
    scene_data = context.scene_data
    remarks = []
    if models.hides_features:
        remarks.append(about_hidden_features(context, subject))
    if spec and models.hides_features and not models.is_slice:
        remarks.append(error_on_all_features(context, spec))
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
    """The name and the errors of a rule that can be fitted."""
    errors = Text(errors_in_words(context, spec, context.slider))
    if context.slider is None and (least := bayes_error(context.models.shown)) is not None:  # No chart gives it.
        errors = Text(f"{errors.text}  ·  Bayes error {least:.1%}")
    title, *small = heading(name_of(spec), *remarks_on_data(context, spec), remark)
    return [title, errors, *small]
