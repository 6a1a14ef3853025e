"""A classifier that is not one of ours, made to take the rows that our rules take."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.compose import ColumnTransformer

from nnlab.arrays import Floats
from nnlab.columns import Layout, from_codes
from nnlab.errors import InputError
from nnlab.rules.fitted_metric import FittedMetric


@contextmanager
def blaming(name: str, doing: str) -> Iterator[None]:
    """Somebody's own code is input too. Its error stays attached, so that they can find the line."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        cause = str(error).strip().partition("\n")[0]
        raise InputError(f"“{name}” failed {doing}: {type(error).__name__}: {cause}") from error


def deep_parameters(estimator: Any) -> dict[str, Any]:
    """With those of all its steps and parts."""
    return estimator.get_params(deep=True) if hasattr(estimator, "get_params") else {}


def checked_predictions(name: str, predicted: Any, n_queries: int, classes: NDArray[Any]) -> NDArray[Any]:
    predicted = np.asarray(predicted)
    if predicted.shape != (n_queries,):
        raise InputError(
            f"“{name}” must predict one label a query, but gave the shape {predicted.shape} for {n_queries}."
        )
    if strays := set(predicted.tolist()) - set(classes.tolist()):
        raise InputError(f"“{name}” predicted {strays.pop()!r}, which is none of its training labels.")
    return predicted


class Outsider:
    """Categories reach it one-hot, unless it holds a ``ColumnTransformer``. That gets a DataFrame to pick from."""

    def __init__(self, name: str, estimator: Any, layout: Layout) -> None:
        self.name = name
        self.estimator = estimator
        self._layout = layout
        self._picks_columns = any(isinstance(part, ColumnTransformer) for part in deep_parameters(estimator).values())
        self._one_hot: FittedMetric | None = None

    def _given(self, X: Floats) -> Any:
        """Always a copy, since other rules use the same rows."""
        if self._picks_columns and self._layout.names is not None:
            return from_codes(X.copy(), self._layout.names, self._layout.categories)
        return self._one_hot.features(X) if self._one_hot else X.copy()

    def fit(self, X: Floats, y: NDArray[Any]) -> Self:
        if self._layout.nominal and not self._picks_columns:
            self._one_hot = FittedMetric(X, "euclidean", 2, self._layout.nominal)
        self.classes_ = np.unique(y)
        # A constant feature makes some of scikit-learn's classifiers divide by zero, to no harm.
        with blaming(self.name, "to fit"), np.errstate(divide="ignore", invalid="ignore"):
            self.estimator.fit(self._given(X), y.copy())
        return self

    def predict(self, X: Floats) -> NDArray[Any]:
        with blaming(self.name, "to predict"):
            predicted = self.estimator.predict(self._given(X))
        return checked_predictions(self.name, predicted, X.shape[0], self.classes_)

    def score_by(self, scorer: Callable[..., float], X: Floats, y: NDArray[Any]) -> float:
        return scorer(self.estimator, self._given(X), y)
