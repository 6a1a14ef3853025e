"""The Hypersphere paper: 1-NN, ANN, HC and the blends, on 50 random splits into halves."""

from typing import NamedTuple

import pandas as pd

from nnlab.data.builtin import make_dataset
from nnlab.data.dataset import Dataset
from nnlab.experiments.engine import Progress, part_of, run
from nnlab.experiments.findings import NOT_RUN, Claim, Curves, Dots, Finding, verdict
from nnlab.experiments.papers.shelf import Shelf
from nnlab.experiments.statistics import pairwise_tests
from nnlab.experiments.sweeps import compare, design_for
from nnlab.rules.spheres import DAMPINGS

SETS = ("arrhythmia", "bupa", "ecoli", "german", "glass", "haberman", "heart", "ionosphere", "iris", "pima", "sonar",
        "soybean_large", "soybean_small", "tic_tac_toe", "vehicle", "wdbc", "wine", "wpbc", "yeast")  # fmt: skip
PLAIN = {"knn:k=1": "1-NN", "ann": "ANN", "hc": "HC"}
BLENDS = {
    f"blend:damping={damping}:lam={step / 10}": (damping, step / 10) for damping in DAMPINGS for step in range(11)
}
SCALES = {"none": "raw", "minmax": "min-max"}
METHOD = (
    "50 random splits into equal halves; gaps filled from the training half; the paper's plain two-tailed t-test at 5%."
)


class Halves(NamedTuple):
    plain: pd.DataFrame
    blends: pd.DataFrame
    tests: pd.DataFrame


def _halves(data: Dataset, scale: str, progress: Progress | None) -> Halves:
    design, candidates = design_for([*PLAIN, *BLENDS], {"protocol": "halves", "scale": scale, "nominal": data.nominal})
    trial = design.trial(data.X, data.y, candidates)
    outcomes, keys = run([trial], progress=progress)[0], {"data": data.name, "scale": scale}
    table, splits = design.table(trial, outcomes), design.table(trial, outcomes, per_split=True)
    table = table.assign(accuracy=1 - table.error, accuracy_se=table.error_se, **keys)[
        ["data", "scale", "rule", "accuracy", "accuracy_se"]
    ]
    blends = (
        table[len(PLAIN) :]
        .drop(columns="rule")
        .assign(damping=[d for d, _ in BLENDS.values()], lam=[lam for _, lam in BLENDS.values()])
    )
    tests = pairwise_tests(splits[splits.rule.isin(list(PLAIN))].replace({"rule": PLAIN}), "plain").assign(**keys)
    return Halves(table[: len(PLAIN)].replace({"rule": PLAIN}), blends, tests)


def _curve(found: Halves) -> Curves:
    first = found.plain.iloc[0]
    return Curves(
        f"{first.data}, {SCALES[first.scale]}", found.blends, "lam", "accuracy", "damping", ("1-NN", first.accuracy)
    )


def spirals(shelf: Shelf, progress: Progress | None = None) -> Finding:
    found = _halves(make_dataset("spirals"), "none", progress)
    finding = Finding(
        "Spirals", f"{METHOD} Raw coordinates. Gaps agree if within 2√2 standard errors, as both are estimates."
    )
    for test, gap in zip(found.tests.itertuples(), (4.19, 4.93), strict=False):
        ours, error = -100 * test.difference, 100 * test.difference / test.t
        outcome = verdict(test.significant and abs(ours - gap) <= 2 * 2**0.5 * error)
        finding.claims.append(
            Claim(f"1-NN beats {test.other}", f"by {gap} points", f"by {ours:.2f} ± {error:.2f}", outcome)
        )
    data = make_dataset("spirals")
    many = 100 * (1 - compare(data.X, data.y, PLAIN, protocol="halves", repeats=2000, scale="none").error)
    gaps = f"{many[0] - many[1]:.2f} and {many[0] - many[2]:.2f}"
    finding.remarks.append(
        f"Over 2,000 splits the accuracies are {', '.join(map('{:.2f}'.format, many))}, and the gaps {gaps}."
    )
    finding.tables = {"accuracy": found.plain, "t-tests": found.tests, "blends": found.blends}
    finding.charts = [Dots("Spirals", found.plain, "accuracy"), _curve(found)]
    return finding


def _claims(scale: str, found: Halves) -> list[Claim]:
    accuracy, how = found.plain.pivot(index="data", columns="rule", values="accuracy"), SCALES[scale]
    means, count = 100 * accuracy.mean(), len(accuracy)
    against = found.tests[(found.tests.rule == "1-NN") & found.tests.significant]
    wins = against[against.difference > 0].other.value_counts().reindex(["ANN", "HC"], fill_value=0)
    inner = found.blends[found.blends.lam.between(0.05, 0.95)]
    best = inner.loc[inner.groupby("data").accuracy.idxmax()].set_index("data")
    ends = accuracy[["ANN", "HC"]]
    losers = accuracy.index[ends.min(axis=1) < accuracy["1-NN"]]
    helped, early = (best.accuracy[losers] > ends.max(axis=1)[losers]).sum(), best.lam.between(0.05, 0.35).sum()
    order = (
        inner.groupby(["damping", "data"])
        .accuracy.max()
        .groupby("damping")
        .mean()
        .sort_values(ascending=False)
        .index.tolist()
    )
    claims = [
        Claim(
            f"HC is a little better than ANN ({how})",
            "overall",
            f"HC {means['HC']:.2f}, ANN {means['ANN']:.2f}",
            verdict(means["HC"] > means["ANN"]),
        ),
        Claim(
            f"Both often beat 1-NN ({how})",
            "often",
            f"significantly: ANN on {wins['ANN']}, HC on {wins['HC']} of {count}",
            verdict(wins.min() >= count / 3),
            "“Often” is taken as a third of the sets.",
        ),
        Claim(
            f"Blends help where ANN or HC lose to 1-NN ({how})",
            "yes",
            f"on {helped} of {len(losers)}",
            verdict(helped > len(losers) / 2) if len(losers) else NOT_RUN,
        ),
        Claim(f"The best λ is 0.1 to 0.3 ({how})", "mostly", f"on {early} of {count}", verdict(early > count / 2)),
        Claim(
            f"Dampings from best to worst ({how})",
            "sqrt, linear, square, none",
            ", ".join(order),
            verdict(order == ["sqrt", "linear", "square", "none"]),
            "Each at its best λ, averaged over the sets.",
        ),
    ]
    for name in ("vehicle", "iris", "glass"):
        claim = (f"A blend beats 1-NN on {name} ({how})", "yes")
        if name in best.index:
            ours, level = best.accuracy[name], accuracy["1-NN"][name]
            claims.append(Claim(*claim, f"{100 * ours:.2f} against {100 * level:.2f}", verdict(ours > level)))
        else:
            claims.append(Claim(*claim, "", NOT_RUN, "The set is not available."))
    return claims


def real_data(shelf: Shelf, progress: Progress | None = None) -> Finding:
    method = (
        f"{METHOD} The paper names no scaling, so both are reported. As in the paper, the best λ is read off "
        "the test curves, which flatters the blends."
    )
    finding = Finding(
        "Real data and blends", method, remarks=["The paper's Malaysia, x80, Imox and Chromo could not be obtained."]
    )
    sets = shelf.take(SETS, finding.remarks)
    jobs = [(data, scale) for data in sets.values() for scale in SCALES]
    found = [_halves(data, scale, part_of(progress, number, len(jobs))) for number, (data, scale) in enumerate(jobs)]
    whole = Halves(*(pd.concat(parts, ignore_index=True) for parts in zip(*found, strict=True)))
    for scale in SCALES:
        finding.claims += _claims(scale, Halves(*(part[part.scale == scale] for part in whole)))
    finding.tables = {"accuracy": whole.plain, "t-tests": whole.tests, "blends": whole.blends}
    finding.charts = [_curve(own) for own in found]
    return finding
