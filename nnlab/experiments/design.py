"""The options that all experiments share: checked, made into trials, and written into the tables of results."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from nnlab import checks
from nnlab.arrays import Floats, Ints
from nnlab.data.preparation import SCALES
from nnlab.errors import InputError, checking_input
from nnlab.experiments.candidates import Candidate, parse_all
from nnlab.experiments.engine import Progress, run
from nnlab.experiments.splits import Protocol
from nnlab.experiments.tabulation import list_splits, summarize
from nnlab.experiments.trial import Outcome, Trial

DEFAULT_HALVES = 50


def _checked_rows(X: ArrayLike) -> Floats:
    try:
        rows = np.asarray(X, dtype=float)
    except (TypeError, ValueError):
        raise InputError("X must be a table of numbers. Give categories as codes, and list them in nominal.") from None
    if rows.ndim != 2 or rows.size == 0:
        raise InputError("X must be a table with at least one row and one feature.")
    return rows


def _checked_labels(y: ArrayLike, n_rows: int) -> Ints:
    """Class numbers, in order of first appearance."""
    with checking_input():
        values = np.asarray(y)
    if values.shape != (n_rows,) or pd.isna(values).any():
        raise InputError("X must be a table with one row for each label, and no label may be missing.")
    labels, classes = pd.factorize(values)
    if len(classes) < 2:
        raise InputError("The data holds only one class. An experiment needs at least two.")
    return labels


@dataclass(frozen=True)
class Design:
    """The options of an experiment, which ``compare`` describes."""

    protocol: str = "kfold"
    folds: int = 10
    repeats: int | None = None
    scale: str = "minmax"
    seed: int = 0
    nominal: Sequence[int] | None = None
    per_split: bool = False
    n_jobs: int | None = None
    progress: Progress | None = None

    def __post_init__(self) -> None:
        checks.one_of("scale", self.scale, (*SCALES, "pca"))
        if not isinstance(self.n_jobs, int | np.integer | None):
            raise InputError(f"n_jobs must be a whole number, not {self.n_jobs!r}.")
        if self.progress is not None and not callable(self.progress):
            raise InputError(f"progress must be a function, not {self.progress!r}.")

    @property
    def splits(self) -> Protocol:
        repeats = self.repeats
        if repeats is None:
            repeats = DEFAULT_HALVES if self.protocol == "halves" else 1
        return Protocol(self.protocol, self.folds, repeats, self.seed)

    def trial(self, X: ArrayLike, y: ArrayLike, candidates: list[Candidate]) -> Trial:
        rows = _checked_rows(X)
        labels = _checked_labels(y, len(rows))
        columns = [] if self.nominal is None else checks.as_list("nominal", self.nominal)
        nominal = [checks.whole("Each nominal column", column, 0, rows.shape[1] - 1) for column in columns]
        return Trial(rows, labels, nominal, candidates, self.splits, self.scale)

    def run(self, trials: Sequence[Trial]) -> list[list[Outcome]]:
        return run(trials, self.n_jobs, self.progress)


def design_for(rules: Iterable[str], options: dict[str, Any]) -> tuple[Design, list[Candidate]]:
    """Options that are not the design's are settings for every rule that has them."""
    names = {field.name for field in fields(Design)}
    for_design = {key: value for key, value in options.items() if key in names}
    for_rules = {key: value for key, value in options.items() if key not in names}
    return Design(**for_design), parse_all(rules, **for_rules)


def results_table(trial: Trial, outcomes: list[Outcome], *, per_split: bool = False, **keys: Any) -> pd.DataFrame:
    """One row a candidate, or a candidate and split. Each of ``keys`` is a column: one value, or one a candidate."""
    protocol = trial.protocol
    measures = list_splits(outcomes) if per_split else summarize(outcomes)
    names = pd.DataFrame({"rule": [candidate.rule for candidate in trial.candidates], **keys})
    settings = pd.DataFrame(
        {
            "protocol": protocol.kind,
            "folds": protocol.folds if protocol.kind == "kfold" else None,
            "repeats": 1 if protocol.kind == "loo" else protocol.repeats,
            "scale": trial.scale,
            "seed": protocol.seed,
            "settings": [candidate.in_full for candidate in trial.candidates],
        }
    )
    if per_split:
        each_split = names.index.repeat(len(outcomes))
        names = names.loc[each_split].reset_index(drop=True)
        settings = settings.loc[each_split].reset_index(drop=True)
    return pd.concat([names, measures, settings], axis=1)
