"""The first lecture: each picture in the browser, and its functions of the library beside their peers."""

import statistics
from collections.abc import Callable, Iterator
from functools import partial
from time import perf_counter

import numpy as np
from playwright.sync_api import sync_playwright
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors

import nnlab
from benchmarks.browser import slider_rate
from benchmarks.timing import RACE_HEADER, Race, header, require, row, timed
from nnlab.arrays import Floats, Ints
from nnlab.cli import warmup
from nnlab.scene.model import Scene
from nnlab.scene.view_catalogue import FIRST_LECTURE, VIEWS
from nnlab.stage.frames import StageState, answer
from nnlab.stage.workbench import Workbench
from nnlab.views.catalogue import view_named
from tests.browser.driver import Server, Tab, launch_chromium

OPENINGS = {entry.title: view_named(name).opening for name, entry in VIEWS.items() if entry.group == FIRST_LECTURE}
SCENES = OPENINGS | {
    "Voronoi cells": view_named("voronoi").opening.updated({"rule": "blend"}),
    "Bias and variance, two rules": view_named("bias_variance").opening.updated({"show.beside": "mapnn"}),
    "A stretch": view_named("nearness").opening.updated({"show.slides": "stretch"}),
}


def _first_form_seconds(scene: Scene) -> float:
    """Until Python has packed it. Each trial has a seed of its own, so that nothing comes from the cache."""
    times = []
    for seed in range(1, 7):
        stage = StageState(Workbench(scene.updated({"data.seed": seed, "show.dims": 1 + seed})))
        start = perf_counter()
        answer(stage, None)
        times.append(perf_counter() - start)
    return statistics.median(times)


def _edited_by_scikit_learn(X: Floats, y: Ints) -> Ints:
    voters = y[NearestNeighbors(n_neighbors=3, n_jobs=-1).fit(X).kneighbors(return_distance=False)]
    return np.flatnonzero((voters == y[:, None]).sum(axis=1) >= 2)


def _condensed_by_numpy(X: Floats, y: Ints) -> Ints:
    """Each kept row updates every row's nearest at once. That is far quicker than fitting a classifier again."""
    order = np.random.RandomState(0).permutation(len(y))
    nearest = np.full(len(y), np.inf)
    is_wrong = np.ones(len(y), bool)
    kept = []
    while is_wrong.any():
        for number in order:
            if is_wrong[number]:
                kept.append(number)
                distances = np.einsum("ij,ij->i", X - X[number], X - X[number])
                is_wrong = np.where(distances < nearest, y != y[number], is_wrong)
                nearest = np.minimum(distances, nearest)
    return np.sort(kept)


def _mahalanobis_by_scikit_learn(X: Floats, y: Ints) -> Ints:
    """On whitened rows, which is far quicker than its own Mahalanobis metric."""
    rows = X @ np.linalg.cholesky(np.linalg.inv(np.cov(X[::2].T)))
    return KNeighborsClassifier(n_jobs=-1).fit(rows[::2], y[::2]).predict(rows[1::2])


def _mahalanobis(X: Floats, y: Ints) -> Ints:
    return nnlab.KNNClassifier(metric="mahalanobis").fit(X[::2], y[::2]).predict(X[1::2])


RACES: list[tuple[str, Callable[..., Ints], Callable[..., Ints], str]] = [
    ("KNN under Mahalanobis", _mahalanobis, _mahalanobis_by_scikit_learn, "scikit-learn"),
    ("`edited_rows`", nnlab.edited_rows, _edited_by_scikit_learn, "scikit-learn"),
    ("`condensed_rows`", nnlab.condensed_rows, _condensed_by_numpy, "NumPy"),
]


def _library(n_rows: int) -> Iterator[object]:
    data = nnlab.make_dataset("gaussian-i-i", n_rows // 2)
    y = (data.y == "B").astype(int)
    for name, ours, peer, peer_name in RACES:
        our_seconds, our_result = timed(partial(ours, data.X, y))
        peer_seconds, peer_result = timed(partial(peer, data.X, y))
        require(np.array_equal(our_result, peer_result), name)
        yield Race(f"{name}, {n_rows:,} × 8", our_seconds, peer_seconds, peer_name, target=2)


def run() -> Iterator[object]:
    warmup.finish()
    first_forms = {name: _first_form_seconds(scene) for name, scene in SCENES.items()}
    yield header("Picture", "First form (target: 200 ms)", "All stops loaded", "Pictures a second (target: 60)")
    with sync_playwright() as playwright, Server() as server:
        tab = Tab(launch_chromium(playwright), server)
        tab.page.set_default_timeout(120_000)
        tab.open()
        for name, scene in SCENES.items():
            start = perf_counter()
            tab.open(scene).settle(all_frames=True)
            loaded = perf_counter() - start
            yield row(name, f"{1000 * first_forms[name]:.0f} ms", f"{loaded:.1f} s", f"{slider_rate(tab, scene):.1f}")
    yield RACE_HEADER
    for n_rows in (300, 20_000):
        yield from _library(n_rows)
