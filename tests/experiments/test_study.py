"""A sweep leaves a rule's own settings alone, and a study says what it ran."""

import pandas as pd
import pytest

import nnlab
from nnlab.experiments.study import study
from nnlab.experiments.trial import Trial
from nnlab.views.results import results_picture

MOONS = nnlab.make_dataset("moons", 40)


def errors_of(table, rule):
    return table.error[table.rule == rule].tolist()


def alone(rule):
    return nnlab.compare(MOONS.X, MOONS.y, [rule]).error[0]


def test_a_rules_own_k_wins_over_the_sweep():
    flat = ["knn:k=1", "knn:k=tuned", "ibt:k=7", "svm"]
    table = nnlab.sweep_k(MOONS.X, MOONS.y, ["knn", *flat], ks=[1, 9, 50])
    assert errors_of(table, "knn") == [alone(f"knn:k={k}") for k in (1, 9, 50)]
    for rule in flat:
        assert errors_of(table, rule) == [alone(rule)] * 3
    assert table.settings[table.rule == "knn:k=1"].str.contains("n_neighbors=1 ").all()


def test_the_sweep_wins_over_a_setting_for_all_rules():
    swept = nnlab.sweep_k(MOONS.X, MOONS.y, ["knn"], ks=[1, 50], n_neighbors=9)
    pd.testing.assert_frame_equal(swept, nnlab.sweep_k(MOONS.X, MOONS.y, ["knn"], ks=[1, 50]))


def test_a_flat_line_is_computed_once(monkeypatch):
    counts = set()
    call = Trial.__call__
    monkeypatch.setattr(Trial, "__call__", lambda trial, split: counts.add(len(trial.candidates)) or call(trial, split))
    table = nnlab.sweep_k(MOONS.X, MOONS.y, ["knn", "svm"], ks=[1, 2, 3], folds=4, per_split=True)
    assert counts == {4}
    assert table.groupby(["rule", "k"]).size().tolist() == [4] * 6


def test_a_rules_own_lambda_wins_over_the_sweep():
    flat = ["blend:lam=0.9", "blend:lam=tuned", "knn:k=1"]
    sweep = study([MOONS], ["blend", "blend:metric=cosine", *flat], "lam", scale="minmax").tables["sweep"]
    assert sweep.rule.nunique() == 4 + 1 + len(flat)
    assert errors_of(sweep, "blend:metric=cosine")[-1] == alone("hc:metric=cosine")
    for rule in flat:
        assert errors_of(sweep, rule) == [alone(rule)] * 11


def test_the_lambda_chart_names_the_dampings_and_the_other_rules():
    picture = results_picture(study([MOONS], ["knn"], "lam").charts)
    names = {key.text for key in picture.part("results").parts[-1].keys}
    assert names == {"δ = 0", "δ = λ", "δ = λ²", "δ = √λ", "KNN"}


@pytest.mark.parametrize("over", ["size", "noise_features", "outliers", "label_noise"])
def test_the_other_sweeps_run_each_rule_as_it_is_named(over):
    sweep = study([MOONS], ["knn", "knn:k=1", "knn:k=5"], over).tables["sweep"]
    assert errors_of(sweep, "knn") == errors_of(sweep, "knn:k=5") != errors_of(sweep, "knn:k=1")


def test_the_method_says_what_ran():
    finding = study([MOONS], ["ibt", "knn", "pnn:k=tuned"], "k", "plain", folds=4, repeats=2)
    for words in ("4-fold cross-validation, repeated 2 times", "Moons is unscaled", "plain paired t-test"):
        assert words in finding.method
    for rule in ("IBT, k = 3", "KNN, k = 5", "PNN, k tuned"):
        assert rule in finding.method
    sweep = finding.tables["sweep"]
    assert errors_of(finding.tables["errors"], "ibt") == errors_of(sweep[sweep.k == 3], "ibt")


@pytest.mark.parametrize(("rules", "repeats"), [(["knn"], 5), (["knn", "hc"], 1)])
def test_the_method_names_no_test_that_did_not_run(rules, repeats):
    finding = study([MOONS], rules, protocol="halves", repeats=repeats)
    assert "t-test" not in finding.method
    assert "pairwise tests" not in finding.tables


def test_a_rule_named_twice_counts_once():
    finding = study([MOONS, MOONS], ["knn", "knn", "hc"])
    assert finding.tables["errors"].data.tolist() == ["Moons", "Moons", "Moons′", "Moons′"]
