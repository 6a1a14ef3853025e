"""The IBT paper: classification by hypothesis tests, and its outlier experiment."""

from dataclasses import replace

import numpy as np
import pandas as pd

from nnlab.data.builtin import make_dataset
from nnlab.data.dataset import Dataset
from nnlab.data.preparation import Preparation
from nnlab.experiments.comparison import compare_sets
from nnlab.experiments.engine import Progress
from nnlab.experiments.findings import Claim, Curves, Dots, Finding
from nnlab.experiments.papers.known_sets import DISTINCT_SETS
from nnlab.experiments.papers.paper_datasets import PaperDatasets
from nnlab.experiments.papers.verdicts import PERCENT, Lead, extent, only_if_whole, verdict, verdict_on_all
from nnlab.rules.ibt import IBTClassifier

KS = (3, 5, 7, 9)
K_VARIANTS = {"IBT-U-K-D": "ibt:neighbors=direct", "IBT-U-K-S": "ibt:neighbors=separate"}
FAMILIES = K_VARIANTS | {"k-NN": "knn"}
RULES = {
    "ibt:neighbors=all": "IBT-U",
    **{f"{rule}:k={k}": f"{family}, k = {k}" for family, rule in FAMILIES.items() for k in KS},
    "tbc": "TBC",
    "idc": "IDC",
    "svm": "SVM",
    "tree": "Decision tree",
}
REPEATS = 10
FAR = 3  # Points of accuracy.
NEAR = 2

ALPHA = 0.05
TRAINING_SHARE = 0.8
OUTLIER_RUNS = 10
PRINTED_FLAGGED = 48
FLAGGED_TOLERANCE = 1


def _complete_rows(data: Dataset) -> Dataset:
    is_complete = ~np.isnan(data.X).any(axis=1)
    return replace(data, X=data.X[is_complete], y=data.y[is_complete])


def _at_each_k(by_set: pd.DataFrame, family: str) -> pd.DataFrame:
    """Sets × k."""
    return pd.DataFrame({k: by_set[f"{family}, k = {k}"] for k in KS})


def _variants_lead(claim: str, by_set: pd.DataFrame, rival: str, margin: float = 0) -> Claim:
    """That both k variants lead the rival by more than ``margin``. A negative one lets them trail by that much."""
    leads = {variant: Lead.of(by_set[variant] - by_set[rival]) for variant in K_VARIANTS}
    ours = ", ".join(f"{rule} {by_set[rule].mean():.1f}" for rule in (*K_VARIANTS, rival))
    outcome = verdict_on_all(lead.beyond(margin) for lead in leads.values())
    return Claim(claim, "yes", ours, outcome, f"Their leads are {' and '.join(map(str, leads.values()))} points.")


def _hardly_depends_on_k(by_set: pd.DataFrame, variant: str) -> Claim:
    by_k = _at_each_k(by_set, variant)
    means = by_k.mean()
    loss = Lead.of(by_k[means.idxmin()] - by_k[means.idxmax()])
    ours = ", ".join(f"{mean:.1f} at k = {k}" for k, mean in means.items())
    why = f"From the best k to the worst it changes by {loss} points."
    return Claim(f"{variant} hardly depends on k", "yes", ours, loss.beyond(-NEAR).verdict, why)


def _accuracy_claims(by_set: pd.DataFrame) -> list[Claim]:
    by_set = by_set.assign(**{family: _at_each_k(by_set, family).mean(axis=1) for family in FAMILIES})
    return [
        _variants_lead("The k variants beat IBT-U", by_set, "IBT-U"),
        _variants_lead("IBT-U is far below the k variants", by_set, "IBT-U", margin=FAR),
        *(_hardly_depends_on_k(by_set, variant) for variant in K_VARIANTS),
        _variants_lead("The k variants beat TBC", by_set, "TBC"),
        _variants_lead("The k variants beat IDC", by_set, "IDC"),
        _variants_lead("The k variants match k-NN", by_set, "k-NN", margin=-NEAR),
        _variants_lead("The k variants match an SVM", by_set, "SVM", margin=-NEAR),
        _variants_lead("The k variants match a decision tree", by_set, "Decision tree", margin=-NEAR),
    ]


def _best_variant(by_k: pd.DataFrame) -> str:
    """The verdicts average over k, which would hide that one k does much better."""
    accuracies = PERCENT * by_k.set_index(["rule", "k"]).accuracy
    variant, k = accuracies.drop("k-NN").idxmax()
    return (
        f"The best single variant, chosen after the fact, is {variant} at k = {k}. "
        f"It has {accuracies[variant, k]:.1f}, and k-NN at that k has {accuracies['k-NN', k]:.1f}."
    )


def accuracy(datasets: PaperDatasets, progress: Progress | None = None) -> Finding:
    method = (
        f"{REPEATS} × 10-fold cross-validation, min-max scaling on the training folds, incomplete rows dropped; mean "
        "accuracy over the sets, in percent. The k variants and k-NN are averaged over k = 3, 5, 7 and 9; the SVM and "
        f"the tree have scikit-learn's defaults. “Far” is taken as over {FAR} points, “hardly” as within {NEAR}, and "
        f"“match” as at most {NEAR} behind. ± is the standard error across the sets."
    )
    collection = datasets.load_some(DISTINCT_SETS, progress)
    sets = [_complete_rows(data) for data in collection.sets.values()]
    summary = compare_sets(sets, list(RULES), repeats=REPEATS, progress=progress).summary
    summary = summary.assign(accuracy=1 - summary.error, rule=summary.rule.map(RULES))
    table = summary[["data", "rule", "accuracy", "error_se"]]
    by_set = table.pivot(index="data", columns="rule", values="accuracy")
    means = table.groupby("rule", sort=False).accuracy.mean()
    by_k = pd.DataFrame(
        [(family, k, means[f"{family}, k = {k}"]) for family in FAMILIES for k in KS], columns=["rule", "k", "accuracy"]
    )
    title = f"Mean over {extent(collection)}"
    remarks = ["The paper names only six of its 40 sets, so these are not the same sets.", *collection.remarks]
    if not collection.missing:
        remarks.append(_best_variant(by_k))
    return Finding(
        "Accuracy",
        method,
        claims=only_if_whole(collection, _accuracy_claims(PERCENT * by_set)),
        tables={"accuracy": table},
        charts=[Dots(title, means.reset_index(), value="accuracy"), Curves(title, by_k, x="k", y="accuracy")],
        remarks=remarks,
    )


def _outlier_run(data: Dataset, seed: int) -> dict[str, object]:
    balanced = np.flatnonzero(data.y == "B")
    tilted = np.random.RandomState(seed).permutation(np.flatnonzero(data.y != "B"))
    train, held_out = np.split(tilted, [round(TRAINING_SHARE * len(tilted))])
    X = Preparation().fit(data.X[train]).transform(data.X)
    rule = IBTClassifier(neighbors="all").fit(X[train], data.y[train])
    mixed = rule.outliers(X[np.concatenate([balanced, held_out])], ALPHA)
    return {
        "run": f"run {seed + 1}",
        "flagged": rule.outliers(X[balanced], ALPHA).sum(),
        "flagged in a mixed batch": mixed[: len(balanced)].sum(),
        "L and R flagged in that batch": mixed[len(balanced) :].sum(),
    }


def balance_outliers(datasets: PaperDatasets, progress: Progress | None = None) -> Finding:
    method = (
        f"IBT-U trained on a random {TRAINING_SHARE:.0%} of the L and R rows, min-max scaled, and the 49 B rows tested "
        f"at α = {ALPHA}; mean of {OUTLIER_RUNS} runs. It agrees if within {FLAGGED_TOLERANCE}."
    )
    data = make_dataset("balance")
    table = pd.DataFrame([_outlier_run(data, seed) for seed in range(OUTLIER_RUNS)])
    mean = table.flagged.mean()
    outcome = verdict(abs(mean - PRINTED_FLAGGED) <= FLAGGED_TOLERANCE)
    rightly = table["flagged in a mixed batch"]
    wrongly = table["L and R flagged in that batch"]
    remark = (
        f"With the held-out L and R rows in the same batch, {rightly.min()} to {rightly.max()} B rows are flagged, "
        f"and {wrongly.min()} to {wrongly.max()} of the others too. The B rows lie between L and R: the test flags "
        "points that are ambiguous, not points that are far."
    )
    return Finding(
        "Outliers in Balance",
        method,
        claims=[Claim("B rows flagged, of 49", str(PRINTED_FLAGGED), f"{mean:.1f}", outcome)],
        tables={"runs": table},
        charts=[Dots("B rows flagged", table.assign(printed=PRINTED_FLAGGED), value="flagged", by="run")],
        remarks=[remark],
    )
