"""A labelled table."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nnlab.arrays import Floats, Ints
from nnlab.columns import from_codes
from nnlab.data.spelling import TableSpelling
from nnlab.display import html_of
from nnlab.lazy import lazy_property


def natural_order(text: str) -> tuple[Any, ...]:
    """A sort key that puts ``class 2`` before ``class 10``."""
    parts = re.split(r"([0-9]{1,18})", text.casefold())
    # The split gives words at the even places, and digits at the odd ones.
    key = [int(part) if place % 2 else part for place, part in enumerate(parts)]
    return key, text


def encode(values: Any) -> tuple[Ints, tuple[str, ...]]:
    """Each value's place among the distinct values in natural order, −1 if missing, and those values as text."""
    codes, distinct = pd.factorize(values)
    names = [str(name) for name in distinct]
    order = sorted(range(len(names)), key=lambda code: natural_order(names[code]))
    places = np.append(np.argsort(order), -1)  # A missing value's code, −1, picks the last entry.
    sorted_names = tuple(names[code] for code in order)
    return places[codes].astype(np.int32), sorted_names


@dataclass(frozen=True, eq=False)
class Dataset:
    """A labelled table, as ``read_table`` and ``make_dataset`` return it. A notebook shows its points.

    Attributes
    ----------
    X : ndarray of shape (n_rows, n_features)
        The labelled rows, with NaN where a value is missing. A nominal column holds places in its ``categories``.
    y : ndarray of shape (n_rows,)
        The labels.
    feature_names : list of str
        The name of each column of ``X``.
    name : str
        The data set's name.
    label_name : str
        The name of the label's column.
    categories : dict of int to tuple of str
        The values of each nominal column, by the column's place.
    nominal : list of int
        The places of the nominal columns, as the estimators take them.
    queries : ndarray of shape (n_unlabelled_rows, n_features)
        The rows that had no label.
    notes : list of str
        What was assumed in reading.
    scale : {"minmax", "standard", "none"}
        The scaling that the app and the command line use unless told otherwise.
    spelling : TableSpelling or None
        How the table was written, so that new rows can be read in the same way. None if it was not read from one.

    Examples
    --------
    >>> from nnlab import read_table
    >>> data = read_table(b"size,colour,class\\n1.5,red,a\\n2.5,blue,b\\n4,red,?")
    >>> data.X
    array([[1.5, 1. ],
           [2.5, 0. ]])
    >>> data.categories
    {1: ('blue', 'red')}
    >>> data.queries
    array([[4., 1.]])
    """

    X: Floats
    y: NDArray[Any]
    feature_names: list[str]
    name: str = "data"
    label_name: str = "class"
    categories: dict[int, tuple[str, ...]] = field(default_factory=dict)
    queries: Floats = field(default_factory=lambda: np.empty((0, 0)))
    notes: list[str] = field(default_factory=list)
    scale: str = "minmax"
    spelling: TableSpelling | None = None

    @property
    def nominal(self) -> list[int]:
        return sorted(self.categories)

    @lazy_property
    def coded_labels(self) -> tuple[Ints, tuple[str, ...]]:
        """The number of each row's class, and the classes' names in natural order."""
        return encode(self.y)

    def to_frame(self, X: Floats | None = None) -> pd.DataFrame:
        """Give rows as the user wrote them, with categories as text.

        Parameters
        ----------
        X : ndarray of shape (n_rows, n_features), default=None
            Rows coded as this table's are. None takes the labelled rows, and adds their labels.

        Returns
        -------
        DataFrame
            With the table's column names.
        """
        frame = from_codes(self.X if X is None else X, self.feature_names, self.categories)
        if X is None:
            frame.insert(frame.shape[1], self.label_name, self.y, allow_duplicates=True)
        return frame

    def _repr_html_(self) -> str:
        return html_of(self)
