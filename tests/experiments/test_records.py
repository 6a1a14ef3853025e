import json
from dataclasses import fields

import numpy as np
import pandas as pd
import pytest

import nnlab
from nnlab.errors import InputError
from nnlab.experiments.findings import AGREES, Claim, Curves, Dots, Finding, OneQuery, Ranks
from nnlab.experiments.records import finding_from_json, finding_to_json
from nnlab.experiments.statistics import Friedman
from nnlab.experiments.study import SWEEPS, study
from nnlab.render.serialization import Packet
from nnlab.views.results import results_picture


def assert_same(first, second):
    assert type(first) is type(second)
    if isinstance(first, pd.DataFrame):
        pd.testing.assert_frame_equal(first, second, check_exact=True)
    elif isinstance(first, pd.Series):
        pd.testing.assert_series_equal(first, second, check_exact=True)
    elif isinstance(first, Finding | Curves | Dots | Ranks | OneQuery):
        for field in fields(first):
            assert_same(getattr(first, field.name), getattr(second, field.name))
    elif isinstance(first, dict):
        assert_same(list(first.items()), list(second.items()))
    elif isinstance(first, list | tuple):
        for one, other in zip(first, second, strict=True):
            assert_same(one, other)
    else:
        assert first == second


def of_every_kind():
    frame = pd.DataFrame({"rule": ["a", "a"], "k": [1, 2], "error": [0.1, 1 / 3], "error_se": [np.nan, 0.1]})
    points = pd.DataFrame({"x": [0.0, 1, 2, 3], "y": [1.0, 0, 1, 0], "class": list("aabb")})
    charts = [
        Curves("curves", frame, x="k", level=("flat", 0.2)),
        Dots("dots", frame.assign(printed=0.2)),
        Ranks("ranks", Friedman(pd.Series({"a": 1.0, "b": 2.5, "c": 2.5}), 3.0, 0.2, 1.1)),
        OneQuery("query", points, query=(0.5, 0.5), rule="mapnn", k=2),
    ]
    return Finding("Title", "Method", [Claim("c", "p", "o", AGREES)], {"table": frame}, charts, ["日本\nλ"])


@pytest.mark.parametrize("over", SWEEPS)
def test_a_study_comes_back_the_same(over):
    sets = [nnlab.make_dataset("moons", 30), nnlab.make_dataset("iris", 20)]
    finding = study(sets, ["knn", "hc", "svm"], over, protocol="halves", repeats=2)
    assert_same(finding_from_json(finding_to_json(finding)), finding)


def test_every_kind_of_chart_and_column_comes_back_the_same():
    finding = of_every_kind()
    finding.tables["kinds"] = pd.DataFrame(
        {
            "float": [np.inf, -np.inf, np.nan],
            "small": np.array([0.1, 1e-30, 3], np.float32),
            "whole": np.array([0, 1, 2**64 - 1], np.uint64),
            "flag": [True, False, True],
            "text": ["inf", None, "1"],
            "mixed": [None, 1, "a"],
            "gappy": pd.array([1, None, 3], "Int64"),
            "grade": pd.Categorical(["low", None, "high"], ["low", "mid", "high"], ordered=True),
        },
        index=pd.Index(list("xyz"), name="row"),
    )
    finding.tables["no rows"] = finding.tables["table"][:0]
    content = finding_to_json(finding)
    json.loads(content, parse_constant=pytest.fail)  # A browser's JSON has no NaN or Infinity.
    assert_same(finding_from_json(content), finding)


@pytest.mark.parametrize("content", [b"", b"\xff", b"[]", b"{}", b'{"version": 1}', b"[" * 100_000])
def test_what_is_no_record_is_refused(content):
    with pytest.raises(InputError, match="damaged"):
        finding_from_json(content)


def changed(path, value):
    record = json.loads(finding_to_json(of_every_kind()))
    part = record
    for step in path[:-1]:
        part = part[step]
    part[path[-1]] = value
    return json.dumps(record).encode()


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (["version"], 2, "version 2"),
        (["claims", 0, 3], "![](x.png)", "verdict"),
        (["claims"], [["c", "p", "o", AGREES, ""]] * 1000, "too many"),
        (["tables", "table", "columns", 1, "values"], [1.5, 2], "not of type int64"),
        (["tables", "table", "columns", 1, "values"], [1], "damaged"),
        (["tables", "table", "columns", 1, "dtype"], "S1000000000", "damaged"),
        (["tables", "table", "columns", 1, "name"], "rule", "damaged"),
        (["charts", 0, "x"], "lam", "lacks"),
        (["charts", 0, "frame", "columns", 2, "values"], ["inf", 1], "finite"),
        (["charts", 3, "rule"], "svm", "no rule"),
        (["charts", 3, "k"], 99, "training rows"),
    ],
)
def test_damage_is_named(path, value, cause):
    with pytest.raises(InputError, match=cause):
        finding_from_json(changed(path, value))


def paths_in(part, path=()):
    children = part.items() if isinstance(part, dict) else enumerate(part) if isinstance(part, list) else ()
    for step, child in children:
        yield (*path, step)
        yield from paths_in(child, (*path, step))


@pytest.mark.parametrize("value", [None, "rule", -1, 1e300, []])
def test_a_record_with_any_one_value_changed_is_refused_or_can_be_drawn(value):
    n_refused = 0
    for path in paths_in(json.loads(finding_to_json(of_every_kind()))):
        try:
            finding = finding_from_json(changed(path, value))
        except InputError:
            n_refused += 1
            continue
        if finding.charts:
            Packet(plotly_mode="light").add(0, results_picture(finding.charts))
    assert n_refused > 50
