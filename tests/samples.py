"""Seeded inputs that many tests share."""

import numpy as np
import pytest

from nnlab.rules.catalogue import RULES

METRICS = [
    {"metric": "euclidean"},
    {"metric": "manhattan"},
    {"metric": "minkowski", "p": 0.5},
    {"metric": "minkowski", "p": 3},
    {"metric": "cosine"},
    {"metric": "mass", "p": 2},
    {"metric": "mass", "p": 0.5},
    {"metric": "mass", "p": 0},
    {"metric": "mass", "p": 1.5},
]


def metric_id(metric):
    return "-".join(map(str, metric.values()))


every_rule = pytest.mark.parametrize("name", RULES)
every_metric = pytest.mark.parametrize("metric", METRICS, ids=metric_id)
every_rule_and_metric = pytest.mark.parametrize(
    ("name", "metric"),
    [
        pytest.param(name, metric, id=f"{name}-{metric_id(metric)}")
        for name, entry in RULES.items()
        for metric in (METRICS if "metric" in entry.parameters else [{}])
    ],
)


def build(name, k=None, **settings):
    if k is not None and "n_neighbors" in RULES[name].parameters:
        settings["n_neighbors"] = k
    return RULES[name].build(**settings)


def overlapping(seed=0, sizes=(25, 18, 12), n_features=2, n_queries=40):
    """Shuffled Gaussian classes, and queries among them."""
    random = np.random.RandomState(seed)
    y = random.permutation(np.repeat(np.arange(len(sizes)), sizes))
    X = random.standard_normal((len(y), n_features)) + random.standard_normal((len(sizes), n_features))[y]
    return X, y, 1.5 * random.standard_normal((n_queries, n_features))


def lattice(seed=0, n_rows=60, n_features=2, side=5, n_queries=40):
    """Whole numbers, so that points coincide and distances tie exactly."""
    random = np.random.RandomState(seed)
    X, Q = (random.randint(side, size=(n, n_features)).astype(float) for n in (n_rows, n_queries))
    return X, random.permutation(np.arange(n_rows) % 3), Q


AWKWARD_LABELS = ["<b>x</b>", "$5-$9", "_low", "=1+1", "日本"]


def awkward_table():
    """A file whose labels and names mean something to HTML, Markdown, Matplotlib or a spreadsheet."""
    X, y, _ = overlapping(sizes=[12] * 5, n_features=3)
    rows = [f"{a},{b},{c},{AWKWARD_LABELS[label]}" for (a, b, c), label in zip(X, y, strict=True)]
    return "\n".join(["$a$ <i>,@b :red[x],![](x.png),class", *rows]).encode()
