"""Side by side: several rules on the same data, hatched where they disagree."""

from dataclasses import replace
from functools import partial

import numpy as np

from nnlab.arrays import Bools
from nnlab.errors import InputError
from nnlab.render.layers import Hatching
from nnlab.render.parts import Grid, Key, Map, Part, Picture, Slider, Text
from nnlab.rules.catalogue import RULES, SIX_RULES, parse_rule, short_name
from nnlab.scene.fitting import accuracies, predictions
from nnlab.scene.model import OPENING, RuleSpec, Scene
from nnlab.scene.rows import TEST
from nnlab.scene.sources import densities
from nnlab.views.common.charts import confusion_part
from nnlab.views.common.context import Context
from nnlab.views.common.frame import map_frame
from nnlab.views.common.headings import heading, live_parameter, name_of, percent, remarks_on_data, slider_of
from nnlab.views.common.maps import DrawnMap, MapStyle, draw_map
from nnlab.views.common.options import Button, FeatureAxes, Option, Paragraph, TypedList
from nnlab.views.common.references import bayes_error
from nnlab.views.common.rule_options import parameter_options
from nnlab.views.common.view import View

MAX_RULES = 6
SUGGESTIONS = {
    "KNN at k = 1, 5, 25": ["knn:k=1", "knn:k=5", "knn:k=25"],
    "From ANN to HC": ["ann", "blend:lam=0.3", "hc"],
    "KNN under four metrics": [f"knn:metric={metric}" for metric in ("euclidean", "manhattan", "cosine", "mass")],
    "The MAPNN paper's six": list(SIX_RULES),
}
DISAGREEMENT = Key("the rules disagree", "muted", "hatch")


def rules(scene: Scene) -> list[RuleSpec]:
    return [scene.rule_spec(text) for text in scene.compared]


def compare(scene: Scene, texts: list[str]) -> Scene:
    if len(texts) < 2:
        raise InputError("Side by side needs at least two rules. Add the new one first, then remove the old.")
    return scene.updated({"compared": texts})


def options(scene: Scene) -> list[Option]:
    compared = list(dict.fromkeys(scene.compared))
    names = {text: short_name(text) for text in [*RULES, *compared]}
    how = "Type a rule with settings of its own, such as `knn:k=1` or `blend:lam=0.5:damping=none`."
    return [
        FeatureAxes(),
        TypedList("Rules", "compared", names, most=MAX_RULES, shown=compared, change=compare, help=how),
        *parameter_options(scene, rules(scene)),
        Paragraph("Or try", is_small=True),
        *(Button(title, partial(compare, texts=texts)) for title, texts in SUGGESTIONS.items()),
    ]


def _shared_slider(scene: Scene) -> Slider | None:
    """That of the first rule that does not set its live parameter itself."""
    for text, spec in zip(scene.compared, rules(scene), strict=True):
        parameter = live_parameter(spec)
        _, own_settings = parse_rule(text)
        if parameter and parameter.name not in own_settings:
            return slider_of(parameter)
    return None


def _bayes_remark(context: Context) -> str:
    recipe = context.scene.data
    models = context.models
    if densities(recipe) is None:
        return ""
    remark = f"Bayes error of the Gaussians: {bayes_error(recipe):.1%}"
    if models.hides_features and not models.is_slice and models.projection.columns:
        remark += f" in all features, {bayes_error(recipe, models.projection.columns):.1%} in these two"
    return remark + "."


def _map_heading(context: Context, spec: RuleSpec, drawn: DrawnMap) -> list[Text]:
    name = Text(name_of(spec))
    if not drawn.is_fitted:
        return [name]
    error = f"test error {percent(1 - accuracies(context.models.shown, [spec])[0])}"
    if placed := drawn.explanation:
        return [name, Text(f"query: {placed.explanation.winner}  ·  {error}", "small", mark=placed.winner)]
    return [name, Text(error, "small")]


def _hatched(part: Map, disputed: Bools) -> Map:
    regions, *others = part.layers
    return replace(part, layers=[regions, Hatching(disputed.astype(np.uint8), part.window), *others])


def _confusions(context: Context, specs: list[RuleSpec]) -> list[Part]:
    scene_data = context.scene_data
    truth = scene_data.labels[scene_data.drawn(TEST)]
    if not len(truth):
        return []
    tables = []
    for number, spec in enumerate(specs):
        predicted = predictions(context.models.shown, (spec,), TEST)[0]
        tables.append(confusion_part(f"confusion {number}", name_of(spec), truth, predicted, scene_data.classes))
    title = [Text("Held-out rows: true class down, predicted across", "small")]
    return [Grid(name="confusions", heading=title, parts=tables, columns=1 if len(specs) <= 3 else 2, narrow_columns=2)]


def picture(context: Context) -> Picture:
    scene = context.scene
    specs = rules(scene)
    is_pair = len(specs) == 2
    frame = map_frame(context, room="one of several")
    if not is_pair:
        frame = frame.without_ticks()
    style = MapStyle(outlines=list(dict.fromkeys([*scene.show.outlines, "bayes"])))
    shared = context.shared_by(len(specs))
    drawn = [draw_map(shared, spec, frame, style, name=f"map {number}") for number, spec in enumerate(specs)]
    maps = [replace(own.part, heading=_map_heading(context, spec, own)) for spec, own in zip(specs, drawn, strict=True)]

    title = []
    aside = []
    legend = []
    if all(own.is_fitted for own in drawn):
        disputed = np.any([own.classes != drawn[0].classes for own in drawn[1:]], axis=0)
        maps = [_hatched(part, disputed) for part in maps]
        about = "about " if any(part.progress < 1 for part in maps) else ""
        share = f"They disagree on {about}{disputed.mean():.1%} of this area"
        title = heading(share, *remarks_on_data(context), _bayes_remark(context))
        aside = _confusions(context, specs)
        legend = [DISAGREEMENT]
    columns = 2 if len(specs) in (2, 4) else 3
    return Picture(
        main=[Grid(name="maps", heading=title, parts=maps, columns=columns, narrow_columns=1 if is_pair else 2)],
        aside=aside,
        main_share=0.84 if is_pair else 0.76,
        legend=legend,
        caption="; ".join(map(name_of, specs)),
        slider=_shared_slider(scene),
        tools="edit",
    )


VIEW = View(
    opening=OPENING.updated({"page": "side_by_side"}),
    hint=lambda scene: "Hatching marks where the rules disagree. Zoom and the ★ are shared.",
    options=options,
    rules=rules,
    picture=picture,
)
