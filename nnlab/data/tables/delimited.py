"""Reads CSV and its relatives: clevercsv finds the separator, and pandas splits the text."""

import io
import re
from itertools import islice

import clevercsv
import pandas as pd

from nnlab.data.tables.grid import HEAD_ROWS, SPARE_ROWS, Expected, Grid, Limits, TextFile, parsing
from nnlab.data.tables.records import QUOTED_ROW, Splitter, unquote_rows
from nnlab.errors import InputError
from nnlab.limits import MAX_ROWS

SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars", " ": "spaces"}

_HEAD_CHARACTERS = 4_000_000
_SNIFFED_LINES = 30
_SNIFFED_LINE_LENGTH = 400
_SNIFFED_CHARACTERS = 60_000
_SPARE_COLUMNS = 3  # For rows further down that are longer than the first ones.
_WIDE = 100  # From so many columns on, the limit on cells may be reached before that on rows.
_ANNOUNCED_SEPARATOR = re.compile(r'"?sep=(.)"?(?=\r?\n)')  # Excel's way to name it.
_PADDING = re.compile(r"(?m)^ +| +$| +(?= )|(?<=[,;|\t]) +| +(?=[,;|\t])")


def _first_lines(text: str) -> list[str]:
    stream = io.StringIO(text[:_HEAD_CHARACTERS], newline=None)
    filled = (line.rstrip("\n") for line in stream if line.strip())
    return list(islice(filled, HEAD_ROWS))


def _check_rows(text: str, limits: Limits) -> None:
    """Refuses far too many rows before the work of splitting them."""
    if limits.apply and max(text.count("\n"), text.count("\r")) > MAX_ROWS:
        filled_lines = re.finditer(r"[^\s,;|][^\r\n]*", text)
        n_lines = sum(1 for _ in islice(filled_lines, MAX_ROWS + SPARE_ROWS + 1))
        limits.check_shape(n_rows=n_lines - SPARE_ROWS)


def _has_quoted_rows(lines: list[str]) -> bool:
    """Whether a spreadsheet opened the text in one column and saved it again, with whole lines in quotes."""
    quoted = [row[1] for line in lines if (row := QUOTED_ROW.fullmatch(line))]
    if any('"' in line and not QUOTED_ROW.fullmatch(line) for line in lines):
        return False
    n_split = sum(bool(re.search(r"[,;\t|]", row)) for row in quoted)
    # A spreadsheet whose own separator is another one quotes just the lines that hold quotes.
    n_with_quoted_field = sum(bool(re.search(r'^"".*""[,;\t|]|[,;\t|]"".*""', row)) for row in quoted)
    return n_split > len(lines) / 2 or n_with_quoted_field > 0


def _sniff(lines: list[str]) -> Splitter | None:
    body = [line for line in lines if not line.startswith("#")] or lines
    shortened = [
        line if '"' in line[:_SNIFFED_LINE_LENGTH] else line[:_SNIFFED_LINE_LENGTH] for line in body[-_SNIFFED_LINES:]
    ]
    # Runs of blanks say nothing of the dialect, but they blur the pattern of the rows.
    sample = _PADDING.sub("", "\n".join(shortened)[:_SNIFFED_CHARACTERS])
    with parsing("text"):
        dialect = clevercsv.Sniffer().sniff(sample + "\n", delimiters=list(SEPARATORS))
    if dialect is None or not dialect.delimiter:
        return None
    return Splitter(dialect.delimiter, quote="'" if dialect.quotechar == "'" else '"')


def _splitter_of_new_rows(lines: list[str], expected: Expected) -> Splitter:
    """A few rows are too little to sniff, but the right separator is one that brings out the features' names."""
    usual = expected.separator or ","
    ragged = None
    for separator in dict.fromkeys([usual, *SEPARATORS]):
        for quote in "\"'":
            splitter = Splitter(separator, quote)
            rows = [splitter.fields(line) for line in lines]
            header = next((row for row in rows if expected.is_header([splitter.value(cell) for cell in row])), None)
            if header is not None and len(rows[-1]) <= len(header):
                return splitter
            if header is not None:
                ragged = ragged or splitter
    if ragged:
        return ragged
    # There is no header. Commas and spaces also occur inside values, so they show no separator of the file's own.
    others = set(";\t|") - {usual}
    is_split_as_usual = usual in lines[-1] or len(expected.names) == 1
    if is_split_as_usual and others.isdisjoint(lines[-1]):
        return Splitter(usual)
    return _sniff(lines) or Splitter(usual)


def _choose_splitter(lines: list[str], separator: str | None, expected: Expected) -> Splitter:
    if separator is not None:
        if len(separator) != 1 or separator in '"\r\n':
            raise InputError(f"The separator must be one character, such as a comma, not {separator!r}.")
        return Splitter(separator)
    splitter = _splitter_of_new_rows(lines, expected) if expected.names else _sniff(lines)
    if splitter is None:
        raise InputError("No separator was found, so there is only one column. A table needs a feature and a label.")
    return splitter


def _split(text: str, splitter: Splitter, width: int) -> pd.DataFrame:
    try:
        return pd.read_csv(
            io.StringIO(text, newline=None),
            sep=r"\s+" if splitter.separator == " " else splitter.separator,
            quotechar=splitter.quote,
            names=range(width + _SPARE_COLUMNS),
            index_col=False,
            dtype="str",
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    except pd.errors.ParserError as error:
        between = SEPARATORS.get(splitter.separator, splitter.separator)
        raise InputError(f"The rows do not line up when split at {between}: {error}") from None


def read_delimited(
    text: str, content: bytes, encoding: str, separator: str | None, limits: Limits, expected: Expected
) -> Grid:
    """``text`` is ``content``, decoded."""
    notes = []
    if announced := _ANNOUNCED_SEPARATOR.match(text):
        separator = separator or announced[1]
        text = text[announced.end() :]  # The line stays, empty, so that the others keep their numbers.
    _check_rows(text, limits)
    has_quoted_rows = _has_quoted_rows(_first_lines(text))
    if has_quoted_rows:
        text = unquote_rows(text)
        notes.append("Whole rows were in quotes, as a spreadsheet saves text that it opened in one column.")
    lines = _first_lines(text)
    if not lines:
        raise InputError("The table is empty.")

    splitter = _choose_splitter(lines, separator, expected)
    last_width = len(splitter.fields(lines[-1]))
    limits.check_shape(n_rows=text.count("\n") if last_width > _WIDE else 0, n_columns=last_width - 1)
    records = enumerate(splitter.records(text))
    filled_records = ((line, record) for line, (record, _) in records if record.strip())
    n_fields = {line: len(splitter.fields(record)) for line, record in islice(filled_records, HEAD_ROWS)}
    width = max(n_fields.values())
    limits.check_shape(n_columns=width - _SPARE_COLUMNS)

    notes.append(f"Columns are separated by {SEPARATORS.get(splitter.separator, repr(splitter.separator))}.")
    original = TextFile(content, encoding, splitter.separator, splitter.quote, has_quoted_rows)
    return Grid(_split(text, splitter, width), n_fields=n_fields, original=original, notes=notes)
