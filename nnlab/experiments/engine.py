"""Runs trials through joblib, on local cores or a Dask cluster, and turns their counts into tidy tables."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

import joblib
import numpy as np
import pandas as pd

from nnlab.arrays import Floats
from nnlab.errors import InputError
from nnlab.experiments.trial import Outcome, Trial

Progress = Callable[[int, int], object]
LIGHT_WORK = 15_000_000  # Rows² × features, below which threads spend more on taking turns than they gain.
MOST_TASKS = 200  # For one trial. Leave-one-out has more splits than are worth sending one by one.


def part_of(progress: Progress | None, part: int, n_parts: int) -> Progress | None:
    """Reports the progress of one of several equal parts as that of the whole."""
    if progress is None:
        return None
    return lambda done, total: progress(part * 1000 + 1000 * done // total, n_parts * 1000)


def _run_splits(trial: Trial, splits: range) -> list[Outcome]:
    return [trial(split) for split in splits]


def run(trials: Sequence[Trial], n_jobs: int | None = None, progress: Progress | None = None) -> list[list[Outcome]]:
    """Each trial's outcomes, split by split. ``progress(done, all)`` may raise to stop the work."""
    tasks = []
    for number, trial in enumerate(trials):
        splits = range(trial.protocol.count(len(trial.labels)))
        size = -(-len(splits) // MOST_TASKS)
        tasks += [(number, splits[start : start + size]) for start in range(0, len(splits), size)]
    # The data rides inside the function: Dask would scatter an argument, and lose it with the worker that held it.
    calls = (joblib.delayed(partial(_run_splits, trials[number]))(splits) for number, splits in tasks)
    outcomes: list[list[Outcome]] = [[] for _ in trials]
    is_light = max(len(trial.X) * trial.X.size for trial in trials) < LIGHT_WORK
    n_jobs = n_jobs or joblib.parallel.get_active_backend()[1] or (1 if is_light else -1)
    results = joblib.Parallel(n_jobs, prefer="threads", return_as="generator", batch_size=1)(calls)
    try:
        for done, result in enumerate(results):
            outcomes[tasks[done][0]] += result
            if progress:
                progress(done + 1, len(tasks))
    except BaseException as stop:
        results.throw(stop)  # Cancels what has not started, and raises.
    return outcomes


@contextmanager
def on_cluster(address: str) -> Iterator[None]:
    """Run the experiments inside this block on an existing Dask cluster, whose workers have nnlab installed."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            'A cluster needs Dask. Install it from the project\'s folder: pip install ".[cluster]"'
        ) from None
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError):
        raise InputError(f"No Dask scheduler answers at {address}.") from None
    with client, joblib.parallel_config(backend="dask", n_jobs=-1):
        yield


def _standard_error(values: Floats) -> Floats:
    """Of the mean over the first axis."""
    return values.std(axis=0, ddof=1) / np.sqrt(len(values)) if len(values) > 1 else np.full(values.shape[1:], np.nan)


def tabulate(outcomes: list[Outcome], keys: dict[str, Any], settings: dict[str, Any], per_split: bool) -> pd.DataFrame:
    """One row a candidate or, ``per_split``, a candidate and a split. ``keys`` has one value, or one a candidate."""
    n_train, tested, wrong = (np.array(part) for part in zip(*outcomes, strict=True))
    errors = wrong.sum(axis=2) / tested.sum(axis=1, keepdims=True)
    if per_split:
        splits = {"split": np.arange(len(errors)), "n_train": n_train, "n_test": tested.sum(axis=1)}
        columns = {
            key: np.repeat(value, len(errors)) if isinstance(value, list) else value for key, value in keys.items()
        }
        columns |= {key: np.tile(value, errors.shape[1]) for key, value in splits.items()}
        return pd.DataFrame(columns | {"error": errors.T.ravel()} | settings)
    # A split may miss a class, so recalls are pooled; each split's pull on them gives the standard error.
    seen = tested.sum(axis=0) > 0
    tested, wrong = tested[:, None, seen], wrong[:, :, seen]
    misses = wrong.sum(axis=0) / tested.sum(axis=0)
    pulls = len(errors) * ((wrong - misses * tested) / tested.sum(axis=0)).mean(axis=2)
    measures = {
        "error": errors.mean(axis=0),
        "error_se": _standard_error(errors),
        "balanced_accuracy": 1 - misses.mean(axis=1),
        "balanced_accuracy_se": _standard_error(pulls),
    }
    return pd.DataFrame(keys | measures | settings)
