"""Tests: a query's two samples of distances, a map of p-values, and the outlier rule."""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from nnlab.arrays import Bools, Floats, Ints
from nnlab.errors import InputError
from nnlab.render.parts import Key, Map, Part, Picture, Slider, Text, words
from nnlab.rules.details import TwoSampleDetails
from nnlab.rules.explanation import format_number
from nnlab.rules.p_values import least_alpha
from nnlab.scene.cache import cached
from nnlab.scene.fitting import FeatureView, SceneModels, fit
from nnlab.scene.model import OPENING, Query, Recipe, RuleSpec, Scene
from nnlab.scene.rows import TEST
from nnlab.views.common.context import Context
from nnlab.views.common.explanation import explanation_parts, explanation_words
from nnlab.views.common.frame import map_frame
from nnlab.views.common.headings import heading, live_parameter, name_of, remarks_on_data, slider_of
from nnlab.views.common.maps import DrawnMap, MapStyle, empty_map, main_map, with_layers, with_regions
from nnlab.views.common.options import Button, FeatureAxes, Folded, Option, Switch, Toggle
from nnlab.views.common.points import markers_of, point_layers, query_marker
from nnlab.views.common.references import REFERENCES
from nnlab.views.common.rule_options import about_rule, outline_option, parameter_options, rule_menu
from nnlab.views.common.significance import sample_charts, staircase_chart
from nnlab.views.common.view import View

HINTS = {
    "samples": "Drag the ★: is its sample of distances to a class smaller than that to the rest?",
    "p-values": "Pale means that no class is significantly nearer than the rest.",
    "outliers": "Drag α: a point is an outlier while none of its p-values is under the staircase.",
}
TEST_RULES = ("ibt", "tbc", "idc")
ALPHAS = [step / 200 for step in range(1, 101)]
MAIN_SHARE = 0.56
SURE_P = 0.001
OUTLIER = Key("outlier", "red", "square")

_PLAIN = {
    "rule": "ibt",
    "settings.metric": "euclidean",
    "settings.test": "ranksum",
    "show.tests": "samples",
    "show.outlines": (),
}
_OUTLIERS = _PLAIN | {
    "show.tests": "outliers",
    "settings.neighbors": "all",
    "show.alpha": 0.05,
    "show.only_unseen": False,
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
    is_offered = scene.rule in TEST_RULES and scene.show.tests == "samples"
    return [scene.rule_spec(scene.rule if is_offered else "ibt")]


def _show(scene: Scene, what: str) -> Scene:
    if what == "outliers":  # Among a few neighbours no p-value is small enough, and every point would be an outlier.
        scene = scene.updated({"settings.neighbors": "all"})
    return scene.updated({"show.tests": what})


def _demonstrate(scene: Scene, title: str) -> Scene:
    recipe, changes = DEMONSTRATIONS[title]
    return scene.with_data(recipe).updated(changes)


def options(scene: Scene) -> list[Option]:
    (spec,) = rules(scene)
    own: list[Option] = [FeatureAxes(), Switch("Show", "show.tests", {what: what for what in HINTS}, change=_show)]
    if scene.show.tests == "samples":
        own.append(rule_menu(TEST_RULES, shown=spec))
    own += parameter_options(scene, [spec])
    if scene.show.tests == "outliers" and scene.handling.unseen:
        own.append(Toggle("Test only the unseen class", "show.only_unseen"))
    own += [Button(title, partial(_demonstrate, title=title)) for title in DEMONSTRATIONS]
    outlines = outline_option(scene, ["1nn", "knn", "centroid"])
    return [*own, Folded("The formula, and outlines", [*about_rule(spec), outlines])]


def weakness(scores: Floats, typical_margin: float) -> Floats:
    """Full colour where the best p-value is ``SURE_P`` or less, none where it is ½ or more."""
    return (scores[:, 0] - np.log(SURE_P)) / (np.log(0.5) - np.log(SURE_P))


@cached
def _p_values(feature_view: FeatureView, spec: RuleSpec, rows: tuple[int, ...], query: tuple[float, ...]) -> Floats:
    X = feature_view.scene_data.X[list(rows)]
    if query:
        X = np.vstack([X, query])
    return np.exp(fit(feature_view, spec).rule.class_scores(feature_view.features(X)))


class OutlierBatch(NamedTuple):
    """The held-out rows that were tested, in all features. A query that is no row comes after them."""

    rows: Ints
    p_values: Floats
    is_outlier: Bools

    @property
    def has_query(self) -> bool:
        return len(self.is_outlier) > len(self.rows)


def outlier_batch(models: SceneModels) -> OutlierBatch:
    scene = models.scene
    scene_data = models.scene_data
    rows = scene_data.drawn(TEST)
    if scene.show.only_unseen and scene.handling.unseen in scene_data.classes:
        rows = rows[scene_data.labels[rows] == scene_data.classes.index(scene.handling.unseen)]
    query = []
    if scene.query and scene.query.row is None:
        query = models.projection.moved(scene_data, models.anchor, scene.query.x, scene.query.y).tolist()
    if not len(rows) and not query:
        raise InputError("No rows are held out to test. Hold some out under “Data options”, or click to place a query.")
    p_values = _p_values(models.full, scene.rule_spec("ibt"), tuple(rows.tolist()), tuple(query))
    return OutlierBatch(rows, p_values, is_outlier=least_alpha(p_values).min(axis=1) > scene.show.alpha)


def _outlier_map(context: Context, spec: RuleSpec, batch: OutlierBatch) -> Map:
    models = context.models
    scene = context.scene
    n_outliers = batch.is_outlier[: len(batch.rows)].sum()
    title = f"α = {scene.show.alpha:g}: {n_outliers} of {len(batch.rows)} held-out points are outliers"
    remarks = ["Pale where no class has a small p-value."]
    if models.hides_features:
        remarks = [f"Tested in all {context.scene_data.X.shape[1]} features.", *remarks_on_data(context, subject="Map")]

    frame = map_frame(context)
    part, _ = with_regions(empty_map(frame, "map", heading(title, *remarks)), context, frame, spec, weakness)
    part = with_layers(part, *point_layers(models, frame, is_dimmed=True))
    places = models.projection.drawn_places(context.scene_data, batch.rows)
    if scene.query:
        query_place = models.place_of(scene.query)
        part = with_layers(part, [query_marker(query_place)])
        if batch.has_query:
            places = np.vstack([places, query_place])
    rings = markers_of(places[batch.is_outlier], 0, size=8, hollow=True, color="red", shape="square", role="ring")
    return with_layers(part, [rings], [OUTLIER])


def _outliers(context: Context, spec: RuleSpec) -> Picture:
    alpha = context.scene.show.alpha
    batch = outlier_batch(context.models)
    lines = [Text("A point that no class accepts is an outlier. That catches ambiguous points, not far ones.")]
    if batch.has_query:
        outcome = "is an outlier" if batch.is_outlier[-1] else "is not an outlier"
        lines.append(Text(f"The query {outcome}: its smallest p-value is {format_number(batch.p_values[-1].min())}."))
    staircase = staircase_chart(batch.p_values, fit(context.models.full, spec).classes, alpha)
    return Picture(
        main=[_outlier_map(context, spec, batch)],
        aside=[words("outliers", *lines), staircase],
        main_share=MAIN_SHARE,
        caption=f"{name_of(spec)}, α = {alpha:g}",
        slider=Slider("show.alpha", "α", ALPHAS, most=0.999),
        tools="edit",
    )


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
        return _outliers(context, spec)

    style = MapStyle(outlines=show.outlines)
    remark = ""
    if show.tests == "p-values":
        style = style._replace(shading=weakness)
        remark = f"Full colour where the best p-value is {SURE_P} or less; none at ½."
    drawn = main_map(context.with_query(), spec, style, remark=remark)

    aside = _agreements(drawn)
    if placed := drawn.explanation:
        if isinstance(placed.leading[0].why.details, TwoSampleDetails):
            aside += [explanation_words(placed), *sample_charts(placed)]
        else:
            aside += explanation_parts(placed)
    return Picture(
        main=[drawn.part],
        aside=aside,
        main_share=MAIN_SHARE,
        caption=name_of(spec),
        slider=slider_of(live_parameter(spec)),
        tools="edit",
    )


VIEW = View(
    opening=OPENING.updated({"page": "hypothesis_tests"}),
    hint=lambda scene: HINTS[scene.show.tests],
    options=options,
    rules=rules,
    picture=picture,
)
