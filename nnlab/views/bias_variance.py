"""Bias and variance: one rule on twenty training sets, perhaps beside another rule on the same twenty."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nnlab.errors import InputError
from nnlab.render.layers import Borders, Hatching, Layer, Lines, Markers, Regions, Shades
from nnlab.render.parts import Chart, Figure, Grid, Key, Map, Part, Picture, Slider, Text, percent, words
from nnlab.render.theme import DEEPEST_SHADE
from nnlab.rules.catalogue import BASELINES, RULES, known_rules, short_name
from nnlab.scene import progressive
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import OPENING, Recipe, Scene
from nnlab.scene.progressive import essentials
from nnlab.scene.rows import TRAIN
from nnlab.scene.rule_spec import RuleSpec
from nnlab.scene.spread import N_MEASURED, STEADY, Spread, count_votes, sample_of, sample_size, spread
from nnlab.scene.view_catalogue import N_SAMPLES
from nnlab.views.common.context import Context, without_query
from nnlab.views.common.error_charts import rule_key
from nnlab.views.common.errors import NOT_YET
from nnlab.views.common.events import Event, apply_event
from nnlab.views.common.frame import MapFrame, map_frame
from nnlab.views.common.headings import about_hidden_features, heading, name_of
from nnlab.views.common.maps import empty_map, with_layers
from nnlab.views.common.options import Button, FeatureAxes, Menu, Option, Switch
from nnlab.views.common.overlay import Overlay, growing_overlay
from nnlab.views.common.points import marker_size, training_points
from nnlab.views.common.references import NO_BAYES_BOUNDARY, REFERENCES, outline
from nnlab.views.common.rule_options import parameter_options, rule_menu
from nnlab.views.common.slider_charts import ends_of, series_along, slider_chart
from nnlab.views.common.sliders import parameter_of, rule_slider, rules_with_sliders, up_to
from nnlab.views.common.view import View

LARGEST_K = 100
OVERLAY_DENSITY = 0.5  # Of the picture's own. Twenty maps must take little longer than a few.
LEAST_ROWS_IN_A_CLASS = 2
DRAW_AGAIN = {"type": "draw again"}
OTHER_BOUNDARIES = Key(f"the boundaries of all {N_SAMPLES} samples", "muted", "solid")
MAJORITY = Key("the majority's boundary", "ink", "solid")
UNSTABLE = Key("unstable: the samples disagree", "magenta", "shades")
WRONG_GROUND = Key(f"steadily wrong: {STEADY:.0%} or more miss the likeliest class", "ink", "hatch")
WRONG_ROWS = Key(f"steadily wrong: for {STEADY:.0%} or more of the halves without it", "ink", "ball")
ABOUT_VARIANCE = f"How often one sample's rule differs from the majority of {N_MEASURED} samples."
ABOUT_BIAS = "That majority's error, less the Bayes error."
ABOUT_BIAS_AND_NOISE = "That majority's error. The part that no rule could avoid is not known."


def rules(scene: Scene) -> list[RuleSpec]:
    beside = [scene.rule_spec(scene.show.beside)] if scene.show.beside else []
    return [scene.rule_spec(), *beside]


def slider(scene: Scene) -> Slider | None:
    """At a k near the sample's size, every sample would give the one same vote."""
    return up_to(rule_slider(scene, rules(scene)), min(sample_size(SceneModels(scene).full) // 2, LARGEST_K))


def draw_again(scene: Scene) -> Scene:
    return scene.updated({"show.sample": scene.show.sample % N_SAMPLES + 1, "show.spread": "boundaries"})


def on_event(scene: Scene, event: Event) -> Scene:
    """On a phone the button is out of sight, so a tap on the map does the same."""
    return draw_again(scene) if event == DRAW_AGAIN else apply_event(scene, event)


def hint(scene: Scene) -> str:
    if scene.show.spread == "ground":
        return "Drag the slider, and watch unstable ground give way to ground that is steadily wrong."
    return "Click the map to draw the training set again, and watch the boundary jump. Then drag the slider."


def options(scene: Scene) -> list[Option]:
    others = {None: "No other rule"} | {name: short_name(name) for name in (*RULES, *BASELINES)}
    return [
        FeatureAxes(),
        Button("Draw the training set again", draw_again),
        Switch("Show", "show.spread", {"boundaries": "Boundaries", "ground": "Unstable or wrong"}),
        rule_menu(known_rules(), shown=scene.rule_spec()),
        Menu("Beside it", "show.beside", others),
        *parameter_options(rules(scene)),
    ]


class Measured(NamedTuple):
    """A rule's spread at each of ``values``, of which ``now`` is the present one. None until it is worked out."""

    spec: RuleSpec
    values: list[float]
    now: int
    spread: Spread | None


def _measured(context: Context, spec: RuleSpec, own_slider: Slider | None) -> Measured:
    shown = context.models.shown
    if own_slider is None:
        return Measured(spec, [], 0, context.result_of(spread(shown, (spec,))))
    value = context.scene.get(own_slider.path)
    values = sorted({*own_slider.stops, value})
    specs = tuple(spec.at(**{parameter_of(own_slider): own}) for own in values)
    return Measured(spec, values, values.index(value), context.result_of(spread(shown, specs)))


def _bias_name(context: Context) -> str:
    return "bias" if context.models.full.can_draw_again else "bias and noise"


def _in_words(context: Context, measured: Measured) -> str:
    found = measured.spread
    error, variance, bias = (f"{rates[measured.now]:.1%}" for rates in found[:3]) if found else [NOT_YET] * 3
    return f"mean error {error}  ·  variance {variance}  ·  {_bias_name(context)} {bias}"


def _figures(context: Context, measured: Measured) -> dict[str, Figure]:
    """Of the first rule."""
    if measured.spread is None:
        return {}
    labels = {"error": "mean error", "variance": "variance", "bias": _bias_name(context)}
    return {name: percent(label, getattr(measured.spread, name)[measured.now]) for name, label in labels.items()}


def _boundaries(context: Context, spec: RuleSpec, frame: MapFrame, overlay: Overlay) -> Map:
    """Over the regions and the points of one sample."""
    options = context.options
    sample = context.scene.updated({"edits": sample_of(context.models.full, context.scene.show.sample - 1)})
    codes, progress = progressive.regions(sample, spec, frame.window, frame.shape(options.density), options.seconds)
    layers: list[Layer] = [Regions(codes, frame.window)]
    layers += [Lines(xy, "ink", width=0.8, opacity=0.22) for xy in overlay.boundaries]
    layers.append(replace(training_points(SceneModels(sample), frame), rows=None))
    return with_layers(
        replace(empty_map(frame, "map"), progress=progress, event=DRAW_AGAIN), layers, [OTHER_BOUNDARIES]
    )


def _wrong_rows(context: Context, frame: MapFrame, measured: Measured) -> list[Layer]:
    points = replace(training_points(context.models, frame), rows=None)
    if measured.spread is None:
        return [points]
    is_wrong = measured.spread.is_steadily_wrong[measured.now]
    size = 1.9 * marker_size(context.models, frame)
    rings = Markers(points.xy[is_wrong], points.classes[is_wrong], size=size, hollow=True, role="ring")
    return [points, replace(rings, color="ink", shape="circle")]


def _ground(context: Context, frame: MapFrame, overlay: Overlay, measured: Measured) -> Map:
    """Where the samples disagree, and where they agree on the wrong class."""
    n_done = len(overlay.classes)
    votes = count_votes(np.array(overlay.classes), len(context.scene_data.classes))
    dissent = np.minimum(2 - 2 * votes.max(axis=0).astype(np.float32) / n_done, 1)  # 1 if no class has more than half.
    shades = Shades(np.rint(255 * DEEPEST_SHADE * dissent).astype(np.uint8), frame.window, "magenta")
    majority = Borders(votes.argmax(axis=0).astype(np.uint8), frame.window)
    part = with_layers(empty_map(frame, "map"), [shades, majority], [UNSTABLE, MAJORITY])
    if not context.models.full.can_draw_again:
        return with_layers(part, _wrong_rows(context, frame, measured), [WRONG_ROWS])

    # Faint, to show which ground matters.
    points = training_points(context.models, frame)
    part = with_layers(part, [replace(points, size=0.7 * points.size, opacity=np.full(len(points.xy), 0.5), rows=None)])
    bayes = outline(context.scene, "bayes", frame.window, votes.shape[1:])
    if bayes is None:
        return with_layers(part, [], [NO_BAYES_BOUNDARY])
    for_bayes = np.take_along_axis(votes, bayes.classes[None], axis=0)[0]
    wrong = Hatching((for_bayes <= (1 - STEADY) * n_done).astype(np.uint8), frame.window)
    return with_layers(part, [wrong, bayes.boundary], [WRONG_GROUND, REFERENCES["bayes"].key])


def _map(context: Context, frame: MapFrame, measured: Measured) -> Map:
    shape = frame.shape(OVERLAY_DENSITY * context.options.density)
    growing = growing_overlay(essentials(context.scene), measured.spec, frame.window, shape)
    overlay = growing.advance(context.options.seconds)
    if context.scene.show.spread == "boundaries":
        part = _boundaries(context, measured.spec, frame, overlay)
    else:
        part = _ground(context, frame, overlay, measured)
    return replace(part, progress=min(part.progress, overlay.progress))


def _chart(context: Context, all_measured: list[Measured], field: str, title: str, note: str) -> Chart:
    slider = context.slider
    assert slider is not None
    value = context.scene.get(slider.path)
    keys = [rule_key(name_of(own.spec, apart_from=slider), number) for number, own in enumerate(all_measured)]
    series = [
        series_along(slider, key, own.values or ends_of(slider, value), getattr(own.spread, field))
        for key, own in zip(keys, all_measured, strict=True)
        if own.spread
    ]
    titles = [Text(f"{title.capitalize()} against {slider.name}"), Text(note, "small")]
    ready = series if len(series) == len(keys) else None
    return slider_chart(field, titles, slider, value, ready, keys if len(keys) > 1 else [])


def _aside(context: Context, all_measured: list[Measured]) -> list[Part]:
    bias = _bias_name(context)
    about_bias = ABOUT_BIAS if context.models.full.can_draw_again else ABOUT_BIAS_AND_NOISE
    if context.slider is None:
        return [words("meanings", Text(f"Variance: {ABOUT_VARIANCE}"), Text(f"{bias.capitalize()}: {about_bias}"))]
    return [
        _chart(context, all_measured, "variance", "variance", ABOUT_VARIANCE),
        _chart(context, all_measured, "bias", bias, about_bias),
    ]


def _about_samples(context: Context) -> str:
    size = sample_size(context.models.full)
    if context.models.full.can_draw_again:
        return f"{N_SAMPLES} samples of {size:,} points, each drawn anew"
    return f"{N_SAMPLES} resamples, each a random {size:,} of the {len(context.scene_data.train):,} training rows"


def _check_rows(context: Context) -> None:
    scene_data = context.scene_data
    counts = np.bincount(scene_data.labels[scene_data.drawn(TRAIN)])
    if (counts >= LEAST_ROWS_IN_A_CLASS).sum() < 2:
        raise InputError("Samples need at least two classes with two training points each. Add some on Explore.")


def picture(context: Context) -> Picture:
    _check_rows(context)
    show = context.scene.show
    all_measured = [_measured(context, *pair) for pair in rules_with_sliders(rules, context.scene, context.slider)]
    is_one = len(all_measured) == 1
    frame = map_frame(context) if is_one else map_frame(context, room="one of several").without_ticks()
    maps = [_map(context.shared_by(len(all_measured)), frame, own) for own in all_measured]

    in_colour = f" Sample {show.sample} is in colour." if show.spread == "boundaries" else ""
    remarks = [f"{_about_samples(context)}.{in_colour}", about_hidden_features(context)]
    names = " and ".join(name_of(own.spec) for own in all_measured)
    title, *small = heading(names, *remarks)
    main: Part
    if is_one:
        main = replace(maps[0], heading=[title, Text(_in_words(context, all_measured[0])), *small])
    else:
        maps = [
            replace(part, name=f"map {n}", heading=[Text(name_of(own.spec)), Text(_in_words(context, own), "small")])
            for n, (part, own) in enumerate(zip(maps, all_measured, strict=True))
        ]
        main = Grid(name="maps", heading=small, parts=maps, columns=2)
    return Picture(
        main=[main],
        aside=_aside(context, all_measured),
        main_share=0.6 if is_one else 0.72,
        figures=_figures(context, all_measured[0]),
        caption=f"{names} on {_about_samples(context)}",
    )


VIEW = View(
    opening=OPENING.with_data(Recipe(name="mixture")).updated(
        {"page": "bias_variance", "handling.test_share": 0, "settings.n_neighbors": 1}
    ),
    hint=hint,
    options=options,
    rules=rules,
    picture=picture,
    slider=slider,
    on_event=on_event,
    as_drawn=without_query,
)
