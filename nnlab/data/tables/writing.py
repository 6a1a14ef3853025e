"""Puts a column of predictions into the user's own file, and changes as little else as it can."""

import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from nnlab.arrays import Floats
from nnlab.data.tables.archives import PACKED_SUFFIXES
from nnlab.data.tables.grid import Original, ParquetFile, TextFile, WorkbookFile, parsing
from nnlab.data.tables.records import Splitter, unquote_rows
from nnlab.data.tables.workbooks import EXCEL_COLUMNS, EXCEL_ROWS, typed_rows
from nnlab.errors import InputError
from nnlab.files import csv_bytes, is_formula

_TEXT_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".data", ".dat")
_UNWRITTEN_SUFFIXES = (".xls", ".xlsm", ".ods", ".arff", *PACKED_SUFFIXES)
# A number that a spreadsheet shows as it was typed: no leading or trailing zero, and at most 15 digits.
_EXACT_NUMBER = re.compile(r"(?=.{1,15}$)-?(?:0|[1-9][0-9]*)(?:\.[0-9]*[1-9])?")


@dataclass(frozen=True)
class AddedColumn:
    """Lines count from 0, as in a grid."""

    heading: str
    header_line: int | None
    first_line: int  # Of the table's rows, whether or not it gets a cell.
    cells: dict[int, str]
    drops_other_rows: bool
    has_row_names: bool

    def keeps(self, line: int) -> bool:
        return not self.drops_other_rows or line < self.first_line or line in self.cells

    def with_heading(self) -> dict[int, str]:
        return self.cells if self.header_line is None else {self.header_line: self.heading} | self.cells


def own_suffix(original: Original | None, given: str) -> str:
    """The ending for the file that comes back. ``given`` is the ending that it came with."""
    if isinstance(original, WorkbookFile):
        return ".xlsx"
    if isinstance(original, ParquetFile):
        return ".parquet"
    if original is None:
        return ".csv"
    if given in _TEXT_SUFFIXES:
        return given
    return {",": ".csv", ";": ".csv", "\t": ".tsv"}.get(original.separator, ".txt")


def check_suffix(suffix: str) -> None:
    if suffix.lower() in _UNWRITTEN_SUFFIXES:
        raise InputError(f"Predictions cannot be written as {suffix}. Choose .csv, .tsv, .xlsx or .parquet.")


def suits(original: Original, suffix: str, own: str) -> bool:
    """Whether a file with this ending may hold the original's format, whose own ending is ``own``."""
    if suffix == own:
        return True
    if not isinstance(original, TextFile) or suffix in (".xlsx", ".parquet", *_UNWRITTEN_SUFFIXES):
        return False
    if suffix == ".csv":
        return original.separator in ",;"
    return suffix != ".tsv" or original.separator == "\t"


def _inert_field(field: str, splitter: Splitter) -> str:
    """An apostrophe makes a spreadsheet show a formula as text."""
    value = splitter.value(field)
    if not is_formula(value.replace('"', "")):  # A spreadsheet reads "=A"1 as =A1.
        return field
    if not field.lstrip().startswith('"'):
        return splitter.field("'" + value)
    return field.replace('"', "\"'", 1)


def _encoded(text: str, own: str, of_training: str | None) -> bytes:
    """In the file's own encoding if that can hold the labels, or else in UTF-8 with the mark that Excel needs."""
    encoding = own
    if own == "ascii" and not text.isascii() and of_training and not of_training.startswith(("utf-16", "utf-32")):
        encoding = of_training
    try:
        return text.encode(encoding)
    except UnicodeEncodeError:
        return text.encode("utf-8-sig")


def _text_with_column(file: TextFile, added: AddedColumn, training_encoding: str | None) -> bytes:
    text = file.content.decode(file.encoding)
    byte_order_mark = "\ufeff" if text.startswith("\ufeff") else ""
    text = text.removeprefix(byte_order_mark)
    if file.has_quoted_rows:
        text = unquote_rows(text)
    splitter = Splitter(file.separator, file.quote)
    records = list(splitter.records(text))
    new_cells = added.with_heading()

    # Short rows are padded, so that all predictions stand in one column.
    widths = {line: len(splitter.fields(records[line][0])) for line in new_cells}
    if added.header_line is not None and added.has_row_names:
        widths[added.header_line] += 1
    if added.header_line is not None and file.separator == " " and records[added.header_line][0].startswith("# "):
        widths[added.header_line] -= 1
    width = max(widths.values(), default=0)

    # Most rows have no sign but the minus of a number, and need no closer look.
    may_hold_formula = re.compile(rf"[=+@]|-(?![\d.,]*(?:{re.escape(file.separator)}|$))")
    parts = [byte_order_mark]
    for line, (record, ending) in enumerate(records):
        if not added.keeps(line):
            continue
        if may_hold_formula.search(record):
            record = splitter.join([_inert_field(field, splitter) for field in splitter.fields(record)])
        if line in new_cells:
            padding = [splitter.field("")] * (width - widths[line])
            record = splitter.join([record, *padding, _inert_field(splitter.field(new_cells[line]), splitter)])
        parts += [record, ending]
    return _encoded("".join(parts), file.encoding, training_encoding)


def _number_or_text(text: str) -> float | str | None:
    return float(text) if _EXACT_NUMBER.fullmatch(text) else text or None


def _put(cell: Any, value: Any) -> None:
    """Text stays text, although openpyxl takes any that starts with = for a formula."""
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    if isinstance(value, str):
        cell.value = ILLEGAL_CHARACTERS_RE.sub("", value) or None
        cell.data_type = "s" if cell.value else "n"
    else:
        cell.value = value


def _new_workbook(rows: Iterable[Sequence[Any]]) -> Any:
    import openpyxl

    book = openpyxl.Workbook()
    for row_number, row in enumerate(rows, start=1):
        if row_number > EXCEL_ROWS or len(row) > EXCEL_COLUMNS:
            raise InputError("The table is too large for a workbook. Choose .csv or .parquet.")
        for column_number, value in enumerate(row, start=1):
            if value is not None and value != "":
                _put(book.active.cell(row_number, column_number), value)
    return book


def _saved(book: Any) -> bytes:
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def _free_column(sheet: Any, row_numbers: Iterable[int]) -> int:
    """The first column to the right of all that these rows hold. One that is only formatted counts as free."""
    wanted = set(row_numbers)
    # iter_rows would create every cell up to the farthest formatted one.
    filled = [column for (row, column), cell in sheet._cells.items() if row in wanted and cell.value is not None]
    merged = [area.max_col for area in sheet.merged_cells if wanted.intersection(range(area.min_row, area.max_row + 1))]
    column = max(filled + merged, default=0) + 1
    if column > EXCEL_COLUMNS:
        raise InputError("The sheet has no free column for the predictions.")
    return column


def _workbook_with_column(file: WorkbookFile, added: AddedColumn) -> bytes:
    import openpyxl

    new_cells = added.with_heading()
    if file.is_xls or added.drops_other_rows:
        # Only the values are copied: nothing writes .xls, and with rows gone a formula would point at others.
        rows = {line: row for line, row in enumerate(typed_rows(file)) if added.keeps(line)}
        book = _new_workbook(rows.values())
        sheet = book.active
        sheet.title = re.sub(r"[\\*?:/\[\]]", " ", file.sheet) or "Sheet"
        row_numbers = {line: number for number, line in enumerate(rows, start=1)}
    else:
        with parsing("workbook"):
            book = openpyxl.load_workbook(io.BytesIO(file.content))
        sheet = book[file.sheet]
        row_numbers = {line: line + 1 for line in new_cells}
    column = _free_column(sheet, [row_numbers[line] for line in new_cells])
    for line, text in new_cells.items():
        _put(sheet.cell(row_numbers[line], column), _number_or_text(text))
    return _saved(book)


def _parquet_bytes(table: pa.Table) -> bytes:
    stream = io.BytesIO()
    pq.write_table(table, stream)
    return stream.getvalue()


def _parquet_with_column(file: ParquetFile, added: AddedColumn) -> bytes:
    with parsing("Parquet file"):
        table = pq.ParquetFile(io.BytesIO(file.content)).read()
    if added.drops_other_rows:
        # pandas stores a running index as its two ends, which no longer tell the rows that are left.
        for index in (table.schema.pandas_metadata or {}).get("index_columns", []):
            if isinstance(index, dict) and index["name"] and index["name"] not in table.column_names:
                numbers = range(index["start"], index["stop"], index["step"])
                table = table.add_column(0, str(index["name"]), pa.array(numbers))
        table = table.take(pa.array(list(added.cells), pa.int64()))
    predictions = pa.array([text or None for text in added.cells.values()], pa.string())
    return _parquet_bytes(table.append_column(added.heading, predictions))


def with_added_column(original: Original, added: AddedColumn, training_encoding: str | None) -> bytes:
    if isinstance(original, TextFile):
        return _text_with_column(original, added, training_encoding)
    if isinstance(original, WorkbookFile):
        return _workbook_with_column(original, added)
    return _parquet_with_column(original, added)


def new_file(cells: pd.DataFrame, numbers: dict[str, Floats], suffix: str) -> bytes:
    """A table of text in the format that the ending names, or else as CSV.

    A format that has types gets ``numbers`` in place of the text of those columns.
    """
    check_suffix(suffix)
    if suffix not in (".xlsx", ".parquet"):
        return csv_bytes(cells, separator="\t" if suffix == ".tsv" else ",")
    typed = cells.mask(cells == "")
    for name, values in numbers.items():
        typed[name] = values
    return typed_file(typed, suffix)


def typed_file(typed: pd.DataFrame, suffix: str) -> bytes:
    """As ``.parquet``, or else as a workbook."""
    if suffix == ".parquet":
        return _parquet_bytes(pa.Table.from_pandas(typed, preserve_index=False))
    rows = typed.astype(object).where(typed.notna(), None).to_numpy().tolist()
    return _saved(_new_workbook([list(typed.columns), *rows]))
