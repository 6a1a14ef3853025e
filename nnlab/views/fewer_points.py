"""Fewer points: condensing and editing drop training points before the rule sees them."""

from dataclasses import replace
from typing import Literal

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.errors import InputError
from nnlab.limits import MAX_NEIGHBORS, refuse_above
from nnlab.render.parts import Figure, Key, Part, Picture, Slider, Text, Words, words
from nnlab.rules.catalogue import known_rules
from nnlab.rules.thinning import condensed_rows, edited_rows
from nnlab.scene.fitting import FeatureView, SceneModels, training_rows
from nnlab.scene.model import OPENING, Handling, Recipe, Scene
from nnlab.scene.rule_spec import RuleSpec
from nnlab.views.common.context import Context, with_query_as_place
from nnlab.views.common.error_charts import Compared, comparison_chart
from nnlab.views.common.errors import errors_along, errors_in_words, expected_in_words, expected_name
from nnlab.views.common.frame import map_frame
from nnlab.views.common.headings import heading, name_of, remarks_on_data
from nnlab.views.common.maps import MapStyle, draw_map
from nnlab.views.common.options import FeatureAxes, Number, Option, Switch
from nnlab.views.common.rule_options import parameter_options, rule_menu
from nnlab.views.common.sliders import rule_slider, up_to
from nnlab.views.common.view import View

MAX_ROWS = 20_000  # Condensing measures from every row to every kept one.
DROPPED = Key("faded: dropped", "muted", "none")
METHODS = {"condensed": "Condense", "edited": "Edit", "both": "Both"}
DONE = {"condensed": "condensing", "edited": "editing", "both": "editing and condensing"}
IDEAS = {
    "condensed": "Condensing keeps only enough points for 1-NN to get all training points right. Noise stays.",
    "edited": "Editing drops every point that its {k} nearest others would get wrong. That is mostly noise.",
    "both": "Editing first drops what its {k} nearest others would get wrong. Condensing then needs few of the rest.",
}


class Thinning(Handling):
    """Each fold of cross-validation is thinned by itself, so the error knows nothing of the rows that score it."""

    method: Literal["condensed", "edited", "both"]
    k: int
    seed: int
    metric: str
    p: float

    def kept(self, X: Floats, labels: Ints, nominal: list[int]) -> Ints:
        refuse_above(MAX_ROWS, len(X), "training rows to thin")
        rows: Ints = np.arange(len(X))
        if self.method != "condensed":
            rows = edited_rows(X, labels, min(self.k, len(X) - 1), metric=self.metric, p=self.p, nominal=nominal)
            if len(np.unique(labels[rows])) < 2:
                raise InputError("Editing leaves fewer than two classes. Give it a smaller k, or add points.")
        if self.method != "edited":
            rows = rows[condensed_rows(X[rows], labels[rows], self.seed, metric=self.metric, p=self.p, nominal=nominal)]
        return rows


def as_drawn(scene: Scene) -> Scene:
    """Rows are thinned under the rule's own metric, if it has one."""
    settings = scene.rule_spec().settings
    thinning = Thinning(
        **dict(scene.handling),
        method=scene.show.thinning,
        k=scene.show.editing_k,
        seed=scene.data.seed,
        metric=settings.get("metric", "euclidean"),
        p=settings.get("p", 2),
    )
    return with_query_as_place(scene).updated({"handling": thinning})


def rules(scene: Scene) -> list[RuleSpec]:
    return [scene.rule_spec()]


def _kept_rows(models: SceneModels) -> Ints | None:
    try:
        return training_rows(models.shown).rows
    except InputError:  # The map says why.
        return None


def slider(scene: Scene) -> Slider | None:
    kept = _kept_rows(SceneModels(as_drawn(scene)))
    return None if kept is None else up_to(rule_slider(scene, rules(scene)), len(kept))


def options(scene: Scene) -> list[Option]:
    (spec,) = rules(scene)
    own: list[Option] = [FeatureAxes(), Switch("Before the rule", "show.thinning", METHODS)]
    if scene.show.thinning != "condensed":
        own.append(Number("Neighbours that edit", "show.editing_k", low=1, high=MAX_NEIGHBORS, step=1))
    return [*own, rule_menu(known_rules(), shown=spec), *parameter_options([spec])]


def _with_all_rows(feature_view: FeatureView) -> FeatureView:
    plain = {name: getattr(feature_view.handling, name) for name in Handling.model_fields}
    return feature_view._replace(handling=Handling(**plain))


def _outcome(context: Context, spec: RuleSpec, n_kept: int) -> Words:
    show = context.scene.show
    n_rows = len(context.scene_data.train)
    with_kept = errors_along(context, spec, context.slider)
    with_all = errors_along(context, spec, context.slider, _with_all_rows(context.models.shown))
    errors = f"{expected_in_words(context, with_kept)}, against {expected_in_words(context, with_all)} with all points"
    return words(
        "outcome",
        Text(f"{n_kept:,} of {n_rows:,} points are kept ({n_kept / n_rows:.0%})", "title"),
        Text(f"The {expected_name(context)} is {errors}."),
        Text(IDEAS[show.thinning].format(k=show.editing_k), "small"),
    )


def picture(context: Context) -> Picture:
    (spec,) = rules(context.scene)
    kept = _kept_rows(context.models)
    drawn = draw_map(context, spec, map_frame(context), MapStyle(kept=kept))
    caption = f"{name_of(spec)}, after {DONE[context.scene.show.thinning]}"
    lines = heading(caption, *remarks_on_data(context))
    aside: list[Part] = []
    if drawn.is_fitted and kept is not None:
        lines.insert(1, Text(errors_in_words(context, spec, context.slider)))
        aside.append(_outcome(context, spec, len(kept)))
    if drawn.is_fitted and context.slider:
        all_rows = _with_all_rows(context.models.shown)
        of_kept = Compared(Key("kept points", "ink", "solid"), spec, context.slider)
        of_all = Compared(Key("all points", "magenta", "dash"), spec, context.slider, feature_view=all_rows)
        aside.append(comparison_chart(context, [of_kept, of_all]))
    main = replace(drawn.part, heading=lines)
    if kept is not None and not drawn.is_fitted and spec.settings.get("n_neighbors", 0) > len(kept):
        main = replace(main, obstacle=f"Only {len(kept)} points are kept, which is fewer than k. Choose a smaller k.")
    figures = {} if kept is None else {"points kept": Figure("points kept", f"{len(kept):,}", len(kept))}
    return Picture(main=[main], aside=aside, figures=figures, legend=[DROPPED], caption=caption, tools="edit")


VIEW = View(
    opening=OPENING.with_data(Recipe(name="moons")).updated(
        {"page": "fewer_points", "handling.test_share": 0, "settings.n_neighbors": 1}
    ),
    hint=lambda scene: "Condense, edit, or do both. See which points stay, and what that does to the error.",
    options=options,
    rules=rules,
    picture=picture,
    slider=slider,
    as_drawn=as_drawn,
)
