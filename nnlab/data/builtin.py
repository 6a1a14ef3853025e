"""``make_dataset``: generated and bundled data sets, and the ways to make any data set harder."""

import itertools
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.random import RandomState

from nnlab import checks
from nnlab.arrays import Floats, Ints
from nnlab.data import shapes
from nnlab.data.catalogue import DATASETS
from nnlab.data.dataset import Dataset
from nnlab.data.gaussians import gaussians
from nnlab.errors import InputError


def class_name(number: int) -> str:
    """A … Z, then AA, AB …"""
    return (class_name(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)


def class_sizes(largest: Ints, imbalance: float) -> Ints:
    """Sizes that fall geometrically, so that the last class is ``imbalance`` times smaller than it would be."""
    return np.maximum(np.rint(largest / imbalance ** np.linspace(0, 1, len(largest))), 1).astype(int)


def _generated(name: str, size: int, imbalance: float, random: RandomState, options: dict[str, Any]) -> Dataset:
    if "dims" in options:
        if options["dims"] not in (2, 8):
            raise InputError(f"dims must be 2 or 8, not {options['dims']!r}.")
        model = gaussians(name, options["dims"], checks.number("delta", options.get("delta", 1), 0))
        parts = model.sample(class_sizes(np.full(len(model.means), size), imbalance), random)
        X, names = np.vstack(parts), [f"x{feature + 1}" for feature in model.features]
    else:
        n_classes = checks.whole("The number of classes", options.get("n_classes", options.get("arms", 2)), 2)
        turns = [checks.number("turns", options["turns"], 0)] if "turns" in options else []
        parts = getattr(shapes, name)(class_sizes(np.full(n_classes, size), imbalance), random, *turns)
        X, names = np.vstack(parts), ["x1", "x2"]
        X += checks.number("noise", options["noise"], 0) * random.standard_normal(X.shape)
    y = np.repeat([class_name(c) for c in range(len(parts))], [len(part) for part in parts])
    return Dataset(X, y, names, DATASETS[name].title, scale="none")


def _balance() -> Dataset:
    X = np.array(list(itertools.product(range(1, 6), repeat=4)), dtype=float)
    y = np.array(["R", "B", "L"])[np.sign(X[:, 0] * X[:, 1] - X[:, 2] * X[:, 3]).astype(int) + 1]
    return Dataset(X, y, ["left weight", "left distance", "right weight", "right distance"], "Balance", scale="none")


def _bundled(name: str) -> Dataset:
    from sklearn import datasets  # Slow to import, and most sessions never need it.

    found = getattr(datasets, f"load_{name.replace('-', '_')}")()
    y = np.array(found.target_names).astype(str)[found.target]
    return Dataset(np.array(found.data, dtype=float), y, [str(f) for f in found.feature_names], DATASETS[name].title)


def _resized(data: Dataset, size: int | None, imbalance: float, random: RandomState) -> Dataset:
    """A random part of each class. A fixed table cannot grow: copies would leak into the test rows."""
    labels = data.coded_labels[0]
    counts = class_sizes(np.minimum(np.bincount(labels), size or len(labels)), imbalance)
    rows = np.sort(np.concatenate([random.permutation(np.flatnonzero(labels == c))[:n] for c, n in enumerate(counts)]))
    return replace(data, X=data.X[rows], y=data.y[rows])


def disturb(
    data: Dataset, *, seed: int = 0, label_noise: float = 0, outliers: float = 0, noise_features: int = 0
) -> Dataset:
    """A harder copy. Each option has its own random stream, so raising one only adds to what was there."""
    X, y, names = data.X.copy(), data.y.copy(), list(data.feature_names)
    streams = [RandomState([seed, stream]) for stream in (1, 2, 3)]
    ordered = [
        column for column in range(X.shape[1]) if column not in data.categories and not np.isnan(X[:, column]).all()
    ]
    if count := round(checks.number("label_noise", label_noise, 0, 1) * len(y)):
        classes, labels = np.unique(y, return_inverse=True)
        rows, shifts = streams[0].permutation(len(y))[:count], streams[0].randint(1, len(classes), len(y), np.int32)
        y[rows] = classes[(labels[rows] + shifts[rows]) % len(classes)]
    if count := round(checks.number("outliers", outliers, 0, 1) * len(y)):
        low, high = np.nanmin(X[:, ordered], axis=0), np.nanmax(X[:, ordered], axis=0)
        rows = streams[1].permutation(len(y))[:count]
        X[rows[:, None], ordered] = low + (high - low) * streams[1].uniform(-0.15, 1.15, (count, len(ordered)))
    if count := checks.whole("noise_features", noise_features, 0):
        spread = np.nanstd(data.X[:, ordered], axis=0).mean() if ordered else 1.0
        noise: Floats = spread * streams[2].standard_normal((count, len(y))).T
        X, names = np.hstack([X, noise]), names + [f"noise {number + 1}" for number in range(count)]
    queries = np.pad(data.queries, [(0, 0), (0, noise_features)], constant_values=np.nan)
    return replace(data, X=X, y=y, feature_names=names, queries=queries)


def make_dataset(
    name: str,
    n_per_class: int | None = None,
    *,
    seed: int = 0,
    imbalance: float = 1,
    label_noise: float = 0,
    outliers: float = 0,
    noise_features: int = 0,
    **options: Any,
) -> Dataset:
    """A built-in data set. The same seed gives the same points for ever.

    ``imbalance`` is the ratio of the first class's size to the last's. ``label_noise`` is the share of rows
    given another label, and ``outliers`` the share thrown anywhere in and around the data. Other options depend on
    the set: ``noise``, ``n_classes``, ``turns``, ``arms``, ``dims`` and ``delta``.

    >>> make_dataset("gaussian-i", n_per_class=100, dims=2).X.shape
    (400, 2)
    """
    builtin = DATASETS[checks.one_of("The data set", name, DATASETS)]
    if unknown := options.keys() - builtin.options.keys():
        raise InputError(f"{name} has no option {min(unknown)!r}. Its own are: {', '.join(builtin.options) or 'none'}.")
    random = RandomState(checks.whole("seed", seed, 0, 2**32 - 1))
    size = builtin.n_per_class if n_per_class is None else checks.whole("n_per_class", n_per_class, 1)
    imbalance = checks.number("imbalance", imbalance, 1)
    if builtin.n_per_class and size:
        data = _generated(name, size, imbalance, random, builtin.options | options)
    else:
        data = _resized(_balance() if name == "balance" else _bundled(name), size, imbalance, random)
    return disturb(data, seed=seed, label_noise=label_noise, outliers=outliers, noise_features=noise_features)
