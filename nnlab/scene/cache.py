"""One bounded cache for all visitors. Keys hold the data itself, so only who has that data can find an entry."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import cachetools
import numpy as np
from cachetools import TTLCache
from cachetools.keys import hashkey

from nnlab.limits import MEGABYTE

Function = TypeVar("Function", bound=Callable[..., Any])

CAPACITY = 256 * MEGABYTE
LIFETIME_SECONDS = 30 * 60
MIN_WEIGHT = 50_000  # Stands for all that is not an array, and so bounds the number of entries.
MAX_WEIGHT = CAPACITY // 24  # So that the several stages of one large table fit together.

# How far the search for arrays goes, into a value's parts and along a list.
SEARCH_DEPTH = 4
SEARCH_WIDTH = 100


def _array_bytes(value: Any, depth: int = SEARCH_DEPTH) -> int:
    """The size of the arrays that a value holds."""
    if isinstance(value, np.ndarray):
        return value.nbytes
    if depth == 0:
        return 0
    if isinstance(value, tuple | list):
        parts = value[:SEARCH_WIDTH]
    else:
        attributes = getattr(value, "__dict__", {})
        parts = list(attributes.values())  # A copy, as another thread may add a lazy property.
    return sum(_array_bytes(part, depth - 1) for part in parts)


def _weight(value: Any) -> int:
    return min(MIN_WEIGHT + _array_bytes(value), MAX_WEIGHT)


_entries: TTLCache[Any, Any] = TTLCache(CAPACITY, ttl=LIFETIME_SECONDS, getsizeof=_weight)
_computing = threading.Condition()


def cached(function: Function) -> Function:
    """Callers with the same arguments wait for one result and share it, so it must not be changed.

    An error is not kept: the next caller tries again.
    """
    key = partial(hashkey, function.__module__, function.__qualname__)
    decorate = cachetools.cached(_entries, key=key, condition=_computing)
    return cast(Function, decorate(function))
