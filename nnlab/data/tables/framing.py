"""Where the table lies in its grid: titles, header, empty rows and columns, footnotes."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from nnlab.data.tables.columns import NO_NUMBER, Column, is_value
from nnlab.data.tables.formats import Grid
from nnlab.data.tables.roles import LABEL_NAMES
from nnlab.errors import InputError

Row = list[str]
_ORANGE_TYPE = re.compile(r"c|d|s|t|continuous|discrete|string|text|time|")
_ORANGE_ROLE = re.compile(r"(?:class|meta|ignore|weight|c|m|i|w)?(?: ?\w+=\S+)*")
_SUMMARY = re.compile(r"(?:grand )?(?:totals?|sum|mean|average):?", re.IGNORECASE)


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _is_word(cell: str) -> bool:
    return cell.lower() not in NO_NUMBER and not is_value(cell)


def _first_row_names(rows: list[Row], value_columns: list[int]) -> bool:
    """For a first row that could be data: whether it names the columns all the same."""
    first, rest = rows[0], rows[1:]
    numbers = [cell for cell in first if cell.isdigit()]
    if len(numbers) > 2 and numbers == [str(number) for number in range(_filled(first))]:
        return True  # A data frame saved without names.
    words = [column for column, cell in enumerate(first) if cell and column not in value_columns]
    new = [column for column in words if all(row[column] != first[column] for row in rest)]
    if value_columns:
        return any(first[column].lower() in LABEL_NAMES - {"y"} for column in new)
    return len(new) > len(words) / 2


def _locate(rows: list[Row], header: bool | None) -> tuple[int | None, int]:
    """The header's place among the first rows, if there is one, and that of the first row of data."""
    bulk = rows[len(rows) // 2 :]
    usual = Counter(map(_filled, bulk)).most_common(1)[0][0]
    value_columns = [
        column
        for column, cells in enumerate(zip(*bulk[:40], strict=True))
        if sum(map(is_value, cells)) > sum(map(_is_word, cells))
    ]

    def is_data(row: Row) -> bool:
        cells = [row[column] for column in value_columns]
        words, values = sum(map(_is_word, cells)), sum(map(is_value, cells))
        return _filled(row) > max(usual / 2, 1) and words <= values and not row[0].startswith("#")

    def is_sparse_data(row: Row) -> bool:
        return any(is_value(row[c]) for c in value_columns) and not any(_is_word(row[c]) for c in value_columns)

    start = next((number for number, row in enumerate(rows) if is_data(row)), 0)
    above = [
        number
        for number in range(start)
        if _filled(rows[number]) > max(usual / 2, 1) and not is_sparse_data(rows[number])
    ]
    # A comment may be the header, as NumPy writes it, but only if nothing else is and it has a name for each column.
    plain = [number for number in above if not rows[number][0].startswith("#")]
    above = plain or [number for number in above[-1:] if value_columns and 0 <= _filled(rows[number]) - usual <= 1]
    if header is False:
        return None, min([*plain, start])
    if above:
        named = min(
            above, key=lambda number: (abs(_filled(rows[number]) - usual) > 1, -min(_filled(rows[number]), usual))
        )
        units = (
            named + 1 < start and all(not is_value(cell) for cell in rows[named + 1]) and _filled(rows[named + 1]) > 1
        )
        return named, named + 1 + units
    if header or _first_row_names(rows[start:], value_columns):
        return start, start + 1
    while start > 0 and is_sparse_data(rows[start - 1]) and _filled(rows[start - 1]) > 1:
        start -= 1
    return None, start


def _read_orange_roles(rows: list[Row], grid: Grid) -> int:
    """Orange puts a row of types and a row of roles under the names. Returns how many rows that header has."""
    if len(rows) < 4 or not any(rows[1]) or not all(_ORANGE_TYPE.fullmatch(cell) or " " in cell for cell in rows[1]):
        return 0
    has_roles = all(map(_ORANGE_ROLE.fullmatch, rows[2]))
    is_spelled_out = bool({"continuous", "discrete"} & set(rows[1]))
    if not is_spelled_out and not (has_roles and "class" in rows[2]):
        return 0
    for name, role in zip(rows[0], rows[2] if has_roles else (), strict=False):
        if role.split()[:1] in (["class"], ["c"]):
            grid.label = name
        elif role.split()[:1] in (["meta"], ["m"], ["ignore"], ["i"], ["weight"], ["w"]):
            grid.ignored.append(name)
    return 2 + has_roles


def _unique(names: Row, notes: list[str]) -> Row:
    taken: set[str] = set()
    out = []
    for number, name in enumerate(names):
        own, copy = name or f"column {number + 1}", 1
        while own in taken or (copy > 1 and own in names):
            copy += 1
            own = f"{name or 'column'} ({copy})"
        if copy > 1:
            notes.append(f"The name “{name}” is repeated; column {number + 1} is called “{own}”.")
        taken.add(own)
        out.append(own)
    return out


def _close_up(cells: pd.DataFrame, filled: np.ndarray, notes: list[str]) -> pd.DataFrame:
    """Rows aligned with doubled separators have as many values as the others, but reach further."""
    counts, extents = filled.sum(axis=1), filled.shape[1] - filled[:, ::-1].argmax(axis=1)
    usual = np.bincount(counts).argmax()
    padded = np.flatnonzero((counts == usual) & (extents > usual))
    if len(padded) and (counts == usual).all() and (extents == usual).mean() > 0.5:
        cells = cells.copy()
        cells.iloc[padded, :usual] = cells.iloc[padded].to_numpy()[filled[padded]].reshape(-1, usual)
        notes.append(f"Doubled separators were read as one in {len(padded)} of the rows.")
        return cells.iloc[:, :usual]
    return cells


def _without_footer(cells: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    while len(cells) > 2:
        last, first_cells = cells.iloc[-1].tolist(), cells.iloc[:-1][-50:]
        column, cell = next((column, cell) for column, cell in enumerate(last) if cell)
        is_new = _is_word(cell) and cell not in first_cells.iloc[:, column].tolist()
        is_remark = column == 0 and (_filled(last) == 1 or cell.startswith("#"))
        if not is_new or not (is_remark or _SUMMARY.fullmatch(cell)):
            break
        notes.append(f"Line {cells.index[-1] + 1} (“{cell[:40]}”) is a footer, not a row, and was left out.")
        cells = cells.iloc[:-1]
    return cells


def _tidied(cells: pd.Series) -> pd.Series:
    """Without differences that nobody can see: blanks around a value, and an accent stored apart from its letter."""
    return (cells if cells.str.isascii().all() else cells.str.normalize("NFC")).str.strip()


def find_columns(grid: Grid, header: bool | None, notes: list[str]) -> list[Column]:
    cells = pd.DataFrame({column: _tidied(grid.cells[column]) for column in grid.cells}, index=grid.cells.index)
    filled = (cells != "").to_numpy(dtype=bool)
    if not filled.any():
        raise InputError("The table is empty.")
    names = grid.names
    kept_rows, kept_columns = filled.any(axis=1), filled.any(axis=0) | (names is not None)
    cells, filled = cells.loc[kept_rows, kept_columns], filled[kept_rows][:, kept_columns]
    if names is None:
        head: list[Row] = cells.iloc[:120].to_numpy().tolist()
        start = _read_orange_roles(head, grid)
        named, start = (0, start) if start else _locate(head, header)
        for number in range(start):
            if number != named and grid.label is None:
                text = " ".join(filter(None, head[number]))
                notes.append(f"Line {cells.index[number] + 1} (“{text[:40]}”) is not a row of data, and was left out.")
        notes.append("There is no header." if named is None else f"Line {cells.index[named] + 1} is the header.")
        names = [""] * cells.shape[1] if named is None else [" ".join(name.split()) for name in head[named]]
        if names[0].startswith("#") and names[0] != "#" and names[0][1] == " ":
            names[0] = names[0][2:]
        if start >= len(cells):
            raise InputError("The table has a header but no rows.")
        cells = _close_up(cells.iloc[start:], filled[start:], notes) if named is None else cells.iloc[start:]
        cells = _without_footer(cells, notes)
        names = _aligned(names[: cells.shape[1]], cells)
    used = (cells != "").any().tolist()
    for name, is_used in zip(names, used, strict=True):
        if name and not is_used:
            notes.append(f"Column “{name}” is empty, and was left out.")
    names = [name for name, is_used in zip(names, used, strict=True) if is_used]
    cells = cells.loc[:, used]
    return [
        Column(name, cells.iloc[:, number], is_named=bool(names[number]))
        for number, name in enumerate(_unique(names, notes))
    ]


def _aligned(names: Row, cells: pd.DataFrame) -> Row:
    """The names over their columns. Rows that reach past the others would put values in the wrong columns."""
    share = (cells != "").mean().to_numpy()
    if names[0] == "#" and share[-1] == 0 and names[-1]:
        return [*names[1:], ""]
    if all(names[:-1]) and not names[-1] and share[-1] > 0.5 and cells.iloc[:, 0].is_unique:
        return ["", *names[:-1]]  # R leaves its row names out of the header.
    width = max(
        max((n + 1 for n, name in enumerate(names) if name), default=0), np.flatnonzero(share >= 0.5).max(initial=0) + 1
    )
    if (beyond := (cells.iloc[:, width:] != "").any(axis=1)).any():
        raise InputError(
            f"Line {beyond.idxmax() + 1} has more values than the table has columns. "
            "A separator inside a value needs quotes around that value."
        )
    return names
