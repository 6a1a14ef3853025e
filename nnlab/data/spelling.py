"""The record of how a table was written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class ColumnSpelling:
    """How a column's text stands for numbers. None means that nothing has shown it."""

    kind: str  # numeric, date or time
    decimal: str | None = None
    day_first: bool | None = None
    date_format: str | None = None
    allows_strays: bool = False  # Whether a cell of another kind is a gap, and not an error.


@dataclass(frozen=True)
class TableSpelling:
    """How a training table was written, so that new rows can be read in the same way."""

    features: Mapping[str, ColumnSpelling] = field(default_factory=dict)  # Those that are not nominal.
    column_names: Sequence[str] = ()
    has_header: bool = True
    separator: str | None = None
    encoding: str | None = None
