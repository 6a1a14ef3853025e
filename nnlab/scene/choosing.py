"""Choosing a parameter: the mistakes in each fold and on the test rows, and what peeking at test rows claims."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.random import RandomState

from nnlab.arrays import Floats, Ints
from nnlab.scene import population
from nnlab.scene.cache import cached
from nnlab.scene.error_rates import predict_rows
from nnlab.scene.fitting import FeatureView, SceneModels
from nnlab.scene.model import Scene
from nnlab.scene.rows import TEST
from nnlab.scene.rule_spec import RuleSpec
from nnlab.scene.samples import with_fold
from nnlab.scene.tasks import Steps, Task
from nnlab.scene.view_catalogue import N_FOLDS


class Mistakes(NamedTuple):
    """One row for each fold, and a last for the test rows. ``counts`` has a column for each rule."""

    counts: Ints
    n_scored: Ints

    def pooled(self, n_folds: int) -> Floats:
        """Each rule's error on the first folds together."""
        return self.counts[:n_folds].sum(axis=0) / self.n_scored[:n_folds].sum()

    def choice(self, n_folds: int) -> int:
        """Of rules that are level, the first."""
        return int(self.counts[:n_folds].sum(axis=0).argmin())


class Peeking(NamedTuple):
    """For each of many test sets, the rule that does best on it, and its error there."""

    choices: Ints
    claims: Floats


def _mistake_steps(scene: Scene, specs: Sequence[RuleSpec]) -> Steps[Mistakes]:
    counts = []
    n_scored = []
    for own in [*(with_fold(scene, number) for number in range(N_FOLDS)), scene]:
        yield
        models = SceneModels(own)
        rows = models.scene_data.drawn(TEST)
        predicted = predict_rows(models.shown, specs, models.scene_data.X[rows])
        counts.append((predicted != models.scene_data.labels[rows]).sum(axis=1))
        n_scored.append(len(rows))
    return Mistakes(np.array(counts), np.array(n_scored))


@cached
def mistakes(scene: Scene, specs: tuple[RuleSpec, ...]) -> Task[Mistakes]:
    return Task(partial(_mistake_steps, scene, specs))


def _peeking_steps(feature_view: FeatureView, specs: Sequence[RuleSpec], n_test: int) -> Steps[Peeking]:
    errors = []
    for batch in range(population.N_BATCHES):
        yield
        fresh = population.fresh_points(feature_view.recipe, batch)
        labels = pd.Index(feature_view.scene_data.classes).get_indexer(pd.Index(fresh.y))
        is_wrong = predict_rows(feature_view, specs, fresh.X) != labels
        n_sets = len(labels) // n_test
        test_sets = RandomState(batch).permutation(len(labels))[: n_sets * n_test].reshape(n_sets, n_test)
        errors.append(is_wrong[:, test_sets].mean(axis=2))
    by_rule = np.hstack(errors)
    return Peeking(by_rule.argmin(axis=0), by_rule.min(axis=0))


@cached
def peeking(feature_view: FeatureView, specs: tuple[RuleSpec, ...], n_test: int) -> Task[Peeking]:
    """On the fresh points of generated data, dealt into test sets of this size."""
    return Task(partial(_peeking_steps, feature_view, specs, n_test))
