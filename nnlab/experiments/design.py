"""The options that all experiments share: checked, made into trials, and written into the tables of results."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from nnlab import checks
from nnlab.arrays import Floats, Ints
from nnlab.columns import (
    Categories,
    Layout,
    Nominal,
    categories_of,
    declared_nominal,
    label_array,
    nominal_columns,
    refuse_sparse,
    to_codes,
)
from nnlab.data.dataset import Dataset
from nnlab.data.preparation import SCALES
from nnlab.errors import InputError
from nnlab.experiments.candidates import Candidate, parse_all
from nnlab.experiments.engine import Progress, run
from nnlab.experiments.given_splits import given_splits
from nnlab.experiments.scoring import scorers_of
from nnlab.experiments.splits import Protocol
from nnlab.experiments.tabulation import list_splits, summarize
from nnlab.experiments.trial import Outcome, Trial

DEFAULT_HALVES = 50


def _checked_rows(X: Any, nominal: Nominal) -> tuple[Floats, Layout]:
    """As numbers, with codes for a DataFrame's categories."""
    categories: Categories = {}
    names = None
    if isinstance(X, pd.DataFrame):
        names = list(X.columns)
        categories = categories_of(X, [*declared_nominal(X), *nominal_columns(nominal, len(names), names)])
        X = to_codes(X, categories)
    try:
        rows = sparse.csr_array(X, dtype=float) if sparse.issparse(X) else np.asarray(X, dtype=float)
    except TypeError, ValueError:
        raise InputError("X must be a table of numbers, or a DataFrame if it has text.") from None
    if rows.ndim != 2 or 0 in rows.shape:
        raise InputError("X must be a table with at least one row and one feature.")
    coded = dict.fromkeys(nominal_columns(nominal, rows.shape[1], names))
    return rows, Layout(names, coded | {place: list(values) for place, values in categories.items()})


def checked_labels(y: Any, n_rows: int) -> tuple[Ints, NDArray[Any]]:
    """Class numbers, in order of first appearance, and the classes."""
    labels, classes = pd.factorize(label_array(y, n_rows))
    if len(classes) < 2:
        raise InputError("The data holds only one class. An experiment needs at least two.")
    return labels, classes


@dataclass(frozen=True)
class Design:
    """The options of an experiment, which ``compare`` describes."""

    protocol: str = "kfold"
    folds: int = 10
    repeats: int | None = None
    scale: str | None = None
    seed: int = 0
    nominal: Nominal = None
    cv: Any = None
    groups: Any = None
    scoring: Any = None
    per_split: bool = False
    n_jobs: int | None = None
    progress: Progress | None = None

    def __post_init__(self) -> None:
        if self.scale is not None:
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

    def splits_for(self, X: Any, labels: Ints, classes: NDArray[Any]) -> Protocol:
        if self.cv is None and self.groups is None:
            return self.splits
        return given_splits(self.splits, X, labels, classes[labels], self.cv, self.groups)

    def trial(self, X: Any, y: Any, candidates: list[Candidate]) -> Trial:
        """``X`` may be a data set, which brings its labels, its categories and its usual scale."""
        usual_scale = "none" if sparse.issparse(X) else "minmax"
        if isinstance(X, Dataset):
            X, y, usual_scale = X.to_frame(X.X), X.y, X.scale
        scale = self.scale or usual_scale
        if scale != "none":
            refuse_sparse(X, f"the scale {scale!r} would write its zeros out")
        rows, layout = _checked_rows(X, self.nominal)
        if layout.nominal:
            refuse_sparse(X, "nominal columns need dense rows")
        labels, classes = checked_labels(y, rows.shape[0])
        protocol = self.splits_for(rows, labels, classes)
        return Trial(rows, labels, classes, layout, candidates, protocol, scale, scorers_of(self.scoring))

    def run(self, trials: Sequence[Trial]) -> list[list[Outcome]]:
        return run(trials, self.n_jobs, self.progress)


def design_for(rules: Any, options: dict[str, Any]) -> tuple[Design, list[Candidate]]:
    """Options that are not the design's are settings for every rule that has them."""
    names = {field.name for field in fields(Design)}
    for_design = {key: value for key, value in options.items() if key in names}
    for_rules = {key: value for key, value in options.items() if key not in names}
    return Design(**for_design), parse_all(rules, **for_rules)


def results_table(trial: Trial, outcomes: list[Outcome], *, per_split: bool = False, **keys: Any) -> pd.DataFrame:
    """One row a candidate, or a candidate and split. Each of ``keys`` is a column: one value, or one a candidate."""
    protocol = trial.protocol
    measures = (list_splits if per_split else summarize)(outcomes, list(trial.scorers))
    names = pd.DataFrame({"rule": [candidate.rule for candidate in trial.candidates], **keys})
    settings = pd.DataFrame(
        {
            "protocol": protocol.kind,
            "folds": protocol.folds if protocol.kind.startswith("kfold") else None,
            "repeats": 1 if protocol.kind.startswith("loo") else protocol.repeats,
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
