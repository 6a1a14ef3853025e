"""The first compile, in processes of its own so that it uses every core and the server stays awake.

Each finished step leaves a mark beside the compiled kernels, so later starts skip all this.
"""

import logging
import os
import subprocess
import sys
import threading
import zlib
from functools import cache
from pathlib import Path

from nnlab.kernels.cache import CACHE_FOLDER

# The steps of ``warmup_steps.py``, in one queue for each process.
_STEPS = (("tiles", "spheres", "tree", "cells"), ("search", "averages", "votes", "products", "tests", "thinning"))
_FOR_ANY_METRIC = [tuple(f"{step}-any" for step in steps) for steps in _STEPS]
QUEUES = ((*_STEPS[0], *_FOR_ANY_METRIC[0], "mass"), (*_STEPS[1], *_FOR_ANY_METRIC[1]))
FIRST_PICTURE = ("tiles", "search")  # All that the opening scene needs.
NICENESS = 5  # Added before each other step, so that it gives way to the app.

# The folder changes only with the kernels, while a step may come to need another of them.
_STEPS_VERSION = zlib.crc32(Path(__file__).with_name("warmup_steps.py").read_bytes())
_starting = threading.Lock()


def progress() -> float:
    """Starts the compile if it is due, and returns the share done of what the first picture needs."""
    with _starting:
        running = [worker for worker in _workers() if worker.poll() is None]
    if not running:
        return 1.0
    done = [step for step in FIRST_PICTURE if _mark_of(step).exists()]
    return len(done) / len(FIRST_PICTURE)


def finish() -> None:
    """Waits for the whole compile."""
    for worker in _workers():
        worker.wait()


def _mark_of(step: str) -> Path:
    return Path(CACHE_FOLDER) / f"{step}-{_STEPS_VERSION}.done"


@cache
def _workers() -> list[subprocess.Popen[bytes]]:
    """The first call starts a process for each queue that has steps left."""
    workers = []
    for queue in QUEUES:
        steps = [step for step in queue if not _mark_of(step).exists()]
        if steps:
            command = [sys.executable, "-P", "-m", "nnlab.cli.warmup", *steps]
            workers.append(subprocess.Popen(command, env=_worker_environment(), stdin=subprocess.DEVNULL))
    return workers


def _worker_environment() -> dict[str, str]:
    """Makes a worker import this very copy of nnlab, and fill the cache that this process reads."""
    folders = [str(Path(__file__).parents[2])]
    if os.environ.get("PYTHONPATH"):
        folders.append(os.environ["PYTHONPATH"])
    return os.environ | {"NUMBA_CACHE_DIR": str(Path(CACHE_FOLDER).parent), "PYTHONPATH": os.pathsep.join(folders)}


def _work(steps: list[str]) -> None:
    app_process = os.getppid()
    logging.getLogger("nnlab.compiling").disabled = True  # The app's page says so.
    from nnlab.cli.warmup_steps import STEPS  # Slow to import, and only a worker needs it.

    for step in steps:
        if os.getppid() != app_process:  # The app has been stopped.
            return
        if step not in FIRST_PICTURE and hasattr(os, "nice"):
            os.nice(NICENESS)
        STEPS[step]()
        _mark_of(step).touch()


if __name__ == "__main__":
    _work(sys.argv[1:])
