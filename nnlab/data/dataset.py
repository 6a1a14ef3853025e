"""A labelled table."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nnlab.arrays import Floats, Ints


def natural_order(text: str) -> tuple[Any, ...]:
    """A sort key that puts ``class 2`` before ``class 10``."""
    parts = re.split(r"([0-9]{1,18})", text.casefold())
    return [int(part) if number % 2 else part for number, part in enumerate(parts)], text


def encode(values: Any) -> tuple[Ints, tuple[str, ...]]:
    """Each value's place among the distinct values in natural order, −1 if missing, and those values as text."""
    codes, distinct = pd.factorize(values)
    names = [str(name) for name in distinct]
    order = sorted(range(len(names)), key=lambda code: natural_order(names[code]))
    return np.append(np.argsort(order), -1)[codes].astype(np.int32), tuple(names[code] for code in order)


@dataclass(frozen=True, eq=False)
class Dataset:
    """``X`` holds NaN where a value is missing, and in a nominal column the value's place in ``categories[column]``.

    ``queries`` holds the rows that had no label. ``notes`` says what was assumed in reading.
    """

    X: Floats
    y: NDArray[Any]
    feature_names: list[str]
    name: str = "data"
    label_name: str = "class"
    categories: dict[int, tuple[str, ...]] = field(default_factory=dict)
    queries: Floats = field(default_factory=lambda: np.empty((0, 0)))
    notes: list[str] = field(default_factory=list)
    scale: str = "minmax"  # The scaling that the app and the command line use unless told otherwise.

    @property
    def nominal(self) -> list[int]:
        return sorted(self.categories)

    @cached_property
    def coded_labels(self) -> tuple[Ints, tuple[str, ...]]:
        return encode(self.y)

    def to_frame(self, X: Floats | None = None) -> pd.DataFrame:
        """The features of these rows as the user wrote them; with no argument, the labelled rows and their labels."""
        frame = pd.DataFrame(self.X if X is None else X, columns=self.feature_names)
        for column, names in self.categories.items():
            codes = frame.iloc[:, column].fillna(-1).astype(int)
            frame[self.feature_names[column]] = pd.Categorical.from_codes(codes, list(names))
        if X is None:
            frame.insert(frame.shape[1], self.label_name, self.y, allow_duplicates=True)
        return frame
