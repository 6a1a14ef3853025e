"""The MAPNN paper: six rules on real and Gaussian data."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from nnlab.data.builtin import make_dataset
from nnlab.data.fisher import best_two, fisher_scores
from nnlab.data.gaussians import gaussians
from nnlab.data.preparation import Preparation
from nnlab.experiments.candidates import parse_all
from nnlab.experiments.engine import Progress, part_of, run
from nnlab.experiments.findings import CANNOT_HOLD, NOT_RUN, Claim, Curves, Dots, Finding, OneQuery, Ranks, verdict
from nnlab.experiments.papers import mapnn_printed as printed
from nnlab.experiments.papers.shelf import Shelf
from nnlab.experiments.splits import Protocol
from nnlab.experiments.statistics import friedman
from nnlab.experiments.sweeps import Design, sweep_k
from nnlab.experiments.trial import Trial
from nnlab.rules.catalogue import SIX_RULES
from nnlab.rules.pseudo import LMPNNClassifier, MAPNNClassifier

LEARNING = {
    "gaussian-i": (range(60, 241, 20), 11),
    "gaussian-ii": (range(60, 241, 20), 13),
    "gaussian-i-i": (range(120, 481, 40), 13),
    "ness": (range(120, 481, 40), 15),
}
DRAWS = 5


def _figures(values: Iterable[float], digits: int = 4) -> str:
    return " ".join(f"{value:.{digits}f}" for value in values)


def real_data(shelf: Shelf, progress: Progress | None = None) -> Finding:
    method = (
        "10-fold cross-validation, min-max scaling on the training folds, mean error over k = 1 … 20. Figures "
        "are in the order"
    )
    finding = Finding("Real data", f"{method} KNN, WKNN, LMKNN, PNN, LMPNN, MAPNN. Means agree if within 0.006.")
    sets = shelf.take((name for _, name in printed.REAL_ERRORS), finding.remarks)
    curves = {
        name: sweep_k(data.X, data.y, nominal=data.nominal, progress=part_of(progress, number, len(sets)))
        for number, (name, data) in enumerate(sets.items())
    }
    rows = [
        (title, rule, own.error.mean(), own.error.std(), error)
        for (title, name), errors in printed.REAL_ERRORS.items()
        if name in curves
        for (rule, own), error in zip(curves[name].groupby("rule", sort=False), errors, strict=True)
    ]
    table = pd.DataFrame(rows, columns=["data", "rule", "error", "sd over k", "printed"])
    means, count = table.groupby("rule", sort=False)[["error", "printed"]].mean(), table.data.nunique()
    is_whole = count == len(printed.REAL_ERRORS)
    if is_whole:
        means["printed"] = printed.MEAN_ERRORS
    gap, ranks = (means.error - means.printed).abs().max(), friedman(table)
    partly = "" if is_whole else f"Only {count} of the paper's 21 sets are counted."
    finding.claims = [
        Claim(
            f"Mean errors on {count} sets",
            _figures(means.printed),
            _figures(means.error),
            verdict(gap <= 0.006),
            f"The largest gap is {gap:.4f}. {partly}".strip(),
        ),
        Claim(
            "MAPNN has the best Friedman rank",
            _figures(printed.FRIEDMAN_RANKS, 2),
            _figures(ranks.ranks[list(SIX_RULES)], 2),
            verdict(ranks.ranks.index[0] == "mapnn") if is_whole else NOT_RUN,
            partly,
        ),
        Claim(
            "The rules differ: χ² above 11.07",
            f"{printed.FRIEDMAN_CHI_SQUARED:.2f}",
            f"{ranks.chi_squared:.2f}",
            verdict(ranks.p < 0.05) if is_whole else NOT_RUN,
            partly,
        ),
    ]
    finding.tables = {
        "errors": table,
        "errors by k": pd.concat([own.assign(data=name) for name, own in curves.items()], ignore_index=True),
    }
    finding.charts = [
        Dots("Mean error", means.reset_index()),
        Ranks("Friedman ranks", ranks),
        *(Curves(name, own, "k") for name, own in curves.items()),
    ]
    return finding


def one_query(shelf: Shelf, progress: Progress | None = None) -> Finding:
    finding = Finding(
        "One query", "Hill's two best Fisher features, min-max scaled, k = 7; the first of ten folds is held out."
    )
    claim = ("There is a query that LMPNN gets wrong and MAPNN right", "one is shown")
    if not (sets := shelf.take(["hill"], finding.remarks)):
        finding.claims = [
            Claim(
                *claim, "", NOT_RUN, "Hill is not available. The Pseudo neighbours page finds such queries in any data."
            )
        ]
        return finding
    data = sets["hill"]
    train, test = Protocol().split(data.coded_labels[0], 0)
    X = data.X[:, best_two(fisher_scores(data.X[train], data.y[train]))]
    X = Preparation().fit(X[train]).transform(X)
    rules = {
        "LMPNN": LMPNNClassifier(7).fit(X[train], data.y[train]),
        "MAPNN": MAPNNClassifier(7).fit(X[train], data.y[train]),
    }
    by_means, by_midpoints = (rule.predict(X[test]) == data.y[test] for rule in rules.values())
    found = test[by_midpoints & ~by_means]
    reverse = f"The other way round there are {(by_means & ~by_midpoints).sum()}."
    finding.claims = [Claim(*claim, f"{len(found)} of {len(test)} held-out rows", verdict(len(found)), reverse)]
    if len(found):
        explained = {name: rule.explain(X[found[0]]) for name, rule in rules.items()}
        finding.remarks.append(f"Row {found[0]} is truly “{data.y[found[0]]}”.")
        table = pd.concat([own.to_frame().assign(rule=name) for name, own in explained.items()], ignore_index=True)
        table["rank"] = table.groupby(["rule", "class"]).cumcount() + 1
        finding.tables = {"pseudo neighbours": table[["rule", "class", "rank", "distance", "score", "wins"]]}
        finding.charts = [OneQuery(name, own) for name, own in explained.items()]
        finding.charts += [Curves(str(name), own, "rank", "distance", "class") for name, own in table.groupby("rule")]
    return finding


def _gaussian_claim(name: str, ours: pd.Series) -> Claim:
    model, theirs = gaussians(name), np.array(printed.GAUSSIAN_ERRORS[name])
    bayes, gap = model.bayes_error(np.full(len(model.means), 1 / len(model.means))), np.abs(ours - theirs).max()
    outcome, why = verdict(gap <= 0.05), f"The largest gap is {gap:.3f}; the Bayes error is {bayes:.3f}."
    if theirs.max() < bayes:
        outcome, why = (
            CANNOT_HOLD,
            f"The printed errors are below the Bayes error, {bayes:.3f}, which no rule can beat.",
        )
    elif not model.variances.all():
        why += " The printed covariance is singular, so it is probably not the one that was used."
    return Claim(f"Mean errors on {name}", _figures(theirs), _figures(ours), outcome, why)


def _over_draws(frames: list[pd.DataFrame], x: str) -> pd.DataFrame:
    return pd.concat(frames).groupby(["rule", x], sort=False).error.agg(error="mean", error_se="sem").reset_index()


def gaussian_sets(shelf: Shelf, progress: Progress | None = None) -> Finding:
    method = f"100 points a class in 8-D, unscaled, 10-fold cross-validation, mean over k = 1 … 20 and {DRAWS} draws."
    finding, tables = (
        Finding("Gaussians", f"{method} Means agree if within 0.05, about twice the standard error of one draw."),
        [],
    )
    for number, name in enumerate(names := [*printed.GAUSSIAN_ERRORS, "van-ness"]):
        draws = [make_dataset(name, 100, seed=seed) for seed in range(DRAWS)]
        curve = _over_draws([sweep_k(data.X, data.y, scale="none") for data in draws], "k")
        tables.append(curve.assign(data=name))
        finding.charts.append(Curves(name, curve, "k"))
        if name in printed.GAUSSIAN_ERRORS:
            finding.claims.append(_gaussian_claim(name, curve.groupby("rule", sort=False).error.mean()))
        if progress:
            progress(number + 1, len(names))
    finding.remarks.append("van-ness is our non-singular reading of Ness; the paper has no figures for it.")
    finding.tables = {"errors by k": pd.concat(tables, ignore_index=True)}
    return finding


def learning_curves(shelf: Shelf, progress: Progress | None = None) -> Finding:
    method = (
        f"Unscaled, 400 test points, mean of {DRAWS} draws; k = 11, 13, 13 and 15. The paper draws these as "
        "curves and prints no figures."
    )
    finding, tables = Finding("Learning curves", method), []
    for number, (name, (sizes, k)) in enumerate(LEARNING.items()):
        n_classes, frames = len(gaussians(name).means), []
        for seed in range(DRAWS):
            data = make_dataset(name, (max(sizes) + 400) // n_classes, seed=seed)
            protocol, candidates = Protocol("halves", seed=seed, n_test=400), parse_all(SIX_RULES, n_neighbors=k)
            trials = [Trial(data.X, data.coded_labels[0], [], candidates, protocol, "none", size) for size in sizes]
            frames += [
                Design().table(trial, own, size=trial.train_size)
                for trial, own in zip(trials, run(trials), strict=True)
            ]
        curve = _over_draws(frames, "size")
        means = curve.groupby("rule").error.mean()
        ours = (
            f"MAPNN {means['mapnn']:.3f}; best of the others, {means.drop('mapnn').idxmin().upper()}, "
            f"{means.drop('mapnn').min():.3f}"
        )
        finding.claims.append(
            Claim(
                f"MAPNN errs least on {name}, over all sizes",
                "the paper's thesis",
                ours,
                verdict(means.idxmin() == "mapnn"),
            )
        )
        finding.charts.append(Curves(f"{name}, k = {k}", curve, "size"))
        tables.append(curve.assign(data=name, k=k))
        if progress:
            progress(number + 1, len(LEARNING))
    finding.tables = {"errors by size": pd.concat(tables, ignore_index=True)}
    return finding
