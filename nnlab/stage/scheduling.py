"""Who goes first on a shared server: those who wait for a quick picture, before frames ahead and all long work."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from nnlab.kernels.threads import CORES, one_core
from nnlab.stopping import GRACE_SECONDS

QUICK_TURN_SECONDS = 0.03  # Nobody queues for longer than if all before them took this long.
LONGEST_QUEUE_SECONDS = 0.7
LONGEST_BACKGROUND_QUEUE_SECONDS = 3

# While somebody waits, long work goes on for this long, and then pauses for that long.
STRETCH_SECONDS = 0.015
PAUSE_SECONDS = 0.05

_quick_until: dict[int, float] = {}  # By thread: from when on its picture counts as long work.
_turns = threading.Semaphore(CORES)
_preview_turns = threading.Semaphore(max(CORES // 2, 1))
_refining_turns = threading.Semaphore(max(CORES // 2, 1))
_background_turns = threading.Semaphore(max(CORES // 2, 1))
_ahead = threading.Lock()
_this_thread = threading.local()


def _n_waiting() -> int:
    now = time.monotonic()
    return sum(now < end for end in list(_quick_until.values()))


def someone_waits() -> bool:
    return _n_waiting() > 0


@contextmanager
def _turn_among(turns: threading.Semaphore, patience: float) -> Iterator[None]:
    has_turn = turns.acquire(timeout=patience)
    try:
        yield
    finally:
        if has_turn:
            turns.release()


@contextmanager
def in_front(is_preview: bool = False) -> Iterator[None]:
    """Taking turns is quicker for all than sharing the GIL.

    Drags ask without pause, so they have a queue of their own, and cannot crowd out a click.
    """
    thread = threading.get_ident()
    _quick_until[thread] = math.inf
    patience = min(QUICK_TURN_SECONDS * _n_waiting(), LONGEST_QUEUE_SECONDS)
    try:
        with _turn_among(_preview_turns if is_preview else _turns, patience):
            _quick_until[thread] = time.monotonic() + GRACE_SECONDS
            with one_core() if _n_waiting() > 1 else nullcontext():
                yield
    finally:
        del _quick_until[thread]


@contextmanager
def refining() -> Iterator[None]:
    """For one more round on a slow picture, whose visitor already has a coarse one."""
    with _turn_among(_refining_turns, LONGEST_BACKGROUND_QUEUE_SECONDS):
        give_way()
        yield


@contextmanager
def if_idle() -> Iterator[bool]:
    """Whether this thread may draw frames that nobody looks at yet. One at a time may."""
    is_idle = _ahead.acquire(blocking=False)
    try:
        yield is_idle
    finally:
        if is_idle:
            _ahead.release()


@contextmanager
def in_background() -> Iterator[None]:
    """For one step of slow work. All visitors' steps together take half the cores, unless one step is very long."""
    with _turn_among(_background_turns, LONGEST_BACKGROUND_QUEUE_SECONDS), one_core():
        give_way()
        yield


def give_way() -> None:
    """Pause a moment if somebody is waiting for a picture."""
    if someone_waits():
        time.sleep(PAUSE_SECONDS)


def give_way_now_and_then() -> None:
    """For the checkpoints of long work, which may follow one another closely."""
    worked = time.thread_time()
    if worked - getattr(_this_thread, "worked", 0) > STRETCH_SECONDS:
        _this_thread.worked = worked
        give_way()
