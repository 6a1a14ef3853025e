"""What "near" means: the power p shapes the ball, a stretch weighs one feature, and Mahalanobis undoes the stretch."""

from dataclasses import replace
from typing import Any

import numpy as np

from nnlab.arrays import Floats
from nnlab.render.layers import Lines
from nnlab.render.parts import Chart, Key, Map, Part, Picture, Slider, Text, words
from nnlab.rules.catalogue import RULES
from nnlab.rules.spheres import SphereRule
from nnlab.scene.error_rates import error_rates
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import OPENING, Handling, Query, Recipe, Scene
from nnlab.scene.projection import Window
from nnlab.scene.rule_spec import RuleSpec
from nnlab.scene.view_catalogue import INFINITE_POWER
from nnlab.views.common.context import Context, with_query_as_place
from nnlab.views.common.error_charts import on_which_features, rule_key
from nnlab.views.common.errors import errors_in_words, expected_name
from nnlab.views.common.explanation import PlacedExplanation, explanation_words
from nnlab.views.common.frame import MapFrame, map_frame
from nnlab.views.common.headings import heading, name_of, remarks_on_data
from nnlab.views.common.maps import draw_map, with_layers
from nnlab.views.common.options import FeatureAxes, Option, Paragraph, Setting, Switch, Toggle
from nnlab.views.common.rule_options import parameter_options, rule_menu
from nnlab.views.common.slider_charts import series_along, slider_chart
from nnlab.views.common.spheres import ball
from nnlab.views.common.view import View

POWERS = (0.3, 0.35, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2, 2.5, 3, 4, 5, 7, 10, 15, 20)
STRETCHES = (0.1, 0.125, 0.16, 0.2, 0.25, 0.32, 0.4, 0.5, 0.63, 0.8, 1, 1.25, 1.6, 2, 2.5, 3.2, 4, 5, 6.3, 8, 10)
POWER_SLIDER = Slider("show.power", "p", [*POWERS, INFINITE_POWER], most=POWERS[-1], is_log=True, last_name="∞")
STRETCH_SLIDER = Slider("show.stretch", "stretch", STRETCHES, most=STRETCHES[-1], is_log=True)
MEASURING_RULES = [name for name, entry in RULES.items() if "metric" in entry.parameters]
NAMED_POWERS: dict[float, str] = {1: "manhattan", 2: "euclidean", INFINITE_POWER: "chebyshev"}
NEAREST_FEW = Key("a ball around the ★", "ink", "ball")
NO_STRETCH = "Only a numeric feature can be stretched. Choose two under “View of the features”."


class Stretched(Handling):
    feature: int
    stretch: float

    def factors(self, n_features: int) -> Floats:
        factors = super().factors(n_features)
        factors[self.feature] *= self.stretch
        return factors


def _can_stretch(scene: Scene) -> bool:
    projection = SceneModels(scene).projection
    return projection.is_metric and not projection.is_pca


def _metric(power: float, is_mahalanobis: bool) -> dict[str, Any]:
    metric = "mahalanobis" if is_mahalanobis else NAMED_POWERS.get(power, "minkowski")
    return {"metric": metric, "p": power if metric == "minkowski" else 2.0}


def rules(scene: Scene) -> list[RuleSpec]:
    spec = scene.rule_spec(scene.rule if scene.rule in MEASURING_RULES else "knn")
    return [spec.at(**_metric(scene.show.power, scene.show.mahalanobis))]


def as_drawn(scene: Scene) -> Scene:
    """The feature that runs across the map is stretched."""
    scene = with_query_as_place(scene)
    if not _can_stretch(scene):
        return scene
    across = SceneModels(scene).projection.columns[0]
    return scene.updated({"handling": Stretched(**dict(scene.handling), feature=across, stretch=scene.show.stretch)})


def slider(scene: Scene) -> Slider | None:
    """Mahalanobis has no p."""
    show = scene.show
    if (show.slides == "stretch" or show.mahalanobis) and _can_stretch(scene):
        return STRETCH_SLIDER
    return None if show.mahalanobis else POWER_SLIDER


def hint(scene: Scene) -> str:
    if scene.show.mahalanobis:
        return "Drag the stretch. The ellipse stretches with the points, so the ★ keeps its neighbours."
    if slider(scene) == STRETCH_SLIDER:
        return "Drag the stretch, and watch one feature take over. Then switch Mahalanobis on."
    return "Drag p, and watch the ball go from a star through a diamond and a circle to a square."


def options(scene: Scene) -> list[Option]:
    (spec,) = rules(scene)
    own: list[Option] = [FeatureAxes()]
    if not _can_stretch(scene):
        own.append(Paragraph(NO_STRETCH, is_small=True))
    elif not scene.show.mahalanobis:
        own.append(Switch("The slider sets", "show.slides", {"power": "The power p", "stretch": "A stretch"}))
    of_rule = [
        option
        for option in parameter_options([spec], has_slider=False)
        if isinstance(option, Setting) and option.path not in ("settings.metric", "settings.p")
    ]
    return [*own, Toggle("Mahalanobis", "show.mahalanobis"), rule_menu(MEASURING_RULES, shown=spec), *of_rule]


def _about_ball(scene: Scene) -> str:
    p = scene.show.power
    if scene.show.mahalanobis:
        return "Mahalanobis measures against the data's own spread, so its ball is an ellipse, and units do not matter."
    if p == INFINITE_POWER:
        return "Chebyshev, p = ∞: only the largest difference counts, so the ball is a square."
    if p == 2:
        return "Euclidean, p = 2: all directions are alike, so the ball is a circle."
    if p == 1:
        return "Manhattan, p = 1: the differences add up, so the ball is a diamond."
    if p < 1:
        return f"Minkowski, p = {p:g}: a point that differs in only one feature is near, so the ball is a star."
    return (
        f"Minkowski, p = {p:g}: the ball lies between {'a diamond and a circle' if p < 2 else 'a circle and a square'}."
    )


def _with_ball(part: Map, placed: PlacedExplanation, frame: MapFrame) -> Map:
    """For a rule whose construction has neither ball nor sphere."""
    distances, _ = placed.fitted.rule.kneighbors(placed.models.rows_at(placed.place[None]))
    outline = ball(placed.models, placed.fitted, placed.place, distances.max(), frame.window)
    return with_layers(part, [Lines(outline, "ink", width=1.2, dash="dash")], [NEAREST_FEW])


def _chart(context: Context, spec: RuleSpec, slider: Slider) -> Chart:
    """Along the stretch, Mahalanobis always stands beside the power in use."""
    show = context.scene.show
    shown = context.models.shown
    value = context.scene.get(slider.path)
    values = sorted({*slider.stops, value})
    if slider == POWER_SLIDER:
        lines = {"": [error_rates(shown, spec.at(**_metric(p, is_mahalanobis=False))) for p in values]}
    else:
        stretched = [shown._replace(handling=shown.handling.updated({"stretch": own})) for own in values]
        metrics = [_metric(show.power, is_mahalanobis) for is_mahalanobis in (False, True)]
        lines = {
            metric["metric"].capitalize(): [error_rates(view, spec.at(**metric)) for view in stretched]
            for metric in metrics
        }

    keys = [rule_key(name, number) for number, name in enumerate(lines)]
    results = [[context.result_of(task) for task in tasks] for tasks in lines.values()]
    series = None
    if all(map(all, results)):
        series = []
        for key, rates in zip(keys, results, strict=True):
            _, expected, low, high = np.concatenate(rates, axis=1)  # type: ignore[arg-type]
            series.append(series_along(slider, key, values, expected, band=(low, high)))
    title = f"{expected_name(context).capitalize()} against {slider.name}{on_which_features(context)}"
    titles = [Text(title), Text("Shaded: a 95% interval.", "small")]
    return slider_chart("errors", titles, slider, value, series, keys if len(keys) > 1 else [])


def _usual_window(context: Context) -> Window:
    """The data grows one way as much as it shrinks the other. With all of it in view, it would only seem to shrink."""
    handling = context.scene.handling
    zoom = np.sqrt(handling.stretch) if isinstance(handling, Stretched) else 1
    limits = np.reshape(context.models.home, (2, 2))
    centre = limits.mean(axis=1, keepdims=True)
    narrowing = np.array([[max(zoom, 1)], [max(1 / zoom, 1)]])
    left, right, bottom, top = (centre + (limits - centre) / narrowing).ravel().tolist()
    return left, right, bottom, top


def picture(context: Context) -> Picture:
    scene = context.scene
    (spec,) = rules(scene)
    frame = map_frame(context, usual_window=_usual_window(context))
    caption = name_of(spec)
    if isinstance(scene.handling, Stretched) and scene.show.stretch != 1:
        caption += f", with {frame.x.name} stretched × {scene.show.stretch:g}"
    drawn = draw_map(context.with_query(), spec, frame)
    part = drawn.part
    lines = heading(caption, *remarks_on_data(context))
    aside: list[Part] = [words("ball", Text(_about_ball(scene)))]
    if placed := drawn.explanation:
        lines.insert(1, Text(errors_in_words(context, spec, None)))
        aside.append(explanation_words(placed))
        if not spec.entry.votes and not isinstance(placed.fitted.rule, SphereRule):
            part = _with_ball(part, placed, frame)
        if context.slider:
            aside.append(_chart(context, spec, context.slider))
    return Picture(main=[replace(part, heading=lines)], aside=aside, caption=caption, tools="edit")


VIEW = View(
    opening=OPENING.with_data(Recipe(name="moons", n_per_class=40, noise=0.3)).updated(
        {"page": "nearness", "handling.test_share": 0, "settings.n_neighbors": 15, "query": Query(x=0.5, y=0.25)}
    ),
    hint=hint,
    options=options,
    rules=rules,
    picture=picture,
    slider=slider,
    as_drawn=as_drawn,
)
