"""The MAPNN paper on Gaussian data: error against k, and learning curves."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from nnlab.data.builtin import make_dataset
from nnlab.data.catalogue import DATASETS
from nnlab.data.gaussians import gaussians
from nnlab.experiments.candidates import parse_all
from nnlab.experiments.design import Design, results_table
from nnlab.experiments.engine import Progress, part_of, run
from nnlab.experiments.findings import CANNOT_HOLD, Claim, Curves, Finding
from nnlab.experiments.papers import mapnn_printed as printed
from nnlab.experiments.papers.mapnn import by_rule, lowest_error_claim, printed_lead
from nnlab.experiments.papers.paper_datasets import PaperDatasets
from nnlab.experiments.papers.verdicts import verdict
from nnlab.experiments.splits import Protocol
from nnlab.experiments.sweeps import sweep_k
from nnlab.rules.catalogue import SIX_RULES


class LearningCurve(NamedTuple):
    sizes: range
    k: int


LEARNING_CURVES = {
    "gaussian-i": LearningCurve(range(60, 241, 20), k=11),
    "gaussian-ii": LearningCurve(range(60, 241, 20), k=13),
    "gaussian-i-i": LearningCurve(range(120, 481, 40), k=13),
    "ness": LearningCurve(range(120, 481, 40), k=15),
}
DRAWS = 20  # With a handful, the standard error of a lead would itself be mostly chance.
N_PER_CLASS = 100
N_TEST = 400
MEAN_TOLERANCE = 0.05  # Wide, because each printed figure seems to come from one draw.


def _curve(draws: pd.DataFrame, x: str) -> pd.DataFrame:
    """The mean over the draws, and its standard error."""
    return draws.groupby(["rule", x], sort=False).error.agg(error="mean", error_se="sem").reset_index()


def _mean_errors(draws: pd.DataFrame) -> pd.DataFrame:
    """Draws × rules: the mean along each curve."""
    return draws.pivot_table(index="draw", columns="rule", values="error")[list(SIX_RULES)]


def _size_claim(name: str, errors: pd.DataFrame) -> Claim:
    model = gaussians(name)
    theirs = printed.GAUSSIAN_ERRORS[name]
    n_classes = len(model.means)
    bayes_error = model.bayes_error(priors=np.full(n_classes, 1 / n_classes))
    if max(theirs) < bayes_error:
        outcome = CANNOT_HOLD
        why = f"The printed errors are below the Bayes error, {bayes_error:.3f}, which no rule can beat."
    else:
        gap = (errors.mean() - np.array(theirs)).abs().max()
        outcome = verdict(gap <= MEAN_TOLERANCE)
        why = (
            f"The largest gap is {gap:.3f}, and one draw's standard deviation is up to {errors.std().max():.3f}. "
            f"The Bayes error is {bayes_error:.3f}."
        )
    if not model.variances.all():
        why += " The printed covariance is singular, so it is probably not the one that was used."
    return Claim(f"Mean errors on {DATASETS[name].title}", by_rule(theirs), by_rule(errors.mean()), outcome, why)


def _draws_by_k(name: str, progress: Progress | None) -> pd.DataFrame:
    tables = []
    for draw in range(DRAWS):
        data = make_dataset(name, N_PER_CLASS, seed=draw, dims=8)
        table = sweep_k(data.X, data.y, scale="none", progress=part_of(progress, draw, DRAWS))
        tables.append(table.assign(draw=draw))
    return pd.concat(tables, ignore_index=True)


def gaussian_sets(datasets: PaperDatasets, progress: Progress | None = None) -> Finding:
    method = (
        f"{N_PER_CLASS} points a class in 8-D, unscaled, 10-fold cross-validation, mean over k = 1 … 20 and {DRAWS} "
        f"draws. Mean errors agree if all are within {MEAN_TOLERANCE}. ± is the standard error across the draws."
    )
    finding = Finding("Gaussians", method)
    names = [*printed.GAUSSIAN_ERRORS, "van-ness"]
    tables = []
    for number, name in enumerate(names):
        title = DATASETS[name].title
        draws = _draws_by_k(name, part_of(progress, number, len(names)))
        curve = _curve(draws, "k")
        tables.append(curve.assign(data=name))
        finding.charts.append(Curves(title, curve, x="k"))
        if name in printed.GAUSSIAN_ERRORS:
            errors = _mean_errors(draws)
            as_printed = printed_lead(printed.GAUSSIAN_ERRORS[name])
            finding.claims.append(lowest_error_claim(f"MAPNN errs least on {title}", as_printed, errors))
            finding.claims.append(_size_claim(name, errors))
    finding.tables["errors by k"] = pd.concat(tables, ignore_index=True)
    finding.remarks.append("Van Ness is our non-singular reading of Ness; the paper has no figures for it.")
    return finding


def _draws_by_size(name: str, progress: Progress | None) -> pd.DataFrame:
    sizes, k = LEARNING_CURVES[name]
    candidates = parse_all(SIX_RULES, n_neighbors=k)
    n_per_class = (max(sizes) + N_TEST) // len(gaussians(name).means)
    tables = []
    for draw in range(DRAWS):
        data = make_dataset(name, n_per_class, seed=draw, dims=8)
        trial = Design(scale="none").trial(data.X, data.y, candidates)
        protocol = Protocol("halves", seed=draw, n_test=N_TEST)
        trials = [replace(trial, protocol=protocol, train_size=size) for size in sizes]
        for own, outcomes in zip(trials, run(trials, progress=part_of(progress, draw, DRAWS)), strict=True):
            tables.append(results_table(own, outcomes, size=own.train_size, draw=draw))
    return pd.concat(tables, ignore_index=True)


def learning_curves(datasets: PaperDatasets, progress: Progress | None = None) -> Finding:
    method = (
        f"8-D, unscaled, {N_TEST} test points, mean over the training sizes and {DRAWS} draws. The paper draws these "
        "curves and prints no figures. ± is the standard error across the draws."
    )
    finding = Finding("Learning curves", method)
    tables = []
    for number, (name, setting) in enumerate(LEARNING_CURVES.items()):
        title = f"{DATASETS[name].title}, k = {setting.k}"
        draws = _draws_by_size(name, part_of(progress, number, len(LEARNING_CURVES)))
        curve = _curve(draws, "size")
        tables.append(curve.assign(data=name, k=setting.k))
        finding.charts.append(Curves(title, curve, x="size"))
        claim = lowest_error_claim(f"MAPNN errs least on {title}", "the paper's thesis", _mean_errors(draws))
        finding.claims.append(claim)
    finding.tables["errors by size"] = pd.concat(tables, ignore_index=True)
    return finding
