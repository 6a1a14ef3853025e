"""One bounded cache for all visitors. Keys hold the data itself, so an entry is found only by who has that data."""

import threading
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import cachetools
import numpy as np
from cachetools import TTLCache
from cachetools.keys import hashkey

Function = TypeVar("Function", bound=Callable[..., Any])
CAPACITY = 256 * 2**20


def _bytes_in(value: Any, depth: int = 4) -> int:
    if isinstance(value, np.ndarray):
        return value.nbytes
    parts = value[:100] if isinstance(value, tuple | list) else list(getattr(value, "__dict__", {}).values())
    return sum(_bytes_in(part, depth - 1) for part in parts) if depth else 0


def _weight(value: Any) -> int:
    """At most a share of the whole, so that the several stages of one large table fit together."""
    return min(_bytes_in(value) + 50_000, CAPACITY // 24)


_entries: TTLCache[Any, Any] = TTLCache(CAPACITY, ttl=1800, getsizeof=_weight)
_computing = threading.Condition()


def cached(function: Function) -> Function:
    """Callers with the same arguments wait for one result and share it, so it must not be changed."""
    key = partial(hashkey, function.__module__, function.__qualname__)
    return cast(Function, cachetools.cached(_entries, key=key, condition=_computing)(function))
