"""The built-in sets that are fixed tables."""

import itertools

import numpy as np

from nnlab.data.dataset import Dataset


def balance() -> Dataset:
    """Every setting of a balance scale. It tips left (L) or right (R), or is balanced (B)."""
    X = np.array(list(itertools.product(range(1, 6), repeat=4)), dtype=float)
    left_moment = X[:, 0] * X[:, 1]
    right_moment = X[:, 2] * X[:, 3]
    y = np.full(len(X), "B")
    y[left_moment > right_moment] = "L"
    y[left_moment < right_moment] = "R"
    return Dataset(X, y, feature_names=["left weight", "left distance", "right weight", "right distance"])


def iris() -> Dataset:
    return _from_scikit_learn("load_iris")


def wine() -> Dataset:
    return _from_scikit_learn("load_wine")


def breast_cancer() -> Dataset:
    return _from_scikit_learn("load_breast_cancer")


def digits() -> Dataset:
    return _from_scikit_learn("load_digits")


def _from_scikit_learn(function_name: str) -> Dataset:
    from sklearn import datasets  # Slow to import, and often not needed.

    table = getattr(datasets, function_name)()
    class_names = np.array(table.target_names).astype(str)
    return Dataset(
        X=np.array(table.data, dtype=float),
        y=class_names[table.target],
        feature_names=[str(name) for name in table.feature_names],
    )
