"""The shortcut gives what each split gives by itself."""

import numpy as np
import pytest

import nnlab
from nnlab.experiments.design import design_for
from nnlab.experiments.leave_one_out import known_outcomes

RULES = [
    *(f"{name}:k={k}" for name in ("knn", "wknn", "lmknn", "pnn", "lmpnn", "mapnn", "hlm") for k in (1, 4)),
    "knn:k=2:metric=cosine",
    "ann",
    "ann:metric=manhattan",
    "hc",
    "hc:g=0.5:log_distances=true",
    "blend:lam=0.3:damping=none",
]


def points(kind, seed):
    random = np.random.RandomState(seed)
    X, y = random.standard_normal((60, 3)), np.arange(60) % 3
    X[:, 0] += y
    if kind == "grid":
        X = np.round(3 * X)
    elif kind == "copies":
        X[:9] = X[10:19]
        X[20:23] = X[30]
    return X, y


def trial_of(X, y, rules, **options):
    design, candidates = design_for(rules, {"protocol": "loo", **options})
    return design.trial(X, y, candidates)


@pytest.mark.parametrize("scale", ["none", "minmax"])
@pytest.mark.parametrize("kind", ["spread", "grid", "copies"])
@pytest.mark.parametrize("rule", RULES)
def test_each_known_outcome_is_that_of_its_split(rule, kind, scale):
    seed = RULES.index(rule)
    trial = trial_of(*points(kind, seed), [rule], scale=scale, seed=seed)
    known = known_outcomes(trial)
    assert len(known) >= 35
    for split, outcome in known.items():
        np.testing.assert_equal(tuple(outcome), tuple(trial(split)))


def test_a_table_is_the_same_without_the_shortcut(monkeypatch):
    X, y = points("copies", 0)
    y[0] = 3  # A class of one row.
    X[:, 2] = np.arange(60) == 7  # A feature that is constant without one row.
    tables = [nnlab.compare(X, y, rules, protocol="loo", per_split=True) for rules in (RULES, ["knn", "wknn:k=2"])]
    monkeypatch.setattr("nnlab.experiments.engine.known_outcomes", lambda trial: {})
    for table, rules in zip(tables, (RULES, ["knn", "wknn:k=2"]), strict=True):
        assert table.equals(nnlab.compare(X, y, rules, protocol="loo", per_split=True))


@pytest.mark.parametrize(
    ("rule", "options"),
    [
        ("knn", {"scale": "standard"}),
        ("knn", {"nominal": [0]}),
        ("knn", {"protocol": "kfold"}),
        ("knn:metric=mass", {}),
        ("knn:metric=mahalanobis", {}),
        ("knn:k=tuned", {}),
        ("pnn:k=20", {}),
        ("tree", {}),
    ],
)
def test_there_is_no_shortcut_where_a_row_changes_more_than_its_own_place(rule, options):
    assert known_outcomes(trial_of(*points("grid", 0), [rule], **options)) == {}


def test_a_k_of_all_rows_is_still_refused():
    with pytest.raises(nnlab.InputError, match="59"):
        nnlab.compare(*points("spread", 0), ["knn:k=60"], protocol="loo", scale="none")
