"""Rows to predict: read as their training table was, and given back with one more column."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nnlab import checks
from nnlab.arrays import Floats
from nnlab.data.dataset import Dataset
from nnlab.data.spelling import ColumnSpelling, TableSpelling
from nnlab.data.tables import values, writing
from nnlab.data.tables.categories import match_categories
from nnlab.data.tables.choices import ReadOptions
from nnlab.data.tables.columns import Column, find_column, listed
from nnlab.data.tables.framing import Layout, find_layout
from nnlab.data.tables.grid import Expected, Grid, Limits, plain_name
from nnlab.data.tables.sources import Source, load_grid, unpacked_name
from nnlab.errors import InputError
from nnlab.files import free_name

Labels = Sequence[Any] | NDArray[Any]
_NO_CHOICES = ReadOptions()


class Queries:
    """Rows to predict, and the file that they came from. ``len`` counts all rows, also those with no measurement.

    Attributes
    ----------
    X : ndarray of shape (n_measured_rows, n_features)
        The rows that hold a measurement, in the data set's columns, with NaN for gaps.
    notes : list of str
        What was assumed in reading.
    suffix : str
        The file ending that suits ``with_predictions``, such as ``".csv"``.
    """

    def __init__(
        self,
        layout: Layout,
        data: Dataset,
        X: Floats,
        *,
        features: list[Column],
        notes: list[str],
        rows: NDArray[Any],
        name: str,
    ) -> None:
        """``X`` has a row for each of ``rows``, which are places in the layout, and was read from ``features``."""
        self._layout = layout
        self._rows = rows
        self._heading = free_name("prediction", [column.name for column in layout.columns])
        self._training = data.spelling or TableSpelling()
        self._is_measured = np.asarray(~np.isnan(X).all(axis=1))
        self._numbers = {
            column.name: X[:, place]
            for place, column in enumerate(features)
            if place not in data.categories and column.kind == "numeric"
        }
        self.X = X[self._is_measured]
        self.suffix = writing.own_suffix(layout.original, unpacked_name(name).suffix.lower())
        self.notes = list(notes)
        if n_incomplete := np.isnan(self.X).any(axis=1).sum():
            self.notes.append(f"Rows with gaps, which are filled from the training rows: {n_incomplete:,}.")
        if n_empty := len(X) - len(self.X):
            self.notes.append(f"Rows with no measurement, which get no prediction: {n_empty:,}.")

    def __len__(self) -> int:
        return len(self._rows)

    def _predictions(self, labels: Labels, n_rows: int | None) -> list[str]:
        """One text for each of the first rows."""
        is_measured = self._is_measured[:n_rows]
        n_needed = int(is_measured.sum())
        if not n_needed <= len(labels) <= len(self.X):
            raise InputError(f"There are {len(labels):,} labels for {n_needed:,} rows to predict.")
        predictions = np.full(len(is_measured), "", dtype=object)
        predictions[is_measured] = ["" if label is None else str(label) for label in labels[:n_needed]]
        return predictions.tolist()

    def preview(self, labels: Labels, n_rows: int | None = None) -> pd.DataFrame:
        """The first rows and their predictions, as text. ``labels`` need only cover the first ``n_rows`` of ``X``."""
        frame = self._layout.cells(self._rows[:n_rows]).reset_index(drop=True)
        frame[self._heading] = pd.Series(self._predictions(labels, n_rows), dtype="str")
        return frame

    def with_predictions(self, labels: Labels, suffix: str | None = None) -> bytes:
        """The user's file with one more column. ``labels`` has one for each row of ``X``.

        A ``suffix`` that names another format, such as ``".csv"`` for a workbook, gives the table in that format.
        """
        suffix = (suffix or self.suffix).lower()
        original = self._layout.original
        if original is None or not writing.suits(original, suffix, self.suffix):
            return writing.new_file(self.preview(labels), self._numbers, suffix)
        lines = self._layout.lines[self._rows].tolist()
        added = writing.AddedColumn(
            heading=self._heading,
            header_line=self._layout.header_line,
            first_line=int(self._layout.lines[0]),
            cells=dict(zip(lines, self._predictions(labels, n_rows=None), strict=True)),
            drops_other_rows=len(self) < len(self._layout.lines),
            has_row_names=self._layout.has_row_names,
        )
        return writing.with_added_column(original, added, self._training.encoding)


def _columns_by_place(columns: list[Column], data: Dataset, training: TableSpelling) -> list[Column]:
    """Rows with no header hold the features alone, or the training table's columns with or without its label."""
    without_label = [name for name in training.column_names if name != data.label_name]
    filled = [column for column in columns if (column.cells != "").any()]
    for candidates in (columns, filled):
        for names in (data.feature_names, without_label, training.column_names):
            if len(names) == len(candidates) and set(names) >= set(data.feature_names):
                by_name = dict(zip(names, candidates, strict=True))
                return [by_name[name] for name in data.feature_names]
    raise InputError(
        f"There is no column {data.feature_names[0]!r}: no row names the columns, and there are {len(columns)} of them "
        f"for {len(data.feature_names)} features. Add a header with {listed(data.feature_names)}."
    )


def _feature_columns(columns: list[Column], data: Dataset, training: TableSpelling) -> list[Column]:
    if any(column.is_named for column in columns):
        return [find_column(columns, name) for name in data.feature_names]
    return _columns_by_place(columns, data, training)


def _inherited_decimal(column: Column, decimal: str | None, is_same_dialect: bool) -> str | None:
    """A file with another separator may come from another country, so there 1.234 is not assumed to be thousands."""
    if decimal is None or is_same_dialect:
        return decimal
    thousands_mark = "," if decimal == "." else "."
    return None if values.open_cells(column, thousands_mark).any() else decimal


def _spellings(
    columns: dict[str, Column], grid: Grid, training: TableSpelling, choices: ReadOptions
) -> dict[str, ColumnSpelling]:
    """For each feature that is not nominal: as the user chooses or the new file shows, or else as in training."""
    if choices.decimal is not None:
        checks.one_of("decimal", choices.decimal, (".", ","))
    decimal = choices.decimal or values.shared_decimal(list(columns.values()))
    is_same_dialect = grid.separator is not None and grid.separator == training.separator
    chosen_numeric = {plain_name(name) for name, kind in choices.kinds.items() if kind == "numeric"}
    spellings = {}
    for name, column in columns.items():
        trained = training.features.get(name) or ColumnSpelling(values.measured_kind(column))
        assumed = replace(
            trained,
            decimal=decimal or _inherited_decimal(column, trained.decimal, is_same_dialect) or grid.decimal,
            day_first=trained.day_first if choices.day_first is None else choices.day_first,
            allows_strays=trained.allows_strays or plain_name(name) in chosen_numeric,
        )
        spellings[name] = values.settle(column, assumed, grid.separator)
    return spellings


def read_queries(
    source: Source,
    data: Dataset,
    choices: ReadOptions = _NO_CHOICES,
    *,
    name: str | None = None,
    app_limits: bool = False,
) -> Queries:
    """Read new rows for a rule that was trained on ``data``.

    Parameters
    ----------
    source : path, bytes, open file or DataFrame
        A table with the features' names in its header. It may have other columns too.
    data : Dataset
        The training table. What the new rows do not show of their spelling is taken from ``data.spelling``.
    choices : ReadOptions, default=ReadOptions()
        Its ``decimal``, ``day_first`` and ``kinds`` settle what is still open.
    name : str, default=None
        The file's name, whose ending a text file keeps.
    app_limits : bool, default=False
        Whether to refuse a table that is too large for the app.

    Returns
    -------
    queries : Queries

    Examples
    --------
    >>> from nnlab import read_table
    >>> data = read_table(b"x;kind\\n1,5;a\\n7,25;b")
    >>> queries = read_queries(b"ID;x\\nA1;7,125\\nA2;\\n", data)
    >>> queries.X
    array([[7.125]])
    >>> queries.with_predictions(["b"])
    b'ID;x;prediction\\nA1;7,125;b\\nA2;;\\n'
    """
    limits = Limits(app_limits)
    training = data.spelling or TableSpelling()
    expected = Expected(data.feature_names, training.separator, training.encoding)
    grid = load_grid(source, limits, expected)
    notes = list(grid.notes)
    layout = find_layout(grid, None if training.has_header else False, expected, notes)
    n_rows = len(layout.lines)
    limits.check_shape(n_rows, len(layout.columns))

    columns = _feature_columns(layout.columns, data, training)
    measured = {
        data.feature_names[place]: column for place, column in enumerate(columns) if place not in data.categories
    }
    spellings = _spellings(measured, grid, training, choices)
    X = np.empty((n_rows, len(columns)))
    for place, column in enumerate(columns):
        if place in data.categories:
            X[:, place] = match_categories(column, data.categories[place], notes)
        else:
            X[:, place] = values.to_numbers(column, spellings[data.feature_names[place]], notes)
    if any(spelling.kind == "numeric" and spelling.decimal == "," for spelling in spellings.values()):
        notes.append("Numbers were read with a decimal comma.")

    if name is None:
        name = str(source) if isinstance(source, str | PathLike) else ""
    return Queries(layout, data, X, features=columns, notes=notes, rows=np.arange(n_rows), name=name)
