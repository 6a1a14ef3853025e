"""The library against its peers. Times include fitting, all sides may use every core, and results are compared."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import faiss
import numpy as np
import pandas as pd
from joblib.externals.loky import get_reusable_executor
from pykdtree.kdtree import KDTree
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

import nnlab
from benchmarks.timing import RACE_HEADER, Race, require, timed
from nnlab.arrays import Floats, Ints
from nnlab.experiments.splits import Protocol
from nnlab.rules.catalogue import RULES
from tests import naive


def classes(n_rows: int, n_features: int, seed: int = 0) -> tuple[Floats, Ints]:
    """Three overlapping Gaussian classes."""
    X, y = np.random.RandomState(seed).standard_normal((n_rows, n_features)), np.arange(n_rows) % 3
    X[:, :2] += np.array([[0, 0], [2, 0], [1, 1.7]])[y]
    return X, y


def vote(labels: Ints) -> Ints:
    return np.stack([(labels == c).sum(axis=1) for c in range(3)]).argmax(axis=0)


def _sphere_map(name: str, X: Floats, y: Ints, pixels: Floats) -> Ints:
    r = np.where(y[:, None] == y, np.inf, cdist(X, X)).min(axis=1)
    corrected = {
        "ann": lambda s: s / r,
        "hc": lambda s: s - r,
        "blend": lambda s: s * (0.8 / (r + 0.2**0.5) + 0.2) - 0.2 * r,
    }[name]
    return np.concatenate([y[corrected(cdist(block, X)).argmin(axis=1)] for block in np.split(pixels, 64)])


def _maps(n_rows: int, targets: dict[str, float]) -> Iterator[Race]:
    X, y = classes(n_rows, 2)
    xlim, ylim = zip(X.min(axis=0), X.max(axis=0), strict=True)
    pixels = np.stack(np.meshgrid(np.linspace(*xlim, 512), np.linspace(*ylim, 512)), axis=-1).reshape(-1, 2)
    by_tree, votes = timed(lambda: vote(y[KDTree(X).query(pixels, k=7)[1]]))

    def draw(name: str, settings: dict[str, int]) -> Any:
        return nnlab.decision_map(RULES[name].build(**settings).fit(X, y), xlim, ylim)

    for name, target in targets.items():
        settings = {"n_neighbors": 7} if "n_neighbors" in RULES[name].parameters else {}
        ours, drawn = timed(partial(draw, name, settings))
        winner, untied, sample = drawn.winner.ravel(), ~drawn.tied.ravel(), pixels[::1009]
        require(
            (winner[::1009] == naive.predict(naive.scores(name, sample, X, y, **settings), sample, X, y)).all(), name
        )
        peer, theirs = (by_tree, votes) if settings else timed(partial(_sphere_map, name, X, y, pixels))
        require((settings and name != "knn") or (winner == theirs)[untied].all(), f"{name} map")
        yield Race(
            f"{RULES[name].short} map, {n_rows:,} points", ours, peer, "pykdtree KNN" if settings else "`cdist`", target
        )


def _predict(n_rows: int, n_features: int, targets: dict[str, float]) -> Iterator[Race]:
    (X, y), (Q, _) = classes(n_rows, n_features), classes(n_rows, n_features, seed=1)

    def flat() -> Ints:
        index = faiss.IndexFlatL2(n_features)
        index.add(X.astype(np.float32))
        return vote(y[index.search(Q.astype(np.float32), 10)[1]])

    def scikit(algorithm: str) -> Ints:
        return KNeighborsClassifier(10, algorithm=algorithm, n_jobs=-1).fit(X, y).predict(Q)

    ours, predicted = timed(lambda: nnlab.KNNClassifier(10).fit(X, y).predict(Q))
    scores = np.sort(nnlab.KNNClassifier(10).fit(X, y).class_scores(Q))
    best = min((timed(partial(scikit, algorithm)) for algorithm in ("auto", "brute")), key=lambda found: found[0])
    for name, (peer, theirs) in {"scikit-learn": best, "faiss flat": timed(flat)}.items():
        same = (predicted == theirs)[scores[:, 0] < scores[:, 1]].mean()
        require(same == 1 or (name == "faiss flat" and same > 0.999), name)  # faiss rounds to float32.
        yield Race(f"KNN predict, {n_rows:,} × {n_rows:,}, {n_features}-D", ours, peer, name, targets[name])


def _sweep() -> Iterator[Race | str]:
    if not (folder := os.environ.get("NNLAB_DATA")):
        yield "| Sweep on Vehicle: skipped, as NNLAB_DATA is not set | | | | |"
        return
    data = nnlab.read_table(Path(folder) / "uci" / "vehicle.csv")
    labels = pd.factorize(data.y)[0]
    folds = [Protocol().split(labels, fold) for fold in range(10)]
    ours, table = timed(lambda: nnlab.sweep_k(data.X, data.y))
    pipeline, grid = (
        make_pipeline(MinMaxScaler(), KNeighborsClassifier()),
        {"kneighborsclassifier__n_neighbors": range(1, 21)},
    )
    found = [
        timed(partial(GridSearchCV(pipeline, grid, cv=folds, n_jobs=n, refit=False).fit, data.X, labels), 2)
        for n in (1, -1)
    ]
    get_reusable_executor().shutdown()
    # Larger k differ by how ties of votes are broken.
    scores = [found[0][1].cv_results_[f"split{fold}_test_score"][0] for fold in range(len(folds))]
    accuracy = np.average(scores, weights=[len(test) for _, test in folds])
    require(np.isclose(1 - accuracy, table.error[0]), "the sweep")
    yield Race(
        "Six rules × k = 1 … 20 × 10 folds, Vehicle",
        ours,
        min(seconds for seconds, _ in found),
        "`GridSearchCV`, KNN alone",
        20,
    )


def _mass(p: float) -> Race:
    (X, _), (Q, _) = classes(2000, 32), classes(2000, 32, seed=1)
    ours, matrix = timed(lambda: nnlab.dissimilarity(Q, X, "mass", p))
    require(np.allclose(matrix[0], naive.dissimilarities(Q[0], X, X, "mass", p)), "m_p")
    return Race(
        f"m_p matrix, p = {p}, 2,000 × 2,000, 32-D",
        ours,
        timed(lambda: cdist(Q, X, "minkowski", p=p))[0],
        "`cdist` Minkowski",
        2,
    )


def _rank_sums() -> Race:
    (X, y), (Q, _) = classes(1000, 8), classes(1000, 8, seed=1)

    def scipy() -> Ints:
        distances, options = (
            cdist(Q, X),
            {"alternative": "less", "method": "asymptotic", "use_continuity": False, "axis": 1},
        )
        return np.argmin(
            [stats.mannwhitneyu(distances[:, y == c], distances[:, y != c], **options).pvalue for c in range(3)], axis=0
        )

    (ours, predicted), (peer, theirs) = (
        timed(lambda: nnlab.IBTClassifier(neighbors="all").fit(X, y).predict(Q)),
        timed(scipy),
    )
    require((predicted == theirs).all(), "IBT-U")
    return Race("IBT-U predict, 1,000 × 1,000, 8-D", ours, peer, "`mannwhitneyu`", 5)


def run() -> Iterator[object]:
    yield RACE_HEADER
    yield from _maps(
        1000,
        {"knn": 15, "wknn": 2, "pnn": 2}
        | dict.fromkeys(["lmknn", "lmpnn", "mapnn"], 6)
        | dict.fromkeys(["ann", "hc", "blend"], 300),
    )
    yield from _maps(10_000, {"knn": 4})
    yield from _predict(10_000, 8, {"scikit-learn": 2, "faiss flat": 2})
    yield from _predict(5000, 64, {"scikit-learn": 2, "faiss flat": 1})
    yield from _sweep()
    yield from map(_mass, (0.5, 2))
    yield _rank_sums()
