"""A DataFrame as plain values, with its index and dtypes."""

import math
from typing import Annotated, Any, Self

import pandas as pd
from pydantic import BaseModel, ConfigDict, Field, model_validator

# Only these names reach pandas.
_DTYPES = r"^(object|str|string|category|bool|boolean|(u?int|U?Int)(8|16|32|64)|[fF]loat(32|64))$"
Cell = bool | int | float | str | None


class Stored(BaseModel):
    """A part of a record. Nothing is converted or ignored on reading."""

    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


def _cell(value: Any) -> Cell:
    """JSON has neither NaN nor infinity: a missing value is null, and an infinite one is text."""
    if pd.isna(value):
        return None
    if isinstance(value, float) and math.isinf(value):
        return str(value)
    return value


class StoredColumn(Stored):
    name: str | None
    dtype: Annotated[str, Field(pattern=_DTYPES)]
    values: list[Cell]
    categories: list[Cell] | None = None
    ordered: bool = False

    @classmethod
    def of(cls, column: pd.Series | pd.Index) -> Self:
        stored = cls(name=column.name, dtype=str(column.dtype), values=[_cell(value) for value in column.tolist()])
        if isinstance(column.dtype, pd.CategoricalDtype):
            stored.categories = column.dtype.categories.tolist()
            stored.ordered = column.dtype.ordered
        return stored

    def restore(self) -> pd.Series:
        cells = pd.Series(self.values, name=self.name, dtype=object)
        dtype = pd.CategoricalDtype(self.categories, self.ordered) if self.dtype == "category" else self.dtype
        if self.categories is not None and not set(self.values) <= {*self.categories, None}:
            raise ValueError(f"column {self.name!r} holds a value that is none of its categories")
        try:
            column = cells.astype(dtype)
        except (TypeError, OverflowError) as error:
            raise ValueError(f"column {self.name!r} is not of type {self.dtype}") from error
        # A conversion that changes a value, as of 1.5 to an integer or "no" to True, would hide the damage.
        if [_cell(value) for value in column.tolist()] != self.values:
            raise ValueError(f"column {self.name!r} is not of type {self.dtype}")
        return column


class StoredTable(Stored):
    columns: list[StoredColumn]
    index: StoredColumn | None = None  # None stands for 0, 1, 2 …

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Self:
        is_counted = frame.index.equals(pd.RangeIndex(len(frame))) and frame.index.name is None
        return cls(
            columns=[StoredColumn.of(column) for _, column in frame.items()],
            index=None if is_counted else StoredColumn.of(frame.index),
        )

    @model_validator(mode="after")
    def _is_a_table(self) -> Self:
        names = [column.name for column in self.columns]
        if None in names or len(set(names)) < len(names):
            raise ValueError("each column needs a name of its own")
        if len({len(column.values) for column in self.columns}) > 1:
            raise ValueError("the columns differ in length")
        return self

    def restore(self) -> pd.DataFrame:
        frame = pd.DataFrame({column.name: column.restore() for column in self.columns})
        if self.index:
            frame.index = pd.Index(self.index.restore())
        return frame
