"""The IBT paper: classification by hypothesis tests, and its outlier experiment."""

from dataclasses import replace

import numpy as np
import pandas as pd

from nnlab.data.builtin import make_dataset
from nnlab.data.preparation import Preparation
from nnlab.experiments.engine import Progress
from nnlab.experiments.findings import Claim, Dots, Finding, verdict
from nnlab.experiments.papers.shelf import SETS, Shelf
from nnlab.experiments.sweeps import compare_sets
from nnlab.rules.ibt import IBTClassifier

KS = (3, 5, 7, 9)
FAMILIES = {"IBT-U-K-D": "ibt:neighbors=direct", "IBT-U-K-S": "ibt:neighbors=separate", "k-NN": "knn"}
RULES = {
    "ibt:neighbors=all": "IBT-U",
    **{f"{rule}:k={k}": f"{name}, k = {k}" for name, rule in FAMILIES.items() for k in KS},
    **{"tbc": "TBC", "idc": "IDC", "svm": "SVM", "tree": "Decision tree"},
}


def accuracy(shelf: Shelf, progress: Progress | None = None) -> Finding:
    method = (
        "10 × 10-fold cross-validation, features scaled to [0, 1], incomplete rows dropped; mean accuracy over "
        "the sets, in percent."
    )
    finding = Finding("Accuracy", f"{method} “Far” is taken as over 3 points, “hardly” and “match” as within 2.")
    finding.remarks.append("The paper names only six of its 40 sets, so these are not the same sets.")
    sets = []
    for data in shelf.take(SETS, finding.remarks).values():
        complete = ~np.isnan(data.X).any(axis=1)
        sets.append(replace(data, X=data.X[complete], y=data.y[complete]))
    table = compare_sets(sets, RULES, repeats=10, progress=progress)[0]
    table = table.assign(accuracy=1 - table.error, rule=table.rule.map(RULES))[["data", "rule", "accuracy", "error_se"]]
    means = table.groupby("rule", sort=False).accuracy.mean()
    direct, separate, knn = (100 * means[[f"{name}, k = {k}" for k in KS]] for name in FAMILIES)
    variants, others = (direct.mean(), separate.mean()), 100 * means
    both, classic = (
        f"K-D {variants[0]:.1f}, K-S {variants[1]:.1f}",
        (knn.mean(), others["SVM"], others["Decision tree"]),
    )
    spans = [np.ptp(direct.to_numpy()), np.ptp(separate.to_numpy())]
    finding.claims = [
        Claim(
            "IBT-U is far below the k variants",
            "yes",
            f"IBT-U {others['IBT-U']:.1f}; {both}",
            verdict(min(variants) - others["IBT-U"] > 3),
        ),
        Claim(
            "The k variants hardly depend on k",
            "yes",
            f"they span {spans[0]:.1f} and {spans[1]:.1f} points",
            verdict(max(spans) <= 2),
        ),
        Claim(
            "They beat TBC and IDC",
            "yes",
            f"TBC {others['TBC']:.1f}, IDC {others['IDC']:.1f}",
            verdict(min(variants) > max(others["TBC"], others["IDC"])),
        ),
        Claim(
            "They match k-NN, an SVM and a tree",
            "yes",
            "k-NN {:.1f}, SVM {:.1f}, tree {:.1f}".format(*classic),
            verdict(min(variants) >= max(classic) - 2),
        ),
    ]
    finding.tables, finding.charts = (
        {"accuracy": table},
        [Dots(f"Mean over {len(sets)} sets", means.reset_index(), "accuracy")],
    )
    return finding


def balance_outliers(shelf: Shelf, progress: Progress | None = None) -> Finding:
    data, rows = make_dataset("balance"), []
    known, balanced = np.flatnonzero(data.y != "B"), np.flatnonzero(data.y == "B")
    for seed in range(10):
        train, held_out = np.split(np.random.RandomState(seed).permutation(known), [round(0.8 * len(known))])
        X = Preparation().fit(data.X[train]).transform(data.X)
        rule = IBTClassifier(neighbors="all").fit(X[train], data.y[train])
        mixed = np.split(rule.outliers(X[np.r_[balanced, held_out]], 0.05), [len(balanced)])
        rows.append((f"run {seed + 1}", rule.outliers(X[balanced], 0.05).sum(), mixed[0].sum(), mixed[1].sum()))
    table = pd.DataFrame(rows, columns=["run", "flagged", "flagged in a mixed batch", "L and R flagged in that batch"])
    method = (
        "IBT-U trained on a random 80% of the L and R rows, and the 49 B rows tested at α = 0.05; ten times. "
        "Agrees if within 1."
    )
    mean, (in_mixed, wrongly) = (
        table.flagged.mean(),
        (f"{own.min()} to {own.max()}" for _, own in table.iloc[:, 2:].items()),
    )
    return Finding(
        "Outliers in Balance",
        method,
        [Claim("B rows flagged, of 49", "48", f"{mean:.1f}", verdict(abs(mean - 48) <= 1))],
        {"runs": table},
        [Dots("B rows flagged", table.assign(printed=48), "flagged", "run")],
        [
            f"With the held-out L and R rows in the same batch, {in_mixed} B rows are flagged, and "
            f"{wrongly} of the others too."
        ],
    )
