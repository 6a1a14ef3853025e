"""What the user chooses about a table, and the record of how it was read in the end."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from nnlab.errors import InputError


class Ambiguous(InputError):
    """The table can be read in more than one way. ``option`` is the argument of ``read_table`` that settles it."""

    def __init__(self, message: str, option: str, column: str = "") -> None:
        super().__init__(message)
        self.option = option
        self.column = column


@dataclass(frozen=True)
class ReadOptions:
    """Overrules what would be assumed; see ``read_table``."""

    label: str | int | None = None
    features: Sequence[str] | None = None
    kinds: Mapping[str, str] = field(default_factory=dict)
    decimal: str | None = None
    day_first: bool | None = None
    bins: int | None = None
    merge_case: bool = False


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
