"""Rules that make equally many mistakes tie, wherever the mistakes fall."""

import numpy as np
import pandas as pd
import pytest

import nnlab
from nnlab.data.dataset import Dataset
from nnlab.experiments.study import study
from nnlab.experiments.trial import Outcome, Trial

RULES = ["knn", "hc", "ann"]
# The sizes of three folds, and each rule's mistakes in them. KNN and HC make equally many.
CASES = {
    "unequal folds": ([11, 10, 10], {"knn": [3, 0, 0], "hc": [0, 1, 2], "ann": [9, 8, 8]}),
    "rounding": ([10, 10, 10], {"knn": [1, 2, 3], "hc": [3, 2, 1], "ann": [8, 9, 9]}),
}


@pytest.fixture(params=CASES)
def data(request, monkeypatch):
    sizes, mistakes = CASES[request.param]

    def scripted(trial, split):
        wrong = [[mistakes[candidate.rule][split]] for candidate in trial.candidates]
        return Outcome(sum(sizes) - sizes[split], np.array([sizes[split]]), np.array(wrong))

    monkeypatch.setattr(Trial, "__call__", scripted)
    rows = np.arange(sum(sizes))
    return Dataset(rows[:, None].astype(float), rows % 2, ["x"])


def test_in_errors_ranks_and_words(data):
    finding = study([data], RULES, folds=3)
    errors = finding.tables["errors"]
    assert errors.error[0] == errors.error[1]
    assert errors["rank"].tolist() == [1, 1, 3]
    assert finding.remarks == [
        f"data: KNN and HC tie for the lowest error, {errors.error[0]:.1%}. "
        "They are significantly better than Adaptive NN."
    ]


@pytest.mark.parametrize("test", ["plain", "corrected"])
def test_in_pairwise_tests(data, test):
    tests = nnlab.pairwise_tests(nnlab.compare(data.X, data.y, RULES, folds=3, per_split=True), test)
    errors = nnlab.compare(data.X, data.y, RULES, folds=3).error
    assert tests.loc[0, ["difference", "t", "p"]].tolist() == [0, 0, 1]
    assert tests.difference[1] == pytest.approx(errors[0] - errors[2])


@pytest.mark.parametrize("per_split", [False, True])
def test_in_friedmans_ranks(data, per_split):
    table = nnlab.compare(data.X, data.y, RULES, folds=3, per_split=per_split)
    both = pd.concat([table.assign(data="first"), table.assign(data="second")])
    assert nnlab.friedman(both).ranks.to_dict() == {"knn": 1.5, "hc": 1.5, "ann": 3}
