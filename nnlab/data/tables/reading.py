"""``read_table``, and the two steps that the Data page takes one at a time: open a table, then make a data set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from nnlab.arrays import Floats
from nnlab.data.dataset import Dataset
from nnlab.data.tables import roles
from nnlab.data.tables.columns import BLANK, MISSING, NO_NUMBER, Ambiguous, Column
from nnlab.data.tables.formats import Grid, Limits, from_frame, read_grid
from nnlab.data.tables.framing import find_columns
from nnlab.data.tables.openml import fetch
from nnlab.errors import InputError
from nnlab.limits import MOST_CLASSES, refuse_above
from nnlab.rules import checks

Source: TypeAlias = str | PathLike[str] | bytes | IO[Any] | pd.DataFrame


@dataclass(frozen=True)
class Choices:
    """Overrules what would be assumed; see ``read_table``."""

    label: str | int | None = None
    features: Sequence[str] | None = None
    kinds: Mapping[str, str] = field(default_factory=dict)
    decimal: str | None = None
    day_first: bool | None = None
    bins: int | None = None
    merge_case: bool = False


class Roles(NamedTuple):
    label: Column
    features: list[Column]
    notes: list[str]


def _listed(names: Sequence[str]) -> str:
    return ", ".join(f"“{name}”" for name in names[:8]) + (" …" if len(names) > 8 else "")


def case_variants(labels: Sequence[str]) -> dict[str, str]:
    """Each label that differs from an earlier one only in letter case, and that earlier one."""
    first: dict[str, str] = {}
    return {label: seen for label in labels if (seen := first.setdefault(label.casefold(), label)) != label}


def _lookalikes(names: Sequence[str]) -> list[str]:
    """Those that differ only in letter case, letter width or a full stop at the end."""
    plain = pd.Series(names, dtype="str").str.normalize("NFKC").str.casefold().str.rstrip(".")
    return [name for name, is_twin in zip(names, plain.duplicated(keep=False), strict=True) if is_twin]


class Table:
    """A table whose columns are found, and whose meaning is still open."""

    def __init__(self, grid: Grid, name: str, header: bool | None, limits: Limits) -> None:
        self.name, self.sheets, self.notes, self._limits = name, grid.sheets, list(grid.notes), limits
        self.columns = find_columns(grid, header, self.notes)
        self._label, self._ignored, self._decimal = grid.label, grid.ignored, grid.decimal
        self._is_continental = grid.separator == ";"
        limits.shape(len(self.columns[0].cells), len(self.columns))

    def column(self, key: str | int) -> Column:
        if isinstance(key, int) and -len(self.columns) <= key < len(self.columns):
            return self.columns[key]
        for fold in (str, str.casefold):
            for column in self.columns:
                if fold(column.name) == fold(str(key)):
                    return column
        raise InputError(f"There is no column {key!r}. The columns are {_listed([c.name for c in self.columns])}.")

    def cells(self, n_rows: int | None = None) -> pd.DataFrame:
        return pd.DataFrame({column.name: column.cells.iloc[:n_rows] for column in self.columns})

    def roles(self, choices: Choices) -> Roles:
        notes: list[str] = []
        key = self._label if choices.label is None else choices.label
        label = roles.guess_label(self.columns, notes) if key is None else self.column(key)
        others = [column for column in self.columns if column is not label]
        if choices.features is not None:
            return Roles(label, [c for c in map(self.column, choices.features) if c is not label], notes)
        features = []
        for column in others:
            marked = "the file marks it as no feature" if column.name in self._ignored else None
            if (reason := marked or roles.leaks(column, label, column is self.columns[0])) and len(others) > 1:
                notes.append(f"“{column.name}” was left out: {reason}, which could leak the label.")
            else:
                features.append(column)
        return Roles(label, features, notes)

    def _decimal_mark(self, choices: Choices) -> str | None:
        if choices.decimal is not None:
            return checks.one_of("decimal", choices.decimal, (".", ","))
        is_plain = all(column.plain_numbers is not None or column.kind != "numeric" for column in self.columns)
        if self._decimal or (is_plain and not self._is_continental):
            return self._decimal
        marks = set().union(*(column.decimal_evidence() for column in self.columns))
        for column in self.columns if self._is_continental and not marks else ():
            column.refuse_open_marks(r"[.,]")  # Semicolons come from where 1.234 is often a thousand and more.
        return marks.pop() if len(marks) == 1 else None

    def _numbers(self, column: Column, choices: Choices, decimal: str | None, notes: list[str]) -> Floats:
        column.notes = notes
        forced = column.name in choices.kinds
        return column.days(choices.day_first, forced) if column.kind == "date" else column.numbers(decimal, forced)

    def _labels(self, label: Column, choices: Choices, decimal: str | None, notes: list[str]) -> pd.Series:
        """The labels as typed, missing where a row has none."""
        if choices.bins is not None:
            values = pd.Series(self._numbers(label, choices, decimal, notes), index=label.cells.index)
            ranges = pd.qcut(values, checks.whole("bins", choices.bins, 2), duplicates="drop")
            notes.append(f"“{label.name}” was cut into {len(ranges.cat.categories)} classes of about equal size.")
            names = [f"{number + 1}: up to {span.right:g}" for number, span in enumerate(ranges.cat.categories)]
            return ranges.cat.rename_categories(names).astype("str")
        if label.kind == "numeric" and label.n_distinct > (max(len(label.cells) / 2, 20) if label.is_whole else 20):
            raise Ambiguous(
                f"The label “{label.name}” is a measurement with {label.n_distinct:,} different values, not a class. "
                "Choose another label, or how many classes (bins) to cut this one into.",
                "bins",
            )
        labels = label.cells.where(~label.among(NO_NUMBER if label.kind == "numeric" else BLANK))
        names = labels.value_counts().index.tolist()
        if doubtful := [name for name in names if name.lower() in (*MISSING, "none")]:
            notes.append(
                f"The labels {_listed(doubtful)} are classes of their own; empty those cells if they mean “missing”."
            )
        if variants := case_variants(names):
            pairs = "; ".join(f"“{variant}” and “{first}”" for variant, first in list(variants.items())[:8])
            notes.append(
                "Labels that differ only in letter case were "
                f"{'merged' if choices.merge_case else 'kept apart'}: {pairs}."
            )
            labels = labels.replace(variants) if choices.merge_case else labels
        return labels

    def dataset(self, choices: Choices) -> Dataset:
        label, features, notes = self.roles(choices)
        kinds = {self.column(name).name: kind for name, kind in choices.kinds.items()}
        if not features:
            raise InputError(f"There is no feature besides the label “{label.name}”.")
        decimal = self._decimal_mark(choices)
        labels = self._labels(label, choices, decimal, notes)
        if self._limits.apply:
            refuse_above(MOST_CLASSES, labels.nunique(), f"classes in “{label.name}”")
        X, categories = np.empty((len(labels), len(features))), {}
        for number, column in enumerate(features):
            assumed = "nominal" if column.kind == "nominal" else "numeric"
            if checks.one_of("A column's kind", kinds.get(column.name, assumed), ("numeric", "nominal")) == "nominal":
                X[:, number], categories[number] = column.categories()
                if twins := _lookalikes(categories[number]):
                    notes.append(f"In “{column.name}”, categories that look alike were kept apart: {_listed(twins)}.")
            else:
                X[:, number] = self._numbers(column, choices, decimal, notes)
        if self._limits.apply:
            self._limits.shape(len(X), len(features) + sum(len(names) - 1 for names in categories.values()))
        known = labels.notna().to_numpy()
        if not known.any():
            raise InputError(f"No row has a label in “{label.name}”.")
        if decimal == ",":
            notes.append("Numbers were read with a decimal comma.")
        if categories:
            notes.append(f"Nominal features: {_listed([features[number].name for number in categories])}.")
        if incomplete := np.isnan(X[known]).any(axis=1).sum():
            notes.append(f"Rows with missing values: {incomplete:,}.")
        if not known.all():
            notes.append(f"Rows with no label, kept as queries: {(~known).sum():,}.")
        codes, classes = pd.factorize(labels[known])
        y = np.array(classes.tolist(), dtype=object)[codes]
        names = [column.name for column in features]
        return Dataset(X[known], y, names, self.name, label.name, categories, X[~known], self.notes + notes)

    def rows_for(self, data: Dataset, choices: Choices) -> Floats:
        """This table's rows as queries for a rule trained on ``data``, matched by column name."""
        X, decimal = np.empty((len(self.columns[0].cells), len(data.feature_names))), self._decimal_mark(choices)
        columns = self.columns
        if any(column.is_named for column in columns) or len(columns) != X.shape[1]:
            columns = [self.column(name) for name in data.feature_names]
        for number, column in enumerate(columns):
            if number in data.categories:
                codes = pd.Index(data.categories[number]).get_indexer(pd.Index(column.cells))
                X[:, number] = np.where(column.among(MISSING), np.nan, codes)
            else:
                X[:, number] = self._numbers(column, choices, decimal, [])
        return X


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
    limits = Limits(app_limits)
    if isinstance(source, pd.DataFrame):
        return Table(from_frame(source), name or "table", header, limits)
    if isinstance(source, str) and source.startswith("openml:"):
        return Table(fetch(source.removeprefix("openml:"), limits), name or source, header, limits)
    if isinstance(source, str | PathLike):
        try:
            content, name = Path(source).read_bytes(), name or Path(source).stem
        except OSError as error:
            raise InputError(f"Cannot read {source}: {error.strerror}.") from None
    else:
        content = source if isinstance(source, bytes) else source.read()
        if isinstance(content, str):
            content, encoding = content.encode(), "utf-8"
    return Table(read_grid(content, sheet, separator, encoding, limits), name or "table", header, limits)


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
    """Read a path, ``openml:NAME``, bytes, an open file or a DataFrame. ``.notes`` says what was assumed.

    Each argument overrules one assumption: ``label`` (a name, or a place from 0), ``features`` (names), ``kinds``
    (name → ``numeric`` or ``nominal``), ``decimal``, ``day_first``, ``bins`` (cut a measured label into so many
    classes) and ``merge_case``. A table that can be read in two ways raises an InputError that names the cause.

    >>> read_table(b"x;y;kind\\n1,5;2,25;a\\n3;4;b").X
    array([[1.5 , 2.25],
           [3.  , 4.  ]])
    """
    table = open_table(source, sheet=sheet, header=header, separator=separator, encoding=encoding)
    return table.dataset(Choices(label, **choices))
