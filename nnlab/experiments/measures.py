"""The Mass paper's measures of a dissimilarity: retrieval, concentration and hubness. Each row is a query in turn."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import check_array

from nnlab.arrays import Floats, Ints
from nnlab.kernels.threads import blocks, on_all_cores
from nnlab.rules import checks
from nnlab.rules.index import Index
from nnlab.rules.space import Space, array_options

Metric = dict[str, Any]
MEASURES: dict[str, Metric] = {
    "m0.5": {"metric": "mass", "p": 0.5},
    "m2": {"metric": "mass", "p": 2},
    "ℓ0.5": {"metric": "minkowski", "p": 0.5},
    "ℓ2": {"metric": "euclidean"},
    "cosine": {"metric": "cosine"},
}


def _measured(
    X: ArrayLike, metric: str = "euclidean", p: float = 2, nominal: Sequence[int] | None = None
) -> tuple[Space, Floats]:
    rows = check_array(X, ensure_min_samples=2, **array_options(nominal))
    space = Space(rows, metric, p, nominal)
    return space, space.features(rows)


def nearest_others(X: ArrayLike, k: int = 10, *, rows: ArrayLike | None = None, **metric: Any) -> Ints:
    """For each row, or each of ``rows``, the k nearest other rows. Takes ``metric``, ``p`` and ``nominal``."""
    space, features = _measured(X, **metric)
    checks.whole("k", k, 1, len(features) - 1)
    points, everyone = space.coordinates(features), np.arange(len(features))
    index, queries = Index(space.metric, points, everyone), everyone if rows is None else everyone[np.asarray(rows)]

    def search(block: slice) -> Ints:
        found = index.nearest(points[queries[block]], k + 1).rows
        itself_last = np.argsort(found == queries[block, None], axis=1, kind="stable")
        return np.take_along_axis(found, itself_last[:, :k], axis=1)

    return np.concatenate(on_all_cores(search, blocks(len(queries), 32 * k + 8 * points.shape[1], points.size)))


def precision_at(X: ArrayLike, y: ArrayLike, k: int = 10, *, rows: ArrayLike | None = None, **metric: Any) -> Floats:
    """P@k for each row: the share of its k nearest other rows that have its class."""
    labels = np.asarray(y)
    own = labels if rows is None else labels[np.asarray(rows)]
    return (labels[nearest_others(X, k, rows=rows, **metric)] == own[:, None]).mean(axis=1)


def k_occurrences(X: ArrayLike, k: int = 5, **metric: Any) -> Ints:
    """O_k for each row: how often it is among another row's k nearest."""
    neighbors = nearest_others(X, k, **metric)
    return np.bincount(neighbors.ravel(), minlength=len(neighbors))


def relative_contrast(X: ArrayLike, **metric: Any) -> Floats:
    """(farthest − nearest)/nearest among the other rows, for each row. NaN where the nearest is at distance 0."""
    space, features = _measured(X, **metric)
    columns = space.columns(features.T)

    def contrast(block: slice) -> Floats:
        distances = space.distances(features[block], columns)
        distances[np.arange(len(distances)), np.arange(block.start, block.stop)] = np.nan
        nearest, farthest = np.fmin.reduce(distances, axis=1), np.fmax.reduce(distances, axis=1)
        return (farthest - nearest) / np.where(nearest > 0, nearest, np.nan)

    return np.concatenate(on_all_cores(contrast, blocks(len(features), 8 * len(features))))


def random_cloud(distribution: str, dims: int, n_points: int = 1000, seed: int = 0) -> Floats:
    """Uniform or normal points, scaled to the unit range. A smaller ``dims`` gives the first features of a larger."""
    random = np.random.RandomState(seed)
    is_normal = checks.one_of("distribution", distribution, ("uniform", "normal")) == "normal"
    X = (random.standard_normal if is_normal else random.random_sample)((checks.whole("dims", dims, 1), n_points)).T
    return (X - X.min(axis=0)) / np.ptp(X, axis=0)
