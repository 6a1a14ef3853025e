"""Runs trials through joblib, on local cores or a Dask cluster."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

import joblib

from nnlab.errors import InputError
from nnlab.experiments.leave_one_out import known_outcomes
from nnlab.experiments.trial import Outcome, Trial
from nnlab.stopping import under_this_watch

Progress = Callable[[int, int], object]
BySplit = dict[int, Outcome]
LIGHT_WORK = 15_000_000  # Rows² × features, below which threads spend more on taking turns than they gain.
BRIEF_SECONDS = 0.03  # A split that is over so soon is mostly Python, which threads cannot share.
MAX_TASKS = 200  # For one trial. Leave-one-out has more splits than are worth sending one by one.
STEPS_IN_A_PART = 1000


class Task(NamedTuple):
    trial: int
    splits: list[int]


def part_of(progress: Progress | None, part: int, n_parts: int) -> Progress | None:
    """Reports the progress of one of several equal parts as that of the whole."""
    if progress is None:
        return None

    def report(done: int, total: int) -> None:
        steps = part * STEPS_IN_A_PART + STEPS_IN_A_PART * done // total
        progress(steps, n_parts * STEPS_IN_A_PART)

    return report


def _tasks(trials: Sequence[Trial], outcomes: list[BySplit]) -> list[Task]:
    """For the splits that have no outcome yet."""
    tasks = []
    for number, trial in enumerate(trials):
        splits = [split for split in range(trial.protocol.count(len(trial.labels))) if split not in outcomes[number]]
        size = max(math.ceil(len(splits) / MAX_TASKS), 1)
        tasks += [Task(number, splits[start : start + size]) for start in range(0, len(splits), size)]
    return tasks


def _runs_users_code(trial: Trial) -> bool:
    """Its cost cannot be told from the size of the data."""
    return bool(trial.scorers) or not all(own.entry.explains or own.is_baseline for own in trial.candidates)


def _default_jobs(trials: Sequence[Trial], tasks: list[Task], outcomes: list[BySplit]) -> int:
    """What the caller's ``joblib.parallel_config`` says; otherwise all cores, if the work is worth them.

    To find that out it may do the first task, and then moves it from ``tasks`` to ``outcomes``.
    """
    _, configured = joblib.parallel.get_active_backend()
    if configured:
        return configured
    if len(trials) == 1 and len(tasks) > 1 and _runs_users_code(trials[0]):
        start = time.perf_counter()
        outcomes[0] |= _run_splits(trials[0], tasks.pop(0).splits)
        return 1 if time.perf_counter() - start < BRIEF_SECONDS * len(outcomes[0]) else -1
    is_light = max(len(trial.labels) * trial.X.size for trial in trials) < LIGHT_WORK
    return 1 if is_light else -1


def _run_splits(trial: Trial, splits: list[int]) -> BySplit:
    return {split: trial(split) for split in splits}


def run(trials: Sequence[Trial], n_jobs: int | None = None, progress: Progress | None = None) -> list[list[Outcome]]:
    """Each trial's outcomes, split by split. ``progress(done, all)`` may raise to stop the work."""
    outcomes = [known_outcomes(trial) for trial in trials]
    tasks = _tasks(trials, outcomes)
    n_jobs = n_jobs or _default_jobs(trials, tasks, outcomes)
    run_splits = under_this_watch(_run_splits)
    # The data rides inside the function: Dask would scatter an argument, and lose it with the worker that held it.
    calls = (joblib.delayed(partial(run_splits, trials[task.trial]))(task.splits) for task in tasks)
    parallel = joblib.Parallel(n_jobs, prefer="threads", return_as="generator", batch_size=1)
    results = parallel(calls)
    try:
        for number, result in enumerate(results):
            outcomes[tasks[number].trial] |= result
            if progress:
                progress(number + 1, len(tasks))
    except BaseException as stop:
        results.throw(stop)  # Cancels what has not started, and raises.
    if progress and not tasks:
        progress(1, 1)
    return [[by_split[split] for split in sorted(by_split)] for by_split in outcomes]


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
    except OSError, ValueError:
        raise InputError(f"No Dask scheduler answers at {address}.") from None
    with client, joblib.parallel_config(backend="dask", n_jobs=-1):
        yield
