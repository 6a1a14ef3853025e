"""From the bytes of a file to a grid of text. Each format is a library's work; this adds the app's limits."""

import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import chardet
import clevercsv
import pandas as pd

from nnlab.errors import InputError
from nnlab.limits import MOST_BYTES, MOST_CELLS, MOST_COLUMNS, MOST_ROWS, refuse_above

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1250", "cp1251", "cp1253",
             "cp1254", "cp932", "gb18030", "cp949", "big5hkscs")  # fmt: skip
SPARE_ROWS = 100  # For titles and headers, until the true number of rows is known.


@dataclass
class Grid:
    """``cells`` holds text, "" where empty.

    If the format names its columns, they are in ``names``, not in ``cells``.
    """

    cells: pd.DataFrame
    names: list[str] | None = None
    label: str | None = None  # As the format declares it.
    ignored: list[str] = field(default_factory=list)
    decimal: str | None = None
    separator: str = ""
    sheets: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Limits:
    """The app's limits or, for the library, none."""

    def __init__(self, apply: bool) -> None:
        self.apply = apply

    def size(self, n_bytes: int, what: str = "bytes") -> None:
        if self.apply:
            refuse_above(MOST_BYTES, n_bytes, what)

    def shape(self, n_rows: int, n_columns: int) -> None:
        if self.apply:
            refuse_above(MOST_ROWS, n_rows, "rows")
            refuse_above(MOST_COLUMNS, n_columns, "columns")
            refuse_above(MOST_CELLS, n_rows * n_columns, "cells")


def _text_cells(frame: pd.DataFrame) -> pd.DataFrame:
    """Typed cells as the text that reads back to them."""
    import pyarrow as pa

    def written(column: pd.Series) -> pd.Series:
        if column.dtype.kind in "fiu":
            return pd.Series(pa.Array.from_pandas(column).cast(pa.string()), dtype="str")
        return column.astype("str").reset_index(drop=True)

    return pd.DataFrame({number: written(frame.iloc[:, number]).fillna("") for number in range(frame.shape[1])})


def from_frame(frame: pd.DataFrame, **declared: Any) -> Grid:
    return Grid(_text_cells(frame), [str(name) for name in frame.columns], decimal=".", **declared)


def _delimited(text: str, separator: str | None, limits: Limits) -> Grid:
    if announced := re.match(r'"?sep=(.)"?\r?\n', text):  # Excel's way to name the separator.
        separator, text = separator or announced[1], "\n" + text[announced.end() :]
    stream = io.StringIO(text[:4_000_000], newline=None)
    lines = [line for line in islice(stream, 150) if line.strip()]
    if limits.apply and (n_lines := max(text.count("\n"), text.count("\r"))) > MOST_ROWS:
        n_lines = sum(1 for _ in islice(re.finditer(r"[^\s,;|][^\r\n]*", text), MOST_ROWS + SPARE_ROWS + 1))
        limits.shape(n_lines - SPARE_ROWS, 1)
    quote = '"'
    if separator is None:
        body = [line for line in lines if not line.startswith("#")] or lines
        sample = "".join(line if len(line) < 400 or '"' in line[:400] else line[:400] + "\n" for line in body[-30:])
        # Runs of blanks and digits say nothing of the dialect, but they blur the pattern of the rows.
        sample = re.sub(r"(?m)^ +| +$| +(?= )|(?<=[,;|\t]) +| +(?=[,;|\t])", "", sample[:60_000])
        dialect = clevercsv.Sniffer().sniff(sample, delimiters=list(SEPARATORS))
        if dialect is None or not dialect.delimiter:
            raise InputError(
                "No separator was found, so there is only one column. A table needs a feature and a label."
            )
        separator, quote = dialect.delimiter, "'" if dialect.quotechar == "'" else '"'
    fields = (len(line.split()) if separator == " " else line.count(separator) + 1 for line in lines)
    width = max(fields)
    limits.shape(text.count("\n") if width > 100 else 0, min(width, len(lines[-1].split(separator))) - 1)
    try:
        cells = pd.read_csv(
            io.StringIO(text),
            sep=r"\s+" if separator == " " else separator,
            quotechar=quote,
            names=range(width + 3),
            index_col=False,
            dtype="str",
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        raise InputError(
            f"The rows do not line up when split at {SEPARATORS.get(separator, separator)}: {error}"
        ) from None
    return Grid(
        cells, separator=separator, notes=[f"Columns are separated by {SEPARATORS.get(separator, repr(separator))}."]
    )


def _arff(text: str, limits: Limits) -> Grid:
    """ARFF, and KEEL, which adds ranges and roles to it."""
    import arff

    head, body = re.split(r"(?im)^[ \t]*@data[ \t]*", text, maxsplit=1)
    outputs = re.search(r"(?im)^@outputs?[ \t]+([^,\r\n]+)", head)
    head = re.sub(r"(?im)^@(?:inputs?|outputs?)\b.*", "", head)
    head = re.sub(r"(?im)^(@attribute\s.*\s)(?:integer|real|numeric)\s*(?:\[.*\])?\s*$", r"\1real", head)
    head = re.sub(r"(?im)^(@attribute\s+(?:'[^']*'|\"[^\"]*\"|[^\s{]+))\s*(?:\{.*\}|date\b.*)\s*$", r"\1 string", head)
    limits.shape(body.count("\n") - SPARE_ROWS, head.lower().count("@attribute"))
    try:
        found = arff.loads(head + "\n@data" + body.replace("<null>", "?"))
    except arff.ArffException as error:
        raise InputError(f"This ARFF or KEEL file cannot be read: {error}") from None
    names = [name for name, _ in found["attributes"]]
    label = outputs[1].strip() if outputs else None
    return from_frame(pd.DataFrame(found["data"], columns=names), label=label)


def _sheet_rows(rows: Iterable[Sequence[Any]], limits: Limits) -> pd.DataFrame:
    """Read as a stream: one far cell or one long shared text makes a small workbook huge."""
    kept, lines, width, n_bytes = [], [], 0, 0
    for line, row in enumerate(rows):
        if row.count(None) == len(row):
            limits.shape(line - 2**20, 0)
            continue
        cells = ["" if value is None else _cell_text(value) for value in row]
        while cells and not cells[-1]:
            cells.pop()
        kept.append(cells)
        lines.append(line)
        width, n_bytes = max(width, len(cells)), n_bytes + sum(map(len, cells))
        limits.shape(len(kept) - SPARE_ROWS, width)
        limits.size(n_bytes, "bytes once unpacked")
    return pd.DataFrame(kept, index=lines, dtype="str").fillna("")


def _cell_text(value: Any) -> str:
    if not isinstance(value, float):
        return str(value)
    # An exponent marks a true number's point as a decimal point, whatever the cells typed as text use.
    return str(int(value)) if value.is_integer() else re.sub(r"(\.\d{3})$", r"\1e0", repr(value))


def _choose_sheet(names: list[str], sheet: str | int | None, rows_of: Any, limits: Limits) -> Grid:
    if sheet is not None and sheet not in names and sheet not in range(len(names)):
        raise InputError(f"There is no sheet {sheet!r}. The workbook has: {', '.join(names)}.")
    chosen = names if sheet is None else [names[sheet] if isinstance(sheet, int) else sheet]
    for name in chosen:
        cells = _sheet_rows(rows_of(name), limits)
        if min(cells.shape) > 1:
            break
    notes = [f"Read the sheet “{name}”, one of {len(names)}."] if len(names) > 1 else []
    return Grid(cells, sheets=names, notes=notes)


def _xlsx(content: bytes, sheet: str | int | None, limits: Limits) -> Grid:
    import openpyxl

    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        limits.size(sum(member.file_size for member in archive.infolist()), "bytes once unpacked")
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError("This is an archive, not a table. Unpack it, or save it as CSV or Excel.")
        for member in archive.namelist():
            if limits.apply and member.startswith("xl/worksheets/"):
                limits.shape(
                    sum(map(archive.read(member).count, (b"</v></c></row>", b"</is></c></row>"))) - SPARE_ROWS, 1
                )
    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)

    def rows_of(name: str) -> Any:
        book[name].reset_dimensions()
        return book[name].iter_rows(values_only=True)

    return _choose_sheet([own.title for own in book.worksheets], sheet, rows_of, limits)


def _xls(content: bytes, sheet: str | int | None, limits: Limits) -> Grid:
    book = pd.ExcelFile(io.BytesIO(content), engine="xlrd")

    def rows_of(name: str) -> Any:
        return book.parse(name, header=None, dtype=object, na_filter=False).to_numpy().tolist()

    return _choose_sheet([str(name) for name in book.sheet_names], sheet, rows_of, limits)


def _parquet(content: bytes, limits: Limits) -> Grid:
    import pyarrow as pa
    import pyarrow.compute as pc
    import pyarrow.parquet as pq

    about = pq.read_metadata(io.BytesIO(content))
    groups = [about.row_group(number) for number in range(about.num_row_groups)]
    limits.shape(sum(group.num_rows for group in groups), about.num_columns)
    limits.size(sum(group.total_byte_size for group in groups), "bytes once unpacked")
    if any(about.schema.column(number).max_repetition_level for number in range(about.num_columns)):
        raise InputError("This Parquet file has a column of lists. Each cell must hold one value.")
    table = pq.ParquetFile(io.BytesIO(content), read_dictionary=list(range(about.num_columns))).read()
    texts = [chunk for column in table.columns for chunk in column.chunks if pa.types.is_dictionary(chunk.type)]
    lengths = (pc.binary_length(text.dictionary).take(text.indices) for text in texts)
    limits.size(sum(pc.sum(length).as_py() or 0 for length in lengths), "bytes once unpacked")
    frame = table.to_pandas()
    return from_frame(frame.reset_index(drop=not any(frame.index.names)))


def _read(content: bytes, sheet: str | int | None, separator: str | None, encoding: str | None, limits: Limits) -> Grid:
    if content.startswith(b"PK\x03\x04"):
        return _xlsx(content, sheet, limits)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        return _xls(content, sheet, limits)
    if content.startswith(b"PAR1"):
        return _parquet(content, limits)
    encoding = (
        encoding or chardet.detect(content, max_bytes=len(content), include_encodings=(*ENCODINGS, "ascii"))["encoding"]
    )
    if encoding is None:
        raise InputError("This is not a table of text, Excel or Parquet. If it is compressed, unpack it first.")
    text = content.decode(encoding).removeprefix("\ufeff")
    if re.search(r"(?im)^[ \t]*@attribute\s", text[:100_000]) and re.search(r"(?im)^[ \t]*@data", text):
        return _arff(text, limits)
    if not text.strip():
        raise InputError("The file is empty.")
    grid = _delimited(text, separator, limits)
    if not text.removeprefix("\ufeff").isascii() and not encoding.lower().startswith("utf"):
        grid.notes.append(f"The text was read as {encoding}.")
    return grid


def read_grid(
    content: bytes, sheet: str | int | None, separator: str | None, encoding: str | None, limits: Limits
) -> Grid:
    limits.size(len(content))
    if not content:
        raise InputError("The file is empty.")
    try:
        return _read(content, sheet, separator, encoding, limits)
    except Exception as error:  # Each library has its own errors for a damaged file.
        if isinstance(error, InputError):
            raise
        raise InputError(f"The file cannot be read; it may be damaged or in another encoding ({error}).") from None
