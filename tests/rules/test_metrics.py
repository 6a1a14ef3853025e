"""The catalogue of metrics, and the norm at p = ∞."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

import nnlab
from nnlab.errors import InputError
from nnlab.kernels.pseudo import depths
from nnlab.kernels.tiles import Lanes
from nnlab.rules.catalogue import PARAMETERS, RULES, describe, metric_for_p, parameters_in_effect
from nnlab.rules.fitted_metric import FittedMetric
from nnlab.rules.metrics import METRICS, Family, MetricEntry
from nnlab.rules.quadtree import Quadtree
from tests.samples import build, overlapping


@pytest.mark.parametrize("metric", PARAMETERS["metric"].choices)
def test_p_is_offered_just_where_it_has_an_effect(metric):
    X, _, Q = overlapping()
    has_effect = (nnlab.dissimilarity(Q, X, metric, p=1) != nnlab.dissimilarity(Q, X, metric, p=3)).any()
    assert METRICS[metric].takes_p == has_effect
    assert (PARAMETERS["p"] in parameters_in_effect(RULES["knn"], {"metric": metric})) == has_effect
    assert ("metric" not in metric_for_p({"p": 3}, metric)) == has_effect


@pytest.mark.parametrize("metric", [name for name, entry in METRICS.items() if entry.takes_p])
@pytest.mark.parametrize("p", [-1, np.inf, np.nan, "2"])
def test_a_power_must_be_a_finite_number(metric, p):
    with pytest.raises(InputError, match="p must be a number"):
        nnlab.dissimilarity([[0]], [[0], [1]], metric, p)


@pytest.mark.parametrize(
    ("metric", "norm_power"),
    [("euclidean", 2), ("manhattan", 1), ("minkowski", 3), ("chebyshev", np.inf), ("cosine", None), ("mass", None)],
)
def test_norm_power(metric, norm_power):
    assert FittedMetric(overlapping()[0], metric, p=3).norm_power == norm_power


@pytest.mark.parametrize(
    ("settings", "caption"),
    [
        ({"metric": "euclidean", "p": 3}, "Adaptive NN"),
        ({"metric": "minkowski", "p": 2}, "Adaptive NN"),
        ({"metric": "minkowski", "p": 3}, "Adaptive NN, minkowski, p = 3"),
        ({"metric": "chebyshev", "p": 2}, "Adaptive NN, chebyshev"),
        ({"metric": "cosine", "p": 2}, "Adaptive NN, cosine"),
        ({"metric": "mass", "p": 2}, "Adaptive NN, mass, p = 2"),
    ],
)
def test_a_caption_names_every_metric_but_the_euclidean(settings, caption):
    assert describe(RULES["ann"], settings) == caption


def test_a_new_norm_needs_only_its_entry(monkeypatch):
    monkeypatch.setitem(METRICS, "cubic", MetricEntry("cubic", "Cubic", Family.NORM, fixed_p=3))
    X, y, Q = overlapping()
    assert_array_equal(
        build("mapnn", metric="cubic").fit(X, y).class_scores(Q), build("mapnn", p=3).fit(X, y).class_scores(Q)
    )


@pytest.mark.parametrize("unit", [1e-300, 1, 1e149])
def test_chebyshev_equals_scipy_to_the_bit(unit):
    X, _, Q = overlapping(sizes=(700, 600), n_features=5)
    assert_array_equal(nnlab.dissimilarity(Q * unit, X * unit, "chebyshev"), cdist(Q * unit, X * unit, "chebyshev"))


@pytest.mark.parametrize(("p", "point"), [(1, [4, 0, 0]), (2, [3, -1, 2]), (np.inf, [4, -4, 4]), (np.inf, [4, 0, 0])])
def test_the_depth_of_a_lone_point_reaches_its_distance_from_the_tile(p, point):
    """A greater depth would give wrong maps, and a smaller one slow maps."""
    zero = np.zeros(1, np.int32)
    lanes = Lanes(tile=zero, group=zero, start=np.array([0]), stop=np.array([1]), rows=zero)
    radius = 0.5
    depth = np.empty((1, 1))
    depths(float(p), np.array([point], float), np.zeros((1, 3)), np.array([radius]), lanes, depth)

    distance = np.linalg.norm(point, ord=p) - radius
    assert depth.item() <= distance
    assert_allclose(depth.item(), distance, rtol=2e-9)


@pytest.mark.parametrize("name", ["wknn", "mapnn", "hc"])
def test_a_chebyshev_map_fills_most_tiles_without_scoring_their_pixels(name, monkeypatch):
    scored = []
    score_pixels = Quadtree._score_pixels

    def counting(quadtree, batch):
        scored.append(len(batch.corners) * batch.size**2)
        score_pixels(quadtree, batch)

    monkeypatch.setattr(Quadtree, "_score_pixels", counting)
    X, y, _ = overlapping()
    drawn = nnlab.decision_map(build(name, metric="chebyshev").fit(X, y), (-4, 4), (-4, 4))
    assert 0 < sum(scored) < drawn.winner.size / 2


@pytest.mark.parametrize("p", range(3, 11))
def test_a_whole_power_is_right_to_the_last_digits_at_every_scale(p):
    random = np.random.RandomState(p)
    gaps = random.rand(3000, 3) * 10.0 ** random.uniform(-140, 140, (3000, 1))
    widest = gaps.max(axis=1).astype(np.longdouble)
    expected = widest * ((gaps / widest[:, None]) ** p).sum(axis=1) ** (1 / np.longdouble(p))
    found = nnlab.dissimilarity(np.zeros((1, 3)), gaps, p=p)[0]
    np.testing.assert_allclose(found, expected.astype(float), rtol=3e-14)


def test_equal_sums_of_cubes_are_equal_distances():
    assert nnlab.dissimilarity([[0, 0, 0]], [[3, 4, 5], [6, 0, 0], [0, 0, 0]], p=3).tolist() == [[6, 6, 0]]
