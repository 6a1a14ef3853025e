"""One pool of threads for all kernels. numba's own parallel mode aborts when two callers enter it."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import Any

from joblib import cpu_count
from threadpoolctl import ThreadpoolController

from nnlab.stopping import checkpoint, is_watched, seconds_so_far, under_this_watch

CORES: int = cpu_count()
BLOCK_BYTES = 1 << 22  # The working memory of one job.
MIN_SHARED_WORK = 400_000  # Fewer operations than this are done before a second thread could help.
MAX_WATCHED_WORK = 1_000_000_000  # In one job, if its progress is shown. A job must still repay a matrix product.
WORK_BETWEEN_CHECKPOINTS = 10_000_000  # The slowest metric does that in a fifth of a second.
MIN_JOBS_FOR_PROGRESS = 20  # Fewer may be the parts of one job of a longer list.
_thread = threading.local()


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(max(CORES - 1, 1), thread_name_prefix="nnlab")


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)


def cores_allowed() -> int:
    return getattr(_thread, "n_cores", CORES)


@contextmanager
def at_most(n_cores: int | None) -> Iterator[None]:
    """Let this thread's kernels use no more cores than that. None sets no limit."""
    before = cores_allowed()
    _thread.n_cores = min(before, n_cores or CORES)
    try:
        yield
    finally:
        _thread.n_cores = before


def one_core() -> AbstractContextManager[None]:
    """Keep this thread's kernels on this thread, because the cores are shared out further up."""
    return at_most(1)


def is_held_to_one_core() -> bool:
    return cores_allowed() == 1


def on_all_cores[Job, Result](
    work: Callable[[Job], Result], jobs: Sequence[Job], is_worth_it: bool = True
) -> list[Result]:
    """``[work(job) for job in jobs]``. The caller works too, so it never queues behind another caller."""
    began = seconds_so_far()

    def do_if_wanted(number: int) -> Result:
        checkpoint(number / len(jobs) if len(jobs) >= MIN_JOBS_FOR_PROGRESS else None, since=began)
        return work(jobs[number])

    if len(jobs) < 2 or not is_worth_it or cores_allowed() == 1:
        return [do_if_wanted(number) for number in range(len(jobs))]
    results: list[Any] = [None] * len(jobs)
    waiting = iter(range(len(jobs)))

    def drain() -> None:
        with one_core():
            try:
                for number in waiting:
                    results[number] = do_if_wanted(number)
            finally:
                list(waiting)  # After an error or a stop, leave nothing for the other threads to start.

    assistants = [_pool().submit(under_this_watch(drain)) for _ in range(min(cores_allowed(), len(jobs)) - 1)]
    drain()
    for assistant in assistants:
        if not assistant.cancel():
            assistant.result()
    return results


def blocks(count: int, item_bytes: int, item_work: int = 0) -> list[slice]:
    """Cut ``count`` items into slices of bounded memory, with a share for each core if the work is worth it."""
    pieces = -(-count * item_bytes // BLOCK_BYTES)
    if is_watched():
        pieces = max(pieces, count * item_work // MAX_WATCHED_WORK)
    if pieces > 1 or count * item_work > MIN_SHARED_WORK:
        pieces = -(-pieces // CORES) * CORES
    size = max(-(-count // max(pieces, 1)), 1)
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def stoppable_blocks(count: int, item_work: int) -> Iterator[slice]:
    """For a kernel on this thread, which cannot be stopped while it runs. Work that nobody watches stays whole."""
    size = max(WORK_BETWEEN_CHECKPOINTS // max(item_work, 1) if is_watched() else count, 1)
    for start in range(0, count, size):
        checkpoint()
        yield slice(start, start + size)


class _SerialBlas:
    """Holds BLAS to one thread while any of ours multiplies matrices; its own threads would fight ours."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._controller: Any = None

    def __enter__(self) -> None:
        with self._lock:
            if self._users == 0:
                self._controller = self._controller or ThreadpoolController().select(user_api="blas")
                self._limit = self._controller.limit(limits=1)
            self._users += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._users -= 1
            if self._users == 0:
                self._limit.restore_original_limits()


serial_blas = _SerialBlas()
