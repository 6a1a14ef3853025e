"""Bias and variance: how a rule's predictions differ between training sets, and where they agree in error.

Generated data is drawn again, and scored on fresh points. Of any other data, each sample is a random half of the
training rows, and is scored on the other half. Drawing with replacement would make copies each other's neighbours.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from nnlab.arrays import Bools, Floats, Ints
from nnlab.scene import population
from nnlab.scene.cache import cached
from nnlab.scene.error_rates import chances_of_classes, mean_errors
from nnlab.scene.fitting import FeatureView, fit_on_sample, predict_all
from nnlab.scene.rows import MAX_DRAWN, TRAIN
from nnlab.scene.rule_spec import RuleSpec
from nnlab.scene.samples import Sample
from nnlab.scene.tasks import Steps, Task
from nnlab.scene.view_catalogue import MAX_SAMPLE_SIZE

# More than are drawn. The majority of twenty still wavers, and that would pass for bias at a small k.
N_MEASURED = 100
SCORED = slice(None, None, 2)  # Of a batch of fresh points.
STEADY = 0.75  # The share of the samples that must be wrong at a place for it to count as steadily wrong.


class Spread(NamedTuple):
    """One value for each rule.

    Attributes
    ----------
    error : ndarray
        The mean error of one sample's rule.
    variance : ndarray
        The share of points on which one sample's rule differs from the samples' majority.
    bias : ndarray
        The majority's error, less the Bayes error if that is known.
    is_steadily_wrong : ndarray of shape (n_rules, n_points)
        Of a table, the points are the training rows that are drawn.
    """

    error: Floats
    variance: Floats
    bias: Floats
    is_steadily_wrong: Bools


def sample_size(feature_view: FeatureView) -> int:
    n_rows = len(feature_view.scene_data.train)
    return min(n_rows if feature_view.can_draw_again else n_rows // 2, MAX_DRAWN[TRAIN])


def sample_of(feature_view: FeatureView, number: int) -> Sample:
    """One of the training sets, counting from 0."""
    n_drawn = min(len(feature_view.scene_data.dataset.y), MAX_SAMPLE_SIZE)
    return feature_view.sample(number, sample_size(feature_view), n_drawn)


def count_votes(predicted: Ints, n_classes: int) -> Ints:
    """Classes × places, from samples × places. A prediction of −1 counts for no class."""
    return np.array([(predicted == number).sum(axis=0, dtype=np.uint8) for number in range(n_classes)])


def _spread(predicted: Ints, chances: Floats, least_error: float) -> tuple[float, float, float, Bools]:
    """Of one rule. ``predicted`` is samples × points, with −1 where the sample was trained on the point."""
    votes = count_votes(predicted, chances.shape[1]).T
    n_votes = votes.sum(axis=1)
    is_steadily_wrong = (n_votes > 0) & (votes[np.arange(len(votes)), chances.argmax(axis=1)] <= (1 - STEADY) * n_votes)

    is_scored = n_votes > 0
    shares = votes[is_scored] / n_votes[is_scored, None]
    chances = chances[is_scored]
    unavoidable = 1 - chances.max(axis=1).mean()  # On these very points, so that their luck cancels.
    error = 1 - (shares * chances).sum(axis=1).mean() - unavoidable + least_error
    bias = mean_errors(shares.argmax(axis=1), chances) - unavoidable
    return error, 1 - shares.max(axis=1).mean(), float(bias), is_steadily_wrong


def _steps(feature_view: FeatureView, specs: Sequence[RuleSpec]) -> Steps[Spread]:
    recipe = feature_view.recipe
    scene_data = feature_view.scene_data
    rows = scene_data.drawn(TRAIN)
    is_new = feature_view.can_draw_again
    if is_new:
        queries = feature_view.features(population.fresh_points(recipe, batch=0).X[SCORED])
        chances = chances_of_classes(feature_view, batch=0)[SCORED]
        least_error = population.bayes_error(recipe, feature_view.columns)
    else:
        queries = feature_view.features(scene_data.X[rows])
        chances = np.eye(len(scene_data.classes))[scene_data.labels[rows]]
        least_error = 0.0

    predictions = []
    for number in range(N_MEASURED):
        yield
        fitted = fit_on_sample(feature_view, sample_of(feature_view, number), specs)
        predicted = predict_all(fitted, queries).astype(np.int8)
        if not is_new:
            predicted[:, np.isin(rows, fitted[0].rows)] = -1
        predictions.append(predicted)
    by_rule = [_spread(predicted, chances, least_error) for predicted in np.stack(predictions, axis=1)]
    return Spread(*map(np.array, zip(*by_rule, strict=True)))


@cached
def spread(feature_view: FeatureView, specs: tuple[RuleSpec, ...]) -> Task[Spread]:
    return Task(partial(_steps, feature_view, specs))
