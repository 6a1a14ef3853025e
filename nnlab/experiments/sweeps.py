"""Comparisons and sweeps. In each, all rules see the same splits.

All take the options of ``Design``, and settings such as ``metric="mass"`` for every rule that has them.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from nnlab.data.builtin import disturb
from nnlab.data.dataset import Dataset
from nnlab.data.preparation import SCALES
from nnlab.errors import InputError
from nnlab.experiments.candidates import Candidate, parse_all
from nnlab.experiments.engine import Progress, run, tabulate
from nnlab.experiments.splits import Protocol
from nnlab.experiments.trial import Outcome, Trial
from nnlab.rules import checks
from nnlab.rules.catalogue import RULES, SIX_RULES
from nnlab.rules.spheres import DAMPINGS

TENTHS = tuple(step / 10 for step in range(11))
HARMS = ("noise_features", "outliers", "label_noise")


@dataclass(frozen=True)
class Design:
    """``protocol`` is ``kfold``, ``halves`` or ``loo``. ``repeats`` is 50 for halves by default, and otherwise 1."""

    protocol: str = "kfold"
    folds: int = 10
    repeats: int | None = None
    scale: str = "minmax"
    seed: int = 0
    nominal: Sequence[int] = ()
    per_split: bool = False
    n_jobs: int | None = None
    progress: Progress | None = None

    @property
    def splits(self) -> Protocol:
        usual = 50 if self.protocol == "halves" else 1
        return Protocol(self.protocol, self.folds, usual if self.repeats is None else self.repeats, self.seed)

    def trial(self, X: ArrayLike, y: ArrayLike, candidates: list[Candidate]) -> Trial:
        rows, (labels, classes) = np.asarray(X, dtype=float), pd.factorize(np.asarray(y))
        if rows.ndim != 2 or len(rows) != len(labels) or labels.min(initial=0) < 0:
            raise InputError("X must be a table with one row for each label, and no label may be missing.")
        if len(classes) < 2:
            raise InputError("The data holds only one class. An experiment needs at least two.")
        checks.one_of("scale", self.scale, (*SCALES, "pca"))
        return Trial(rows, labels, list(self.nominal), candidates, self.splits, self.scale)

    def table(self, trial: Trial, outcomes: list[Outcome], per_split: bool | None = None, **keys: Any) -> pd.DataFrame:
        splits, candidates = trial.protocol, trial.candidates
        settings = {
            "protocol": splits.kind,
            "folds": splits.folds if splits.kind == "kfold" else None,
            "repeats": 1 if splits.kind == "loo" else splits.repeats,
            "scale": trial.scale,
            "seed": splits.seed,
        }
        per_split = self.per_split if per_split is None else per_split
        frame = tabulate(outcomes, {"rule": [candidate.rule for candidate in candidates]} | keys, settings, per_split)
        frame["settings"] = np.repeat([candidate.in_full for candidate in candidates], len(frame) // len(candidates))
        return frame

    def tables(self, trials: list[Trial], keys: list[dict[str, Any]]) -> pd.DataFrame:
        found = zip(trials, run(trials, self.n_jobs, self.progress), keys, strict=True)
        return pd.concat([self.table(trial, outcomes, **own) for trial, outcomes, own in found], ignore_index=True)


def design_for(rules: Iterable[str], options: dict[str, Any]) -> tuple[Design, list[Candidate]]:
    own = {field.name: options.pop(field.name) for field in fields(Design) if field.name in options}
    return Design(**own), parse_all(rules, **options)


def _values(name: str, values: Iterable[Any]) -> list[Any]:
    if not (listed := list(values)):
        raise InputError(f"{name} is empty.")
    return listed


def compare(X: ArrayLike, y: ArrayLike, rules: Iterable[str] = SIX_RULES, **options: Any) -> pd.DataFrame:
    """One row a rule: its error and balanced accuracy, their standard errors, and the settings.

    >>> from nnlab import make_dataset
    >>> iris = make_dataset("iris")
    >>> compare(iris.X, iris.y, ["knn:k=1", "mapnn:k=tuned", "svm"]).error.lt(0.07).tolist()
    [True, True, True]
    """
    design, candidates = design_for(rules, options)
    return design.tables([design.trial(X, y, candidates)], [{}])


def sweep_k(
    X: ArrayLike, y: ArrayLike, rules: Iterable[str] = SIX_RULES, ks: Iterable[int] = range(1, 21), **options: Any
) -> pd.DataFrame:
    """One row a rule and k. A rule that has no k is repeated, as a line to compare with."""
    (design, candidates), values = design_for(rules, options), _values("ks", ks)
    at_k = [
        candidate.at(n_neighbors=k)
        if candidate.name in RULES and "n_neighbors" in RULES[candidate.name].parameters
        else candidate
        for candidate in candidates
        for k in values
    ]
    return design.tables([design.trial(X, y, at_k)], [{"k": values * len(candidates)}])


def sweep_lambda(
    X: ArrayLike,
    y: ArrayLike,
    dampings: Iterable[str] = DAMPINGS,
    lams: Iterable[float] = TENTHS,
    **options: Any,
) -> pd.DataFrame:
    """One row a damping of the blend and λ."""
    names, values = _values("dampings", dampings), _values("lams", lams)
    design, candidates = design_for([f"blend:damping={damping}" for damping in names], options)
    keys = {"damping": [damping for damping in names for _ in values], "lam": values * len(names)}
    return design.tables([design.trial(X, y, [blend.at(lam=lam) for blend in candidates for lam in values])], [keys])


def sweep_size(
    X: ArrayLike, y: ArrayLike, rules: Iterable[str] = SIX_RULES, *, sizes: Iterable[int], **options: Any
) -> pd.DataFrame:
    """One row a rule and training size. Each size takes a stratified part of every split's training rows."""
    (design, candidates), values = design_for(rules, options), _values("sizes", sizes)
    trial = design.trial(X, y, candidates)
    trials = [replace(trial, train_size=checks.whole("Each size", size, 2)) for size in values]
    return design.tables(trials, [{"size": size} for size in values])


def sweep_data(
    X: ArrayLike, y: ArrayLike, rules: Iterable[str] = SIX_RULES, *, over: str, values: Iterable[Any], **options: Any
) -> pd.DataFrame:
    """One row a rule and amount of ``noise_features``, ``outliers`` or ``label_noise``.

    Outliers and wrong labels go into the training rows only, so that the test stays the same.
    """
    (design, candidates), amounts = design_for(rules, options), _values("values", values)
    trial = design.trial(X, y, candidates)
    if checks.one_of("over", over, HARMS) == "noise_features":
        data = Dataset(trial.X, trial.labels, [], categories=dict.fromkeys(trial.nominal, ()))
        trials = [replace(trial, X=disturb(data, seed=design.seed, noise_features=amount).X) for amount in amounts]
    else:
        trials = [replace(trial, harm={over: amount}) for amount in amounts]
    return design.tables(trials, [{over: amount} for amount in amounts])


def compare_sets(sets: Sequence[Dataset], rules: Iterable[str], **options: Any) -> tuple[pd.DataFrame, pd.DataFrame]:
    """``compare`` on each set, scaled as suits it unless told: the summary and the errors split by split."""
    scale = options.pop("scale", None)
    design, candidates = design_for(rules, options)
    trials = [
        replace(design, scale=scale or data.scale, nominal=data.nominal).trial(data.X, data.y, candidates)
        for data in sets
    ]
    names = [data.name + "′" * [other.name for other in sets[:n]].count(data.name) for n, data in enumerate(sets)]
    found = list(zip(trials, run(trials, design.n_jobs, design.progress), names, strict=True))
    summary, splits = (
        pd.concat(
            [design.table(trial, outcomes, per_split, data=name) for trial, outcomes, name in found], ignore_index=True
        )
        for per_split in (False, True)
    )
    return summary[["data", *summary.columns.drop("data")]], splits
