"""A table with a few rows changed or added, which shares all other rows with the original."""

from typing import Any

import numpy as np

from nnlab.arrays import Floats, Ints


class EditedTable:
    """Indexed like an array, it gives a copy of what is asked for.

    ``rows`` ascend, and have these ``values``. Any other row past the original's end is zero.
    """

    def __init__(self, original: Floats, n_rows: int, rows: Ints, values: Floats) -> None:
        self.shape = (n_rows, original.shape[1])
        self._original = original
        self._rows = rows
        self._values = values

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, index: Any) -> Floats:
        rows, columns = index if isinstance(index, tuple) else (index, slice(None))
        numbers = np.arange(len(self))[rows]
        taken = self._take(np.atleast_1d(numbers))
        return taken[:, columns] if np.ndim(numbers) else taken[0, columns]

    def _take(self, numbers: Ints) -> Floats:
        if len(self._original):
            taken = self._original.take(numbers, axis=0, mode="clip")
            taken[numbers >= len(self._original)] = 0
        else:
            taken = np.zeros((len(numbers), self.shape[1]))
        is_edited = np.isin(numbers, self._rows, kind="table")
        taken[is_edited] = self._values[np.searchsorted(self._rows, numbers[is_edited])]
        return taken
