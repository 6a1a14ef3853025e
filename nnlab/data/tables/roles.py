"""Which column is the label, and which columns would only leak it."""

import re

import numpy as np
import pandas as pd

from nnlab.data.tables.columns import Ambiguous, Column

_SURE_NAMES = {"class", "label", "target", "species", "diagnosis", "outcome", "klasse", "classe", "clase", "labels"}
LABEL_NAMES = _SURE_NAMES | {"y", "kind", "type", "category", "group", "variety", "result", "survived", "response"}
_ID_NAME = re.compile(
    r"(?i:#|id|idx|index|no\.?|nr\.?|row|rownames?|rowid|unnamed: 0|.*[ _.-]id|id[ _.-].*)|.*[a-z]I[Dd]"
)


def could_be_label(column: Column) -> bool:
    n_rows, n_values = len(column.cells), column.n_distinct
    if column.kind == "nominal":
        return n_values < n_rows * 0.7 or n_rows < 12
    return column.is_whole and (n_values <= max(min(n_rows / 5, 100), 3) or n_values < n_rows <= 12)


def guess_label(columns: list[Column], notes: list[str]) -> Column:
    """By its name; else text before numbers, and the last column before the first."""
    named = [column for column in columns if column.name.lower() in _SURE_NAMES and could_be_label(column)]
    candidates = named or [column for column in columns if could_be_label(column) and column.n_distinct > 1]
    if not candidates:
        candidates = [column for column in columns if could_be_label(column)][-1:]
    if not candidates:
        raise Ambiguous(
            "No column looks like a label: none holds a few repeated values. Choose the label; "
            "if it is a measurement, also choose how many classes to cut it into.",
            "label",
        )
    texts = [column for column in candidates if column.kind == "nominal"]
    binary = [column for column in candidates if column.n_distinct == 2 and column.kind == "numeric"]

    def merit(column: Column) -> tuple[bool, ...]:
        is_last, is_text = column is columns[-1], column.kind == "nominal"
        return (
            is_last and (is_text or len(texts) > 1 or binary == [column]),
            column.name.lower() in LABEL_NAMES - ({"y"} if texts else set()) and (is_text or not texts),
            is_text,
            is_last and (column.n_distinct <= 26 or columns[0] not in candidates),
            column is columns[0],
        )

    label = max(reversed(candidates), key=merit)
    notes.append(f"“{label.name}” was taken as the label.")
    return label


def _recodes(column: Column, label: Column) -> bool:
    if column.n_distinct != label.n_distinct or len(label.cells) < max(20, 4 * label.n_distinct):
        return False
    pairs = pd.DataFrame({"own": column.cells, "label": label.cells})
    return len(pairs.drop_duplicates()) == label.cells.nunique()


def leaks(column: Column, label: Column, is_first: bool) -> str | None:
    """Why the column is no feature, if it is not."""
    n_rows, numbers = len(column.cells), column.plain_numbers
    is_word = column.kind == "nominal"
    if _ID_NAME.fullmatch(column.name) and (is_word or column.is_whole) and column.n_distinct > n_rows / 2:
        return "it identifies the rows"
    if is_word and n_rows >= 12 and column.n_distinct >= n_rows * 0.7:
        return "nearly every row has its own text there"
    if is_first and numbers is not None and column.is_whole:
        if (np.diff(numbers) == 1).all() and (n_rows >= 20 or (not column.is_named and label.is_named)):
            return "it numbers the rows"
        if not column.is_named and label.is_named and column.n_distinct == n_rows:
            return "it has no name, and identifies the rows"
        if not column.is_named and n_rows >= 50 and column.n_distinct > 0.9 * n_rows and numbers.min() >= 10_000:
            return "it looks like an identifier"
    if (is_word or column.is_whole) and _recodes(column, label):
        return "it is the label in another spelling"
    return None
