"""ANN, HC and their blends: each training point owns a sphere that reaches to its nearest point of another class.

Source: *Relation, Transition and Comparison Between the Adaptive Nearest Neighbor Rule and the Hypersphere
Classifier*, doi:10.1007/978-3-030-30642-7_13.
"""

from collections.abc import Sequence

import numpy as np

from nnlab import checks
from nnlab.arrays import Floats
from nnlab.kernels import spheres
from nnlab.kernels.search import Correction
from nnlab.rules.base import Rule, ScoreTable, Tiles, shares_search
from nnlab.rules.details import SphereDetails
from nnlab.rules.explanation import ClassExplanation, Term, format_number
from nnlab.rules.training import Neighborhood, Search

DAMPINGS = tuple(spheres.DAMPING_POWERS)


class SphereRule(Rule):
    """A class scores the least corrected distance of its points.

    After ``fit``, ``radii_`` holds each training row's radius, and ``rivals_`` the row that sets it.
    """

    merit = "it owns the point with the smallest corrected distance"
    search_: Search

    def _correction(self, r: Floats) -> Correction:
        raise NotImplementedError

    def _arithmetic(self, s: str, r: str) -> str:
        raise NotImplementedError

    def _finish(self, corrected: Floats) -> Floats:
        return corrected

    def _prepare(self) -> Search:
        self.radii_, self.rivals_ = self.training_.rivals
        return Search(1, per_class=True, correction=self._correction(self.radii_))

    def score_neighborhood(self, neighborhood: Neighborhood) -> ScoreTable:
        return ScoreTable(neighborhood.table(self._finish(neighborhood.nearest.distances), len(self.classes_)))

    def bound_scores(self, tiles: Tiles) -> tuple[Floats, Floats]:
        low, high = np.empty((2, len(tiles.radii), len(self.classes_)))
        spheres.bound_spheres(tiles.lanes, tiles.reach, low, high)
        return low, high

    def score_distances(self, s: Floats) -> Floats:
        """From the distances training rows × queries, which several sphere rules can share."""
        minima = np.full((len(self.classes_), s.shape[1]), np.inf)
        spheres.class_minima(s, self.search_.correction, self.training_.labels, minima)
        return self._finish(minima).T

    def _explain_classes(self, features: Floats) -> list[ClassExplanation]:
        training = self.training_
        nearest = training.search(features, self.search_).nearest
        values, rows = nearest.distances[:, 0], nearest.rows[:, 0]
        distances = training.fitted_metric.distances(features, np.ascontiguousarray(training.coordinates[rows].T))[0]
        accounts = []
        for row, s, value in zip(rows.tolist(), distances.tolist(), self._finish(values).tolist(), strict=True):
            term = Term("sphere", value, (row,), s, self.search_.correction.slope[row], self._place([row]))
            details = SphereDetails(radius=float(self.radii_[row]), rival=int(self.rivals_[row]))
            arithmetic = self._arithmetic(format_number(s), format_number(self.radii_[row]))
            accounts.append(ClassExplanation(np.array([row]), np.array([s]), (term,), arithmetic, details=details))
        return accounts


@shares_search
class AdaptiveNNClassifier(SphereRule):
    """The adaptive nearest neighbour rule: the corrected distance is s / r.

    >>> AdaptiveNNClassifier().fit([[0], [2], [6]], list("abb")).class_scores([[3]])
    array([[1.5, 0.5]])
    """

    def _correction(self, r: Floats) -> Correction:
        return spheres.adaptive(r)

    def _arithmetic(self, s: str, r: str) -> str:
        return f"{s} / {r}"


@shares_search
class HypersphereClassifier(SphereRule):
    """The corrected distance is s − g·r/2. With ``log_distances`` s and r are logarithms, and g = 2 decides as ANN.

    >>> HypersphereClassifier().fit([[0], [2], [6]], list("abb")).class_scores([[3]])
    array([[ 1., -3.]])
    """

    def __init__(
        self,
        g: float = 2,
        *,
        log_distances: bool = False,
        metric: str = "minkowski",
        p: float = 2,
        nominal: Sequence[int] | None = None,
    ) -> None:
        super().__init__(metric=metric, p=p, nominal=nominal)
        self.g = g
        self.log_distances = log_distances

    def _correction(self, r: Floats) -> Correction:
        if self.log_distances:
            return spheres.log_hypersphere(r, checks.number("g on log distances", self.g, 0, 10))
        return spheres.hypersphere(r, checks.number("g", self.g, 0))

    def _finish(self, corrected: Floats) -> Floats:
        return np.log(np.maximum(corrected, np.finfo(float).tiny)) if self.log_distances else corrected

    def _arithmetic(self, s: str, r: str) -> str:
        log = "log " if self.log_distances else ""
        return f"{log}{s} − {format_number(self.g)}·{log}{r}/2"


@shares_search
class BlendClassifier(SphereRule):
    """The corrected distance is (1 − λ)·s/(r + δ) + λ·(s − r): ANN at λ = 0, and HC at λ = 1.

    δ is 0, λ, λ² or √λ for the dampings ``none``, ``linear``, ``square`` and ``sqrt``.

    >>> BlendClassifier(lam=0.5, damping="none").fit([[0], [2], [6]], list("abb")).class_scores([[3]])
    array([[ 1.25, -1.25]])
    """

    def __init__(
        self,
        lam: float = 0.2,
        damping: str = "sqrt",
        *,
        metric: str = "minkowski",
        p: float = 2,
        nominal: Sequence[int] | None = None,
    ) -> None:
        super().__init__(metric=metric, p=p, nominal=nominal)
        self.lam = lam
        self.damping = damping

    def _correction(self, r: Floats) -> Correction:
        return spheres.blend(
            r, checks.number("lam (λ)", self.lam, 0, 1), checks.one_of("damping", self.damping, DAMPINGS)
        )

    def _arithmetic(self, s: str, r: str) -> str:
        delta = spheres.damping_term(self.lam, self.damping)
        return (
            f"{format_number(1 - self.lam)}·{s}/({r} + {format_number(delta)}) + {format_number(self.lam)}·({s} − {r})"
        )
