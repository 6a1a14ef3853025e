"""The first compile, in processes of its own so that it uses every core and the server stays awake.

Each finished step leaves a mark beside the compiled kernels, so later starts skip all this.
"""

import os
import subprocess
import sys
import threading
from functools import cache
from pathlib import Path

from nnlab.kernels.cache import CACHE_FOLDER

# One list for each process. The steps named in FIRST_PICTURE are all that the opening scene needs.
QUEUES = (("tiles", "spheres", "tree", "mass"), ("search", "averages", "votes", "products", "tests"))
FIRST_PICTURE = ("tiles", "search", "averages")
_starting = threading.Lock()


def _is_done(step: str) -> bool:
    return (Path(CACHE_FOLDER) / f"{step}.done").exists()


@cache
def _workers() -> list[subprocess.Popen[bytes]]:
    folders = os.pathsep.join([str(Path(__file__).parents[2]), *filter(None, [os.environ.get("PYTHONPATH")])])
    environment = os.environ | {"NUMBA_CACHE_DIR": str(Path(CACHE_FOLDER).parent), "PYTHONPATH": folders}
    return [
        subprocess.Popen(
            [sys.executable, "-P", "-m", "nnlab.cli.warmup", *steps], env=environment, stdin=subprocess.DEVNULL
        )
        for queue in QUEUES
        if (steps := [step for step in queue if not _is_done(step)])
    ]


def progress() -> float:
    """Starts the compile if it is due, and returns the share done of what the first picture needs."""
    with _starting:
        is_running = [worker.poll() is None for worker in _workers()]
    return sum(map(_is_done, FIRST_PICTURE)) / len(FIRST_PICTURE) if any(is_running) else 1.0


def finish() -> None:
    """Waits for the whole compile."""
    for worker in _workers():
        worker.wait()


def _compile(step: str) -> None:
    """Uses the kernels once, on a small example."""
    import numpy as np

    import nnlab

    X = np.random.RandomState(0).standard_normal((2400, 2))
    y, few = np.arange(len(X)) % 2, slice(40)
    if step == "tiles":
        nnlab.decision_map(nnlab.PNNClassifier().fit(X[few], y[few]), (-1, 1), (-1, 1), (128, 128))
    elif step == "search":
        nnlab.PNNClassifier().fit(X[few], y[few]).predict(X[few])
    elif step in ("averages", "votes", "tests"):
        names = {"averages": ["MAPNN"], "votes": ["LMPNN", "WKNN"], "tests": ["IBT"]}[step]
        for name in names:
            getattr(nnlab, f"{name}Classifier")().fit(X[few], y[few]).explain(X[0])
        if step == "averages":
            _compile_depths()
    elif step == "spheres":
        for rule in (nnlab.KNNClassifier(), nnlab.BlendClassifier()):
            nnlab.decision_map(rule.fit(X[few], y[few]), (-1, 1), (-1, 1))
        nnlab.sweep_lambda(X[few], y[few], folds=2)
        nnlab.sweep_k(X[few], y[few], ["knn", "pnn"], [1], folds=2)
    elif step == "tree":
        nnlab.HypersphereClassifier().fit(np.r_[X, X + 1], np.r_[y, y]).predict(X)
    elif step == "products":
        nnlab.KNNClassifier().fit(np.tile(X, 8), y).predict(np.tile(X[few], 8))
    else:
        nnlab.dissimilarity(X, X[few], "mass")
        nnlab.decision_map(nnlab.KNNClassifier(metric="mass").fit(X[few], y[few]), (-1, 1), (-1, 1), (64, 64))


def _compile_depths() -> None:
    """Called by a map only, and a map would compile again what the other process is compiling."""
    import numpy as np

    from nnlab.kernels.pseudo import depths
    from nnlab.kernels.tiles import Lanes

    small, large, table = np.empty(0, np.int32), np.empty(0, np.int64), np.empty((0, 2))
    depths(2.0, table, table, np.empty(0), Lanes(small, small, large, large, small), table)


if __name__ == "__main__":
    starter = os.getppid()
    for step in sys.argv[1:]:
        if os.getppid() != starter:  # The app has been stopped.
            break
        if step not in FIRST_PICTURE and hasattr(os, "nice"):
            os.nice(5)
        _compile(step)
        (Path(CACHE_FOLDER) / f"{step}.done").touch()
