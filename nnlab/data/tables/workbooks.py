"""Reads Excel workbooks: .xlsx through openpyxl, and .xls through xlrd."""

import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import pandas as pd

from nnlab.data.tables.archives import open_zip
from nnlab.data.tables.grid import HEAD_ROWS, SPARE_ROWS, Expected, Grid, Limits, WorkbookFile, parsing
from nnlab.errors import InputError

Rows = Iterable[Sequence[Any]]
EXCEL_ROWS = 2**20
EXCEL_COLUMNS = 2**14
_FILLED_ROW_ENDS = (b"</v></c></row>", b"</is></c></row>")
# 1.234 could be a thousand and more. An exponent marks a true number's point as a decimal point.
POINT_MARK = "e0"


def _cell_text(value: Any) -> str:
    if value is None:
        return ""
    if not isinstance(value, float):
        return str(value)
    if value.is_integer():
        return str(int(value))
    text = repr(value)
    return text + POINT_MARK if re.search(r"\.\d{3}$", text) else text


def _sheet_cells(rows: Rows, limits: Limits) -> pd.DataFrame:
    """Read as a stream: one far cell or one long shared text makes a small workbook huge."""
    kept = {}
    width = 0
    n_bytes = 0
    for line, row in enumerate(rows):
        limits.check_shape(n_rows=line - EXCEL_ROWS)
        if row.count(None) == len(row):
            continue
        cells = [_cell_text(value) for value in row]
        while cells and not cells[-1]:
            cells.pop()
        kept[line] = cells
        width = max(width, len(cells))
        n_bytes += sum(map(len, cells))
        limits.check_shape(len(kept) - SPARE_ROWS, width)
        limits.check_unpacked_size(n_bytes)
    padded = [cells + [""] * (width - len(cells)) for cells in kept.values()]
    return pd.DataFrame(padded, index=list(kept), dtype="str")


def _holds_table(cells: pd.DataFrame, expected: Expected) -> bool:
    if expected.names:
        return any(expected.is_header(row) for row in cells.iloc[:HEAD_ROWS].to_numpy().tolist())
    return min(cells.shape) > 1


def _choose_sheet(
    names: list[str], sheet: str | int | None, rows_of: Callable[[str], Rows], limits: Limits, expected: Expected
) -> tuple[str, Grid]:
    if not names:
        raise InputError("The workbook has no sheet.")
    if sheet is None:
        candidates = names
    elif isinstance(sheet, int) and 0 <= sheet < len(names):
        candidates = [names[sheet]]
    elif isinstance(sheet, str) and sheet in names:
        candidates = [sheet]
    else:
        raise InputError(f"There is no sheet {sheet!r}. The workbook has: {', '.join(names)}.")

    # The first sheet that holds a table or, failing that, the largest.
    chosen = candidates[0]
    chosen_cells = pd.DataFrame()
    for name in candidates:
        cells = _sheet_cells(rows_of(name), limits)
        holds_table = _holds_table(cells, expected)
        if holds_table or cells.size > chosen_cells.size:
            chosen = name
            chosen_cells = cells
        if holds_table:
            break
    notes = [f"Read the sheet “{chosen}”, one of {len(names)}."] if len(names) > 1 else []
    return chosen, Grid(chosen_cells, sheets=names, notes=notes)


def _check_rows(content: bytes, limits: Limits) -> None:
    """Counts rows in the XML, which is far quicker than parsing it."""
    archive = open_zip(content)
    for member in archive.namelist():
        if member.startswith("xl/worksheets/"):
            with parsing("workbook"), archive.open(member) as stream:
                xml = stream.read(limits.bytes_to_read)
            limits.check_shape(n_rows=sum(map(xml.count, _FILLED_ROW_ENDS)) - SPARE_ROWS)


def _open_xlsx(content: bytes) -> Any:
    import openpyxl

    with parsing("workbook"):
        return openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)


def _xlsx_rows(book: Any, name: str) -> Iterator[Sequence[Any]]:
    with parsing("workbook"):
        book[name].reset_dimensions()  # Some programs state a false size.
        yield from book[name].iter_rows(values_only=True)


def _open_xls(content: bytes) -> pd.ExcelFile:
    with parsing("workbook"):
        return pd.ExcelFile(io.BytesIO(content), engine="xlrd")


def _xls_rows(book: pd.ExcelFile, name: str) -> Rows:
    with parsing("workbook"):
        return book.parse(name, header=None, dtype=object, na_filter=False).to_numpy().tolist()


def typed_rows(file: WorkbookFile) -> Rows:
    """The values in the sheet that was read, as numbers, dates and text."""
    if file.is_xls:
        return _xls_rows(_open_xls(file.content), file.sheet)
    return _xlsx_rows(_open_xlsx(file.content), file.sheet)


def read_xlsx(content: bytes, sheet: str | int | None, limits: Limits, expected: Expected) -> Grid:
    if limits.apply:
        _check_rows(content, limits)
    book = _open_xlsx(content)
    names = [worksheet.title for worksheet in book.worksheets]
    chosen, grid = _choose_sheet(names, sheet, lambda name: _xlsx_rows(book, name), limits, expected)
    grid.original = WorkbookFile(content, chosen, is_xls=False)
    return grid


def read_xls(content: bytes, sheet: str | int | None, limits: Limits, expected: Expected) -> Grid:
    book = _open_xls(content)
    names = [str(name) for name in book.sheet_names]
    chosen, grid = _choose_sheet(names, sheet, lambda name: _xls_rows(book, name), limits, expected)
    grid.original = WorkbookFile(content, chosen, is_xls=True)
    return grid
