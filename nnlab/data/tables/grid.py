"""What every format's reader gives: a grid of text, and what the file declares about its columns."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto

import pandas as pd

from nnlab.errors import InputError
from nnlab.limits import MAX_BYTES, MAX_CELLS, MAX_COLUMNS, MAX_ROWS, refuse_above

SPARE_ROWS = 100  # For titles and headers, until the true number of rows is known.
HEAD_ROWS = 120  # The header is looked for among so many rows.


class Role(Enum):
    TARGET = auto()
    USUAL_TARGET = auto()  # By the format's custom alone, as ARFF's last attribute.
    FEATURE = auto()
    IGNORED = auto()


@dataclass(frozen=True)
class Declaration:
    """What a file says of one column. None leaves it to the values."""

    kind: str | None = None
    role: Role | None = None
    decimal: str | None = None
    date_format: str | None = None  # As for ``strptime``.


@dataclass(frozen=True)
class TextFile:
    content: bytes
    encoding: str
    separator: str
    quote: str
    has_quoted_rows: bool


@dataclass(frozen=True)
class WorkbookFile:
    content: bytes
    sheet: str
    is_xls: bool


@dataclass(frozen=True)
class ParquetFile:
    content: bytes


Original = TextFile | WorkbookFile | ParquetFile


@dataclass
class Grid:
    """``cells`` holds text, "" where empty. Its index is the line in the file, and its columns count from 0."""

    cells: pd.DataFrame
    names: list[str] | None = None  # Given if the format names its columns. They are then not in ``cells``.
    declarations: dict[int, Declaration] = field(default_factory=dict)
    decimal: str | None = None
    n_fields: dict[int, int] = field(default_factory=dict)  # In each of a text file's first lines, empty ones too.
    original: Original | None = None  # Kept for formats that predictions are written back into.
    sheets: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def separator(self) -> str | None:
        return self.original.separator if isinstance(self.original, TextFile) else None

    @property
    def encoding(self) -> str | None:
        return self.original.encoding if isinstance(self.original, TextFile) else None


@dataclass(frozen=True)
class Expected:
    """What is known of a file of new rows before it is opened: its features, and its training table's spelling."""

    names: Sequence[str] = ()
    separator: str | None = None
    encoding: str | None = None

    def is_header(self, row: Sequence[str]) -> bool:
        """Whether the row names most of the features. The rest can then be reported as missing."""
        found = {plain_name(cell) for cell in row}
        n_named = sum(plain_name(name) in found for name in self.names)
        return n_named > len(self.names) / 2


def plain_name(name: str) -> str:
    return " ".join(name.split()).casefold()


class Limits:
    """The app's limits or, for the library, none."""

    def __init__(self, apply: bool) -> None:
        self.apply = apply

    @property
    def bytes_to_read(self) -> int:
        """The argument for a stream's ``read``: everything, or just enough to see that it is too much."""
        return MAX_BYTES + 1 if self.apply else -1

    def check_size(self, n_bytes: int) -> None:
        if self.apply:
            refuse_above(MAX_BYTES, n_bytes, "bytes")

    def check_unpacked_size(self, n_bytes: int) -> None:
        if self.apply:
            refuse_above(MAX_BYTES, n_bytes, "bytes once unpacked")

    def check_shape(self, n_rows: int = 1, n_columns: int = 1) -> None:
        if self.apply:
            refuse_above(MAX_ROWS, n_rows, "rows")
            refuse_above(MAX_COLUMNS, n_columns, "columns")
            refuse_above(MAX_CELLS, n_rows * n_columns, "cells")


@contextmanager
def parsing(what: str) -> Iterator[None]:
    """Around a call to another library's parser, and nothing else. Each has its own errors for a damaged file."""
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:
        raise InputError(f"This {what} cannot be read; it may be damaged ({error}).") from None
