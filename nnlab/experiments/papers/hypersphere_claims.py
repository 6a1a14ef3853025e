"""The Hypersphere paper's claims on real data, at one scaling.

``splits`` holds each split's accuracy for 1-NN, ANN, HC and, under its damping's name, each blend with λ tuned.
``blends`` holds the test curves: a mean accuracy for each set, damping and λ.
"""

from itertools import pairwise

import pandas as pd

from nnlab.experiments.findings import AGREES, NOT_RUN, Claim
from nnlab.experiments.papers.verdicts import PERCENT, Lead, verdict_on_all
from nnlab.experiments.statistics import DECIMALS

PRINTED_ORDER = ("sqrt", "linear", "square", "none")
FAVOURITE = PRINTED_ORDER[0]
SINGLE_SETS = ("vehicle", "iris", "glass")
OFTEN = 1 / 3
MOSTLY = 1 / 2


def _between_the_ends(blends: pd.DataFrame) -> pd.DataFrame:
    """λ = 0 is ANN and λ = 1 is HC, so neither is a blend."""
    return blends[blends.lam.between(0, 1, inclusive="neither")]


def _by_split(splits: pd.DataFrame, name: str) -> pd.DataFrame:
    """Splits × rules, in percent."""
    return PERCENT * splits[splits.data == name].pivot(index="split", columns="rule", values="accuracy")


def _hc_beats_ann(accuracy: pd.DataFrame) -> Claim:
    lead = Lead.of(accuracy["HC"] - accuracy["ANN"])
    ours = f"HC {accuracy['HC'].mean():.2f}, ANN {accuracy['ANN'].mean():.2f}"
    return Claim("HC is a little better than ANN", "overall", ours, lead.verdict, f"Its lead is {lead} points.")


def _both_beat_nearest(tests: pd.DataFrame) -> Claim:
    against = tests[tests.rule == "1-NN"]
    against = against.assign(wins=against.significant & (against.difference > 0))
    wins = against.pivot(index="data", columns="other", values="wins")
    outcome = verdict_on_all(Lead.of(wins[rule]).beyond(OFTEN) for rule in ("ANN", "HC"))
    ours = f"ANN on {wins['ANN'].sum()} and HC on {wins['HC'].sum()} of {len(wins)} sets"
    why = "Wins are by the paper's plain t-test at 5%. “Often” is taken as a third of the sets."
    return Claim("Both often beat 1-NN", "often", ours, outcome, why)


def _one_loses(by_split: pd.DataFrame) -> bool:
    return any(Lead.of(by_split["1-NN"] - by_split[rule]).verdict == AGREES for rule in ("ANN", "HC"))


def _blends_help(accuracy: pd.DataFrame, splits: pd.DataFrame, blends: pd.DataFrame) -> Claim:
    claim = ("Blends help where ANN or HC lose to 1-NN", "yes")
    losers = [name for name in accuracy.index if _one_loses(_by_split(splits, name))]
    if not losers:
        return Claim(*claim, "", NOT_RUN, "Neither loses to 1-NN on any set.")
    better_end = accuracy.loc[losers, ["ANN", "HC"]].max(axis=1)
    lead = Lead.of(accuracy.loc[losers, FAVOURITE] - better_end)
    best_on_curves = PERCENT * _between_the_ends(blends).groupby("data").accuracy.max()
    flattered = Lead.of(best_on_curves[losers] - better_end)
    why = (
        f"The tuned {FAVOURITE} blend against the better of ANN and HC, on {', '.join(losers)}. "
        f"The best blend on the test curves leads by {flattered}."
    )
    return Claim(*claim, f"a lead of {lead} points", lead.verdict, why)


def _best_lambda(blends: pd.DataFrame) -> Claim:
    by_lambda = _between_the_ends(blends).pivot_table(index="data", columns="lam", values="accuracy", aggfunc="max")
    is_best = by_lambda.round(DECIMALS).rank(axis=1, method="min", ascending=False) == 1
    # Values of λ that tie share their set, so that the smallest does not win for coming first.
    share = is_best[[0.1, 0.2, 0.3]].sum(axis=1) / is_best.sum(axis=1)
    lead = Lead.of(share)
    ours = f"on {share.sum():.3g} of {len(share)} sets"
    why = (
        f"That is {lead.mean:.0%} ± {lead.standard_error:.0%}, and “mostly” is taken as over half. It is read off the "
        "test curves, among 0.1 … 0.9; values that tie share their set."
    )
    return Claim("The best λ is 0.1 to 0.3", "mostly", ours, lead.beyond(MOSTLY).verdict, why)


def _best_first(accuracies: pd.Series) -> str:
    return ", ".join(f"{name} {value:.2f}" for name, value in accuracies.sort_values(ascending=False).items())


def _order_of_dampings(accuracy: pd.DataFrame, blends: pd.DataFrame) -> Claim:
    leads = {
        f"{better} over {worse}": Lead.of(accuracy[better] - accuracy[worse])
        for better, worse in pairwise(PRINTED_ORDER)
    }
    ours = _best_first(accuracy[list(PRINTED_ORDER)].mean())
    best_on_curves = _between_the_ends(blends).groupby(["damping", "data"]).accuracy.max()
    flattered = _best_first(PERCENT * best_on_curves.groupby("damping").mean())
    steps = ", ".join(f"{pair} {lead}" for pair, lead in leads.items())
    why = f"With λ tuned: {steps}. At their best λ on the test curves: {flattered}."
    return Claim("Dampings from best to worst", ", ".join(PRINTED_ORDER), ours, verdict_on_all(leads.values()), why)


def on_all_sets(splits: pd.DataFrame, blends: pd.DataFrame, tests: pd.DataFrame) -> list[Claim]:
    accuracy = PERCENT * splits.pivot_table(index="data", columns="rule", values="accuracy")
    return [
        _hc_beats_ann(accuracy),
        _both_beat_nearest(tests),
        _blends_help(accuracy, splits, blends),
        _best_lambda(blends),
        _order_of_dampings(accuracy, blends),
    ]


def on_single_sets(splits: pd.DataFrame, blends: pd.DataFrame) -> list[Claim]:
    best_on_curves = PERCENT * _between_the_ends(blends).groupby("data").accuracy.max()
    claims = []
    for name in SINGLE_SETS:
        claim = (f"A blend beats 1-NN on {name.capitalize()}", "yes")
        if name not in best_on_curves:
            claims.append(Claim(*claim, "", NOT_RUN, "The set is not available."))
            continue
        accuracy = _by_split(splits, name)
        lead = Lead.of(accuracy[FAVOURITE] - accuracy["1-NN"])
        ours = f"tuned {FAVOURITE} blend {accuracy[FAVOURITE].mean():.2f}, 1-NN {accuracy['1-NN'].mean():.2f}"
        why = f"Its lead is {lead} points. The best blend on the test curves has {best_on_curves[name]:.2f}."
        claims.append(Claim(*claim, ours, lead.verdict, why))
    return claims
