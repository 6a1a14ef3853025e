"""TBC: the query belongs where it leaves the class and the rest furthest apart, by Hotelling's T²."""

from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats
from nnlab.columns import Nominal
from nnlab.kernels.threads import serial_blas
from nnlab.rules.base import shares_search
from nnlab.rules.placement import PlacementRule

RANK_TOLERANCE = 1e-10  # A direction with less spread than this share of the largest has none.


class _Scatter(NamedTuple):
    """The pooled scatter matrix of a class and its rest, as directions with spread and directions with none."""

    whitening: Floats  # Features × directions, each divided by its spread.
    flat_directions: Floats  # Features × directions
    largest_spread: float

    @classmethod
    def of(cls, deviations: Floats) -> _Scatter:
        """The scatter matrix deviationsᵀ·deviations."""
        _, spreads, directions = np.linalg.svd(deviations)
        rank = int((spreads > RANK_TOLERANCE * spreads[0]).sum())
        return cls(
            whitening=directions[:rank].T / spreads[:rank],
            flat_directions=directions[rank:].T,
            largest_spread=spreads[0],
        )


def _row_dots(a: Floats, b: Floats) -> Floats:
    return np.einsum("ij,ij->i", a, b)


def _t_squared(scatter: _Scatter, step: Floats, gap: Floats, m: int, n: int) -> Floats:
    """T² between a group of m points that the query has joined and the n other points.

    ``step`` leads from the group's mean to each query, and ``gap`` from the others' mean to the group's. Joining adds
    m/(m + 1)·step·stepᵀ to the scatter, so its pseudo-inverse follows by a rank-one update.
    """
    growth = m / (m + 1)
    new_gap = gap + step / (m + 1)
    white_step = step @ scatter.whitening
    white_gap = new_gap @ scatter.whitening

    # The gap is split along and across the step. The update then subtracts nothing, and a far query stays exact.
    step_squared = _row_dots(white_step, white_step)
    step_dot_gap = _row_dots(white_step, white_gap)
    along = np.divide(step_dot_gap, step_squared, out=np.zeros_like(step_squared), where=step_squared > 0)
    across = white_gap - along[:, None] * white_step
    gap_squared = _row_dots(across, across) + along * step_dot_gap / (1 + growth * step_squared)

    if scatter.flat_directions.size:  # A step out of the span of the data adds a direction.
        flat_step = step @ scatter.flat_directions
        flat_gap = new_gap @ scatter.flat_directions
        flat_step_squared = _row_dots(flat_step, flat_step)
        negligible = RANK_TOLERANCE**2 * np.maximum(scatter.largest_spread**2, _row_dots(step, step))
        leaves_span = flat_step_squared > negligible
        n_steps = _row_dots(flat_step, flat_gap) / np.where(leaves_span, flat_step_squared, 1)
        remainder = white_gap - n_steps[:, None] * white_step
        with_new_direction = _row_dots(remainder, remainder) + n_steps**2 / growth
        gap_squared = np.where(leaves_span, with_new_direction, gap_squared)

    size_factor = (m + 1) * n / (m + n + 1)
    degrees_of_freedom = m + n - 1
    return size_factor * degrees_of_freedom * gap_squared


@shares_search
class TBCClassifier(PlacementRule):
    """Testing-based classification (TBC), with Hotelling's two-sample T².

    A class scores T² with the query in the rest, less T² with the query in the class. The rest is all other classes.
    The covariance is pooled, and a singular one takes the pseudo-inverse. The rule uses no metric.

    Parameters
    ----------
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
    >>> from nnlab import TBCClassifier
    >>> TBCClassifier().fit([[0], [1], [5], [6]], ["a", "a", "b", "b"]).predict([[2], [4]]).tolist()
    ['a', 'b']
    """

    averages = True
    win_reason = "taking the query sets it furthest apart from the rest"
    term_names = ("T², query in the rest", "T², query in the class")

    def __init__(self, *, nominal: Nominal = None) -> None:
        super().__init__(nominal=nominal)

    def bytes_per_query(self) -> int:
        n_numbers = 6 * self.training_.features.shape[1] + 4 * len(self.classes_)  # Six vectors and four tables.
        return 8 * n_numbers

    def _prepare(self) -> None:
        training = self.training_
        shifted = training.features - training.features[0]  # A large common offset would cost digits.
        self._means = np.array([shifted[rows].mean(axis=0) for rows in training.members])
        # One triangular factor of the scatter within the classes serves every class and its rest.
        within_classes = np.linalg.qr(shifted - self._means[training.labels], mode="r")

        self._rest_means = []
        self._scatters = []
        for c in range(len(training.classes)):
            other_means = np.delete(self._means, c, axis=0)
            other_counts = np.delete(training.counts, c)
            rest_mean = np.average(other_means, axis=0, weights=other_counts)
            between_other_classes = (other_means - rest_mean) * np.sqrt(other_counts)[:, None]
            self._rest_means.append(rest_mean)
            self._scatters.append(_Scatter.of(np.vstack([within_classes, between_other_classes])))

    def _placements(self, features: Floats) -> tuple[Floats, Floats]:
        queries = features - self.training_.features[0]
        n_rows = len(self.training_.labels)
        in_rest, in_class = np.empty((2, len(features), len(self.classes_)))
        with serial_blas:
            for c, class_size in enumerate(self.training_.counts.tolist()):
                rest_size = n_rows - class_size
                mean = self._means[c]
                rest_mean = self._rest_means[c]
                scatter = self._scatters[c]
                in_class[:, c] = _t_squared(scatter, queries - mean, mean - rest_mean, m=class_size, n=rest_size)
                in_rest[:, c] = _t_squared(scatter, queries - rest_mean, rest_mean - mean, m=rest_size, n=class_size)
        return in_rest, in_class
