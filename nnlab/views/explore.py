"""Explore: one rule's map, with the reasons for a query or what the view leaves out."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nnlab.arrays import Floats
from nnlab.render.layers import Labels
from nnlab.render.parts import (
    Chart,
    CloseUp,
    Grid,
    Map,
    Part,
    Picture,
    Text,
    words,
)
from nnlab.rules.catalogue import RULES
from nnlab.scene.fitting import predictions
from nnlab.scene.model import OPENING, RuleSpec, Scene
from nnlab.scene.rows import TEST, unedited
from nnlab.views.common.charts import (
    confusion_part,
    fisher_chart,
)
from nnlab.views.common.construction import construction, has_ranked_neighbors
from nnlab.views.common.context import Context
from nnlab.views.common.curves import slider_curve
from nnlab.views.common.events import TOOL_HINTS, Event, apply_event
from nnlab.views.common.explanation import PlacedExplanation, explanation_parts
from nnlab.views.common.frame import frame_around, map_frame
from nnlab.views.common.headings import heading, live_parameter, name_of, slider_of
from nnlab.views.common.maps import MapStyle, draw_map, main_map
from nnlab.views.common.options import (
    FeatureAxes,
    Folded,
    Option,
    Toggle,
)
from nnlab.views.common.points import point_layers
from nnlab.views.common.rule_options import (
    about_rule,
    outline_option,
    parameter_options,
    rule_menu,
)
from nnlab.views.common.view import View

MATRIX_FEATURES = 4
CROWDED_FROM = 80  # Training points. Among more, a construction is small enough to need a close-up.
TINY_SHARE = 0.22  # Of the map. On a smaller construction the ranks would hide the points.
CLOSE_UP_SIZE = (240, 180)


def rules(scene: Scene) -> list[RuleSpec]:
    return [scene.rule_spec()]


def options(scene: Scene) -> list[Option]:
    (spec,) = rules(scene)
    shading = [Toggle("Shade by margin", "show.margin"), outline_option(scene, ["1nn", "centroid"])]
    return [
        FeatureAxes(offers_matrix=True),
        rule_menu(RULES, shown=spec),
        *parameter_options(scene, [spec]),
        *about_rule(spec),
        Folded("Shading and outlines", shading),
    ]


def on_event(scene: Scene, event: Event) -> Scene:
    match event:
        case {"type": "pair", "pair": pair}:
            return scene.updated({"view.kind": "pair", "view.pair": pair, "window": None, "query": None})
    return apply_event(scene, event)


def _fisher_scores(context: Context) -> Floats:
    return unedited(context.scene.data, context.scene.handling).fisher


def _fisher_chart(context: Context, in_view: Sequence[int]) -> Chart:
    return fisher_chart(context.scene_data.dataset.feature_names, _fisher_scores(context), in_view)


def _pair_map(context: Context, spec: RuleSpec, pair: tuple[int, int]) -> Map:
    scene = context.scene.updated({"view": {"kind": "pair", "pair": pair}, "window": None, "query": None})
    own = Context(scene, context.options)
    frame = map_frame(own, room="pair").without_ticks(shows_names=True)
    drawn = draw_map(own, spec, frame, name=f"features {pair[0]} and {pair[1]}")
    return replace(drawn.part, event={"type": "pair", "pair": pair})


def _matrix(context: Context, spec: RuleSpec) -> Picture:
    """The best features in pairs, each with the rule refitted on it."""
    best = np.argsort(-_fisher_scores(context), kind="stable")[:MATRIX_FEATURES].tolist()
    side = len(best) - 1
    shared = context.shared_by(side * len(best) // 2)
    cells: list[Map | None] = []
    for row, column in itertools.product(range(side), repeat=2):
        if column <= row:
            pair = (best[column], best[row + 1])
            cells.append(_pair_map(shared, spec, pair))
        else:
            cells.append(None)

    about = f"Rule refitted on each pair of the {len(best)} best of {context.scene_data.X.shape[1]} features."
    invitation = "Click a pair to open it." if context.options.tool else ""
    title = heading(name_of(spec), about, invitation)
    return Picture(
        main=[Grid(name="matrix", heading=title, parts=cells, columns=side, narrow_columns=side)],
        aside=[_fisher_chart(context, best)],
        caption=name_of(spec),
        slider=slider_of(live_parameter(spec)),
    )


def _close_up(placed: PlacedExplanation) -> CloseUp:
    projection = placed.models.projection
    window = projection.window_around(placed.places_near(n_classes=2), pad=0.14)
    frame = frame_around(projection, window, CLOSE_UP_SIZE).without_ticks()
    points, _ = point_layers(placed.models, frame, is_dimmed=True)
    layers = [*points, *construction(placed, frame.window)]
    return CloseUp(name="close-up", x=frame.x, y=frame.y, aspect=frame.aspect, layers=layers)


def _without_tiny_ranks(part: Map, placed: PlacedExplanation) -> Map:
    """Where the construction is tiny on the map, its ranks are written in the close-up alone."""
    left, right, bottom, top = part.window
    shares = np.ptp(placed.places_near(n_classes=2), axis=0) / (right - left, top - bottom)
    if shares.max() >= TINY_SHARE:
        return part
    return replace(part, layers=[layer for layer in part.layers if not isinstance(layer, Labels)])


def _confusion(context: Context, spec: RuleSpec) -> list[Part]:
    scene_data = context.scene_data
    truth = scene_data.labels[scene_data.drawn(TEST)]
    if not len(truth):
        return []
    predicted = predictions(context.models.shown, (spec,), TEST)[0]
    title = "Held-out rows: true class down, predicted across"
    return [confusion_part("confusion", title, truth, predicted, scene_data.classes)]


def picture(context: Context) -> Picture:
    scene = context.scene
    (spec,) = rules(scene)
    if scene.view.kind == "matrix" and context.models.hides_features:
        return _matrix(context, spec)

    drawn = main_map(context, spec, MapStyle(outlines=scene.show.outlines))
    main = drawn.part
    aside: list[Part] = []
    if placed := drawn.explanation:
        aside += explanation_parts(placed)
        if len(context.settled.scene_data.train) > CROWDED_FROM and has_ranked_neighbors(placed.leading[0]):
            aside.append(_close_up(placed))
            main = _without_tiny_ranks(main, placed)
    elif drawn.is_fitted:
        if context.options.tool:
            aside.append(words("invitation", Text(TOOL_HINTS[context.options.tool])))
        if context.models.hides_features:
            aside.append(_fisher_chart(context, context.models.projection.columns))
    if drawn.is_fitted:
        aside += slider_curve(context, spec) or _confusion(context, spec)
    return Picture(
        main=[main], aside=aside, caption=name_of(spec), slider=slider_of(live_parameter(spec)), tools="edit"
    )


VIEW = View(
    opening=OPENING,
    hint=lambda scene: "Click or drag the ★ to see why the rule decides. Drag any point, and the map follows.",
    options=options,
    rules=rules,
    picture=picture,
    on_event=on_event,
)
