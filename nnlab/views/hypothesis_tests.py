"""Hypothesis tests: a query's two samples of distances, a map of p-values, and the outlier rule."""

from dataclasses import replace
from functools import partial
from typing import Any

from nnlab.render.parts import Part, Picture, Slider, Text, words
from nnlab.rules.catalogue import PARAMETERS
from nnlab.rules.details import TwoSampleDetails
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import OPENING, Query, Recipe, Scene
from nnlab.scene.rule_spec import RuleSpec
from nnlab.scene.slider_maps import live_parameter
from nnlab.views.common.context import Context
from nnlab.views.common.error_charts import error_chart
from nnlab.views.common.explanation import explanation_parts, verdict_lines
from nnlab.views.common.headings import name_of
from nnlab.views.common.maps import DrawnMap, MapStyle, main_map
from nnlab.views.common.options import Button, FeatureAxes, Folded, Option, Paragraph, Setting, Switch, Toggle
from nnlab.views.common.outliers import outliers_picture
from nnlab.views.common.references import REFERENCES
from nnlab.views.common.rule_options import (
    about_rule,
    all_classes_option,
    outline_option,
    parameter_option,
    parameter_options,
    rule_menu,
)
from nnlab.views.common.significance import SURE_P, sample_charts, weakness
from nnlab.views.common.sliders import rule_slider
from nnlab.views.common.view import View

HINTS = {
    "samples": "Drag the ★: are its distances to one class smaller than those to the rest?",
    "p-values": "Pale means that no class is significantly nearer than the rest.",
    "outliers": "Drag α: a point is an outlier while none of its p-values is under the staircase.",
}
TEST_RULES = ("ibt", "tbc", "idc")
ALPHAS = [round(step * 10.0**power, 8) for power in range(-4, 0) for step in (1, 1.5, 2, 3, 4, 5, 7)][:-1]
MAIN_SHARE = 0.56
MAX_ROWS_ALL_TESTED = 500  # With more, a map that sorts every distance at every pixel is too slow to start on.

_PLAIN = {
    "rule": "ibt",
    "settings.metric": "euclidean",
    "settings.test": "ranksum",
    "show.tests": "samples",
    "show.outlines": (),
    "show.only_unseen": False,
}
_OUTLIERS = _PLAIN | {
    "show.tests": "outliers",
    "show.outlier_samples": "all",
    "show.alpha": 0.05,
}
_TWO_BLOBS = Recipe(name="blobs", n_classes=2)
DEMONSTRATIONS: dict[str, tuple[Recipe, dict[str, Any]]] = {
    "The Balance experiment": (
        Recipe(name="balance"),
        _OUTLIERS | {"handling.unseen": "B", "handling.test_share": 0.2, "show.only_unseen": True},
    ),
    "A far-away point": (_TWO_BLOBS, _OUTLIERS | {"query": Query(x=16, y=13), "window": (-6, 18, -6, 15)}),
    "Like nearest centroid": (
        _TWO_BLOBS,
        _PLAIN | {"settings.test": "t", "settings.neighbors": "all", "show.outlines": ["centroid"]},
    ),
    "Exactly KNN": (
        Recipe(),
        _PLAIN | {"settings.test": "precedence", "settings.n_neighbors": 7, "show.outlines": ["knn"]},
    ),
    "Exactly 1-NN": (
        Recipe(),
        _PLAIN | {"settings.neighbors": "direct", "settings.n_neighbors": 3, "show.outlines": ["1nn"]},
    ),
}


def rules(scene: Scene) -> list[RuleSpec]:
    """Only IBT has p-values, so the other two are offered in the view of samples alone."""
    show = scene.show
    is_offered = scene.rule in TEST_RULES and show.tests == "samples"
    spec = scene.rule_spec(scene.rule if is_offered else "ibt")
    if show.tests == "outliers" and show.outlier_samples:
        return [spec.at(neighbors=show.outlier_samples)]
    return [spec]


def slider(scene: Scene) -> Slider | None:
    if scene.show.tests == "outliers":
        return Slider("show.alpha", "α", ALPHAS, most=0.999, is_log=True)
    return rule_slider(scene, rules(scene))


def _show(scene: Scene, what: str) -> Scene:
    if what == "outliers":  # Among a few neighbours no p-value is small enough, and every point would be an outlier.
        return scene.updated({"show.tests": what, "show.outlier_samples": "all"})
    return scene.updated({"show.tests": what, "handling.unseen": None, "show.only_unseen": False})


def on_leave(scene: Scene) -> Scene:
    """Other views train on every class."""
    return _show(scene, "samples") if scene.show.tests == "outliers" else scene


def on_first_visit(scene: Scene) -> Scene:
    """A handful of distances makes no sample to look at."""
    if scene.rule == "ibt" or len(SceneModels(scene).scene_data.train) > MAX_ROWS_ALL_TESTED:
        return scene
    return scene.updated({"settings.neighbors": "all"})


def _demonstrate(scene: Scene, title: str) -> Scene:
    recipe, changes = DEMONSTRATIONS[title]
    return scene.with_data(recipe).updated(changes)


def _outlier_options(scene: Scene, spec: RuleSpec) -> list[Option]:
    """The samples are this view's own, and k has no slider here."""
    own = [
        replace(option, path="show.outlier_samples", shown=spec.settings["neighbors"])
        if isinstance(option, Setting) and option.path == "settings.neighbors"
        else option
        for option in parameter_options([spec])
    ]
    if live_parameter(spec):
        own.append(parameter_option(PARAMETERS["n_neighbors"]))
    if scene.handling.unseen:
        own.append(Toggle("Test only the unseen class", "show.only_unseen"))
    return own


def options(scene: Scene) -> list[Option]:
    (spec,) = rules(scene)
    own: list[Option] = [FeatureAxes(), Switch("Show", "show.tests", {what: what for what in HINTS}, change=_show)]
    if scene.show.tests == "samples":
        own.append(rule_menu(TEST_RULES, shown=spec))
    own += _outlier_options(scene, spec) if scene.show.tests == "outliers" else parameter_options([spec])
    return [
        *own,
        Paragraph("Or try", is_small=True),
        *(Button(title, partial(_demonstrate, title=title)) for title in DEMONSTRATIONS),
        *about_rule(spec),
        Folded("Show more", [*all_classes_option(scene), outline_option(scene, ["1nn", "knn", "centroid"])]),
    ]


def _agreements(drawn: DrawnMap) -> list[Part]:
    lines = [
        Text(
            f"Agrees with {REFERENCES[name].key.text} on {(classes == drawn.classes).mean():.1%} of this area.", "title"
        )
        for name, classes in (drawn.references or {}).items()
    ]
    return [words("agreements", *lines)] if lines else []


def picture(context: Context) -> Picture:
    show = context.scene.show
    (spec,) = rules(context.scene)
    if show.tests == "outliers":
        return outliers_picture(context, spec)

    style = MapStyle(outlines=show.outlines)
    remark = ""
    if show.tests == "p-values":
        style = style._replace(shading=weakness)
        remark = f"Full colour where the best p-value is {SURE_P} or less; none at ½."
    drawn = main_map(context.with_query(), spec, style, remark=remark)

    aside = _agreements(drawn)
    if placed := drawn.explanation:
        if isinstance(placed.leading[0].why.details, TwoSampleDetails):
            aside += [words("explanation", *verdict_lines(placed)), *sample_charts(placed)]
        else:
            aside += explanation_parts(placed)
    if drawn.is_fitted and context.slider:
        aside.append(error_chart(context, spec))
    return Picture(main=[drawn.part], aside=aside, main_share=MAIN_SHARE, caption=name_of(spec), tools="edit")


VIEW = View(
    opening=OPENING.with_data(Recipe(name="blobs", n_classes=2, n_per_class=30)).updated(
        {"page": "hypothesis_tests", "rule": "ibt", "settings.neighbors": "all", "query": Query(x=0.4, y=0.4)}
    ),
    hint=lambda scene: HINTS[scene.show.tests],
    options=options,
    rules=rules,
    picture=picture,
    slider=slider,
    on_first_visit=on_first_visit,
    on_leave=on_leave,
)
