"""Who goes first on a shared server: those who wait for a quick picture, before frames ahead and all long work."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from nnlab.kernels.threads import CORES, one_core
from nnlab.limits import MAX_WORK_MINUTES
from nnlab.stage.crowd import Crowd
from nnlab.stage.turns import Turns
from nnlab.stopping import GRACE_SECONDS, Watch

HALF_THE_CORES = max(CORES // 2, 1)
MAX_REFINING = 2 * HALF_THE_CORES
LONG_TURN_SECONDS = 1
LEAST_SHARE_OF_TIME = 0.1

# While somebody waits, long work goes on for this long, and then pauses for that long.
STRETCH_SECONDS = 0.015
PAUSE_SECONDS = 0.05
LONGEST_PAUSE_SECONDS = 0.25

# Taking turns is quicker for all than sharing the GIL. Drags ask without pause, so they have a queue of their own,
# and cannot crowd out a click.
_clicks = Turns(CORES, GRACE_SECONDS)
_previews = Turns(HALF_THE_CORES, GRACE_SECONDS)
_stops = Turns(HALF_THE_CORES, GRACE_SECONDS)
_refinements = Turns(HALF_THE_CORES, GRACE_SECONDS)
_slow_numbers = Turns(HALF_THE_CORES, LONG_TURN_SECONDS)
_ahead = threading.Lock()
_crowd = Crowd()


def crowd() -> int:
    """The visitors who wait for a picture that has not yet proved to be slow, or who did a moment ago."""
    return _crowd.size(len(_clicks) + len(_previews) + len(_stops))


def share_of_time() -> float:
    """Of a picture's usual time. In a crowd everybody gets a coarse map soon, and the exact one later."""
    return max(CORES / (crowd() + CORES), LEAST_SHARE_OF_TIME)


def someone_waits() -> bool:
    return crowd() > 0


@contextmanager
def in_front(is_preview: bool = False) -> Iterator[None]:
    with (_previews if is_preview else _clicks).taken(), one_core() if crowd() > 1 else nullcontext():
        yield


def for_a_slider() -> AbstractContextManager[None]:
    """For the stop that a hand is on. Its maps may use all cores, since the rest of its work can use only one."""
    return _stops.taken()


@contextmanager
def refining() -> Iterator[bool]:
    """Whether this thread may spend one more round on a slow picture, whose visitor already has a coarse one.

    The queue is kept short, because a browser sends no gesture while it waits for an answer.
    """
    if len(_refinements) >= MAX_REFINING:
        yield False
        return
    with _refinements.taken():
        give_way()
        yield True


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
    with _slow_numbers.taken(), one_core():
        give_way()
        yield


def give_way() -> None:
    """Pause a moment for each visitor who is waiting for a picture."""
    if someone_waits():
        time.sleep(min(crowd() * PAUSE_SECONDS, LONGEST_PAUSE_SECONDS))


def watch_while(is_wanted: Callable[[], bool], has_limit: bool = True) -> Watch:
    """For work that may prove to be long. That is told by its processor time, since quick work may queue for long."""
    next_pause = threading.local()  # For each of the work's threads.

    def give_way_now_and_then() -> None:
        worked = time.thread_time()
        if not hasattr(next_pause, "after"):
            next_pause.after = worked + GRACE_SECONDS
        if worked > next_pause.after:
            next_pause.after = worked + STRETCH_SECONDS
            give_way()

    return Watch(is_wanted, give_way_now_and_then, max_seconds=60 * MAX_WORK_MINUTES if has_limit else math.inf)
