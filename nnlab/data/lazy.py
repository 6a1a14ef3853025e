"""A property that is computed once, without making other objects wait."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class lazy_property(Generic[Value]):
    """``functools.cached_property`` as it is from Python 3.12 on.

    In 3.11 that holds one lock for all instances, so one visitor's large table would stall every other visitor.
    Here two threads may both compute a value, which is harmless as both get the same.
    """

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        value = self._compute(instance)
        instance.__dict__[self._compute.__name__] = value  # Python looks there first from now on.
        return value
