"""The Experiments page's study: chosen rules on chosen data sets, compared or swept, as one finding."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from nnlab import checks
from nnlab.data.dataset import Dataset
from nnlab.experiments import sweeps
from nnlab.experiments.candidates import Candidate
from nnlab.experiments.comparison import compare_sets
from nnlab.experiments.design import design_for
from nnlab.experiments.engine import Progress, part_of
from nnlab.experiments.findings import Curves, Dots, Finding, Ranks
from nnlab.experiments.latex import to_latex
from nnlab.experiments.splits import Protocol
from nnlab.experiments.statistics import ALPHA, TESTS, friedman, pairwise_tests
from nnlab.rules.catalogue import short_name

SWEEPS = {
    "none": "Nothing: compare the rules",
    "k": "k",
    "lam": "λ of the four blends",
    "size": "Training size",
    "noise_features": "Noise features",
    "outliers": "Outliers",
    "label_noise": "Label noise",
}
MAX_K = 20
N_SIZES = 8
SMALLEST_SIZE = 30
_AMOUNTS: dict[str, list[float]] = {
    "noise_features": [0, 1, 2, 4, 8, 16],
    "outliers": [0, 0.05, 0.1, 0.2, 0.3],
    "label_noise": [0, 0.1, 0.2, 0.3],
}
_SCALINGS = {"none": "unscaled", "minmax": "min-max scaled", "standard": "standardised", "pca": "reduced by PCA"}
_SWEEP_METHODS = {
    "k": "The curves vary k; a rule that has no k, or sets its own, is a flat line.",
    "lam": "The curves vary λ for the four dampings; a rule that has no λ, or sets its own, is a flat line.",
    "size": "The curves train on a stratified part of each split's training rows.",
    "noise_features": "The curves add noise features to all rows.",
    "outliers": "The curves turn a share of the training rows into outliers.",
    "label_noise": "The curves give a share of the training rows a wrong label.",
}


def _method(protocol: Protocol, candidates: list[Candidate], summary: pd.DataFrame) -> str:
    """Made from what ran, so that it cannot say anything else."""
    sets = summary.drop_duplicates("data")
    scalings = ", ".join(f"{row.data} is {_SCALINGS[row.scale]}" for row in sets.itertuples())
    rules = "; ".join(candidate.description for candidate in candidates)
    return f"{protocol.description}, with the same splits for all rules. {scalings}. The ranking is of {rules}."


def _ranked(summary: pd.DataFrame) -> pd.DataFrame:
    """Each data set's rules from best to worst. Rules that tie share the better rank."""
    ranked = summary.copy()
    ranked.insert(2, "rank", summary.groupby("data").error.rank(method="min").astype(int))
    parts = [own.sort_values("rank", kind="stable") for _, own in ranked.groupby("data", sort=False)]
    return pd.concat(parts, ignore_index=True)


def _names(rules: Sequence[str]) -> str:
    *others, last = map(short_name, rules)
    return f"{', '.join(others)} and {last}" if others else last


def _in_words(ranked: pd.DataFrame, tests: pd.DataFrame) -> str:
    """For one data set: the best rules, and which of the others they beat beyond chance."""
    best = ranked.rule[ranked["rank"] == 1].tolist()
    others = ranked.rule[ranked["rank"] > 1].tolist()
    significant = {frozenset((row.rule, row.other)) for row in tests.itertuples() if row.significant}
    beaten = [other for other in others if all(frozenset((rule, other)) in significant for rule in best)]
    close = [other for other in others if other not in beaten]
    if len(best) == 1:
        verb, subject, possessive = "has", "It is", "Its"
    else:
        verb, subject, possessive = "tie for", "They are", "Their"
    sentences = [f"{_names(best)} {verb} the lowest error, {ranked.error.min():.1%}."]
    if beaten:
        sentences.append(f"{subject} significantly better than {_names(beaten)}.")
    if close:
        sentences.append(f"{possessive} lead over {_names(close)} could be chance.")
    return " ".join(sentences)


def _add_pairwise_tests(finding: Finding, splits: pd.DataFrame, test: str) -> None:
    tables = []
    for name, ranked in finding.tables["errors"].groupby("data", sort=False):
        tests = pairwise_tests(splits[splits.data == name], test)
        tables.append(tests.assign(data=name))
        finding.remarks.append(f"{name}: {_in_words(ranked, tests)}")
    finding.tables["pairwise tests"] = pd.concat(tables, ignore_index=True)
    finding.method += f" Pairs of these are compared by the {test} paired t-test at {ALPHA:.0%}."


def _add_friedman_test(finding: Finding) -> None:
    result = friedman(finding.tables["errors"])
    outcome = "the rules differ" if result.p < ALPHA else "no difference is established"
    figures = f"Friedman χ² = {result.chi_squared:.2f}, p = {result.p:.2g}"
    finding.remarks.append(f"Across the data sets {outcome} ({figures}).")
    finding.charts.append(Ranks("Mean rank across the data sets", result))


def _sweep(data: Dataset, rules: list[str], over: str, n_train: int, **options: Any) -> pd.DataFrame:
    if over == "k":
        ks = range(1, min(MAX_K, n_train) + 1)
        return sweeps.sweep_k(data, None, rules, ks, **options)
    if over == "lam":
        others = [rule for rule in rules if rule != "blend"]  # The plain blend is one of the four curves.
        return sweeps.sweep_lambda(data, None, rules=others, **options)
    if over == "size":
        smallest = min(max(n_train // N_SIZES, SMALLEST_SIZE), n_train)
        sizes = np.unique(np.linspace(smallest, n_train, N_SIZES).astype(int))
        return sweeps.sweep_size(data, None, rules, sizes=sizes.tolist(), **options)
    return sweeps.sweep_data(data, None, rules, over=over, values=_AMOUNTS[over], **options)


def paper_table(errors: pd.DataFrame, rules: Sequence[str] = ()) -> str:
    """A study's errors as LaTeX, with the rules' names as the app shows them, and ``rules`` first."""
    order = {rule: place for place, rule in enumerate(dict.fromkeys([*rules, *errors.rule]))}
    in_order = errors.sort_values("rule", key=lambda column: column.map(order), kind="stable")
    names = {rule: short_name(rule) for rule in order}
    are_distinct = len(set(names.values())) == len(names)
    return to_latex(in_order.assign(rule=in_order.rule.map(names)) if are_distinct else in_order)


def study(
    sets: Sequence[Dataset],
    rules: Sequence[str],
    over: str = "none",
    test: str = "corrected",
    progress: Progress | None = None,
    **options: Any,
) -> Finding:
    """Rank and test the rules on each set, and sweep what ``over`` names. ``options`` are those of ``compare``."""
    checks.one_of("over", over, SWEEPS)
    checks.one_of("test", test, TESTS)
    scale = options.pop("scale", None)
    design, candidates = design_for(rules, options)
    rules = [candidate.rule for candidate in candidates]
    n_parts = 1 if over == "none" else 1 + len(sets)

    summary, splits = compare_sets(list(sets), rules, scale=scale, progress=part_of(progress, 0, n_parts), **options)
    ranked = _ranked(summary)
    finding = Finding("Results", _method(design.splits, candidates, summary), tables={"errors": ranked})
    if len(rules) > 1 and splits.split.nunique() > 1:
        _add_pairwise_tests(finding, splits, test)

    curves = []
    for part, (data, name) in enumerate(zip(sets, summary.data.unique(), strict=True), start=1):
        if over == "none":
            finding.charts.append(Dots(name, ranked[ranked.data == name]))
            continue
        n_train = int(splits.n_train[splits.data == name].min())
        for_set = {"scale": scale, "progress": part_of(progress, part, n_parts)}
        curve = _sweep(data, rules, over, n_train, **options | for_set)
        curves.append(curve.assign(data=name))
        finding.charts.append(Curves(name, curve[["rule", over, "error", "error_se"]], x=over))
    if curves:
        finding.tables["sweep"] = pd.concat(curves, ignore_index=True)
        finding.method += f" {_SWEEP_METHODS[over]}"

    if len(sets) > 1 and len(rules) > 2:
        _add_friedman_test(finding)
    return finding
