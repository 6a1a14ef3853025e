"""KNN, with the parameters that scikit-learn's has."""

from collections.abc import Callable, Sequence
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nnlab import checks
from nnlab.arrays import Floats
from nnlab.columns import Nominal
from nnlab.errors import InputError
from nnlab.kernels.threads import CORES
from nnlab.rules.base import shares_search
from nnlab.rules.explanation import USUAL_DIGITS, ClassExplanation
from nnlab.rules.scores import ScoreTable
from nnlab.rules.training import Neighborhood, Search
from nnlab.rules.votes import VotingRule


def _cores_for(n_jobs: int | None) -> int | None:
    """As in joblib, -1 means all cores and -2 all but one."""
    if n_jobs is None or n_jobs == -1:
        return None
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise InputError(f"n_jobs must be a whole number other than 0, not {n_jobs!r}.")
    return int(n_jobs) if n_jobs > 0 else max(CORES + 1 + n_jobs, 1)


def _inverse_distances(distances: Floats) -> Floats:
    with np.errstate(divide="ignore", over="ignore"):
        weights = 1 / distances
    is_on_a_point = np.isinf(weights[:, 0])
    weights[is_on_a_point] = np.isinf(weights[is_on_a_point])
    return weights


def _checked_weights(given: ArrayLike, shape: tuple[int, ...]) -> Floats:
    weights = np.asarray(given, dtype=float)
    if weights.shape != shape or not np.isfinite(weights).all() or weights.min() < 0 or not weights.any(axis=1).all():
        raise InputError("weights must give a finite number of at least 0 for each distance, and not 0 for all k.")
    return weights


@shares_search
class KNNClassifier(VotingRule):
    """The k nearest neighbours rule (KNN).

    Each of the k nearest training points casts one vote. A class scores minus its votes, so the most votes win.
    It takes the parameters of scikit-learn's ``KNeighborsClassifier``.

    Parameters
    ----------
    n_neighbors : int, default=5
        k, the number of points that vote. At most the number of training rows.
    weights : {"uniform", "distance"} or callable, default="uniform"
        What a vote counts: 1, or 1/d, or what the function makes of an array of distances. With ``"distance"``,
        neighbours at distance 0 count alone if there are any.
    metric : str, default="minkowski"
        The dissimilarity, such as ``"manhattan"`` or ``"mass"``. ``nnlab.rules.metrics.METRICS`` has them all.
        With ``"precomputed"``, each row of X holds the distances to the training rows.
    p : float, default=2
        The power, for the metrics that take one. The defaults give the Euclidean distance.
    nominal : sequence of int or str, default=None
        The columns that hold categories, by number or name. A DataFrame's text and categorical ones need no naming.
    n_jobs : int, default=None
        The most cores to use. None and -1 mean all.
    algorithm : str, default="auto"
        Ignored: the fastest search is always chosen, and all give the same result.
    leaf_size : int, default=30
        Ignored too.
    metric_params : None, default=None
        No metric here takes any.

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

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        weights: str | Callable[[Floats], ArrayLike] | None = "uniform",
        metric: str = "minkowski",
        p: float = 2,
        nominal: Nominal = None,
        n_jobs: int | None = None,
        algorithm: str = "auto",
        leaf_size: int = 30,
        metric_params: None = None,
    ) -> None:
        super().__init__(n_neighbors, metric=metric, p=p, nominal=nominal)
        self.weights = weights
        self.n_jobs = n_jobs
        self.algorithm = algorithm
        self.leaf_size = leaf_size
        self.metric_params = metric_params

    @property
    def kind(self) -> object:
        return type(self), self.weights

    @property
    def votes_are_equal(self) -> bool:
        """Whether each of the k nearest points has one vote."""
        return self.weights in ("uniform", None)

    def _prepare(self) -> Search:
        if self.weights is not None and not callable(self.weights):
            checks.one_of("weights", self.weights, ("uniform", "distance"))
        if self.metric_params:
            raise InputError("No metric here takes metric_params. Give the power as p, and scale the features first.")
        self._n_cores = _cores_for(self.n_jobs)
        return super()._prepare()

    def _vote_weights(self, distances: Floats) -> Floats:
        if callable(self.weights):
            return _checked_weights(self.weights(distances.copy()), distances.shape)
        return np.ones_like(distances) if self.votes_are_equal else _inverse_distances(distances)

    def score_each_k(self, neighborhood: Neighborhood, ks: Sequence[int]) -> ScoreTable:
        counted = super().score_each_k(neighborhood, ks)
        if self.votes_are_equal:
            return counted
        distances, rows = neighborhood.nearest
        n_classes = len(self.classes_)
        cells = n_classes * np.arange(len(rows))[:, None] + self.training_.labels[rows]  # Of queries × classes.
        votes = [
            np.bincount(cells[:, :k].ravel(), self._vote_weights(distances[:, :k]).ravel(), n_classes * len(rows))
            for k in ks
        ]
        return ScoreTable(-np.array(votes, dtype=float).reshape(-1, n_classes), counted.nearness)

    def format_score(self, score: float, digits: int = USUAL_DIGITS) -> str:
        return str(round(-score)) if self.votes_are_equal else super().format_score(score, digits)

    def _summary(self, explained: ClassExplanation) -> str:
        if not self.votes_are_equal:
            return super()._summary(explained)
        n_votes = len(explained.neighbors)
        return "1 vote" if n_votes == 1 else f"{n_votes} votes"

    def _reason_for_tie(self, best: ClassExplanation, tied: tuple[Any, ...]) -> str:
        if not self.votes_are_equal:
            return super()._reason_for_tie(best, tied)
        names = " and ".join(str(label) for label in tied)
        return (
            f"{names} tie, each with {len(best.neighbors)} of the {self.search_.k} nearest points. "
            f"Of those, the nearest is {best.label}, so the prediction is {best.label}."
        )

    def _reason_for_win(self, best: ClassExplanation, classes: tuple[ClassExplanation, ...]) -> str:
        if not self.votes_are_equal:
            return super()._reason_for_win(best, classes)
        k = self.search_.k
        n_votes = len(best.neighbors)
        if k == 1:
            return f"The nearest point is {best.label}, so the prediction is {best.label}."
        vote = f"{n_votes} of the {k} nearest points are {best.label} ({n_votes / k:.0%})"
        return f"{vote}, so the prediction is {best.label}."
