"""A shortcut for leave-one-out: most of its splits have the same scaling, and can share one fit.

The outcomes are exactly those of the splits themselves. A split that the shortcut cannot vouch for is left to them.
"""

import numpy as np
from scipy import sparse

from nnlab.arrays import Bools, Floats
from nnlab.data.preparation import fit_scaling
from nnlab.experiments.candidates import Candidate
from nnlab.experiments.splits import Protocol, shuffled
from nnlab.experiments.trial import Outcome, Trial
from nnlab.rules.base import SHARING_RULES
from nnlab.rules.batch_predict import fit_together
from nnlab.rules.left_out import UNKNOWN, predict_left_out
from nnlab.rules.metrics import Family, metric_named
from nnlab.rules.neighbors import NeighborsRule
from nnlab.rules.spheres import SphereRule


def _can_share_a_fit(candidate: Candidate, n_rows: int) -> bool:
    if candidate.tuned or candidate.is_baseline or not candidate.entry.explains:
        return False
    rule_class = candidate.entry.estimator_class
    if rule_class not in SHARING_RULES or not issubclass(rule_class, NeighborsRule | SphereRule):
        return False
    settings = candidate.all_settings
    learns_nothing = metric_named(settings["metric"]).family in (Family.NORM, Family.ANGLE)
    return learns_nothing and settings.get("n_neighbors") != n_rows  # A split refuses that k.


def _has_shortcut(trial: Trial) -> bool:
    if type(trial.protocol) is not Protocol or trial.protocol.kind != "loo" or trial.scale not in ("none", "minmax"):
        return False
    if trial.scorers or trial.harm or trial.train_size is not None:
        return False
    if sparse.issparse(trial.X) or trial.layout.nominal or np.isnan(trial.X).any():
        return False
    return all(_can_share_a_fit(candidate, len(trial.labels)) for candidate in trial.candidates)


def _alone_at_an_extreme(X: Floats) -> Bools:
    """The rows without which min-max scaling changes."""
    is_alone = np.zeros(len(X), np.bool_)
    for extremes in (X.min(axis=0), X.max(axis=0)):
        is_extreme = np.equal(X, extremes)
        is_alone |= is_extreme[:, is_extreme.sum(axis=0) == 1].any(axis=1)
    return is_alone


def known_outcomes(trial: Trial) -> dict[int, Outcome]:
    """By the number of their split. There are none if the trial is of another kind."""
    if not _has_shortcut(trial):
        return {}
    n_rows = trial.protocol.count(len(trial.labels))
    order = shuffled(n_rows, trial.protocol.seed, 0)  # Split n leaves out the n-th of these.
    X = trial.X[order]
    labels = trial.labels[order]
    rules = [own.entry.build_for(trial.layout, trial.protocol.seed, **own.settings) for own in trial.candidates]
    fit_together(rules, fit_scaling(X, trial.scale).apply(X), labels)
    predicted = predict_left_out(rules)

    is_known = (predicted != UNKNOWN).all(axis=0) & (np.bincount(labels)[labels] > 1)
    if trial.scale == "minmax":
        is_known &= ~_alone_at_an_extreme(X)
    one_row_of = np.eye(labels.max() + 1, dtype=int)  # By class: how many rows of each class are tested.
    no_scores = np.empty((len(rules), 0))
    outcomes = {}
    for split in np.flatnonzero(is_known).tolist():
        tested = one_row_of[labels[split]]
        is_wrong = predicted[:, [split]] != labels[split]
        wrong = np.where(is_wrong, tested, 0)
        outcomes[split] = Outcome(n_train=n_rows - 1, tested=tested, wrong=wrong, scores=no_scores)
    return outcomes
