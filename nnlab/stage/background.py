"""Works out a stage's slow numbers on a thread of its own, for as long as its browser goes on asking."""

import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from nnlab.scene.tasks import Task
from nnlab.stage import scheduling
from nnlab.stopping import Stopped

PATIENCE_SECONDS = 4  # A browser that has not asked for so long is hidden, or busy with a drag.
REDRAWING_SECONDS = 0.3  # A picture that is drawn again asks for its tasks again within this time.


class Background:
    def __init__(self, is_on_screen: Callable[[], bool]) -> None:
        self._is_on_screen = is_on_screen
        self._tasks: list[Task] = []
        self._asked_at = 0.0
        self._dropped_at = 0.0
        self._has_thread = False
        self._lock = threading.Lock()

    def drop_tasks(self) -> None:
        """The picture that needed them is gone."""
        with self._lock:
            if self._tasks:
                self._dropped_at = time.monotonic()
            self._tasks = []

    def add(self, tasks: Sequence[Task]) -> bool:
        """Returns whether any work is left."""
        with self._lock:
            self._tasks = [task for task in dict.fromkeys([*self._tasks, *tasks]) if not task.is_done]
            return bool(self._tasks)

    def go_on(self) -> None:
        """Only once the browser asks again. Until then it is painting, and needs the cores."""
        with self._lock:
            self._asked_at = time.monotonic()
            if self._tasks and not self._has_thread:
                self._has_thread = True
                threading.Thread(target=self._work, daemon=True).start()

    def _next_task(self) -> Task | None:
        with self._lock:
            is_wanted = self._is_on_screen() and time.monotonic() - self._asked_at < PATIENCE_SECONDS
            task = next((task for task in self._tasks if is_wanted and not task.is_done), None)
            self._has_thread = task is not None
            return task

    def _take_step(self, task: Task) -> None:
        def is_wanted() -> bool:
            may_come_back = time.monotonic() - self._dropped_at < REDRAWING_SECONDS
            return self._is_on_screen() and (task in self._tasks or may_come_back)

        with scheduling.in_background(), suppress(Stopped):
            scheduling.watch_while(is_wanted, has_limit=False).run(task.step)

    def _work(self) -> None:
        while task := self._next_task():
            self._take_step(task)
