"""``read_table``, and the two steps that the Data page takes one at a time: open a table, then make a data set."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from nnlab import checks
from nnlab.arrays import Bools
from nnlab.data.dataset import Dataset
from nnlab.data.spelling import ColumnSpelling, TableSpelling
from nnlab.data.tables import values
from nnlab.data.tables.categories import find_categories
from nnlab.data.tables.choices import ReadOptions
from nnlab.data.tables.columns import Column, find_column, listed
from nnlab.data.tables.framing import find_layout
from nnlab.data.tables.grid import Expected, Grid, Limits
from nnlab.data.tables.labels import binned_labels, case_variants, typed_labels
from nnlab.data.tables.queries import Queries
from nnlab.data.tables.roles import Roles, assign_roles
from nnlab.data.tables.sources import Source, default_name, load_grid
from nnlab.errors import InputError
from nnlab.limits import MAX_CLASSES, refuse_above

__all__ = ["Table", "case_variants", "open_table", "read_table"]


class Table:
    """A table whose columns are found, and whose meaning is still open."""

    def __init__(self, grid: Grid, name: str, header: bool | None, limits: Limits) -> None:
        self.name = name
        self.sheets = grid.sheets
        self.notes = list(grid.notes)
        self._layout = find_layout(grid, header, Expected(), self.notes)
        self.columns = self._layout.columns
        self._limits = limits
        self._decimal = grid.decimal
        self._spelling = TableSpelling(
            column_names=[column.name for column in self.columns],
            has_header=any(column.is_named for column in self.columns),
            separator=grid.separator,
            encoding=grid.encoding,
        )
        limits.check_shape(len(self._layout.lines), len(self.columns))

    def column(self, key: str | int) -> Column:
        return find_column(self.columns, key)

    def cells(self, n_rows: int | None = None) -> pd.DataFrame:
        """The first rows, as text."""
        return self._layout.cells(slice(n_rows))

    def roles(self, choices: ReadOptions) -> Roles:
        return assign_roles(self.columns, choices)

    def dataset(self, choices: ReadOptions) -> Dataset:
        data, _ = self._read(choices)
        return data

    def unlabelled(self, choices: ReadOptions) -> Queries:
        """The rows that have no label, with all their columns."""
        data, is_labelled = self._read(choices)
        features = [self.column(name) for name in data.feature_names]
        rows = np.flatnonzero(~is_labelled)
        return Queries(self._layout, data, data.queries, features=features, notes=[], rows=rows, name=self.name)

    def _chosen_kinds(self, choices: ReadOptions) -> dict[str, str]:
        return {
            self.column(name).name: checks.one_of("A column's kind", kind, ("numeric", "nominal"))
            for name, kind in choices.kinds.items()
        }

    def _decimal_mark(self, choices: ReadOptions, kinds: dict[str, str]) -> str | None:
        if choices.decimal is not None:
            return checks.one_of("decimal", choices.decimal, (".", ","))
        numeric = [column for column in self.columns if kinds.get(column.name, column.kind) == "numeric"]
        return self._decimal or values.shared_decimal(numeric)

    def _read(self, choices: ReadOptions) -> tuple[Dataset, Bools]:
        """The data set, and which of the table's rows have a label."""
        label, features, notes = self.roles(choices)
        if not features:
            raise InputError(f"There is no feature besides the label “{label.name}”.")
        kinds = self._chosen_kinds(choices)
        decimal = self._decimal_mark(choices, kinds)

        def spelling_of(column: Column) -> ColumnSpelling:
            assumed = ColumnSpelling(
                values.measured_kind(column), decimal, choices.day_first, allows_strays=column.name in kinds
            )
            return values.settle(column, assumed, self._spelling.separator)

        if choices.bins is None:
            labels = typed_labels(label, kinds.get(label.name, label.kind), choices.merge_case, notes)
        else:
            labels = binned_labels(label, values.to_numbers(label, spelling_of(label), notes), choices.bins, notes)
        is_labelled = labels.notna().to_numpy()
        if not is_labelled.any():
            raise InputError(f"No row has a label in “{label.name}”.")
        if self._limits.apply:
            refuse_above(MAX_CLASSES, labels.nunique(), f"classes in “{label.name}”")

        X = np.empty((len(labels), len(features)))
        categories = {}
        spellings = {}
        for place, column in enumerate(features):
            if kinds.get(column.name, column.kind) == "nominal":
                X[:, place], categories[place] = find_categories(column, notes)
            else:
                spellings[column.name] = spelling_of(column)
                X[:, place] = values.to_numbers(column, spellings[column.name], notes)
        self._limits.check_shape(len(X), len(features) + sum(len(names) - 1 for names in categories.values()))
        if decimal == ",":
            notes.append("Numbers were read with a decimal comma.")

        codes, classes = pd.factorize(labels[is_labelled])
        data = Dataset(
            X[is_labelled],
            np.array(classes.tolist(), dtype=object)[codes],  # Equal labels share one string.
            feature_names=[column.name for column in features],
            name=self.name,
            label_name=label.name,
            categories=categories,
            queries=X[~is_labelled],
            spelling=replace(self._spelling, features=spellings),
        )
        return replace(data, notes=self.notes + notes + _summary(data)), is_labelled


def _summary(data: Dataset) -> list[str]:
    notes = []
    if data.nominal:
        notes.append(f"Nominal features: {listed([data.feature_names[place] for place in data.nominal])}.")
    if n_incomplete := np.isnan(data.X).any(axis=1).sum():
        notes.append(f"Rows with missing values: {n_incomplete:,}.")
    if len(data.queries):
        notes.append(f"Rows with no label, kept as queries: {len(data.queries):,}.")
    return notes


def open_table(
    source: Source,
    name: str | None = None,
    *,
    sheet: str | int | None = None,
    header: bool | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    app_limits: bool = False,
) -> Table:
    """Find a table's columns. The arguments are those of ``read_table``."""
    limits = Limits(app_limits)
    grid = load_grid(source, limits, Expected(), sheet=sheet, separator=separator, encoding=encoding)
    return Table(grid, name or default_name(source), header, limits)


def read_table(
    source: Source,
    label: str | int | None = None,
    *,
    sheet: str | int | None = None,
    header: bool | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    **choices: Any,
) -> Dataset:
    """Read a labelled table as people save it.

    What the file declares is believed, and the rest is found from its values. Each argument overrules one assumption.

    Parameters
    ----------
    source : path, str, bytes, open file or DataFrame
        Delimited text, Excel, Parquet, ARFF, KEEL or Orange, perhaps compressed; or ``openml:ID`` or ``openml:NAME``.
    label : str or int, default=None
        The label's column, by name or by place from 0.
    sheet : str or int, default=None
        A workbook's sheet, by name or by place from 0. By default, the first that holds a table.
    header : bool, default=None
        Whether a row names the columns.
    separator : str, default=None
        The character between columns. A space stands for any run of blanks.
    encoding : str, default=None
        A text file's encoding, such as ``"cp1250"``.
    **choices : dict
        features : list of str
            The columns to use. By default, all but those that would leak the label.
        kinds : dict of str to {"numeric", "nominal"}
            How to read these columns. In a column chosen as numeric, any other text is a missing value.
        decimal : {".", ","}
            The decimal mark, where the numbers do not show it.
        day_first : bool
            Whether 01/02/2024 is in February, where the dates do not show it.
        bins : int
            Cut a measured label into so many classes of about equal size.
        merge_case : bool
            Merge labels that differ only in letter case.

    Returns
    -------
    data : Dataset
        Its ``notes`` say what was assumed.

    Raises
    ------
    InputError
        If the source is no table, or can be read in two ways. The message names the cause.

    Examples
    --------
    >>> data = read_table(b"x;y;kind\\n1,5;2,25;a\\n3;4;b")
    >>> data.X
    array([[1.5 , 2.25],
           [3.  , 4.  ]])
    >>> data.label_name
    'kind'
    """
    table = open_table(source, sheet=sheet, header=header, separator=separator, encoding=encoding)
    return table.dataset(ReadOptions(label, **choices))
