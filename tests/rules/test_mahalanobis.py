"""What is particular to the Mahalanobis distance. The tests of every rule under every metric cover the rest."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import cdist

import nnlab
from tests import naive
from tests.samples import lattice, overlapping


def distances(Q, X):
    return nnlab.dissimilarity(Q, X, "mahalanobis")


@pytest.mark.parametrize("seed", range(5))
def test_it_is_scipys_and_no_linear_change_of_the_features_changes_it(seed):
    X, _, Q = overlapping(seed, n_features=4)
    assert_allclose(distances(Q, X), cdist(Q, X, "mahalanobis", VI=np.linalg.inv(np.cov(X.T))), rtol=1e-10)
    mixed = np.random.RandomState(seed).standard_normal((4, 4)) * [1e-9, 1, 1e3, 1e12]
    assert_allclose(distances(Q @ mixed, X @ mixed), distances(Q, X), rtol=1e-8)


@pytest.mark.parametrize("n_rows", [3, 55])
def test_directions_in_which_the_rows_do_not_vary_are_left_out(n_rows):
    X, _, Q = overlapping(n_features=6)
    X = X[:n_rows]
    X[:, 1] = 0.1
    X[:, 2] = 3 * X[:, 0] - X[:, 3]
    expected = [naive.dissimilarities(q, X, X, "mahalanobis") for q in Q]
    assert_allclose(distances(Q, X), expected, rtol=1e-8)


def test_equal_rows_are_at_0_and_opposite_steps_of_whole_numbers_tie():
    X, _, Q = lattice(n_features=3)
    assert not np.diag(distances(X, X)).any()
    for q, found in zip(Q, distances(Q, X), strict=True):
        first, second = np.nonzero((X[:, None] + X == 2 * q).all(axis=2))
        assert_array_equal(found[first], found[second])


@pytest.mark.parametrize(("X", "message"), [(np.ones((4, 2)), "constant"), (sparse.csr_array(np.eye(4)), "sparse")])
def test_rows_that_it_cannot_measure_are_refused(X, message):
    with pytest.raises(nnlab.InputError, match=message):
        nnlab.KNNClassifier(1, metric="mahalanobis").fit(X, [0, 0, 1, 1])
