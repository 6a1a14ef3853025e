"""Who goes first on a shared server: those who wait for a picture, before frames ahead and slow numbers."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from nnlab.kernels.threads import CORES, one_core

LONGEST_QUEUE_SECONDS = 0.7
LONGEST_BACKGROUND_QUEUE_SECONDS = 3

_waiting: set[int] = set()
_turns = threading.Semaphore(CORES)
_preview_turns = threading.Semaphore(max(CORES // 2, 1))
_background_turns = threading.Semaphore(max(CORES // 2, 1))
_ahead = threading.Lock()


def someone_waits() -> bool:
    return bool(_waiting)


@contextmanager
def in_front(is_preview: bool = False) -> Iterator[None]:
    """Taking turns is quicker for all than sharing the GIL. Nobody queues for long behind a slow picture.

    Drags ask without pause, so they have a queue of their own, and cannot crowd out a click.
    """
    turns = _preview_turns if is_preview else _turns
    _waiting.add(threading.get_ident())
    has_turn = turns.acquire(timeout=LONGEST_QUEUE_SECONDS)
    try:
        with one_core() if len(_waiting) > 1 else nullcontext():
            yield
    finally:
        _waiting.discard(threading.get_ident())
        if has_turn:
            turns.release()


@contextmanager
def if_idle() -> Iterator[bool]:
    """Whether this thread may draw frames that nobody looks at yet. One at a time may."""
    is_idle = _ahead.acquire(blocking=False)
    try:
        yield is_idle
    finally:
        if is_idle:
            _ahead.release()


def give_way() -> None:
    """For long work: pause a moment if somebody is waiting for a picture."""
    if _waiting:
        time.sleep(0.05)


@contextmanager
def in_background() -> Iterator[None]:
    """For one step of slow work. All visitors' steps together take half the cores, unless one step is very long."""
    has_turn = _background_turns.acquire(timeout=LONGEST_BACKGROUND_QUEUE_SECONDS)
    try:
        give_way()
        with one_core():
            yield
    finally:
        if has_turn:
            _background_turns.release()
