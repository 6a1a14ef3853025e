"""Which columns of a user's rows hold categories, and how such rows become an array."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeGuard

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import check_array

from nnlab import checks
from nnlab.arrays import Floats
from nnlab.errors import InputError, checking_input

Nominal = Sequence[int | str] | None  # Columns, by number or by name.
Categories = dict[int, pd.Index]  # The values of each nominal column, by the column's number.


class Layout(NamedTuple):
    """What the columns of rows of numbers stand for: their names, if they have any, and the nominal ones' values."""

    names: Sequence[Any] | None
    categories: Mapping[int, Sequence[Any] | None]  # None if the codes are all that is known.

    @property
    def nominal(self) -> list[int]:
        return sorted(self.categories)


def _holds_categories(column: pd.Series) -> bool:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return True
    if column.dtype.kind in "Mm":
        raise InputError(f"The column {column.name!r} holds dates or times. Turn them into numbers first.")
    try:
        column.dropna().astype(float)
    except TypeError, ValueError:
        return True
    return False  # Programs often keep numbers as text.


def declared_nominal(X: object) -> list[int]:
    """The columns of a DataFrame that are categorical or hold words. Booleans are the numbers 0 and 1."""
    if not isinstance(X, pd.DataFrame):
        return []
    not_numeric = [place for place, dtype in enumerate(X.dtypes) if dtype.kind not in "biufc"]
    return [place for place in not_numeric if _holds_categories(X.iloc[:, place])]


def _place_of(column: Any, n_columns: int, names: Sequence[Any] | None) -> int:
    if not isinstance(column, str):
        return checks.whole("Each nominal column", column, low=0, high=n_columns - 1)
    if names is None:
        raise InputError(f"nominal names the column {column!r}, but X has no column names. Give its number.")
    if column not in names:
        raise InputError(f"nominal names the column {column!r}, which X does not have.")
    return list(names).index(column)


def nominal_columns(nominal: Iterable[Any] | None, n_columns: int, names: Sequence[Any] | None = None) -> list[int]:
    """Numbers of columns, in ascending order and each once."""
    listed = [] if nominal is None else checks.as_list("nominal", nominal)
    return sorted({_place_of(column, n_columns, names) for column in listed})


def as_cells(X: Any) -> Any:
    """A DataFrame as one of plain objects, since scikit-learn cannot find one type for some mixtures of columns."""
    if not isinstance(X, pd.DataFrame) or all(dtype in (np.int64, np.float64) for dtype in X.dtypes):
        return X
    return pd.DataFrame(X.to_numpy(dtype=object, na_value=np.nan), columns=X.columns, dtype=object)


def is_float_matrix(X: object) -> TypeGuard[Floats]:
    """Such rows can skip scikit-learn's conversions, which take longer than a small prediction."""
    return type(X) is np.ndarray and X.ndim == 2 and X.size > 0 and X.dtype == np.float64


def rows_and_nominal(X: Any, nominal: Nominal, **options: Any) -> tuple[Any, list[int]]:
    """The rows as an array or a sparse matrix, which may hold NaN, and the numbers of their nominal columns."""
    declared = declared_nominal(X)
    has_categories = bool(declared) or (nominal is not None and np.size(nominal) > 0)
    if is_float_matrix(X) and not has_categories and not options:
        return X, []
    with checking_input():
        rows = check_array(
            as_cells(X) if has_categories else X,
            dtype=None if has_categories else np.float64,
            accept_sparse="csr",
            ensure_all_finite=False,
            **options,
        )
    named = nominal_columns(nominal, rows.shape[1], getattr(X, "columns", None))
    return rows, sorted({*declared, *named})


def label_array(y: Any, n_rows: int) -> NDArray[Any]:
    with checking_input():
        labels = np.asarray(y)
    if labels.shape != (n_rows,) or pd.isna(labels).any():
        raise InputError("X must be a table with one row for each label, and no label may be missing.")
    return labels


def refuse_sparse(X: object, why: str) -> None:
    if sparse.issparse(X):
        raise InputError(f"X is a sparse matrix, but {why}. If it is small, pass X.toarray().")


def categories_of(frame: pd.DataFrame, nominal: Iterable[int]) -> Categories:
    """In ascending order, or in a categorical column's own."""
    return {place: pd.Categorical(frame.iloc[:, place]).categories for place in nominal}


def to_codes(frame: pd.DataFrame, categories: Categories) -> Floats:
    """Numbers alone: each category as its place in ``categories``, and NaN for a gap."""
    X = np.empty(frame.shape)
    for place in range(frame.shape[1]):
        column = frame.iloc[:, place]
        if place in categories:
            X[:, place] = np.where(column.isna(), np.nan, categories[place].get_indexer(pd.Index(column)))
        else:
            with checking_input():
                X[:, place] = column.to_numpy(dtype=float, na_value=np.nan)
    return X


def from_codes(X: Floats, names: Sequence[Any], categories: Mapping[int, Any]) -> pd.DataFrame:
    """Undoes ``to_codes``."""
    frame = pd.DataFrame(X, columns=list(names))
    for place, values in categories.items():
        if values is not None:
            codes = np.nan_to_num(X[:, place], nan=-1).astype(int)
            frame.isetitem(place, pd.Categorical.from_codes(codes, list(values)))
    return frame
