"""Work that may be too slow to wait for, cut into steps."""

import threading
from collections.abc import Generator
from typing import Generic, TypeVar

Result = TypeVar("Result")

# A generator that yields after each step and returns its result. It may be left unfinished in the cache, so it must
# hold nothing large from one step to the next.
Steps = Generator[None, None, Result]


class Task(Generic[Result]):
    """Any thread may take the next step, so visitors who need the same result share the work."""

    def __init__(self, steps: Steps[Result]) -> None:
        self.is_done = False
        self._steps = steps
        self._result: Result
        self._failure: Exception | None = None
        self._lock = threading.Lock()

    def step(self) -> None:
        with self._lock:
            if self.is_done:
                return
            try:
                next(self._steps)
                return
            except StopIteration as end:
                self._result = end.value
            except Exception as error:  # It is raised for whoever asks for the result.
                self._failure = error
            self.is_done = True

    def result(self) -> Result:
        """Takes whatever steps are left."""
        while not self.is_done:
            self.step()
        if self._failure:
            raise self._failure
        return self._result
