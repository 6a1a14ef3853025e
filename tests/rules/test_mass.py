import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nnlab
from tests import naive
from tests.samples import build, lattice, overlapping


@pytest.mark.parametrize("p", [0, 0.5, 1, 2, 3])
@pytest.mark.parametrize("nominal", [[], [1], [0, 1, 2, 3]])
def test_mixed_columns_with_a_constant_one_and_unseen_values(p, nominal):
    X, _, Q = lattice(n_features=4)
    X[:, 2], Q[:5] = 7, Q[:5] + 0.5
    expected = [naive.dissimilarities(q, X, X, "mass", p, nominal) for q in Q]
    assert_allclose(nnlab.dissimilarity(Q, X, "mass", p, nominal), expected, rtol=1e-14)


@pytest.mark.parametrize("name", ["knn", "wknn", "pnn", "ann", "hc", "blend", "ibt", "idc"])
def test_an_increasing_transform_changes_nothing(name):
    X, y, Q = overlapping()
    warped = build(name, metric="mass").fit(np.exp(3 * X), y).class_scores(np.exp(3 * Q))
    assert_array_equal(warped, build(name, metric="mass").fit(X, y).class_scores(Q))


def test_a_training_row_has_mass_to_itself():
    assert nnlab.dissimilarity([[1]], [[1], [1], [2], [3]], "mass")[0, 0] == 2 / 4


@pytest.mark.parametrize(("name", "metric"), [("knn", "euclidean"), ("mapnn", "mass"), ("lmknn", "cosine")])
def test_nominal_columns_are_one_hot_for_other_metrics_and_for_averages(name, metric):
    X, y, Q = lattice(n_features=2)
    Q[0, 1] = 9

    def one_hot(rows):
        return np.c_[rows[:, 0], rows[:, [1]] == pd.unique(X[:, 1])]

    expected = build(name, metric=metric).fit(one_hot(X), y).class_scores(one_hot(Q))
    assert_array_equal(build(name, metric=metric, nominal=[1]).fit(X, y).class_scores(Q), expected)


def test_nominal_columns_may_hold_text():
    frame = pd.DataFrame({"size": [1.0, 2, 3, 4], "colour": ["red", "red", "blue", "blue"]})
    rule = build("knn", 1, metric="mass", nominal=[1]).fit(frame, list("aabb"))
    queries = pd.DataFrame({"size": [2.5, 9], "colour": ["red", "never seen"]})
    assert rule.predict(queries).tolist() == ["a", "b"]
    assert rule.explain(queries.iloc[1]).winner == "b"
