"""Loads the papers' real data sets, and accepts each only if it is the set that the recorded runs used."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from nnlab.data.builtin import make_dataset
from nnlab.data.dataset import Dataset, encode
from nnlab.data.tables import read_table
from nnlab.data.tables.openml import Offline
from nnlab.errors import InputError
from nnlab.experiments.engine import Progress
from nnlab.experiments.papers.known_sets import KNOWN_SETS, KnownSet


class Collection(NamedTuple):
    """The sets that can be counted, the names of those that cannot, and a remark for each reason why not."""

    sets: dict[str, Dataset]
    missing: list[str]
    remarks: list[str]


def _check_size(data: Dataset, known: KnownSet) -> None:
    shape = (sum(known.class_sizes), known.n_features)
    if data.X.shape != shape:
        raise InputError(f"its rows and features are {data.X.shape}, not {shape}")
    _, counts = np.unique(data.y, return_counts=True)
    class_sizes = tuple(sorted(counts.tolist(), reverse=True))
    if class_sizes != known.class_sizes:
        raise InputError(f"its class sizes are {class_sizes}, not {known.class_sizes}")


def _with_known_kinds(data: Dataset, known: KnownSet) -> Dataset:
    """One source declares grades or years nominal and another does not, which would change every distance."""
    X = data.X.copy()
    categories = {column: names for column, names in data.categories.items() if column in known.nominal}
    for column in set(data.nominal) - set(known.nominal):
        numbers = pd.to_numeric(pd.Series(data.categories[column]), errors="coerce").to_numpy(float)
        if np.isnan(numbers).any():
            raise InputError(f"“{data.feature_names[column]}” holds text, not numbers")
        is_known = ~np.isnan(X[:, column])
        X[is_known, column] = numbers[X[is_known, column].astype(int)]
    for column in set(known.nominal) - set(data.nominal):
        codes, categories[column] = encode(X[:, column])
        X[:, column] = np.where(codes < 0, np.nan, codes)
    return replace(data, X=X, categories=categories)


class PaperDatasets:
    """Sets come from ``folder``, as NAME.csv with the label last; without one, from OpenML. A few are built in."""

    def __init__(self, folder: Path | None = None) -> None:
        if folder is not None and not folder.is_dir():
            raise InputError(f"{folder} is not a folder.")
        self.folder = folder
        self._is_offline = False
        self._accepted: dict[str, Dataset] = {}
        self._refused: dict[str, str] = {}  # With the reason.

    def load(self, names: Iterable[str], progress: Progress | None = None) -> Collection:
        """Each of these sets once, however often it is named."""
        sets = {}
        refused = defaultdict(list)
        for name in dict.fromkeys(names):
            if progress:
                progress(0, 1)  # Downloads are slow, and this lets the caller stop between them.
            self._try_once(name)
            if name in self._accepted:
                sets[name] = self._accepted[name]
            else:
                refused[self._refused[name]].append(name)
        missing = [name for own in refused.values() for name in own]
        remarks = [f"Not counted, as {reason}: {', '.join(own)}." for reason, own in refused.items()]
        return Collection(sets, missing, remarks)

    def load_some(self, names: Iterable[str], progress: Progress | None = None) -> Collection:
        """As ``load``, for names that include a built-in set: only a folder of wrong files can leave none."""
        collection = self.load(names, progress)
        if not collection.sets:
            raise InputError(" ".join(["None of the data sets can be used.", *collection.remarks]))
        return collection

    def _try_once(self, name: str) -> None:
        if name in self._accepted or name in self._refused:
            return
        known = KNOWN_SETS[name]
        try:
            data = self._read(name, known)
            _check_size(data, known)
            self._accepted[name] = replace(_with_known_kinds(data, known), name=name, scale="minmax")
        except Offline:
            self._is_offline = True
            self._refused[name] = "OpenML cannot be reached"
        except InputError as error:
            self._refused[name] = str(error).rstrip(".")

    def _read(self, name: str, known: KnownSet) -> Dataset:
        if self.folder and (path := self.folder / f"{name}.csv").exists():
            return read_table(path, label=-1)
        if known.builtin:
            return make_dataset(known.builtin)
        if self.folder:
            raise InputError("the data folder has no such file")
        if known.openml_id is None:
            raise InputError("only a data folder can supply the papers' version")
        if self._is_offline:
            raise Offline("OpenML did not answer before.")
        return read_table(f"openml:{known.openml_id}")
