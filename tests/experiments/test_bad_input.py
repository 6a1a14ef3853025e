"""Bad input raises InputError, with a message that names the cause."""

import pandas as pd
import pytest

import nnlab
from nnlab.errors import InputError
from nnlab.experiments.study import study
from tests.samples import overlapping

X, y, _ = overlapping()
IRIS = nnlab.make_dataset("iris")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rules": ["nn"]}, "no rule called"),
        ({"rules": ["ann:k=3"]}, "no parameter"),
        ({"rules": ["knn:k=few"]}, "no value for k"),
        ({"rules": ["knn:k=55"]}, "training rows"),
        ({"rules": [5]}, "a name, or a classifier"),
        ({"rules": None}, "must be a list"),
        ({"rules": []}, "at least one rule"),
        ({"folds": 1}, "folds"),
        ({"protocol": "bootstrap"}, "protocol"),
        ({"seed": -1}, "seed"),
        ({"scale": "robust"}, "scale"),
        ({"colour": 1}, "colour"),
        ({"metric": "tuned"}, "cannot be tuned"),
        ({"p": [1, 2]}, "one value"),
        ({"nominal": [7]}, "nominal column"),
        ({"nominal": 0}, "must be a list"),
        ({"n_jobs": "all"}, "n_jobs"),
        ({"progress": True}, "progress"),
        ({"X": [["a", "b"]] * len(y)}, "numbers"),
        ({"X": X[:, :0]}, "one feature"),
        ({"y": y[1:]}, "one row for each label"),
        ({"y": y[:, None]}, "one row for each label"),
        ({"y": [None, *y[1:]]}, "missing"),
        ({"y": [[1, 2], *y[1:]]}, "sequence"),
        ({"y": ["a"] * len(y)}, "one class"),
    ],
)
def test_compare(options, cause):
    with pytest.raises(InputError, match=cause):
        nnlab.compare(**{"X": X, "y": y} | options)


def uneven_splits():
    return nnlab.compare(X, y, ["knn", "hc"], per_split=True)[1:]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: nnlab.sweep_k(X, y, ks=5), "ks must be a list"),
        (lambda: nnlab.sweep_k(X, y, ["ann"], ks=[0]), "Each k"),
        (lambda: nnlab.sweep_lambda(X, y, lams=[2]), "lam"),
        (lambda: nnlab.sweep_lambda(X, y, dampings=["cubic"]), "damping"),
        (lambda: nnlab.sweep_size(X, y, sizes=[]), "empty"),
        (lambda: nnlab.sweep_size(X, y, sizes=[999]), "training size"),
        (lambda: nnlab.sweep_data(X, y, over="rain", values=[1]), "over"),
        (lambda: nnlab.sweep_data(X, y, over="noise_features", values=[1], seed=-1), "seed"),
        (lambda: nnlab.sweep_data(X, y, over="outliers", values=[2]), "outliers"),
        (lambda: study([], ["knn"]), "at least one data set"),
        (lambda: study([IRIS], ["knn"], over="rain"), "over"),
        (lambda: study([IRIS], ["knn"], test="sign"), "test"),
        (lambda: nnlab.pairwise_tests(nnlab.compare(X, y)), "per_split"),
        (lambda: nnlab.pairwise_tests(uneven_splits()), "every split"),
        (lambda: nnlab.friedman(nnlab.compare(X, y)), "columns data"),
        (lambda: nnlab.friedman(pd.DataFrame({"data": ["a"], "rule": ["b"], "error": ["c"]})), "numbers"),
        (lambda: nnlab.nearest_others([1, 2, 3]), "2D"),
        (lambda: nnlab.nearest_others(X, rows=[999]), "rows"),
        (lambda: nnlab.precision_at(X, y[1:]), "each label"),
        (lambda: nnlab.k_occurrences(X, colour=1), "colour"),
        (lambda: nnlab.relative_contrast([["a"], ["b"]]), "convert"),
    ],
)
def test_the_other_functions(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
