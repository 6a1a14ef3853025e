"""Splits that come from the caller's ``cv`` or ``groups``."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupShuffleSplit, LeaveOneGroupOut, StratifiedGroupKFold, check_cv

from nnlab.arrays import Ints
from nnlab.errors import InputError, checking_input
from nnlab.experiments.splits import Protocol, shuffled

Split = tuple[Ints, Ints]


@dataclass(frozen=True)
class GivenSplits(Protocol):
    pairs: list[Split] = field(default_factory=list, compare=False)

    @property
    def description(self) -> str:
        return f"{len(self.pairs)} given splits"

    def count(self, n_rows: int) -> int:
        return len(self.pairs)

    def split(self, labels: Ints, number: int) -> Split:
        return self.pairs[number]


def _by_groups(protocol: Protocol, labels: Ints, groups: Ints) -> list[Split]:
    """The protocol with whole groups in place of rows. Training rows are shuffled, as in all our splits."""
    protocol.count(len(labels))  # Checks it.
    random = np.random.RandomState(protocol.seed)
    splitters = {
        "kfold": [StratifiedGroupKFold(protocol.folds, shuffle=True, random_state=random)] * protocol.repeats,
        "halves": [GroupShuffleSplit(protocol.repeats, test_size=0.5, random_state=random)],
        "loo": [LeaveOneGroupOut()],
    }[protocol.kind]
    n_groups = groups.max() + 1
    if protocol.kind == "kfold" and n_groups < protocol.folds:
        raise InputError(f"{protocol.folds} folds need as many groups, but there are {n_groups}. Ask for fewer folds.")
    order = shuffled(len(labels), protocol.seed, 0)
    pairs = [pair for splitter in splitters for pair in splitter.split(labels, labels, groups)]
    return [(order[np.isin(order, train)], test) for train, test in pairs]


def _checked(pair: Any, n_rows: int, groups: Ints | None) -> Split:
    try:
        train, test = (np.arange(n_rows)[np.asarray(rows)] for rows in pair)
    except IndexError, TypeError, ValueError:
        raise InputError("Each split of cv must be two lists of row numbers: training rows, and test rows.") from None
    if train.ndim != 1 or test.ndim != 1 or not len(train) or not len(test):
        raise InputError("Each split needs a list of training rows and one of test rows, and neither may be empty.")
    if groups is not None and np.isin(groups[test], groups[train]).any():
        raise InputError("cv puts a group into both training and test rows. Use a group splitter, or leave cv out.")
    return train, test


def given_splits(protocol: Protocol, X: Any, labels: Ints, y: Any, cv: Any, groups: Any) -> GivenSplits:
    """A ``cv`` gives just the splits that ``cross_val_score`` would take from it."""
    codes = None
    if groups is not None:
        if np.shape(groups) != labels.shape or pd.isna(np.asarray(groups)).any():
            raise InputError("groups must give each row's group, and none may be missing.")
        codes, _ = pd.factorize(np.asarray(groups))
    with checking_input():
        if cv is None:
            assert codes is not None
            pairs = _by_groups(protocol, labels, codes)
        elif groups is not None and isinstance(cv, int):  # scikit-learn would ignore the groups.
            pairs = list(StratifiedGroupKFold(cv).split(X, y, groups))
        else:
            pairs = list(check_cv(cv, y, classifier=True).split(X, y, groups))
    if not pairs:
        raise InputError("cv gives no splits.")
    kind = f"{protocol.kind} by groups" if cv is None else "cv"
    checked = [_checked(pair, len(labels), codes) for pair in pairs]
    return GivenSplits(kind, protocol.folds, protocol.repeats if cv is None else 1, protocol.seed, pairs=checked)
