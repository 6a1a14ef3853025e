"""The built-in data sets, with the options that each takes besides those that all do, and their defaults."""

from typing import Any, NamedTuple


class DatasetEntry(NamedTuple):
    title: str
    n_per_class: int | None = None  # None: a fixed table, all of which is used.
    options: dict[str, Any] = {}  # noqa: RUF012


DATASETS = {
    "moons": DatasetEntry("Moons", 100, {"noise": 0.25}),
    "blobs": DatasetEntry("Blobs", 70, {"noise": 1.0, "n_classes": 3}),
    "spirals": DatasetEntry("Spirals", 97, {"noise": 0.0, "turns": 3.0, "arms": 2}),
    "circles": DatasetEntry("Circles", 100, {"noise": 0.14, "n_classes": 2}),
    "checkerboard": DatasetEntry("Checkerboard", 200, {"noise": 0.0}),
    "gaussian-i": DatasetEntry("Gaussian I", 100, {"dims": 8}),
    "gaussian-ii": DatasetEntry("Gaussian II", 100, {"dims": 8}),
    "gaussian-i-i": DatasetEntry("Gaussian I-I", 100, {"dims": 8}),
    "ness": DatasetEntry("Ness", 100, {"dims": 8}),
    "van-ness": DatasetEntry("Van Ness", 100, {"dims": 8, "delta": 1.0}),
    "balance": DatasetEntry("Balance"),
    "iris": DatasetEntry("Iris"),
    "wine": DatasetEntry("Wine"),
    "breast-cancer": DatasetEntry("Breast Cancer"),
    "digits": DatasetEntry("Digits"),
}


class DataOption(NamedTuple):
    label: str
    low: float = 0
    high: float = 0
    step: float = 1
    choices: dict[int, str] | None = None


DATA_OPTIONS = {
    "noise": DataOption("Noise", 0.0, 2.0, 0.01),
    "n_classes": DataOption("Classes", 2, 26, 1),
    "turns": DataOption("Turns", 0.5, 6.0, 0.25),
    "arms": DataOption("Arms", 2, 8, 1),
    "delta": DataOption("Δ between the means", 0.0, 6.0, 0.25),
    "dims": DataOption("Features", choices={2: "2-D", 8: "8-D"}),
}
