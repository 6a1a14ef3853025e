"""IBT: classification as a test of "this class is nearer than the rest"."""

from decimal import MIN_EMIN, Context, Decimal
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nnlab import checks
from nnlab.arrays import Bools, Floats, Ints
from nnlab.columns import Nominal
from nnlab.kernels import two_sample
from nnlab.kernels.search import Nearest
from nnlab.rules.base import Rule, shares_search
from nnlab.rules.catalogue import PARAMETERS
from nnlab.rules.details import TwoSampleDetails
from nnlab.rules.explanation import USUAL_DIGITS, ClassExplanation, Term, format_number
from nnlab.rules.p_values import LOG_FLOOR, least_alpha, log_p, log_precedence
from nnlab.rules.scores import Bounds, ScoreTable, Tiles, pick_winners
from nnlab.rules.training import Neighborhood, Search
from nnlab.rules.two_sample_bounds import BOUNDS_BY_TEST
from nnlab.rules.votes import bounds_of_voters, vote

_KERNEL_TESTS = {"ranksum": two_sample.RANKSUM, "t": two_sample.STUDENT, "ks": two_sample.KOLMOGOROV}
_STATISTIC_NAMES = {"ranksum": "z", "t": "t", "ks": "D", "precedence": "count"}
LEAST_FLOAT_LOG = -700  # The exponential of anything less would underflow.
MIN_BOUNDED_ROWS = 3  # Two distances give no t.
SORTING_WORK_PER_ROW = 10  # Against about k² for each class to keep its k nearest in order.


def _check_alpha(alpha: float) -> float:
    return checks.number("alpha (α)", alpha, low=0, high=1, open_ends=True)


def _proportional_sizes(sizes: Ints, k: int) -> Ints:
    """Sample sizes in proportion to the sizes of each class and its rest, such that the smaller side gives k."""
    smaller = sizes.min(axis=1, keepdims=True)
    rounded = (2 * k * sizes + smaller) // (2 * smaller)  # ⌊k·size/smaller + ½⌋, in whole numbers.
    return np.minimum(sizes, rounded)


@shares_search
class IBTClassifier(Rule):
    """Instance-based classification through hypothesis testing (IBT).

    For each class, the query's distances to the class are tested against its distances to all other classes. The
    score is the logarithm of the one-sided p-value for "the class is nearer".

    Parameters
    ----------
    test : {"ranksum", "t", "ks", "precedence"}, default="ranksum"
        The Wilcoxon-Mann-Whitney test, Student's t-test, the Kolmogorov-Smirnov test, or the hypergeometric test of
        the class's count among the k nearest points. The last ignores ``neighbors``.
    neighbors : {"direct", "separate", "all"}, default="direct"
        Which distances are tested: those of the k nearest points of any class, those of the nearest of the class
        and of the rest in proportion to their sizes, or all.
    n_neighbors : int, default=3
        k. With ``neighbors="all"``, only the precedence test uses it.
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
    He, Sheng, Liu and Zou (2019). Instance-Based Classification through Hypothesis Testing. arXiv:1901.00560

    Examples
    --------
    >>> from nnlab import IBTClassifier
    >>> rule = IBTClassifier(neighbors="all").fit([[0], [1], [2], [7], [8], [9]], list("aaabbb"))
    >>> rule.predict([[3], [6]]).tolist()
    ['a', 'b']
    """

    win_reason = "its p-value is smallest"

    def __init__(
        self,
        test: str = "ranksum",
        neighbors: str = "direct",
        n_neighbors: int = 3,
        *,
        metric: str = "minkowski",
        p: float = 2,
        nominal: Nominal = None,
    ) -> None:
        super().__init__(metric=metric, p=p, nominal=nominal)
        self.test = test
        self.neighbors = neighbors
        self.n_neighbors = n_neighbors

    def p_values(self, X: ArrayLike) -> Floats:
        """Compute each class's one-sided p-value for each query.

        Parameters
        ----------
        X : array-like of shape (n_queries, n_features)
            The queries.

        Returns
        -------
        p_values : ndarray of shape (n_queries, n_classes)
            In the order of ``classes_``. Tiny ones underflow to 0; ``class_scores`` gives their logarithms.

        Examples
        --------
        >>> from nnlab import IBTClassifier
        >>> rule = IBTClassifier(neighbors="all").fit([[0], [1], [2], [7], [8], [9]], list("aaabbb"))
        >>> rule.p_values([[0]]).round(3)
        array([[0.025, 0.975]])
        """
        return np.exp(self.class_scores(X))

    def outliers(self, X: ArrayLike, alpha: float = 0.05) -> Bools:
        """Flag the queries that no class accepts when Benjamini-Hochberg runs over this batch.

        These are points that are ambiguous, not points that are far. The paper uses ``neighbors="all"``: at k = 3
        no p-value is small enough.

        Parameters
        ----------
        X : array-like of shape (n_queries, n_features)
            The queries.
        alpha : float, default=0.05
            The level of the procedure, above 0 and below 1.

        Returns
        -------
        is_outlier : ndarray of bool, of shape (n_queries,)
            A query's flag can depend on the other queries of the batch.

        Examples
        --------
        >>> from nnlab import IBTClassifier
        >>> rule = IBTClassifier(neighbors="all").fit([[0], [1], [2], [7], [8], [9]], list("aaabbb"))
        >>> rule.outliers([[0], [4.5], [1000]], alpha=0.1).tolist()
        [False, True, False]
        """
        alpha = _check_alpha(alpha)
        return least_alpha(self.p_values(X)).min(axis=1) > alpha

    def predict_accepted(self, X: ArrayLike, alpha: float = 0.05) -> NDArray[Any]:
        """Predict among the classes that accept each query when Benjamini-Hochberg runs over this batch.

        Parameters
        ----------
        X : array-like of shape (n_queries, n_features)
            The queries.
        alpha : float, default=0.05
            The level of the procedure, above 0 and below 1.

        Returns
        -------
        y : ndarray of object, of shape (n_queries,)
            The accepting class with the smallest p-value, or None for an outlier.

        Examples
        --------
        >>> from nnlab import IBTClassifier
        >>> rule = IBTClassifier(neighbors="all").fit([[0], [1], [2], [7], [8], [9]], list("aaabbb"))
        >>> rule.predict_accepted([[0], [4.5], [1000]], alpha=0.1).tolist()
        ['a', None, 'b']
        """
        alpha = _check_alpha(alpha)
        scores = self.class_scores(X)
        accepts = least_alpha(np.exp(scores)) <= alpha
        accepted_scores = np.where(accepts, scores, 1.0)  # 1 loses to every log p-value.
        winner = pick_winners(ScoreTable(accepted_scores), self.training_, self._query_features(X)).winner
        labels = self.classes_[winner].astype(object)
        labels[~accepts.any(axis=1)] = None
        return labels

    def _prepare(self) -> Search | None:
        checks.one_of("test", self.test, PARAMETERS["test"].choices)
        checks.one_of("neighbors", self.neighbors, PARAMETERS["neighbors"].choices)
        counts = self.training_.counts
        n_rows = len(self.training_.labels)
        # Classes × 2: the most distances that the class's sample and the rest's sample may hold.
        self._max_sample_sizes: Ints = np.column_stack([counts, n_rows - counts])
        if self.neighbors == "all" and self.test != "precedence":
            return None

        k = checks.neighbor_count(self.n_neighbors, n_rows)
        if self.test == "precedence":
            self._log_p_by_count = log_precedence(counts, k)
            return Search(k, per_class=False)
        if self.neighbors == "direct":
            return Search(k, per_class=False)

        self._max_sample_sizes = _proportional_sizes(self._max_sample_sizes, k)
        k_per_class = int(min(self._max_sample_sizes.max(), counts.max()))
        if k_per_class**2 * len(counts) >= SORTING_WORK_PER_ROW * n_rows:
            return None  # Unequal classes can ask for so many neighbours that sorting all distances is quicker.
        return Search(k_per_class, per_class=True)

    def score_table(self, features: Floats) -> ScoreTable:
        if self.search_ is None:
            return self.score_sorted(self.training_.sort_all(features))
        return super().score_table(features)

    def score_sorted(self, nearest: Nearest) -> ScoreTable:
        """Score queries from their sorted distances, which several tests can share.

        Parameters
        ----------
        nearest : Nearest
            What ``TrainingSet.sort_all`` gives.

        Returns
        -------
        table : ScoreTable
            Queries × classes.
        """
        log_p_values, _ = self._run_test(nearest)
        return ScoreTable(log_p_values)

    def score_neighborhood(self, neighborhood: Neighborhood) -> ScoreTable:
        assert self.search_ is not None
        if self.search_.per_class:
            return self.score_sorted(self._merge_classes(neighborhood))
        log_p_values, _ = self._run_test(neighborhood.nearest)
        # Ties are common here, and a vote ranks the classes by their nearest point without another search.
        nearness = vote(self.training_, neighborhood.nearest, [self.search_.k], weighted=False).nearness
        return ScoreTable(log_p_values, nearness)

    def bound_scores(self, tiles: Tiles) -> Bounds | None:
        if self.search_ is None or self.search_.per_class:
            return None
        return bounds_of_voters(self.training_, tiles, [self.search_.k])  # Any other class has p = 1.

    def bound_around(self, centres: Floats, radii: Floats) -> Bounds | None:
        if self.neighbors != "all" or len(self.training_.labels) < MIN_BOUNDED_ROWS:
            return None
        return BOUNDS_BY_TEST[self.test](self.training_, centres, radii)

    def _merge_classes(self, neighborhood: Neighborhood) -> Nearest:
        """From the neighbours of each class, one ascending list for each query."""
        k = neighborhood.nearest.rows.shape[1]
        n_queries = neighborhood.queries.shape[1]
        lane_order = np.lexsort((neighborhood.group, neighborhood.tile))  # By tile, and then by class.

        def side_by_side(values: NDArray[Any]) -> NDArray[Any]:
            by_lane = values.reshape(len(lane_order), neighborhood.queries_per_tile, k)[lane_order]
            by_tile_and_class = by_lane.reshape(-1, len(self.classes_), *by_lane.shape[1:])
            by_query_and_class = by_tile_and_class.swapaxes(1, 2)
            return by_query_and_class.reshape(n_queries, -1)

        distances = side_by_side(neighborhood.nearest.distances)
        rows = side_by_side(neighborhood.nearest.rows)
        n_found = np.minimum(self.training_.counts, k).sum()  # Short classes leave places at infinity.
        order = np.argsort(distances)[:, :n_found]
        return Nearest(np.take_along_axis(distances, order, axis=1), np.take_along_axis(rows, order, axis=1))

    def _run_test(self, nearest: Nearest) -> tuple[Floats, Floats]:
        """The log p-values and the statistics, each queries × classes."""
        labels = self.training_.labels.take(nearest.rows)
        n_queries = len(labels)
        n_classes = len(self.classes_)
        if self.test == "precedence":
            counts = np.zeros((n_queries, n_classes), np.int64)
            for labels_at_rank in labels.T:
                counts[np.arange(n_queries), labels_at_rank] += 1
            return self._log_p_by_count[np.arange(n_classes), counts], counts.astype(float)

        statistics = np.empty((n_queries, n_classes))
        sizes = np.empty((2, n_queries, n_classes), np.int64)
        every_test_takes_all = self.neighbors != "separate"
        if self.test == "ranksum" and every_test_takes_all:
            two_sample.rank_sum_statistics(nearest.distances, labels, statistics, sizes)
        else:
            test = _KERNEL_TESTS[self.test]
            two_sample.statistics(nearest.distances, labels, self._max_sample_sizes, test, statistics, sizes)
        class_sizes, rest_sizes = sizes
        return log_p(self.test, statistics, class_sizes, rest_sizes), statistics

    def _sorted_neighbors(self, features: Floats) -> Nearest:
        if self.search_ is None:
            return self.training_.sort_all(features)
        neighborhood = self.training_.search(features, self.search_)
        if self.search_.per_class:
            return self._merge_classes(neighborhood)
        return neighborhood.nearest

    def _explain_classes(self, features: Floats) -> list[ClassExplanation]:
        nearest = self._sorted_neighbors(features)
        log_p_values, statistics = self._run_test(nearest)
        # The tests do not care about the order of equal distances. An explanation lists the earlier row first.
        order = np.lexsort((nearest.rows[0], nearest.distances[0]))
        rows = nearest.rows[0, order]
        distances = nearest.distances[0, order]
        has_ranks = self.search_ is not None and not self.search_.per_class

        explanations = []
        for c, (max_own, max_rest) in enumerate(self._max_sample_sizes):
            is_own = self.training_.labels[rows] == c
            own = np.flatnonzero(is_own)[:max_own]
            rest = np.flatnonzero(~is_own)[:max_rest]
            score = float(log_p_values[0, c])
            details = TwoSampleDetails(
                statistic=float(statistics[0, c]),
                p=float(np.exp(score)),
                rest=rows[rest],
                rest_distances=distances[rest],
            )
            explanations.append(
                ClassExplanation(
                    neighbors=rows[own],
                    distances=distances[own],
                    terms=(Term(name="log p", value=score, rows=tuple(rows[own].tolist())),),
                    arithmetic=f"{self._describe_test(len(own), details)}: log {self.format_score(score)}",
                    ranks=own + 1 if has_ranks else None,
                    details=details,
                )
            )
        return explanations

    def _describe_test(self, n_own: int, details: TwoSampleDetails) -> str:
        if np.isnan(details.statistic):
            statistic = "no statistic"
        else:
            statistic = f"{_STATISTIC_NAMES[self.test]} = {format_number(details.statistic)}"
        return f"{n_own} against {len(details.rest)} distances, {statistic}"

    def format_score(self, score: float, digits: int = USUAL_DIGITS) -> str:
        if LOG_FLOOR < score < LEAST_FLOAT_LOG:
            p = Decimal(score).exp(Context(Emin=MIN_EMIN))
            return f"{p:.{digits}g}".replace("-", "−")
        return format_number(np.exp(score), digits)

    def _summary(self, explained: ClassExplanation) -> str:
        assert isinstance(explained.details, TwoSampleDetails)
        test = self._describe_test(len(explained.neighbors), explained.details)
        return f"{test}: p = {self.format_score(explained.score)}"
