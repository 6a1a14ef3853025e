"""Checks of parameters. Each returns the value, or raises an ``InputError`` that says what the parameter may be."""

import math
from collections.abc import Collection, Iterable
from numbers import Integral, Real
from typing import Any

from nnlab.errors import InputError


def number(name: str, value: Any, low: float, high: float = math.inf, *, open_ends: bool = False) -> float:
    """A finite number from ``low`` to ``high``. With ``open_ends``, those two are not allowed themselves."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if is_number and math.isfinite(value):
        is_in_range = low < value < high if open_ends else low <= value <= high
        if is_in_range:
            return float(value)
    if high == math.inf:
        allowed = f"above {low:g}" if open_ends else f"of at least {low:g}"
    else:
        allowed = f"above {low:g} and below {high:g}" if open_ends else f"from {low:g} to {high:g}"
    raise InputError(f"{name} must be a number {allowed}, not {value!r}.")


def whole(name: str, value: Any, low: int, high: float = math.inf) -> int:
    """A whole number from ``low`` to ``high``."""
    if isinstance(value, Integral) and not isinstance(value, bool) and low <= int(value) <= high:
        return int(value)
    allowed = f"of at least {low}" if high == math.inf else f"from {low} to {high:,}"
    raise InputError(f"{name} must be a whole number {allowed}, not {value!r}.")


def one_of(name: str, value: Any, choices: Collection[str]) -> str:
    """One of these strings."""
    if isinstance(value, str) and value in choices:
        return value
    raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")


def neighbor_count(k: Any, n_rows: int) -> int:
    """A number of neighbours that so many training rows can supply."""
    if type(k) is int and 1 <= k <= n_rows:  # A sweep asks this thousands of times.
        return k
    if whole("n_neighbors (k)", k, low=1) > n_rows:
        raise InputError(f"k (n_neighbors) is {k}, but there are only {n_rows} training rows. Choose a smaller k.")
    return int(k)


def as_list(name: str, values: Any) -> list[Any]:
    """The values of an argument that lists several. A lone text counts as one value."""
    if isinstance(values, str):
        return [values]
    if not isinstance(values, Iterable):
        raise InputError(f"{name} must be a list, not {values!r}.")
    return list(values)
