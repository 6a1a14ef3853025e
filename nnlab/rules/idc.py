"""IDC: the query belongs where it changes the mean distances within and between the groups least."""

import numpy as np

from nnlab.arrays import Floats
from nnlab.kernels.threads import blocks, on_all_cores
from nnlab.rules.base import shares_search
from nnlab.rules.placement import PlacementRule
from nnlab.rules.scores import Bounds

ROUNDING = 1e-10  # The share by which a long sum may be off.


@shares_search
class IDCClassifier(PlacementRule):
    """Interpoint distance classification (IDC).

    For a class and the rest, BF = 2·(mean distance between the two) − (mean within one) − (mean within the other).
    A class scores |ΔBF| with the query in the class, less |ΔBF| with the query in the rest.

    Parameters
    ----------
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
    It is one of the rules compared in:

    He, Sheng, Liu and Zou (2019). Instance-Based Classification through Hypothesis Testing. arXiv:1901.00560

    Examples
    --------
    >>> from nnlab import IDCClassifier
    >>> IDCClassifier().fit([[0], [1], [5], [6]], ["a", "a", "b", "b"]).predict([[1], [5]]).tolist()
    ['a', 'b']
    """

    win_reason = "taking the query disturbs its separation from the rest least"
    term_names = ("|ΔBF|, query in the class", "|ΔBF|, query in the rest")

    def _prepare(self) -> None:
        training = self.training_
        n_rows = len(training.labels)
        rows_by_class = np.concatenate(training.members)
        self._columns_by_class = training.columns_of(rows_by_class)
        self._class_starts = np.cumsum(training.counts) - training.counts

        row_blocks = blocks(n_rows, item_bytes=8 * n_rows, item_work=training.scan_work)
        row_sums = np.concatenate(on_all_cores(lambda block: self._class_sums(training.features[block]), row_blocks))
        # Under mass, and for a zero vector under cosine, a point is not at distance 0 from itself.
        to_itself = training.fitted_metric.paired(training.features, training.features)
        row_sums[np.arange(n_rows), training.labels] -= to_itself

        # Classes × classes: the sum of the distances from one to the other. So each pair of rows counts twice.
        pair_sums = np.array([row_sums[rows].sum(axis=0) for rows in training.members])
        self._sum_within_class = np.diag(pair_sums) / 2
        self._sum_between = pair_sums.sum(axis=1) - np.diag(pair_sums)
        self._sum_within_rest = pair_sums.sum() / 2 - self._sum_between - self._sum_within_class

    def _class_sums(self, features: Floats) -> Floats:
        """Queries × classes: the sum of the distances to the class's points."""
        distances = self.training_.fitted_metric.distances(features, self._columns_by_class)
        return np.add.reduceat(distances, self._class_starts, axis=1)

    def _placements(self, features: Floats) -> tuple[Floats, Floats]:
        to_class, to_rest = self._sums(features)
        in_class, in_rest = self._changes(to_class, to_rest)
        return np.abs(in_class), np.abs(in_rest)

    def bound_around(self, centres: Floats, radii: Floats) -> Bounds:
        # Both changes are linear in the two sums, so they are extreme where one is least and the other greatest.
        to_class, to_rest = self._sums(centres)
        class_sizes = self.training_.counts
        class_slack = radii[:, None] * class_sizes + ROUNDING * to_class
        rest_slack = radii[:, None] * (class_sizes.sum() - class_sizes) + ROUNDING * (to_class + to_rest)
        one_end = np.array(self._changes(to_class - class_slack, to_rest + rest_slack))
        other_end = np.array(self._changes(to_class + class_slack, to_rest - rest_slack))
        most_in_class, most_in_rest = np.maximum(np.abs(one_end), np.abs(other_end))
        passes_zero = (one_end < 0) != (other_end < 0)
        least_in_class, least_in_rest = np.where(passes_zero, 0, np.minimum(np.abs(one_end), np.abs(other_end)))
        return least_in_class - most_in_rest, most_in_class - least_in_rest

    def _sums(self, features: Floats) -> tuple[Floats, Floats]:
        """Of the distances to each class, and to its rest."""
        to_class = self._class_sums(features)
        return to_class, to_class.sum(axis=1, keepdims=True) - to_class

    def _changes(self, to_class: Floats, to_rest: Floats) -> tuple[Floats, Floats]:
        """ΔBF with the query in each class, and with it in the rest."""
        class_sizes = self.training_.counts.astype(float)
        rest_sizes = class_sizes.sum() - class_sizes
        in_class = self._change_in_bf(to_class, to_rest, self._sum_within_class, m=class_sizes, n=rest_sizes)
        in_rest = self._change_in_bf(to_rest, to_class, self._sum_within_rest, m=rest_sizes, n=class_sizes)
        return in_class, in_rest

    def _change_in_bf(self, to_joined: Floats, to_others: Floats, sum_within: Floats, m: Floats, n: Floats) -> Floats:
        """ΔBF once the query joins a group of m points. The mean within the n others does not change.

        ``to_joined`` and ``to_others`` are the sums of the query's distances to the two groups.
        """
        n_pairs_before = np.maximum(m * (m - 1) / 2, 1)  # The mean within a single point is 0.
        n_pairs_after = (m + 1) * m / 2
        change_within = (sum_within + to_joined) / n_pairs_after - sum_within / n_pairs_before
        change_between = (self._sum_between + to_others) / ((m + 1) * n) - self._sum_between / (m * n)
        return 2 * change_between - change_within
