"""TBC and IDC: place the query in the class, then in the rest, and see which a two-sample statistic prefers.

Source: the rules that *Instance-Based Classification through Hypothesis Testing* (arXiv:1901.00560) compares with.
"""

from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import numpy as np

from nnlab.arrays import Floats
from nnlab.kernels.decision import TOLERANCE
from nnlab.kernels.threads import blocks, on_all_cores, serial_blas
from nnlab.rules.base import Rule, ScoreTable, shares_search
from nnlab.rules.details import PlacementDetails
from nnlab.rules.explanation import ClassExplanation, Term, format_number

RANK_TOLERANCE = 1e-10  # A direction with less spread than this share of the largest has none.


class PlacementRule(Rule):
    names: ClassVar[tuple[str, str]]

    def _placements(self, features: Floats) -> tuple[Floats, Floats]:
        """Two tables queries × classes. The score is the first less the second."""
        raise NotImplementedError

    def score_table(self, features: Floats) -> ScoreTable:
        first, second = self._placements(features)
        difference = first - second
        return ScoreTable(np.where(np.abs(difference) <= TOLERANCE * np.maximum(first, second), 0.0, difference))

    def _explain_classes(self, features: Floats) -> list[ClassExplanation]:
        first, second = (table[0].tolist() for table in self._placements(features))
        return [
            ClassExplanation(
                np.empty(0, int),
                np.empty(0),
                (Term(self.names[0], a), Term(self.names[1], -b)),
                f"{format_number(a)} − {format_number(b)}",
                details=PlacementDetails(members=rows, mean=self._place(rows)),
            )
            for a, b, rows in zip(first, second, self.training_.members, strict=True)
        ]


class _Scatter(NamedTuple):
    """The pooled scatter of a class and its rest, as directions with spread and directions with none."""

    whitening: Floats
    flat: Floats
    largest: float


@shares_search
class TBCClassifier(PlacementRule):
    """A class scores Hotelling's T² with the query in the rest, less T² with the query in the class.

    >>> TBCClassifier().fit([[0], [1], [5], [6]], list("aabb")).predict([[2], [4]]).tolist()
    ['a', 'b']
    """

    averages = True
    merit = "taking the query sets it furthest apart from the rest"
    names = ("T², query in the rest", "T², query in the class")

    def __init__(self, *, nominal: Sequence[int] | None = None) -> None:
        super().__init__(nominal=nominal)

    def bytes_per_query(self) -> int:
        return 48 * self.training_.features.shape[1] + 32 * len(self.classes_)

    def _prepare(self) -> None:
        training = self.training_
        shifted = training.features - training.features[0]
        counts = training.counts[:, None]
        self._means = np.array([shifted[rows].mean(axis=0) for rows in training.members])
        self._rest_means = np.array(
            [np.average(np.delete(self._means, c, 0), 0, np.delete(training.counts, c)) for c in range(len(counts))]
        )
        # One triangular factor of the within-class scatter serves every class's rest.
        within = np.linalg.qr(shifted - self._means[training.labels], mode="r")
        self._scatters = []
        for c, rest_mean in enumerate(self._rest_means):
            between = np.delete((self._means - rest_mean) * np.sqrt(counts), c, axis=0)
            _, spread, directions = np.linalg.svd(np.vstack([within, between]))
            rank = int((spread > RANK_TOLERANCE * spread[0]).sum())
            self._scatters.append(_Scatter(directions[:rank].T / spread[:rank], directions[rank:].T, spread[0]))

    def _t_squared(self, scatter: _Scatter, step: Floats, gap: Floats, m: int, n: int) -> Floats:
        """T² once the query, ``step`` from the mean of m points, joins them; ``gap`` leads there from the n others.

        The scatter grows by m/(m + 1)·step·stepᵀ, so its pseudo-inverse follows by a rank-one update.
        """
        growth, gap = m / (m + 1), gap + step / (m + 1)
        e, d = step @ scatter.whitening, gap @ scatter.whitening
        ee, ed = _dots(e, e), _dots(e, d)
        along = np.divide(ed, ee, out=np.zeros_like(ee), where=ee > 0)
        across = d - along[:, None] * e  # Split so, the update subtracts nothing, and a far query stays exact.
        form = _dots(across, across) + along * ed / (1 + growth * ee)
        if scatter.flat.size:  # A step out of the span of the data adds a direction.
            out = step @ scatter.flat
            length = _dots(out, out)
            leaves = length > RANK_TOLERANCE**2 * np.maximum(scatter.largest**2, _dots(step, step))
            share = _dots(out, gap @ scatter.flat) / np.where(leaves, length, 1)
            left = d - share[:, None] * e
            form = np.where(leaves, _dots(left, left) + share**2 / growth, form)
        return (m + 1) * n / (m + n + 1) * (m + n - 1) * form

    def _placements(self, features: Floats) -> tuple[Floats, Floats]:
        shifted, n_rows = features - self.training_.features[0], len(self.training_.labels)
        in_rest, in_class = np.empty((2, len(features), len(self.classes_)))
        with serial_blas:
            for c, m in enumerate(self.training_.counts.tolist()):
                mean, rest, scatter = self._means[c], self._rest_means[c], self._scatters[c]
                in_class[:, c] = self._t_squared(scatter, shifted - mean, mean - rest, m, n_rows - m)
                in_rest[:, c] = self._t_squared(scatter, shifted - rest, rest - mean, n_rows - m, m)
        return in_rest, in_class


def _dots(a: Floats, b: Floats) -> Floats:
    return np.einsum("ij,ij->i", a, b)


@shares_search
class IDCClassifier(PlacementRule):
    """A class scores |ΔBF| with the query in the class, less |ΔBF| with the query in the rest.

    BF = 2·(mean distance between the two) − (mean within one) − (mean within the other).

    >>> IDCClassifier().fit([[0], [1], [5], [6]], list("aabb")).predict([[1], [5]]).tolist()
    ['a', 'b']
    """

    merit = "taking the query disturbs its separation from the rest least"
    names = ("|ΔBF|, query in the class", "|ΔBF|, query in the rest")

    def _class_sums(self, features: Floats) -> Floats:
        """Queries × classes: the sum of the distances to the class's points."""
        return np.add.reduceat(self.training_.fitted_metric.distances(features, self._columns), self._starts, axis=1)

    def _prepare(self) -> None:
        training = self.training_
        self._columns = np.ascontiguousarray(training.coordinates[np.concatenate(training.members)].T)
        self._starts = np.cumsum(training.counts) - training.counts
        cuts = blocks(len(training.labels), 8 * len(training.labels))
        sums = np.concatenate(on_all_cores(lambda cut: self._class_sums(training.features[cut]), cuts))
        # Under mass, and for a zero vector under cosine, a point is not at distance 0 from itself.
        sums[np.arange(len(sums)), training.labels] -= training.fitted_metric.paired(
            training.features, training.features
        )
        pairs = np.array([sums[rows].sum(axis=0) for rows in training.members])
        self._within = np.diag(pairs) / 2
        self._between = pairs.sum(axis=1) - np.diag(pairs)
        self._within_rest = pairs.sum() / 2 - self._between - self._within

    def _change(self, to_joined: Floats, to_other: Floats, within: Floats, m: Floats, n: Floats) -> Floats:
        """|ΔBF| once the query joins m points whose distances sum to ``within``. The other n keep their mean."""
        between = (self._between + to_other) / ((m + 1) * n) - self._between / (m * n)
        inside = (within + to_joined) / ((m + 1) * m / 2) - within / np.maximum(m * (m - 1) / 2, 1)
        return np.abs(2 * between - inside)

    def _placements(self, features: Floats) -> tuple[Floats, Floats]:
        to_class = self._class_sums(features)
        to_rest = to_class.sum(axis=1, keepdims=True) - to_class
        m = self.training_.counts.astype(float)
        n = m.sum() - m
        return self._change(to_class, to_rest, self._within, m, n), self._change(
            to_rest, to_class, self._within_rest, n, m
        )
