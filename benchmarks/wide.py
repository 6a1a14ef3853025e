"""The library across sizes and kinds of data: KNN against scikit-learn, then the longest waits of all rules."""

import itertools
import tracemalloc
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn.neighbors import KNeighborsClassifier

import nnlab
from benchmarks.timing import header, ms, row, timed
from nnlab.arrays import Floats, Ints
from nnlab.rules.catalogue import RULES

KINDS = ("clustered", "uniform", "tied")
SHAPES = [(50, 2), (50, 100), (1000, 2), (1000, 12), (1000, 1000), (20_000, 3), (20_000, 6), (20_000, 12),
          (20_000, 100), (200_000, 2), (200_000, 5), (200_000, 9), (200_000, 14), (200_000, 40)]  # fmt: skip
METRICS = [{"metric": name} for name in ("euclidean", "manhattan", "cosine", "mass")] + [
    {"metric": "minkowski", "p": 3}
]


def sample(kind: str, n_rows: int, n_features: int, n_classes: int, n_queries: int) -> tuple[Floats, Ints, Floats]:
    random, total = np.random.RandomState(n_rows + n_features), n_rows + n_queries
    y, shape = np.arange(total) % n_classes, (total, n_features)
    if kind == "clustered":
        X = (
            random.standard_normal(shape)
            + 2 * random.standard_normal((n_classes * 5, n_features))[np.arange(total) % (n_classes * 5)]
        )
    else:
        X = random.random_sample(shape) if kind == "uniform" else random.randint(3, size=shape).astype(float)
    return X[:n_rows], y[:n_rows], X[n_rows:]


def _fit_predict(model: Any, X: Floats, y: Ints, Q: Floats) -> Any:
    return model.fit(X, y).predict(Q)


def _against_scikit_learn() -> Iterator[str]:
    found = []
    for (n_rows, n_features), (kind, k, n_classes) in itertools.product(
        SHAPES, zip(KINDS * 2, (1, 10, 10, 100, 100, 1), (2, 10, 2, 100, 2, 10), strict=True)
    ):
        X, y, Q = sample(kind, n_rows, n_features, min(n_classes, n_rows // 5), min(n_rows, 1000))
        k = min(k, n_rows // 2)
        ours, peer = (
            timed(partial(_fit_predict, model, X, y, Q), 0.1)[0]
            for model in (nnlab.KNNClassifier(k), KNeighborsClassifier(k, n_jobs=-1 if n_rows > 1000 else 1))
        )
        found.append((peer / ours, f"{n_rows:,} × {n_features}, {kind}, k = {k}", ours))
    yield (
        f"\nKNN fit and predict on {len(found)} inputs: the median ratio is "
        f"{np.median([own[0] for own in found]):.1f}×. The worst:"
    )
    yield header("Input", "Ours", "Ratio to scikit-learn")
    yield from (row(name, ms(ours), f"{ratio:.1f}×") for ratio, name, ours in sorted(found)[:6])


def _waits(kind: str, n_rows: int, n_features: int, n_classes: int, k: int) -> Iterator[str]:
    (X, y, Q), found = sample(kind, n_rows, n_features, n_classes, 500), []
    for (name, entry), metric in itertools.product(RULES.items(), METRICS):
        if "metric" not in entry.parameters and metric is not METRICS[0]:
            continue
        rule = entry.build(
            **{key: value for key, value in (metric | {"n_neighbors": k}).items() if key in entry.parameters}
        )
        work: dict[str, Any] = {
            "fit": partial(rule.fit, X, y),
            "predict 500": partial(rule.predict, Q),
            "explain": partial(rule.explain, Q[0]),
        }
        if n_features == 2:
            xlim, ylim = zip(X.min(axis=0), X.max(axis=0), strict=True)
            work["map 256²"] = partial(nnlab.decision_map, rule, xlim, ylim, (256, 256))
        found += [(timed(own, 0)[0], f"{name}, {metric['metric']}: {what}") for what, own in work.items()]
    longest = "; ".join(f"{name} {ms(seconds)}" for seconds, name in sorted(found)[:-4:-1])
    yield row(
        f"{n_rows:,} × {n_features}, {kind}, {n_classes} classes, k = {k}",
        ms(float(np.median([own[0] for own in found]))),
        longest,
    )


def _growth() -> Iterator[str]:
    yield header("Fit, predict 1,000 and map, in 2-D", "20,000 rows", "200,000 rows")
    for name in ("knn", "mapnn", "blend"):
        cells = []
        for n_rows in (20_000, 200_000):
            X, y, Q = sample("clustered", n_rows, 2, 3, 1000)

            def work(name: str = name, X: Floats = X, y: Ints = y, Q: Floats = Q) -> None:
                _fit_predict(rule := RULES[name].build(), X, y, Q)
                nnlab.decision_map(rule, *zip(X.min(axis=0), X.max(axis=0), strict=True))

            seconds = timed(work)[0]
            tracemalloc.start()
            work()
            cells.append(f"{ms(seconds)}, {tracemalloc.get_traced_memory()[1] / 2**20:.0f} MB")
            tracemalloc.stop()
        yield row(RULES[name].short, *cells)


def run() -> Iterator[str]:
    yield from _against_scikit_learn()
    yield header("Every rule × metric on", "Median wait", "Longest waits")
    for case in [
        ("uniform", 50, 2, 2, 1),
        ("clustered", 2000, 2, 5, 15),
        ("tied", 5000, 2, 3, 5),
        ("clustered", 3000, 20, 100, 5),
        ("uniform", 2000, 8, 2, 100),
        ("clustered", 400, 1000, 4, 5),
    ]:
        yield from _waits(*case)
    yield from _growth()
