"""Gets a grid from a path, bytes, an open file, a DataFrame or OpenML."""

from os import PathLike
from pathlib import Path, PurePath
from typing import IO, Any

import pandas as pd

from nnlab.data.tables.archives import PACKED_SUFFIXES
from nnlab.data.tables.formats import read_grid
from nnlab.data.tables.frames import read_frame
from nnlab.data.tables.grid import Expected, Grid, Limits
from nnlab.data.tables.openml import fetch
from nnlab.errors import InputError

type Source = str | PathLike[str] | bytes | IO[Any] | pd.DataFrame
_OPENML = "openml:"


def unpacked_name(name: str | PathLike[str]) -> PurePath:
    """``iris.csv`` for ``iris.csv.gz``."""
    path = PurePath(name)
    return path.with_suffix("") if path.suffix.lower() in PACKED_SUFFIXES else path


def default_name(source: Source) -> str:
    if isinstance(source, str) and source.startswith(_OPENML):
        return source
    return unpacked_name(source).stem if isinstance(source, str | PathLike) else "table"


def _content(source: str | PathLike[str] | bytes | IO[Any]) -> bytes | str:
    if isinstance(source, bytes):
        return source
    try:
        return Path(source).read_bytes() if isinstance(source, str | PathLike) else source.read()
    except OSError as error:
        raise InputError(f"Cannot read {source}: {error.strerror}.") from None
    except ValueError as error:  # A closed file, text that does not decode, or an impossible path.
        raise InputError(f"Cannot read the file: {error}.") from None


def load_grid(
    source: Source,
    limits: Limits,
    expected: Expected,
    *,
    sheet: str | int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> Grid:
    if isinstance(source, pd.DataFrame):
        return read_frame(source)
    if isinstance(source, str) and source.startswith(_OPENML):
        return fetch(source.removeprefix(_OPENML), limits)
    content = _content(source)
    if isinstance(content, str):
        content = content.encode()
        encoding = "utf-8"
    return read_grid(content, limits, expected, sheet=sheet, separator=separator, encoding=encoding)
