"""Every rule and dissimilarity against its plain definition."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nnlab
from nnlab.kernels.search import UNCORRECTED, Correction, Nearest
from nnlab.rules.fitted_metric import FittedMetric
from nnlab.rules.index import Index
from nnlab.rules.metrics import METRICS, METRICS_WITH_P
from nnlab.rules.training import Search
from tests import naive
from tests.samples import build, every_metric, every_rule, every_rule_and_metric, lattice, overlapping


@every_metric
@pytest.mark.parametrize("n_features", [1, 2, 7])
def test_dissimilarity(metric, n_features):
    X, _, Q = overlapping(n_features=n_features, sizes=(200, 100), n_queries=210)
    X[3], Q[0], Q[1] = 0, 0, X[5]
    expected = [naive.dissimilarities(q, X, X, **metric) for q in Q]
    assert_allclose(nnlab.dissimilarity(Q, X, **metric), expected, rtol=1e-12, atol=1e-14)


@pytest.mark.parametrize("metric", METRICS_WITH_P)
@pytest.mark.parametrize("unit", [1e-6, 1e9])
def test_a_very_high_power_tends_to_the_widest_gap(metric, unit):
    X, _, Q = overlapping(n_features=3)
    X, Q = X * unit, Q * unit
    gaps = [nnlab.dissimilarity(Q[:, [f]], X[:, [f]], metric, p=1) for f in range(3)]
    assert_allclose(nnlab.dissimilarity(Q, X, metric, p=2000), np.max(gaps, axis=0), rtol=3 ** (1 / 2000) - 1)


@every_rule_and_metric
@pytest.mark.parametrize("sizes", [(14, 11, 9), (12, 1, 2, 3)], ids=["full", "short"])
def test_scores_and_predictions(name, metric, sizes):
    X, y, Q = overlapping(len(sizes), sizes, n_features=3, n_queries=12)
    rule, expected = build(name, **metric).fit(X, y), naive.scores(name, Q, X, y, **metric)
    assert_allclose(rule.class_scores(Q), expected, rtol=1e-11, atol=1e-13)
    assert_array_equal(rule.predict(Q), naive.predict(rule.class_scores(Q), Q, X, y, **metric))


@every_rule
@pytest.mark.parametrize("k", [1, 2, 3, 8])
def test_tied_distances_and_scores(name, k):
    X, y, Q = lattice(k, n_rows=36, n_queries=15)
    rule, expected = build(name, k).fit(X, y), naive.scores(name, Q, X, y, k)
    assert_allclose(rule.class_scores(Q), expected, rtol=1e-12, atol=1e-13)
    assert_array_equal(rule.predict(Q), naive.predict(rule.class_scores(Q), Q, X, y))


@pytest.mark.parametrize("damping", ["none", "linear", "square", "sqrt"])
@pytest.mark.parametrize("lam", [0, 0.37, 1])
def test_blends(damping, lam):
    X, y, Q = overlapping()
    scores = nnlab.BlendClassifier(lam, damping).fit(X, y).class_scores(Q)
    assert_allclose(scores, naive.scores("blend", Q, X, y, lam=lam, damping=damping), rtol=1e-13, atol=1e-15)


@every_metric
def test_radii_and_the_points_that_set_them(metric):
    X, y, _ = overlapping(sizes=(9, 1, 14, 6, 11), n_features=3)
    rule = nnlab.AdaptiveNNClassifier(**metric).fit(X, y)
    assert_allclose(rule.radii_, naive.radii(X, y, **metric), rtol=1e-13, atol=1e-15)
    distances = np.where(y[:, None] == y, np.inf, nnlab.dissimilarity(X, X, **metric))
    assert_array_equal(rule.rivals_, distances.argmin(axis=1))


def _search_inputs(kind, n_features):
    X, _, Q = lattice(1, 3000, n_features, 4) if kind == "tied" else overlapping(1, (1500, 1500), n_features)
    if kind == "offset":
        X, Q = X + 1.7e9, Q + 1.7e9
    elif kind == "two scales":
        X[::2], Q[::2] = X[::2] * 1e-9, Q[::2] * 1e-9
        Q[1] = 1e30
    elif kind == "a few far out":
        X[1:6], Q[1:3] = X[1:6] * 1e20, Q[1:3] * 1e20
    return X, Q


def _coordinates(fitted_metric, rows):
    return fitted_metric.coordinates(fitted_metric.features(rows))


@every_metric
@pytest.mark.parametrize("kind", ["smooth", "tied", "offset", "two scales"])
@pytest.mark.parametrize("corrected", [False, True])
def test_the_tree_finds_what_a_full_sort_finds(metric, kind, corrected):
    X, Q = _search_inputs(kind, 3)
    fitted_metric = FittedMetric(X, **{"p": 2} | metric)
    distances = nnlab.dissimilarity(Q, X, **metric)
    correction = UNCORRECTED
    if corrected:
        correction = Correction(*np.random.RandomState(0).uniform([[0.5], [-1]], [[2], [0]], (2, len(X))))
        distances = correction.slope * distances + correction.offset
    found = Nearest.empty(len(Q), 9)
    Index(fitted_metric.metric, _coordinates(fitted_metric, X), np.arange(len(X)))._search_tree(
        _coordinates(fitted_metric, Q), correction, found
    )
    assert_array_equal(found.rows, np.argsort(distances, kind="stable")[:, :9])
    assert_array_equal(found.distances, np.sort(distances)[:, :9])


@pytest.mark.parametrize("metric", [name for name, entry in METRICS.items() if entry.fixed_p == 2])
@pytest.mark.parametrize("kind", ["smooth", "tied", "offset", "two scales", "a few far out"])
@pytest.mark.parametrize(("n_features", "k"), [(2, 1), (8, 10), (70, 150)])
def test_the_float32_shortlist_finds_what_a_full_sort_finds(metric, kind, n_features, k):
    X, Q = _search_inputs(kind, n_features)
    X[7], Q[7] = 0, 0
    fitted_metric, found = FittedMetric(X, metric, 2), Nearest.empty(len(Q), k)
    Index(fitted_metric.metric, _coordinates(fitted_metric, X), np.arange(len(X)))._search_by_product(
        _coordinates(fitted_metric, Q), found
    )
    distances = nnlab.dissimilarity(Q, X, metric)
    assert_array_equal(found.rows, np.argsort(distances, kind="stable")[:, :k])
    assert_array_equal(found.distances, np.sort(distances)[:, :k])


def test_tbc_with_a_singular_covariance():
    X, y, Q = overlapping(sizes=(4, 3), n_features=9, n_queries=8)
    X[:, 2], Q[:4, 2], Q[0] = 0.1, 0.1, X[:3].mean(axis=0)
    assert_allclose(nnlab.TBCClassifier().fit(X, y).class_scores(Q), naive.scores("tbc", Q, X, y), rtol=1e-10)


@every_metric
@pytest.mark.parametrize("is_tied", [False, True])
@pytest.mark.parametrize("k", [64, 65, 140, 200, 400])
def test_a_very_large_k_finds_the_same_neighbours_in_the_same_order(metric, is_tied, k):
    random = np.random.RandomState(0)
    X, Q = (random.randint(6, size=(n, 3)) + (not is_tied) * random.random_sample((n, 3)) + 1.0 for n in (400, 12))
    training = nnlab.KNNClassifier(k, **metric).fit(X, np.arange(400) % 3).training_
    found = training.search(training.fitted_metric.features(Q), Search(k, per_class=False)).nearest
    distances = nnlab.dissimilarity(Q, X, **metric)
    assert_array_equal(found.rows, np.argsort(distances, kind="stable")[:, :k])
    assert_array_equal(found.distances, np.sort(distances)[:, :k])
