"""KNN and WKNN: the k nearest training points of any class vote."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from nnlab.arrays import Floats
from nnlab.kernels.search import Nearest
from nnlab.kernels.votes import bound_votes, count_votes, dudani_weights
from nnlab.rules.base import shares_search
from nnlab.rules.details import VoteDetails
from nnlab.rules.explanation import USUAL_DIGITS, ClassExplanation, Term, format_number
from nnlab.rules.neighbors import NeighborsRule
from nnlab.rules.scores import ScoreTable, Tiles
from nnlab.rules.training import Neighborhood, TrainingSet


def vote(training: TrainingSet, nearest: Nearest, ks: Sequence[int], weighted: bool) -> ScoreTable:
    """Minus each class's votes, so that the smallest score wins. One table for each k, one under another."""
    shape = (len(ks) * len(nearest.rows), len(training.classes))
    scores = np.empty(shape)
    nearness = np.empty(shape, np.int32)
    count_votes(nearest, training.labels, np.array(ks), weighted, scores, nearness)
    return ScoreTable(scores, nearness)


def vote_bounds(training: TrainingSet, tiles: Tiles, weighted: bool) -> tuple[Floats, Floats]:
    """Tiles × classes: the least and the greatest score. Both are infinity for a class that can get no vote."""
    low, high = np.empty((2, len(tiles.radii), len(training.classes)))
    bound_votes(tiles.lanes, tiles.distance_bounds, training.labels, weighted, low, high)
    return low, high


class VotingRule(NeighborsRule):
    """A class scores minus the votes that it gets from the k nearest points of any class."""

    per_class = False
    weighted: ClassVar[bool]  # Whether votes have Dudani's weights, or all count 1.

    def score_each_k(self, neighborhood: Neighborhood, ks: Sequence[int]) -> ScoreTable:
        return vote(self.training_, neighborhood.nearest, ks, self.weighted)

    def bound_scores(self, tiles: Tiles) -> tuple[Floats, Floats]:
        return vote_bounds(self.training_, tiles, self.weighted)

    def _explain_classes(self, features: Floats) -> list[ClassExplanation]:
        nearest = self.training_.search(features, self.search_).nearest
        rows = nearest.rows[0]
        distances = nearest.distances[0]
        weights = np.ones((1, self.search_.k))
        if self.weighted:
            dudani_weights(nearest.distances, self.search_.k, weights)

        explanations = []
        for c in range(len(self.classes_)):
            voters = np.flatnonzero(self.training_.labels[rows] == c)
            terms = tuple(
                Term(
                    name=f"neighbour {j + 1}",
                    value=-weight,
                    rows=(int(rows[j]),),
                    distance=distances[j],
                    weight=weight,
                    point=self.training_.mean_of([rows[j]]),
                )
                for j, weight in zip(voters, weights[0, voters].tolist(), strict=True)
            )
            votes = " + ".join(format_number(term.weight) for term in terms)
            explanations.append(
                ClassExplanation(
                    neighbors=rows[voters],
                    distances=distances[voters],
                    terms=terms,
                    arithmetic=f"−({votes})" if terms else "−(no votes)",
                    ranks=voters + 1,
                    details=VoteDetails(reach=float(distances[-1])),
                )
            )
        return explanations

    def format_score(self, score: float, digits: int = USUAL_DIGITS) -> str:
        return format_number(-score, digits)


@shares_search
class KNNClassifier(VotingRule):
    """The k nearest neighbours rule (KNN).

    Each of the k nearest training points casts one vote. A class scores minus its votes, so the most votes win.

    Parameters
    ----------
    n_neighbors : int, default=5
        k, the number of points that vote. At most the number of training rows.
    metric : str, default="minkowski"
        The dissimilarity, such as ``"manhattan"`` or ``"mass"``. ``nnlab.rules.metrics.METRICS`` has them all.
    p : float, default=2
        The power, for the metrics that take one. The defaults give the Euclidean distance.
    nominal : sequence of int, default=None
        The columns that hold categories, as codes or as text.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The class labels, in ascending order.
    n_features_in_ : int
        The number of columns seen in ``fit``.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The names of those columns, if ``X`` was a DataFrame that named them all with strings.

    References
    ----------
    Fix and Hodges (1951); Cover and Hart (1967).

    Examples
    --------
    >>> from nnlab import KNNClassifier
    >>> rule = KNNClassifier(n_neighbors=3).fit([[0], [3], [4]], ["a", "b", "b"])
    >>> rule.class_scores([[0]])
    array([[-1., -2.]])
    >>> rule.predict([[0]]).tolist()
    ['b']
    """

    weighted = False

    def format_score(self, score: float, digits: int = USUAL_DIGITS) -> str:
        return str(round(-score))

    def _summary(self, explained: ClassExplanation) -> str:
        n_votes = len(explained.neighbors)
        return "1 vote" if n_votes == 1 else f"{n_votes} votes"

    def _reason_for_tie(self, best: ClassExplanation, tied: tuple[Any, ...]) -> str:
        names = " and ".join(str(label) for label in tied)
        return (
            f"{names} tie, each with {len(best.neighbors)} of the {self.search_.k} nearest points. "
            f"Of those, the nearest is {best.label}, so the prediction is {best.label}."
        )

    def _reason_for_win(self, best: ClassExplanation, classes: tuple[ClassExplanation, ...]) -> str:
        k = self.search_.k
        n_votes = len(best.neighbors)
        if k == 1:
            return f"The nearest point is {best.label}, so the prediction is {best.label}."
        vote = f"{n_votes} of the {k} nearest points are {best.label} ({n_votes / k:.0%})"
        return f"{vote}, so the prediction is {best.label}."


@shares_search
class WKNNClassifier(VotingRule):
    """The distance-weighted k nearest neighbours rule (WKNN).

    The k nearest training points lie at the distances d₁ ≤ … ≤ d_k. The j-th votes with the weight
    (d_k − d_j)/(d_k − d₁), or with 1 if d_k = d₁. A class scores minus the sum of its weights.

    Parameters
    ----------
    n_neighbors : int, default=5
        k, the number of points that vote. At most the number of training rows.
    metric : str, default="minkowski"
        The dissimilarity, such as ``"manhattan"`` or ``"mass"``. ``nnlab.rules.metrics.METRICS`` has them all.
    p : float, default=2
        The power, for the metrics that take one. The defaults give the Euclidean distance.
    nominal : sequence of int, default=None
        The columns that hold categories, as codes or as text.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The class labels, in ascending order.
    n_features_in_ : int
        The number of columns seen in ``fit``.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The names of those columns, if ``X`` was a DataFrame that named them all with strings.

    References
    ----------
    Dudani (1976).

    Examples
    --------
    The one near vote outweighs the two far ones.

    >>> from nnlab import WKNNClassifier
    >>> WKNNClassifier(n_neighbors=3).fit([[0], [3], [4]], ["a", "b", "b"]).class_scores([[0]])
    array([[-1.  , -0.25]])
    """

    weighted = True
    win_reason = "its votes weigh most"

    def _summary(self, explained: ClassExplanation) -> str:
        weights = [format_number(weight) for weight in explained.weights]
        if len(weights) < 2:
            return weights[0] if weights else "no votes"
        return f"{' + '.join(weights)} = {self.format_score(explained.score)}"
