"""The steps of the first compile. Each uses some of the kernels once, on a small example."""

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


def _tiles() -> None:
    nnlab.decision_map(nnlab.KNNClassifier().fit(X, Y), LIMITS, LIMITS, shape=(128, 128))


def _search() -> None:
    nnlab.KNNClassifier().fit(X, Y).explain(X[0])
    nnlab.dissimilarity(X, X)
    mixture(layout=0).log_densities(X)  # For the Bayes error.


def _averages() -> None:
    nnlab.MAPNNClassifier().fit(X, Y).explain(X[0])
    _compile_depths()


def _compile_depths() -> None:
    """Only a map calls this kernel, and a map would compile again what the other process is compiling."""
    from nnlab.kernels.pseudo import depths
    from nnlab.kernels.tiles import Lanes

    int32s = np.empty(0, np.int32)
    int64s = np.empty(0, np.int64)
    table = np.empty((0, 2))
    depths(2.0, table, table, np.empty(0), Lanes(int32s, int32s, int64s, int64s, int32s), table)


def _votes() -> None:
    nnlab.LMPNNClassifier().fit(X, Y).explain(X[0])
    nnlab.WKNNClassifier().fit(X, Y).explain(X[0])


def _tests() -> None:
    nnlab.IBTClassifier().fit(X, Y).explain(X[0])
    nnlab.IBTClassifier(neighbors="all").fit(X, Y).bound_around(X, radii=np.ones(len(X)))


def _spheres() -> None:
    nnlab.decision_map(nnlab.BlendClassifier().fit(X, Y), LIMITS, LIMITS)
    nnlab.decision_maps(nnlab.BlendClassifier().fit(X, Y), "lam", [0, 0.2, 0.5, 1], LIMITS, LIMITS, shape=(32, 32))
    nnlab.sweep_lambda(X, Y, folds=2)
    nnlab.sweep_k(X, Y, rules=["knn", "pnn"], ks=[1], folds=2)


def _tree() -> None:
    rows = np.vstack([MANY_X, MANY_X + 1])
    nnlab.HypersphereClassifier().fit(rows, np.tile(MANY_Y, 2)).predict(MANY_X)


def _products() -> None:
    """Rows of many features are searched by a matrix product."""
    wide_rows = np.tile(MANY_X, 8)
    nnlab.KNNClassifier().fit(wide_rows, MANY_Y).predict(wide_rows[: len(X)])


def _mass() -> None:
    nnlab.dissimilarity(MANY_X, X, "mass")
    nnlab.decision_map(nnlab.KNNClassifier(metric="mass").fit(X, Y), LIMITS, LIMITS, shape=(64, 64))


def _cells() -> None:
    pixels = np.linspace(*LIMITS)
    nnlab.decision_map(nnlab.WKNNClassifier().fit(X, Y), LIMITS, LIMITS, shape=(128, 128))
    owners(nnlab.KNNClassifier().fit(X, Y), pixels, pixels, FLAT)


def _thinning() -> None:
    nnlab.condensed_rows(X, Y, metric="mahalanobis")


STEPS = {
    "tiles": _tiles,
    "search": _search,
    "averages": _averages,
    "votes": _votes,
    "tests": _tests,
    "spheres": _spheres,
    "tree": _tree,
    "products": _products,
    "mass": _mass,
    "cells": _cells,
    "thinning": _thinning,
}
