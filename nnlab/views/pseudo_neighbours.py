"""Pseudo neighbours: one query under the six rules of the MAPNN paper."""

from dataclasses import replace
from functools import partial

import numpy as np

from nnlab.errors import InputError
from nnlab.render.layers import Layer, Lines
from nnlab.render.parts import Chart, Grid, Key, Part, Picture, Text, words
from nnlab.rules.catalogue import MAPNN_PAPER, RULES, SIX_RULES
from nnlab.rules.explanation import format_number
from nnlab.rules.neighbors import NeighborsRule
from nnlab.scene.cache import cached
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import OPENING, Edits, Query, Recipe, Scene
from nnlab.scene.progressive import essentials
from nnlab.scene.projection import Window
from nnlab.scene.rule_spec import RuleSpec
from nnlab.views.common.charts import axis_around
from nnlab.views.common.construction import LAST_STEP, STEPS
from nnlab.views.common.context import Context
from nnlab.views.common.error_charts import Compared, comparison_chart, error_chart, rule_key
from nnlab.views.common.errors import errors_in_words
from nnlab.views.common.events import Event, apply_event
from nnlab.views.common.explanation import PlacedExplanation, explain, explanation_parts, row_in_words
from nnlab.views.common.frame import MapFrame, map_frame
from nnlab.views.common.headings import heading, name_of, remarks_on_data
from nnlab.views.common.maps import DrawnMap, MapStyle, draw_map, main_map, small_map_heading
from nnlab.views.common.options import Button, FeatureAxes, Folded, Option, Switch
from nnlab.views.common.points import markers_of
from nnlab.views.common.rule_options import about_rule, all_classes_option, parameter_options, rule_menu, source
from nnlab.views.common.sliders import rule_slider
from nnlab.views.common.view import View

STEPPED_RULES = [name for name, entry in RULES.items() if issubclass(entry.estimator_class, NeighborsRule)]
WHAT_IS_BUILT = {
    "knn": "one vote each",
    "wknn": "votes that fall with distance",
    "lmknn": "one mean",
    "pnn": "the neighbours themselves",
    "lmpnn": "a chain of running means",
    "mapnn": "the k nearest midpoints",
}
KS_IN_VIEW = (5, 10, 20)  # The close-up widens in these few steps, and holds still between them.
FIND = "Find a point where they disagree"
OUTSIDE = Key("some neighbours lie outside the picture", "ink", "none")


def rules(scene: Scene) -> list[RuleSpec]:
    stepped = scene.rule if scene.rule in STEPPED_RULES else "mapnn"
    names = {"six": SIX_RULES, "one": (stepped,), "ranks": ("lmpnn", "mapnn")}
    return [scene.rule_spec(name) for name in names[scene.show.pseudo]]


def find_disagreement(scene: Scene, first: str, second: str) -> Scene:
    """Moves the query to the next held-out row that the two rules decide differently."""
    models = SceneModels(scene)
    if not len(models.scene_data.test):
        raise InputError("No rows are held out to search. Hold some out under “Data options”.")
    rows = models.disagreements(scene.rule_spec(first), scene.rule_spec(second)).tolist()
    if not rows:
        raise InputError("These two rules agree on every held-out point. Try another k, or noisier data.")
    present = scene.query.row if scene.query else None
    following = (rows.index(present) + 1) % len(rows) if present in rows else 0
    return scene.updated({"query": Query(row=rows[following]), "window": None, "show.focus": None})


def options(scene: Scene) -> list[Option]:
    show = scene.show
    own: list[Option] = [
        FeatureAxes(),
        Switch("Show", "show.pseudo", {"six": "Six rules", "one": "One", "ranks": "By rank"}),
    ]
    if show.pseudo != "ranks":
        own.append(Switch(f"Step: {STEPS[show.step].lower()}", "show.step", {step: str(step) for step in STEPS}))
    if show.pseudo == "one":
        (spec,) = rules(scene)
        own += [rule_menu(STEPPED_RULES, shown=spec), *about_rule(spec)]
    own += [*parameter_options(rules(scene)), *all_classes_option(scene)]

    # Only rules that are drawn can be seen to disagree.
    if show.pseudo == "six":
        names = {name: RULES[name].short for name in SIX_RULES}
        own.append(
            Button(FIND, find_disagreement, asks={"First rule": (names, "knn"), "Second rule": (names, "mapnn")})
        )
    elif show.pseudo == "ranks":
        own.append(Button(FIND, partial(find_disagreement, first="lmpnn", second="mapnn")))
    return [*own, Folded("Source", [source(MAPNN_PAPER)])]


def on_event(scene: Scene, event: Event) -> Scene:
    """The close-up stays where it is while the query moves, until Fit brings it to the query again."""
    match event:
        case {"type": "query" | "pick" | "clear"} if scene.show.focus is None and scene.window is None:
            models = SceneModels(scene)
            query = models.query_or_centre
            if models.hides_features and models.scene_data.has(query.row):  # Its close-up is no place's.
                scene = scene.updated({"window": _usual_window(models)})
            else:
                scene = scene.updated({"show.focus": models.place_of(query).tolist()})
        case {"type": "fit"}:
            return scene.updated({"show.focus": None, "window": None})
    return apply_event(scene, event)


@cached
def _window_around(scene: Scene, query: Query, specs: tuple[RuleSpec, ...]) -> Window | None:
    models = SceneModels(scene)
    try:
        places = np.vstack([explain(models, spec, query).places_near() for spec in specs])
    except InputError:  # The maps say why.
        return None
    return models.projection.window_around(places, pad=0.1)


def _usual_window(models: SceneModels) -> Window | None:
    """Around the query's neighbours, as they were before any point was moved. A canvas is shown whole."""
    scene = models.scene
    query = Query(x=scene.show.focus[0], y=scene.show.focus[1]) if scene.show.focus else models.query_or_centre
    k = scene.settings.n_neighbors
    unedited = essentials(scene.updated({"edits": Edits()}))
    if not SceneModels(unedited).scene_data.has(query.row):
        query = Query(**dict(zip("xy", models.place_of(query).tolist(), strict=True)))
    k_in_view = min(next((own for own in KS_IN_VIEW if own >= k), k), len(SceneModels(unedited).scene_data.train))
    specs = tuple(spec.at(n_neighbors=k_in_view) for spec in rules(scene))
    return _window_around(unedited.updated({"show.all_classes": scene.show.all_classes}), query, specs)


def _if_any_lie_outside(frame: MapFrame, drawn: list[DrawnMap]) -> list[Key]:
    are_inside = [frame.holds(own.explanation.places_near()) for own in drawn if own.explanation]
    return [] if all(are_inside) else [OUTSIDE]


def _about_picked_row(context: Context) -> list[Part]:
    row = context.models.query_or_centre.row
    if row is None or not context.scene_data.has(row):
        return []
    return [words("row", row_in_words(context.models, row)._replace(style="body"))]


def _small_heading(context: Context, spec: RuleSpec, drawn: DrawnMap) -> list[Text]:
    name = spec.entry.short
    step = context.scene.show.step
    if drawn.explanation and step == LAST_STEP:
        return small_map_heading(context, name, drawn, errors_in_words(context, spec, context.slider))
    return [Text(name), Text(WHAT_IS_BUILT[spec.name], "small")] if step == 3 else [Text(name)]


def _best_two_scores(spec: RuleSpec, placed: PlacedExplanation) -> Text:
    best, second = (placed.fitted.rule.format_score(own.why.score) for own in placed.leading[:2])
    unit = "votes" if spec.entry.votes else "distance"
    tie = ", a tie" if placed.explanation.tied else ""
    return Text(f"{spec.entry.short}: {unit} {best} against {second}{tie}", "small", mark=placed.winner)


def _six_rules(context: Context, window: Window | None) -> Picture:
    scene = context.scene
    step = scene.show.step
    specs = rules(scene)
    frame = map_frame(context, "small map", window).without_ticks()
    shared = context.shared_by(len(specs))
    drawn = {spec: draw_map(shared, spec, frame, MapStyle(step=step), name=spec.name) for spec in specs}
    maps = [replace(own.part, heading=_small_heading(context, spec, own)) for spec, own in drawn.items()]

    k = scene.settings.n_neighbors
    title = f"k = {k}  ·  step {step} of {LAST_STEP}: {STEPS[step].lower()}"
    remarks = remarks_on_data(context, subject="Maps")
    aside = _about_picked_row(context)
    if step == LAST_STEP and all(own.is_fitted for own in drawn.values()):
        scores = [_best_two_scores(spec, own.explanation) for spec, own in drawn.items() if own.explanation]
        lines = [Compared(rule_key(spec.entry.short, n), spec, context.slider) for n, spec in enumerate(specs)]
        aside += [words("scores", Text("The winner against the runner-up"), *scores), comparison_chart(context, lines)]
    return Picture(
        main=[Grid(name="six rules", heading=heading(title, *remarks), parts=maps, columns=3, narrow_columns=2)],
        aside=aside,
        main_share=0.72,
        legend=_if_any_lie_outside(frame, list(drawn.values())),
        caption=f"Six rules, k = {k}",
    )


def _one_rule(context: Context, window: Window | None) -> Picture:
    step = context.scene.show.step
    (spec,) = rules(context.scene)
    frame = map_frame(context, usual_window=window)
    remark = f"Step {step} of {LAST_STEP}: {STEPS[step].lower()}."
    drawn = main_map(context, spec, MapStyle(step=step), remark=remark, frame=frame)
    aside: list[Part] = []
    if drawn.explanation and step == LAST_STEP:
        aside = [*explanation_parts(drawn.explanation), error_chart(context, spec)]
    legend = _if_any_lie_outside(frame, [drawn])
    return Picture(main=[drawn.part], aside=aside, main_share=0.56, legend=legend, caption=name_of(spec))


def _distances_by_rank(name: str, spec: RuleSpec, placed: PlacedExplanation, longest: float) -> Chart:
    layers: list[Layer] = []
    for number, why in placed.leading:
        xy = np.array([(rank, term.distance) for rank, term in enumerate(why.terms, start=1)])
        tips = [f"{why.label}, {term.name}: {format_number(term.distance)}" for term in why.terms]
        layers += [Lines(xy, number, width=2), markers_of(xy, number, size=4.5, tips=tips)]
    models = placed.models
    on = f", on {models.features_in_words(models.deciding(placed.query))}," if models.hides_features else ""
    n_ranks = max(len(own.why.terms) for own in placed.leading)
    return Chart(
        name=name,
        heading=[Text(f"{spec.entry.short}{on} chooses “{placed.explanation.winner}”")],
        x=axis_around([1, n_ranks], "rank of the pseudo neighbour", pad=0.4, is_whole=True),
        y=axis_around([0, 1.08 * longest], "distance"),
        layers=layers,
    )


def _by_rank(context: Context, window: Window | None) -> Picture:
    """The MAPNN paper's figure: the distances to each pseudo neighbour, under LMPNN and under MAPNN."""
    specs = rules(context.scene)
    query = context.models.query_or_centre
    frame = map_frame(context, usual_window=window)
    drawn = main_map(context, specs[-1], frame=frame)
    aside: list[Part] = []
    if drawn.is_fitted:
        aside += _about_picked_row(context)
        explained = {spec: explain(context.models, spec, query) for spec in specs}
        longest = max(term.distance for placed in explained.values() for _, why in placed.leading for term in why.terms)
        aside += [_distances_by_rank(f"by rank {n}", *pair, longest) for n, pair in enumerate(explained.items())]
    legend = _if_any_lie_outside(frame, [drawn])
    return Picture(main=[drawn.part], aside=aside, main_share=0.56, legend=legend, caption=name_of(specs[-1]))


def picture(context: Context) -> Picture:
    draw = {"six": _six_rules, "one": _one_rule, "ranks": _by_rank}[context.scene.show.pseudo]
    return replace(draw(context.with_query(), _usual_window(context.models)), tools="edit")


VIEW = View(
    opening=OPENING.with_data(Recipe(name="blobs", n_classes=2, n_per_class=30, noise=1.5)).updated(
        {"page": "pseudo_neighbours", "rule": "mapnn", "query": Query(x=0, y=0)}
    ),
    hint=lambda scene: "Step through what each rule builds around the ★, then drag k.",
    options=options,
    rules=rules,
    picture=picture,
    slider=lambda scene: rule_slider(scene, rules(scene)),
    on_event=on_event,
    on_leave=lambda scene: scene.updated({"show.focus": None}),
)
