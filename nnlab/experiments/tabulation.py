"""Turns a trial's counts of mistakes into errors, accuracies and their standard errors."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from nnlab.arrays import Floats, Ints
from nnlab.experiments.statistics import standard_error
from nnlab.experiments.trial import Outcome


def _counts(outcomes: list[Outcome]) -> tuple[Ints, Ints]:
    """Rows tested (splits × classes), and mistakes (splits × candidates × classes)."""
    tested = np.array([outcome.tested for outcome in outcomes])
    wrong = np.array([outcome.wrong for outcome in outcomes])
    return tested, wrong


def _scores(outcomes: list[Outcome], names: Sequence[str]) -> dict[str, Floats]:
    """Each is splits × candidates."""
    return {name: np.array([own.scores[:, number] for own in outcomes]) for number, name in enumerate(names)}


def _split_errors(tested: Ints, wrong: Ints) -> Floats:
    """Splits × candidates."""
    return wrong.sum(axis=2) / tested.sum(axis=1, keepdims=True)


def _balanced_accuracy(tested: Ints, wrong: Ints) -> tuple[Floats, Floats]:
    """The mean recall of the classes that were tested, and its standard error."""
    is_seen = tested.sum(axis=0) > 0
    tested = tested[:, None, is_seen]
    wrong = wrong[:, :, is_seen]
    # A split may miss a class, so recalls are pooled; each split's pull on them gives the standard error.
    class_totals = tested.sum(axis=0)
    miss_rates = wrong.sum(axis=0) / class_totals
    pulls = len(tested) * ((wrong - miss_rates * tested) / class_totals).mean(axis=2)
    return 1 - miss_rates.mean(axis=1), standard_error(pulls)


def summarize(outcomes: list[Outcome], score_names: Sequence[str] = ()) -> pd.DataFrame:
    """One row a candidate."""
    tested, wrong = _counts(outcomes)
    balanced_accuracy, balanced_accuracy_se = _balanced_accuracy(tested, wrong)
    table = pd.DataFrame(
        {
            # Not the mean of the splits' errors, in which a mistake in a smaller fold would count for more.
            "error": wrong.sum(axis=(0, 2)) / tested.sum(),
            "error_se": standard_error(_split_errors(tested, wrong)),
            "balanced_accuracy": balanced_accuracy,
            "balanced_accuracy_se": balanced_accuracy_se,
        }
    )
    for name, scores in _scores(outcomes, score_names).items():
        table[name] = scores.mean(axis=0)
        table[f"{name}_se"] = standard_error(scores)
    return table


def list_splits(outcomes: list[Outcome], score_names: Sequence[str] = ()) -> pd.DataFrame:
    """One row a candidate and split: all splits of the first candidate, then those of the next."""
    tested, wrong = _counts(outcomes)
    n_splits, n_candidates, _ = wrong.shape
    return pd.DataFrame(
        {
            "split": np.tile(np.arange(n_splits), n_candidates),
            "n_train": np.tile([outcome.n_train for outcome in outcomes], n_candidates),
            "n_test": np.tile(tested.sum(axis=1), n_candidates),
            "error": _split_errors(tested, wrong).T.ravel(),
            **{name: scores.T.ravel() for name, scores in _scores(outcomes, score_names).items()},
        }
    )
