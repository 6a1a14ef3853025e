"""Files that leave the product: written whole or not at all, and with users' text kept as text."""

import os
import re
import uuid
from pathlib import Path
from typing import Any

import pandas as pd

from nnlab.errors import InputError

_FORMULA = re.compile(r"\s*[=+\-@\t\r]")
_PLAIN_NUMBER = re.compile(r"[-+]?[0-9.]+(?:[eE][-+]?[0-9]+)?|[-+]")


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


def with_column(frame: pd.DataFrame, name: str, values: Any) -> pd.DataFrame:
    """A copy with one more column, whose name yields to the user's own."""
    while name in frame.columns:
        name += "_"
    return pd.concat([frame, pd.Series(values, frame.index, name=name)], axis=1)


def _inert(cell: Any) -> Any:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe marks it as text."""
    is_formula = isinstance(cell, str) and _FORMULA.match(cell) and not _PLAIN_NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else cell


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """UTF-8, with a byte-order mark only if Excel would need one to see that."""
    safe = frame.apply(lambda column: column if column.dtype.kind in "biuf" else column.map(_inert)).rename(
        columns=_inert
    )
    text = safe.to_csv(index=False, lineterminator="\n")
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def latex_bytes(frame: pd.DataFrame) -> bytes:
    table = frame.style.hide().format(precision=4, escape="latex", na_rep="").format_index(escape="latex", axis=1)
    return table.to_latex(hrules=True).encode()
