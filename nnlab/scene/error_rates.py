"""How often rules are wrong: on their own training rows, and on new ones.

For generated data the second is the *true error*, from fresh points. Any other data has only cross-validation.
Held-out rows play no part in either.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import stats

from nnlab.arrays import Floats, Ints
from nnlab.errors import InputError
from nnlab.experiments.splits import Protocol
from nnlab.experiments.statistics import corrected_standard_error
from nnlab.scene import population
from nnlab.scene.cache import cached
from nnlab.scene.fitting import (
    FeatureView,
    Fitted,
    fit,
    fit_all,
    fit_on,
    held_out_predictions,
    predict_all,
    training_rows_of,
)
from nnlab.scene.rows import TEST, TRAIN, trained_on
from nnlab.scene.rule_spec import RuleSpec
from nnlab.scene.tasks import Steps, Task

CONFIDENCE = 0.95
MANY_ROWS = 5_000  # With more, fewer folds give a narrow band already.
FOLDS, REPEATS = 10, 3
FOLDS_OF_MANY_ROWS = 5
MAX_SCORED_IN_A_FOLD = 1_000
MAX_RULE_ROWS = 4_000_000  # Rules × training rows that are fitted at one time. A sphere rule keeps two numbers a row.


class ErrorRates(NamedTuple):
    """One value for each rule. ``low`` and ``high`` are a 95% interval around ``expected``, which may be NaN."""

    training: Floats
    expected: Floats
    low: Floats
    high: Floats


def _predict_in_turns(
    fit_some: Callable[[Sequence[RuleSpec]], list[Fitted]], specs: Sequence[RuleSpec], n_rows: int, queries: Floats
) -> Ints:
    """Rules × queries. A sweep on a large table is fitted a few rules at a time."""
    n_at_a_time = max(MAX_RULE_ROWS // n_rows, 1)
    turns = [specs[first : first + n_at_a_time] for first in range(0, len(specs), n_at_a_time)]
    return np.concatenate([predict_all(fit_some(turn), queries) for turn in turns])


def predict_rows(feature_view: FeatureView, specs: Sequence[RuleSpec], X: Floats) -> Ints:
    """Rules × rows, by the rules as the scene has fitted them."""
    first = fit(feature_view, specs[0])  # The cached rule keeps its search index alive for the others.
    queries = feature_view.features(X)
    if len(specs) == 1:
        return predict_all([first], queries)
    return _predict_in_turns(lambda some: fit_all(feature_view, some), specs, len(first.rows), queries)


def _training_errors(feature_view: FeatureView, specs: Sequence[RuleSpec]) -> Floats:
    scene_data = feature_view.scene_data
    rows = scene_data.drawn(TRAIN)
    return (predict_rows(feature_view, specs, scene_data.X[rows]) != scene_data.labels[rows]).mean(axis=1)


def chances_of_classes(feature_view: FeatureView, batch: int) -> Floats:
    """Fresh points × the scene's classes: the chance of each, as far as the rule's features tell it.

    A point's chance of being wrong is less noisy than whether it is, and never falls below the Bayes error's.
    """
    recipe = feature_view.recipe
    classes = feature_view.scene_data.classes
    if population.densities(recipe) is None:
        return (population.fresh_points(recipe, batch).y[:, None] == np.array(classes)).astype(float)
    chances = population.fresh_chances(recipe, batch, feature_view.columns)
    return population.in_order_of(classes, recipe, chances)


def mean_errors(predicted: Ints, chances: Floats) -> Floats:
    """Of each rule, from its predictions for the points that have these chances."""
    return 1 - chances[np.arange(len(chances)), predicted].mean(axis=-1)


def _errors_on_fresh_points(feature_view: FeatureView, specs: Sequence[RuleSpec], batch: int) -> Floats:
    predicted = predict_rows(feature_view, specs, population.fresh_points(feature_view.recipe, batch).X)
    return mean_errors(predicted, chances_of_classes(feature_view, batch))


def _true_errors(feature_view: FeatureView, specs: Sequence[RuleSpec]) -> Steps[tuple[Floats, Floats]]:
    """The errors, and the half-widths of their intervals."""
    batches = []
    for batch in range(population.N_BATCHES):
        yield
        batches.append(_errors_on_fresh_points(feature_view, specs, batch))
    errors = np.mean(batches, axis=0)
    standard_errors = np.sqrt(np.maximum(errors * (1 - errors), 0) / population.N_FRESH)
    return errors, stats.norm.ppf((1 + CONFIDENCE) / 2) * standard_errors


def cross_validation(feature_view: FeatureView) -> Protocol:
    n_rows = len(feature_view.scene_data.train)
    seed = feature_view.recipe.seed
    if n_rows > MANY_ROWS:
        return Protocol("kfold", FOLDS_OF_MANY_ROWS, repeats=1, seed=seed)
    return Protocol("kfold", min(FOLDS, n_rows), REPEATS, seed)


def mistakes_in_fold(feature_view: FeatureView, specs: Sequence[RuleSpec], training: Ints, scored: Ints) -> Ints:
    """Gaps, scales and axes are chosen again from the fold's own training rows, or the scored rows would leak in."""
    fold = trained_on(feature_view.scene_data, feature_view.handling, feature_view.edits, training)
    seen = feature_view.seen_in(fold)
    given = training_rows_of(seen, training, feature_view.handling)
    given = given._replace(shared={})  # All turns share one search index.
    specs = [within(spec, len(given.rows)) for spec in specs]
    queries = seen.features(fold.X[scored])
    predicted = _predict_in_turns(lambda some: fit_on(fold, given, some), specs, len(training), queries)
    return (predicted != fold.labels[scored]).sum(axis=1)


def within(spec: RuleSpec, n_rows: int) -> RuleSpec:
    """A fold or a sample has fewer rows than the scene. A k past those means all of them."""
    return spec.at(n_neighbors=min(spec.settings.get("n_neighbors", 0), n_rows))


def _cross_validated_errors(feature_view: FeatureView, specs: Sequence[RuleSpec]) -> Steps[tuple[Floats, Floats]]:
    """The errors, and the half-widths of their intervals."""
    rows = feature_view.scene_data.train
    labels = feature_view.scene_data.labels[rows]
    protocol = cross_validation(feature_view)
    mistakes = []
    n_scored = []
    for number in range(protocol.count(len(rows))):
        yield
        training, scored = protocol.split(labels, number)
        scored = scored[:MAX_SCORED_IN_A_FOLD]
        try:
            mistakes.append(mistakes_in_fold(feature_view, specs, rows[training], rows[scored]))
        except InputError:  # Without this fold the rule cannot be fitted, as when it holds a class's only point.
            return np.full(len(specs), np.nan), np.full(len(specs), np.nan)
        n_scored.append(len(scored))

    errors = np.array(mistakes) / np.mean(n_scored)  # A fold counts by its size.
    overlap = np.mean(n_scored) / len(training)
    t = stats.t.ppf((1 + CONFIDENCE) / 2, df=len(errors) - 1)
    return errors.mean(axis=0), t * corrected_standard_error(errors, overlap)


def _steps(feature_view: FeatureView, spec: RuleSpec, parameter: str, values: Sequence[float]) -> Steps[ErrorRates]:
    specs = [spec.at(**{parameter: value}) for value in values] or [spec]
    training = _training_errors(feature_view, specs)
    if feature_view.has_population:
        n_scored = population.N_FRESH
        expected, half_width = yield from _true_errors(feature_view, specs)
    else:
        n_scored = len(feature_view.scene_data.train)
        expected, half_width = yield from _cross_validated_errors(feature_view, specs)

    # With no mistake at all there is no spread either, yet the error may be this high and give none by luck.
    unnoticed = 1 - (1 - CONFIDENCE) ** (1 / n_scored)
    high = np.clip(expected + half_width, unnoticed, 1)
    low = np.clip(expected - half_width, 0, 1 - unnoticed)
    return ErrorRates(training, expected, low, high)


@cached
def error_rates(
    feature_view: FeatureView, spec: RuleSpec, parameter: str = "", values: tuple[float, ...] = ()
) -> Task[ErrorRates]:
    """Of the rule at each of these values of one parameter or, with none, of the rule as it is."""
    return Task(partial(_steps, feature_view, spec, parameter, values))


def count_held_out_mistakes(feature_view: FeatureView, spec: RuleSpec) -> int:
    """Among the held-out rows that are drawn."""
    truth = feature_view.scene_data.labels[feature_view.scene_data.drawn(TEST)]
    return int(np.count_nonzero(held_out_predictions(feature_view, spec) != truth))


def _held_out_steps(feature_view: FeatureView, spec: RuleSpec) -> Steps[int]:
    fit(feature_view, spec)
    yield
    return count_held_out_mistakes(feature_view, spec)


@cached
def held_out_mistakes(feature_view: FeatureView, spec: RuleSpec) -> Task[int]:
    """The same, where it may be too slow to wait for."""
    return Task(partial(_held_out_steps, feature_view, spec))
