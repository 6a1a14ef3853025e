"""The Hypersphere paper: 1-NN, ANN, HC and the blends, on 50 random splits into halves."""

import math
from typing import NamedTuple

import pandas as pd

from nnlab.data.builtin import make_dataset
from nnlab.data.dataset import Dataset
from nnlab.experiments.comparison import compare, compare_sets
from nnlab.experiments.engine import Progress, part_of
from nnlab.experiments.findings import NOT_RUN, Claim, Curves, Dots, Finding
from nnlab.experiments.papers import hypersphere_claims
from nnlab.experiments.papers.paper_datasets import PaperDatasets
from nnlab.experiments.papers.verdicts import PERCENT, Lead, only_if_whole, verdict
from nnlab.experiments.statistics import pairwise_tests
from nnlab.experiments.sweeps import TENTHS
from nnlab.rules.spheres import DAMPINGS

SETS = ("arrhythmia", "bupa", "ecoli", "german", "glass", "haberman", "heart", "ionosphere", "iris", "pima", "sonar",
        "soybean_large", "soybean_small", "tic_tac_toe", "vehicle", "wdbc", "wine", "wpbc", "yeast")  # fmt: skip
PLAIN = {"knn:k=1": "1-NN", "ann": "ANN", "hc": "HC"}
BLENDS = {f"blend:damping={damping}:lam={lam}": (damping, lam) for damping in DAMPINGS for lam in TENTHS}
TUNED_BLENDS = {f"blend:damping={damping}:lam=tuned": damping for damping in DAMPINGS}
SCALES = {"none": "raw", "minmax": "min-max"}
N_SPLITS = 50
MANY_SPLITS = 2000
PRINTED_SPIRAL_GAPS = {"ANN": 4.19, "HC": 4.93}


class Halves(NamedTuple):
    """Tables of accuracies on the paper's splits. ``splits`` has each split's, for the plain and tuned rules."""

    plain: pd.DataFrame
    blends: pd.DataFrame
    tuned: pd.DataFrame
    tests: pd.DataFrame
    splits: pd.DataFrame


def _halves(data: Dataset, scale: str, progress: Progress | None) -> Halves:
    rules = [*PLAIN, *BLENDS, *TUNED_BLENDS]
    summary, splits = compare_sets([data], rules, scale=scale, protocol="halves", repeats=N_SPLITS, progress=progress)
    summary = summary.assign(accuracy=1 - summary.error, accuracy_se=summary.error_se).set_index("rule")
    accuracies = summary[["data", "scale", "accuracy", "accuracy_se"]]

    plain = accuracies.loc[list(PLAIN)].reset_index(drop=True)
    plain.insert(2, "rule", list(PLAIN.values()))
    blends = accuracies.loc[list(BLENDS)].reset_index(drop=True)
    blends = blends.join(pd.DataFrame(BLENDS.values(), columns=["damping", "lam"]))
    tuned = accuracies.loc[list(TUNED_BLENDS)].reset_index(drop=True).assign(damping=list(TUNED_BLENDS.values()))

    splits = splits[~splits.rule.isin(BLENDS)].replace({"rule": PLAIN | TUNED_BLENDS})
    tests = pairwise_tests(splits[splits.rule.isin(PLAIN.values())], "plain").assign(data=data.name, scale=scale)
    return Halves(plain, blends, tuned, tests, splits.assign(accuracy=1 - splits.error))


def _curves(found: Halves) -> Curves:
    nearest = found.plain.set_index("rule").loc["1-NN"]
    title = f"{nearest.data}, {SCALES[nearest.scale]}"
    frame = found.blends[["damping", "lam", "accuracy", "accuracy_se"]]
    return Curves(title, frame, x="lam", y="accuracy", by="damping", level=("1-NN", nearest.accuracy))


def _percent_by_split(splits: pd.DataFrame) -> pd.DataFrame:
    return PERCENT * (1 - splits.pivot(index="split", columns="rule", values="error"))


def _spiral_claims(rule: str, few: pd.DataFrame, many: pd.DataFrame) -> list[Claim]:
    """``few`` and ``many`` are splits × rules. The printed gap is itself the mean of a few splits."""
    printed = PRINTED_SPIRAL_GAPS[rule]
    lead = Lead.of(few["1-NN"] - few[rule])
    gaps = many["1-NN"] - many[rule]
    chance = gaps.std() / math.sqrt(N_SPLITS)
    return [
        Claim(f"1-NN beats {rule}", "yes", f"a lead of {lead} points over {N_SPLITS} splits", lead.verdict),
        Claim(
            f"The size of its lead over {rule}",
            f"{printed} points",
            f"{gaps.mean():.2f} points over {MANY_SPLITS:,} splits",
            verdict(abs(gaps.mean() - printed) <= 2 * chance),
            f"A mean of {N_SPLITS} splits, as the printed one is, has a standard error of {chance:.2f}.",
        ),
    ]


def spirals(datasets: PaperDatasets, progress: Progress | None = None) -> Finding:
    method = (
        f"Raw coordinates, {N_SPLITS} random splits into equal halves; ± is the standard error across the splits. "
        f"The size of a lead is taken from {MANY_SPLITS:,} splits, and agrees if the printed one is within two "
        f"standard errors of a {N_SPLITS}-split mean."
    )
    data = make_dataset("spirals")
    found = _halves(data, "none", part_of(progress, 0, 2))
    options = {"protocol": "halves", "repeats": MANY_SPLITS, "scale": "none", "per_split": True}
    many_splits = compare(data.X, data.y, PLAIN, progress=part_of(progress, 1, 2), **options)
    few = _percent_by_split(found.splits)
    many = _percent_by_split(many_splits.replace({"rule": PLAIN}))
    accuracies = ", ".join(f"{rule} {many[rule].mean():.2f}%" for rule in PLAIN.values())
    return Finding(
        "Spirals",
        method,
        claims=[claim for rule in PRINTED_SPIRAL_GAPS for claim in _spiral_claims(rule, few, many)],
        tables={"accuracy": found.plain, "t-tests": found.tests, "blends": found.blends},
        charts=[Dots(f"Spirals, {N_SPLITS} splits", found.plain, value="accuracy"), _curves(found)],
        remarks=[f"Over {MANY_SPLITS:,} splits the accuracies are: {accuracies}."],
    )


def real_data(datasets: PaperDatasets, progress: Progress | None = None) -> Finding:
    method = (
        f"{N_SPLITS} random splits into equal halves, missing values filled from the training half; accuracies in "
        "percent. The paper names no scaling, so both raw and min-max are reported. It reads the best λ off the test "
        "curves, which flatters the blends, so verdicts on their accuracy use a λ of 0 … 1 tuned inside each training "
        "half. ± is the standard error across the sets or, for one set, across its splits."
    )
    collection = datasets.load_some(SETS, progress)
    jobs = [(data, scale) for data in collection.sets.values() for scale in SCALES]
    found = [_halves(data, scale, part_of(progress, number, len(jobs))) for number, (data, scale) in enumerate(jobs)]
    whole = Halves(*(pd.concat(tables, ignore_index=True) for tables in zip(*found, strict=True)))

    claims = []
    for scale, scale_name in SCALES.items():
        own = Halves(*(table[table.scale == scale] for table in whole))
        on_all = hypersphere_claims.on_all_sets(own.splits, own.blends, own.tests)
        on_each = hypersphere_claims.on_single_sets(own.splits, own.blends)
        for claim in only_if_whole(collection, on_all) + on_each:
            claims.append(claim._replace(claim=f"{claim.claim} ({scale_name})"))
    claims.append(Claim("A blend beats 1-NN on Chromo", "yes", "", NOT_RUN, "The set could not be obtained."))
    return Finding(
        "Real data and blends",
        method,
        claims,
        tables={"accuracy": whole.plain, "t-tests": whole.tests, "blends": whole.blends, "tuned blends": whole.tuned},
        charts=[_curves(own) for own in found],
        remarks=["The paper's Malaysia, x80, Imox and Chromo could not be obtained.", *collection.remarks],
    )
