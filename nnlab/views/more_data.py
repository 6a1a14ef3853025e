"""More data: a rule's error as its training set grows, and the two limits between which 1-NN settles."""

from dataclasses import replace

import numpy as np

from nnlab.errors import InputError
from nnlab.render.parts import Chart, Key, Picture, Slider, Text, percent
from nnlab.rules.catalogue import known_rules
from nnlab.scene.error_rates import within
from nnlab.scene.fitting import SceneModels
from nnlab.scene.learning_curve import N_REPEATS, LearningCurve, cover_hart_bound, learning_curve, sizes_for
from nnlab.scene.model import OPENING, Recipe, Scene
from nnlab.scene.rule_spec import RuleSpec
from nnlab.scene.view_catalogue import MAX_SAMPLE_SIZE
from nnlab.views.common.context import Context, without_query
from nnlab.views.common.error_charts import bayes_key, on_which_features, rule_key
from nnlab.views.common.errors import NOT_YET, bayes_error
from nnlab.views.common.frame import map_frame
from nnlab.views.common.headings import heading, name_of, remarks_on_data
from nnlab.views.common.maps import MapStyle, draw_map
from nnlab.views.common.options import FeatureAxes, Option
from nnlab.views.common.rule_options import parameter_options, rule_menu
from nnlab.views.common.slider_charts import series_along, slider_chart
from nnlab.views.common.view import View

BETWEEN_THE_LIMITS = "With endless data, 1-NN ends between the two red lines."


def rules(scene: Scene) -> list[RuleSpec]:
    return [scene.rule_spec()]


def slider(scene: Scene) -> Slider | None:
    sizes = sizes_for(SceneModels(scene).full)
    return Slider("show.size", "n", sizes, most=sizes[-1], is_log=True) if len(sizes) > 1 else None


def options(scene: Scene) -> list[Option]:
    (spec,) = rules(scene)
    return [FeatureAxes(), rule_menu(known_rules(), shown=spec), *parameter_options([spec], has_slider=False)]


def _chart(context: Context, names: list[str], size: int, sizes: list[int], curve: LearningCurve | None) -> Chart:
    slider = context.slider
    assert slider is not None
    models = context.models
    keys = [rule_key(name, number) for number, name in enumerate(names)]
    series = []
    if curve:
        for key, errors, half_width in zip(keys, *curve, strict=True):
            band = (np.maximum(errors - half_width, 0), np.minimum(errors + half_width, 1))
            series.append(series_along(slider, key, sizes, errors, band=band))

    notes = [f"The mean of {N_REPEATS} training sets of each size. Shaded: a 95% interval."]
    if models.full.can_draw_again and (least := bayes_error(models.shown)) is not None:
        bound = cover_hart_bound(least, len(context.scene_data.classes))
        for key, level in ((Key(f"Cover–Hart bound {bound:.1%}", "red", "dash"), bound), (bayes_key(least), least)):
            keys.append(key)
            series.append(series_along(slider, key, sizes, level, is_strong=False))
        notes.append(BETWEEN_THE_LIMITS)
    else:
        notes.append("Each is scored on rows that it lacks.")
    titles = [
        Text(f"Error against the number of training points{on_which_features(context)}"),
        Text(" ".join(notes), "small"),
    ]
    return slider_chart("errors", titles, slider, size, series if curve else None, keys)


def picture(context: Context) -> Picture:
    scene = context.scene
    if context.slider is None:
        raise InputError("There are too few training points to take samples of. Choose other data, or add points.")
    stops = [int(stop) for stop in context.slider.stops]
    size = int(np.clip(scene.show.size, stops[0], stops[-1]))
    sizes = sorted({*stops, size})
    (spec,) = rules(scene)
    specs = tuple(dict.fromkeys([spec, scene.rule_spec("knn:k=1")]))
    curve = context.result_of(learning_curve(context.models.shown, specs, tuple(sizes)))

    first_sample = context.models.full.sample(0, size, n_drawn=MAX_SAMPLE_SIZE)
    sample = Context(scene.updated({"edits": first_sample}), context.options)
    outlines = ["bayes"] if context.models.full.can_draw_again else []
    spec_on_map = within(spec, size)
    drawn = draw_map(sample, spec_on_map, map_frame(context), MapStyle(outlines=outlines))
    figures = {"error": percent("mean error", curve.errors[0, sizes.index(size)])} if curve else {}
    error = figures["error"].text if curve else NOT_YET
    if outlines and (least := bayes_error(context.models.shown)) is not None:
        figures["Bayes error"] = percent("Bayes error", least)
    caption = f"{name_of(spec_on_map)}, on {size:,} points"
    title, *small = heading(caption, *remarks_on_data(sample))
    return Picture(
        main=[replace(drawn.part, heading=[title, Text(f"mean error at this size {error}"), *small])],
        aside=[_chart(context, [name_of(own) for own in specs], size, sizes, curve)],
        main_share=0.52,
        needs_aside=True,
        figures=figures,
        caption=f"{caption} that are {'drawn anew' if outlines else 'among the training rows'}",
    )


VIEW = View(
    opening=OPENING.with_data(Recipe(name="mixture")).updated(
        {"page": "more_data", "handling.test_share": 0, "settings.n_neighbors": 1}
    ),
    hint=lambda scene: "Drag n to add training points. Then raise k: does the error come nearer to the least?",
    options=options,
    rules=rules,
    picture=picture,
    slider=slider,
    as_drawn=without_query,
)
