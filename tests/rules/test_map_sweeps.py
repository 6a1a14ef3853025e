"""Maps that are computed together, or from bounds around a tile's centre, are ``predict`` at every pixel."""

from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone
from sklearn.tree import DecisionTreeClassifier

import nnlab
from nnlab.rules import ball_maps, map_sweeps, vote_maps
from nnlab.rules.catalogue import RULES

LIMITS = (-4, 5)
SHAPE = (73, 91)
METRICS = [{}, {"metric": "manhattan"}, {"p": 3}, {"p": 0.5}, {"metric": "cosine"}, {"metric": "mass"}]
KS = [7, 1, 2, 12, 3, 7, 11, 10, 60]
SWEEPS = [
    *((name, {}, "n_neighbors", KS) for name in ("knn", "wknn", "lmknn", "pnn", "lmpnn", "hlm", "ibt")),
    ("mapnn", {}, "n_neighbors", KS[:-1]),
    ("knn", {"weights": "distance"}, "n_neighbors", KS),
    ("blend", {}, "lam", [1, *np.linspace(0, 1, 21)]),
    ("blend", {"damping": "none"}, "lam", np.linspace(0, 1, 5)),
    ("hc", {}, "g", np.linspace(0, 4, 9)),
    ("hc", {"log_distances": True}, "g", np.linspace(0, 4, 9)),
]


def points(kind, seed=0):
    random = np.random.RandomState(seed)
    y = np.repeat(range(4), [40, 30, 9, 1])
    X = random.standard_normal((len(y), 2)) + np.array([[0, 0], [2, 0], [1, 2], [-2, 2]])[y]
    return (np.round(X) if kind == "grid" else X), y


def assert_is_predict(drawn, rule, plane=((0, 0), (1, 0), (0, 1))):
    origin, across, up = np.array(plane, dtype=float)
    x, y = (values.reshape(-1, 1) for values in np.meshgrid(drawn.x, drawn.y))
    winner, tied = rule.decide(rule.training_.fitted_metric.features(origin + x * across + y * up))
    assert_array_equal(drawn.winner.ravel(), winner)
    assert_array_equal(drawn.tied.ravel(), tied)


@pytest.mark.parametrize("kind", ["spread", "grid"])
@pytest.mark.parametrize("metric", METRICS, ids=str)
@pytest.mark.parametrize(("name", "settings", "parameter", "values"), SWEEPS)
def test_each_map_of_a_sweep_is_that_of_its_value(name, settings, parameter, values, metric, kind):
    X, y = points(kind)
    rule = RULES[name].build(**settings, **metric).fit(X, y)
    before = rule.get_params()
    maps = nnlab.decision_maps(rule, parameter, values, LIMITS, LIMITS, SHAPE)
    assert rule.get_params() == before
    for drawn, value in zip(maps, values, strict=True):
        assert_is_predict(drawn, clone(rule).set_params(**{parameter: value}).fit(X, y))


@pytest.mark.parametrize("shape", [(1, 1), (1, 40), (3, 2)])
@pytest.mark.parametrize(("name", "parameter", "values"), [("hc", "g", range(9)), ("knn", "n_neighbors", range(1, 7))])
def test_a_sweep_through_a_slice_on_few_pixels(name, parameter, values, shape, monkeypatch):
    monkeypatch.setattr(map_sweeps, "MAX_CORRECTIONS", 4 * 80)
    X, y = points("spread")
    X = np.column_stack([X, X[::-1, 0]])
    plane = ((0, 0, 1), (1, 0, 0.5), (0, 1, 0))
    rule = RULES[name].build().fit(X, y)
    for drawn, value in zip(
        nnlab.decision_maps(rule, parameter, values, LIMITS, LIMITS, shape, plane=plane), values, strict=True
    ):
        assert_is_predict(drawn, clone(rule).set_params(**{parameter: value}).fit(X, y), plane)


def test_any_parameter_can_be_swept_and_none_is_an_empty_list():
    X, y = points("spread")
    rule = nnlab.KNNClassifier().fit(X, y)
    for drawn, p in zip(nnlab.decision_maps(rule, "p", [1, 4], LIMITS, LIMITS, SHAPE), [1, 4], strict=True):
        assert_is_predict(drawn, nnlab.KNNClassifier(p=p).fit(X, y))
    assert nnlab.decision_maps(rule, "n_neighbors", [], LIMITS, LIMITS) == []


@pytest.mark.parametrize(
    ("rule", "parameter", "values", "cause"),
    [
        (nnlab.KNNClassifier(), "lam", [0], "n_neighbors"),
        (nnlab.KNNClassifier(), "n_neighbors", [3, 81], "80"),
        (nnlab.BlendClassifier(), "lam", [0, 1.5], "lam"),
        (nnlab.BlendClassifier(), "lam", 0.5, "values"),
        (DecisionTreeClassifier(), "max_depth", [1], "decision_map"),
    ],
)
def test_a_bad_sweep_is_refused(rule, parameter, values, cause):
    with pytest.raises(nnlab.InputError, match=cause):
        nnlab.decision_maps(rule.fit(*points("spread")), parameter, values, LIMITS, LIMITS)


ON_ALL_POINTS = [nnlab.IDCClassifier(), *(nnlab.IBTClassifier(test, "all") for test in ("ranksum", "t", "ks"))]


@pytest.mark.parametrize("limits", [LIMITS, (0.999, 1.001), (-1e7, 1e7)])
@pytest.mark.parametrize("kind", ["spread", "grid"])
@pytest.mark.parametrize("metric", [*METRICS, {"metric": "chebyshev"}, {"metric": "mahalanobis"}], ids=str)
@pytest.mark.parametrize("rule", ON_ALL_POINTS, ids=str)
def test_a_map_on_all_points_is_predict(rule, metric, kind, limits):
    rule = clone(rule).set_params(**metric).fit(*points(kind))
    assert_is_predict(nnlab.decision_map(rule, limits, limits, SHAPE), rule)


@pytest.mark.parametrize("rule", ON_ALL_POINTS, ids=str)
def test_bounds_around_a_centre_spare_most_pixels(rule, monkeypatch):
    rule = clone(rule).fit(*points("spread"))
    assert ball_maps.can_paint_by_balls(rule)
    scored = []
    decide = rule.decide
    monkeypatch.setattr(rule, "decide", lambda pixels: scored.append(len(pixels)) or decide(pixels))
    nnlab.decision_map(rule, LIMITS, LIMITS, (256, 256))
    assert 0 < sum(scored) < 256**2 / 4


@pytest.mark.parametrize("seed", range(12))
def test_equal_votes_at_every_k_up_to_all_rows(seed):
    """Classes of one size tie wherever all their points vote, and copies of a point tie in distance."""
    random = np.random.RandomState(seed)
    n_classes = 2 + seed % 4
    y = np.arange(60) % n_classes
    X = np.round(random.standard_normal((60, 2)) + 2 * random.standard_normal((n_classes, 2))[y], seed % 3)
    metric = METRICS[seed % len(METRICS)]
    maps = nnlab.decision_maps(
        nnlab.KNNClassifier(**metric).fit(X, y), "n_neighbors", range(1, 61), LIMITS, LIMITS, SHAPE
    )
    assert maps[-1].tied.all()
    for k, together in enumerate(maps, start=1):
        rule = nnlab.KNNClassifier(k, **metric).fit(X, y)
        assert_is_predict(together, rule)
        assert_is_predict(nnlab.decision_map(rule, LIMITS, LIMITS, SHAPE), rule)


@pytest.mark.parametrize("k", [1, 7, 60, 80])
@pytest.mark.parametrize("metric", [{}, {"metric": "chebyshev"}], ids=str)
def test_knn_reaches_few_single_pixels(k, metric, monkeypatch):
    n_tiles = Counter()
    narrow_votes = vote_maps.narrow_votes

    def counting(poll, parents, children, squares, lanes):
        n_tiles[squares.size] += len(squares.corners)
        return narrow_votes(poll, parents, children, squares, lanes)

    monkeypatch.setattr(vote_maps, "narrow_votes", counting)
    nnlab.decision_map(nnlab.KNNClassifier(k, **metric).fit(*points("spread")), LIMITS, LIMITS)
    assert n_tiles[64] > 0
    assert n_tiles[1] < 512**2 / 8
