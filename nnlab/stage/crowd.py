"""How crowded the server is."""

import time

OF_ONE_VISITOR = 5  # The most requests that one browser has under way. They are no crowd.
FORGETTING_SECONDS = 3


class Crowd:
    """A class's requests come in waves. If long work started in each gap, the next wave would wait for it."""

    def __init__(self) -> None:
        self._longest_queue = 0
        self._seen_at = 0.0

    def size(self, n_waiting: int) -> int:
        """Those who wait now or, if that is more, what is left of the last long queue."""
        now = time.monotonic()
        share_left = max(1 - (now - self._seen_at) / FORGETTING_SECONDS, 0)
        remembered = round(share_left * self._longest_queue)
        if n_waiting - OF_ONE_VISITOR > remembered:
            self._longest_queue = n_waiting - OF_ONE_VISITOR
            self._seen_at = now
        return max(n_waiting, remembered)
