"""Codes a nominal column: first a training table's, and then that of new rows in the same way."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from nnlab.arrays import Floats
from nnlab.data.dataset import encode
from nnlab.data.tables.columns import BLANK, MISSING, Column, listed

UNSEEN = -1  # The code of a category that no training row has.


def lookalikes(names: Sequence[str]) -> list[str]:
    """Those that differ only in letter case, letter width or a full stop at the end."""
    plain = pd.Series(names, dtype="str").str.normalize("NFKC").str.casefold().str.rstrip(".")
    return [name for name, is_twin in zip(names, plain.duplicated(keep=False), strict=True) if is_twin]


def find_categories(column: Column, notes: list[str]) -> tuple[Floats, tuple[str, ...]]:
    """Each cell's code, NaN where missing, and the categories."""
    # A format that declares a column nominal has its own mark for a gap, so there "NA" may be North America.
    gaps = column.among(BLANK if column.declared.kind == "nominal" else MISSING)
    codes, names = encode(column.cells.where(~gaps))
    if twins := lookalikes(names):
        notes.append(f"In “{column.name}”, categories that look alike were kept apart: {listed(twins)}.")
    return np.where(codes < 0, np.nan, codes), names


def _meaning(text: str) -> str | float:
    """Programs respell numbers and truth values: 1.0 for 1, and TRUE for True."""
    if text.lower() in ("true", "false"):
        return text.lower()
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return text


def match_categories(column: Column, categories: Sequence[str], notes: list[str]) -> Floats:
    """Each cell's place among the training table's categories: NaN where missing, and ``UNSEEN`` for a new one."""
    exact = {name: code for code, name in enumerate(categories)}
    n_spellings = Counter(map(_meaning, categories))
    respelled = {_meaning(name): code for name, code in exact.items() if n_spellings[_meaning(name)] == 1}

    def code_of(text: str) -> float:
        if text in exact:
            return exact[text]
        if text.lower() in MISSING:
            return np.nan
        return respelled.get(_meaning(text), UNSEEN)

    places, texts = pd.factorize(column.cells)
    codes = np.array([code_of(text) for text in texts], dtype=float)
    if unseen := texts[codes == UNSEEN].tolist():
        notes.append(f"In “{column.name}”, the training table has no category {listed(unseen)}; it matches no row.")
    return codes[places]
