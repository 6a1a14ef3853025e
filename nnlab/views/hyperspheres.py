"""Hyperspheres: the blend from ANN to HC, or HC alone, over every point's sphere."""

import itertools
from dataclasses import replace
from typing import Any, NamedTuple
import numpy as np
from nnlab.arrays import Bools, Codes, Floats, Ints
from nnlab.errors import InputError
from nnlab.render.layers import Bars, Hatching, Labels, Layer, Lines, Markers, Spheres, joined
from nnlab.render.parts import Axis, Cell, Chart, CloseUp, Grid, Key, Map, Part, Picture, Slider, Table, Text, Words, words
from nnlab.rules.catalogue import MAPNN_PAPER, MASS_PAPER, PARAMETERS, RULES, SIX_RULES, parse_rule, short_name
from nnlab.rules.explanation import ClassExplanation, format_number
from nnlab.scene.cache import cached
from nnlab.scene.fitting import FeatureView, SceneModels, accuracies, fit, predictions
from nnlab.scene.model import OPENING, Query, Recipe, RuleSpec, Scene
from nnlab.scene.projection import Window
from nnlab.scene.rows import GONE, TEST, TRAIN, unedited
from nnlab.views.common.charts import axis_around, bar_chart, confusion_part, fisher_chart, list_axis, series_key, shortened
from nnlab.views.common.construction import LAST_STEP, STEPS, construction, has_ranked_neighbors
from nnlab.views.common.context import Context
from nnlab.views.common.curves import error_by_k, slider_curve
from nnlab.views.common.events import TOOL_HINTS, Event, apply_event
from nnlab.views.common.explanation import PlacedExplanation, RankedClass, explain, explanation_parts, explanation_words
from nnlab.views.common.frame import MapFrame, frame_around, map_frame, size_of
from nnlab.views.common.headings import heading, live_parameter, name_of, percent, remarks_on_data, slider_of
from nnlab.views.common.maps import DrawnMap, MapStyle, draw_map, empty_map, main_map, with_layers, with_regions
from nnlab.views.common.options import Button, FeatureAxes, Folded, Formula, Menu, Number, Option, Paragraph, Switch, Toggle, TypedList
from nnlab.views.common.points import markers_of, point_layers, query_marker
from nnlab.views.common.references import REFERENCES, bayes_error
from nnlab.views.common.rule_options import about_rule, outline_option, parameter_option, parameter_options, rule_menu, source
from nnlab.views.common.view import View


HINTS = {
    "blend": "Drag λ and watch the big spheres push the boundary. Hover over a point to see what limits its sphere.",
    "hc": "At g = 0 this is 1-NN. Switch to log distances: at g = 2 the boundary lands on ANN's dotted line.",
}
UNITS = {unit: f"× {unit:g}" for unit in (0.01, 0.1, 1.0, 10.0, 100.0)}


def rules(scene: Scene) -> list[RuleSpec]:
    return [scene.rule_spec(scene.show.sphere_rule)]


def options(scene: Scene) -> list[Option]:
    (spec,) = rules(scene)
    about_units = "ANN and HC ignore it. A blend adds a ratio to a length, so it does not."
    return [
        FeatureAxes(),
        Switch("Rule", "show.sphere_rule", {"blend": "ANN to HC", "hc": "HC alone"}),
        *parameter_options(scene, [spec]),
        Menu("The data's unit", "handling.unit", UNITS, help=about_units),
        outline_option(scene, ["1nn", "ann", "hc"]),
        Toggle("Spheres", "show.spheres"),
        Folded("The formula", about_rule(spec)),
    ]


def _if_only_some_spheres(context: Context, part: Map) -> list[Key]:
    n_points = len(context.scene_data.drawn(TRAIN))
    for layer in part.layers:
        if isinstance(layer, Spheres) and not layer.is_highlighted and len(layer.rows) < n_points:
            return [Key(f"spheres of {len(layer.rows)} points", "muted", "none")]
    return []


def picture(context: Context) -> Picture:
    show = context.scene.show
    (spec,) = rules(context.scene)
    outlines = list(show.outlines)
    if spec.settings.get("log_distances") and "ann" not in outlines:
        outlines.append("ann")
    drawn = main_map(context, spec, MapStyle(spheres=show.spheres, outlines=outlines))

    aside = explanation_parts(drawn.explanation) if drawn.explanation else []
    if drawn.is_fitted:
        aside += slider_curve(context, spec)
    return Picture(
        main=[drawn.part],
        aside=aside,
        legend=_if_only_some_spheres(context, drawn.part),
        caption=name_of(spec),
        slider=slider_of(live_parameter(spec)),
        tools="edit",
    )


VIEW = View(
    opening=OPENING.updated({"page": "hyperspheres"}),
    hint=lambda scene: HINTS[scene.show.sphere_rule],
    options=options,
    rules=rules,
    picture=picture,
)
