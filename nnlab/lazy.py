"""A property that is computed once, without making other objects wait."""

import threading
from collections.abc import Callable
from typing import Any


class lazy_property[Value]:
    """Like ``functools.cached_property``, with a lock for each object.

    That has no lock, so thirty visitors of one table would each do the same work.
    """

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute
        self._locks: dict[int, threading.Lock] = {}  # Not in the object, which could then not be pickled.
        self.__doc__ = compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        name = self._compute.__name__
        known = instance.__dict__  # Python looks there first, once it holds the name.
        with self._locks.setdefault(id(instance), threading.Lock()):
            try:
                if name not in known:
                    known[name] = self._compute(instance)
            finally:
                self._locks.pop(id(instance), None)
        value: Value = known[name]
        return value
