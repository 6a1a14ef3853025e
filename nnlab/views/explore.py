"""Explore: one rule's map, with the reasons for a query or what the view leaves out."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nnlab.arrays import Floats
from nnlab.render.layers import Labels
from nnlab.render.parts import Chart, CloseUp, Grid, Map, Part, Picture, Text, words
from nnlab.rules.catalogue import known_rules
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import NEW_AXES, OPENING, Query, Scene
from nnlab.scene.rows import unedited
from nnlab.scene.rule_spec import RuleSpec
from nnlab.scene.sources import image_shape
from nnlab.views.common.charts import fisher_chart
from nnlab.views.common.confusion import HOW_TO_READ, confusion_part
from nnlab.views.common.construction import construction, is_numbered
from nnlab.views.common.context import Context
from nnlab.views.common.error_charts import error_chart
from nnlab.views.common.errors import errors_in_words, held_out_in_words
from nnlab.views.common.events import TOOL_HINTS, Event, apply_event
from nnlab.views.common.explanation import PlacedExplanation, bare_verdict_words, explanation_parts, verdict_of
from nnlab.views.common.frame import frame_around, map_frame
from nnlab.views.common.headings import heading, name_of
from nnlab.views.common.images import (
    TILES_IN_A_ROW,
    built_table,
    enlarged,
    explain_image,
    image_buttons,
    nearest_table,
    query_row,
    query_table,
    with_image_as_query,
)
from nnlab.views.common.maps import MapStyle, draw_map, main_map
from nnlab.views.common.options import FeatureAxes, Folded, Option, Switch, Toggle
from nnlab.views.common.points import point_layers
from nnlab.views.common.rule_options import (
    about_rule,
    all_classes_option,
    outline_option,
    parameter_options,
    rule_menu,
)
from nnlab.views.common.sliders import rule_slider
from nnlab.views.common.view import View

ASK = "Click anywhere on the map to ask the rule."
MATRIX_FEATURES = 4
# Training points. Among more, a construction is small enough to need a close-up. A plain vote needs one much later.
CROWDED_FROM = 30
CROWDED_FOR_VOTES = 400
CLOSE_UP_SIZE = (300, 170)


def rules(scene: Scene) -> list[RuleSpec]:
    return [scene.rule_spec()]


def _shows_images(scene: Scene) -> bool:
    return scene.show.images and image_shape(scene.data) is not None


def as_drawn(scene: Scene) -> Scene:
    return with_image_as_query(scene) if _shows_images(scene) else scene


def _shows_matrix(scene: Scene) -> bool:
    return scene.view.kind == "matrix" and SceneModels(scene).hides_features


def hint(scene: Scene) -> str:
    if _shows_images(scene):
        return "These are the pictures that the rule compares. Try another digit, or a rule that averages: LMKNN."
    if _shows_matrix(scene):
        return "Each map sees two features. Click one to open it."
    if not scene.rule_spec().entry.explains:
        return "Drag the ★ to ask the rule. Drag any point, and the map follows."
    return "Drag the ★ to see why the rule decides. Drag any point, and the map follows."


def options(scene: Scene) -> list[Option]:
    (spec,) = rules(scene)
    of_rule = [rule_menu(known_rules(), shown=spec), *parameter_options([spec]), *about_rule(spec)]
    as_images = [Switch("Show", "show.images", {True: "Images", False: "Map"})] if image_shape(scene.data) else []
    if _shows_images(scene):
        return [*as_images, *image_buttons(as_drawn(scene), spec), *of_rule]
    of_scores = [
        *all_classes_option(scene),
        Toggle("Shade by margin", "show.margin", help="Pale where the runner-up is close."),
    ]
    more = [*(of_scores if spec.entry.explains else []), outline_option(scene, ["1nn", "centroid"])]
    axes = FeatureAxes(offers_matrix=True, offers_slice=not _shows_matrix(scene))
    return [*as_images, axes, *of_rule, Folded("Show more", more)]


def on_event(scene: Scene, event: Event) -> Scene:
    match event:
        case {"type": "pair", "pair": pair}:
            return scene.updated({"view.kind": "pair", "view.pair": pair, **NEW_AXES})
    return apply_event(scene, event)


def _fisher_scores(context: Context) -> Floats:
    return unedited(context.scene.data, context.scene.handling).fisher


def _fisher_chart(context: Context, in_view: Sequence[int]) -> Chart:
    return fisher_chart(context.scene_data.dataset.feature_names, _fisher_scores(context), in_view)


def _pair_map(context: Context, spec: RuleSpec, pair: tuple[int, int]) -> Map:
    scene = context.scene.updated({"view": {"kind": "pair", "pair": pair}, **NEW_AXES})
    own = Context(scene, context.options)
    frame = map_frame(own, room="pair").without_ticks()
    drawn = draw_map(own, spec, frame, name=f"features {pair[0]} and {pair[1]}")
    errors = [Text(errors_in_words(own, spec, context.slider), "small")] if drawn.is_fitted else []
    return replace(drawn.part, heading=errors, event={"type": "pair", "pair": pair})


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
    title = heading(name_of(spec), about)
    return Picture(
        main=[Grid(name="matrix", heading=title, parts=cells, columns=side, narrow_columns=side)],
        aside=[_fisher_chart(context, best)],
        caption=name_of(spec),
        main_share=0.74,
    )


def _needs_close_up(context: Context, spec: RuleSpec, placed: PlacedExplanation) -> bool:
    n_points = len(context.settled.scene_data.train)
    if placed.is_off_the_map:  # Its neighbours may be anywhere on the map.
        return False
    if spec.entry.votes:
        return n_points > CROWDED_FOR_VOTES
    return n_points > CROWDED_FROM and is_numbered(placed.leading[0])


def _close_up(placed: PlacedExplanation) -> CloseUp:
    projection = placed.models.projection
    window = projection.window_around(placed.places_near(), pad=0.1)
    frame = frame_around(projection, window, CLOSE_UP_SIZE).without_ticks(shows_names=False)
    points, _ = point_layers(placed.models, frame, is_dimmed=True)
    layers = [*points, *construction(placed, frame)]
    return CloseUp(name="close-up", x=frame.x, y=frame.y, aspect=frame.aspect, layers=layers)


def _without_ranks(part: Map) -> Map:
    """They are written in the close-up alone."""
    return replace(part, layers=[layer for layer in part.layers if not isinstance(layer, Labels)])


def _about_errors(context: Context, spec: RuleSpec) -> list[Part]:
    if context.slider:
        return [error_chart(context, spec)]
    if held_out := held_out_in_words(context, spec):
        by = ", by the map's rule" if context.models.hides_features and not context.models.is_slice else ""
        return [confusion_part(context, spec, "confusion", f"{held_out.rstrip('.')}{by}. {HOW_TO_READ}")]
    return []


def _images(context: Context, spec: RuleSpec) -> Picture:
    """The rule sees all pixels, and there is no map."""
    models = context.models
    title = [Text(name_of(spec), "title"), Text(errors_in_words(context, spec, context.slider))]
    main: list[Part] = [replace(query_table(models, zoom=2.4), heading=title)]
    aside: list[Part]
    if spec.entry.explains:
        placed = explain_image(models, spec)
        k = spec.settings.get("n_neighbors", TILES_IN_A_ROW)
        nearest = nearest_table(placed, k, most=2 * TILES_IN_A_ROW)
        main += [enlarged(nearest)] if spec.entry.votes else [nearest, built_table(placed, spec)]
        aside = explanation_parts(placed)
    else:
        query = Query(row=query_row(models))
        aside = [bare_verdict_words(models, query, verdict_of(models, spec, query)._replace(on_map=None))]
    return Picture(main=main, aside=[*aside, *_about_errors(context, spec)], caption=name_of(spec))


def picture(context: Context) -> Picture:
    scene = context.scene
    (spec,) = rules(scene)
    if _shows_images(scene):
        return _images(context, spec)
    if _shows_matrix(scene):
        return _matrix(context, spec)

    drawn = main_map(context, spec, MapStyle(outlines=scene.show.outlines))
    main = drawn.part
    aside: list[Part] = []
    if placed := drawn.explanation:
        aside += explanation_parts(placed)
        if _needs_close_up(context, spec, placed):
            aside.append(_close_up(placed))
            main = _without_ranks(main)
    elif drawn.verdict and scene.query:
        aside.append(bare_verdict_words(context.models, scene.query, drawn.verdict))
    elif drawn.is_fitted:
        if tool := context.options.tool:
            invitation = ASK if tool == "query" and not spec.entry.explains else TOOL_HINTS[tool]
            aside.append(words("invitation", Text(invitation)))
        if context.models.hides_features:
            aside.append(_fisher_chart(context, context.models.projection.columns))
    if drawn.is_fitted:
        aside += _about_errors(context, spec)
    return Picture(main=[main], aside=aside, caption=name_of(spec), tools="edit")


VIEW = View(
    opening=OPENING,
    hint=hint,
    options=options,
    rules=rules,
    picture=picture,
    slider=lambda scene: rule_slider(scene, rules(scene)),
    on_event=on_event,
    as_drawn=as_drawn,
)
