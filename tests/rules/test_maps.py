"""Every pixel of a map equals ``predict``."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import nnlab
from nnlab.errors import InputError
from nnlab.rules import maps, quadtree
from tests.samples import build, every_rule, every_rule_and_metric, lattice, overlapping


def check(rule, xlim, ylim, shape, plane=maps.FLAT):
    drawn = nnlab.decision_map(rule, xlim, ylim, shape, plane=plane)
    x, y = (axis.reshape(-1, 1) for axis in np.meshgrid(drawn.x, drawn.y))
    pixels = plane[0] + x * plane[1] + y * plane[2]
    assert_array_equal(rule.classes_[drawn.winner].ravel(), rule.predict(pixels))
    scores = np.sort(rule.class_scores(pixels))
    assert_array_equal(drawn.tied.ravel(), scores[:, 1] - scores[:, 0] <= 1e-12 * abs(scores[:, 0]))
    return drawn


@every_rule_and_metric
@pytest.mark.parametrize("seed", range(2))
def test_random_scenes(name, metric, seed):
    random = np.random.RandomState([seed, *name.encode()])
    X, y, _ = overlapping(seed, [40, *random.randint(1, 40, size=random.randint(1, 5))])
    rule = build(name, random.randint(1, 12), **metric).fit(X, y)
    check(rule, (-random.uniform(1, 9), 4), (-3, random.uniform(-1, 9)), random.randint(70, 140, size=2))


@every_rule_and_metric
def test_pixels_that_fall_exactly_on_ties(name, metric):
    X, y, _ = lattice()
    drawn = check(build(name, 4, **metric).fit(X, y), (-2, 6), (-2, 6), (65, 129))
    if name == "knn":  # Or the sample has lost its ties, and this test its point.
        assert drawn.tied.any()


@every_rule_and_metric
@pytest.mark.parametrize("oblique", [False, True])
def test_a_slice_through_five_dimensions(name, metric, oblique):
    X, y, Q = overlapping(n_features=5)
    plane = Q[:3] / 2 if oblique else (Q[0] * [1, 0, 1, 0, 1], np.eye(5)[3], np.eye(5)[1])
    check(build(name, **metric).fit(X, y), (-4, 4), (-4, 4), (70, 90), plane)


@pytest.mark.parametrize("name", ["knn", "mapnn", "hc"])
@pytest.mark.parametrize("metric", ["euclidean", "mass"])
@pytest.mark.parametrize("across", [0, 1], ids=["nominal axis", "nominal hidden"])
def test_a_slice_with_a_nominal_column(name, metric, across):
    X, y, _ = lattice(n_features=3)
    plane = (np.array([2.0 * across, 0, 0]), np.eye(3)[across], np.eye(3)[2])
    check(build(name, metric=metric, nominal=[0]).fit(X, y), (0, 4), (-1, 5), (50, 33), plane)


@pytest.mark.parametrize("test", ["ranksum", "t", "ks", "precedence"])
@pytest.mark.parametrize("neighbors", ["direct", "separate", "all"])
def test_every_hypothesis_test(test, neighbors):
    check(nnlab.IBTClassifier(test, neighbors, 4).fit(*overlapping()[:2]), (-4, 4), (-4, 4), (60, 70))


@pytest.mark.parametrize("name", ["knn", "wknn", "mapnn", "blend"])
@pytest.mark.parametrize("sample", [lambda: overlapping(sizes=(3000, 2000)), lambda: lattice(n_rows=5000)])
def test_many_points_in_small_batches(name, sample, monkeypatch):
    monkeypatch.setattr(quadtree, "MAX_CANDIDATES", 3000)
    check(build(name).fit(*sample()[:2]), (-3, 5), (-3, 5), (129, 129))


@pytest.mark.parametrize("shape", [(1, 1), (1, 50), (50, 1), (3, 700)])
def test_odd_shapes(shape):
    assert check(build("lmpnn").fit(*overlapping()[:2]), (-3, 3), (-3, 3), shape).winner.shape == shape


@every_rule
@pytest.mark.parametrize("span", [2.0**-20, 2.0**30])
def test_only_a_blend_looks_different_at_another_span(name, span):
    X, y, _ = overlapping()
    usual = nnlab.decision_map(build(name).fit(X, y), (-3, 3), (-3, 3), (80, 80))
    scaled = check(build(name).fit(X * span, y), (-3 * span, 3 * span), (-3 * span, 3 * span), (80, 80))
    assert np.array_equal(scaled.winner, usual.winner) == (name != "blend")


@pytest.mark.parametrize("name", ["knn", "lmknn", "ann"])
def test_a_window_at_the_limit_of_float_precision(name):
    X, y, _ = overlapping()
    check(build(name).fit(X * 1e-5 + 1.7e9, y), (1.7e9 - 3e-5, 1.7e9 + 3e-5), (1.7e9 - 3e-5, 1.7e9 + 3e-5), (200, 200))


def test_many_threads_draw_at_once():
    rule = build("mapnn").fit(*overlapping()[:2])
    with ThreadPoolExecutor(6) as pool:
        drawn = list(pool.map(lambda _: nnlab.decision_map(rule, (-3, 3), (-3, 3), (128, 128)).winner, range(12)))
    expected = check(rule, (-3, 3), (-3, 3), (128, 128)).winner
    assert all(np.array_equal(winner, expected) for winner in drawn)


def test_bad_requests_are_named():
    with pytest.raises(InputError, match="3 features"):
        nnlab.decision_map(build("knn").fit(*overlapping(n_features=3)[:2]), (0, 1), (0, 1))
    with pytest.raises(InputError, match="xlim"):
        nnlab.decision_map(build("knn").fit(*overlapping()[:2]), (1, 0), (0, 1))
