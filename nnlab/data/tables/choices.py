"""What the user chooses about a table, and the error that asks for a choice."""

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
