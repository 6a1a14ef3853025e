"""What a column of text holds: numbers, dates, times or categories."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
import pyarrow as pa

from nnlab.arrays import Bools, Floats, Ints
from nnlab.data.tables.grid import Declaration, plain_name
from nnlab.errors import InputError
from nnlab.lazy import lazy_property

BLANK = ("", "?")
MISSING = (*BLANK, "na", "n/a", "nan", "null", "#n/a", "<na>", "<null>")  # In any column of features.
NO_NUMBER = (*MISSING, "none", "nil", "-", "--", "–", "—", ".", "..", "~", "n.a.", "n.a", "missing", "\\n", "nat",
             "#div/0!", "#value!", "#num!", "#null!", "#ref!")  # fmt: skip
UNITS = "%$€£¥"
GROUP_MARKS = " '’\u00a0\u202f\u2009_"  # Between thousands, besides the point and the comma.
_MANY_VALUES = 10
_NAMES_LISTED = 8


# Digits are [0-9], since \d also matches those of other scripts, which Arrow cannot convert.
def _number_pattern(decimal: str) -> str:
    point = re.escape(decimal)
    group = f"[{GROUP_MARKS}{',' if decimal == '.' else '.'}]"
    unit = f"[{UNITS}]"
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{2}})*(?:{group}[0-9]{{3}})+)"  # India groups in twos.
    digits = rf"(?:{whole}(?:{point}[0-9]*)?|{point}[0-9]+)(?:[eE][-+−]?[0-9]+)?"
    signed = rf"(?:{unit}[ \xa0]?)?[-+−]?(?:{unit})?{digits}(?:[ \xa0]?{unit})?"
    scientific = r"[-+]?[0-9]+\.[0-9]+e[-+]?[0-9]+"
    return rf"(?:{signed}|\({signed}\)|{scientific})"


NUMBER = {decimal: _number_pattern(decimal) for decimal in ".,"}
_DATE_FORMS = (
    r"[0-9]{4}[-/.][0-9]{1,2}[-/.][0-9]{1,2}",  # 2024-01-31
    r"[0-9]{1,2}[-/.][0-9]{1,2}[-/.][0-9]{2}(?:[0-9]{2})?",  # 31.01.2024, 1/31/24
    r"[0-9]{1,2}[- ][A-Za-z]{3,9}[- ][0-9]{2,4}",  # 31 Jan 2024
    r"[A-Za-z]{3,9}\.? [0-9]{1,2}, [0-9]{4}",  # January 31, 2024
)
DATE = f"(?:{'|'.join(_DATE_FORMS)})(?:[T ].*)?"
TIME = (
    r"(?:(?P<days>-?[0-9]+) days?,? \+?)?"  # As Python and pandas write a duration.
    r"(?P<hours>[0-9]{1,4}):(?P<minutes>[0-5][0-9])(?::(?P<seconds>[0-5][0-9](?:[.,][0-9]+)?))?"
    "(?:[ \xa0\u202f]?(?P<half>[AaPp])[.]?[Mm][.]?)?"
)
_VALUE = re.compile("|".join([*NUMBER.values(), DATE, TIME]))


def is_value(cell: str) -> bool:
    """Whether the cell is a number, a date or a time in some spelling."""
    return _VALUE.fullmatch(cell) is not None


def is_word(cell: str) -> bool:
    return cell.lower() not in NO_NUMBER and not is_value(cell)


def to_floats(cells: pd.Series) -> Floats:
    return pa.array(cells).cast(pa.float64()).to_numpy(zero_copy_only=False).copy()


def listed(names: Sequence[str]) -> str:
    """The first few, for a message."""
    text = ", ".join(f"“{name}”" for name in names[:_NAMES_LISTED])
    return text + " …" if len(names) > _NAMES_LISTED else text


@dataclass(eq=False)
class Column:
    """One column of stripped text. The index of ``cells`` is each row's line in the file, from 0."""

    name: str
    cells: pd.Series
    is_named: bool = True
    declared: Declaration = field(default_factory=Declaration)
    _matched: dict[str, Bools] = field(default_factory=dict, repr=False)

    @lazy_property
    def plain_numbers(self) -> Floats | None:
        """The values, if every cell is a number as a program would write it. Most columns are, and skip the rest."""
        try:
            values = to_floats(self.cells)
        except pa.ArrowInvalid:
            return None
        return values if np.isfinite(values).all() else None

    @lazy_property
    def _factors(self) -> tuple[Ints, pd.Series]:
        """Text is examined once for each distinct value, and not for each cell."""
        codes, distinct = pd.factorize(self.cells)
        return codes, pd.Series(distinct, dtype="str")

    def among(self, marks: Iterable[str]) -> Bools:
        codes, distinct = self._factors
        return distinct.str.lower().isin(list(marks)).to_numpy()[codes]

    def matches(self, pattern: str) -> Bools:
        if pattern not in self._matched:
            codes, distinct = self._factors
            self._matched[pattern] = distinct.str.fullmatch(pattern).to_numpy(dtype=bool)[codes]
        return self._matched[pattern]

    @lazy_property
    def filled(self) -> Bools:
        """The cells that are no mark for a missing number."""
        return ~self.among(NO_NUMBER)

    @lazy_property
    def found_kind(self) -> str:
        """The kind by the values alone. A few words among many different numbers are slips, not categories."""
        if self.plain_numbers is not None:
            return "numeric"
        n_filled = self.filled.sum()
        if self.matches(DATE).sum() > n_filled / 2:
            return "date"
        if self.matches(TIME).sum() > n_filled / 2:
            return "time"
        numbers = self.cells[self.matches(NUMBER["."]) | self.matches(NUMBER[","])]
        if len(numbers) == n_filled > 0:
            return "numeric"
        is_varied = numbers.nunique() > min(_MANY_VALUES, len(numbers) / 2) or numbers.str.contains("[.,]").any()
        return "numeric" if len(numbers) > n_filled / 2 and is_varied else "nominal"

    @property
    def kind(self) -> str:
        """``numeric``, ``date``, ``time`` or ``nominal``: as the file declares, or else as the values show."""
        return self.declared.kind or self.found_kind

    @lazy_property
    def n_distinct(self) -> int:
        if self.plain_numbers is not None:
            return len(pd.unique(self.plain_numbers))
        gaps = self.among(BLANK if self.kind == "nominal" else NO_NUMBER)
        return int(self.cells[~gaps].nunique())

    @lazy_property
    def is_whole(self) -> bool:
        if self.kind != "numeric":
            return False
        if self.plain_numbers is not None:
            return bool((self.plain_numbers % 1 == 0).all())
        return bool(self.matches(r"[-+−]?[0-9]+(?:[.,]0+)?")[self.filled].all())

    def first_of(self, which: Bools) -> str:
        """The first of these cells and its line, for a message."""
        row = int(which.argmax())
        return f"“{self.cells.iloc[row][:40]}” on line {self.cells.index[row] + 1}"


def find_column(columns: Sequence[Column], key: str | int) -> Column:
    """By its place or its name. Letter case and spacing count only where they tell two names apart."""
    if isinstance(key, int) and -len(columns) <= key < len(columns):
        return columns[key]
    for fold in (str, plain_name):
        name = fold(str(key))
        for column in columns:
            if fold(column.name) == name:
                return column
    raise InputError(f"There is no column {key!r}. The columns are {listed([column.name for column in columns])}.")
