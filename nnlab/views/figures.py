"""The figures of a scene, by name: those of its rules, and those that its view adds."""

import math

import numpy as np

from nnlab.render.parts import Figure, percent, rounded
from nnlab.rules.details import TwoSampleDetails
from nnlab.scene import progressive
from nnlab.scene.cache import cached
from nnlab.scene.model import Scene
from nnlab.scene.rule_spec import RuleSpec
from nnlab.views.catalogue import draw, view_named
from nnlab.views.common.context import Context, RenderOptions
from nnlab.views.common.errors import MAX_ROWS_ON_ALL_FEATURES, bayes_error, errors_along, expected_name
from nnlab.views.common.explanation import explain
from nnlab.views.common.headings import name_of
from nnlab.views.common.references import REFERENCES, outline

AREA_SHAPE = (300, 300)


def _errors(context: Context, spec: RuleSpec) -> dict[str, Figure]:
    models = context.models
    curve = errors_along(context, spec, None)
    assert curve is not None
    figures = {
        "error": percent(expected_name(context), curve.rates.expected[0]),
        "training error": percent("training error", curve.rates.training[0]),
    }
    if len(models.scene_data.train) <= MAX_ROWS_ON_ALL_FEATURES:
        on_all = errors_along(context, spec, None, models.full) if models.hides_features else curve
        assert on_all is not None
        label = f"{expected_name(context)} on all features"
        figures["error on all features"] = percent(label, on_all.rates.expected[0])
    return figures


def _at_query(context: Context, spec: RuleSpec) -> dict[str, Figure]:
    query = context.scene.query
    if query is None:
        return {}
    winner = context.scene_data.classes[context.models.predict(spec, query)]
    figures = {"prediction": Figure("prediction at the ★", winner)}
    if spec.entry.explains:
        best = explain(context.models, spec, query).leading[0].why
        if isinstance(best.details, TwoSampleDetails):
            figures["p-value"] = rounded("the winner's p-value", best.details.p)
        elif spec.entry.votes:
            figures["votes"] = rounded("the winner's votes", -best.score)
    return figures


def _against_outlines(context: Context, spec: RuleSpec) -> dict[str, Figure]:
    scene = context.scene
    window = scene.window or context.models.home
    figures = {}
    for name in scene.show.outlines:
        if found := outline(scene, name, window, AREA_SHAPE):
            codes, _ = progressive.regions(scene, spec, window, AREA_SHAPE, math.inf)
            label = f"area unlike {REFERENCES[name].key.text}"
            figures[label] = percent(label, np.mean((codes & progressive.CLASS_BITS) != found.classes))
    return figures


def _of_rules(context: Context, specs: list[RuleSpec]) -> dict[str, Figure]:
    """Of several rules, each has its name after the figure's: ``error of HC``."""
    figures: dict[str, Figure] = {}
    shorts = [spec.entry.short for spec in specs]
    for spec in specs:
        own = _errors(context, spec) | _at_query(context, spec) | _against_outlines(context, spec)
        if len(specs) == 1:
            return own
        rule = spec.entry.short if shorts.count(spec.entry.short) == 1 else name_of(spec)
        figures |= {
            f"{name} of {rule}": figure._replace(label=f"{figure.label} of {rule}") for name, figure in own.items()
        }
    return figures


@cached
def figures_of(scene: Scene) -> dict[str, Figure]:
    """There are none if it cannot be drawn."""
    view = view_named(scene.page)
    picture = draw(scene, RenderOptions(density=0.05, tool="query"))
    if picture.obstacle:
        return {}
    figures = dict(picture.figures)
    if "error" not in figures:  # A view that measures its own has other training sets than the scene's.
        context = Context(view.as_drawn(scene), RenderOptions())
        figures = _of_rules(context, view.rules(scene)) | figures
        if view.uses_data and (least := bayes_error(context.models.shown)) is not None:
            figures["Bayes error"] = percent("Bayes error", least)
    return {name: figure for name, figure in figures.items() if not math.isnan(figure.value or 0)}
