"""What every rule shares: the scikit-learn interface, and the way from a query to a prediction or an explanation."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, ClassVar, Self, TypeGuard, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from nnlab.arrays import Floats, Ints
from nnlab.errors import InputError, checking_input
from nnlab.kernels.decision import TOLERANCE
from nnlab.kernels.threads import blocks, on_all_cores
from nnlab.rules.explanation import USUAL_DIGITS, ClassExplanation, Explanation, format_apart, format_number
from nnlab.rules.fitted_metric import FittedMetric, array_options
from nnlab.rules.scores import Decision, ScoreTable, Tiles, pick_winners
from nnlab.rules.training import Neighborhood, Search, TrainingSet

Result = TypeVar("Result")
RuleClass = TypeVar("RuleClass", bound=type)

BYTES_PER_NEIGHBOR = 24  # A distance and a row number, and the copies that scoring makes of them.
BYTES_PER_SCORE = 12  # A score and a rank that breaks ties.

SHARING_RULES: set[type] = set()


def shares_search(rule_class: RuleClass) -> RuleClass:
    """Let experiments and the app take a shortcut: several rules then use one training set and one search.

    The shortcut skips ``fit`` and ``predict``, so it is for classes that override neither. It is not inherited.
    """
    SHARING_RULES.add(rule_class)
    return rule_class


def _is_float_matrix(X: object) -> TypeGuard[Floats]:
    """Such rows can skip scikit-learn's conversions, which take longer than a small prediction."""
    return type(X) is np.ndarray and X.ndim == 2 and X.size > 0 and X.dtype == np.float64


def _is_label_vector(y: object, n_rows: int) -> TypeGuard[NDArray[Any]]:
    """An array of whole numbers or strings, one for each row, in which no label can be missing."""
    return type(y) is np.ndarray and y.shape == (n_rows,) and y.dtype.kind in "iuU"


@cache
def _parameter_names(rule_class: type) -> list[str]:
    return [name for name in inspect.signature(rule_class).parameters if name != "nominal"]


class Rule(ClassifierMixin, BaseEstimator):
    """The base of all rules. A rule gives a query one score per class, and the smallest score wins.

    A new family of rules writes three methods:

    1. ``_prepare`` checks the parameters and says which neighbours are needed.
    2. ``score_neighborhood`` turns those neighbours into scores. A rule that needs all training points returns
       None from ``_prepare`` and overrides ``score_table`` instead.
    3. ``_explain_classes`` shows the work for one query.

    Predictions, maps and experiments follow from these. ``bound_scores`` is optional, and only makes maps faster.

    Parameters
    ----------
    metric : str, default="minkowski"
        The dissimilarity, such as ``"manhattan"`` or ``"mass"``. ``nnlab.rules.metrics.METRICS`` has them all.
    p : float, default=2
        The power, for the metrics that take one. The defaults give the Euclidean distance.
    nominal : sequence of int, default=None
        The columns that hold categories, as codes or as text.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The class labels, in ascending order.
    n_features_in_ : int
        The number of columns seen in ``fit``.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The names of those columns, if ``X`` was a DataFrame that named them all with strings.
    training_ : TrainingSet
        The training rows under the metric, with their search indexes.
    search_ : Search or None
        The neighbours that the rule needs. None means all training points.
    """

    averages: ClassVar[bool] = False  # Whether the rule averages points, and so needs nominal columns one-hot.
    leaf_size: ClassVar[int] = 4  # The side of the tiles in which a map stops pruning and scores each pixel.
    win_reason: ClassVar[str] = "it has the smallest score"  # Completes "“A” wins because …".

    classes_: NDArray[Any]
    n_features_in_: int
    training_: TrainingSet
    search_: Search | None
    _fitted_parameters: list[Any] | None

    def __init__(self, *, metric: str = "minkowski", p: float = 2, nominal: Sequence[int] | None = None) -> None:
        self.metric = metric
        self.p = p
        self.nominal = nominal

    # What a user calls.

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Keep the training rows, and check the parameters against them.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            The training rows. They are used as they are, so scale them first if their units differ.
        y : array-like of shape (n_samples,)
            The class labels, of at least two classes.

        Returns
        -------
        self : Rule
            The fitted rule.

        Raises
        ------
        InputError
            If a value or a label is missing, there is only one class, or a parameter is not allowed.

        Examples
        --------
        >>> from nnlab import KNNClassifier
        >>> KNNClassifier(n_neighbors=1).fit([[0], [3]], ["zebra", "ant"]).classes_.tolist()
        ['ant', 'zebra']
        """
        labels: Ints
        if _is_float_matrix(X) and _is_label_vector(y, len(X)):
            rows = X.copy()
            classes, labels = np.unique(y, return_inverse=True)
            self.__dict__.pop("feature_names_in_", None)  # From an earlier fit on a DataFrame.
        else:
            rows, classes, labels = self._check_training_rows(X, y)
        return self._fit_checked(rows, classes, labels)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Predict the class with the smallest score. Of tied classes, the one with the nearest training point wins.

        Parameters
        ----------
        X : array-like of shape (n_queries, n_features)
            The queries.

        Returns
        -------
        y : ndarray of shape (n_queries,)
            A label from ``classes_`` for each query.

        Examples
        --------
        Each class has one vote here, so the nearer point decides.

        >>> from nnlab import KNNClassifier
        >>> KNNClassifier(n_neighbors=2).fit([[0], [3]], ["zebra", "ant"]).predict([[1], [2]]).tolist()
        ['zebra', 'ant']
        """
        winner = self.decide(self._query_features(X)).winner
        return self.classes_[winner]

    def class_scores(self, X: ArrayLike) -> Floats:
        """Compute each class's score for each query. The smallest score wins.

        Parameters
        ----------
        X : array-like of shape (n_queries, n_features)
            The queries.

        Returns
        -------
        scores : ndarray of shape (n_queries, n_classes)
            The scores, with the classes in the order of ``classes_``.

        Examples
        --------
        >>> from nnlab import PNNClassifier
        >>> PNNClassifier(n_neighbors=1).fit([[0], [3]], ["a", "b"]).class_scores([[1]])
        array([[1., 2.]])
        """
        features = self._query_features(X)
        score_blocks = self._in_blocks(lambda block: self.score_table(block).scores, features)
        return np.concatenate(score_blocks)

    def explain(self, q: ArrayLike) -> Explanation:
        """Show how the rule decides one query.

        Parameters
        ----------
        q : array-like of shape (n_features,) or (1, n_features)
            The query. It may be a row of a DataFrame.

        Returns
        -------
        explanation : Explanation
            Each class's neighbours, terms and score, the winner, and any tie.

        Examples
        --------
        >>> from nnlab import PNNClassifier
        >>> rule = PNNClassifier(n_neighbors=2).fit([[1], [2], [-3], [-4]], ["a", "a", "b", "b"])
        >>> [explained.arithmetic for explained in rule.explain([0]).classes]
        ['1/1 + 2/2', '3/1 + 4/2']
        """
        row = self._as_one_row(q)
        features = self._query_features(row)
        if len(features) != 1:
            raise InputError(f"explain takes one query, not {len(features)}.")

        table = self.score_table(features)
        decision = pick_winners(table, self.training_, features)
        scores = table.scores[0]
        labels = self.classes_.tolist()
        scored = [
            replace(explained, label=label, score=score)
            for explained, label, score in zip(self._explain_classes(features), labels, scores.tolist(), strict=True)
        ]
        classes = tuple(replace(explained, summary=self._summary(explained)) for explained in scored)
        best = classes[decision.winner[0]]

        if decision.tied[0]:
            is_tied = scores - scores.min() <= TOLERANCE * abs(scores.min())
            tied = tuple(labels[c] for c in np.flatnonzero(is_tied))
            reason = self._reason_for_tie(best, tied)
        else:
            tied = ()
            reason = self._reason_for_win(best, classes)
        query = np.asarray(row)[0]
        return Explanation(rule=self, query=query, classes=classes, winner=best.label, tied=tied, reason=reason)

    # What a family of rules writes.

    def _prepare(self) -> Search | None:
        """Check the parameters against ``training_``, and say which neighbours are needed."""
        raise NotImplementedError

    def score_neighborhood(self, neighborhood: Neighborhood) -> ScoreTable:
        """Turn the neighbours of some queries into scores. Predictions and maps both call this.

        Parameters
        ----------
        neighborhood : Neighborhood
            The neighbours that ``search_`` asks for.

        Returns
        -------
        table : ScoreTable
            Queries × classes.
        """
        raise NotImplementedError

    def _explain_classes(self, features: Floats) -> list[ClassExplanation]:
        """For one query, how each class comes to its score. ``explain`` fills in the labels and the scores."""
        raise NotImplementedError

    def score_table(self, features: Floats) -> ScoreTable:
        """Score one block of queries, on this thread.

        Parameters
        ----------
        features : ndarray of shape (n_queries, n_encoded_features)
            The queries, as ``FittedMetric.features`` gives them.

        Returns
        -------
        table : ScoreTable
            Queries × classes.
        """
        assert self.search_ is not None
        return self.score_neighborhood(self.training_.search(features, self.search_))

    def bound_scores(self, tiles: Tiles) -> tuple[Floats, Floats] | None:
        """Bound each class's score over whole tiles of a map. The map fills a tile that only one class can win.

        Parameters
        ----------
        tiles : Tiles
            The tiles, with the training points that can be neighbours in each.

        Returns
        -------
        bounds : tuple of two ndarrays of shape (n_tiles, n_classes), or None
            The least and the greatest score. None means that the rule knows no bounds.
        """
        return None

    def bytes_per_query(self) -> int:
        """Estimate the working memory that scoring takes, by which queries are cut into blocks.

        Returns
        -------
        n_bytes : int
            The bytes for one query.
        """
        n_classes = len(self.classes_)
        n_rows, n_coordinates = self.training_.coordinates.shape
        if self.search_ is None:
            return BYTES_PER_NEIGHBOR * n_rows + 8 * n_coordinates  # The query in float64.
        n_neighbors = self.search_.k * n_classes if self.search_.per_class else self.search_.k
        return BYTES_PER_NEIGHBOR * n_neighbors + BYTES_PER_SCORE * n_classes + 4 * n_coordinates  # In float32.

    # How an explanation is put into words. A family whose scores are not meant for a reader overrides these.

    def format_score(self, score: float, digits: int = USUAL_DIGITS) -> str:
        """Write a score for a reader. A vote is then a count, and a test gives its p-value.

        Parameters
        ----------
        score : float
            A value that ``class_scores`` gave.
        digits : int, default=3
            The number of significant digits.

        Returns
        -------
        text : str
            The number, with a true minus sign.
        """
        return format_number(score, digits)

    def _summary(self, explained: ClassExplanation) -> str:
        return f"{explained.arithmetic} = {self.format_score(explained.score)}"

    def _reason_for_tie(self, best: ClassExplanation, tied: tuple[Any, ...]) -> str:
        names = " and ".join(f"“{label}”" for label in tied)
        score = self.format_score(best.score)
        return f"{names} tie at {score}; “{best.label}” wins because it owns the nearest point."

    def _reason_for_win(self, best: ClassExplanation, classes: tuple[ClassExplanation, ...]) -> str:
        others = [explained for explained in classes if explained is not best]
        runner_up = min(others, key=lambda explained: explained.score)
        best_score, next_score = format_apart(best.score, runner_up.score, self.format_score)
        scores = f"{best_score} against {next_score} for “{runner_up.label}”"
        return f"“{best.label}” wins because {self.win_reason}: {scores}."

    # What maps and experiments call.

    def fit_prepared(self, training: TrainingSet) -> Self:
        """Fit on a training set that is already prepared, sharing its search indexes and radii.

        Parameters
        ----------
        training : TrainingSet
            The ``training_`` of another rule with the same metric.

        Returns
        -------
        self : Rule
            The fitted rule.
        """
        self.training_ = training
        self.classes_ = training.classes
        self.n_features_in_ = training.X.shape[1]
        self._fitted_parameters = None  # Stays so if a parameter is refused.
        self.search_ = self._prepare()
        self._fitted_parameters = self._parameter_values()
        return self

    def refit_if_changed(self) -> None:
        """Apply any parameter that was changed after ``fit``, so that no result mixes old and new values.

        Raises
        ------
        NotFittedError
            If ``fit`` has not been called.
        """
        if not hasattr(self, "training_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        if self._parameter_values() != self._fitted_parameters:
            self._fit_checked(self.training_.X, self.training_.classes, self.training_.labels)

    def decide(self, features: Floats) -> Decision:
        """Find the winners of queries that are already checked, on all cores.

        Parameters
        ----------
        features : ndarray of shape (n_queries, n_encoded_features)
            The queries, as ``FittedMetric.features`` gives them.

        Returns
        -------
        decision : Decision
            Each winner's place in ``classes_``, and whether a tie was broken.
        """
        parts = self._in_blocks(lambda block: pick_winners(self.score_table(block), self.training_, block), features)
        winners, ties = zip(*parts, strict=True)
        return Decision(np.concatenate(winners), np.concatenate(ties))

    # The steps of the methods above.

    def _check_training_rows(self, X: ArrayLike, y: ArrayLike) -> tuple[NDArray[Any], NDArray[Any], Ints]:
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

    def _fit_checked(self, rows: NDArray[Any], classes: NDArray[Any], labels: Ints) -> Self:
        fitted_metric = FittedMetric(rows, self.metric, self.p, self.nominal, self.averages)
        return self.fit_prepared(TrainingSet(rows, classes, labels, fitted_metric))

    def _parameter_values(self) -> list[Any]:
        """A flat list that == can compare, even if ``nominal`` is an array. ``get_params`` is too slow for this."""
        rule_class: type = type(self)
        values = [getattr(self, name) for name in _parameter_names(rule_class)]
        if self.nominal is not None:
            values.extend(self.nominal)
        return values

    def _as_one_row(self, q: ArrayLike) -> Any:
        """A flat query as a table of one row. Anything else is left for ``_query_features`` to check."""
        if isinstance(q, pd.Series):
            return q.to_frame().T.infer_objects()
        if np.ndim(q) != 1:
            return q
        dtype = array_options(self.nominal)["dtype"] or object  # Or text would turn the numbers into text too.
        with checking_input():
            return np.array([q], dtype=dtype)

    def _query_features(self, X: ArrayLike) -> Floats:
        self.refit_if_changed()
        if _is_float_matrix(X) and X.shape[1] == self.n_features_in_ and not hasattr(self, "feature_names_in_"):
            return self.training_.fitted_metric.features(X)
        with checking_input():
            rows = validate_data(self, X, reset=False, **array_options(self.nominal))
        return self.training_.fitted_metric.features(rows)

    def _in_blocks(self, work: Callable[[Floats], Result], features: Floats) -> list[Result]:
        query_blocks = blocks(len(features), self.bytes_per_query(), item_work=self.training_.coordinates.size)
        return on_all_cores(lambda block: work(features[block]), query_blocks)
