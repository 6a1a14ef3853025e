"""Filling and scaling, fitted on training rows alone."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from nnlab import checks
from nnlab.arrays import Floats
from nnlab.columns import Categories, Nominal, categories_of, declared_nominal, nominal_columns, refuse_sparse, to_codes
from nnlab.errors import InputError, checking_input

SCALES = ("none", "minmax", "standard")
NO_CATEGORY = -1  # Fills a nominal column that has no values at all.


class Scaling(NamedTuple):
    """For each feature: what fills a gap, and the shift and span of (x − shift) / span."""

    fill: Floats
    shift: Floats
    span: Floats

    def filled(self, X: Floats) -> Floats:
        return np.where(np.isnan(X), self.fill, X)

    def apply(self, X: Floats) -> Floats:
        return (self.filled(X) - self.shift) / self.span


def _commonest(codes: Floats) -> float:
    if len(codes) == 0:
        return NO_CATEGORY
    distinct, counts = np.unique(codes, return_counts=True)
    return distinct[counts.argmax()]


def fit_scaling(X: Floats, scale: str, nominal: Sequence[int] = ()) -> Scaling:
    """The arithmetic of ``Preparation``, for rows that are already an array. There may be none."""
    checks.one_of("scale", scale, SCALES)
    nominal = nominal_columns(nominal, X.shape[1])
    if np.isinf(X).any():
        raise InputError("X contains infinity.")
    known = ~np.isnan(X)
    counts = np.maximum(known.sum(axis=0), 1)
    low = np.nan_to_num(np.fmin.reduce(X, initial=np.nan))
    high = np.nan_to_num(np.fmax.reduce(X, initial=np.nan))
    # Measured from the smallest value, the mean of a constant feature is exactly that constant.
    mean = low + np.sum(X - low, axis=0, where=known) / counts

    if scale == "minmax":
        shift = low
        span = high - low
    elif scale == "standard":
        shift = mean.copy()
        span = np.sqrt(np.sum((X - mean) ** 2, axis=0, where=known) / counts)
    else:
        shift = np.zeros_like(low)
        span = np.ones_like(low)
    span[span == 0] = np.inf  # Sends a constant feature to 0.

    scaling = Scaling(mean, shift, span)
    for column in nominal:
        scaling.fill[column] = _commonest(X[known[:, column], column])
        scaling.shift[column] = 0
        scaling.span[column] = 1
    return scaling


class Preparation(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Fill gaps and scale features, as the app and the command line do.

    A gap takes the training mean, or the commonest category. Scaling sends a feature that is constant in
    training to 0, in queries too. A DataFrame with nominal columns comes back as one in which they are categorical,
    so the next step of a pipeline knows them. ``set_output`` gives a DataFrame for any other rows too.

    Parameters
    ----------
    scale : {"minmax", "standard", "none"}, default="minmax"
        To the range 0 … 1, to standard scores, or not at all.
    nominal : sequence of int or str, default=None
        The columns that hold categories, by number or name. A DataFrame's text and categorical ones need no naming.
        They are not scaled.

    Attributes
    ----------
    fill_, shift_, span_ : ndarray of shape (n_features,)
        What fills a gap, and the numbers of (x − ``shift_``) / ``span_``.
    n_features_in_ : int
        The number of features seen in ``fit``.
    feature_names_in_ : ndarray of shape (n_features,)
        Their names, if X had names. Later rows must have the same, in the same order.

    Examples
    --------
    >>> Preparation("minmax").fit([[0, 0.1], [4, 0.1]]).transform([[float("nan"), 7]])
    array([[0.5, 0. ]])
    """

    def __init__(self, scale: str = "minmax", nominal: Nominal = None) -> None:
        self.scale = scale
        self.nominal = nominal

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        """Learn the fill, shift and span of each feature.

        Parameters
        ----------
        X : array-like of shape (n_rows, n_features)
            The training rows, with NaN for a gap.
        y : None
            Ignored. A ``Pipeline`` passes it.

        Returns
        -------
        self : Preparation
            The fitted transformer.

        Examples
        --------
        >>> preparation = Preparation("minmax").fit([[2], [10]])
        >>> preparation.fill_, preparation.shift_, preparation.span_
        (array([6.]), array([2.]), array([8.]))
        """
        self._categories: Categories = {}
        if isinstance(X, pd.DataFrame):
            named = nominal_columns(self.nominal, X.shape[1], X.columns)
            self._categories = categories_of(X, sorted({*declared_nominal(X), *named}))
        rows = self._checked(X, is_training=True)
        nominal = list(self._categories) or nominal_columns(self.nominal, rows.shape[1])
        self.fill_, self.shift_, self.span_ = fit_scaling(rows, self.scale, nominal)
        return self

    def transform(self, X: ArrayLike) -> Any:
        """Fill and scale rows with what ``fit`` learnt.

        Parameters
        ----------
        X : array-like of shape (n_rows, n_features)
            Any rows with the training rows' features, with NaN for a gap.

        Returns
        -------
        ndarray or DataFrame of shape (n_rows, n_features)
            New rows. Values beyond the training range are not clipped.

        Examples
        --------
        >>> Preparation("minmax").fit([[2], [10]]).transform([[4], [18]]).tolist()
        [[0.25], [2.0]]
        """
        check_is_fitted(self)
        rows = self._checked(X, is_training=False)
        prepared = Scaling(self.fill_, self.shift_, self.span_).apply(rows)
        if not self._categories:
            return prepared

        given = pd.DataFrame(X)
        frame = pd.DataFrame(prepared, index=given.index, columns=given.columns)
        for place, categories in self._categories.items():
            values = given.iloc[:, place].to_numpy(dtype=object, copy=True)  # With those that training never showed.
            values[pd.isna(values)] = categories[int(self.fill_[place])] if len(categories) else NO_CATEGORY
            frame.isetitem(place, pd.Categorical(values))
        return frame

    def _checked(self, X: ArrayLike, is_training: bool) -> Floats:
        refuse_sparse(X, "shifting a feature would write its zeros out. MaxAbsScaler scales sparse rows")
        with checking_input():
            if self._categories:
                validate_data(self, X, reset=is_training, skip_check_array=True)
                return check_array(to_codes(pd.DataFrame(X), self._categories), ensure_all_finite="allow-nan")
            return validate_data(self, X, reset=is_training, dtype=np.float64, ensure_all_finite="allow-nan")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
