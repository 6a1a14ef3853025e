"""A rule does what its parameters and its columns say, however it comes to be fitted."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import nnlab
from nnlab.errors import InputError
from nnlab.experiments.splits import Protocol
from nnlab.rules import votes
from nnlab.rules.catalogue import RULES
from nnlab.scene.fitting import SceneModels, fit_all, predict_all
from nnlab.scene.model import Query, Recipe, Scene
from nnlab.scene.tables import explanation_table
from tests.samples import THREE_BLOBS, build, every_rule, overlapping


@parametrize_with_checks([nnlab.Preparation(scale) for scale in ("minmax", "standard", "none")])
def test_preparation_passes_scikit_learns_checks(estimator, check):
    check(estimator)


def test_reordered_columns_are_refused():
    iris = nnlab.make_dataset("iris")
    frame = pd.DataFrame(iris.X, columns=iris.feature_names)
    pipeline = make_pipeline(nnlab.Preparation(), nnlab.KNNClassifier()).fit(frame, iris.y)
    assert pipeline.score(frame, iris.y) == 0.96
    with pytest.raises(InputError, match="same order"):
        pipeline.predict(frame.iloc[:, ::-1])
    with pytest.raises(InputError, match="same order"):
        nnlab.dissimilarity(frame.iloc[:, ::-1], frame)


@pytest.mark.parametrize("nominal", [[0], np.array([0]), np.array([0, 1])])
def test_preparation_takes_nominal_columns_as_an_array(nominal):
    prepared = nnlab.Preparation(nominal=nominal).fit_transform([[3, 0, 2], [3, 1, 4], [np.nan, 1, 6], [7, 0, 6]])
    assert_array_equal(prepared, [[3, 0, 0], [3, 1, 0.5], [3, 1, 1], [7, 0, 1]])


def test_p_alone_means_minkowski_as_in_scikit_learn():
    X, y, Q = overlapping(n_queries=500)
    expected = KNeighborsClassifier(1, p=1).fit(X, y).predict(Q)
    assert_array_equal(nnlab.KNNClassifier(1, p=1).fit(X, y).predict(Q), expected)
    assert (nnlab.KNNClassifier(1).fit(X, y).predict(Q) != expected).any()
    assert nnlab.dissimilarity([[0, 0]], [[3, 4]], p=1).item() == 7


@pytest.mark.parametrize("name", [name for name, entry in RULES.items() if "p" in entry.parameters])
def test_every_rule_takes_p_alone(name):
    X, y, Q = overlapping()
    manhattan = build(name, metric="manhattan").fit(X, y)
    assert_array_equal(build(name, p=1).fit(X, y).class_scores(Q), manhattan.class_scores(Q))


def test_p_alone_means_minkowski_in_a_scene():
    assert Scene(settings={"p": 1}).rule_spec().settings["metric"] == "minkowski"
    assert Scene().rule_spec("knn:p=1").settings["metric"] == "minkowski"
    assert Scene(settings={"metric": "mass"}).rule_spec("knn:p=1").settings["metric"] == "mass"
    assert Scene(settings={"metric": "euclidean", "p": 1}).rule_spec().settings["metric"] == "euclidean"


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("blend", {"lam": 1}),
        ("blend", {"damping": "none"}),
        ("hc", {"log_distances": True}),
        ("hc", {"g": 1}),
        ("mapnn", {"n_neighbors": 9}),
        ("ibt", {"test": "precedence"}),
        ("pnn", {"metric": "mass"}),
        ("idc", {"p": 1}),
        ("tbc", {"nominal": np.array([1])}),
    ],
)
def test_a_parameter_changed_after_fit_takes_effect_everywhere(name, change):
    X, y, Q = overlapping()
    X[:, 1] = X[:, 1].round()
    fresh = build(name, **change).fit(X, y)

    def changed():
        return build(name).fit(X, y).set_params(**change)

    assert not np.allclose(build(name).fit(X, y).class_scores(Q), fresh.class_scores(Q))
    assert_array_equal(changed().class_scores(Q), fresh.class_scores(Q))
    for explained, expected in zip(changed().explain(Q[0]).classes, fresh.explain(Q[0]).classes, strict=True):
        assert (explained.arithmetic, explained.score) == (expected.arithmetic, expected.score)
    maps = [nnlab.decision_map(rule, (-2, 2), (-2, 2), (30, 30)).winner for rule in (changed(), fresh)]
    assert_array_equal(*maps)


def test_a_bad_parameter_set_after_fit_is_refused_every_time():
    X, y, Q = overlapping()
    rule = build("blend").fit(X, y).set_params(lam=2)
    for _ in range(2):
        with pytest.raises(InputError, match="from 0 to 1"):
            rule.predict(Q)


class EveryTwelfthRow(nnlab.KNNClassifier):
    def fit(self, X, y):
        return super().fit(X[::12], y[::12])


class AlwaysTheLastClass(nnlab.KNNClassifier):
    def predict(self, X):
        return np.repeat(self.classes_[-1:], len(X))


def add_to_catalogue(monkeypatch, rule_class):
    monkeypatch.setattr(votes, rule_class.__name__, rule_class, raising=False)
    monkeypatch.setitem(
        RULES,
        rule_class.__name__,
        replace(RULES["knn"], name=rule_class.__name__, estimator=f"votes.{rule_class.__name__}"),
    )
    return rule_class.__name__


def check_against_fit_and_predict(name):
    data = nnlab.make_dataset("gaussian-i", 60, dims=2)
    labels = pd.factorize(data.y)[0]
    splits = [Protocol(folds=4).split(labels, number) for number in range(4)]
    accuracy = cross_val_score(make_pipeline(nnlab.Preparation(), build(name)), data.X, labels, cv=splits)
    errors = nnlab.compare(data.X, data.y, ["knn:k=2", name], folds=4, per_split=True)
    assert_allclose(errors.error[errors.rule == name], 1 - accuracy, rtol=1e-14)

    scene = THREE_BLOBS.with_data(Recipe(name="blobs", n_per_class=90))
    models = SceneModels(scene)
    scene_data = models.scene_data
    choice = scene.rule_spec(name)
    rule = build(name, **choice.settings).fit(scene_data.X[scene_data.train], scene_data.labels[scene_data.train])
    together = predict_all(fit_all(models.shown, [scene.rule_spec("knn:k=2"), choice]), scene_data.X[scene_data.test])
    assert_array_equal(together[1], rule.predict(scene_data.X[scene_data.test]))

    drawn = nnlab.decision_map(
        clone(rule).fit(scene_data.X[scene_data.train], scene_data.labels[scene_data.train]), (-3, 3), (-3, 3), (9, 9)
    )
    assert_array_equal(drawn.winner[4], rule.predict(np.c_[drawn.x, np.full(9, drawn.y[4])]))


@every_rule
def test_experiments_and_pictures_give_what_fit_and_predict_give(name):
    check_against_fit_and_predict(name)


@pytest.mark.parametrize("rule_class", [EveryTwelfthRow, AlwaysTheLastClass])
def test_so_they_do_for_a_rule_with_its_own_fit_or_predict(rule_class, monkeypatch):
    check_against_fit_and_predict(add_to_catalogue(monkeypatch, rule_class))


def test_the_explanation_of_a_thinned_rule_points_at_the_rows_it_kept(monkeypatch):
    choice = THREE_BLOBS.rule_spec(add_to_catalogue(monkeypatch, EveryTwelfthRow))
    table = explanation_table(THREE_BLOBS, [choice], Query(x=0, y=0)).dropna()
    assert len(table) == choice.settings["n_neighbors"]
    assert_allclose(
        np.hypot(*SceneModels(THREE_BLOBS).scene_data.X[table.rows.astype(int)].T), table.distance, rtol=1e-14
    )


@pytest.mark.parametrize(
    "call",
    [
        lambda: nnlab.KNNClassifier(1).fit([[0], [1]], [0.5, 1.5]),
        lambda: nnlab.KNNClassifier(1).fit([[0], [1]], [0]),
        lambda: nnlab.KNNClassifier(1).fit([["x"], [1]], [0, 1]),
        lambda: nnlab.KNNClassifier(1).fit([[0], [1]], [0, 1]).predict([[0, 1]]),
        lambda: nnlab.KNNClassifier(1).fit([[0], [1]], [0, 1]).explain(["x"]),
        lambda: nnlab.Preparation().fit([["x"]]),
        lambda: nnlab.Preparation(nominal=[3]).fit([[1]]),
        lambda: nnlab.dissimilarity([0, 1], [[0, 1]]),
        lambda: nnlab.fisher_scores([["x"]], [0]),
        lambda: nnlab.Scene(settings={"lam": 2}),
    ],
)
def test_bad_input_is_an_input_error_whichever_library_notices(call):
    with pytest.raises(nnlab.InputError):
        call()
