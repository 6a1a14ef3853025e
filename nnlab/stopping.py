"""Ends long work that nobody wants any more.

A thread cannot be stopped from outside, so long work calls ``checkpoint`` between its pieces. Whoever asked for the
work gives it a ``Watch``, which is consulted there. The library's own work has none.
"""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

Result = TypeVar("Result")

GRACE_SECONDS = 0.25  # Quick work always finishes, since its result is cached and may soon be wanted again.


class Stopped(BaseException):
    """Not an Exception, so that no handler of mistakes catches it."""


class _Thread(threading.local):
    watch: "Watch | None" = None


_this_thread = _Thread()


@dataclass
class Watch:
    """One piece of work, on however many threads. Any of them may call the two functions."""

    is_wanted: Callable[[], bool]
    give_way: Callable[[], None] = lambda: None  # It may pause the work, which has by then proved to be long.
    share_done: float = 0  # Of the step that is under way.
    start: float = field(default_factory=time.monotonic)

    def run(self, work: Callable[..., Result], *arguments: Any) -> Result:
        """Raises ``Stopped`` if the work is given up."""
        outer = _this_thread.watch
        _this_thread.watch = self
        try:
            return work(*arguments)
        finally:
            _this_thread.watch = outer


def is_watched() -> bool:
    return _this_thread.watch is not None


def under_this_watch(work: Callable[..., Result]) -> Callable[..., Result]:
    """For a part of this thread's work that another thread may do."""
    watch = _this_thread.watch
    return partial(watch.run, work) if watch else work


def checkpoint(share_done: float | None = None) -> None:
    """Call it only where half-done work is thrown away, and so cannot reach a later caller."""
    watch = _this_thread.watch
    if watch is None or time.monotonic() - watch.start <= GRACE_SECONDS:
        return
    if not watch.is_wanted():
        raise Stopped
    if share_done is not None:
        watch.share_done = share_done
    watch.give_way()
