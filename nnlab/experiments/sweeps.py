"""Comparisons along a parameter, a training size or a harm. In each, all rules see the same splits."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import pandas as pd

from nnlab import checks
from nnlab.arrays import Floats
from nnlab.columns import refuse_sparse
from nnlab.data.builtin import disturb
from nnlab.data.dataset import Dataset
from nnlab.errors import InputError
from nnlab.experiments.candidates import Candidate
from nnlab.experiments.design import Design, design_for, results_table
from nnlab.experiments.trial import Trial
from nnlab.limits import MAX_SEED
from nnlab.rules.catalogue import SIX_RULES
from nnlab.rules.own import named_rules
from nnlab.rules.spheres import DAMPINGS

TENTHS = tuple(step / 10 for step in range(11))
HARMS = ("noise_features", "outliers", "label_noise")


def _not_empty(name: str, values: Iterable[Any]) -> list[Any]:
    listed = checks.as_list(name, values)
    if not listed:
        raise InputError(f"{name} is empty.")
    return listed


def _sweep_parameter(design: Design, trial: Trial, parameter: str, values: list[Any], **keys: Any) -> pd.DataFrame:
    """One row a candidate and value. A candidate that does not follow the sweep runs once, and its row is repeated."""
    variants: list[Candidate] = []
    variant_of_row: list[int] = []
    for candidate in trial.candidates:
        if candidate.follows(parameter):
            variant_of_row += range(len(variants), len(variants) + len(values))
            variants += [candidate.at(**{parameter: value}) for value in values]
        else:
            variant_of_row += [len(variants)] * len(values)
            variants.append(candidate)
    (outcomes,) = design.run([replace(trial, candidates=variants)])
    outcomes = [own._replace(wrong=own.wrong[variant_of_row], scores=own.scores[variant_of_row]) for own in outcomes]
    trial = replace(trial, candidates=[variants[number] for number in variant_of_row])
    return results_table(trial, outcomes, per_split=design.per_split, **keys)


def _sweep_trials(design: Design, trials: list[Trial], column: str, values: list[Any]) -> pd.DataFrame:
    """One row a value and candidate, where each value has a trial of its own."""
    tables = [
        results_table(trial, outcomes, per_split=design.per_split, **{column: value})
        for trial, outcomes, value in zip(trials, design.run(trials), values, strict=True)
    ]
    return pd.concat(tables, ignore_index=True)


def _with_rows(trial: Trial, X: Floats) -> Trial:
    """The trial on rows that have more columns at the end."""
    names = trial.layout.names
    if names is not None:
        names = [*names, *(f"noise {number + 1}" for number in range(X.shape[1] - len(names)))]
    return replace(trial, X=X, layout=trial.layout._replace(names=names))


def sweep_k(X: Any, y: Any, rules: Any = SIX_RULES, ks: Iterable[int] = range(1, 21), **options: Any) -> pd.DataFrame:
    """Estimate each rule's error at each number of neighbours.

    Parameters
    ----------
    X, y, rules
        As in ``compare``. A rule that has no k, or sets its own as ``"knn:k=1"`` and ``"knn:k=tuned"`` do, is the
        same at every k: a flat line to compare with. A classifier follows if its k is at its default.
    ks : iterable of int, default=range(1, 21)
        The numbers of neighbours.
    **options
        As in ``compare``.

    Returns
    -------
    table : DataFrame
        One row a rule and ``k``, with the columns of ``compare``.

    Examples
    --------
    >>> from nnlab import make_dataset, sweep_k
    >>> moons = make_dataset("moons")
    >>> table = sweep_k(moons.X, moons.y, ["knn", "knn:k=1"], ks=[1, 15])
    >>> table.groupby("rule").error.nunique().to_dict()
    {'knn': 2, 'knn:k=1': 1}
    """
    values = [checks.whole("Each k", k, 1) for k in _not_empty("ks", ks)]
    design, candidates = design_for(rules, options)
    trial = design.trial(X, y, candidates)
    return _sweep_parameter(design, trial, "n_neighbors", values, k=values * len(candidates))


def sweep_lambda(
    X: Any,
    y: Any,
    dampings: Iterable[str] = DAMPINGS,
    lams: Iterable[float] = TENTHS,
    *,
    rules: Any = (),
    **options: Any,
) -> pd.DataFrame:
    """Estimate the blend's error at each λ, from the adaptive rule (0) to the hypersphere classifier (1).

    Parameters
    ----------
    X, y
        As in ``compare``.
    dampings : iterable of {"sqrt", "linear", "square", "none"}, default=all four
        One curve for each.
    lams : iterable of float, default=(0, 0.1, ..., 1)
        The values of λ.
    rules : iterable of str, default=()
        More rules, as in ``compare``. One that has no λ, or sets its own, is the same at every λ.
    **options
        As in ``compare``.

    Returns
    -------
    table : DataFrame
        One row a rule and ``lam``, with the blend's ``damping`` and the columns of ``compare``.

    Examples
    --------
    >>> from nnlab import make_dataset, sweep_lambda
    >>> moons = make_dataset("moons")
    >>> sweep_lambda(moons.X, moons.y, ["sqrt"], [0, 1], rules=["knn:k=1"])[["rule", "lam"]]
                     rule  lam
    0  blend:damping=sqrt    0
    1  blend:damping=sqrt    1
    2             knn:k=1    0
    3             knn:k=1    1
    """
    values = _not_empty("lams", lams)
    for lam in values:
        checks.number("Each lam (λ)", lam, 0, 1)
    names = [checks.one_of("Each damping", damping, DAMPINGS) for damping in _not_empty("dampings", dampings)]
    blends = [f"blend:damping={damping}" for damping in names]
    design, candidates = design_for(named_rules(blends) | named_rules(rules), options)
    trial = design.trial(X, y, candidates)
    damping_of_row = [candidate.all_settings.get("damping") for candidate in candidates for _ in values]
    return _sweep_parameter(design, trial, "lam", values, damping=damping_of_row, lam=values * len(candidates))


def sweep_size(X: Any, y: Any, rules: Any = SIX_RULES, *, sizes: Iterable[int], **options: Any) -> pd.DataFrame:
    """Estimate each rule's learning curve.

    Parameters
    ----------
    X, y, rules
        As in ``compare``.
    sizes : iterable of int
        Numbers of training rows. Each takes a stratified part of every split's training rows.
    **options
        As in ``compare``.

    Returns
    -------
    table : DataFrame
        One row a ``size`` and rule, with the columns of ``compare``.

    Examples
    --------
    >>> from nnlab import make_dataset, sweep_size
    >>> circles = make_dataset("circles")
    >>> few, many = sweep_size(circles.X, circles.y, ["knn"], sizes=[10, 150]).error
    >>> few > many
    True
    """
    values = [checks.whole("Each size", size, 2) for size in _not_empty("sizes", sizes)]
    design, candidates = design_for(rules, options)
    trial = design.trial(X, y, candidates)
    trials = [replace(trial, train_size=size) for size in values]
    return _sweep_trials(design, trials, "size", values)


def sweep_data(
    X: Any, y: Any, rules: Any = SIX_RULES, *, over: str, values: Iterable[Any], **options: Any
) -> pd.DataFrame:
    """Estimate each rule's error as the data is made harder.

    Parameters
    ----------
    X, y, rules
        As in ``compare``.
    over : {"noise_features", "outliers", "label_noise"}
        What is added. Outliers and wrong labels go into the training rows only, so that the test stays the same.
    values : iterable of int or float
        Numbers of noise features, or shares of the training rows.
    **options
        As in ``compare``.

    Returns
    -------
    table : DataFrame
        One row an amount and rule, with a column named as ``over`` and the columns of ``compare``.

    Examples
    --------
    >>> from nnlab import make_dataset, sweep_data
    >>> circles = make_dataset("circles")
    >>> clean, noisy = sweep_data(circles.X, circles.y, ["knn:k=1"], over="label_noise", values=[0, 0.3]).error
    >>> clean < noisy
    True
    """
    checks.one_of("over", over, HARMS)
    amounts = _not_empty("values", values)
    refuse_sparse(X, "noise and outliers are dense")
    design, candidates = design_for(rules, options)
    trial = design.trial(X, y, candidates)
    if over == "noise_features":
        seed = checks.whole("seed", design.seed, 0, MAX_SEED)
        data = Dataset(trial.X, trial.labels, feature_names=[], categories=dict.fromkeys(trial.layout.nominal, ()))
        trials = [_with_rows(trial, disturb(data, seed=seed, noise_features=amount).X) for amount in amounts]
    else:
        trials = [replace(trial, harm={over: amount}) for amount in amounts]
    return _sweep_trials(design, trials, over, amounts)
