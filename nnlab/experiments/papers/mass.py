"""The Mass paper: m_p against ℓ_p and cosine."""

import numpy as np
import pandas as pd

from nnlab.data.builtin import make_dataset
from nnlab.data.dataset import Dataset
from nnlab.data.preparation import Preparation
from nnlab.experiments.engine import Progress, part_of
from nnlab.experiments.findings import Claim, Curves, Dots, Finding, verdict
from nnlab.experiments.measures import MEASURES, k_occurrences, precision_at, random_cloud, relative_contrast
from nnlab.experiments.papers.shelf import SETS, Shelf
from nnlab.experiments.sweeps import compare_sets

MODERATE = 30  # Features, from which on the paper's claim is taken to apply.
PRINTED_HUBNESS = {"ℓ2": (361, 146), "cosine": (348, 152), "m2": (161, 69)}
SEEDS = 5


def _sets(shelf: Shelf, finding: Finding) -> list[Dataset]:
    finding.remarks.append(
        "The paper's own data sets were not available; these are the other papers' sets, and Digits."
    )
    return [*shelf.take(SETS, finding.remarks).values(), make_dataset("digits")]


def _conclude(finding: Finding, table: pd.DataFrame, value: str, sets: list[Dataset]) -> Finding:
    table["features"] = table.data.map({data.name: data.X.shape[1] for data in sets})
    wide = table[table.features >= MODERATE]
    means, each = (
        wide.groupby("measure", sort=False)[value].mean(),
        wide.pivot(index="data", columns="measure", values=value),
    )
    mass, others = ["m0.5", "m2"], means.index.drop(["m0.5", "m2"])
    wins = (each[mass].max(axis=1) > each[others].max(axis=1)).sum()
    ours, why = (
        ", ".join(f"{name} {mean:.3f}" for name, mean in means.items()),
        f"A mass measure is best on {wins} of these {len(each)} sets.",
    )
    claim = f"m_p has the best mean {value} at {MODERATE} features or more"
    finding.claims, finding.tables = [Claim(claim, "yes", ours, verdict(means.idxmax() in mass), why)], {value: table}
    overall = table.groupby("measure", sort=False)[value].mean().reset_index()
    finding.charts = [
        Dots(f"{MODERATE} features or more", means.reset_index(), value, "measure"),
        Dots(f"All {len(sets)} sets", overall, value, "measure"),
    ]
    return finding


def classification(shelf: Shelf, progress: Progress | None = None) -> Finding:
    method = (
        "5-NN, 10-fold cross-validation, min-max scaling. PCA keeps 95% of the variance of the training rows' "
        "standard scores."
    )
    finding, tables = Finding("Classification", method), []
    sets = _sets(shelf, finding)
    for part, (scale, suffix) in enumerate((("minmax", ""), ("pca", " after PCA"))):
        names = {
            "knn:k=5" + "".join(f":{key}={value}" for key, value in metric.items()): name + suffix
            for name, metric in MEASURES.items()
            if not (suffix and metric["metric"] == "mass")
        }
        table = compare_sets(sets, names, scale=scale, progress=part_of(progress, part, 2))[0]
        tables.append(
            table.assign(measure=table.rule.map(names), accuracy=1 - table.error)[
                ["data", "measure", "accuracy", "error_se"]
            ]
        )
    return _conclude(finding, pd.concat(tables, ignore_index=True), "accuracy", sets)


def retrieval(shelf: Shelf, progress: Progress | None = None) -> Finding:
    finding, rows = (
        Finding(
            "Retrieval",
            "Each row in turn is the query; P@10 is the share of its ten nearest other rows with its "
            "class. Min-max scaling.",
        ),
        [],
    )
    for number, data in enumerate(sets := _sets(shelf, finding)):
        order = np.random.RandomState(0).permutation(len(data.y))  # A file sorted by class would win every tie.
        X = Preparation("minmax", data.nominal).fit_transform(data.X[order])
        for name, metric in MEASURES.items():
            precision = precision_at(X, data.coded_labels[0][order], nominal=data.nominal, **metric)
            rows.append((data.name, name, precision.mean(), precision.std(ddof=1) / np.sqrt(len(X))))
        if progress:
            progress(number + 1, len(sets))
    return _conclude(finding, pd.DataFrame(rows, columns=["data", "measure", "P@10", "P@10_se"]), "P@10", sets)


def concentration(shelf: Shelf, progress: Progress | None = None) -> Finding:
    method = f"1,000 uniform or normal points in 10 and 200 dimensions, scaled to the unit range; {SEEDS} seeds."
    finding = Finding(
        "Concentration and hubness", f"{method} A count agrees if the printed one is within 15% of the range of ours."
    )
    clouds, rows, shapes = (
        [(kind, dims, seed) for kind in ("uniform", "normal") for dims in (10, 200) for seed in range(SEEDS)],
        [],
        [],
    )
    for number, (kind, dims, seed) in enumerate(clouds):
        X = random_cloud(kind, dims, seed=seed)
        for name in PRINTED_HUBNESS:
            counts = k_occurrences(X, **MEASURES[name])
            rows.append(
                (
                    kind,
                    dims,
                    seed,
                    name,
                    relative_contrast(X, **MEASURES[name]).mean(),
                    (counts == 0).sum(),
                    counts.max(),
                )
            )
            shapes += [(kind, dims, name, value, (counts == value).mean()) for value in range(21)]
        if progress:
            progress(number + 1, len(clouds))
    table = pd.DataFrame(rows, columns=["points", "dimension", "seed", "measure", "contrast", "O₅ = 0", "largest O₅"])
    for name, figures in PRINTED_HUBNESS.items():
        own = table[(table.points == "normal") & (table.dimension == 200) & (table.measure == name)]
        for column, figure in zip(("O₅ = 0", "largest O₅"), figures, strict=True):
            low, high = own[column].min(), own[column].max()
            finding.claims.append(
                Claim(
                    f"Normal, 200-D, {name}: {column}",
                    str(figure),
                    f"{low} to {high}",
                    verdict(0.85 * low <= figure <= 1.15 * high),
                )
            )
    contrast = table.pivot_table(index=["points", "dimension"], columns="measure", values="contrast")
    holds = ((contrast.idxmin(axis=1) == "m2") & (contrast.idxmax(axis=1) == "cosine")).sum()
    finding.claims.append(
        Claim(
            "m2 has the lowest contrast, and cosine the highest",
            "yes",
            f"in {holds} of {len(contrast)} settings",
            verdict(holds == len(contrast)),
            "Mass eases hubness; it does not cure concentration.",
        )
    )
    shares = (
        pd.DataFrame(shapes, columns=["points", "dimension", "measure", "O₅", "share"])
        .groupby(["points", "dimension", "measure", "O₅"], sort=False)
        .mean()
        .reset_index()
    )
    finding.tables = {"hubness": table}
    finding.charts = [
        Curves(f"{kind}, {dims}-D", own, "O₅", "share", "measure")
        for (kind, dims), own in shares.groupby(["points", "dimension"], sort=False)
    ]
    return finding
