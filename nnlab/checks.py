"""Checks of parameters, with messages that name the parameter and what it may be."""

import math
from collections.abc import Collection, Iterable
from numbers import Integral, Real
from typing import Any

from nnlab.errors import InputError


def number(name: str, value: Any, low: float, high: float = math.inf, *, open_ends: bool = False) -> float:
    is_number = isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
    if is_number and (low < value < high if open_ends else low <= value <= high):
        return float(value)
    if high == math.inf:
        allowed = f"above {low:g}" if open_ends else f"of at least {low:g}"
    else:
        allowed = f"above {low:g} and below {high:g}" if open_ends else f"from {low:g} to {high:g}"
    raise InputError(f"{name} must be a number {allowed}, not {value!r}.")


def whole(name: str, value: Any, low: int, high: float = math.inf) -> int:
    if isinstance(value, Integral) and not isinstance(value, bool) and low <= int(value) <= high:
        return int(value)
    allowed = f"of at least {low}" if high == math.inf else f"from {low} to {high:,}"
    raise InputError(f"{name} must be a whole number {allowed}, not {value!r}.")


def one_of(name: str, value: Any, choices: Collection[str]) -> str:
    if isinstance(value, str) and value in choices:
        return value
    raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


def neighbor_count(k: Any, n_rows: int) -> int:
    if type(k) is int and 1 <= k <= n_rows:  # A sweep asks this thousands of times.
        return k
    if whole("n_neighbors (k)", k, 1) > n_rows:
        raise InputError(f"k (n_neighbors) is {k}, but there are only {n_rows} training rows. Choose a smaller k.")
    return int(k)


def nominal_columns(nominal: Iterable[Any] | None, n_columns: int) -> list[int]:
    listed = [] if nominal is None else nominal
    return sorted({whole("Each nominal column", column, 0, n_columns - 1) for column in listed})
