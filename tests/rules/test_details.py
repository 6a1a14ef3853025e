"""Each family's details against the definition."""

import itertools
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

import nnlab
from nnlab.rules.details import AverageDetails, Details, PlacementDetails, SphereDetails, TwoSampleDetails, VoteDetails
from tests import naive
from tests.samples import build, every_metric, lattice, overlapping


def nearest_first(q, X, **metric):
    distances = naive.dissimilarities(q, X, X, **metric)
    return np.argsort(distances, kind="stable"), distances


@pytest.mark.parametrize("name", ["knn", "wknn"])
def test_voters_have_their_ranks_among_all_classes_and_the_reach_of_the_vote(name):
    X, y, Q = lattice()
    order, distances = nearest_first(Q[0], X)
    for explained in build(name, 9).fit(X, y).explain(Q[0]).classes:
        places = np.flatnonzero(y[order[:9]] == explained.label)
        assert_array_equal(explained.ranks, places + 1)
        assert_array_equal(explained.neighbors, order[places])
        assert explained.details == VoteDetails(reach=pytest.approx(distances[order[8]]))


@pytest.mark.parametrize(
    ("k", "reason"),
    [
        (1, "The nearest point is B, so the prediction is B."),
        (5, "3 of the 5 nearest points are A (60%), so the prediction is A."),
        (4, "A and B tie, each with 2 of the 4 nearest points. Of those, the nearest is B, so the prediction is B."),
    ],
)
def test_a_vote_is_told_in_counts(k, reason):
    assert nnlab.KNNClassifier(k).fit([[1], [2], [3], [4], [5]], list("BABAA")).explain([0]).reason == reason


@pytest.mark.parametrize("name", ["knn", "wknn", "ibt"])
def test_no_vote_or_p_value_is_shown_negated_or_as_a_logarithm(name):
    X, y, Q = overlapping()
    for q in Q[:10]:
        why = build(name, 5).fit(X, y).explain(q)
        results = [why.reason, *(explained.summary.split(":")[-1] for explained in why.classes)]
        assert not re.search(r"(?<!e)−|log", " ".join(results))


def test_a_p_value_too_small_for_a_float_is_still_written():
    X = np.arange(6000.0)[:, None]
    why = nnlab.IBTClassifier(neighbors="all").fit(X, X[:, 0] >= 3000).explain([0])
    exponent = int(why.classes[0].summary.split("e−")[1])
    assert exponent == pytest.approx(-why.classes[0].score / np.log(10), abs=1)


@pytest.mark.parametrize(
    ("name", "details"),
    [
        ("pnn", Details()),
        ("lmknn", AverageDetails("mean")),
        ("lmpnn", AverageDetails("running means")),
        ("hlm", AverageDetails("running means")),
        ("mapnn", AverageDetails("midpoints")),
    ],
)
def test_the_kind_of_average_is_what_the_terms_hold(name, details):
    X, y, Q = overlapping(sizes=(12, 1, 3, 9), n_features=3)
    q, k = Q[0], 5
    order, _ = nearest_first(q, X)
    for explained in build(name, k).fit(X, y).explain(q).classes:
        rows = order[y[order] == explained.label][:k].tolist()
        pairs = sorted(itertools.combinations(rows, 2), key=lambda pair: np.linalg.norm(X[list(pair)].mean(axis=0) - q))
        averaged = {
            Details(): [(row,) for row in rows],
            AverageDetails("mean"): [tuple(rows)],
            AverageDetails("running means"): [tuple(rows[: j + 1]) for j in range(len(rows))],
            AverageDetails("midpoints"): pairs[:k] or [tuple(rows)],
        }[details]
        assert explained.details == details
        assert [term.rows for term in explained.terms] == averaged
        assert_allclose(explained.pseudo_neighbors, [X[list(some)].mean(axis=0) for some in averaged], rtol=1e-14)


@every_metric
@pytest.mark.parametrize("name", ["ann", "hc", "blend"])
def test_the_sphere_is_the_best_of_its_class_and_reaches_its_rival(name, metric):
    X, y, Q = overlapping(n_features=3)
    radii = naive.radii(X, y, **metric)
    s = naive.dissimilarities(Q[0], X, X, **metric)
    corrected = naive.corrected_distances(name, s, radii)
    for explained in build(name, **metric).fit(X, y).explain(Q[0]).classes:
        (row,) = explained.neighbors
        sphere = explained.details
        assert type(sphere) is SphereDetails
        assert y[row] == explained.label != y[sphere.rival]
        assert_allclose(corrected[row], corrected[y == explained.label].min(), rtol=1e-12)
        to_rival = naive.dissimilarities(X[row], X[[sphere.rival]], X, **metric)[0]
        assert_allclose([radii[row], to_rival], sphere.radius, rtol=1e-12, atol=1e-15)
        assert_allclose(explained.distances, s[row], rtol=1e-12, atol=1e-15)


def plain_statistic(test, own, rest):
    if test == "precedence":
        return len(own)
    if len(own) == 0 or len(rest) == 0 or np.ptp(np.r_[own, rest]) == 0:
        return np.nan
    if test == "ranksum":
        result = stats.mannwhitneyu(own, rest, alternative="less", method="asymptotic", use_continuity=False)
        return stats.norm.ppf(result.pvalue)
    if test == "t":
        return stats.ttest_ind(own, rest).statistic
    return stats.ks_2samp(own, rest, alternative="greater", method="asymp").statistic


@pytest.mark.parametrize("test", ["ranksum", "t", "ks", "precedence"])
@pytest.mark.parametrize("neighbors", ["all", "direct", "separate"])
@pytest.mark.parametrize("sample", [overlapping, lattice])
@pytest.mark.parametrize("k", [2, 7])
@pytest.mark.filterwarnings("ignore:.*:RuntimeWarning")
def test_a_test_shows_its_samples_its_statistic_and_its_p_value(test, neighbors, sample, k):
    X, y, Q = sample()
    rule = nnlab.IBTClassifier(test, neighbors, k).fit(X, y)
    for q in Q[:3]:
        order, distances = nearest_first(q, X)
        log_p_values = naive.ibt_scores(q, X, y, k, test, neighbors)
        for explained, log_p in zip(rule.explain(q).classes, log_p_values, strict=True):
            own, rest = naive.two_samples(order, y, explained.label, k, "direct" if test == "precedence" else neighbors)
            found = explained.details
            assert type(found) is TwoSampleDetails
            assert_array_equal(explained.neighbors, own)
            assert_array_equal(found.rest, rest)
            assert_allclose(found.rest_distances, distances[rest], rtol=1e-14)
            assert_allclose(found.p, np.exp(log_p), rtol=1e-12)
            statistic = plain_statistic(test, distances[own], distances[rest])
            assert_allclose(found.statistic, statistic, rtol=1e-10, atol=1e-14)


@pytest.mark.parametrize("name", ["tbc", "idc"])
def test_a_placement_shows_the_whole_class_and_both_statistics(name):
    X, y, Q = overlapping(n_features=3)
    for explained in build(name).fit(X, y).explain(Q[0]).classes:
        is_member = y == explained.label
        assert type(explained.details) is PlacementDetails
        assert_array_equal(explained.details.members, np.flatnonzero(is_member))
        assert_allclose(explained.details.mean, X[is_member].mean(axis=0), rtol=1e-14)
        first, second = naive.placements(name, Q[0], X[is_member], X[~is_member], X)
        assert_allclose([term.value for term in explained.terms], [first, -second], rtol=1e-11)


def test_a_nominal_column_has_no_mean():
    X, y, Q = lattice()
    for explained in build("tbc", nominal=[0]).fit(X, y).explain(Q[0]).classes:
        assert_array_equal(explained.details.mean, [np.nan, X[y == explained.label, 1].mean()])
