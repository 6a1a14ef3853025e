"""A rule's error against the number of its training points."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import RandomState
from scipy import stats

from nnlab.arrays import Floats
from nnlab.data.sampling import stratified_order
from nnlab.experiments.splits import Protocol
from nnlab.experiments.statistics import corrected_standard_error
from nnlab.scene import population
from nnlab.scene.cache import cached
from nnlab.scene.error_rates import (
    CONFIDENCE,
    FOLDS,
    MAX_SCORED_IN_A_FOLD,
    chances_of_classes,
    mean_errors,
    mistakes_in_fold,
    within,
)
from nnlab.scene.fitting import FeatureView, fit_on_sample, predict_all
from nnlab.scene.rule_spec import RuleSpec
from nnlab.scene.tasks import Steps, Task
from nnlab.scene.view_catalogue import MAX_SAMPLE_SIZE

SIZES = (10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000, 1500, 2000, 3000, MAX_SAMPLE_SIZE)
N_REPEATS = min(FOLDS, population.N_BATCHES)  # Each has a fold or a batch of fresh points to itself.


class LearningCurve(NamedTuple):
    """Rules × sizes. ``half_width`` is that of a 95% interval."""

    errors: Floats
    half_width: Floats


def sizes_for(feature_view: FeatureView) -> list[int]:
    """Each holds every class. Those of a table end with what its folds leave for training."""
    scene_data = feature_view.scene_data
    largest = MAX_SAMPLE_SIZE
    if not feature_view.can_draw_again:
        largest = min(len(scene_data.train) * (N_REPEATS - 1) // N_REPEATS, largest)
    return [size for size in sorted({*SIZES, largest}) if max(len(scene_data.classes), SIZES[0]) <= size <= largest]


def cover_hart_bound(bayes_error: float, n_classes: int) -> float:
    """The most that 1-NN's error can be, with endless data."""
    return bayes_error * (2 - bayes_error * n_classes / (n_classes - 1))


def _on_fresh_points(feature_view: FeatureView, specs: Sequence[RuleSpec], size: int, repeat: int) -> Floats:
    sample = feature_view.sample(repeat, size, n_drawn=MAX_SAMPLE_SIZE)
    fitted = fit_on_sample(feature_view, sample, [within(spec, size) for spec in specs])
    predicted = predict_all(fitted, feature_view.features(population.fresh_points(feature_view.recipe, repeat).X))
    return mean_errors(predicted, chances_of_classes(feature_view, repeat))


def _on_a_fold(feature_view: FeatureView, specs: Sequence[RuleSpec], size: int, fold: int) -> Floats:
    rows = feature_view.scene_data.train
    labels = feature_view.scene_data.labels[rows]
    seed = feature_view.recipe.seed
    training, scored = Protocol("kfold", N_REPEATS, seed=seed).split(labels, fold)
    training = training[stratified_order(labels[training], RandomState([seed, fold]))[:size]]
    scored = scored[:MAX_SCORED_IN_A_FOLD]
    return mistakes_in_fold(feature_view, specs, rows[training], rows[scored]) / len(scored)


def _steps(feature_view: FeatureView, specs: Sequence[RuleSpec], sizes: Sequence[int]) -> Steps[LearningCurve]:
    is_new = feature_view.can_draw_again
    measure = _on_fresh_points if is_new else _on_a_fold
    errors = np.empty((N_REPEATS, len(specs), len(sizes)))
    for repeat in range(N_REPEATS):
        for place, size in enumerate(sizes):
            yield
            errors[repeat, :, place] = measure(feature_view, specs, size, repeat)
    overlap = 0 if is_new else 1 / (N_REPEATS - 1)  # New samples share no rows.
    t = stats.t.ppf((1 + CONFIDENCE) / 2, df=N_REPEATS - 1)
    return LearningCurve(errors.mean(axis=0), t * corrected_standard_error(errors, overlap))


@cached
def learning_curve(
    feature_view: FeatureView, specs: tuple[RuleSpec, ...], sizes: tuple[int, ...]
) -> Task[LearningCurve]:
    """The mean of ten training sets of each size. A k above the size means all points."""
    return Task(partial(_steps, feature_view, specs, sizes))
