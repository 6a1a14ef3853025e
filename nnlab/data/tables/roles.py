"""Which column is the label, and which columns would only leak it."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from nnlab.arrays import Bools
from nnlab.data.spelling import ColumnSpelling
from nnlab.data.tables.choices import Ambiguous, ReadOptions
from nnlab.data.tables.columns import BLANK, Column, find_column
from nnlab.data.tables.grid import Role
from nnlab.data.tables.values import settle, to_numbers

_SURE_NAMES = {"class", "label", "target", "species", "diagnosis", "outcome", "klasse", "classe", "clase", "labels"}
LABEL_NAMES = _SURE_NAMES | {"y", "kind", "type", "category", "group", "variety", "result", "survived", "response"}
_ID_NAME = re.compile(
    r"(?i:#|id|idx|index|no\.?|nr\.?|row|rownames?|rowid|unnamed: 0|.*[ _.-]id|id[ _.-].*)|.*[a-z]I[Dd]"
)
# How many rows it takes before a pattern is no longer chance.
_ROWS_FOR_A_HINT = 6
_ROWS_FOR_REPEATS = 12
_ROWS_FOR_CERTAINTY = 20
_ROWS_FOR_LONG_NUMBERS = 50
_FREE_TEXT_SHARE = 0.7  # Of the rows, which have a text of their own.
_LONG_NUMBER = 10_000
_MAX_CODED_CLASSES = 100
_LETTERS = 26  # The most classes that a common data set codes as numbers.


class Roles(NamedTuple):
    label: Column
    features: list[Column]
    notes: list[str]


def could_be_label(column: Column) -> bool:
    n_rows = len(column.cells)
    n_values = column.n_distinct
    if column.kind == "nominal":
        return n_values < n_rows * _FREE_TEXT_SHARE or n_rows < _ROWS_FOR_REPEATS
    has_few_values = n_values <= max(min(n_rows / 5, _MAX_CODED_CLASSES), 3)
    return column.is_whole and (has_few_values or n_values < n_rows <= _ROWS_FOR_REPEATS)


def _likeliest_label(candidates: list[Column], columns: list[Column]) -> Column:
    """Text before numbers, and the last column before the first."""
    texts = [column for column in candidates if column.kind == "nominal"]
    binary = [column for column in candidates if column.n_distinct == 2 and column.kind == "numeric"]
    label_names = LABEL_NAMES - {"y"} if texts else LABEL_NAMES

    def merit(column: Column) -> tuple[bool, ...]:
        is_last = column is columns[-1]
        is_text = column.kind == "nominal"
        return (
            is_last and (is_text or len(texts) > 1 or binary == [column]),
            column.name.lower() in label_names and (is_text or not texts),
            is_text,
            is_last and (column.n_distinct <= _LETTERS or columns[0] not in candidates),
            column is columns[0],
        )

    return max(reversed(candidates), key=merit)


def _guess_label(columns: list[Column]) -> Column:
    """By the format's custom, by a name such as "class", or by the values."""
    free = [column for column in columns if column.declared.role not in (Role.IGNORED, Role.FEATURE)]
    possible = [column for column in free if could_be_label(column)]
    named = [column for column in possible if column.name.lower() in _SURE_NAMES]
    last = columns[-1]
    if last.declared.role is Role.USUAL_TARGET:
        is_named_as_label = last.name.lower() in _SURE_NAMES
        if is_named_as_label or (not named and (last in possible or free == [last])):
            return last
    candidates = named or [column for column in possible if column.n_distinct > 1] or possible[-1:]
    if not candidates:
        raise Ambiguous(
            "No column looks like a label: none holds a few repeated values. Choose the label; "
            "if it is a measurement, also choose how many classes to cut it into.",
            "label",
        )
    return _likeliest_label(candidates, columns)


def _recodes(column: Column, label: Column) -> bool:
    if column.n_distinct != label.n_distinct or len(label.cells) < max(_ROWS_FOR_CERTAINTY, 4 * label.n_distinct):
        return False
    labelled = ~label.among(BLANK)
    pairs = pd.DataFrame({"own": column.cells, "label": label.cells})[labelled]
    return len(pairs.drop_duplicates()) == pairs["label"].nunique()


def _is_sorted_by_class(label: Column) -> bool:
    """A few rows that were added later do not undo the order."""
    classes, names = pd.factorize(label.cells[~label.among(BLANK)])
    n_runs = int(np.count_nonzero(np.diff(classes))) + 1
    return len(names) > 1 and n_runs <= len(classes) / 2 and n_runs <= max(len(names), len(classes) / 10)


def _is_monotonic(column: Column, rows: Bools) -> bool:
    """Whether, in these rows, each value is above the one before, or each is below."""
    values = column.plain_numbers
    if values is None and column.kind == "nominal":
        return False
    if values is None:
        # Only the order matters, so any reading of a doubtful cell will do.
        assumed = ColumnSpelling(column.kind, decimal=".", day_first=True, allows_strays=True)
        values = to_numbers(column, settle(column, assumed, separator=None), notes=[])
    steps = np.diff(values[rows & ~np.isnan(values)])
    is_mostly_filled = len(steps) + 1 >= max(_ROWS_FOR_A_HINT, 0.9 * rows.sum())
    return is_mostly_filled and bool((steps > 0).all() or (steps < 0).all())


def _numbers_the_rows(column: Column, label: Column) -> str | None:
    """For the first column, where such numbers usually stand."""
    numbers = column.plain_numbers
    if numbers is None or not column.is_whole:
        return None
    n_rows = len(numbers)
    lacks_name = not column.is_named and label.is_named
    if (np.diff(numbers) == 1).all() and (n_rows >= _ROWS_FOR_CERTAINTY or lacks_name):
        return "it numbers the rows"
    if lacks_name and column.n_distinct == n_rows:
        return "it has no name, and identifies the rows"
    is_nearly_unique = n_rows >= _ROWS_FOR_LONG_NUMBERS and column.n_distinct > 0.9 * n_rows
    if not column.is_named and is_nearly_unique and numbers.min() >= _LONG_NUMBER:
        return "it looks like an identifier"
    return None


def _leak(column: Column, label: Column, is_first: bool) -> str | None:
    """Why the column is no feature, if it is not."""
    n_rows = len(column.cells)
    is_text = column.kind == "nominal"
    is_discrete = is_text or column.is_whole
    if is_discrete and _ID_NAME.fullmatch(column.name) and column.n_distinct > n_rows / 2:
        return "it identifies the rows"
    if is_text and n_rows >= _ROWS_FOR_REPEATS and column.n_distinct >= n_rows * _FREE_TEXT_SHARE:
        return "nearly every row has its own text there"
    if is_first and (reason := _numbers_the_rows(column, label)):
        return reason
    if is_discrete and _recodes(column, label):
        return "it is the label in another spelling"
    return None


def _guess_features(columns: list[Column], label: Column, notes: list[str]) -> list[Column]:
    has_several_targets = sum(column.declared.role is Role.TARGET for column in columns) > 1
    candidates = []
    for column in columns:
        if column is label:
            continue
        if column.declared.role is Role.IGNORED:
            notes.append(f"“{column.name}” was left out: the file marks it as no feature.")
        elif column.declared.role is Role.TARGET and has_several_targets:
            notes.append(f"“{column.name}” was left out: it is one of several targets, which could leak the label.")
        else:
            candidates.append(column)

    is_sorted = _is_sorted_by_class(label)
    features = []
    for column in candidates:
        reason = _leak(column, label, is_first=column is columns[0])
        is_sure = reason is not None
        if reason is None and is_sorted and _is_monotonic(column, rows=~label.among(BLANK)):
            reason = "it follows the order of the rows in a table sorted by class"
            # A fraction or a date may be a true measurement that the table was sorted by.
            is_sure = column.is_whole and len(column.cells) >= _ROWS_FOR_CERTAINTY
        if is_sure and len(candidates) > 1 and column.declared.role is not Role.FEATURE:
            notes.append(f"“{column.name}” was left out: {reason}, which could leak the label.")
            continue
        if reason:
            notes.append(f"“{column.name}” is a feature, but {reason}, which could leak the label.")
        features.append(column)
    return features


def assign_roles(columns: list[Column], choices: ReadOptions) -> Roles:
    """The user's choice comes first, then what the file declares, then a guess."""
    notes = []
    targets = [column for column in columns if column.declared.role is Role.TARGET]
    if choices.label is not None:
        label = find_column(columns, choices.label)
    elif len(targets) == 1:
        label = targets[0]
    else:
        label = targets[0] if targets else _guess_label(columns)
        notes.append(f"“{label.name}” was taken as the label.")

    if choices.features is None:
        return Roles(label, _guess_features(columns, label, notes), notes)
    chosen = dict.fromkeys(find_column(columns, name) for name in choices.features)
    return Roles(label, [column for column in chosen if column is not label], notes)
