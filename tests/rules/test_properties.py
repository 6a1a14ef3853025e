"""Facts from the papers, invariances, and inputs that break similar tools."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import nnlab
from nnlab.errors import InputError
from nnlab.rules.batch_predict import decide_together
from nnlab.rules.catalogue import RULES
from nnlab.rules.spheres import DAMPINGS
from tests.samples import build, every_rule, every_rule_and_metric, lattice, overlapping

seeds = pytest.mark.parametrize("seed", range(3))


@parametrize_with_checks([build(name) for name in RULES])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_pipeline_and_grid_search():
    iris = nnlab.make_dataset("iris")
    pipeline = make_pipeline(nnlab.Preparation(), nnlab.MAPNNClassifier())
    search = GridSearchCV(pipeline, {"mapnnclassifier__n_neighbors": [1, 15]}).fit(iris.X, iris.y)
    by_hand = [
        cross_val_score(make_pipeline(nnlab.Preparation(), nnlab.MAPNNClassifier(k)), iris.X, iris.y).mean()
        for k in (1, 15)
    ]
    assert by_hand[0] != by_hand[1]
    assert search.cv_results_["mean_test_score"].tolist() == by_hand
    assert search.best_score_ > 0.94


@pytest.mark.parametrize("name", ["wknn", "lmknn", "pnn", "lmpnn", "mapnn"])
def test_k_of_one_is_the_nearest_neighbour(name):
    X, y, Q = overlapping()
    assert_array_equal(build(name, 1).fit(X, y).predict(Q), y[nnlab.dissimilarity(Q, X).argmin(axis=1)])


@pytest.mark.parametrize("damping", DAMPINGS)
@pytest.mark.parametrize(("lam", "end"), [(0, "ann"), (1, "hc")])
def test_every_blend_runs_from_ann_to_hc(damping, lam, end):
    X, y, Q = overlapping()
    blend = nnlab.BlendClassifier(lam, damping).fit(X, y)
    assert_array_equal(blend.class_scores(Q), build(end).fit(X, y).class_scores(Q))


def test_hc_on_log_distances_is_the_log_of_ann():
    X, y, Q = overlapping()
    logs = nnlab.HypersphereClassifier(log_distances=True).fit(X, y).class_scores(Q)
    assert_allclose(logs, np.log(build("ann").fit(X, y).class_scores(Q)), rtol=0, atol=1e-15)


def test_hc_at_g_zero_is_the_nearest_neighbour_and_at_g_one_spheres_do_not_overlap():
    X, y, Q = overlapping(n_queries=3000)
    assert_array_equal(build("hc", g=0).fit(X, y).predict(Q), build("knn", 1).fit(X, y).predict(Q))
    assert (build("hc", g=1).fit(X, y).class_scores(Q) < 0).sum(axis=1).max() == 1


@pytest.mark.parametrize(("name", "depends"), [("ann", False), ("hc", False), ("blend", True)])
def test_only_a_blend_depends_on_the_unit(name, depends):
    X, y, Q = overlapping(n_queries=500)
    changed = build(name).fit(X, y).predict(Q) != build(name).fit(X * 1024, y).predict(Q * 1024)
    assert changed.any() == depends


@pytest.mark.parametrize("sample", [overlapping, lattice])
def test_rules_decide_together_as_they_do_alone(sample):
    X, y, Q = sample()
    first = build("ann").fit(X, y)
    rules = [first, *(build("blend", lam=lam).fit_prepared(first.training_) for lam in np.linspace(0, 1, 9))]
    rules += [build(name, k).fit_prepared(first.training_) for k in (15, 1, 4) for name in RULES]
    assert_array_equal(decide_together(rules, Q), [rule.predict(Q) for rule in rules])


@every_rule
@seeds
def test_row_order_does_not_matter_without_ties(name, seed):
    X, y, Q = overlapping(seed)
    order = np.random.RandomState(seed).permutation(len(y))
    assert_array_equal(build(name).fit(X[order], y[order]).predict(Q), build(name).fit(X, y).predict(Q))


@every_rule
@seeds
def test_renaming_classes_changes_nothing_even_at_ties(name, seed):
    X, y, Q = lattice(seed)
    names = np.array(["zebra", "ant", "moth"])
    assert_array_equal(build(name, 4).fit(X, names[y]).predict(Q), names[build(name, 4).fit(X, y).predict(Q)])


@every_rule
@seeds
def test_timestamps_give_what_their_differences_give(name, seed):
    X, y, Q = lattice(seed, n_features=3)
    assert_array_equal(build(name).fit(X + 1.7e9, y).predict(Q + 1.7e9), build(name).fit(X, y).predict(Q))


@every_rule
@pytest.mark.parametrize("scale", ["minmax", "standard"])
def test_a_constant_column_is_scaled_away(name, scale):
    X, y, Q = overlapping()
    wide_X, wide_Q = np.c_[X, np.full(len(X), 0.1)], np.c_[Q, np.linspace(0, 9, len(Q))]
    pipeline = make_pipeline(nnlab.Preparation(scale), build(name))
    assert_array_equal(pipeline.fit(wide_X, y).predict(wide_Q), pipeline.fit(X, y).predict(Q))


@pytest.mark.parametrize("labels", [["zebra", "ant"], ["ant", "zebra"]])
def test_a_tied_vote_goes_to_the_nearer_point(labels):
    assert build("knn", 2).fit([[0], [3]], labels).predict([[1]])[0] == labels[0]


def test_a_short_class_does_not_win_by_having_fewer_terms():
    rule = build("pnn", 5).fit([[10], [11], [12], [13], [14], [-20]], list("aaaaab"))
    assert rule.predict([[0]])[0] == "a"
    assert_allclose(rule.class_scores([[0]]), [[25.55, 20 * 137 / 60]], rtol=1e-15)


@pytest.mark.parametrize("rule", [build("ann"), build("hc"), *(build("blend", lam=0, damping=d) for d in DAMPINGS)])
@pytest.mark.parametrize("X", [[[1], [1], [4]], [[1], [1], [1]]])
def test_one_point_with_two_labels_scores_finitely(rule, X):
    assert np.isfinite(rule.fit(X, list("abb")).class_scores([[1], [2]])).all()


@every_rule
@pytest.mark.parametrize(("value", "cause"), [(np.nan, "NaN"), (np.inf, "infinity"), (1e200, "too large")])
def test_unmeasurable_values_are_named(name, value, cause):
    X, y, _ = overlapping()
    with pytest.raises(InputError, match=cause):
        build(name).fit(X, y).predict([[0, value]])
    X[3, 1] = value
    with pytest.raises(InputError, match=cause):
        build(name).fit(X, y)


@pytest.mark.parametrize(
    ("rule", "y", "cause"),
    [
        (build("knn", 1), "aaa", "one class"),
        (build("mapnn", 4), "aab", "only 3 training rows"),
        (build("knn", 0), "aab", "at least 1"),
        (build("knn", 1.5), "aab", "whole number"),
        (build("ibt", 9), "aab", "only 3 training rows"),
        (build("ibt", test="z"), "aab", "test must be one of"),
        (build("blend", lam=1.1), "aab", "from 0 to 1"),
        (build("blend", damping="cubic"), "aab", "damping must be one of"),
        (build("hc", g=-1), "aab", "g must be"),
        (build("ann", metric="no such metric"), "aab", "metric must be one of"),
        (build("ann", metric="minkowski", p=0), "aab", "p must be a number above 0"),
        (build("ann", metric="mass", p=-1), "aab", "p must be a number of at least 0"),
        (build("ann", nominal=[1]), "aab", "nominal column"),
    ],
)
def test_bad_settings_are_named(rule, y, cause):
    with pytest.raises(InputError, match=cause):
        rule.fit([[0], [1], [2]], list(y))


@every_rule_and_metric
@pytest.mark.parametrize("sample", [lambda: overlapping(sizes=(12, 1, 3, 9)), lattice], ids=["short", "tied"])
def test_an_explanation_adds_up_to_the_prediction(name, metric, sample):
    X, y, Q = sample()
    rule = build(name, 4, **metric).fit(X, y)
    for q, scores, winner in zip(Q[:6], rule.class_scores(Q), rule.predict(Q), strict=False):
        explanation = rule.explain(q)
        assert explanation.winner == winner
        assert_allclose(explanation.scores, scores, rtol=1e-13)
        sums = [sum(term.value for term in own.terms) for own in explanation.classes]
        assert_allclose(sums, scores, rtol=1e-13, atol=1e-14)
        assert (len(explanation.tied) > 1) == (np.isclose(scores, scores.min(), rtol=1e-12, atol=0).sum() > 1)
        assert all((y[own.neighbors] == own.label).all() for own in explanation.classes)


@pytest.mark.parametrize("name", ["wknn", "lmknn", "pnn", "lmpnn", "mapnn", "blend"])
def test_each_term_lies_where_its_distance_says(name):
    X, y, Q = overlapping(n_features=5)
    terms = [term for own in build(name, 6).fit(X, y).explain(Q[0]).classes for term in own.terms]
    assert_allclose(
        [np.linalg.norm(term.point - Q[0]) for term in terms], [term.distance for term in terms], rtol=1e-14
    )


def test_a_query_may_be_a_row_of_a_frame():
    X, y, _ = overlapping()
    frame = pd.DataFrame(X, columns=["a", "b"])
    assert build("knn", 1).fit(frame, y).explain(frame.iloc[4]).winner == y[4]
