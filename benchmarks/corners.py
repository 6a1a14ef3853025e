"""The library's slow corners, against peers and against the first release. It takes about fifteen minutes."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import faiss
import numpy as np
from pykdtree.kdtree import KDTree
from scipy.spatial.distance import cdist

import nnlab
from benchmarks import first_release
from benchmarks.library import classes, vote
from benchmarks.timing import RACE_HEADER, Race, header, ms, require, row, timed
from nnlab.arrays import Ints

THEN = "the first release"
MAPS = [
    ("MAPNN map, k = 20", nnlab.MAPNNClassifier(20), 2),
    ("MAPNN map, k = 7, Minkowski p = 3", nnlab.MAPNNClassifier(7, p=3), 2),
    ("IDC map", nnlab.IDCClassifier(), 2),
    ("IBT map on all points", nnlab.IBTClassifier(neighbors="all"), 0.25),
]


def _maps() -> Iterator[Race]:
    X, y = classes(1000, 2)
    xlim, ylim = zip(X.min(axis=0), X.max(axis=0), strict=True)
    pixels = np.stack(np.meshgrid(np.linspace(*xlim, 512), np.linspace(*ylim, 512)), axis=-1).reshape(-1, 2)
    peer, _ = timed(lambda: vote(y[KDTree(X).query(pixels, k=7)[1]]))
    for name, rule, target in MAPS:
        ours, drawn = timed(partial(lambda own: nnlab.decision_map(own.fit(X, y), xlim, ylim), rule))
        require((drawn.winner.ravel()[::101] == rule.predict(pixels[::101])).all(), name)
        yield Race(name, ours, peer, "pykdtree KNN", target)


def _predict(n_rows: int, n_queries: int, n_features: int) -> Race:
    """In few dimensions against the faster of two trees, and in many against faiss, which rounds to float32."""
    from sklearnex.neighbors import KNeighborsClassifier

    (X, y), (Q, _) = classes(n_rows, n_features), classes(n_queries, n_features, seed=1)

    def flat() -> Ints:
        index = faiss.IndexFlatL2(n_features)
        index.add(X.astype(np.float32))
        return vote(y[index.search(Q.astype(np.float32), 10)[1]])

    peers: dict[str, Callable[[], Any]] = {"faiss flat": flat}
    if n_features < 10:
        peers = {
            "pykdtree": lambda: vote(y[KDTree(X).query(Q, k=10)[1]]),
            "scikit-learn-intelex": lambda: KNeighborsClassifier(10).fit(X, y).predict(Q),
        }
    rule = nnlab.KNNClassifier(10)
    ours, predicted = timed(lambda: rule.fit(X, y).predict(Q))
    scores = np.sort(rule.class_scores(Q))
    results = {name: timed(work) for name, work in peers.items()}
    name = min(results, key=lambda name: results[name][0])
    seconds, theirs = results[name]
    require((predicted == theirs)[scores[:, 0] < scores[:, 1]].mean() > 0.999, name)
    time.sleep(0.2)
    return Race(f"KNN predict, {n_rows:,} × {n_queries:,}, {n_features}-D", ours, seconds, name, 2)


def _mass() -> Race:
    (X, _), (Q, _) = classes(2000, 32), classes(300, 32, seed=1)
    ours, _ = timed(lambda: nnlab.dissimilarity(Q, X, "mass", 2))
    peer, _ = timed(lambda: cdist(Q, X, "minkowski", p=2))
    return Race("m_p matrix, p = 2, 300 × 2,000, 32-D", ours, peer, "`cdist` Minkowski", 3)


def _leave_one_out() -> Iterator[str]:
    yield header("Leave-one-out, 8-D", "300 rows", "3,000 rows", "As long (target: at most 15×)")
    for rule in ("knn", "hc"):
        few, many = (timed(partial(nnlab.compare, *classes(n, 8), [rule], protocol="loo"))[0] for n in (300, 3000))
        yield row(rule.upper(), ms(few), ms(many), f"{many / few:.1f}×, {'met' if many <= 15 * few else '**missed**'}")


def against_first_release(with_reproduction: bool) -> Iterator[Race]:
    with first_release.its_code() as old_code:

        def race(name: str, work: str, target: float, **environment: str) -> Race:
            ours, theirs = (
                first_release.seconds_for(work, code, **environment) for code in (first_release.ROOT, old_code)
            )
            return Race(name, ours, theirs, THEN, target)

        yield race("All 101 maps of a λ sweep", "lambda", 10)
        yield race("All KNN maps for k = 1 … 20", "knn", 4)
        yield race("All MAPNN maps for k = 1 … 20", "mapnn", 4)
        with tempfile.TemporaryDirectory() as empty:
            yield race("The first `predict`, with nothing compiled", "first predict", 3, NUMBA_CACHE_DIR=empty)
        if with_reproduction:
            yield race("`nnlab reproduce ibt`", "reproduce ibt", 8)


def quick_races() -> Iterator[object]:
    yield from _leave_one_out()
    yield RACE_HEADER
    yield from _maps()
    yield _mass()
    yield _predict(100_000, 20_000, 3)
    yield _predict(20_000, 2000, 128)
    yield _predict(20_000, 2000, 784)


def run() -> Iterator[object]:
    yield from quick_races()
    yield from against_first_release(with_reproduction="NNLAB_DATA" in os.environ)
