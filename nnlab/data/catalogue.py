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
