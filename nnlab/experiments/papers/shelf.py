"""The papers' real data sets: where each comes from, and whether it is the set that the paper used."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nnlab.data.builtin import make_dataset
from nnlab.data.dataset import Dataset
from nnlab.data.tables import read_table
from nnlab.data.tables.openml import Offline
from nnlab.errors import InputError


class Known(NamedTuple):
    """``shape`` is rows, features and classes: as the papers print them or, where they do not, as UCI's set has
    them.
    """

    shape: tuple[int, int, int]
    openml: str = ""
    builtin: str = ""


SETS = {
    "arrhythmia": Known((452, 279, 13), "arrhythmia"),
    "balance": Known((625, 4, 3), builtin="balance"),
    "bands": Known((365, 19, 2), "cylinder-bands"),
    "blood": Known((748, 4, 2), "blood-transfusion-service-center"),
    "bupa": Known((345, 6, 2), "liver-disorders"),
    "cardiotocography": Known((2126, 21, 10), "cardiotocography"),
    "cleveland": Known((297, 13, 5), "cleveland"),
    "climate": Known((540, 18, 2), "climate-model-simulation-crashes"),
    "dermatology": Known((366, 34, 6), "dermatology"),
    "ecoli": Known((336, 7, 8), "ecoli"),
    "german": Known((1000, 20, 2), "credit-g"),
    "glass": Known((214, 9, 6), "glass"),
    "haberman": Known((306, 3, 2), "haberman"),
    "heart": Known((270, 13, 2), "heart-statlog"),
    "hepatitis": Known((155, 19, 2), "hepatitis"),
    "hill": Known((1210, 100, 2), "hill-valley"),
    "ionosphere": Known((351, 34, 2), "ionosphere"),
    "iris": Known((150, 4, 3), builtin="iris"),
    "movement_libras": Known((360, 90, 15), "libras_move"),
    "musk1": Known((476, 166, 2), "clean1"),
    "optdigits": Known((5620, 64, 10), "optdigits"),
    "page_blocks": Known((5473, 10, 5), "page-blocks"),
    "pima": Known((768, 8, 2), "diabetes"),
    "ring": Known((7400, 20, 2), "ringnorm"),
    "robot": Known((5456, 24, 4), "wall-robot-navigation"),
    "seeds": Known((210, 7, 3), "seeds"),
    "segment": Known((2310, 19, 7), "segment"),
    "sonar": Known((208, 60, 2), "sonar"),
    "soybean_large": Known((307, 35, 19), "soybean"),
    "soybean_small": Known((47, 35, 4)),
    "thyroid": Known((7200, 21, 3), "thyroid-ann"),
    "tic_tac_toe": Known((958, 9, 2), "tic-tac-toe"),
    "vehicle": Known((846, 18, 4), "vehicle"),
    "wdbc": Known((569, 30, 2), builtin="breast-cancer"),
    "wine": Known((178, 13, 3), builtin="wine"),
    "wine_keel": Known((178, 13, 3), builtin="wine"),
    "winequality_red": Known((1599, 11, 6), "wine-quality-red"),
    "wpbc": Known((198, 33, 2), "wpbc"),
    "yeast": Known((1484, 8, 10), "yeast"),
}
_MISPRINTS = {"hill": (1212, 100, 2)}


class Shelf:
    """Sets come from ``folder``, as NAME.csv with the label last, or else from OpenML. A few are built in."""

    def __init__(self, folder: Path | None = None) -> None:
        if folder is not None and not folder.is_dir():
            raise InputError(f"{folder} is not a folder.")
        self.folder, self._is_offline = folder, False
        self._found: dict[str, Dataset | str] = {}

    def _read(self, name: str) -> Dataset | str:
        """The set, or why there is none."""
        known = SETS[name]
        try:
            if self.folder and (path := self.folder / f"{name}.csv").exists():
                return read_table(path, label=-1)
            if known.builtin:
                return make_dataset(known.builtin)
            if self.folder or not known.openml:
                return "missing from the data folder"
            if not self._is_offline:
                return read_table(f"openml:{known.openml}")
        except Offline:
            self._is_offline = True
        except InputError as error:
            return f"unreadable ({error})"
        return "missing, as OpenML cannot be reached"

    def take(self, names: Iterable[str], remarks: list[str]) -> dict[str, Dataset]:
        """The sets that can be counted. ``remarks`` gets a line for all that are missing or differ."""
        sets, absent = {}, dict[str, list[str]]()
        for name in dict.fromkeys(names):
            data = self._found.get(name) or self._found.setdefault(name, self._read(name))
            if isinstance(data, str):
                absent.setdefault(data, []).append(name)
                continue
            shape, printed = (*data.X.shape, len(np.unique(data.y))), SETS[name].shape
            counts = shape in (printed, _MISPRINTS.get(name))
            if shape != printed:
                outcome = "It is counted, as the public set has that size" if counts else "It is not counted"
                remarks.append(f"{name} differs: its rows, features and classes are {shape}, not {printed}. {outcome}.")
            if counts:
                sets[name] = replace(data, name=name, scale="minmax")
        remarks += [f"Not counted, {reason}: {', '.join(own)}." for reason, own in absent.items()]
        return sets
