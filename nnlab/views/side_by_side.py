"""Side by side: several rules on the same data, hatched where they disagree."""

from dataclasses import replace
from functools import partial

import numpy as np

from nnlab.arrays import Bools
from nnlab.errors import InputError
from nnlab.render.layers import Hatching
from nnlab.render.parts import Grid, Key, Map, Part, Picture, Slider, Text
from nnlab.rules.catalogue import BASELINES, SIX_RULES, known_rules, short_name
from nnlab.scene.model import OPENING, Scene
from nnlab.scene.rule_spec import RuleSpec, entry_and_settings, stored_name
from nnlab.scene.slider_maps import live_parameter
from nnlab.views.common.confusion import HOW_TO_READ, confusion_part
from nnlab.views.common.context import Context
from nnlab.views.common.error_charts import Compared, comparison_chart, rule_key
from nnlab.views.common.errors import bayes_error, errors_in_words, held_out_in_words
from nnlab.views.common.frame import map_frame
from nnlab.views.common.headings import heading, name_of, remarks_on_data
from nnlab.views.common.maps import MapStyle, draw_map, small_map_heading
from nnlab.views.common.options import Button, FeatureAxes, Option, Paragraph, Toggle, TypedList
from nnlab.views.common.rule_options import parameter_options
from nnlab.views.common.sliders import rule_slider, rules_with_sliders
from nnlab.views.common.view import View

MAX_RULES = 6
SUGGESTIONS = {
    "KNN at k = 1, 5, 25": ["knn:k=1", "knn:k=5", "knn:k=25"],
    "From Adaptive NN to HC": ["ann", "blend:lam=0.3", "hc"],
    "KNN under four metrics": [f"knn:metric={metric}" for metric in ("euclidean", "manhattan", "cosine", "mass")],
    "The MAPNN paper's six": list(SIX_RULES),
    "KNN and other families": ["knn", "logistic", "tree", "svm"],
}
DISAGREEMENT = Key("the rules disagree", "muted", "hatch")


def rules(scene: Scene) -> list[RuleSpec]:
    return [scene.rule_spec(text) for text in scene.compared]


def compare(scene: Scene, texts: list[str]) -> Scene:
    if len(texts) < 2:
        raise InputError("Side by side needs at least two rules. Add the new one first, then remove the old.")
    return scene.updated({"compared": texts})


def options(scene: Scene) -> list[Option]:
    compared = list(dict.fromkeys(map(stored_name, scene.compared)))
    names = {text: short_name(text) for text in [*known_rules(), *BASELINES, *compared]}
    how = "Type a rule with settings of its own, such as `knn:k=1` or `blend:lam=0.5:damping=none`."
    return [
        FeatureAxes(),
        TypedList("Rules", "compared", names, most=MAX_RULES, shown=compared, change=compare, help=how),
        *parameter_options(rules(scene)),
        Toggle("Mistakes by class", "show.confusion", help="Which held-out rows each rule takes for which class."),
        Paragraph("Or try", is_small=True),
        *(Button(title, partial(compare, texts=texts)) for title, texts in SUGGESTIONS.items()),
    ]


def slider(scene: Scene) -> Slider | None:
    """For the rules that do not set their live parameter themselves."""
    following = []
    for text, spec in zip(scene.compared, rules(scene), strict=True):
        parameter = live_parameter(spec)
        _, own_settings = entry_and_settings(text)
        if parameter and parameter.name not in own_settings:
            following.append(spec)
    return rule_slider(scene, following)


def _bayes_remark(context: Context) -> str:
    models = context.models
    in_all = bayes_error(models.full)
    if in_all is None:
        return ""
    if models.shown.columns == models.full.columns:
        return f"Bayes error: {in_all:.1%}."
    return f"Bayes error: {bayes_error(models.shown):.1%} on these two, {in_all:.1%} on all."


def _hatched(part: Map, disputed: Bools) -> Map:
    regions, *others = part.layers
    return replace(part, layers=[regions, Hatching(disputed.astype(np.uint8), part.window), *others])


def _confusions(context: Context, specs: list[RuleSpec]) -> Grid:
    tables = [
        confusion_part(context, spec, f"confusion {number}", f"{name_of(spec)}. {held_out_in_words(context, spec)}")
        for number, spec in enumerate(specs)
    ]
    columns = 1 if len(specs) <= 3 else 2
    return Grid(name="confusions", heading=[Text(HOW_TO_READ)], parts=tables, columns=columns, narrow_columns=2)


def _aside(context: Context, with_sliders: list[tuple[RuleSpec, Slider | None]]) -> list[Part]:
    wants_confusions = context.scene.show.confusion or context.slider is None
    if wants_confusions and len(context.scene_data.test):
        return [_confusions(context, rules(context.scene))]
    if context.slider is None:
        return []
    lines = [
        Compared(rule_key(name_of(spec, apart_from=own), number), spec, own)
        for number, (spec, own) in enumerate(with_sliders)
    ]
    return [comparison_chart(context, lines)]


def picture(context: Context) -> Picture:
    scene = context.scene
    with_sliders = rules_with_sliders(rules, scene, context.slider)
    n_rules = len(with_sliders)
    frame = map_frame(context, room="one of several").without_ticks()
    style = MapStyle(outlines=list(dict.fromkeys([*scene.show.outlines, "bayes"])))
    shared = context.shared_by(n_rules)

    drawn = []
    maps = []
    for number, (spec, own_slider) in enumerate(with_sliders):
        own = draw_map(shared, spec, frame, style, name=f"map {number}")
        errors = errors_in_words(context, spec, own_slider) if own.is_fitted else ""
        drawn.append(own)
        maps.append(replace(own.part, heading=small_map_heading(context, name_of(spec), own, errors)))

    title = []
    aside = []
    legend = []
    if all(own.is_fitted for own in drawn):
        disputed = np.any([own.classes != drawn[0].classes for own in drawn[1:]], axis=0)
        maps = [_hatched(part, disputed) for part in maps]
        about = "about " if any(part.progress < 1 for part in maps) else ""
        share = f"They disagree on {about}{disputed.mean():.1%} of this area"
        title = heading(share, *remarks_on_data(context, subject="Rules"), _bayes_remark(context))
        aside = _aside(context, with_sliders)
        legend = [DISAGREEMENT]

    columns = 2 if n_rules <= 4 else 3
    return Picture(
        main=[Grid(name="maps", heading=title, parts=maps, columns=columns, narrow_columns=1 if n_rules == 2 else 2)],
        aside=aside,
        main_share=0.72,
        legend=legend,
        caption="; ".join(name_of(spec) for spec, _ in with_sliders),
        tools="edit",
    )


VIEW = View(
    opening=OPENING.with_data(OPENING.data.updated({"n_per_class": 120})).updated(
        {"page": "side_by_side", "compared": ["knn:k=1", "knn"], "settings.n_neighbors": 15, "handling.test_share": 0}
    ),
    hint=lambda scene: "Hatching marks where the rules disagree. Click a map to ask them all.",
    options=options,
    rules=rules,
    picture=picture,
    slider=slider,
)
