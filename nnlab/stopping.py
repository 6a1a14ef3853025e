"""Ends long work that nobody wants any more, or that would take too long.

A thread cannot be stopped from outside, so long work calls ``checkpoint`` between its pieces. Whoever asked for the
work gives it a ``Watch``, which is consulted there. The library's own work has none.
"""

import math
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

GRACE_SECONDS = 0.25  # Quick work always finishes, since its result is cached and may soon be wanted again.
EVIDENCE_SECONDS = 4  # Work shows its pace for so long before it is judged by it.


class Stopped(BaseException):
    """Not an Exception, so that no handler of mistakes catches it."""


class TooLong(BaseException):
    """Nor is this one, which would otherwise be cached as the work's result."""

    def __init__(self, seconds: float) -> None:
        super().__init__(seconds)
        self.seconds = seconds  # That all of the work is expected to take.


class _Thread(threading.local):
    watch: Watch | None = None
    counted_until = 0.0  # Its processor time that the watch knows of.


_this_thread = _Thread()


@dataclass
class Watch:
    """One piece of work, on however many threads. Any of them may call the two functions.

    Its seconds are those of a processor, so that no work is refused for having waited on a busy server.
    """

    is_wanted: Callable[[], bool]
    give_way: Callable[[], None] = lambda: None  # It may pause the work, which has by then proved to be long.
    max_seconds: float = math.inf
    seconds: float = 0
    share_done: float = 0  # Of the step that is under way.
    stretch: tuple[float, float] = (0, 1)  # The shares of all the work between which it now is.
    start: float = field(default_factory=time.monotonic)

    def run[Result](self, work: Callable[..., Result], *arguments: Any) -> Result:
        """Raises ``Stopped`` if the work is given up, and ``TooLong`` if it is refused."""
        outer = _this_thread.watch
        _count_time()
        _this_thread.watch = self
        try:
            return work(*arguments)
        finally:
            _count_time()
            _this_thread.watch = outer

    def judge(self, seconds: float, share_done: float) -> None:
        """Refuses work that took these seconds for this share."""
        if seconds >= EVIDENCE_SECONDS and seconds > share_done * self.max_seconds > 0:
            raise TooLong(seconds / share_done)


def _count_time() -> None:
    now = time.thread_time()
    if _this_thread.watch:
        _this_thread.watch.seconds += now - _this_thread.counted_until
    _this_thread.counted_until = now


def forgive_time() -> None:
    """What this thread has just done, such as compiling, says nothing of its work's pace."""
    _this_thread.counted_until = time.thread_time()


def is_watched() -> bool:
    return _this_thread.watch is not None


def under_this_watch[Result](work: Callable[..., Result]) -> Callable[..., Result]:
    """For a part of this thread's work that another thread may do."""
    watch = _this_thread.watch
    return partial(watch.run, work) if watch else work


def seconds_so_far() -> float:
    """Of the work that this thread is part of."""
    if _this_thread.watch is None:
        return 0
    _count_time()
    return _this_thread.watch.seconds


def checkpoint(share_done: float | None = None, since: float = 0) -> None:
    """Call it only where half-done work is thrown away, and so cannot reach a later caller.

    A step may tell its ``share_done``, and the ``seconds_so_far`` at which it began.
    """
    watch = _this_thread.watch
    if watch is None or time.monotonic() - watch.start <= GRACE_SECONDS:
        return
    if not watch.is_wanted():
        raise Stopped
    watch.judge(seconds_so_far(), share_done=1)
    if share_done is not None:
        watch.share_done = share_done
        watch.judge(watch.seconds - since, share_done)
    watch.give_way()


def report(done: int, total: int) -> None:
    """Tells how far all of this thread's work has got."""
    if watch := _this_thread.watch:
        watch.stretch = (done / total, 1)
        watch.judge(watch.seconds, done / total)


def counted[Item](items: Sequence[Item]) -> Iterator[Item]:
    """For a main loop of the work, whose items count alike. It tells how far the work has got, also if loops nest."""
    watch = _this_thread.watch or Watch(lambda: True)
    first, last = watch.stretch
    for number, item in enumerate(items):
        width = (last - first) / len(items)
        watch.stretch = (first + number * width, first + (number + 1) * width)
        yield item
    watch.stretch = (last, last)
