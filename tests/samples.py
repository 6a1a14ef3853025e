"""Seeded inputs that many tests share."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin

from nnlab.rules.catalogue import RULES
from nnlab.rules.metrics import METRICS
from nnlab.scene.model import Query, Recipe, Scene

# Under MAPNN, with 54 training and 36 held-out rows, and a query where all three classes meet.
THREE_BLOBS = Scene(
    data=Recipe(name="blobs", n_per_class=30, noise=1.05, seed=136), handling={"test_share": 0.4}, query=Query(x=0, y=0)
)
POWERS = (0, 0.5, 1.5, 2, 3)  # The kernels treat each of these in a different way.


def metric_settings(entry):
    """A metric at every power that it allows, less those at which it is another metric of the catalogue."""
    if not entry.takes_p:
        return [{"metric": entry.name}]
    named_powers = [other.fixed_p for other in METRICS.values() if other.family is entry.family]
    allowed_powers = [p for p in POWERS if p > 0 or entry.allows_zero_p]
    return [{"metric": entry.name, "p": p} for p in allowed_powers if p not in named_powers]


METRIC_SETTINGS = [settings for entry in METRICS.values() for settings in metric_settings(entry)]


def metric_id(metric):
    return "-".join(map(str, metric.values()))


every_rule = pytest.mark.parametrize("name", RULES)
every_metric = pytest.mark.parametrize("metric", METRIC_SETTINGS, ids=metric_id)
every_rule_and_metric = pytest.mark.parametrize(
    ("name", "metric"),
    [
        pytest.param(name, metric, id=f"{name}-{metric_id(metric)}")
        for name, entry in RULES.items()
        for metric in (METRIC_SETTINGS if "metric" in entry.parameters else [{}])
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


def mixed_table(n_rows=80):
    """A DataFrame with a number, a word, a category and a boolean; the same as codes; and labels."""
    random = np.random.RandomState(0)
    codes = np.column_stack([random.standard_normal(n_rows), *(random.randint(n, size=n_rows) for n in (3, 4, 2))])
    columns = {
        "size": codes[:, 0],
        "colour": np.array(["blue", "green", "red"])[codes[:, 1].astype(int)],
        "zone": pd.Categorical(10 * codes[:, 2].astype(int)),
        "ripe": codes[:, 3] > 0,
    }
    is_good = codes[:, 0] + (codes[:, 1] == 1) - (codes[:, 2] == 2) + 0.5 * random.standard_normal(n_rows) > 0
    return pd.DataFrame(columns, index=np.arange(n_rows) + 100), codes, np.where(is_good, "good", "bad")


class NearestByHand(ClassifierMixin, BaseEstimator):
    """Somebody's own rule. With an odd k and two classes, it is KNN."""

    def __init__(self, n_neighbors=5):
        self.n_neighbors = n_neighbors

    def fit(self, X, y):
        self.rows_ = np.asarray(X)
        self.classes_, self.labels_ = np.unique(y, return_inverse=True)
        return self

    def predict(self, X):
        nearest = np.argsort(((np.asarray(X)[:, None] - self.rows_) ** 2).sum(axis=2), kind="stable")
        voters = self.labels_[nearest[:, : self.n_neighbors]]
        return self.classes_[np.eye(len(self.classes_))[voters].sum(axis=1).argmax(axis=1)]


AWKWARD_LABELS = ["<b>x</b>", "$5-$9", "_low", "=1+1", "日本"]


def awkward_table():
    """A file whose labels and names mean something to HTML, Markdown, Matplotlib or a spreadsheet."""
    X, y, _ = overlapping(sizes=[12] * 5, n_features=3)
    rows = [f"{a},{b},{c},{AWKWARD_LABELS[label]}" for (a, b, c), label in zip(X, y, strict=True)]
    return "\n".join(["$a$ <i>,@b :red[x],![](x.png),class", *rows]).encode()


OWN_RULES = """
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

svm = SVC(C=10)


class Closest(ClassifierMixin, BaseEstimator):
    def __init__(self, k=5):
        self.k = k

    def fit(self, X, y):
        self.model_ = KNeighborsClassifier(self.k).fit(X, y)
        return self

    def predict(self, X):
        return self.model_.predict(X)


if __name__ == "__main__":
    raise SystemExit("This is the file's own experiment.")
"""
