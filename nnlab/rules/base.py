"""What every rule shares: the way from a query to its scores, its prediction and its explanation."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.utils.metaestimators import available_if

from nnlab.arrays import Floats
from nnlab.errors import InputError, checking_input
from nnlab.kernels.decision import TOLERANCE
from nnlab.rules.estimator import NeighborEstimator
from nnlab.rules.explanation import USUAL_DIGITS, ClassExplanation, Explanation, format_apart, format_number
from nnlab.rules.scores import Bounds, Decision, ScoreTable, Tiles, margins, pick_winners
from nnlab.rules.training import Neighborhood

SHARING_RULES: set[type] = set()


def shares_search[RuleClass: type](rule_class: RuleClass) -> RuleClass:
    """Let experiments and the app take a shortcut: several rules then use one training set and one search.

    The shortcut skips ``fit`` and ``predict``, so it is for classes that override neither. It is not inherited.
    """
    SHARING_RULES.add(rule_class)
    return rule_class


class Rule(NeighborEstimator):
    """The base of all rules. A rule gives a query one score per class, and the smallest score wins.

    A new family of rules writes three methods:

    1. ``_prepare`` checks the parameters and says which neighbours are needed.
    2. ``score_neighborhood`` turns those neighbours into scores. A rule that needs all training points returns
       None from ``_prepare`` and overrides ``score_table`` instead.
    3. ``_explain_classes`` shows the work for one query.

    Predictions, maps and experiments follow from these. The two methods for bounds only make maps faster.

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
    training_ : TrainingSet
        The training rows under the metric, with their search indexes.
    search_ : Search or None
        The neighbours that the rule needs. None means all training points.
    """

    tile_size: ClassVar[int] = 4  # The side of the tiles in which a map stops pruning and scores each pixel.
    win_reason: ClassVar[str] = "it has the smallest score"  # Completes "“A” wins because …".

    # What a user calls.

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

    @available_if(lambda rule: not hasattr(rule, "predict_proba"))
    def decision_function(self, X: ArrayLike) -> Floats:
        """Compute each class's margin: the best other class's score less its own. KNN and WKNN give shares instead.

        The winner of a tie leads by the smallest step, so the largest margin is always that of ``predict``'s class.

        Parameters
        ----------
        X : array-like of shape (n_queries, n_features)
            The queries.

        Returns
        -------
        margins : ndarray of shape (n_queries, n_classes), or (n_queries,) with two classes
            In the order of ``classes_``. With two classes, those of the second.

        Examples
        --------
        >>> from nnlab import PNNClassifier
        >>> PNNClassifier(n_neighbors=1).fit([[0], [3]], ["a", "b"]).decision_function([[1], [3]])
        array([-1.,  3.])
        """
        leads = self._from_scores(margins, X)
        if len(self.classes_) > 2:
            return leads
        return np.where(leads[:, 1] > 0, leads[:, 1], -leads[:, 0])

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
        if features.shape[0] != 1:
            raise InputError(f"explain takes one query, not {features.shape[0]}.")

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
        query = (row.toarray() if sparse.issparse(row) else np.asarray(row))[0]
        return Explanation(rule=self, query=query, classes=classes, winner=best.label, tied=tied, reason=reason)

    # What a family of rules writes.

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

    def bound_scores(self, tiles: Tiles) -> Bounds | None:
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

    def bound_around(self, centres: Floats, radii: Floats) -> Bounds | None:
        """The same for a rule that needs all training points, if its metric obeys the triangle inequality.

        Parameters
        ----------
        centres : ndarray of shape (n_tiles, n_encoded_features)
            The middle of each tile.
        radii : ndarray of shape (n_tiles,)
            The most by which any distance differs, anywhere in the tile, from that to its middle.

        Returns
        -------
        bounds : tuple of two ndarrays of shape (n_tiles, n_classes), or None
            They may also bound other numbers, as long as those order the classes as the scores do.
        """
        return None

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

    def _from_scores(self, convert: Callable[[Floats, Decision], Floats], X: ArrayLike) -> Floats:
        """Queries × classes, made of the scores and their winners."""

        def convert_block(features: Floats) -> Floats:
            table = self.score_table(features)
            return convert(table.scores, pick_winners(table, self.training_, features))

        return np.concatenate(self._in_blocks(convert_block, self._query_features(X)))

    def _as_one_row(self, q: Any) -> Any:
        """A flat query as a table of one row. Anything else is left for ``_query_features`` to check."""
        if isinstance(q, pd.Series):
            return q.to_frame().T.infer_objects()
        if np.ndim(q) != 1:
            return q
        if sparse.issparse(q):
            return q.reshape(1, -1)
        self.refit_if_changed()
        dtype = object if self.training_.fitted_metric.nominal else float  # Or text would make the numbers text too.
        with checking_input():
            return np.array([q], dtype=dtype)
