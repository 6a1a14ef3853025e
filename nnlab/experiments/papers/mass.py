"""The Mass paper on real data: m_p against ℓ_p and cosine, in classification and in retrieval."""

import numpy as np
import pandas as pd

from nnlab.data.builtin import make_dataset
from nnlab.data.preparation import Preparation
from nnlab.experiments.comparison import compare_sets
from nnlab.experiments.engine import Progress, part_of
from nnlab.experiments.findings import Claim, Dots, Finding
from nnlab.experiments.measures import MEASURES, precision_at
from nnlab.experiments.papers.known_sets import DISTINCT_SETS
from nnlab.experiments.papers.paper_datasets import Collection, PaperDatasets
from nnlab.experiments.papers.verdicts import PERCENT, Lead, extent, only_if_whole
from nnlab.experiments.statistics import DECIMALS, standard_error

MODERATE = 30  # Features, from which on the paper's claim is taken to apply.
MASS = ["m0.5", "m2"]
RIVALS = {"ℓp": ["ℓ0.5", "ℓ2"], "cosine": ["cosine"]}
AFTER_PCA = " after PCA"
JUDGING = (
    f"The claims are about moderate and high dimension, taken as {MODERATE} features or more. Mass and ℓp are each "
    "the mean of p = 0.5 and p = 2, in percent. ± is the standard error across the sets."
)


def _load(datasets: PaperDatasets, progress: Progress | None) -> Collection:
    collection = datasets.load(DISTINCT_SETS, progress)
    origin = (
        "The paper's own data sets were not available; these are the other papers' sets, and Digits, whose rows are "
        "also in optdigits."
    )
    sets = collection.sets | {"Digits": make_dataset("digits")}
    return Collection(sets, collection.missing, [origin, *collection.remarks])


def _beats(by_set: pd.DataFrame, rival: str, measures: list[str]) -> Claim:
    """Means over p on both sides, since taking the best of each would favour the side with more measures."""
    own = by_set[MASS].mean(axis=1)
    other = by_set[measures].mean(axis=1)
    gaps = (own - other).round(DECIMALS)
    lead = Lead.of(gaps)
    widest = gaps.abs().idxmax()
    why = (
        f"Its lead is {lead} points. Of {len(gaps)} sets it is ahead on {(gaps > 0).sum()} and behind on "
        f"{(gaps < 0).sum()}; the widest gap is {abs(gaps[widest]):.1f} points, on {widest}."
    )
    return Claim(f"Mass beats {rival}", "yes", f"mass {own.mean():.1f}, {rival} {other.mean():.1f}", lead.verdict, why)


def _finding(
    title: str, method: str, collection: Collection, table: pd.DataFrame, value: str, rivals: dict[str, list[str]]
) -> Finding:
    """``table`` has one row a data set and measure, with the result in the column ``value``."""
    n_features = {name: data.X.shape[1] for name, data in collection.sets.items()}
    table = table.assign(features=table.data.map(n_features))
    wide = table[table.features >= MODERATE]
    by_set = PERCENT * wide.pivot(index="data", columns="measure", values=value)
    claims = only_if_whole(collection, [_beats(by_set, rival, measures) for rival, measures in rivals.items()])
    finding = Finding(title, f"{method} {JUDGING}", claims, tables={value: table}, remarks=collection.remarks)
    charted = {
        f"Mean over the {len(by_set)} sets of {MODERATE} features or more": wide,
        f"Mean over {extent(collection)}": table,
    }
    for chart_title, rows in charted.items():
        means = rows.groupby("measure", sort=False)[value].mean().reset_index()
        finding.charts.append(Dots(chart_title, means, value=value, by="measure"))
    return finding


def _accuracies(collection: Collection, measures: list[str], scale: str, progress: Progress | None) -> pd.DataFrame:
    measure_of_rule = {}
    for name in measures:
        settings = [f"{key}={value}" for key, value in MEASURES[name].items()]
        measure_of_rule[":".join(["knn", "k=5", *settings])] = name
    summary = compare_sets(
        list(collection.sets.values()), list(measure_of_rule), scale=scale, progress=progress
    ).summary
    summary = summary.assign(measure=summary.rule.map(measure_of_rule), accuracy=1 - summary.error)
    return summary[["data", "measure", "accuracy", "error_se"]]


def classification(datasets: PaperDatasets, progress: Progress | None = None) -> Finding:
    method = (
        "Accuracy of 5-NN in 10-fold cross-validation, with filling and min-max scaling on the training folds. In "
        "place of that scaling, PCA keeps 95% of the variance of the training rows' standard scores."
    )
    collection = _load(datasets, progress)
    geometric = [name for name in MEASURES if name not in MASS]
    scaled = _accuracies(collection, list(MEASURES), "minmax", part_of(progress, 0, 2))
    reduced = _accuracies(collection, geometric, "pca", part_of(progress, 1, 2))
    table = pd.concat([scaled, reduced.assign(measure=reduced.measure + AFTER_PCA)], ignore_index=True)
    after_pca = {rival + AFTER_PCA: [name + AFTER_PCA for name in measures] for rival, measures in RIVALS.items()}
    return _finding("Classification", method, collection, table, "accuracy", RIVALS | after_pca)


def retrieval(datasets: PaperDatasets, progress: Progress | None = None) -> Finding:
    method = (
        "Each row in turn is the query; P@10 is the share of its ten nearest other rows with its class. Filling and "
        "min-max scaling use all rows."
    )
    collection = _load(datasets, progress)
    rows = []
    for number, data in enumerate(collection.sets.values()):
        order = np.random.RandomState(0).permutation(len(data.y))  # A file sorted by class would win every tie.
        X = Preparation("minmax", data.nominal).fit_transform(data.X[order])
        labels, _ = data.coded_labels
        for name, metric in MEASURES.items():
            precision = precision_at(X, labels[order], k=10, nominal=data.nominal, **metric)
            rows.append((data.name, name, precision.mean(), float(standard_error(precision))))
        if progress:
            progress(number + 1, len(collection.sets))
    table = pd.DataFrame(rows, columns=["data", "measure", "P@10", "P@10_se"])
    return _finding("Retrieval", method, collection, table, "P@10", RIVALS)
