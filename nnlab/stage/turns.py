"""A queue in which only a few work at a time, and nobody waits behind long work."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager


class Turns:
    """First come, first served. A turn ends after ``seconds`` at the latest; its work then goes on beside the next."""

    def __init__(self, n_at_a_time: int, seconds: float) -> None:
        self._n_at_a_time = n_at_a_time
        self._seconds = seconds
        self._queue: deque[threading.Event] = deque()  # Each thread's bell, which rings when it may have a turn.
        self._ends: dict[threading.Event, float] = {}  # Of the turns that are under way.
        self._lock = threading.Lock()

    def __len__(self) -> int:
        """Those who wait for a turn, or have one."""
        with self._lock:
            return len(self._queue) + len(self._seconds_left())

    @contextmanager
    def taken(self) -> Iterator[None]:
        bell = threading.Event()
        with self._lock:
            self._queue.append(bell)
        try:
            while not self._try_to_start(bell):
                pass
            yield
        finally:
            with self._lock:
                if bell in self._queue:  # Its wait was interrupted.
                    self._queue.remove(bell)
                self._ends.pop(bell, None)
                self._ring_next()

    def _seconds_left(self) -> list[float]:
        now = time.monotonic()
        return [end - now for end in self._ends.values() if end > now]

    def _ring_next(self) -> None:
        if self._queue:
            self._queue[0].set()

    def _try_to_start(self, bell: threading.Event) -> bool:
        """If it is too early, this first waits until it may no longer be."""
        with self._lock:
            bell.clear()
            is_first = self._queue[0] is bell
            seconds_left = self._seconds_left()
            if is_first and len(seconds_left) < self._n_at_a_time:
                self._ends[self._queue.popleft()] = time.monotonic() + self._seconds
                self._ring_next()
                return True
        bell.wait(min(seconds_left) if is_first else None)
        return False
