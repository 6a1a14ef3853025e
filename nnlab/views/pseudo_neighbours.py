"""Pseudo neighbours: one query under the six rules of the MAPNN paper."""

from dataclasses import replace

import numpy as np

from nnlab.errors import InputError
from nnlab.render.layers import Layer, Lines
from nnlab.render.parts import Chart, Grid, Part, Picture, Text, words
from nnlab.rules.catalogue import MAPNN_PAPER, PARAMETERS, RULES, SIX_RULES
from nnlab.rules.explanation import format_number
from nnlab.rules.neighbors import NeighborsRule
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import OPENING, Query, RuleSpec, Scene
from nnlab.scene.projection import Window
from nnlab.views.common.charts import (
    axis_around,
)
from nnlab.views.common.construction import LAST_STEP, STEPS
from nnlab.views.common.context import Context
from nnlab.views.common.curves import error_by_k
from nnlab.views.common.explanation import PlacedExplanation, explain, explanation_parts
from nnlab.views.common.frame import map_frame
from nnlab.views.common.headings import heading, name_of, remarks_on_data, slider_of
from nnlab.views.common.maps import MapStyle, draw_map, main_map
from nnlab.views.common.options import Button, FeatureAxes, Folded, Option, Switch
from nnlab.views.common.points import markers_of
from nnlab.views.common.rule_options import (
    about_rule,
    parameter_options,
    rule_menu,
    source,
)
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
NEIGHBORS_IN_VIEW = 8


def rules(scene: Scene) -> list[RuleSpec]:
    stepped = scene.rule if scene.rule in STEPPED_RULES else "mapnn"
    names = {"six": SIX_RULES, "one": (stepped,), "ranks": ("lmpnn", "mapnn")}
    return [scene.rule_spec(name) for name in names[scene.show.pseudo]]


def find_disagreement(scene: Scene, first: str, second: str) -> Scene:
    """Moves the query to the next held-out row that the two rules decide differently."""
    rows = SceneModels(scene).disagreements(scene.rule_spec(first), scene.rule_spec(second)).tolist()
    if not rows:
        raise InputError("These two rules agree on every held-out point. Try another k, or noisier data.")
    present = scene.query.row if scene.query else None
    following = (rows.index(present) + 1) % len(rows) if present in rows else 0
    return scene.updated({"query": Query(row=rows[following]), "window": None})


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
    names = {name: entry.short for name, entry in RULES.items()}
    pair = {"First rule": (names, "lmpnn"), "Second rule": (names, "mapnn")}
    return [
        *own,
        *parameter_options(scene, rules(scene)),
        Button("Find a point where they disagree", find_disagreement, asks=pair),
        Folded("Source", [source(MAPNN_PAPER)]),
    ]


def _window_around_query(models: SceneModels) -> Window | None:
    """With room for the nearest few points of the two nearest classes."""
    spec = models.scene.rule_spec("pnn").at(n_neighbors=min(NEIGHBORS_IN_VIEW, len(models.scene_data.train)))
    try:
        placed = explain(models, spec, models.query_or_centre)
    except InputError:  # The maps say why.
        return None
    return models.projection.window_around(placed.places_near(n_classes=2))


def _small_heading(spec: RuleSpec, placed: PlacedExplanation | None, step: int) -> Text:
    name = RULES[spec.name].short
    if placed and step == LAST_STEP:
        return Text(f"{name}: {placed.explanation.winner}", mark=placed.winner)
    if step == 3:
        return Text(f"{name}: {WHAT_IS_BUILT[spec.name]}", "small")
    return Text(name)


def _best_two_scores(spec: RuleSpec, placed: PlacedExplanation) -> Text:
    best, second = (format_number(own.why.score) for own in placed.leading[:2])
    tie = ", tie" if placed.explanation.tied else ""
    return Text(f"{RULES[spec.name].short}: {best} against {second}{tie}", "small", mark=placed.winner)


def _six_rules(context: Context, window: Window | None) -> Picture:
    scene = context.scene
    step = scene.show.step
    specs = rules(scene)
    frame = map_frame(context, "small map", window).without_ticks()
    shared = context.shared_by(len(specs))
    maps = []
    scores = []
    for spec in specs:
        drawn = draw_map(shared, spec, frame, MapStyle(step=step), name=spec.name)
        maps.append(replace(drawn.part, heading=[_small_heading(spec, drawn.explanation, step)]))
        if drawn.explanation and step == LAST_STEP:
            scores.append(_best_two_scores(spec, drawn.explanation))

    k = scene.settings.n_neighbors
    title = heading(f"k = {k}  ·  step {step} of {LAST_STEP}: {STEPS[step].lower()}", *remarks_on_data(context))
    aside: list[Part] = []
    if scores:
        aside = [words("scores", Text("Best score and runner-up"), *scores), error_by_k(context, None, specs)]
    grid = Grid(name="six rules", heading=title, parts=maps, columns=3, narrow_columns=2)
    return Picture(main=[grid], aside=aside, main_share=0.68, caption=f"Six rules, k = {k}")


def _one_rule(context: Context, window: Window | None) -> Picture:
    scene = context.scene
    step = scene.show.step
    (spec,) = rules(scene)
    remark = f"Step {step} of {LAST_STEP}: {STEPS[step].lower()}."
    drawn = main_map(context, spec, MapStyle(step=step), remark=remark, frame=map_frame(context, usual_window=window))
    aside: list[Part] = []
    if drawn.explanation and step == LAST_STEP:
        others = [scene.rule_spec(name) for name in SIX_RULES]
        aside = [*explanation_parts(drawn.explanation), error_by_k(context, spec, others)]
    return Picture(main=[drawn.part], aside=aside, main_share=0.56, caption=name_of(spec))


def _distances_by_rank(spec: RuleSpec, placed: PlacedExplanation, longest: float) -> Chart:
    layers: list[Layer] = []
    for number, why in placed.leading:
        xy = np.array([(rank, term.distance) for rank, term in enumerate(why.terms, start=1)])
        tips = [f"{why.label}, {term.name}: {format_number(term.distance)}" for term in why.terms]
        layers += [Lines(xy, number, width=2), markers_of(xy, number, size=4.5, tips=tips)]
    n_ranks = max(len(own.why.terms) for own in placed.leading)
    return Chart(
        name=f"{spec.name} by rank",
        heading=[Text(f"{RULES[spec.name].short} chooses “{placed.explanation.winner}”")],
        x=axis_around([1, n_ranks], "rank j", pad=0.4, is_whole=True),
        y=axis_around([0, 1.08 * longest], "distance to zⱼ"),
        layers=layers,
    )


def _by_rank(context: Context, window: Window | None) -> Picture:
    """The MAPNN paper's figure: the distances to each pseudo neighbour, under LMPNN and under MAPNN."""
    specs = rules(context.scene)
    query = context.models.query_or_centre
    drawn = main_map(context, specs[-1], frame=map_frame(context, usual_window=window))
    aside: list[Part] = []
    if drawn.is_fitted:
        scene_data = context.scene_data
        if scene_data.has(query.row):
            truth = int(scene_data.labels[query.row])
            aside.append(words("truth", Text(f"Row {query.row} is truly “{scene_data.classes[truth]}”.", mark=truth)))
        explained = {spec: explain(context.models, spec, query) for spec in specs}
        longest = max(term.distance for placed in explained.values() for _, why in placed.leading for term in why.terms)
        aside += [_distances_by_rank(spec, placed, longest) for spec, placed in explained.items()]
    return Picture(main=[drawn.part], aside=aside, main_share=0.56, caption=name_of(specs[-1]))


def picture(context: Context) -> Picture:
    window = _window_around_query(context.settled)
    draw = {"six": _six_rules, "one": _one_rule, "ranks": _by_rank}[context.scene.show.pseudo]
    return replace(draw(context.with_query(), window), slider=slider_of(PARAMETERS["n_neighbors"]), tools="edit")


VIEW = View(
    opening=OPENING.updated({"page": "pseudo_neighbours"}),
    hint=lambda scene: "Step through what each rule builds around the ★, then drag k.",
    options=options,
    rules=rules,
    picture=picture,
)
