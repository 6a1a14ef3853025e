"""How rows are split for testing. A seed fixes every split, and each can be made without the others."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from nnlab import checks
from nnlab.arrays import Ints
from nnlab.limits import MAX_SEED

PROTOCOLS = ("kfold", "halves", "loo")


@lru_cache(maxsize=4)
def shuffled(n_rows: int, seed: int, repeat: int) -> Ints:
    return np.random.RandomState([seed, repeat]).permutation(n_rows)


@dataclass(frozen=True)
class Protocol:
    """``kfold`` is stratified, ``halves`` splits at random into equal halves, ``loo`` leaves one out."""

    kind: str = "kfold"
    folds: int = 10
    repeats: int = 1
    seed: int = 0
    n_test: int | None = None  # For unequal halves.

    @property
    def description(self) -> str:
        if self.kind == "loo":
            return "Leave-one-out"
        if self.kind == "halves":
            return "One random split into halves" if self.repeats == 1 else f"{self.repeats} random splits into halves"
        once = f"Stratified {self.folds}-fold cross-validation"
        return once if self.repeats == 1 else f"{once}, repeated {self.repeats} times"

    def count(self, n_rows: int) -> int:
        """The number of splits."""
        checks.one_of("protocol", self.kind, PROTOCOLS)
        checks.whole("seed", self.seed, 0, MAX_SEED)
        repeats = checks.whole("repeats", self.repeats, 1)
        if self.kind == "kfold":
            return checks.whole("folds", self.folds, 2, n_rows) * repeats
        return repeats if self.kind == "halves" else n_rows

    def split(self, labels: Ints, number: int) -> tuple[Ints, Ints]:
        """Training and test rows. They are shuffled, so that a file sorted by class wins no ties."""
        n_rows = len(labels)
        splits_per_repeat = {"kfold": self.folds, "halves": 1, "loo": n_rows}[self.kind]
        repeat, fold = divmod(number, splits_per_repeat)
        order = shuffled(n_rows, self.seed, repeat)
        is_test = np.zeros(n_rows, np.bool_)
        if self.kind == "kfold":
            # Dealing the rows out class by class gives each fold its share of each class.
            by_class = np.argsort(labels[order], kind="stable")
            is_test[by_class[fold :: self.folds]] = True
        elif self.kind == "halves":
            n_test = self.n_test or n_rows // 2
            is_test[n_rows - n_test :] = True
        else:
            is_test[fold] = True
        return order[~is_test], order[is_test]
