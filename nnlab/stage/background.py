"""Works out a stage's slow numbers on a thread of its own, for as long as its browser goes on asking."""

import threading
import time
from collections.abc import Sequence

from nnlab.scene.tasks import Task
from nnlab.stage import scheduling

PATIENCE_SECONDS = 2  # A browser that has not asked for so long has gone, or is hidden.


class Background:
    def __init__(self) -> None:
        self._tasks: list[Task] = []
        self._asked_at = 0.0
        self._has_thread = False
        self._lock = threading.Lock()

    def drop_tasks(self) -> None:
        """The picture that needed them is gone. A step that is under way is the last."""
        with self._lock:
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
            is_wanted = time.monotonic() - self._asked_at < PATIENCE_SECONDS
            task = next((task for task in self._tasks if is_wanted and not task.is_done), None)
            self._has_thread = task is not None
            return task

    def _work(self) -> None:
        while task := self._next_task():
            with scheduling.in_background():
                task.step()
