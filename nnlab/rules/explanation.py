"""Why a rule decided one query as it did."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nnlab.arrays import Floats, Ints
from nnlab.display import html_of
from nnlab.rules.details import Details

USUAL_DIGITS = 3
MAX_DIGITS = 14  # Enough to tell apart any two scores that are not tied.


def format_number(value: float, digits: int = USUAL_DIGITS) -> str:
    """A number as it stands in a formula, with a true minus sign."""
    value = value + 0.0  # Turns −0 into 0.
    return f"{value:.{digits}g}".replace("-", "−")


def format_apart(a: float, b: float, write: Callable[[float, int], str] = format_number) -> tuple[str, str]:
    """Two numbers, with as many digits as it takes to tell them apart.

    >>> format_apart(1.23412, 1.23448)
    ('1.2341', '1.2345')
    """
    digits = USUAL_DIGITS
    while digits < MAX_DIGITS and write(a, digits) == write(b, digits):
        digits += 1
    return write(a, digits), write(b, digits)


@dataclass(frozen=True)
class Term:
    """One summand of a class's score.

    Attributes
    ----------
    name : str
        Its name in the formula, such as ``z2``.
    value : float
        What it adds to the score.
    rows : tuple of int
        The training rows behind it: one neighbour, or those that were averaged or tested.
    distance : float
        The distance from the query to ``point``. NaN if there is no such point.
    weight : float
        The weight of the vote, or the factor on the distance. NaN if there is neither.
    point : ndarray of shape (n_features,) or None
        The neighbour or pseudo neighbour, in the columns of X, with NaN in the nominal ones.

    Examples
    --------
    >>> from nnlab import LMPNNClassifier
    >>> rule = LMPNNClassifier(n_neighbors=2).fit([[1], [2], [-3], [-4]], ["a", "a", "b", "b"])
    >>> rule.explain([0]).classes[0].terms[1]
    Term(name='z2', value=0.75, rows=(0, 1), distance=1.5, weight=0.5, point=array([1.5]))
    """

    name: str
    value: float
    rows: tuple[int, ...] = ()
    distance: float = np.nan
    weight: float = np.nan
    point: Floats | None = None


@dataclass(frozen=True)
class ClassExplanation:
    """How one class came to its score, which is the sum of its terms' values.

    Attributes
    ----------
    neighbors : ndarray of int
        The class's training rows that took part, nearest first.
    distances : ndarray of float
        Their distances from the query.
    terms : tuple of Term
        The summands of the score.
    arithmetic : str
        The formula with this query's numbers in it.
    ranks : ndarray of int or None
        Each neighbour's rank from 1, for a rule that takes the nearest points of any class.
    details : Details
        What the rule's family adds, such as a sphere's radius. See ``nnlab.rules.details``.
    label : object
        The class, as in ``classes_``.
    score : float
        Its score. The smallest wins.
    summary : str
        The arithmetic and its result, for a reader: a vote is a count, and a test gives its p-value.

    Examples
    --------
    >>> from nnlab import PNNClassifier
    >>> rule = PNNClassifier(n_neighbors=2).fit([[1], [2], [-3], [-4]], ["a", "a", "b", "b"])
    >>> b = rule.explain([0]).classes[1]
    >>> b.label, b.neighbors.tolist(), b.arithmetic, b.score
    ('b', [2, 3], '3/1 + 4/2', 5.0)
    """

    neighbors: Ints
    distances: Floats
    terms: tuple[Term, ...]
    arithmetic: str
    ranks: Ints | None = None
    details: Details = field(default_factory=Details)
    label: Any = None
    score: float = np.nan
    summary: str = ""

    @property
    def weights(self) -> Floats:
        """The weight of each term."""
        return np.array([term.weight for term in self.terms])

    @property
    def pseudo_neighbors(self) -> Floats:
        """The point of each term that has one, as rows in the columns of X."""
        return np.array([term.point for term in self.terms if term.point is not None])


@dataclass(frozen=True)
class Explanation:
    """How a rule decided one query, as its ``explain`` returns it. A notebook shows it as a figure and a table.

    Attributes
    ----------
    rule : Rule
        The rule that decided.
    query : ndarray of shape (n_features,)
        The query.
    classes : tuple of ClassExplanation
        How each class came to its score, in the order of ``classes_``.
    winner : object
        The label that ``predict`` gives.
    tied : tuple
        The labels that share the best score. Empty if there is no tie.
    reason : str
        Why the winner wins, in one sentence.

    Examples
    --------
    >>> from nnlab import LMKNNClassifier
    >>> rule = LMKNNClassifier(n_neighbors=2).fit([[1], [2], [-3], [-4]], ["a", "a", "b", "b"])
    >>> rule.explain([0]).reason
    '“a” wins because its local mean is nearest: 1.5 against 3.5 for “b”.'
    """

    rule: Any = field(repr=False)
    query: NDArray[Any]
    classes: tuple[ClassExplanation, ...] = field(repr=False)
    winner: Any
    tied: tuple[Any, ...]
    reason: str

    @property
    def scores(self) -> Floats:
        """Each class's score, in the order of ``classes_``."""
        return np.array([explained.score for explained in self.classes])

    def to_frame(self) -> pd.DataFrame:
        """Lay the explanation out as a table.

        Returns
        -------
        table : DataFrame
            One row a term, with the columns ``class``, ``term``, ``rows``, ``distance``, ``weight``, ``value``,
            ``score`` and ``wins``. A class with no terms has one row too.

        Examples
        --------
        >>> from nnlab import PNNClassifier
        >>> PNNClassifier(n_neighbors=1).fit([[1], [-3]], ["a", "b"]).explain([0]).to_frame()
          class term rows  distance  weight  value  score   wins
        0     a   z1    0       1.0     1.0    1.0    1.0   True
        1     b   z1    1       3.0     1.0    3.0    3.0  False
        """
        no_terms = (Term(name="", value=0.0),)
        return pd.DataFrame(
            {
                "class": explained.label,
                "term": term.name,
                "rows": " ".join(map(str, term.rows)),
                "distance": term.distance,
                "weight": term.weight,
                "value": term.value,
                "score": explained.score,
                "wins": explained.label == self.winner,
            }
            for explained in self.classes
            for term in explained.terms or no_terms
        )

    def _repr_html_(self) -> str:
        return html_of(self)
