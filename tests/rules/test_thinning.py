"""Condensing and editing."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

import nnlab
from tests import naive
from tests.samples import every_metric, lattice, mixed_table, overlapping


@every_metric
def test_both_keep_the_rows_that_their_definitions_keep(metric):
    X, y, _ = overlapping(n_features=3)
    order = np.random.RandomState(4).permutation(len(y))
    assert nnlab.condensed_rows(X, y, seed=4, **metric).tolist() == naive.condensed(X, y, order, **metric)
    assert nnlab.edited_rows(X, y, k=4, **metric).tolist() == naive.edited(X, y, 4, **metric)


@pytest.mark.parametrize("seed", range(5))
def test_equal_rows_and_equal_distances_follow_the_definitions_too(seed):
    X, y, _ = lattice(seed)
    order = np.random.RandomState(seed).permutation(len(y))
    assert nnlab.condensed_rows(X, y, seed).tolist() == naive.condensed(X, y, order)
    assert nnlab.edited_rows(X, y).tolist() == naive.edited(X, y, 3)


@pytest.mark.parametrize("seed", range(5))
def test_the_condensed_rows_are_fewer_and_get_every_row_right(seed):
    X, y, _ = overlapping(seed, sizes=(900, 700, 500))
    kept = nnlab.condensed_rows(X, y, seed)
    assert len(kept) < 0.8 * len(y)
    assert_array_equal(nnlab.KNNClassifier(1).fit(X[kept], y[kept]).predict(X), y)


def test_a_dataframe_with_categories_gives_what_its_codes_give():
    frame, codes, y = mixed_table()
    for thin in (nnlab.condensed_rows, nnlab.edited_rows):
        assert_array_equal(thin(frame, y), thin(codes, y, nominal=[1, 2]))


def test_bad_input_is_named():
    X, y, _ = overlapping()
    for attempt, message in (
        (lambda: nnlab.edited_rows(X, y, k=len(y)), "k must be a whole number from 1 to 54"),
        (lambda: nnlab.condensed_rows(X, y, seed=-1), "seed"),
        (lambda: nnlab.condensed_rows(sparse.csr_array(X), y), "dense"),
        (lambda: nnlab.condensed_rows(X, y[1:]), "inconsistent"),
    ):
        with pytest.raises(nnlab.InputError, match=message):
            attempt()
