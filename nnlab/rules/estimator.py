"""A rule's scikit-learn side: it checks and keeps training rows, takes queries, and finds their neighbours."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar, Self, TypeGuard

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn import get_config
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from nnlab import checks
from nnlab.arrays import Floats, Ints
from nnlab.columns import Nominal, as_cells, declared_nominal, is_float_matrix, nominal_columns
from nnlab.errors import InputError, checking_input
from nnlab.kernels.search import Nearest
from nnlab.kernels.threads import at_most, blocks, on_all_cores
from nnlab.rules.dissimilarity import fit_metric
from nnlab.rules.fitted_metric import FittedMetric
from nnlab.rules.training import Search, TrainingSet

USUAL_NEIGHBORS = 5  # For ``kneighbors``, under a rule that has no k.
BYTES_PER_NEIGHBOR = 24  # A distance and a row number, and the copies that scoring makes of them.
BYTES_PER_SCORE = 12  # A score and a rank that breaks ties.


def _is_label_vector(y: object, n_rows: int) -> TypeGuard[NDArray[Any]]:
    """An array of whole numbers or strings, one for each row, in which no label can be missing."""
    if type(y) is not np.ndarray or y.shape != (n_rows,):
        return False
    return y.dtype.kind in "iuU" or (y.dtype == object and pd.api.types.infer_dtype(y, skipna=False) == "string")


def _coded(y: NDArray[Any]) -> tuple[NDArray[Any], Ints]:
    """The sorted classes, and the number of each label's class."""
    if y.dtype != object:
        classes = np.unique(y)  # Asked for the numbers too, it would sort all the labels.
        return classes, np.searchsorted(classes, y)
    labels, classes = pd.factorize(y, sort=True)  # NumPy would sort all the texts, one pair at a time.
    return classes, labels


@cache
def _parameter_names(rule_class: type) -> list[str]:
    return [name for name in inspect.signature(rule_class).parameters if name != "nominal"]


class NeighborEstimator(ClassifierMixin, BaseEstimator):
    """All of a ``Rule`` that comes before its scores. That class describes the parameters and attributes."""

    averages: ClassVar[bool] = False  # Whether the rule averages points, and so needs nominal columns one-hot.

    classes_: NDArray[Any]
    n_features_in_: int
    training_: TrainingSet
    search_: Search | None
    _n_cores: int | None = None  # The most that it may use.
    _declared_nominal: (
        list[int] | tuple[()]
    ) = ()  # The columns whose type, in a DataFrame, says that they hold categories.
    _fitted_parameters: list[Any] | None

    def __init__(self, *, metric: str = "minkowski", p: float = 2, nominal: Nominal = None) -> None:
        self.metric = metric
        self.p = p
        self.nominal = nominal

    # What a user calls.

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Keep the training rows, and check the parameters against them.

        Parameters
        ----------
        X : array-like or sparse matrix of shape (n_samples, n_features)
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
        self._declared_nominal = declared_nominal(X)
        if is_float_matrix(X) and _is_label_vector(y, len(X)):
            rows = X.copy()
            classes, labels = _coded(y)
            self.__dict__.pop("feature_names_in_", None)  # From an earlier fit on a DataFrame.
        else:
            rows, classes, labels = self._check_training_rows(X, y)
        return self._fit_checked(rows, classes, labels)

    def kneighbors(
        self, X: ArrayLike | None = None, n_neighbors: int | None = None, return_distance: bool = True
    ) -> Any:
        """Find the nearest training rows of any class, under the rule's metric. Of equally near, the earlier is first.

        Parameters
        ----------
        X : array-like of shape (n_queries, n_features), default=None
            The queries. None takes the training rows, and none of them is then its own neighbour.
        n_neighbors : int, default=None
            How many. None takes the rule's k or, if it has none, five.
        return_distance : bool, default=True
            Whether to give the distances too.

        Returns
        -------
        distances : ndarray of shape (n_queries, n_neighbors)
            Only with ``return_distance``. They are plain distances, also under a sphere rule.
        rows : ndarray of int, of shape (n_queries, n_neighbors)
            The numbers of the training rows, nearest first.

        Examples
        --------
        >>> from nnlab import MAPNNClassifier
        >>> MAPNNClassifier(2).fit([[0], [3], [7]], ["a", "b", "b"]).kneighbors([[2]])
        (array([[1., 2.]]), array([[1, 0]]))
        """
        self.refit_if_changed()
        training = self.training_
        features = training.features if X is None else self._query_features(X)
        n_rows = len(training.labels)
        n_candidates = n_rows - 1 if X is None else n_rows  # No row is its own neighbour.
        if n_neighbors is None:
            n_neighbors = getattr(self, "n_neighbors", min(USUAL_NEIGHBORS, n_candidates))
        k = checks.neighbor_count(n_neighbors, n_candidates)

        def search(block: slice) -> Nearest:
            if X is None:
                return training.nearest_others(block, k)
            return training.search(features[block], Search(k, per_class=False)).nearest

        query_bytes = BYTES_PER_NEIGHBOR * k + 4 * training.width
        distances, rows = zip(*self._on_blocks(search, features.shape[0], query_bytes), strict=True)
        numbers = np.concatenate(rows, dtype=np.intp)
        return (np.concatenate(distances), numbers) if return_distance else numbers

    def kneighbors_graph(
        self, X: ArrayLike | None = None, n_neighbors: int | None = None, mode: str = "connectivity"
    ) -> Any:
        """Give what ``kneighbors`` finds as a sparse matrix.

        Parameters
        ----------
        X, n_neighbors
            As in ``kneighbors``.
        mode : {"connectivity", "distance"}, default="connectivity"
            Whether a neighbour's entry is 1, or its distance.

        Returns
        -------
        graph : sparse matrix of shape (n_queries, n_samples)
            In CSR format.
        """
        checks.one_of("mode", mode, ("connectivity", "distance"))
        distances, rows = self.kneighbors(X, n_neighbors)
        values = distances.ravel() if mode == "distance" else np.ones(rows.size)
        starts = np.arange(0, rows.size + 1, rows.shape[1])
        matrix = sparse.csr_array if get_config().get("sparse_interface") == "sparray" else sparse.csr_matrix
        return matrix((values, rows.ravel(), starts), shape=(len(rows), len(self.training_.labels)))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = not self.averages and self.metric not in ("mass", "mahalanobis")
        return tags

    # What a family of rules writes.

    def _prepare(self) -> Search | None:
        """Check the parameters against ``training_``, and say which neighbours are needed."""
        raise NotImplementedError

    def bytes_per_query(self) -> int:
        """Estimate the working memory that scoring takes, by which queries are cut into blocks.

        Returns
        -------
        n_bytes : int
            The bytes for one query.
        """
        n_classes = len(self.classes_)
        n_rows = len(self.training_.labels)
        n_coordinates = self.training_.width
        if self.search_ is None:
            return BYTES_PER_NEIGHBOR * n_rows + 8 * n_coordinates  # The query in float64.
        n_neighbors = self.search_.k * n_classes if self.search_.per_class else self.search_.k
        return BYTES_PER_NEIGHBOR * n_neighbors + BYTES_PER_SCORE * n_classes + 4 * n_coordinates  # In float32.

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

    # The steps of the methods above.

    def _validated(self, X: Any, has_categories: bool, **options: Any) -> Any:
        """Nominal columns may hold text. The metric checks for NaN."""
        with checking_input():
            return validate_data(
                self,
                as_cells(X) if has_categories else X,
                dtype=None if has_categories else np.float64,
                accept_sparse="csr",
                ensure_all_finite=False,
                **options,
            )

    def _check_training_rows(self, X: ArrayLike, y: ArrayLike) -> tuple[NDArray[Any], NDArray[Any], Ints]:
        """The rows, the classes, and the number of each row's class."""
        has_categories = bool(self._declared_nominal or self._named_nominal())
        rows, targets = self._validated(X, has_categories, y=y, copy=True, order="C")
        labels, classes = pd.factorize(targets, sort=True)
        if labels.min() < 0:
            raise InputError("y contains missing labels. Leave those rows out.")
        classes = classes.astype(targets.dtype)
        with checking_input():
            # Each class twice: scikit-learn warns of labels that are mostly unique, which a tiny example's are.
            check_classification_targets(classes.repeat(2))
        return rows, classes, labels

    def _named_nominal(self) -> list[Any]:
        return [] if self.nominal is None else checks.as_list("nominal", self.nominal)

    def _fit_metric(self, rows: NDArray[Any]) -> FittedMetric:
        listed = [*self._declared_nominal, *self._named_nominal()]
        nominal = nominal_columns(listed, rows.shape[1], getattr(self, "feature_names_in_", None))
        return fit_metric(rows, self.metric, self.p, nominal, self.averages)

    def _fit_checked(self, rows: NDArray[Any], classes: NDArray[Any], labels: Ints) -> Self:
        return self.fit_prepared(TrainingSet(rows, classes, labels, self._fit_metric(rows)))

    def _parameter_values(self) -> list[Any]:
        """A flat list that == can compare, even if ``nominal`` is an array. ``get_params`` is too slow for this."""
        rule_class: type = type(self)
        return [*(getattr(self, name) for name in _parameter_names(rule_class)), *self._named_nominal()]

    def _query_features(self, X: ArrayLike) -> Floats:
        self.refit_if_changed()
        fitted_metric = self.training_.fitted_metric
        if is_float_matrix(X) and X.shape[1] == self.n_features_in_ and not hasattr(self, "feature_names_in_"):
            return fitted_metric.features(X)
        if X is None:
            raise InputError('X is None. To leave one row out at a time, use compare with protocol="loo".')
        return fitted_metric.features(self._validated(X, bool(fitted_metric.nominal), reset=False))

    def _on_blocks[Result](self, work: Callable[[slice], Result], n_queries: int, query_bytes: int) -> list[Result]:
        with at_most(self._n_cores):
            return on_all_cores(work, blocks(n_queries, query_bytes, item_work=self.training_.scan_work))

    def _in_blocks[Result](self, work: Callable[[Floats], Result], features: Floats) -> list[Result]:
        return self._on_blocks(lambda block: work(features[block]), features.shape[0], self.bytes_per_query())
