import threading

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import nnlab
from nnlab.experiments.engine import on_cluster
from nnlab.experiments.splits import Protocol
from nnlab.experiments.study import SWEEPS, study
from nnlab.rules.catalogue import RULES
from nnlab.rules.training import TrainingSet
from tests import naive
from tests.samples import build, every_metric, lattice, overlapping


def splits(protocol, y):
    labels = pd.factorize(y)[0]
    return [protocol.split(labels, number) for number in range(protocol.count(len(y)))]


def prepared(rule):
    return make_pipeline(nnlab.Preparation(), rule)


@pytest.mark.parametrize(("protocol", "times"), [(Protocol("kfold", 4, 3), 3), (Protocol("loo"), 1)])
def test_each_repeat_tests_every_row_once(protocol, times):
    y = overlapping()[1]
    made = splits(protocol, y)
    assert all(sorted([*train, *test]) == list(range(len(y))) for train, test in made)
    assert (np.bincount(np.concatenate([test for _, test in made])) == times).all()


def test_folds_are_stratified_and_halves_are_equal():
    y = np.repeat([0, 1, 2], [50, 21, 3])
    assert np.ptp([np.bincount(y[test], minlength=3) for _, test in splits(Protocol(), y)], axis=0).max() == 1
    assert {len(test) for _, test in splits(Protocol("halves", repeats=5), y)} == {37}


@pytest.mark.parametrize("sample", [overlapping, lattice])
def test_a_sweep_equals_fitting_each_rule_in_a_pipeline(sample):
    X, y, _ = sample()
    X[::7, 0] = np.nan
    table = nnlab.sweep_k(X, y, list(RULES), [1, 2, 16], folds=4, seed=3)
    cv = splits(Protocol(folds=4, seed=3), y)
    for row in table.itertuples():
        errors = 1 - cross_val_score(prepared(build(row.rule, row.k)), X, y, cv=cv)
        error = np.average(errors, weights=[len(test) for _, test in cv])
        assert (row.error, row.error_se) == pytest.approx((error, stats.sem(errors))), row


def test_lambda_baselines_and_balanced_accuracy():
    X, y, _ = overlapping()
    cv = splits(Protocol(), y)
    for row in nnlab.sweep_lambda(X, y, lams=[0, 0.3]).itertuples():
        predicted = cross_val_predict(prepared(nnlab.BlendClassifier(row.lam, row.damping)), X, y, cv=cv)
        assert row.balanced_accuracy == pytest.approx(balanced_accuracy_score(y, predicted))
    table = nnlab.compare(X, y, ["svm", "tree", "centroid"])
    labels = pd.factorize(y)[0]
    assert table.error[0] == pytest.approx(np.mean(cross_val_predict(prepared(SVC()), X, labels, cv=cv) != labels))


def test_a_tuned_parameter_is_chosen_inside_each_split():
    X, y, _ = overlapping(sizes=(40, 35))
    errors = []
    for train, test in splits(Protocol(folds=3), y):
        inner = [Protocol(folds=5).split(pd.factorize(y)[0][train], fold) for fold in range(5)]
        search = GridSearchCV(prepared(build("pnn")), {"pnnclassifier__n_neighbors": range(1, 21)}, cv=inner)
        errors.append(1 - search.fit(X[train], y[train]).score(X[test], y[test]))
    assert_allclose(nnlab.compare(X, y, ["pnn:k=tuned"], folds=3, per_split=True).error, errors)


def test_one_search_a_split_serves_all_rules_and_all_k(monkeypatch):
    searches, search = [], TrainingSet.search
    monkeypatch.setattr(TrainingSet, "search", lambda *arguments: searches.append(1) or search(*arguments))
    nnlab.sweep_k(*overlapping()[:2], folds=3)
    assert len(searches) == 3


def test_the_number_of_workers_changes_nothing():
    X, y, _ = lattice()
    alone, many = (nnlab.sweep_data(X, y, ["knn", "tree"], over="outliers", values=[0.2], n_jobs=n) for n in (1, 4))
    pd.testing.assert_frame_equal(alone, many)
    assert alone.loc[0, ["protocol", "folds", "scale", "seed"]].tolist() == ["kfold", 10, "minmax", 0]
    assert "n_neighbors=5" in alone.settings[0]


def test_harder_data_raises_the_error():
    data = nnlab.make_dataset("circles", 150)
    for over, values in [("noise_features", [0, 10]), ("label_noise", [0, 0.4]), ("outliers", [0, 0.8])]:
        assert nnlab.sweep_data(data.X, data.y, ["knn:k=1"], over=over, values=values).error.diff()[1] > 0.05
    assert nnlab.sweep_size(data.X, data.y, ["knn"], sizes=[10, 200]).error.diff()[1] < -0.1


def test_progress_can_stop_the_work():
    def stop(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        nnlab.compare(*overlapping()[:2], repeats=15, progress=stop)


def test_pairwise_tests():
    table = nnlab.compare(*overlapping()[:2], ["knn:k=1", "knn:k=9", "wknn:k=1"], protocol="halves", per_split=True)
    plain, corrected = nnlab.pairwise_tests(table, "plain"), nnlab.pairwise_tests(table)
    expected = stats.ttest_rel(table.error[:50], table.error[50:100])
    assert (plain.t[0], plain.p[0]) == pytest.approx((expected.statistic, expected.pvalue))
    assert corrected.t[0] == pytest.approx(expected.statistic / np.sqrt(1 + 50 * 27 / 28))
    assert corrected.p[1] == 1


def test_friedman_and_the_critical_difference():
    table = pd.DataFrame([(d, r, r + d) for d in range(14) for r in range(4)], columns=["data", "rule", "error"])
    result = nnlab.friedman(table)
    assert (result.ranks.tolist(), result.chi_squared) == ([1, 2, 3, 4], pytest.approx(42))
    assert result.critical_difference == pytest.approx(2.569 * np.sqrt(20 / 84), abs=1e-3)


@pytest.mark.parametrize("over", SWEEPS)
def test_a_study_ranks_tests_and_draws(over):
    sets = [nnlab.make_dataset("spirals"), nnlab.make_dataset("circles")]
    finding = study(sets, ["centroid", "knn:k=1", "hc"], over)
    assert finding.tables["errors"].groupby("data").rule.last().tolist() == ["centroid"] * 2
    assert "significantly better than Nearest centroid" in finding.remarks[1]
    assert len(finding.charts) == 3


@every_metric
def test_measures_of_a_dissimilarity(metric):
    X, y, _ = overlapping(n_features=4)
    distances = np.array([naive.dissimilarities(x, X, X, **metric) for x in X])
    np.fill_diagonal(distances, np.nan)
    assert_allclose(
        nnlab.relative_contrast(X, **metric), np.nanmax(distances, 1) / np.nanmin(distances, 1) - 1, rtol=1e-8
    )
    exact = nnlab.dissimilarity(X, X, **metric) + np.diag(np.full(len(X), np.inf))
    nearest = np.argsort(exact, kind="stable")
    assert_array_equal(nnlab.k_occurrences(X, **metric), np.bincount(nearest[:, :5].ravel(), minlength=len(X)))
    assert_allclose(nnlab.precision_at(X, y, **metric), (y[nearest[:, :10]] == y[:, None]).mean(axis=1))


def test_p_alone_chooses_the_minkowski_power():
    X, _, _ = overlapping(n_features=4)
    assert_allclose(nnlab.relative_contrast(X, p=1), nnlab.relative_contrast(X, metric="manhattan"))


def test_a_cluster_gives_the_same_numbers_though_a_worker_is_killed():
    import psutil
    from distributed import Client, LocalCluster

    data = nnlab.make_dataset("gaussian-i", 150)
    options = {"rules": ["knn", "mapnn", "blend"], "repeats": 6}
    killed = threading.Event()
    with LocalCluster(
        host="127.0.0.1",
        n_workers=2,
        threads_per_worker=1,
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        with Client(cluster) as client:
            victim = psutil.Process(next(iter(client.run(lambda: psutil.Process().pid).values())))

        def kill_midway(done, total):
            if done == total // 3:
                victim.kill()
                killed.set()

        with on_cluster(cluster.scheduler_address):
            remote = nnlab.sweep_k(data.X, data.y, progress=kill_midway, **options)
        assert cluster.scheduler.n_tasks >= 60
    assert killed.is_set()
    pd.testing.assert_frame_equal(remote, nnlab.sweep_k(data.X, data.y, n_jobs=1, **options))
