"""Which differences between rules are more than chance."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import stats

from nnlab.errors import InputError
from nnlab.rules import checks
from nnlab.rules.catalogue import short_name

ALPHA = 0.05
TESTS = ("corrected", "plain")


def pairwise_tests(splits: pd.DataFrame, test: str = "corrected") -> pd.DataFrame:
    """A two-tailed paired t-test for each pair of rules, from ``compare(..., per_split=True)``.

    Splits share rows, so the ``plain`` test finds too many differences. The ``corrected`` one (Nadeau and Bengio)
    adds n_test/n_train to the 1/n by which the variance is multiplied.
    """
    if "split" not in splits or splits.duplicated(["rule", "split"]).any():
        raise InputError("pairwise_tests needs one row a rule and split, as compare(..., per_split=True) gives.")
    errors = splits.pivot(index="split", columns="rule", values="error")
    if len(errors) < 2:
        raise InputError("A test needs at least two splits.")
    overlap = (splits.n_test / splits.n_train).mean() if checks.one_of("test", test, TESTS) == "corrected" else 0
    rows = []
    for first, second in combinations(splits.rule.unique(), 2):
        gaps = (errors[first] - errors[second]).to_numpy()
        spread = np.sqrt(gaps.var(ddof=1) * (1 / len(gaps) + overlap))
        t = gaps.mean() / spread if spread else np.copysign(np.inf, gaps.mean()) if gaps.any() else 0.0
        p = 2 * stats.t.sf(abs(t), len(gaps) - 1)
        rows.append((first, second, gaps.mean(), t, p, p < ALPHA, test))
    return pd.DataFrame(rows, columns=["rule", "other", "difference", "t", "p", "significant", "test"])


class Friedman(NamedTuple):
    """``ranks`` are mean ranks, best first. Two that differ by more than ``critical_difference`` differ at 5%."""

    ranks: pd.Series
    chi_squared: float
    p: float
    critical_difference: float


def friedman(summary: pd.DataFrame) -> Friedman:
    """Friedman's test and Nemenyi's critical difference, from the columns ``data``, ``rule`` and ``error``."""
    errors = summary.pivot_table(index="data", columns="rule", values="error", sort=False).dropna().round(12)
    n_sets, n_rules = errors.shape
    if n_sets < 2 or n_rules < 3:
        raise InputError("Friedman's test needs at least two data sets and three rules.")
    all_tied = (errors.nunique(axis=1) == 1).all()
    statistic, p = (0.0, 1.0) if all_tied else stats.friedmanchisquare(*errors.to_numpy().T)
    q = stats.studentized_range.ppf(1 - ALPHA, n_rules, np.inf) / np.sqrt(2)
    difference = q * np.sqrt(n_rules * (n_rules + 1) / (6 * n_sets))
    return Friedman(
        errors.rank(axis=1).mean().sort_values(kind="stable"), float(statistic), float(p), float(difference)
    )


def in_words(summary: pd.DataFrame, tests: pd.DataFrame) -> str:
    """For one data set: the best rule, and which of the others it beats beyond chance."""
    best = summary.loc[summary.error.idxmin()]
    own = tests[(tests.rule == best.rule) | (tests.other == best.rule)]
    rivals = own.other.where(own.rule == best.rule, own.rule)
    beaten, level = (", ".join(rivals[own.significant == flag].map(short_name)) for flag in (True, False))
    sentence = f"{short_name(best.rule)} has the lowest error, {best.error:.1%}."
    if beaten:
        sentence += f" It is significantly better than {beaten}."
    if level:
        sentence += f" Its lead over {level} could be chance."
    return sentence
