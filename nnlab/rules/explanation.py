"""Why a rule decided one query as it did."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nnlab.arrays import Floats, Ints
from nnlab.display import html_of
from nnlab.rules.details import Details


def format_number(value: float, digits: int = 3) -> str:
    """A number as it stands in a formula."""
    return f"{value + 0.0:.{digits}g}".replace("-", "−")


@dataclass(frozen=True)
class Term:
    """One summand of a score. ``rows`` are the training rows behind it: one neighbour, or those averaged."""

    name: str
    value: float
    rows: tuple[int, ...] = ()
    distance: float = np.nan
    weight: float = np.nan
    point: Floats | None = None  # The neighbour or pseudo neighbour, in the columns of X; NaN in nominal ones.


@dataclass(frozen=True)
class ClassExplanation:
    """How one class came to its score, which is the sum of the terms' values."""

    neighbors: Ints  # Training rows, nearest first.
    distances: Floats
    terms: tuple[Term, ...]
    arithmetic: str  # The formula with this query's numbers in it.
    ranks: Ints | None = None  # From 1, where neighbours are ranked among all classes.
    details: Details = field(default_factory=Details)
    label: Any = None
    score: float = np.nan

    @property
    def weights(self) -> Floats:
        return np.array([term.weight for term in self.terms])

    @property
    def pseudo_neighbors(self) -> Floats:
        return np.array([term.point for term in self.terms if term.point is not None])


@dataclass(frozen=True)
class Explanation:
    """``classes`` follows ``classes_``. ``tied`` lists the classes that share the best score, if several do."""

    rule: Any = field(repr=False)
    query: NDArray[Any]
    classes: tuple[ClassExplanation, ...] = field(repr=False)
    winner: Any
    tied: tuple[Any, ...]
    reason: str

    @property
    def scores(self) -> Floats:
        return np.array([account.score for account in self.classes])

    def to_frame(self) -> pd.DataFrame:
        """One row a term. A class with no terms has one row too."""
        return pd.DataFrame(
            {
                "class": account.label,
                "term": term.name,
                "rows": " ".join(map(str, term.rows)),
                "distance": term.distance,
                "weight": term.weight,
                "value": term.value,
                "score": account.score,
                "wins": account.label == self.winner,
            }
            for account in self.classes
            for term in account.terms or (Term("", 0.0),)
        )

    def _repr_html_(self) -> str:
        return html_of(self)
