"""Choosing k fairly: cross-validation fold by fold, then one look at the test rows, and what peeking would claim."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats
from nnlab.errors import InputError
from nnlab.render.layers import Markers
from nnlab.render.parts import Chart, Key, Map, Picture, Slider, Text, Words, percent, words
from nnlab.rules.catalogue import known_rules
from nnlab.scene.choosing import Mistakes, mistakes, peeking
from nnlab.scene.error_rates import error_rates
from nnlab.scene.model import OPENING, Handling, Recipe, Scene
from nnlab.scene.progressive import essentials
from nnlab.scene.rule_spec import RuleSpec
from nnlab.scene.samples import with_fold
from nnlab.scene.slider_maps import live_parameter
from nnlab.scene.view_catalogue import N_FOLDS
from nnlab.views.common.charts import Series
from nnlab.views.common.context import Context, without_query
from nnlab.views.common.error_charts import on_which_features
from nnlab.views.common.frame import map_frame
from nnlab.views.common.headings import heading, name_of, remarks_on_data
from nnlab.views.common.maps import draw_map, empty_map, with_layers
from nnlab.views.common.options import FeatureAxes, Option
from nnlab.views.common.points import point_layers
from nnlab.views.common.rule_options import parameter_options, rule_menu
from nnlab.views.common.slider_charts import along, series_along, slider_chart
from nnlab.views.common.sliders import parameter_of, rule_slider, up_to
from nnlab.views.common.view import View

THE_TEST = N_FOLDS + 1
FOLD_SLIDER = Slider("show.fold", "fold", range(1, THE_TEST + 1), most=THE_TEST, last_name="test")
LARGEST_K = 100
ONE_FOLD = Key("one fold", "muted", "dot")
TEST_ROWS = Key("test rows", "magenta", "dash")
TRUE_ERROR = Key("true error", "cyan", "dashdot")


def rules(scene: Scene) -> list[RuleSpec]:
    """A rule with nothing to choose gives way to KNN."""
    spec = scene.rule_spec()
    return [spec if live_parameter(spec) else scene.rule_spec("knn")]


def options(scene: Scene) -> list[Option]:
    (spec,) = rules(scene)
    names = [name for name in known_rules() if live_parameter(scene.rule_spec(name))]
    return [FeatureAxes(), rule_menu(names, shown=spec), *parameter_options([spec])]


def as_drawn(scene: Scene) -> Scene:
    """There must be test rows."""
    return without_query(scene).updated({"handling.test_share": scene.handling.test_share or Handling().test_share})


class Candidates(NamedTuple):
    """The rule at each stop of the slider that it has in other views."""

    slider: Slider
    specs: tuple[RuleSpec, ...]

    def named(self, number: int) -> str:
        return f"{self.slider.name} = {self.slider.stops[number]:g}"

    def line(self, key: Key, errors: Floats, is_strong: bool = False) -> Series:
        return series_along(self.slider, key, self.slider.stops, errors, is_strong=is_strong)


def _candidates(context: Context) -> Candidates:
    scene_data = context.scene_data
    counts = np.bincount(scene_data.labels[scene_data.train])
    if len(scene_data.train) < N_FOLDS or (counts > 1).sum() < 2:
        raise InputError(f"{N_FOLDS} folds need more training points, of at least two classes. Add some on Explore.")
    (spec,) = rules(context.scene)
    in_a_fold = len(scene_data.train) * (N_FOLDS - 1) // N_FOLDS
    slider = up_to(rule_slider(context.scene, [spec]), min(in_a_fold, LARGEST_K))
    assert slider is not None
    return Candidates(slider, tuple(spec.at(**{parameter_of(slider): stop}) for stop in slider.stops))


def _map(context: Context, spec: RuleSpec | None, title: str, line: str) -> Map:
    """With no rule yet, it has the points alone."""
    fold = context.scene.show.fold
    own = context if fold == THE_TEST else Context(with_fold(context.scene, fold - 1), context.options)
    frame = map_frame(context)
    if spec:
        part = draw_map(own, spec, frame).part
    else:
        part = with_layers(empty_map(frame, "map"), *point_layers(own.models, frame))
    first, *small = heading(title, *remarks_on_data(own))
    return replace(part, heading=[first, Text(line), *small])


def _chart(context: Context, candidates: Candidates, series: list[Series] | None, chosen: int = 0) -> Chart:
    slider = candidates.slider
    keys = list(dict.fromkeys(own.key for own in series or []))
    titles = [Text(f"Error against {slider.name}{on_which_features(context)}")]
    chart = slider_chart("errors", titles, slider, slider.stops[chosen], series, keys)
    return replace(chart, is_along_slider=False)  # This view's slider is that of the folds.


def _count(found: Mistakes, row: int, number: int) -> str:
    n_wrong = found.counts[row, number]
    return f"{n_wrong:,} of {found.n_scored[row]:,} wrong ({n_wrong / found.n_scored[row]:.1%})"


def _in_a_fold(context: Context, candidates: Candidates, found: Mistakes) -> Picture:
    fold = context.scene.show.fold
    chosen = found.choice(fold)
    spec = candidates.specs[chosen]
    series = [candidates.line(ONE_FOLD, found.counts[number] / found.n_scored[number]) for number in range(fold)]
    series.append(candidates.line(Key("the folds so far", "ink", "solid"), found.pooled(fold), is_strong=True))

    so_far = "The first fold alone would choose" if fold == 1 else f"The first {fold} folds would choose"
    verdict = f"{f'All {N_FOLDS} folds choose' if fold == N_FOLDS else so_far} {candidates.named(chosen)}."
    how = (
        f"Each fold of the training rows is held out in turn, and every {candidates.slider.name} is scored on it. "
        f"The {len(context.scene_data.test):,} test rows are not used, and not drawn."
    )
    title = f"Fold {fold} of {N_FOLDS}"
    return Picture(
        main=[_map(context, spec, title, f"{name_of(spec)}: {_count(found, fold - 1, chosen)} in this fold")],
        aside=[words("choice", Text(verdict), Text(how, "small")), _chart(context, candidates, series, chosen)],
        main_share=0.56,
        needs_aside=True,
        figures={"error": percent("error in the folds so far", found.pooled(fold)[chosen])},
        caption=f"{title}: {name_of(spec)}",
    )


def _true_errors(context: Context, candidates: Candidates) -> Floats | None:
    if not context.models.full.has_population:
        return None
    slider, specs = candidates
    rates = context.result_of(error_rates(context.models.shown, specs[0], parameter_of(slider), tuple(slider.stops)))
    return rates.expected if rates else None


def _verdict(context: Context, candidates: Candidates, found: Mistakes, true_errors: Floats | None) -> Words:
    def truly(number: int) -> str:
        return "" if true_errors is None else f" Its true error is {true_errors[number]:.1%}."

    fair = found.choice(N_FOLDS)
    peeked = int(found.counts[-1].argmin())
    lines = [
        Text(f"Fair: the folds chose {candidates.named(fair)}, which gets {_count(found, -1, fair)}.{truly(fair)}"),
        Text(
            f"Peeking: {candidates.named(peeked)} does best on the test rows, and would have claimed "
            f"{_count(found, -1, peeked)}.{truly(peeked)}"
        ),
    ]
    n_test = int(found.n_scored[-1])
    in_general = "The best of many tries on the same rows is partly luck, so on average it claims too little error."
    if true_errors is not None and (many := context.result_of(peeking(context.models.shown, candidates.specs, n_test))):
        in_general = (
            f"On {len(many.claims):,} other test sets of this size, peeking claims {many.claims.mean():.1%} on "
            f"average, for choices whose true error is {true_errors[many.choices].mean():.1%}."
        )
    return words("choice", *lines, Text(in_general, "small"))


def _at_the_test(context: Context, candidates: Candidates, found: Mistakes) -> Picture:
    if not found.n_scored[-1]:
        raise InputError("No rows are held out for a test. Points that were added by hand are all training points.")
    chosen = found.choice(N_FOLDS)
    spec = candidates.specs[chosen]
    on_test = found.counts[-1] / found.n_scored[-1]
    series = [
        candidates.line(Key("the folds", "ink", "solid"), found.pooled(N_FOLDS), is_strong=True),
        candidates.line(TEST_ROWS, on_test),
    ]
    true_errors = _true_errors(context, candidates)
    figures = {
        "error": percent("error on the test rows", on_test[chosen]),
        "peeking claims": percent("peeking claims", on_test.min()),
    }
    if true_errors is not None:
        series.append(candidates.line(TRUE_ERROR, true_errors))
        figures["peeking gets"] = percent("the true error of its choice", true_errors[on_test.argmin()])
    chart = _chart(context, candidates, series, chosen)
    lowest = np.array([[along(candidates.slider, candidates.slider.stops)[on_test.argmin()], on_test.min()]])
    peeked = Markers(lowest, np.zeros(1, int), size=4.5, color=TEST_ROWS.color, shape="diamond")
    return Picture(
        main=[_map(context, spec, "The test", f"{name_of(spec)}, on all training rows: {_count(found, -1, chosen)}")],
        aside=[_verdict(context, candidates, found, true_errors), replace(chart, layers=[*chart.layers, peeked])],
        main_share=0.56,
        needs_aside=True,
        figures=figures,
        caption=f"The test of {name_of(spec)}, as {N_FOLDS} folds chose it",
    )


def picture(context: Context) -> Picture:
    candidates = _candidates(context)
    found = context.result_of(mistakes(essentials(context.scene), candidates.specs))
    if found is None:
        waiting = _map(context, None, f"{N_FOLDS} folds", f"Every {candidates.slider.name} is being scored…")
        return Picture(
            main=[replace(waiting, is_pending=True)], aside=[_chart(context, candidates, None)], main_share=0.56
        )
    draw = _at_the_test if context.scene.show.fold == THE_TEST else _in_a_fold
    return draw(context, candidates, found)


VIEW = View(
    opening=OPENING.with_data(Recipe(name="mixture")).updated({"page": "choosing_k"}),
    hint=lambda scene: "Drag the slider through the folds, one by one. The test comes last, and only once.",
    options=options,
    rules=rules,
    picture=picture,
    slider=lambda scene: FOLD_SLIDER,
    as_drawn=as_drawn,
)
