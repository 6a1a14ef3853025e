"""What every rule shares: the scikit-learn interface, and the way from a table of scores to a prediction."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, ClassVar, NamedTuple, Self, TypeGuard, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from nnlab.arrays import Bools, Floats, Ints
from nnlab.errors import InputError, checking_input
from nnlab.kernels.decision import TOLERANCE, decide
from nnlab.kernels.threads import blocks, on_all_cores
from nnlab.kernels.tiles import DistanceBounds, Lanes
from nnlab.rules.explanation import ClassExplanation, Explanation, format_number
from nnlab.rules.fitted_metric import FittedMetric, array_options
from nnlab.rules.training import Neighborhood, Search, TrainingSet

Result = TypeVar("Result")
RuleClass = TypeVar("RuleClass", bound=type)
UNRANKED = np.empty((0, 0), np.int32)


class ScoreTable(NamedTuple):
    """Queries × classes. ``nearness`` orders the classes by their nearest point, if the search happened to show it."""

    scores: Floats
    nearness: Ints = UNRANKED


class Decision(NamedTuple):
    winner: Ints
    tied: Bools


class Tiles(NamedTuple):
    """Parts of a map, each within ``radii`` of its centre, and the training points that still matter there."""

    centres: Floats
    radii: Floats
    lanes: Lanes
    reach: DistanceBounds


def _is_plain(X: object) -> TypeGuard[Floats]:
    """Such rows can skip scikit-learn's conversions, which take longer than a small prediction."""
    return type(X) is np.ndarray and X.ndim == 2 and X.size > 0 and X.dtype == np.float64


SHARING_RULES: set[type] = set()


def shares_search(rule_class: RuleClass) -> RuleClass:
    """Lets experiments and the app take a shortcut: several rules then use one training set and one search.

    The shortcut skips ``fit`` and ``predict``, so it is for classes that override neither. It is not inherited.
    """
    SHARING_RULES.add(rule_class)
    return rule_class


@cache
def _parameter_names(rule_class: type) -> list[str]:
    return [name for name in inspect.signature(rule_class).parameters if name != "nominal"]


def judge(table: ScoreTable, training: TrainingSet, features: Floats) -> Decision:
    """The smallest score wins; of equal ones, that of the class with the nearest training point."""
    decision = Decision(np.empty(len(table.scores), np.int32), np.empty(len(table.scores), np.bool_))
    decide(table.scores, table.nearness, *decision)
    if not len(table.nearness) and decision.tied.any():
        ties = np.flatnonzero(decision.tied)
        nearness = training.nearness(np.ascontiguousarray(features[ties % len(features)]))
        decision.winner[ties] = judge(ScoreTable(table.scores[ties], nearness), training, features).winner
    return decision


class Rule(ClassifierMixin, BaseEstimator):
    """A rule states the neighbours it needs in ``_prepare``, scores them in ``score_neighborhood``, and lays its
    work open in ``_accounts``. One that needs all training points overrides ``score_table`` instead.
    """

    averages: ClassVar[bool] = False
    leaf_size: ClassVar[int] = 4  # The side of the tiles in which a map stops pruning and scores each pixel.
    merit: ClassVar[str] = "it has the smallest score"
    training_: TrainingSet
    search_: Search | None
    _fitted_parameters: list[Any] | None

    def __init__(self, *, metric: str = "minkowski", p: float = 2, nominal: Sequence[int] | None = None) -> None:
        self.metric = metric
        self.p = p
        self.nominal = nominal

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Keep the training rows. Features are used as they are: scale them first if their units differ."""
        labels: Ints
        if _is_plain(X) and type(y) is np.ndarray and y.shape == X.shape[:1] and y.dtype.kind in "iuU":
            rows, (classes, labels) = X.copy(), np.unique(y, return_inverse=True)
            self.__dict__.pop("feature_names_in_", None)
        else:
            rows, classes, labels = self._checked_rows(X, y)
        return self._learn(rows, classes, labels)

    def _checked_rows(self, X: ArrayLike, y: ArrayLike) -> tuple[NDArray[Any], NDArray[Any], Ints]:
        """The rows, the classes, and the number of each row's class."""
        with checking_input():
            rows, targets = validate_data(self, X, y, copy=True, order="C", **array_options(self.nominal))
        labels, classes = pd.factorize(targets, sort=True)
        if labels.min() < 0:
            raise InputError("y contains missing labels. Leave those rows out.")
        classes = classes.astype(targets.dtype)
        with checking_input():
            # Each class twice: scikit-learn warns of labels that are mostly unique, which a tiny example's are.
            check_classification_targets(classes.repeat(2))
        return rows, classes, labels

    def _learn(self, rows: NDArray[Any], classes: NDArray[Any], labels: Ints) -> Self:
        fitted_metric = FittedMetric(rows, self.metric, self.p, self.nominal, self.averages)
        return self.adopt(TrainingSet(rows, classes, labels, fitted_metric))

    def adopt(self, training: TrainingSet) -> Self:
        """Fit on a training set that another rule with this metric has prepared, sharing its indexes and radii."""
        self.training_, self.classes_, self.n_features_in_ = training, training.classes, training.X.shape[1]
        self._fitted_parameters = None  # Stays so if a parameter is refused.
        self.search_ = self._prepare()
        self._fitted_parameters = self._parameters()
        return self

    def _parameters(self) -> list[Any]:
        rule_class: type = type(self)
        nominal = [] if self.nominal is None else list(self.nominal)
        return [getattr(self, name) for name in _parameter_names(rule_class)] + nominal

    def follow_parameters(self) -> None:
        """Apply any parameter that was changed after ``fit``, so that no result mixes old and new values."""
        if not hasattr(self, "training_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        if self._parameters() != self._fitted_parameters:
            self._learn(self.training_.X, self.training_.classes, self.training_.labels)

    def class_scores(self, X: ArrayLike) -> Floats:
        """Queries × ``classes_``. The smallest score wins."""
        return np.concatenate(self._in_blocks(lambda block: self.score_table(block).scores, self._features(X)))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The class with the smallest score; of tied ones, that which owns the nearest training point."""
        winner = self.decide(self._features(X)).winner
        return self.classes_[winner]

    def explain(self, q: ArrayLike) -> Explanation:
        """Each class's neighbours, terms and score for one query, the winner, and any tie."""
        row: Any = q.to_frame().T.infer_objects() if isinstance(q, pd.Series) else q
        if np.ndim(row) == 1:
            with checking_input():
                row = np.array([row], dtype=array_options(self.nominal)["dtype"] or object)
        features = self._features(row)
        if len(features) != 1:
            raise InputError(f"explain takes one query, not {len(features)}.")
        table = self.score_table(features)
        scores, (winner, tied) = table.scores[0], judge(table, self.training_, features)
        labels = self.classes_.tolist()
        accounts = tuple(
            replace(account, label=label, score=score)
            for account, label, score in zip(self._explain_classes(features), labels, scores.tolist(), strict=True)
        )
        equal = np.flatnonzero(scores - scores.min() <= TOLERANCE * abs(scores.min()))
        ties = tuple(labels[c] for c in equal) if tied[0] else ()
        return Explanation(
            self, np.asarray(row)[0], accounts, labels[winner[0]], ties, self._why(accounts, winner[0], ties)
        )

    def decide(self, features: Floats) -> Decision:
        parts = self._in_blocks(lambda block: judge(self.score_table(block), self.training_, block), features)
        return Decision(*map(np.concatenate, zip(*parts, strict=True)))

    def score_table(self, features: Floats) -> ScoreTable:
        assert self.search_ is not None
        return self.score_neighborhood(self.training_.search(features, self.search_))

    def score_neighborhood(self, neighborhood: Neighborhood) -> ScoreTable:
        raise NotImplementedError

    def bound_scores(self, tiles: Tiles) -> tuple[Floats, Floats] | None:
        """The least and greatest score of each class in each tile, if known. A map fills a tile that they decide."""
        return None

    def bytes_per_query(self) -> int:
        """The working memory that scoring takes, by which queries are cut into blocks."""
        n_classes, (n_rows, n_coordinates) = len(self.classes_), self.training_.coordinates.shape
        if self.search_ is None:
            return 24 * n_rows + 8 * n_coordinates
        return 24 * self.search_.k * (n_classes if self.search_.per_class else 1) + 12 * n_classes + 4 * n_coordinates

    def _prepare(self) -> Search | None:
        """Check the parameters against ``training_``, and say which neighbours are needed."""
        raise NotImplementedError

    def _explain_classes(self, features: Floats) -> list[ClassExplanation]:
        raise NotImplementedError

    def _features(self, X: ArrayLike) -> Floats:
        self.follow_parameters()
        if _is_plain(X) and X.shape[1] == self.n_features_in_ and not hasattr(self, "feature_names_in_"):
            return self.training_.fitted_metric.features(X)
        with checking_input():
            rows = validate_data(self, X, reset=False, **array_options(self.nominal))
        return self.training_.fitted_metric.features(rows)

    def _in_blocks(self, work: Callable[[Floats], Result], features: Floats) -> list[Result]:
        cuts = blocks(len(features), self.bytes_per_query(), self.training_.coordinates.size)
        return on_all_cores(lambda cut: work(features[cut]), cuts)

    def _place(self, rows: Sequence[int] | Ints) -> Floats:
        """The mean of these training rows, in the columns of X."""
        values = self.training_.X[list(rows)]
        if self.training_.fitted_metric.nominal:
            values = values.astype(object)
            values[:, self.training_.fitted_metric.nominal] = np.nan
        return values.astype(float).sum(axis=0) / len(values)

    def _why(self, accounts: tuple[ClassExplanation, ...], winner: int, ties: tuple[Any, ...]) -> str:
        best = accounts[winner]
        if ties:
            names = " and ".join(f"“{label}”" for label in ties)
            return f"{names} tie at {format_number(best.score)}; “{best.label}” wins because it owns the nearest point."
        rival = min((account for account in accounts if account is not best), key=lambda account: account.score)
        digits = next((n for n in range(3, 14) if format_number(best.score, n) != format_number(rival.score, n)), 14)
        scores = f"{format_number(best.score, digits)} against {format_number(rival.score, digits)} for “{rival.label}”"
        return f"“{best.label}” wins because {self.merit}: {scores}."
