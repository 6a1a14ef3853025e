"""A visitor's table with the choices by which it is read. No path or address that a visitor names is ever opened."""

from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from nnlab.app import memory
from nnlab.data.dataset import Dataset
from nnlab.data.tables import ReadOptions, Table, open_table
from nnlab.errors import InputError
from nnlab.scene.cache import LARGE_TABLE
from nnlab.scene.model import Recipe
from nnlab.scene.packing import StoredTable
from nnlab.scene.sources import dataset

BYTES_TO_READ_A_BYTE = 12  # Measured on CSV files of numbers.


def _frame_of(stored: StoredTable) -> pd.DataFrame:
    """All rows of a scene's table, those without a label last."""
    data = dataset(Recipe(name="table", table=stored))
    frame = pd.concat([data.to_frame(), data.to_frame(data.queries)], ignore_index=True)
    return frame.astype({data.label_name: "category"})


def _renamed(choices: ReadOptions, old: list[str], new: list[str]) -> ReadOptions:
    """The choices for a table whose columns may now have other names. A column is known by name, or else by place."""
    names = dict(zip(old, new, strict=True)) if len(old) == len(new) else {}
    names |= {name: name for name in new}
    features = [names[name] for name in choices.features or () if name in names]
    label = names.get(choices.label) if isinstance(choices.label, str) else choices.label
    return replace(
        choices,
        label=label,
        bins=choices.bins if label is not None or choices.label is None else None,
        features=features or None,
        kinds={names[name]: kind for name, kind in choices.kinds.items() if name in names},
    )


@dataclass(eq=False)
class Upload:
    """``source`` is a file's content, ``openml:ID``, or the table of a scene file."""

    source: bytes | str | StoredTable
    name: str
    opening: dict[str, Any] = field(default_factory=dict)  # Overrules sheet, header, separator or encoding.
    choices: ReadOptions = field(default_factory=ReadOptions)
    _table: Table | None = None
    _dataset: Dataset | None = None

    @classmethod
    def of_scene(cls, stored: StoredTable) -> Upload:
        return cls(stored, stored.name, choices=ReadOptions(label=stored.label_name, features=stored.feature_names))

    def table(self) -> Table:
        if self._table is None:
            if isinstance(self.source, bytes) and len(self.source) >= LARGE_TABLE:
                memory.require_room(BYTES_TO_READ_A_BYTE * len(self.source))
            source = _frame_of(self.source) if isinstance(self.source, StoredTable) else self.source
            self._table = open_table(source, self.name, app_limits=True, **self.opening)
        return self._table

    def table_if_open(self) -> Table | None:
        return self._table

    def dataset(self) -> Dataset:
        if self._dataset is None:
            self._dataset = self.table().dataset(self.choices)
        return self._dataset

    def close(self) -> None:
        """Free the cells, which take ten times the file's size. They are read again when needed."""
        self._table = None
        self._dataset = None

    def with_choices(self, **choices: Any) -> Upload:
        return replace(self, choices=replace(self.choices, **choices), _dataset=None)

    def reopened(self, **opening: Any) -> Upload:
        """Read with another sheet, header, separator or encoding. The choices that still apply are kept."""
        other = Upload(self.source, self.name, self.opening | opening, self.choices)
        if self._table is not None:
            old_names = [column.name for column in self._table.columns]
            try:
                new_names = [column.name for column in other.table().columns]
            except InputError:
                return other  # Loading it reports the cause.
            other.choices = _renamed(self.choices, old_names, new_names)
        return other


@dataclass
class Refusal:
    """An upload that could not be loaded. It is kept so that the visitor can choose another way to read it."""

    upload: Upload
    reason: InputError
    replaces: Upload | None  # The loaded upload of which it is another reading, if it is one.
