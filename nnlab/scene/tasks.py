"""Work that may be too slow to wait for, cut into steps."""

import threading
from collections.abc import Callable, Generator

from nnlab.stopping import checkpoint

# A generator that yields after each step and returns its result. It may be left unfinished in the cache, so it must
# hold nothing large from one step to the next.
type Steps[Result] = Generator[None, None, Result]


class Task[Result]:
    """Any thread may take the next step, so visitors who need the same result share the work."""

    def __init__(self, start: Callable[[], Steps[Result]]) -> None:
        self.is_done = False
        self._start = start
        self._steps = start()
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
            except BaseException:  # It was stopped in the middle of a step, and a generator cannot go on from there.
                self._steps = self._start()
                raise
            self.is_done = True

    def result(self) -> Result:
        """Takes whatever steps are left."""
        while not self.is_done:
            checkpoint()
            self.step()
        if self._failure:
            raise self._failure
        return self._result
