"""Work that is timed against the first release. Each runs in a process of its own, with either release's code.

Started as a script, it does the work that its argument names, and prints the seconds.
"""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

FIRST_RELEASE = "d28a97a"
ROOT = Path(__file__).parents[1]


@contextmanager
def its_code() -> Iterator[Path]:
    archive = subprocess.run(["git", "archive", FIRST_RELEASE, "nnlab"], cwd=ROOT, capture_output=True, check=True)
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(folder, filter="data")
        yield Path(folder)


def seconds_for(work: str, code: Path, **environment: str) -> float:
    environment = {**os.environ, **environment, "PYTHONPATH": str(code)}
    done = subprocess.run([sys.executable, __file__, work], env=environment, capture_output=True, check=True)
    return float(done.stdout.split()[-1])


def _points() -> Any:
    X, y = np.random.RandomState(0).standard_normal((1000, 2)), np.arange(1000) % 3
    return X + np.array([[0, 0], [2, 0], [1, 1.7]])[y], y


def _sweep(rule_name: str, parameter: str, values: list[Any]) -> float:
    import nnlab

    X, y = _points()
    xlim, ylim = zip(X.min(axis=0), X.max(axis=0), strict=True)
    rule = getattr(nnlab, rule_name)().fit(X, y)

    def draw() -> float:
        start = time.perf_counter()
        if hasattr(nnlab, "decision_maps"):
            nnlab.decision_maps(rule, parameter, values, xlim, ylim)
        else:
            for value in values:
                nnlab.decision_map(rule.set_params(**{parameter: value}).fit(X, y), xlim, ylim)
        return time.perf_counter() - start

    return float(np.median([draw() for _ in range(6)][1:]))


def _first_predict() -> float:
    import nnlab

    X, y = _points()
    rule = nnlab.KNNClassifier()
    start = time.perf_counter()
    rule.fit(X[:100], y[:100]).predict(X[100:110])
    return time.perf_counter() - start


def _reproduce_ibt() -> float:
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        data = str(Path(os.environ["NNLAB_DATA"]) / "uci")
        command = [sys.executable, "-m", "nnlab", "reproduce", "ibt", "--data", data, "-o", folder]
        subprocess.run(command, cwd=folder, capture_output=True, check=True)
        return time.perf_counter() - start


WORK: dict[str, Callable[[], float]] = {
    "lambda": partial(_sweep, "BlendClassifier", "lam", [stop / 100 for stop in range(101)]),
    "knn": partial(_sweep, "KNNClassifier", "n_neighbors", list(range(1, 21))),
    "mapnn": partial(_sweep, "MAPNNClassifier", "n_neighbors", list(range(1, 21))),
    "first predict": _first_predict,
    "reproduce ibt": _reproduce_ibt,
}

if __name__ == "__main__":
    print(WORK[sys.argv[1]]())
