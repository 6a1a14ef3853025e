import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import integrate, stats

import nnlab
from nnlab.errors import InputError
from nnlab.rules.p_values import least_alpha, log_t_cdf
from tests import naive
from tests.samples import build, lattice, overlapping


@pytest.mark.parametrize("test", ["ranksum", "t", "ks", "precedence"])
@pytest.mark.parametrize("neighbors", ["all", "direct", "separate"])
@pytest.mark.parametrize("k", [1, 2, 5])
@pytest.mark.parametrize("sample", [overlapping, lattice])
@pytest.mark.filterwarnings("ignore:.*:RuntimeWarning:scipy")
def test_p_values_equal_scipy(test, neighbors, k, sample):
    X, y, Q = sample(k, n_queries=8)
    rule = nnlab.IBTClassifier(test, neighbors, k).fit(X, y)
    expected = naive.scores("ibt", Q, X, y, k, test=test, neighbors=neighbors)
    assert_allclose(rule.p_values(Q), np.exp(expected), rtol=1e-12)


@pytest.mark.parametrize(("t", "df"), [(-45, 20_000), (-40, 200_000), (-300, 400), (-1e40, 10)])
def test_the_far_tail_of_t_equals_its_integral(t, df):
    at_t = stats.t.logpdf(t, df)
    step = -(df + t * t) / ((df + 1) * t)
    rest = integrate.quad(lambda u: np.exp(stats.t.logpdf(t - u * step, df) - at_t), 0, np.inf)[0]
    assert at_t < -700
    assert_allclose(log_t_cdf(np.array([float(t)]), np.array([df])), at_t + np.log(rest * step), rtol=1e-12)


def test_scores_stay_apart_where_p_values_underflow():
    X, y = np.arange(6000.0)[:, None], np.repeat([0, 1], 3000)
    ranks = nnlab.IBTClassifier(neighbors="all").fit(X, y)
    assert ranks.p_values([[0]])[0, 0] == 0
    z = -(3000**2 / 2) / np.sqrt(3000**2 * 6001 / 12)
    assert_allclose(ranks.class_scores([[0]])[0, 0], stats.norm.logcdf(z), rtol=1e-14)
    counts = nnlab.IBTClassifier("precedence", n_neighbors=2000).fit(X, y)
    assert_allclose(counts.class_scores([[0]])[0, 0], stats.hypergeom.logpmf(2000, 6000, 3000, 2000), rtol=1e-13)


def test_the_t_test_on_all_points_decides_by_mean_distance():
    X, y, Q = overlapping(sizes=(30, 17), n_queries=300)
    distances = nnlab.dissimilarity(Q, X)
    nearer = np.argmin([distances[:, y == c].mean(axis=1) for c in (0, 1)], axis=0)
    assert_array_equal(nnlab.IBTClassifier("t", "all").fit(X, y).predict(Q), nearer)


@pytest.mark.parametrize("k", [1, 4, 7])
def test_precedence_with_equal_classes_is_knn(k):
    X, y, Q = overlapping(sizes=(30, 30), n_queries=300)
    assert_array_equal(build("ibt", k, test="precedence").fit(X, y).predict(Q), build("knn", k).fit(X, y).predict(Q))


def test_the_default_test_is_the_nearest_neighbour():
    X, y, Q = overlapping(n_queries=300)
    assert_array_equal(nnlab.IBTClassifier().fit(X, y).predict(Q), build("knn", 1).fit(X, y).predict(Q))


def test_benjamini_hochberg_equals_scipy():
    p_values = np.random.RandomState(0).beta(0.3, 2, (50, 3)).round(2)
    assert_allclose(least_alpha(p_values), stats.false_discovery_control(p_values), rtol=1e-15)


def test_outliers_are_the_ambiguous_points_and_not_the_far_ones():
    X, y = np.r_[np.linspace(-3, -1, 50), np.linspace(1, 3, 50)][:, None], np.repeat(["left", "right"], 50)
    rule, Q = nnlab.IBTClassifier(neighbors="all").fit(X, y), [[-2], [0], [1e6]]
    assert rule.outliers(Q, 0.05).tolist() == [False, True, False]
    assert rule.predict_accepted(Q, 0.05).tolist() == ["left", None, "right"]
    with pytest.raises(InputError, match="alpha"):
        rule.outliers(Q, 1.5)
