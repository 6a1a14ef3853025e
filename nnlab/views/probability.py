"""The vote as a probability: the winner's share at every place, beside the true chance where that is known."""

from dataclasses import replace

import numpy as np

from nnlab.arrays import Codes, Floats, Ints
from nnlab.render.layers import Borders, Layer, Lines, Shades
from nnlab.render.parts import Axis, Chart, Grid, Key, Map, Part, Picture, Slider, Text, Words, words
from nnlab.render.theme import DEEPEST_SHADE
from nnlab.rules.catalogue import known_rules
from nnlab.rules.maps import Plane
from nnlab.rules.neighbor_maps import SHARE_STEPS, winning_shares
from nnlab.rules.scores import pick_winners, shares
from nnlab.scene import progressive
from nnlab.scene.cache import cached
from nnlab.scene.fitting import Fitted, SceneModels, fit
from nnlab.scene.model import OPENING, Query, Recipe, Scene
from nnlab.scene.progressive import Shape, essentials, grid_places, pixel_centres
from nnlab.scene.projection import Window
from nnlab.scene.rule_spec import RuleSpec
from nnlab.views.common.charts import Series, series_layers
from nnlab.views.common.context import Context, with_query_as_place
from nnlab.views.common.frame import MapFrame, map_frame
from nnlab.views.common.headings import heading, name_of, remarks_on_data
from nnlab.views.common.maps import can_be_fitted, empty_map, main_map, with_layers
from nnlab.views.common.options import FeatureAxes, Option
from nnlab.views.common.points import query_marker, training_points
from nnlab.views.common.references import true_chances
from nnlab.views.common.rule_options import parameter_options, rule_menu
from nnlab.views.common.sliders import rule_slider, up_to
from nnlab.views.common.view import View

LARGEST_K = 100
PLACES_ON_THE_LINE = 400
MAX_CLASSES_WRITTEN = 4
UNKNOWN = "The true chances are known only for generated data, seen through its own features."


def _voting_rules() -> list[str]:
    return [name for name, entry in known_rules().items() if entry.votes and entry.explains]


def rules(scene: Scene) -> list[RuleSpec]:
    spec = scene.rule_spec()
    return [spec if spec.entry.votes and spec.entry.explains else scene.rule_spec("knn")]


def slider(scene: Scene) -> Slider | None:
    return up_to(rule_slider(scene, rules(scene)), LARGEST_K)


def options(scene: Scene) -> list[Option]:
    (spec,) = rules(scene)
    return [FeatureAxes(), rule_menu(_voting_rules(), shown=spec), *parameter_options([spec])]


def _shaded(winners: Codes, winners_shares: Floats, n_classes: int, window: Window) -> list[Layer]:
    """White where the classes are level, and deepest where one has all."""
    lead = np.maximum(winners_shares * n_classes - 1, 0) / (n_classes - 1)
    strength = np.rint(255 * DEEPEST_SHADE * lead).astype(np.uint8)
    return [Shades(strength, window, winners), Borders(winners, window)]


def _winning_shares(fitted: Fitted, x: Floats, y: Floats, plane: Plane) -> Ints:
    return winning_shares(fitted.rule, x, y, plane)


def _vote_map(context: Context, spec: RuleSpec, frame: MapFrame) -> Map:
    options = context.options
    shape = frame.shape(options.density)
    image, progress = progressive.image_of(_winning_shares, context.scene, spec, frame.window, shape, options.seconds)
    winners = fit(context.models.shown, spec).classes.astype(np.uint8)[image // SHARE_STEPS]
    steps = (image % SHARE_STEPS).astype(np.float32)
    layers = _shaded(winners, steps / (SHARE_STEPS - 1), len(context.scene_data.classes), frame.window)
    part = empty_map(frame, "vote", [Text("The winner's share of the vote")])
    return with_layers(replace(part, progress=progress), [*layers, training_points(context.models, frame)])


@cached
def _true_shades(scene: Scene, window: Window, shape: Shape) -> list[Layer] | None:
    chances = true_chances(SceneModels(scene), grid_places(*pixel_centres(window, shape)))
    if chances is None:
        return None
    likeliest = chances.argmax(axis=1).astype(np.uint8).reshape(shape)
    return _shaded(likeliest, chances.max(axis=1).reshape(shape), chances.shape[1], window)


def _truth_map(context: Context, frame: MapFrame) -> Map | None:
    if not context.models.full.has_population:
        return None
    layers = _true_shades(essentials(context.scene), frame.window, frame.shape(context.options.density))
    title = [Text("The likeliest class's true chance")]
    return with_layers(empty_map(frame, "truth", title), layers) if layers else None


def _vote_shares(context: Context, spec: RuleSpec, places: Floats) -> Floats:
    """Places × the scene's classes."""
    rule, classes, _ = fit(context.models.shown, spec)
    features = rule.training_.fitted_metric.features(context.models.rows_at(places))
    table = rule.score_table(features)
    by_class = np.zeros((len(places), len(context.scene_data.classes)))
    by_class[:, classes] = shares(table.scores, pick_winners(table, rule.training_, features))
    return by_class


def _at_query(context: Context, of_vote: Floats, truth: Floats | None) -> Words:
    weights = of_vote if truth is None else of_vote + truth
    lines = [Text("At the ★")]
    for number in sorted(np.argsort(-weights, kind="stable")[:MAX_CLASSES_WRITTEN].tolist()):
        truly = "" if truth is None else f", true chance {truth[number]:.0%}"
        share = f"{context.scene_data.classes[number]}:  {of_vote[number]:.0%} of the vote"
        lines.append(Text(share + truly, "small", mark=number))
    return words("at the query", *lines, *([Text(UNKNOWN, "small")] if truth is None else []))


def _profile(context: Context, spec: RuleSpec, frame: MapFrame, place: Floats, number: int, is_known: bool) -> Chart:
    """Of one class, along the level line through the query."""
    x = np.linspace(frame.x.low, frame.x.high, PLACES_ON_THE_LINE)
    places = np.column_stack([x, np.full(len(x), place[1])])
    series = [Series(Key("share of the vote", number, "solid"), x, _vote_shares(context, spec, places)[:, number])]
    if is_known and (chances := true_chances(context.models, places)) is not None:
        series.append(Series(Key("true chance", "ink", "dash"), x, chances[:, number], is_strong=False))
    y = Axis(-0.03, 1.03, is_percent=True)
    return Chart(
        name="profile",
        heading=[Text(f"“{context.scene_data.classes[number]}” along the dotted line")],
        x=frame.x._replace(ticks=None, shows_name=True),
        y=y,
        layers=series_layers(series, y, cursor=float(np.clip(place[0], x[0], x[-1]))),
        keys=[own.key for own in series],
    )


def picture(context: Context) -> Picture:
    (spec,) = rules(context.scene)
    if not can_be_fitted(context, spec):
        return Picture(main=[main_map(context, spec).part], tools="edit")
    models = context.models
    frame = map_frame(context, room="one of several").without_ticks()
    truth_map = _truth_map(context, frame)
    place = models.place_of(models.query_or_centre)
    of_vote = _vote_shares(context, spec, place[None])[0]
    truth = true_chances(models, place[None]) if truth_map else None

    line = Lines(np.array([[frame.x.low, place[1]], [frame.x.high, place[1]]]), "ink", width=1.2, dash="dot")
    maps = [_vote_map(context, spec, frame), *([truth_map] if truth_map else [])]
    maps = [with_layers(part, [line, query_marker(place)]) for part in maps]
    n_classes = len(of_vote)
    # With two classes, one's curve says it all. Following the winner would flip it as the ★ moves.
    followed = 0 if n_classes == 2 else int(of_vote.argmax())
    aside: list[Part] = [
        _at_query(context, of_vote, None if truth is None else truth[0]),
        _profile(context, spec, frame, place, followed, is_known=truth_map is not None),
    ]
    title = heading(name_of(spec), *remarks_on_data(context))
    return Picture(
        main=[Grid(name="maps", heading=title, parts=maps, columns=len(maps))],
        aside=aside,
        main_share=0.72 if truth_map else 0.6,
        legend=[Key(f"from {1 / n_classes:.0%} to 100%", "ink", "shades")],
        caption=f"The vote of {name_of(spec)} as a probability",
        tools="edit",
    )


VIEW = View(
    opening=OPENING.with_data(Recipe(name="mixture")).updated(
        {"page": "probability", "handling.test_share": 0, "settings.n_neighbors": 15, "query": Query(x=0.5, y=0.5)}
    ),
    hint=lambda scene: "Drag k. A small k gives noisy steps, and a large one blurs the truth.",
    options=options,
    rules=rules,
    picture=picture,
    slider=slider,
    as_drawn=with_query_as_place,
)
