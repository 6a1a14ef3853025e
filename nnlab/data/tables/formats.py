"""Tells a file's format from its bytes, and hands it to that format's reader."""

import codecs

import chardet

from nnlab.data.tables.archives import ZIP_SIGNATURE, unpacked
from nnlab.data.tables.arff_files import is_arff, read_arff
from nnlab.data.tables.delimited import SEPARATORS, read_delimited
from nnlab.data.tables.frames import read_parquet
from nnlab.data.tables.grid import Expected, Grid, Limits
from nnlab.data.tables.workbooks import read_xls, read_xlsx
from nnlab.errors import InputError

__all__ = ["ENCODINGS", "SEPARATORS", "decode", "read_grid"]

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_CODE_PAGES = ("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp932", "gb18030", "cp949", "big5hkscs")
ENCODINGS = (*_UNICODE, *_CODE_PAGES)
# Western text with few accents fits other code pages about as well ("ñ" is "ń" in cp1250), and is far commoner.
_PRIOR_ODDS = {"Windows-1252": 2.0}

_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
_PARQUET_SIGNATURE = b"PAR1"


def decode(content: bytes, encoding: str | None = None, expected: str | None = None) -> tuple[str, str]:
    """The text, and its encoding as Python names it. ``expected`` is the training table's, for new rows."""
    if encoding is None:
        code_pages = (expected,) if expected in _CODE_PAGES else _CODE_PAGES
        guesses = chardet.detect_all(
            content,
            ignore_threshold=True,
            max_bytes=len(content),
            include_encodings=("ascii", *_UNICODE, *code_pages),
            no_match_encoding=code_pages[0],
        )
        best = max(guesses, key=lambda guess: guess["confidence"] * _PRIOR_ODDS.get(str(guess["encoding"]), 1))
        encoding = best["encoding"]
    if encoding is None:
        raise InputError("This is not a table of text, Excel or Parquet.")
    try:
        return content.decode(encoding).removeprefix("\ufeff"), codecs.lookup(encoding).name
    except (UnicodeError, LookupError) as error:
        raise InputError(f"The file cannot be read as {encoding}; it may be in another encoding ({error}).") from None


def read_grid(
    content: bytes,
    limits: Limits,
    expected: Expected,
    *,
    sheet: str | int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> Grid:
    limits.check_size(len(content))
    content = unpacked(content, limits)
    if not content:
        raise InputError("The file is empty.")
    if content.startswith(ZIP_SIGNATURE):
        return read_xlsx(content, sheet, limits, expected)
    if content.startswith(_XLS_SIGNATURE):
        return read_xls(content, sheet, limits, expected)
    if content.startswith(_PARQUET_SIGNATURE):
        return read_parquet(content, limits)

    text, encoding = decode(content, encoding, expected.encoding)
    if not text.strip():
        raise InputError("The file is empty.")
    if is_arff(text):
        grid = read_arff(text, limits)
    else:
        grid = read_delimited(text, content, encoding, separator, limits, expected)
    if not text.isascii() and not encoding.startswith("utf"):
        grid.notes.append(f"The text was read as {encoding}.")
    return grid
