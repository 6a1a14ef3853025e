"""The k nearest training points of any class vote: what KNN and WKNN share, and WKNN's weights."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import Tags

from nnlab.arrays import Floats
from nnlab.kernels.search import Nearest
from nnlab.kernels.votes import bound_weights, count_votes, dudani_weights
from nnlab.rules.base import shares_search
from nnlab.rules.details import VoteDetails
from nnlab.rules.explanation import USUAL_DIGITS, ClassExplanation, Term, format_number
from nnlab.rules.fitted_metric import FittedMetric
from nnlab.rules.neighbors import NeighborsRule
from nnlab.rules.precomputed import PRECOMPUTED, GivenDistances
from nnlab.rules.scores import Bounds, ScoreTable, Tiles, shares
from nnlab.rules.training import Neighborhood, TrainingSet


def vote(training: TrainingSet, nearest: Nearest, ks: Sequence[int], weighted: bool) -> ScoreTable:
    """Minus each class's votes, so that the smallest score wins. One table for each k, one under another."""
    shape = (len(ks) * len(nearest.rows), len(training.classes))
    scores = np.empty(shape)
    nearness = np.empty(shape, np.int32)
    count_votes(nearest, training.labels, np.array(ks), weighted, scores, nearness)
    return ScoreTable(scores, nearness)


def _weight_bounds(training: TrainingSet, tiles: Tiles, ks: Sequence[int]) -> Bounds:
    """Both bounds are infinity for a class that can get no vote. One table for each k, one under another."""
    n_classes = len(training.classes)
    low, high = np.empty((2, len(ks), len(tiles.radii), n_classes))
    for number, k in enumerate(ks):
        bound_weights(tiles.lanes, tiles.distance_bounds, training.labels, k, low[number], high[number])
    return low.reshape(-1, n_classes), high.reshape(-1, n_classes)


def bounds_of_voters(training: TrainingSet, tiles: Tiles, ks: Sequence[int]) -> Bounds:
    """Bounds that say only this: a class with no point among the k nearest cannot win."""
    least_scores, _ = _weight_bounds(training, tiles, ks)
    bounds = np.where(np.isinf(least_scores), np.inf, 0.0)
    return bounds, bounds


class VotingRule(NeighborsRule):
    """A class scores minus the votes that it gets from the k nearest points of any class."""

    per_class = False
    win_reason = "its votes weigh most"
    weighted: ClassVar[bool]  # Whether votes have Dudani's weights.

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Compute each class's share of the votes.

        The winner of a tie leads by the smallest step, so the largest share is always that of ``predict``'s class.

        Parameters
        ----------
        X : array-like of shape (n_queries, n_features)
            The queries.

        Returns
        -------
        shares : ndarray of shape (n_queries, n_classes)
            In the order of ``classes_``.

        Examples
        --------
        >>> from nnlab import KNNClassifier
        >>> KNNClassifier(4).fit([[0], [1], [2], [3]], ["a", "b", "b", "b"]).predict_proba([[0]])
        array([[0.25, 0.75]])
        """
        return self._from_scores(shares, X)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.positive_only = self.metric == PRECOMPUTED
        return tags

    def _fit_metric(self, rows: NDArray[Any]) -> FittedMetric:
        return GivenDistances(rows) if self.metric == PRECOMPUTED else super()._fit_metric(rows)

    def _vote_weights(self, distances: Floats) -> Floats:
        """Queries × k: what each neighbour's vote counts."""
        raise NotImplementedError

    def score_each_k(self, neighborhood: Neighborhood, ks: Sequence[int]) -> ScoreTable:
        return vote(self.training_, neighborhood.nearest, ks, self.weighted)

    def bound_each_k(self, tiles: Tiles, ks: Sequence[int]) -> Bounds | None:
        return bounds_of_voters(self.training_, tiles, ks)

    def _explain_classes(self, features: Floats) -> list[ClassExplanation]:
        nearest = self.training_.search(features, self.search_).nearest
        rows = nearest.rows[0]
        distances = nearest.distances[0]
        weights = self._vote_weights(nearest.distances)
        points: Any = [None] * len(rows) if self.metric == PRECOMPUTED else self.training_.points_at(rows)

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
                    point=points[j],
                )
                for j, weight in zip(voters.tolist(), weights[0, voters].tolist(), strict=True)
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

    def _summary(self, explained: ClassExplanation) -> str:
        weights = [format_number(weight) for weight in explained.weights]
        if len(weights) < 2:
            return weights[0] if weights else "no votes"
        return f"{' + '.join(weights)} = {self.format_score(explained.score)}"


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
    nominal : sequence of int or str, default=None
        The columns that hold categories, by number or name. A DataFrame's text and categorical ones need no naming.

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

    def bound_each_k(self, tiles: Tiles, ks: Sequence[int]) -> Bounds | None:
        return _weight_bounds(self.training_, tiles, ks)

    def _vote_weights(self, distances: Floats) -> Floats:
        weights = np.empty_like(distances)
        dudani_weights(distances, distances.shape[1], weights)
        return weights
