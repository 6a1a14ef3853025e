"""What a column of text holds: numbers, dates or categories."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from nnlab.arrays import Bools, Floats, Ints
from nnlab.data.dataset import encode
from nnlab.errors import InputError

BLANK = ("", "?")
MISSING = (*BLANK, "na", "n/a", "nan", "null", "#n/a", "<na>", "<null>")  # In any column of features.
NO_NUMBER = (*MISSING, "none", "nil", "-", "--", "–", "—", ".", "..", "n.a.", "n.a", "missing", "\\n", "nat",
             "#div/0!", "#value!", "#num!", "#null!", "#ref!")  # fmt: skip
_UNIT = "[%$€£¥]"
_GROUPS = " '’\u00a0\u202f\u2009_"
_DATE = r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?|\d\d?[- ][A-Za-z]{3,9}[- ]\d{2,4}|[A-Za-z]{3,9}\.? \d\d?, \d{4})(?:[T ].*)?"  # noqa: E501


class Ambiguous(InputError):
    """The table can be read in more than one way. ``option`` is the argument of ``read_table`` that settles it."""

    def __init__(self, message: str, option: str, column: str = "") -> None:
        super().__init__(message)
        self.option, self.column = option, column


def _number_pattern(decimal: str) -> str:
    point, groups = re.escape(decimal), _GROUPS + ("," if decimal == "." else ".")
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{groups}]\d{{2}})*(?:[{groups}]\d{{3}})+)"
    digits = rf"(?:{whole}(?:{point}\d*)?|{point}\d+)(?:[eE][-+−]?\d+)?"
    signed = rf"(?:{_UNIT}[ \xa0]?)?[-+−]?(?:{_UNIT})?{digits}(?:[ \xa0]?{_UNIT})?"
    return rf"(?:{signed}|\({signed}\)|[-+]?\d+\.\d+e[-+]?\d+)"


NUMBER = {decimal: _number_pattern(decimal) for decimal in ".,"}
_VALUE = re.compile(f"{NUMBER['.']}|{NUMBER[',']}|{_DATE}")


def is_value(cell: str) -> bool:
    """Whether the cell is a number or a date in some spelling."""
    return _VALUE.fullmatch(cell) is not None


def _matches(cells: pd.Series, pattern: str) -> Bools:
    return cells.str.fullmatch(pattern).to_numpy(dtype=bool)


def _to_floats(cells: pd.Series) -> Floats:
    return pa.array(cells).cast(pa.float64()).to_numpy(zero_copy_only=False).copy()


def _numbers(cells: pd.Series, decimal: str) -> Floats:
    """Of cells that match ``NUMBER[decimal]``."""
    plain = cells.str.replace(rf"{_UNIT}|[{_GROUPS})+]", "", regex=True).str.replace("[−(]", "-", regex=True)
    if decimal == ".":
        return _to_floats(plain.str.replace(",", ""))
    typed = plain.str.contains(r"^-?\d+\.\d+e")
    return _to_floats(plain.where(typed, plain.str.replace(".", "").str.replace(",", ".")))


@dataclass(eq=False)
class Column:
    """One column of stripped text. The index of ``cells`` is each row's line in the file, from 0."""

    name: str
    cells: pd.Series
    is_named: bool = True
    notes: list[str] = field(default_factory=list)

    @cached_property
    def plain_numbers(self) -> Floats | None:
        """The values, if every cell is a number as a program would write it. Most columns are, and skip the rest."""
        try:
            values = _to_floats(self.cells)
        except pa.ArrowInvalid:
            return None
        return values if np.isfinite(values).all() else None

    @cached_property
    def _factors(self) -> tuple[Ints, pd.Series]:
        codes, distinct = pd.factorize(self.cells)
        return codes, pd.Series(distinct, dtype="str")

    def among(self, marks: Iterable[str]) -> Bools:
        codes, distinct = self._factors
        return distinct.str.lower().isin(list(marks)).to_numpy()[codes]

    @cached_property
    def _filled(self) -> Bools:
        return ~self.among(NO_NUMBER)

    @cached_property
    def _readable(self) -> dict[str, Bools]:
        codes, distinct = self._factors
        return {key: _matches(distinct, pattern)[codes] for key, pattern in (NUMBER | {"date": _DATE}).items()}

    @cached_property
    def kind(self) -> str:
        """``numeric``, ``date`` or ``nominal``. A few words among many different numbers are slips, not categories."""
        if self.plain_numbers is not None:
            return "numeric"
        numbers, dates, filled = self._readable["."] | self._readable[","], self._readable["date"], self._filled.sum()
        if dates.sum() > filled / 2:
            return "date"
        if numbers.sum() == filled > 0:
            return "numeric"
        is_varied = (
            self.cells[numbers].nunique() > min(10, numbers.sum() / 2) or self.cells[numbers].str.contains("[.,]").any()
        )
        return "numeric" if numbers.sum() > filled / 2 and is_varied else "nominal"

    @cached_property
    def n_distinct(self) -> int:
        if self.plain_numbers is not None:
            return len(pd.unique(self.plain_numbers))
        return int(self.cells[~self.among(NO_NUMBER if self.kind != "nominal" else BLANK)].nunique())

    @cached_property
    def is_whole(self) -> bool:
        if self.plain_numbers is not None:
            return bool((self.plain_numbers % 1 == 0).all())
        return self.kind == "numeric" and bool(_matches(self.cells[self._filled], r"[-+−]?\d+(?:[.,]0+)?").all())

    def decimal_evidence(self) -> set[str]:
        """The decimal marks that some cell can only be read with."""
        if self.kind != "numeric":
            return set()
        if self.plain_numbers is not None:
            pointed = self.cells[self.cells.str.contains(".", regex=False)]
            is_open = all(_matches(cells, NUMBER[","]).all() for cells in (pointed[:20], pointed[:5000]))
            return set() if is_open else {"."}
        point, comma = self._readable["."], self._readable[","]
        return {mark for mark, only in ((".", point & ~comma), (",", comma & ~point)) if only.any()}

    def _first(self, which: Bools) -> str:
        row = int(which.argmax())
        return f"“{self.cells.iloc[row][:40]}” on line {self.cells.index[row] + 1}"

    def _refuse_or_drop(self, strays: Bools, what: str, forced: bool) -> None:
        if strays.any() and not forced:
            raise Ambiguous(
                f"Column “{self.name}” holds {what}s, but {self._first(strays)} is not one. Correct the "
                "file, or choose "
                "the column's kind: numeric makes such cells missing, nominal makes every value a category.",
                "kinds",
                self.name,
            )
        if strays.any():
            self.notes.append(f"In “{self.name}”, cells that are not {what}s count as missing: {strays.sum()}.")

    def refuse_open_marks(self, marks: str) -> None:
        """Raises if a cell with one of these marks is a different number under each decimal mark."""
        has_mark = self.cells.str.contains(rf"{marks}\d{{3}}(?:[^\de]|$)").to_numpy(dtype=bool)
        if self.kind == "numeric" and (open_cells := has_mark & self._readable["."] & self._readable[","]).any():
            raise Ambiguous(
                f"In column “{self.name}”, {self._first(open_cells)} may have a decimal mark or a thousands separator. "
                "Choose the decimal mark.",
                "decimal",
            )

    def numbers(self, decimal: str | None, forced: bool = False) -> Floats:
        """``decimal`` is what the rest of the table uses, if that is known. The column's own evidence comes first."""
        own = self.decimal_evidence()
        decimal = min(own) if len(own) == 1 else decimal
        if self.plain_numbers is not None and decimal != ",":
            return self.plain_numbers
        point, comma = self._readable["."], self._readable[","]
        if len(own) == 2:  # Typed by different hands. Each cell that can be read only one way is read that way.
            self.notes.append(f"“{self.name}” mixes decimal points and decimal commas; both were read as decimals.")
        if decimal is None:
            self.refuse_open_marks("," if len(own) < 2 else "[.,]")
        self._refuse_or_drop(self._filled & ~point & ~comma, "number", forced)
        as_comma = comma & (~point | (decimal == ","))
        values = np.full(len(self.cells), np.nan)
        values[as_comma] = _numbers(self.cells[as_comma], ",")
        values[point & ~as_comma] = _numbers(self.cells[point & ~as_comma], ".")
        units = self.cells[point | comma].str.replace(f"[^{_UNIT[1:]}", "", regex=True).unique()
        if len(signs := sorted(set(units) - {""})) > 1 and not forced:
            raise Ambiguous(
                f"Column “{self.name}” mixes the units {' and '.join(signs)}. Correct it, or choose its kind.", "kinds"
            )
        if signs:
            self.notes.append(f"In “{self.name}”, the sign {signs[0]} was taken off the numbers.")
        too_large = np.isinf(values)
        self._refuse_or_drop(too_large, "number", forced)
        return np.where(too_large, np.nan, values)

    def days(self, day_first: bool | None, forced: bool = False) -> Floats:
        """Dates as days since 1970."""
        dates = self.cells.where(self._readable["date"])
        leading = dates.dropna().str.extract(r"^(\d\d?)([-/.])(\d\d?)[-/.]").dropna()
        if len(leading):
            first, second = leading[0].astype(int), leading[2].astype(int)
            if first.max() > 12 or second.max() > 12:
                day_first = bool(first.max() > 12)
            elif day_first is None and (leading[1] == ".").all():
                day_first = True
            elif day_first is None and (first != second).any():
                where = self._first(self.cells.index.isin(leading.index[first != second]))
                raise Ambiguous(
                    f"In column “{self.name}”, {where} may start with the day or the month. Choose.", "day_first"
                )
        year_first = dates.str.match(r"\d{4}", na=False)
        times = pd.to_datetime(dates[year_first], format="mixed", errors="coerce", utc=True).reindex(dates.index)
        others = pd.to_datetime(dates[~year_first], format="mixed", dayfirst=bool(day_first), errors="coerce", utc=True)
        epoch, day = pd.Timestamp(0, tz="UTC"), pd.Timedelta(days=1)
        values = ((times - epoch) / day).fillna((others - epoch) / day).to_numpy(dtype=float)
        self._refuse_or_drop(self._filled & np.isnan(values), "date", forced)
        self.notes.append(f"The dates in “{self.name}” count as days since 1970.")
        return values

    def categories(self) -> tuple[Floats, tuple[str, ...]]:
        codes, names = encode(self.cells.where(~self.among(MISSING)))
        return np.where(codes < 0, np.nan, codes), names
