"""What an experiment hands to a page or a report: tables, charts to draw, and claims with verdicts."""

from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from nnlab.experiments.statistics import Friedman
from nnlab.rules.explanation import Explanation

AGREES, DIFFERS, CANNOT_HOLD, NOT_RUN = "agrees", "differs", "cannot hold", "not run"


class Claim(NamedTuple):
    claim: str
    printed: str
    ours: str
    verdict: str
    why: str = ""


def verdict(holds: object) -> str:
    return AGREES if holds else DIFFERS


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
    """A query's neighbours, numbered by rank, and what the rule builds from them."""

    title: str
    explanation: Explanation


Chart = Curves | Dots | Ranks | OneQuery


@dataclass(eq=False)
class Finding:
    title: str
    method: str
    claims: list[Claim] = field(default_factory=list)
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    charts: list[Chart] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
