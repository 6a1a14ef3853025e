"""ANN, HC and their blends: each training point owns a sphere that reaches to its nearest point of another class.

As in the paper, r is a point's radius and s is its distance from the query.
"""

from collections.abc import Sequence

import numpy as np

from nnlab import checks
from nnlab.arrays import Floats, Ints
from nnlab.columns import Nominal
from nnlab.kernels import spheres
from nnlab.kernels.search import Correction
from nnlab.lazy import lazy_property
from nnlab.rules.base import Rule, shares_search
from nnlab.rules.details import SphereDetails
from nnlab.rules.explanation import ClassExplanation, Term, format_number
from nnlab.rules.scores import Bounds, ScoreTable, Tiles
from nnlab.rules.training import Neighborhood, Search

DAMPINGS = tuple(spheres.DAMPING_POWERS)
MAX_G_ON_LOGS = 10  # The radius is raised to the power −g/2, which could otherwise overflow.


class SphereRule(Rule):
    """A class scores the least corrected distance of its points. A subclass says how distances are corrected."""

    win_reason = "it owns the point with the smallest corrected distance"
    search_: Search
    radii_: Floats
    rivals_: Ints

    def _correction(self, r: Floats) -> Correction:
        """Check the parameters, and give each point's corrected distance as a line in s."""
        raise NotImplementedError

    def _arithmetic(self, s: str, r: str) -> str:
        """The corrected distance as a formula with these numbers in it."""
        raise NotImplementedError

    def _to_scores(self, corrected: Floats) -> Floats:
        """Any last step, which must keep the order of the corrected distances."""
        return corrected

    def _prepare(self) -> Search:
        self.radii_, self.rivals_ = self.training_.rivals
        return Search(1, per_class=True, correction=self._correction(self.radii_))

    def score_neighborhood(self, neighborhood: Neighborhood) -> ScoreTable:
        scores = self._to_scores(neighborhood.nearest.distances)
        return ScoreTable(neighborhood.table(scores, len(self.classes_)))

    def bound_scores(self, tiles: Tiles) -> Bounds:
        low, high = np.empty((2, len(tiles.radii), len(self.classes_)))
        spheres.bound_spheres(tiles.lanes, tiles.distance_bounds, low, high)
        return low, high

    def scores_if_left_out(self, rows: slice, next_radii: Floats) -> Floats:
        """Score some training rows, each as if the rule had been fitted without it.

        Parameters
        ----------
        rows : slice
            The training rows.
        next_radii : ndarray of shape (n_samples,)
            The radius that each sphere has without its rival. No other sphere changes.

        Returns
        -------
        scores : ndarray of shape (n_rows, n_classes)
            As from ``class_scores``.
        """
        training = self.training_
        neighborhood = training.search_others(rows, self.search_)
        least = neighborhood.table(neighborhood.nearest.distances, len(self.classes_))
        # A sphere that grows only comes nearer, so its old value does no harm.
        grown = np.flatnonzero((self.rivals_ >= rows.start) & (self.rivals_ < rows.stop))
        slope, offset = self._correction(next_radii).of(grown)
        cells = (self.rivals_[grown] - rows.start, training.labels[grown])
        np.minimum.at(least, cells, slope * self.radii_[grown] + offset)
        return self._to_scores(least)

    def corrected_distances(self, s: Floats, rows: Ints) -> Floats:
        """Correct the distances from some training rows. A class scores the least of its rows' results.

        Parameters
        ----------
        s : ndarray of shape (n_rows, n_queries)
            The distance from each of these rows to each query.
        rows : ndarray of int, of shape (n_rows,)
            The training rows.

        Returns
        -------
        corrected : ndarray of shape (n_rows, n_queries)
            In the units of ``class_scores``.
        """
        slope, offset = self.search_.correction.of(rows)
        return self._to_scores(slope[:, None] * s + offset[:, None])

    def _explain_classes(self, features: Floats) -> list[ClassExplanation]:
        training = self.training_
        nearest = training.search(features, self.search_).nearest
        best_rows = nearest.rows[:, 0]
        scores = self._to_scores(nearest.distances[:, 0])
        # The search gives corrected distances, so the plain ones are measured again.
        distances = training.fitted_metric.distances(features, training.columns_of(best_rows))[0]
        return [
            self._explain_sphere(row, s, score)
            for row, s, score in zip(best_rows.tolist(), distances.tolist(), scores.tolist(), strict=True)
        ]

    def _explain_sphere(self, row: int, s: float, score: float) -> ClassExplanation:
        r = float(self.radii_[row])
        term = Term(
            name="sphere",
            value=score,
            rows=(row,),
            distance=s,
            weight=self.search_.correction.slope[row],
            point=self.training_.mean_of([row]),
        )
        return ClassExplanation(
            neighbors=np.array([row]),
            distances=np.array([s]),
            terms=(term,),
            arithmetic=self._arithmetic(format_number(s), format_number(r)),
            details=SphereDetails(radius=r, rival=int(self.rivals_[row])),
        )


class SphereStack:
    """Several of our sphere rules on one training set. In each, a larger sphere is never the farther for it."""

    def __init__(self, rules: Sequence[SphereRule]) -> None:
        self.rules = rules
        self.training = rules[0].training_
        slopes, offsets = zip(*(rule.search_.correction for rule in rules), strict=True)
        self.lines = Correction(np.array(slopes).T.copy(), np.array(offsets).T.copy())  # Training rows × rules

    @lazy_property
    def _largest_first(self) -> tuple[Ints, Floats]:
        """The rows, and their columns."""
        rows = np.argsort(-self.rules[0].radii_)
        return rows, self.training.columns_of(rows)

    def bytes_per_query(self) -> int:
        """A distance to each row, and a score for each rule and class."""
        return 8 * (len(self.training.labels) + len(self.rules) * len(self.training.classes))

    def score_tables(self, features: Floats) -> ScoreTable:
        """One table for each rule, one under another, from one set of distances."""
        training = self.training
        rows, columns = self._largest_first
        s = training.fitted_metric.distances(features, columns)
        scores = np.empty((len(self.rules), len(s), len(training.classes)))
        spheres.class_minima(s, rows, training.labels, self.lines, scores)
        for rule, least in zip(self.rules, scores, strict=True):
            least[:] = rule._to_scores(least)
        return ScoreTable(scores.reshape(-1, len(training.classes)))


@shares_search
class AdaptiveNNClassifier(SphereRule):
    """The adaptive nearest neighbour rule (ANN).

    A class scores the least s/r of its points, where s is a point's distance from the query and r is its radius. So
    points deep inside their class reach far, and strays hardly reach at all.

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
    radii_ : ndarray of shape (n_samples,)
        Each training row's radius: the distance to its nearest point of another class.
    rivals_ : ndarray of shape (n_samples,)
        The training row that sets each radius.
    classes_ : ndarray of shape (n_classes,)
        The class labels, in ascending order.
    n_features_in_ : int
        The number of columns seen in ``fit``.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The names of those columns, if ``X`` was a DataFrame that named them all with strings.

    References
    ----------
    Wang, Neskovic and Cooper (2007).

    Orozco-Alzate, Baldo and Bicego (2019). Relation, Transition and Comparison Between the Adaptive Nearest
    Neighbor Rule and the Hypersphere Classifier. doi:10.1007/978-3-030-30642-7_13

    Examples
    --------
    >>> from nnlab import AdaptiveNNClassifier
    >>> rule = AdaptiveNNClassifier().fit([[0], [2], [6]], ["a", "b", "b"])
    >>> rule.radii_
    array([2., 2., 6.])
    >>> rule.class_scores([[3]])
    array([[1.5, 0.5]])
    """

    def _correction(self, r: Floats) -> Correction:
        return spheres.adaptive(r)

    def _arithmetic(self, s: str, r: str) -> str:
        return f"{s} / {r}"


@shares_search
class HypersphereClassifier(SphereRule):
    """The hypersphere classifier (HC).

    A class scores the least s − g·r/2 of its points, where s is a point's distance from the query and r is its
    radius. That is the distance to the surface of a sphere, and is negative inside it.

    Parameters
    ----------
    g : float, default=2
        How many halves of the radius are taken off, at least 0. At 0 the rule is 1-NN. At 1, under a true metric,
        the spheres of different classes never overlap.
    log_distances : bool, default=False
        Use log s and log r. At g = 2 the score is then the logarithm of ANN's. g may be at most 10.
    metric : str, default="minkowski"
        The dissimilarity, such as ``"manhattan"`` or ``"mass"``. ``nnlab.rules.metrics.METRICS`` has them all.
    p : float, default=2
        The power, for the metrics that take one. The defaults give the Euclidean distance.
    nominal : sequence of int or str, default=None
        The columns that hold categories, by number or name. A DataFrame's text and categorical ones need no naming.

    Attributes
    ----------
    radii_ : ndarray of shape (n_samples,)
        Each training row's radius: the distance to its nearest point of another class.
    rivals_ : ndarray of shape (n_samples,)
        The training row that sets each radius.
    classes_ : ndarray of shape (n_classes,)
        The class labels, in ascending order.
    n_features_in_ : int
        The number of columns seen in ``fit``.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The names of those columns, if ``X`` was a DataFrame that named them all with strings.

    References
    ----------
    Orozco-Alzate, Baldo and Bicego (2019). Relation, Transition and Comparison Between the Adaptive Nearest
    Neighbor Rule and the Hypersphere Classifier. doi:10.1007/978-3-030-30642-7_13

    Examples
    --------
    The point at 6 has the radius 6, so the query lies 3 inside its sphere.

    >>> from nnlab import HypersphereClassifier
    >>> HypersphereClassifier().fit([[0], [2], [6]], ["a", "b", "b"]).class_scores([[3]])
    array([[ 1., -3.]])
    """

    def __init__(
        self,
        g: float = 2,
        *,
        log_distances: bool = False,
        metric: str = "minkowski",
        p: float = 2,
        nominal: Nominal = None,
    ) -> None:
        super().__init__(metric=metric, p=p, nominal=nominal)
        self.g = g
        self.log_distances = log_distances

    def _correction(self, r: Floats) -> Correction:
        if self.log_distances:
            g = checks.number("g on log distances", self.g, low=0, high=MAX_G_ON_LOGS)
            return spheres.log_hypersphere(r, g)
        g = checks.number("g", self.g, low=0)
        return spheres.hypersphere(r, g)

    def _to_scores(self, corrected: Floats) -> Floats:
        if not self.log_distances:
            return corrected
        return np.log(np.maximum(corrected, np.finfo(float).tiny))  # A query on a point must score finitely.

    def _arithmetic(self, s: str, r: str) -> str:
        g = format_number(self.g)
        if self.log_distances:
            return f"log {s} − {g}·log {r}/2"
        return f"{s} − {g}·{r}/2"


@shares_search
class BlendClassifier(SphereRule):
    """The transition from the adaptive nearest neighbour rule (ANN) to the hypersphere classifier (HC).

    A class scores the least (1 − λ)·s/(r + δ) + λ·(s − r) of its points, where s is a point's distance from the
    query and r is its radius. This adds a ratio to a length, so the result depends on the unit of the data.

    Parameters
    ----------
    lam : float, default=0.2
        λ, from 0 (ANN) to 1 (HC).
    damping : {"sqrt", "linear", "square", "none"}, default="sqrt"
        Sets δ to √λ, λ, λ² or 0. It keeps tiny spheres from vanishing on the way.
    metric : str, default="minkowski"
        The dissimilarity, such as ``"manhattan"`` or ``"mass"``. ``nnlab.rules.metrics.METRICS`` has them all.
    p : float, default=2
        The power, for the metrics that take one. The defaults give the Euclidean distance.
    nominal : sequence of int or str, default=None
        The columns that hold categories, by number or name. A DataFrame's text and categorical ones need no naming.

    Attributes
    ----------
    radii_ : ndarray of shape (n_samples,)
        Each training row's radius: the distance to its nearest point of another class.
    rivals_ : ndarray of shape (n_samples,)
        The training row that sets each radius.
    classes_ : ndarray of shape (n_classes,)
        The class labels, in ascending order.
    n_features_in_ : int
        The number of columns seen in ``fit``.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The names of those columns, if ``X`` was a DataFrame that named them all with strings.

    References
    ----------
    Orozco-Alzate, Baldo and Bicego (2019). Relation, Transition and Comparison Between the Adaptive Nearest
    Neighbor Rule and the Hypersphere Classifier. doi:10.1007/978-3-030-30642-7_13

    Examples
    --------
    Class a scores 0.5·3/2 + 0.5·(3 − 2).

    >>> from nnlab import BlendClassifier
    >>> BlendClassifier(lam=0.5, damping="none").fit([[0], [2], [6]], ["a", "b", "b"]).class_scores([[3]])
    array([[ 1.25, -1.25]])
    """

    def __init__(
        self,
        lam: float = 0.2,
        damping: str = "sqrt",
        *,
        metric: str = "minkowski",
        p: float = 2,
        nominal: Nominal = None,
    ) -> None:
        super().__init__(metric=metric, p=p, nominal=nominal)
        self.lam = lam
        self.damping = damping

    def _correction(self, r: Floats) -> Correction:
        lam = checks.number("lam (λ)", self.lam, low=0, high=1)
        damping = checks.one_of("damping", self.damping, DAMPINGS)
        return spheres.blend(r, lam, damping)

    def _arithmetic(self, s: str, r: str) -> str:
        delta = format_number(spheres.damping_term(self.lam, self.damping))
        adaptive_part = f"{format_number(1 - self.lam)}·{s}/({r} + {delta})"
        hypersphere_part = f"{format_number(self.lam)}·({s} − {r})"
        return f"{adaptive_part} + {hypersphere_part}"
