"""Hyperspheres: the blend from ANN to HC, or HC alone, over every point's sphere."""

from nnlab.render.layers import Spheres
from nnlab.render.parts import Key, Map, Picture
from nnlab.scene.model import OPENING, RuleSpec, Scene
from nnlab.scene.rows import TRAIN
from nnlab.views.common.context import Context
from nnlab.views.common.curves import slider_curve
from nnlab.views.common.explanation import explanation_parts
from nnlab.views.common.headings import live_parameter, name_of, slider_of
from nnlab.views.common.maps import MapStyle, main_map
from nnlab.views.common.options import FeatureAxes, Folded, Menu, Option, Switch, Toggle
from nnlab.views.common.rule_options import about_rule, outline_option, parameter_options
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
