"""Converts a column's text to numbers: plain ones, days for dates, and hours for times."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from nnlab.arrays import Bools, Floats
from nnlab.data.spelling import ColumnSpelling
from nnlab.data.tables.choices import Ambiguous
from nnlab.data.tables.columns import DATE, GROUP_MARKS, NUMBER, TIME, UNITS, Column, to_floats
from nnlab.errors import InputError

_EPOCH = pd.Timestamp(0, tz="UTC")
_MONTHS = 12
_QUICK_LOOK = 20  # Cells. Nearly every column shows its decimal mark within so many.
_LONG_LOOK = 5000


def decimal_evidence(column: Column) -> set[str]:
    """The decimal marks that some cell can only be read with."""
    if column.plain_numbers is not None:
        first_cells = column.cells.array[:_QUICK_LOOK]  # Without pandas' string methods, which are slow to start.
        if any("." in cell and not re.fullmatch(NUMBER[","], cell) for cell in first_cells):
            return {"."}
        pointed = column.cells[column.cells.str.contains(".", regex=False)]
        is_open = pointed[:_LONG_LOOK].str.fullmatch(NUMBER[","]).all()
        return set() if is_open else {"."}
    with_point = column.matches(NUMBER["."])
    with_comma = column.matches(NUMBER[","])
    only = {".": with_point & ~with_comma, ",": with_comma & ~with_point}
    return {mark for mark, cells in only.items() if cells.any()}


def shared_decimal(columns: Sequence[Column]) -> str | None:
    """The decimal mark that these columns show, if they show just one."""
    marks = set().union(*(decimal_evidence(column) for column in columns if column.declared.decimal is None))
    return marks.pop() if len(marks) == 1 else None


def open_cells(column: Column, marks: str) -> Bools:
    """The cells with one of these marks that are a different number under each decimal mark, as 1,234 is."""
    has_mark = column.cells.str.contains(rf"[{marks}]\d{{3}}(?:[^\de]|$)").to_numpy(dtype=bool)
    if not has_mark.any():
        return has_mark
    return has_mark & column.matches(NUMBER["."]) & column.matches(NUMBER[","])


def _column_decimal(column: Column, of_table: str | None, separator: str | None) -> str | None:
    """The column's own evidence comes before the table's. With neither, a cell that could go both ways is refused."""
    if column.declared.decimal:
        return column.declared.decimal
    own = decimal_evidence(column)
    if len(own) == 1:
        return own.pop()
    if of_table:
        return of_table
    # 1.234 is taken at its word, except between semicolons, which come from where it is often a thousand and more.
    doubtful = open_cells(column, ".," if separator == ";" or own else ",")
    if doubtful.any():
        raise Ambiguous(
            f"In column “{column.name}”, {column.first_of(doubtful)} may have a decimal mark or a thousands separator. "
            "Choose the decimal mark.",
            "decimal",
        )
    return "." if column.cells.str.contains(".", regex=False).any() else None


def _column_day_first(column: Column, otherwise: bool | None) -> bool | None:
    """Whether the day comes first, as the dates show or else as given. None if the order does not matter."""
    dates = column.cells[column.matches(DATE)]
    parts = dates.str.extract(r"^(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)[-/.]").dropna()
    first = parts["first"].astype(int)
    second = parts["second"].astype(int)
    shows_day_first = bool((first > _MONTHS).any())
    shows_month_first = bool((second > _MONTHS).any())
    if shows_day_first != shows_month_first:
        return shows_day_first
    if otherwise is not None or parts.empty:
        return otherwise
    if (parts["mark"] == ".").all():
        return True
    doubtful = (first != second) & (first <= _MONTHS) & (second <= _MONTHS)
    if doubtful.any():
        where = column.first_of(column.cells.index.isin(parts.index[doubtful]))
        raise Ambiguous(f"In column “{column.name}”, {where} may start with the day or the month. Choose.", "day_first")
    return None


def _parse_numbers(cells: pd.Series, decimal: str) -> Floats:
    """Of cells that match ``NUMBER[decimal]``."""
    plain = cells.str.replace(f"[{UNITS}{GROUP_MARKS})+]", "", regex=True)
    plain = plain.str.replace("[−(]+-?", "-", regex=True)  # Accountants put a negative number in brackets.
    if decimal == ".":
        return to_floats(plain.str.replace(",", ""))
    is_scientific = plain.str.contains(r"^-?\d+\.\d+e-?\d+$")
    return to_floats(plain.where(is_scientific, plain.str.replace(".", "").str.replace(",", ".")))


def _check_units(column: Column, values: Floats, spelling: ColumnSpelling, notes: list[str]) -> None:
    is_number = ~np.isnan(values)
    signs = column.cells[is_number].str.replace(f"[^{UNITS}]", "", regex=True)
    units = sorted(set(signs.unique()) - {""})
    if not units:
        return
    bare = np.abs(values[is_number][(signs == "").to_numpy()])
    if units == ["%"] and bare.any() and bare.max() < 1:
        units.append("fractions")  # Next to 50%, 0.5 may mean the same, or a hundredth of it.
    if len(units) > 1 and not spelling.allows_strays:
        raise Ambiguous(
            f"Column “{column.name}” mixes {' and '.join(units)}. Correct it, or choose its kind.", "kinds", column.name
        )
    notes.append(f"In “{column.name}”, the sign {units[0]} was taken off the numbers.")


def _numbers(column: Column, spelling: ColumnSpelling, notes: list[str]) -> Floats:
    with_point = column.matches(NUMBER["."])
    with_comma = column.matches(NUMBER[","])
    if len(decimal_evidence(column)) > 1:  # Typed by different hands. A cell that goes only one way is read that way.
        notes.append(f"“{column.name}” mixes decimal points and decimal commas; both were read as decimals.")
    read_with_comma = with_comma if spelling.decimal == "," else with_comma & ~with_point
    read_with_point = with_point & ~read_with_comma
    values = np.full(len(column.cells), np.nan)
    values[read_with_comma] = _parse_numbers(column.cells[read_with_comma], ",")
    values[read_with_point] = _parse_numbers(column.cells[read_with_point], ".")
    values[np.isinf(values)] = np.nan
    _check_units(column, values, spelling, notes)
    return values


def _days_since_epoch(cells: pd.Series, date_format: str, day_first: bool = False) -> Floats:
    try:
        times = pd.to_datetime(cells, format=date_format, dayfirst=day_first, errors="coerce", utc=True)
    except ValueError, re.error:  # A bad cell is coerced, so the declared format is at fault.
        raise InputError(f"Dates cannot be read in the declared format, {date_format}.") from None
    return ((times - _EPOCH) / pd.Timedelta(days=1)).to_numpy(dtype=float)


def _formatted_days(column: Column, date_format: str) -> Floats:
    """NaN where a cell does not have this format."""
    if "%y" in date_format.lower():
        return _days_since_epoch(column.cells, date_format)
    return _days_since_epoch("1970 " + column.cells, "%Y " + date_format)  # strptime would assume 1900.


def _days(column: Column, spelling: ColumnSpelling) -> Floats:
    if spelling.date_format:
        return _formatted_days(column, spelling.date_format)
    starts_with_year = column.matches(r"\d{4}.*")
    year_first = column.matches(DATE) & starts_with_year
    year_last = column.matches(DATE) & ~starts_with_year
    values = np.full(len(column.cells), np.nan)
    values[year_first] = _days_since_epoch(column.cells[year_first], "mixed")
    values[year_last] = _days_since_epoch(column.cells[year_last], "mixed", day_first=bool(spelling.day_first))
    return values


def _hours(column: Column) -> Floats:
    parts = column.cells.where(column.matches(TIME)).str.extract(f"^{TIME}$")
    parts = parts.mask(parts == "")

    def number(part: str) -> pd.Series:
        return parts[part].str.replace(",", ".").astype(float)

    hours = number("hours")
    half = parts["half"].str.lower()
    hours = hours.mask(half == "a", hours % 12).mask(half == "p", hours % 12 + 12)
    has_seconds = parts["seconds"].notna()
    if has_seconds.any():
        # Next to 1:02:03, 59:30 is more likely minutes and seconds than so many hours, so it is left unread.
        hours = hours.mask(~has_seconds & (hours > 24))
    total = number("days").fillna(0) * 24 + hours + number("minutes") / 60 + number("seconds").fillna(0) / 3600
    return total.to_numpy(dtype=float)


def to_numbers(column: Column, spelling: ColumnSpelling, notes: list[str]) -> Floats:
    """The column's values, NaN where missing."""
    if spelling.kind == "date":
        values = _days(column, spelling)
        notes.append(f"The dates in “{column.name}” count as days since 1970.")
    elif spelling.kind == "time":
        values = _hours(column)
        notes.append(f"The times in “{column.name}” count as hours.")
    elif column.plain_numbers is not None and spelling.decimal != ",":
        return column.plain_numbers
    else:
        values = _numbers(column, spelling, notes)

    strays = column.filled & np.isnan(values)
    what = "number" if spelling.kind == "numeric" else spelling.kind
    if strays.any() and not spelling.allows_strays:
        raise Ambiguous(
            f"Column “{column.name}” holds {what}s, but {column.first_of(strays)} is not one. Correct the file, or "
            "choose the column's kind: numeric makes such cells missing, nominal makes every value a category.",
            "kinds",
            column.name,
        )
    if strays.any():
        notes.append(f"In “{column.name}”, cells that are not {what}s count as missing: {strays.sum()}.")
    return values


def measured_kind(column: Column) -> str:
    """What the column holds if it is not to be nominal: ``numeric``, ``date`` or ``time``."""
    kind = column.found_kind if column.kind == "nominal" else column.kind
    return "numeric" if kind == "nominal" else kind


def settle(column: Column, assumed: ColumnSpelling, separator: str | None) -> ColumnSpelling:
    """The spelling to read the column with: what it declares or shows itself, and for the rest what is assumed."""
    if assumed.kind == "numeric":
        return replace(assumed, decimal=_column_decimal(column, assumed.decimal, separator))
    if assumed.kind == "time":
        return assumed
    if column.declared.date_format:
        return replace(assumed, date_format=column.declared.date_format)
    if assumed.date_format and not np.isnan(_formatted_days(column, assumed.date_format)[column.filled]).any():
        return assumed
    return replace(assumed, date_format=None, day_first=_column_day_first(column, assumed.day_first))
