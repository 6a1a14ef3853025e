"""Hyperspheres: the blend from Adaptive NN to HC, with the band that it sweeps and a profile across it."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from nnlab.errors import InputError
from nnlab.render.layers import Spheres
from nnlab.render.parts import Chart, Key, Part, Picture, Slider
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import OPENING, Recipe, Scene
from nnlab.scene.profile import line_of
from nnlab.scene.rows import TRAIN
from nnlab.scene.rule_spec import RuleSpec
from nnlab.views.common.charts import DAMPING_KEYS
from nnlab.views.common.context import Context
from nnlab.views.common.error_charts import Compared, error_chart
from nnlab.views.common.events import Event, apply_event
from nnlab.views.common.explanation import explanation_words
from nnlab.views.common.frame import map_frame
from nnlab.views.common.headings import name_of
from nnlab.views.common.maps import MapStyle, can_be_fitted, main_map, with_layers
from nnlab.views.common.options import Button, FeatureAxes, Folded, Menu, Option, Switch, Toggle
from nnlab.views.common.profile import LINE, drawn_profile
from nnlab.views.common.rule_options import about_rule, all_classes_option, outline_option, parameter_options
from nnlab.views.common.sliders import rule_slider
from nnlab.views.common.solids import landscape, measurable_features, three_features, true_spheres
from nnlab.views.common.spheres import all_spheres
from nnlab.views.common.swept_band import BAND, swept_band
from nnlab.views.common.view import View

HINTS = {
    "blend": "Drag λ: a large sphere gives its V a gentle slope at 0, and depth at 1. Drag P, Q or any point.",
    "hc": "At g = 0 this is 1-NN. On log distances at g = 2, the boundary lands on the dotted line of Adaptive NN.",
    "cones": "Turn the landscape, and move the slider: the cones flatten or sink. The profile is a cut through them.",
    "spheres": "Turn the picture. No sphere holds a point of another class.",
}
UNITS = {unit: f"× {unit:g}" for unit in (0.01, 0.1, 1.0, 10.0, 100.0)}
SPACES = {"map": "Map", "cones": "Cones", "spheres": "Spheres"}
EDITS = ("move", "add", "relabel", "delete")
# Six points of very different radii. Class B is an island under Adaptive NN, and reaches the horizon under HC.
FEW_POINTS = Recipe(name="van-ness", dims=2, delta=3, n_per_class=3)
FEW_POINTS_VIEW = {
    "window": (-0.8, 5.6, -2.2, 5.2),
    "show.line": (1.68, -1.75, 3.26, 4.7),  # Through the point with the largest sphere, and its rival.
    "show.space": "map",
}


def rules(scene: Scene) -> list[RuleSpec]:
    return [scene.rule_spec(scene.show.sphere_rule)]


def slider(scene: Scene) -> Slider | None:
    own = rule_slider(scene, rules(scene))
    if own is None or scene.show.space == "spheres":  # It would change no sphere.
        return None
    return own._replace(ahead=scene.show.space == "map")  # A landscape is too large to send for every stop.


def hint(scene: Scene) -> str:
    return HINTS[scene.show.sphere_rule if scene.show.space == "map" else scene.show.space]


def _with_whole(scene: Scene, recipe: Recipe) -> Scene:
    """Other data, with nothing held out."""
    return scene.with_data(recipe).updated({"handling.test_share": 0})


def _with_few_points(scene: Scene) -> Scene:
    return _with_whole(scene, FEW_POINTS).updated(FEW_POINTS_VIEW)


def _show_space(scene: Scene, space: str) -> Scene:
    """The opening points have only two features."""
    if space == "spheres" and scene.data == FEW_POINTS:
        scene = _with_whole(scene, Recipe(name="iris"))
    return scene.updated({"show.space": space})


def _line_through_query(scene: Scene) -> Scene:
    """For those who have no pointer to drag it with."""
    models = SceneModels(scene)
    ends = np.reshape(line_of(scene), (2, 2))
    moved = ends - ends.mean(axis=0) + models.place_of(models.query_or_centre)
    return scene.updated({"show.line": moved.ravel().tolist()})


def _sphere_options(scene: Scene) -> list[Option]:
    models = SceneModels(scene)
    own = [FeatureAxes(offers_slice=False), *parameter_options([scene.rule_spec("ann")])]
    chosen = three_features(models)
    if len(chosen) == 3:
        names = models.scene_data.dataset.feature_names
        offered = {feature: names[feature] for feature in measurable_features(models) if feature not in chosen[:2]}
        own.append(Menu("Third feature", "show.third", offered, shown=chosen[2]))
    return own


def options(scene: Scene) -> list[Option]:
    (spec,) = rules(scene)
    if scene.data == FEW_POINTS:
        example = Button("Try it on Spirals", lambda own: own.with_data(Recipe(name="spirals")))
    else:
        example = Button("Back to a few points", _with_few_points)
    space = Switch("Flat, or in three dimensions", "show.space", SPACES, change=_show_space)
    if scene.show.space == "spheres":
        return [example, space, *_sphere_options(scene)]

    about_units = "Adaptive NN and HC ignore it. A blend adds a ratio to a length, so it does not."
    more = [
        Menu("The data's unit", "handling.unit", UNITS, help=about_units),
        outline_option(scene, ["1nn", "ann", "hc"]),
        Toggle(
            "The spheres that matter", "show.spheres", help="Those of the points that win along the line from P to Q."
        ),
        Toggle("Every point's sphere", "show.all_spheres"),
        *all_classes_option(scene),
        Button("Move the line to the ★", _line_through_query),
    ]
    if spec.name == "blend":
        more[2:2] = [Toggle("Swept band", "show.band"), Toggle("The error of every damping", "show.dampings")]
    return [
        example,
        space,
        FeatureAxes(),
        Switch("Rule", "show.sphere_rule", {"blend": "Blend", "hc": "HC alone"}),
        *parameter_options([spec]),
        *about_rule(spec),
        Folded("Show more", more),
    ]


def on_event(scene: Scene, event: Event) -> Scene:
    match event:
        case {"type": "line", "ends": ends}:
            return scene.updated({"show.line": ends})
        case {"type": kind} if kind in EDITS:
            with suppress(InputError):  # With too few points there is no line yet.
                scene = scene.updated({"show.line": line_of(scene)})  # Or it would be chosen anew for the new points.
    return apply_event(scene, event)


def _error_chart(context: Context, spec: RuleSpec) -> Chart:
    scene = context.scene
    others = [Compared(Key("1-NN", "blue", "long"), scene.rule_spec("knn:k=1"), slider=None, is_strong=False)]
    if spec.name == "hc":
        others.append(Compared(Key("Adaptive NN", "cyan", "dashdot"), scene.rule_spec("ann"), None, is_strong=False))
    elif scene.show.dampings:
        others += [
            Compared(key, spec.at(damping=damping), context.slider, is_strong=False)
            for damping, key in DAMPING_KEYS.items()
            if damping != scene.settings.damping
        ]
    return error_chart(context, spec, others)


def _if_only_some(context: Context, spheres: Spheres) -> list[Key]:
    if len(spheres.rows) < len(context.scene_data.drawn(TRAIN)):
        return [Key(f"spheres of {len(spheres.rows)} points", "muted", "none")]
    return []


def _on_the_map(context: Context, spec: RuleSpec) -> Picture:
    show = context.scene.show
    frame = map_frame(context)
    band = swept_band(context, spec, frame) if show.band and spec.name == "blend" else None
    profile = drawn_profile(context, spec, frame)
    shows_all = show.spheres and show.all_spheres
    is_dragging = context.options.settled is not None  # Nothing is hovered over then.
    spheres = [all_spheres(context.scene, frame.window, is_visible=shows_all)] if shows_all or not is_dragging else []
    outlines = [*show.outlines, "ann"] if spec.settings.get("log_distances") else show.outlines
    style = MapStyle(
        outlines=list(dict.fromkeys(outlines)),
        band=band.colors if band else None,
        under_points=[*spheres, profile.spheres] if show.spheres else spheres,
    )
    drawn = main_map(context, spec, style, remark=band.in_words if band else "", frame=frame)
    part = with_layers(drawn.part, profile.on_map, [LINE, *(_if_only_some(context, spheres[0]) if shows_all else [])])
    if band:
        part = with_layers(part, [], [BAND])

    aside: list[Part] = [explanation_words(drawn.explanation)] if drawn.explanation else []
    return Picture(main=[part], aside=[*aside, profile.chart, _error_chart(context, spec)])


def _as_cones(context: Context, spec: RuleSpec) -> Picture:
    profile = drawn_profile(context, spec, map_frame(context))
    return Picture(main=[landscape(context, spec)], aside=[profile.chart, _error_chart(context, spec)])


def picture(context: Context) -> Picture:
    (spec,) = rules(context.scene)
    space = context.scene.show.space
    if not can_be_fitted(context, spec):
        return Picture(main=[main_map(context, spec).part], caption=name_of(spec), tools="edit")
    if space == "spheres":
        return Picture(main=[true_spheres(context)], caption="Hyperspheres on three features")
    drawn = _as_cones(context, spec) if space == "cones" else replace(_on_the_map(context, spec), tools="edit")
    return replace(drawn, main_share=0.56, caption=name_of(spec))


VIEW = View(
    opening=_with_few_points(OPENING).updated({"page": "hyperspheres", "settings.lam": 0}),
    hint=hint,
    options=options,
    rules=rules,
    picture=picture,
    slider=slider,
    on_event=on_event,
)
