"""The steps of the first compile. Each uses some of the kernels once, on a small example."""

from collections.abc import Callable
from functools import partial

import numpy as np

import nnlab
from nnlab.data.mixtures import mixture
from nnlab.rules.maps import FLAT
from nnlab.rules.neighbor_maps import owners

MANY_X = np.random.RandomState(0).standard_normal((2400, 2))  # Enough for the searches that large data takes.
MANY_Y = np.arange(len(MANY_X)) % 2
X = MANY_X[:40]
Y = MANY_Y[:40]
LIMITS = (-1, 1)


def _tiles(metric: str) -> None:
    nnlab.decision_map(nnlab.KNNClassifier(metric=metric).fit(X, Y), LIMITS, LIMITS, shape=(128, 128))


def _search(metric: str) -> None:
    nnlab.KNNClassifier(metric=metric).fit(X, Y).explain(X[0])
    nnlab.dissimilarity(X, X, metric)
    mixture(layout=0).log_densities(X)  # For the Bayes error.


def _averages(metric: str) -> None:
    nnlab.MAPNNClassifier(metric=metric).fit(X, Y).explain(X[0])
    _compile_depths()


def _compile_depths() -> None:
    """Only a map calls this kernel, and a map would compile again what the other process is compiling."""
    from nnlab.kernels.pseudo import depths
    from nnlab.kernels.tiles import Lanes

    int32s = np.empty(0, np.int32)
    int64s = np.empty(0, np.int64)
    table = np.empty((0, 2))
    depths(2.0, table, table, np.empty(0), Lanes(int32s, int32s, int64s, int64s, int32s), table)


def _votes(metric: str) -> None:
    nnlab.LMPNNClassifier(metric=metric).fit(X, Y).explain(X[0])
    nnlab.HarmonicLMClassifier(metric=metric).fit(X, Y).explain(X[0])
    nnlab.WKNNClassifier(metric=metric).fit(X, Y).explain(X[0])


def _tests(metric: str) -> None:
    nnlab.IBTClassifier(metric=metric).fit(X, Y).explain(X[0])
    nnlab.IBTClassifier(test="t", metric=metric).fit(X, Y).explain(X[0])
    nnlab.IBTClassifier(neighbors="all", metric=metric).fit(X, Y).bound_around(X, radii=np.ones(len(X)))


def _spheres(metric: str) -> None:
    blend = nnlab.BlendClassifier(metric=metric).fit(X, Y)
    nnlab.decision_map(blend, LIMITS, LIMITS)
    nnlab.decision_maps(blend, "lam", [0, 0.2, 0.5, 1], LIMITS, LIMITS, shape=(32, 32))
    nnlab.sweep_lambda(X, Y, folds=2, metric=metric)
    nnlab.sweep_k(X, Y, rules=["knn", "pnn"], ks=[1], folds=2, metric=metric)


def _tree(metric: str) -> None:
    rows = np.vstack([MANY_X, MANY_X + 1])
    nnlab.HypersphereClassifier(metric=metric).fit(rows, np.tile(MANY_Y, 2)).predict(MANY_X)


def _products(metric: str) -> None:
    """Rows of many features are searched by a matrix product."""
    wide_rows = np.tile(MANY_X, 8)
    rule = nnlab.KNNClassifier(metric=metric).fit(wide_rows, MANY_Y)
    rule.score_table(wide_rows[: len(X)])  # ``predict`` would leave each core too few queries for a product.


def _mass() -> None:
    nnlab.dissimilarity(MANY_X, X, "mass")
    nnlab.decision_map(nnlab.KNNClassifier(metric="mass").fit(X, Y), LIMITS, LIMITS, shape=(64, 64))


def _cells(metric: str) -> None:
    pixels = np.linspace(*LIMITS)
    nnlab.decision_map(nnlab.WKNNClassifier(metric=metric).fit(X, Y), LIMITS, LIMITS, shape=(128, 128))
    owners(nnlab.KNNClassifier(metric=metric).fit(X, Y), pixels, pixels, FLAT)


def _thinning(metric: str) -> None:
    nnlab.condensed_rows(X, Y, metric=metric)
    nnlab.condensed_rows(X, Y, metric="mahalanobis")


_WITH_A_METRIC = {
    "tiles": _tiles,
    "search": _search,
    "averages": _averages,
    "votes": _votes,
    "tests": _tests,
    "spheres": _spheres,
    "tree": _tree,
    "products": _products,
    "cells": _cells,
    "thinning": _thinning,
}
# Euclid has kernels of its own. Cosine compiles those that all other metrics share.
STEPS: dict[str, Callable[[], None]] = {
    **{name: partial(step, "euclidean") for name, step in _WITH_A_METRIC.items()},
    **{f"{name}-any": partial(step, "cosine") for name, step in _WITH_A_METRIC.items()},
    "mass": _mass,
}
