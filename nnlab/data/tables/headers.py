"""Finds the header among a grid's first rows, and the row where the data starts."""

from collections import Counter
from typing import NamedTuple

from nnlab.data.tables.columns import is_value, is_word
from nnlab.data.tables.grid import Expected, plain_name
from nnlab.data.tables.roles import LABEL_NAMES

Row = list[str]
_ROWS_EXAMINED = 40


class Start(NamedTuple):
    """Places among the first rows."""

    header: int | None
    data: int


def n_filled(row: Row) -> int:
    return len(row) - row.count("")


def _is_comment(row: Row) -> bool:
    return row[0].startswith("#")


class _Body:
    """What the rows of data look like, judged by the second half of the first rows."""

    def __init__(self, rows: list[Row]) -> None:
        bulk = rows[len(rows) // 2 :]
        self.usual_width = Counter(map(n_filled, bulk)).most_common(1)[0][0]
        columns = zip(*bulk[:_ROWS_EXAMINED], strict=True)
        self.value_columns = [
            place for place, cells in enumerate(columns) if sum(map(is_value, cells)) > sum(map(is_word, cells))
        ]

    def _count(self, row: Row) -> tuple[int, int]:
        """The values and the words, in the columns where values belong."""
        cells = [row[place] for place in self.value_columns]
        return sum(map(is_value, cells)), sum(map(is_word, cells))

    def is_wide(self, row: Row) -> bool:
        return n_filled(row) > max(self.usual_width / 2, 1)

    def is_data(self, row: Row) -> bool:
        n_values, n_words = self._count(row)
        return self.is_wide(row) and n_words <= n_values and not _is_comment(row)

    def is_sparse_data(self, row: Row) -> bool:
        n_values, n_words = self._count(row)
        return n_values > 0 and n_words == 0

    def misfit(self, row: Row) -> tuple[bool, int]:
        """Smallest for the row that has a name for each column."""
        return abs(n_filled(row) - self.usual_width) > 1, -min(n_filled(row), self.usual_width)


def _first_row_names(rows: list[Row], value_columns: list[int]) -> bool:
    """For a first row that could be data: whether it names the columns all the same."""
    first, *rest = rows
    numbers = [cell for cell in first if cell.isdigit()]
    if len(numbers) > 2 and numbers == [str(number) for number in range(n_filled(first))]:
        return True  # A data frame saved without names.
    words = [place for place, cell in enumerate(first) if cell and place not in value_columns]
    unrepeated = [place for place in words if all(row[place] != first[place] for row in rest)]
    if value_columns:
        return any(first[place].lower() in LABEL_NAMES - {"y"} for place in unrepeated)
    return len(unrepeated) > len(words) / 2


def find_start(rows: list[Row], has_header: bool | None) -> Start:
    """The header is a row of words above the numbers."""
    body = _Body(rows)
    start = next((place for place, row in enumerate(rows) if body.is_data(row)), 0)
    above = [place for place in range(start) if body.is_wide(rows[place]) and not body.is_sparse_data(rows[place])]
    candidates = [place for place in above if not _is_comment(rows[place])]
    if has_header is False:
        first = min([*candidates, start])
        return Start(None, _with_sparse_rows_above(first, rows, body))

    # A comment may be the header, as NumPy writes it, but only if nothing else is and it has a name for each column.
    if above and not candidates and body.value_columns and n_filled(rows[above[-1]]) - body.usual_width in (0, 1):
        candidates = above[-1:]
    if candidates:
        header = min(candidates, key=lambda place: body.misfit(rows[place]))
        below = rows[header + 1]
        has_units = header + 1 < start and n_filled(below) > 1 and not any(map(is_value, below))
        return Start(header, header + 2 if has_units else header + 1)
    if has_header or _first_row_names(rows[start:], body.value_columns):
        return Start(start, start + 1)
    return Start(None, _with_sparse_rows_above(start, rows, body))


def _with_sparse_rows_above(start: int, rows: list[Row], body: _Body) -> int:
    while start > 0 and body.is_sparse_data(rows[start - 1]) and n_filled(rows[start - 1]) > 1:
        start -= 1
    return start


def find_start_by_names(rows: list[Row], expected: Expected) -> Start | None:
    """For new rows, which may be too few or too empty to show where their numbers are."""
    header = next((place for place, row in enumerate(rows) if expected.is_header(row)), None)
    if header is None:
        return None
    names = set(map(plain_name, expected.names))
    features = [place for place, cell in enumerate(rows[header]) if plain_name(cell) in names]
    below = rows[header + 1 :]
    # Units are words that stand over values.
    has_units = (
        len(below) > 1
        and not any(map(is_value, below[0]))
        and any(is_word(below[0][place]) and is_value(below[1][place]) for place in features)
        and n_filled(below[0]) > 1
    )
    return Start(header, header + 2 if has_units else header + 1)
