"""Cuts the table out of its grid: titles, header, empty rows and columns, footnotes."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from nnlab.data.tables import orange
from nnlab.data.tables.columns import Column, is_word
from nnlab.data.tables.grid import HEAD_ROWS, Declaration, Expected, Grid, Original, Role, WorkbookFile
from nnlab.data.tables.headers import Row, Start, find_start, find_start_by_names, n_filled
from nnlab.data.tables.workbooks import POINT_MARK
from nnlab.errors import InputError

_SUMMARY = re.compile(r"(?:grand )?(?:totals?|sum|mean|average):?", re.IGNORECASE)
_ROWS_ABOVE_FOOTER = 50


@dataclass
class Layout:
    """A table's columns, and where they lie in the original file."""

    columns: list[Column]
    original: Original | None
    header_line: int | None = None
    has_row_names: bool = False  # R's header leaves out their column, so it is one field short.

    @property
    def lines(self) -> pd.Index:
        return self.columns[0].cells.index

    def cells(self, rows: slice | np.ndarray) -> pd.DataFrame:
        """These rows as text."""
        frame = pd.DataFrame({column.name: column.cells.iloc[rows] for column in self.columns})
        if isinstance(self.original, WorkbookFile):
            return frame.replace(rf"^(-?\d+\.\d{{3}}){POINT_MARK}$", r"\1", regex=True)
        return frame


def _tidied(cells: pd.Series) -> pd.Series:
    """Without differences that nobody can see: blanks around a value, and an accent stored apart from its letter."""
    if not cells.str.isascii().all():
        cells = cells.str.normalize("NFC")
    return cells.str.strip()


def _unique(names: Row, notes: list[str]) -> Row:
    unique: dict[str, None] = {}  # An ordered set.
    for number, name in enumerate(names, start=1):
        own = name or f"column {number}"
        copy = 1
        while own in unique or (copy > 1 and own in names):
            copy += 1
            own = f"{name or 'column'} ({copy})"
        if copy > 1:
            notes.append(f"The name “{name}” is repeated; column {number} is called “{own}”.")
        unique[own] = None
    return list(unique)


def _close_up(cells: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Rows aligned with doubled separators have as many values as the others, but reach further."""
    filled = (cells != "").to_numpy(dtype=bool)
    counts = filled.sum(axis=1)
    extents = filled.shape[1] - filled[:, ::-1].argmax(axis=1)
    width = counts[0]
    padded = np.flatnonzero(extents > width)
    if (counts != width).any() or not 0 < len(padded) < len(cells) / 2:
        return cells
    cells = cells.copy()
    cells.iloc[padded, :width] = cells.iloc[padded].to_numpy()[filled[padded]].reshape(-1, width)
    notes.append(f"Doubled separators were read as one in {len(padded)} of the rows.")
    return cells.iloc[:, :width]


def _is_next_identifier(cell: str, above: Row) -> bool:
    """Whether the cell continues a column of distinct texts of one form, as A5 does after A3 and A4."""

    def form(text: str) -> str:
        return re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", text))

    return len(set(above)) == len(above) and form(cell) in map(form, above)


def _is_footer(row: Row, rows_above: pd.DataFrame) -> bool:
    place, cell = next(((place, cell) for place, cell in enumerate(row) if cell), (0, ""))
    above = rows_above.iloc[:, place].tolist()
    if not is_word(cell) or cell in above:
        return False
    if _SUMMARY.fullmatch(cell):
        return True
    stands_alone = n_filled(row) == 1 and len(row) > 1
    return place == 0 and (stands_alone or cell.startswith("#")) and not _is_next_identifier(cell, above)


def _without_footer(cells: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    while len(cells) > 1:
        last = cells.iloc[-1].tolist()
        if not _is_footer(last, cells.iloc[-1 - _ROWS_ABOVE_FOOTER : -1]):
            break
        text = next(filter(None, last))
        notes.append(f"Line {cells.index[-1] + 1} (“{text[:40]}”) is a footer, not a row, and was left out.")
        cells = cells.iloc[:-1]
    return cells


def _refuse_long_rows(cells: pd.DataFrame, names: Row, n_allowed: int) -> None:
    """Rows that reach past the others would put values in the wrong columns."""
    is_usual = np.array(names, dtype=bool) | ((cells != "").mean().to_numpy() >= 0.5) | (cells.columns < n_allowed)
    width = np.flatnonzero(is_usual).max(initial=0) + 1
    is_long = (cells.iloc[:, width:] != "").any(axis=1)
    if is_long.any():
        raise InputError(
            f"Line {is_long.idxmax() + 1} has more values than the table has columns. "
            "A separator inside a value needs quotes around that value."
        )


class _Framer:
    """Narrows ``cells`` down to the table step by step, and gathers the columns' names and declarations."""

    def __init__(self, grid: Grid, expected: Expected, notes: list[str]) -> None:
        self.grid = grid
        self.expected = expected
        self.notes = notes
        self.is_new_rows = bool(expected.names)
        self.declarations = dict(grid.declarations)
        self.header_line: int | None = None
        self.has_row_names = False

        cells = pd.DataFrame({place: _tidied(grid.cells[place]) for place in grid.cells}, index=grid.cells.index)
        filled = (cells != "").to_numpy(dtype=bool)
        if not filled.any():
            raise InputError("The table is empty.")
        if grid.names is None:
            self.cells = cells.loc[filled.any(axis=1), filled.any(axis=0)]
        else:  # Such a format has no blank lines: an empty row is a row, and is owed a prediction cell.
            self.cells = cells if self.is_new_rows else cells.loc[filled.any(axis=1)]
        self.names = grid.names or []

    def take_orange_header(self, header: orange.OrangeHeader) -> Start:
        self.names = header.names
        self.declarations = dict(zip(self.cells.columns, header.declarations, strict=True))
        self.cells = self.cells.mask(self.cells.isin(orange.MISSING_MARKS), "?")
        return Start(header=0, data=header.n_rows)

    def take_plain_header(self, head: list[Row], has_header: bool | None) -> Start:
        start = find_start_by_names(head, self.expected) or find_start(head, has_header)
        for place in range(start.data):
            if place != start.header:
                text = " ".join(filter(None, head[place]))
                line = self.cells.index[place] + 1
                self.notes.append(f"Line {line} (“{text[:40]}”) is not a row of data, and was left out.")
        if start.header is None:
            self.names = [""] * self.cells.shape[1]
        else:
            self.names = [" ".join(name.split()) for name in head[start.header]]
            self.names[0] = self.names[0].removeprefix("# ")
        return start

    def take_header(self, has_header: bool | None) -> None:
        head: list[Row] = self.cells.iloc[:HEAD_ROWS].to_numpy().tolist()
        from_orange = None if has_header is False else orange.read_orange_header(head)
        start = self.take_orange_header(from_orange) if from_orange else self.take_plain_header(head, has_header)
        if start.data >= len(self.cells):
            raise InputError("The table has a header but no rows.")
        if start.header is None:
            self.notes.append("There is no header.")
        else:
            self.header_line = int(self.cells.index[start.header])
            self.notes.append(f"Line {self.header_line + 1} is the header.")
        self.cells = _without_footer(self.cells.iloc[start.data :], self.notes)
        if start.header is None and not self.is_new_rows:
            self.cells = _close_up(self.cells, self.notes)
            self.names = self.names[: self.cells.shape[1]]

    def align_names(self, header_line: int) -> None:
        """Puts the names over their columns."""
        last_share = (self.cells.iloc[:, -1] != "").mean()
        # A workbook's header has a cell over every column, if only an empty one.
        n_header_fields = self.grid.n_fields.get(header_line, self.grid.cells.shape[1])
        is_one_short = n_header_fields == self.cells.columns[-1]
        if self.names[0] == "#" and self.names[-1] and last_share == 0 and self.grid.separator == " ":
            self.names = [*self.names[1:], ""]  # The sign starts a comment, and is no name.
        elif is_one_short and all(self.names[:-1]) and last_share > 0.5 and self.cells.iloc[:, 0].is_unique:
            self.names = ["", *self.names[:-1]]
            self.has_row_names = True
            self.notes.append("The header is one name short, so the first column holds row names, as R writes them.")
        # New rows may carry remarks under a blank header cell, since only the features are read.
        _refuse_long_rows(self.cells, self.names, n_allowed=n_header_fields if self.is_new_rows else 0)

    def restore_empty_columns(self) -> None:
        """New rows without a header are matched by place, so a column counts even if all of them leave it empty."""
        n_fields = self.grid.n_fields.get(self.cells.index[0], 0)
        width = max(n_fields, self.cells.columns[-1] + 1)
        self.cells = self.cells.reindex(columns=range(width), fill_value="").astype("str")
        self.names = [""] * width

    def columns(self) -> list[Column]:
        kept = {}
        for place, name in zip(self.cells.columns, self.names, strict=True):
            role = self.declarations.get(place, Declaration()).role
            is_needed = role in (Role.TARGET, Role.USUAL_TARGET)
            if self.is_new_rows:
                is_needed = bool(name) or self.header_line is None
            if is_needed or (self.cells[place] != "").any():
                kept[place] = name
            elif name:
                self.notes.append(f"Column “{name}” is empty, and was left out.")
        unique_names = _unique(list(kept.values()), self.notes)
        return [
            Column(name, self.cells[place], bool(kept[place]), self.declarations.get(place, Declaration()))
            for place, name in zip(kept, unique_names, strict=True)
        ]


def find_layout(grid: Grid, has_header: bool | None, expected: Expected, notes: list[str]) -> Layout:
    """``expected`` names the features if the grid holds new rows, and is empty for a training table."""
    framer = _Framer(grid, expected, notes)
    if grid.names is None:
        framer.take_header(has_header)
        if framer.header_line is not None:
            framer.align_names(framer.header_line)
        elif framer.is_new_rows:
            framer.restore_empty_columns()
        else:
            _refuse_long_rows(framer.cells, framer.names, n_allowed=0)
    return Layout(framer.columns(), grid.original, framer.header_line, framer.has_row_names)
