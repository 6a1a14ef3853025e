"""What an experiment hands to a page or a report: tables, charts to draw, and claims with verdicts."""

from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from nnlab.experiments.statistics import Friedman
from nnlab.rules.catalogue import RULES
from nnlab.rules.explanation import Explanation

AGREES = "agrees"
DIFFERS = "differs"
TOO_CLOSE = "too close to call"
CANNOT_HOLD = "cannot hold"
NOT_RUN = "not run"
VERDICTS = {
    AGREES: "Our run supports the claim. A lead need only exceed its standard error.",
    DIFFERS: "Our run contradicts it. Our data or our reading of the method may not be the paper's.",
    TOO_CLOSE: "The lead, either way, is within its standard error.",
    CANNOT_HOLD: "No rule can reach the printed figure on the data as the paper describes it.",
    NOT_RUN: "A data set that the claim is about is missing.",
}


class Claim(NamedTuple):
    claim: str
    printed: str
    ours: str
    verdict: str
    why: str = ""


@dataclass(frozen=True, eq=False)
class Curves:
    """One line for each value of the column ``by``, with a band if there is a column ``<y>_se``."""

    title: str
    frame: pd.DataFrame
    x: str
    y: str = "error"
    by: str = "rule"
    level: tuple[str, float] | None = None  # A flat line to compare with.


@dataclass(frozen=True, eq=False)
class Dots:
    """One value a row, with a whisker if there is a column ``<value>_se``, and a ring for a column ``printed``."""

    title: str
    frame: pd.DataFrame
    value: str = "error"
    by: str = "rule"


@dataclass(frozen=True, eq=False)
class Ranks:
    """A critical-difference diagram."""

    title: str
    friedman: Friedman


@dataclass(frozen=True, eq=False)
class OneQuery:
    """A query's neighbours, numbered by rank, and what the rule builds from them.

    ``frame`` holds only the training rows that decide the query: two features, then the class.
    """

    title: str
    frame: pd.DataFrame
    query: tuple[float, float]
    rule: str
    k: int

    def explain(self) -> Explanation:
        features = self.frame.iloc[:, :2]
        labels = self.frame.iloc[:, 2]
        rule = RULES[self.rule].build(n_neighbors=self.k).fit(features, labels)
        return rule.explain(pd.Series(self.query, index=features.columns))


Chart = Curves | Dots | Ranks | OneQuery


@dataclass(eq=False)
class Finding:
    title: str
    method: str
    claims: list[Claim] = field(default_factory=list)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    charts: list[Chart] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
