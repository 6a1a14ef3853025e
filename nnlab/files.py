"""Files that leave the product: written whole or not at all, and with users' text kept as text."""

import os
import re
import uuid
from collections.abc import Container
from pathlib import Path
from typing import Any

import pandas as pd

from nnlab.errors import InputError

_FORMULA = re.compile(r"\s*[=+\-@\t\r]")
# A sign before digits in any country's spelling, or a dash for a gap. Neither can call or refer to anything.
_HARMLESS = re.compile(r"\s*[-+](?:-?|[$€£¥]?[0-9.,][0-9.,'’\s]*(?:[eE][-+]?[0-9]+)?\s?[%$€£¥]?)")


def slug(*words: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", " ".join(words).lower()).strip("-")


def write_whole(path: Path, content: bytes) -> None:
    if path.is_char_device() or path.is_fifo():
        path.write_bytes(content)
        return
    target = path.resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        draft.write_bytes(content)
        os.replace(draft, target)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        if draft.exists():
            draft.unlink()


def free_name(name: str, taken: Container[str], mark: str = "_") -> str:
    """The name, with as many marks after it as make it differ from those that are taken."""
    while name in taken:
        name += mark
    return name


def with_column(frame: pd.DataFrame, name: str, values: Any) -> pd.DataFrame:
    """A copy with one more column."""
    column = pd.Series(values, index=frame.index, name=free_name(name, frame.columns))
    return pd.concat([frame, column], axis=1)


def is_formula(text: str) -> bool:
    """Whether a spreadsheet would run this cell of a text file."""
    return bool(_FORMULA.match(text)) and not _HARMLESS.fullmatch(text)


def _inert(cell: Any) -> Any:
    """An apostrophe marks a cell as text."""
    return f"'{cell}" if isinstance(cell, str) and is_formula(cell) else cell


def _inert_column(column: pd.Series) -> pd.Series:
    holds_numbers = column.dtype.kind in "biuf"
    return column if holds_numbers else column.map(_inert)


def csv_bytes(frame: pd.DataFrame, separator: str = ",") -> bytes:
    """UTF-8, with a byte-order mark only if Excel would need one to see that."""
    safe = frame.apply(_inert_column).rename(columns=_inert)
    text = safe.to_csv(sep=separator, index=False, lineterminator="\n")
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def latex_bytes(frame: pd.DataFrame) -> bytes:
    table = frame.style.hide().format(precision=4, escape="latex", na_rep="").format_index(escape="latex", axis=1)
    return table.to_latex(hrules=True).encode()
