"""KNN and WKNN: the k nearest training points of any class vote."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from nnlab.arrays import Floats
from nnlab.kernels.search import Nearest
from nnlab.kernels.votes import bound_votes, count_votes, dudani_weights
from nnlab.rules.base import ScoreTable, Tiles, shares_search
from nnlab.rules.explanation import ClassExplanation, Term, format_number
from nnlab.rules.neighbors import NeighborsRule
from nnlab.rules.training import Neighborhood, TrainingSet


def vote(training: TrainingSet, nearest: Nearest, ks: Sequence[int], weighted: bool) -> ScoreTable:
    shape = (len(ks) * len(nearest.rows), len(training.classes))
    table = ScoreTable(np.empty(shape), np.empty(shape, np.int32))
    count_votes(nearest, training.labels, np.array(ks), weighted, *table)
    return table


def vote_bounds(training: TrainingSet, tiles: Tiles, weighted: bool) -> tuple[Floats, Floats]:
    low, high = np.empty((2, len(tiles.radii), len(training.classes)))
    bound_votes(tiles.lanes, tiles.reach, training.labels, weighted, low, high)
    return low, high


class VotingRule(NeighborsRule):
    per_class = False
    weighted: ClassVar[bool]

    def score_each_k(self, neighborhood: Neighborhood, ks: Sequence[int]) -> ScoreTable:
        return vote(self.training_, neighborhood.nearest, ks, self.weighted)

    def bound_scores(self, tiles: Tiles) -> tuple[Floats, Floats]:
        return vote_bounds(self.training_, tiles, self.weighted)

    def _explain_classes(self, features: Floats) -> list[ClassExplanation]:
        nearest = self.training_.search(features, self.search_).nearest
        rows, distances, weights = nearest.rows[0], nearest.distances[0], np.ones((1, self.search_.k))
        if self.weighted:
            dudani_weights(nearest.distances, self.search_.k, weights)
        accounts = []
        for c in range(len(self.classes_)):
            own = np.flatnonzero(self.training_.labels[rows] == c)
            terms = tuple(
                Term(f"neighbour {j + 1}", -w, (int(rows[j]),), distances[j], w, self._place([rows[j]]))
                for j, w in zip(own, weights[0, own].tolist(), strict=True)
            )
            arithmetic = f"−({' + '.join(format_number(term.weight) for term in terms)})" if terms else "−(no votes)"
            accounts.append(ClassExplanation(rows[own], distances[own], terms, arithmetic, ranks=own + 1))
        return accounts


@shares_search
class KNNClassifier(VotingRule):
    """A class scores minus the number of the k nearest points that belong to it.

    >>> KNNClassifier(n_neighbors=2).fit([[0], [3]], ["zebra", "ant"]).predict([[1]]).tolist()
    ['zebra']
    """

    weighted = False
    merit = "it has the most votes, counted as negative"


@shares_search
class WKNNClassifier(VotingRule):
    """Dudani's rule: the j-th nearest point votes with the weight (d_k − d_j)/(d_k − d₁).

    >>> WKNNClassifier(n_neighbors=3).fit([[0], [3], [4]], ["a", "b", "b"]).class_scores([[0]])
    array([[-1.  , -0.25]])
    """

    weighted = True
    merit = "its votes weigh most, counted as negative"
