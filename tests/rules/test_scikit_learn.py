"""The estimators do what scikit-learn's do: probabilities, margins, neighbours, and KNN as a stand-in."""

import pickle
import threading

import numpy as np
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_iris
from sklearn.ensemble import BaggingClassifier, StackingClassifier, VotingClassifier
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier, KNeighborsTransformer, NeighborhoodComponentsAnalysis
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

import nnlab
from nnlab import InputError, KNNClassifier
from nnlab.rules.batch_predict import fit_together, predict_together
from nnlab.rules.catalogue import RULES
from tests.samples import build, every_metric, every_rule, lattice, overlapping

X, y, Q = overlapping(sizes=(60, 45, 30), n_features=3)


def strengths(rule, queries):
    return rule.predict_proba(queries) if hasattr(rule, "predict_proba") else rule.decision_function(queries)


@every_rule
def test_votes_have_shares_and_the_others_margins(name):
    rule = build(name).fit(X, y)
    assert hasattr(rule, "predict_proba") == RULES[name].votes != hasattr(rule, "decision_function")
    scores = rule.class_scores(Q)
    if RULES[name].votes:
        expected = scores / scores.sum(axis=1, keepdims=True)
    else:
        expected = np.column_stack([np.delete(scores, c, axis=1).min(axis=1) - scores[:, c] for c in range(3)])
    assert_allclose(strengths(rule, Q), expected, atol=1e-12)


@every_rule
@pytest.mark.parametrize("n_classes", [2, 3])
def test_the_largest_value_is_the_prediction_also_in_a_tie(name, n_classes):
    rows, labels, queries = lattice(n_queries=200)
    rule = build(name, k=4).fit(rows, labels % n_classes)
    values = strengths(rule, queries)
    if values.ndim == 1:
        values = np.column_stack([-values, values])
    assert (np.diff(np.sort(values, axis=1))[:, -1] > 0).all()
    assert_array_equal(values.argmax(axis=1), rule.predict(queries))


@every_rule
def test_scikit_learns_tools_take_a_rule(name):
    is_first = y == 0
    assert GridSearchCV(build(name), {}, scoring="roc_auc", cv=3).fit(X, is_first).best_score_ > 0.75
    calibrated = CalibratedClassifierCV(build(name), cv=3)
    ensembles = [
        calibrated,
        OneVsRestClassifier(build(name)),
        StackingClassifier([("rule", build(name))], cv=3),
        VotingClassifier([("rule", calibrated), ("knn", KNNClassifier())], voting="soft"),
    ]
    for ensemble in ensembles:
        assert ensemble.fit(X, y).score(X, y) > 0.65


@every_metric
def test_kneighbors_follows_the_metric_and_puts_the_earlier_row_first(metric):
    rows, labels, queries = lattice()
    for rule in (nnlab.MAPNNClassifier(**metric), nnlab.HypersphereClassifier(**metric)):
        distances, found = rule.fit(rows, labels).kneighbors(queries)
        everything = nnlab.dissimilarity(queries, rows, **metric)
        assert_array_equal(found, np.argsort(everything, kind="stable")[:, :5])
        assert_allclose(distances, np.sort(everything)[:, :5])

    among_rows = nnlab.dissimilarity(rows, rows, **metric) + np.diag(np.full(len(rows), np.inf))
    others = rule.kneighbors(n_neighbors=2, return_distance=False)
    assert_array_equal(others, np.argsort(among_rows, kind="stable")[:, :2])


@pytest.mark.parametrize(
    "settings",
    [
        {"n_neighbors": 11, "weights": "distance"},
        {"weights": "distance", "metric": "l1", "n_jobs": -1, "algorithm": "kd_tree", "leaf_size": 5},
        {"weights": lambda distances: np.exp(-distances), "p": 3, "n_jobs": 1},
        {"weights": None, "metric": "cosine"},
    ],
)
def test_knn_stands_in_for_scikit_learns(settings):
    ours, theirs = (kind(**settings).fit(X, y) for kind in (KNNClassifier, KNeighborsClassifier))
    queries = np.vstack([Q, X[:5]])  # Some lie on a training point.
    assert_allclose(ours.predict_proba(queries), theirs.predict_proba(queries), atol=1e-12)
    for mode in ("connectivity", "distance"):
        assert_allclose(ours.kneighbors_graph(mode=mode).toarray(), theirs.kneighbors_graph(mode=mode).toarray())
    assert set(theirs.get_params()) < set(ours.get_params())


def test_the_examples_of_scikit_learns_guide_need_only_another_import():
    def results(knn):
        frame, labels = load_iris(as_frame=True, return_X_y=True)
        frame = frame + np.random.RandomState(0).normal(0, 0.01, frame.shape)  # Ties are broken in different ways.
        scaled = Pipeline([("scaler", StandardScaler()), ("knn", knn(n_neighbors=11))])
        scaled.set_params(knn__weights="distance").fit(frame.iloc[:, :2], labels)
        display = DecisionBoundaryDisplay.from_estimator(
            scaled, frame.iloc[:, :2], response_method="predict", ax=Figure().subplots()
        )
        learnt = make_pipeline(NeighborhoodComponentsAnalysis(random_state=42), knn(n_neighbors=3, weights="distance"))
        cached = make_pipeline(KNeighborsTransformer(n_neighbors=9), knn(metric="precomputed", weights="distance"))
        bagged = BaggingClassifier(knn(weights="distance"), max_samples=0.5, max_features=0.5, random_state=0)
        return [display.response, *(cross_val_score(model, frame, labels) for model in (learnt, cached, bagged))]

    for ours, theirs in zip(results(KNNClassifier), results(KNeighborsClassifier), strict=True):
        assert_array_equal(ours, theirs)


@pytest.mark.parametrize("name", ["knn", "wknn"])
def test_precomputed_distances_give_what_the_rows_give(name):
    rows, labels, _ = lattice()
    given = nnlab.dissimilarity(rows, rows)
    from_given = cross_val_score(build(name, metric="precomputed"), given, labels, scoring="neg_log_loss")
    assert_array_equal(from_given, cross_val_score(build(name), rows, labels, scoring="neg_log_loss"))


def test_weighted_votes_agree_in_maps_sweeps_and_explanations():
    rows, labels, queries = overlapping()
    rules = [KNNClassifier(k, weights=weights) for k in (3, 9) for weights in ("uniform", "distance")]
    fit_together(rules, rows, labels)
    assert_array_equal(predict_together(rules, queries), [rule.predict(queries) for rule in rules])

    rule = pickle.loads(pickle.dumps(rules[-1]))
    drawn = nnlab.decision_map(rule, (-3, 3), (-3, 3), (90, 90))
    assert_array_equal(drawn.winner.ravel(), rule.predict(np.stack(np.meshgrid(drawn.x, drawn.y), -1).reshape(-1, 2)))
    why = rule.explain(queries[0])
    assert "votes weigh most" in why.reason
    assert_allclose(why.scores, [-(1 / own.distances).sum() for own in why.classes])


def test_one_job_keeps_to_one_thread():
    threads = set()

    def weights(distances):
        threads.add(threading.get_ident())
        return np.ones_like(distances)

    KNNClassifier(weights=weights, n_jobs=1).fit(X, y).predict(np.tile(Q, (3000, 1)))
    assert threads == {threading.get_ident()}


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: KNNClassifier(weights="near").fit(X, y), "weights must be one of"),
        (lambda: KNNClassifier(weights=np.negative).fit(X, y).predict(Q), "at least 0"),
        (lambda: KNNClassifier(n_jobs=0).fit(X, y), "n_jobs"),
        (lambda: KNNClassifier(metric=len).fit(X, y), "metric must be one of"),
        (lambda: KNNClassifier(metric_params={"w": [1, 2, 3]}).fit(X, y), "metric_params"),
        (lambda: KNNClassifier(metric="precomputed").fit(X, y), "square"),
        (lambda: KNNClassifier().fit(X, y).predict(None), "loo"),
        (lambda: KNNClassifier().fit(X, y).kneighbors(n_neighbors=len(X)), "smaller k"),
        (lambda: KNNClassifier().fit(X, y).kneighbors_graph(mode="near"), "mode"),
        (
            lambda: (
                make_pipeline(KNeighborsTransformer(n_neighbors=2), KNNClassifier(metric="precomputed"))
                .fit(X, y)
                .predict(Q)
            ),
            "has only 3",
        ),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_texts_in_an_object_array_are_labels_like_any_others():
    X = np.arange(8.0).reshape(4, 2)
    rule = KNNClassifier(1).fit(X, np.array(["b", "a", "c", "a"], object))
    assert (rule.classes_.tolist(), rule.predict(X).tolist()) == (["a", "b", "c"], ["b", "a", "c", "a"])
    with pytest.raises(ValueError, match=r"missing|NaN"):
        KNNClassifier(1).fit(X, np.array(["b", None, "c", "a"], object))
