"""Classification as a test of "this class is nearer than the rest".

Source: *Instance-Based Classification through Hypothesis Testing*, arXiv:1901.00560.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nnlab import checks
from nnlab.arrays import Bools, Floats, Ints
from nnlab.kernels import two_sample
from nnlab.rules.base import Rule, ScoreTable, Tiles, judge, shares_search
from nnlab.rules.details import TwoSampleDetails
from nnlab.rules.explanation import ClassExplanation, Term, format_number
from nnlab.rules.p_values import least_alpha, log_p, log_precedence
from nnlab.rules.training import Neighborhood, Search
from nnlab.rules.votes import vote, vote_bounds

TESTS = ("ranksum", "t", "ks", "precedence")
NEIGHBORS = ("direct", "separate", "all")
_KERNEL_TESTS = {"ranksum": two_sample.RANKSUM, "t": two_sample.STUDENT, "ks": two_sample.KOLMOGOROV}
_SYMBOLS = {"ranksum": "z", "t": "t", "ks": "D", "precedence": "count"}


@shares_search
class IBTClassifier(Rule):
    """A class scores the log p-value of a one-sided test of its distances from the query against all others.

    ``neighbors`` picks the samples: ``all`` training points, the k nearest of any class (``direct``), or the
    nearest of the class and of the rest in proportion to their sizes (``separate``).

    >>> rule = IBTClassifier(neighbors="all").fit([[0], [1], [2], [7], [8], [9]], list("aaabbb"))
    >>> rule.p_values([[0]]).round(3)
    array([[0.025, 0.975]])
    """

    merit = "its test gives the smallest log p-value"

    def __init__(
        self,
        test: str = "ranksum",
        neighbors: str = "direct",
        n_neighbors: int = 3,
        *,
        metric: str = "minkowski",
        p: float = 2,
        nominal: Sequence[int] | None = None,
    ) -> None:
        super().__init__(metric=metric, p=p, nominal=nominal)
        self.test = test
        self.neighbors = neighbors
        self.n_neighbors = n_neighbors

    def p_values(self, X: ArrayLike) -> Floats:
        """Queries × ``classes_``."""
        return np.exp(self.class_scores(X))

    def outliers(self, X: ArrayLike, alpha: float = 0.05) -> Bools:
        """The queries that no class accepts when Benjamini-Hochberg runs at level alpha over this batch.

        It flags points that are ambiguous, not points that are far. The paper uses ``neighbors="all"``.
        """
        alpha = checks.number("alpha (α)", alpha, 0, 1, open_ends=True)
        return least_alpha(self.p_values(X)).min(axis=1) > alpha

    def predict_accepted(self, X: ArrayLike, alpha: float = 0.05) -> NDArray[Any]:
        """Each query's accepting class with the smallest p-value, and None for an outlier."""
        alpha, scores = checks.number("alpha (α)", alpha, 0, 1, open_ends=True), self.class_scores(X)
        accepted = least_alpha(np.exp(scores)) <= alpha
        winner = judge(ScoreTable(np.where(accepted, scores, 1.0)), self.training_, self._features(X)).winner
        return np.where(accepted.any(axis=1), self.classes_[winner].astype(object), np.array(None))

    def _prepare(self) -> Search | None:
        checks.one_of("test", self.test, TESTS)
        checks.one_of("neighbors", self.neighbors, NEIGHBORS)
        counts = self.training_.counts
        self._take = np.column_stack([counts, counts.sum() - counts])
        if self.neighbors == "all" and self.test != "precedence":
            return None
        k = checks.neighbor_count(self.n_neighbors, counts.sum())
        if self.test == "precedence":
            self._log_tails = log_precedence(counts, k)
        elif self.neighbors == "separate":
            smaller = self._take.min(axis=1, keepdims=True)
            self._take = np.minimum(self._take, (2 * k * self._take + smaller) // (2 * smaller))
            most = int(min(self._take.max(), counts.max()))
            # Unequal classes can ask for so many neighbours that sorting all distances is quicker.
            return Search(most, per_class=True) if most**2 * len(counts) < 10 * counts.sum() else None
        return Search(k, per_class=False)

    def score_table(self, features: Floats) -> ScoreTable:
        if self.search_ is not None:
            return super().score_table(features)
        return self.score_in_order(*self.all_in_order(features))

    def score_in_order(self, distances: Floats, rows: Ints) -> ScoreTable:
        """From ``all_in_order``, which several tests can share."""
        return ScoreTable(self._test(distances, rows)[0])

    def score_neighborhood(self, neighborhood: Neighborhood) -> ScoreTable:
        assert self.search_ is not None
        scores = self._test(*self._in_order(neighborhood))[0]
        if self.search_.per_class:
            return ScoreTable(scores)
        return ScoreTable(scores, vote(self.training_, neighborhood.nearest, [self.search_.k], weighted=False).nearness)

    def bound_scores(self, tiles: Tiles) -> tuple[Floats, Floats] | None:
        """A class with no point among the k nearest has p = 1 and cannot win."""
        if self.search_ is None or self.search_.per_class:
            return None
        absent = np.where(np.isinf(vote_bounds(self.training_, tiles, weighted=False)[0]), np.inf, 0.0)
        return absent, absent

    def all_in_order(self, features: Floats) -> tuple[Floats, Ints]:
        distances = self.training_.fitted_metric.distances(features, self.training_.columns)
        rows = np.argsort(distances)
        distances.sort()
        return distances, rows

    def _in_order(self, neighborhood: Neighborhood) -> tuple[Floats, Ints]:
        """Each query's distances in ascending order, and their rows."""
        if self.search_ is None or not self.search_.per_class:
            return neighborhood.nearest
        by_tile, n_queries = np.lexsort((neighborhood.group, neighborhood.tile)), neighborhood.queries.shape[1]

        def side_by_side(found: NDArray[Any]) -> NDArray[Any]:
            lanes = found.reshape(len(by_tile), neighborhood.area, -1)[by_tile]
            return lanes.reshape(-1, len(self.classes_), *lanes.shape[1:]).swapaxes(1, 2).reshape(n_queries, -1)

        distances, rows = side_by_side(neighborhood.nearest.distances), side_by_side(neighborhood.nearest.rows)
        order = np.argsort(distances)[:, : np.minimum(self.training_.counts, self.search_.k).sum()]
        return np.take_along_axis(distances, order, axis=1), np.take_along_axis(rows, order, axis=1)

    def _test(self, distances: Floats, rows: Ints) -> tuple[Floats, Floats]:
        """The log p-values and the statistics, each queries × classes."""
        labels, classes = self.training_.labels.take(rows), np.arange(len(self.classes_))
        if self.test == "precedence":
            counts = np.zeros((len(rows), len(classes)), np.int64)
            for column in labels.T:
                counts[np.arange(len(rows)), column] += 1
            return self._log_tails[classes, counts], counts.astype(float)
        statistics = np.empty((len(rows), len(classes)))
        sizes = np.empty((2, *statistics.shape), np.int64)
        two_sample.statistics(distances, labels, self._take, _KERNEL_TESTS[self.test], statistics, sizes)
        return log_p(self.test, statistics, *sizes), statistics

    def _explain_classes(self, features: Floats) -> list[ClassExplanation]:
        if self.search_ is None:
            distances, rows = self.all_in_order(features)
        else:
            distances, rows = self._in_order(self.training_.search(features, self.search_))
        scores, statistics = self._test(distances, rows)
        order = np.lexsort((rows[0], distances[0]))
        distances, rows = distances[0, order], rows[0, order]
        accounts = []
        for c, (score, statistic) in enumerate(zip(scores[0].tolist(), statistics[0].tolist(), strict=True)):
            is_own = self.training_.labels[rows] == c
            own, rest = np.flatnonzero(is_own)[: self._take[c, 0]], np.flatnonzero(~is_own)[: self._take[c, 1]]
            found = "no statistic" if np.isnan(statistic) else f"{_SYMBOLS[self.test]} = {format_number(statistic)}"
            arithmetic = f"{len(own)} against {len(rest)} distances, {found}: log {format_number(np.exp(score))}"
            details = TwoSampleDetails(statistic, float(np.exp(score)), rows[rest], distances[rest])
            term = Term("log p", score, tuple(rows[own].tolist()))
            ranks = None if self.search_ is None or self.search_.per_class else own + 1
            accounts.append(ClassExplanation(rows[own], distances[own], (term,), arithmetic, ranks, details))
        return accounts
