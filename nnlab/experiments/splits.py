"""How rows are split for testing. A seed fixes every split, and each can be made without the others."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from nnlab.arrays import Ints
from nnlab.rules import checks

PROTOCOLS = ("kfold", "halves", "loo")


@lru_cache(maxsize=4)
def _shuffled(n_rows: int, seed: int, repeat: int) -> Ints:
    return np.random.RandomState([seed, repeat]).permutation(n_rows)


@dataclass(frozen=True)
class Protocol:
    """``kfold`` is stratified, ``halves`` splits at random into equal halves, ``loo`` leaves one out."""

    kind: str = "kfold"
    folds: int = 10
    repeats: int = 1
    seed: int = 0
    n_test: int | None = None  # For unequal halves.

    def count(self, n_rows: int) -> int:
        checks.one_of("protocol", self.kind, PROTOCOLS)
        checks.whole("seed", self.seed, 0, 2**32 - 1)
        repeats = checks.whole("repeats", self.repeats, 1)
        if self.kind == "kfold":
            return checks.whole("folds", self.folds, 2, n_rows) * repeats
        return repeats if self.kind == "halves" else n_rows

    def split(self, labels: Ints, number: int) -> tuple[Ints, Ints]:
        """Training and test rows. They are shuffled, so that a file sorted by class wins no ties."""
        repeat, fold = divmod(number, {"kfold": self.folds, "halves": 1, "loo": len(labels)}[self.kind])
        order = _shuffled(len(labels), self.seed, repeat)
        is_test = np.zeros(len(labels), np.bool_)
        if self.kind == "kfold":
            is_test[np.argsort(labels[order], kind="stable")[fold :: self.folds]] = True
        elif self.kind == "halves":
            is_test[len(labels) - (self.n_test or len(labels) // 2) :] = True
        else:
            is_test[fold] = True
        return order[~is_test], order[is_test]
