"""Filling and scaling, fitted on training rows alone."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin

from nnlab.arrays import Floats
from nnlab.errors import InputError
from nnlab.rules import checks

SCALES = ("none", "minmax", "standard")


class Preparation(TransformerMixin, BaseEstimator):
    """Fills gaps with the training mean, or the commonest category, and scales: (x − ``shift_``) / ``span_``.

    Scaling sends a feature that is constant in training to 0, in queries too. Nominal columns keep their codes.

    >>> Preparation("minmax").fit([[0, 0.1], [4, 0.1]]).transform([[float("nan"), 7]])
    array([[0.5, 0. ]])
    """

    def __init__(self, scale: str = "minmax", nominal: Sequence[int] | None = None) -> None:
        self.scale = scale
        self.nominal = nominal

    def fit(self, X: ArrayLike, y: Any = None) -> Self:
        checks.one_of("scale", self.scale, SCALES)
        rows, nominal = np.asarray(X, dtype=float), list(self.nominal or ())
        if np.isinf(rows).any():
            raise InputError("X contains infinity.")
        known = ~np.isnan(rows)
        counts = np.maximum(known.sum(axis=0), 1)
        low, high = (np.nan_to_num(bound.reduce(rows, initial=np.nan)) for bound in (np.fmin, np.fmax))
        self.fill_ = low + np.sum(rows - low, axis=0, where=known) / counts
        self.shift_, self.span_ = np.zeros_like(low), np.ones_like(low)
        if self.scale == "minmax":
            self.shift_, self.span_ = low.copy(), high - low
        elif self.scale == "standard":
            self.shift_ = self.fill_.copy()
            self.span_ = np.sqrt(np.sum((rows - self.fill_) ** 2, axis=0, where=known) / counts)
        self.span_[self.span_ == 0] = np.inf
        self.shift_[nominal], self.span_[nominal] = 0, 1
        for column in nominal:
            values, frequencies = np.unique(rows[known[:, column], column], return_counts=True)
            self.fill_[column] = values[frequencies.argmax()] if len(values) else -1
        return self

    def filled(self, X: ArrayLike) -> Floats:
        rows = np.asarray(X, dtype=float)
        return np.where(np.isnan(rows), self.fill_, rows)

    def transform(self, X: ArrayLike) -> Floats:
        return (self.filled(X) - self.shift_) / self.span_
