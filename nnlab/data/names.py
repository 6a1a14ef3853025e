"""The built-in data sets, with the options that each takes besides those that all do, and their defaults."""

from typing import Any, NamedTuple


class Builtin(NamedTuple):
    title: str
    n_per_class: int | None = None  # None: a fixed table, all of which is used.
    options: dict[str, Any] = {}  # noqa: RUF012


BUILTINS = {
    "moons": Builtin("Moons", 100, {"noise": 0.25}),
    "blobs": Builtin("Blobs", 70, {"noise": 1.0, "n_classes": 3}),
    "spirals": Builtin("Spirals", 97, {"noise": 0.0, "turns": 3.0, "arms": 2}),
    "circles": Builtin("Circles", 100, {"noise": 0.14, "n_classes": 2}),
    "checkerboard": Builtin("Checkerboard", 200, {"noise": 0.0}),
    "gaussian-i": Builtin("Gaussian I", 100, {"dims": 8}),
    "gaussian-ii": Builtin("Gaussian II", 100, {"dims": 8}),
    "gaussian-i-i": Builtin("Gaussian I-I", 100, {"dims": 8}),
    "ness": Builtin("Ness", 100, {"dims": 8}),
    "van-ness": Builtin("Van Ness", 100, {"dims": 8, "delta": 1.0}),
    "balance": Builtin("Balance"),
    "iris": Builtin("Iris"),
    "wine": Builtin("Wine"),
    "breast-cancer": Builtin("Breast Cancer"),
    "digits": Builtin("Digits"),
}
