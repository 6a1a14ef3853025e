"""OpenML, through a stand-in that serves recorded responses."""

import json
import os
from pathlib import Path

import pytest

from nnlab import read_table
from nnlab.data.tables import Ambiguous, open_table
from nnlab.data.tables.openml import Offline
from nnlab.data.tables.openml_service import ADDRESS_VARIABLE, full_url
from nnlab.errors import InputError
from tests.data.test_tables import noted
from tests.openml_stand_in import RECORDED_IDS, no_real_openml, openml, recording, refusing  # noqa: F401

# ruff: noqa: F811

# The rows in the recording, the label, and how many features are nominal.
LOADED = {
    1: (11, "class", None), 2: (11, "class", None), 3: (3196, "class", 36), 61: (150, "class", 0),
    62: (101, "type", 15), 292: (85, "Y", 0), 1119: (10, "class", 8), 1590: (10, "class", 8),
    40589: (13, "amazed.suprised", 0), 40675: (163, "class", 0), 40945: (1309, "survived", None),
    40966: (7, "class", 0), 42074: (10, "winery", None), 42585: (344, "species", 2),
}  # fmt: skip
MEASURED = 561


@pytest.mark.parametrize("data_id", sorted(set(RECORDED_IDS) - {MEASURED}))
def test_the_recorded_sets_load(data_id, openml):
    n_rows, label, n_nominal = LOADED[data_id]
    data = read_table(f"openml:{data_id}")
    assert len(data.y) == n_rows
    assert data.label_name == label
    assert n_nominal in (None, len(data.nominal))
    assert noted(data, f"id {data_id}, version")


def test_a_measured_target_is_named(openml):
    with pytest.raises(Ambiguous, match="is a measurement"):
        read_table(f"openml:{MEASURED}")
    assert len(set(read_table(f"openml:{MEASURED}", bins=3).y)) == 3


def test_a_set_with_no_target_says_so(openml):
    assert noted(read_table("openml:42074"), "names no target")


def test_a_name_is_resolved_to_an_id(openml):
    assert noted(read_table("openml:Iris"), "“iris”, id 61, version 1")


def test_other_targets_identifiers_and_ignored_columns_are_no_features(openml):
    assert read_table("openml:40589").X.shape[1] == 72
    assert read_table("openml:40589", label="sad.lonely").X.shape[1] == 72
    assert {"MouseID", "Genotype", "Treatment", "Behavior"}.isdisjoint(read_table("openml:40966").feature_names)


def test_a_sparse_set_has_its_omitted_values(openml):
    data = read_table("openml:292")
    assert set(data.y) == {"1", "-1"}
    assert data.X[0, :5].tolist() == [1, -0.7494737, -0.1814286, 0, -0.5384615]


def test_a_set_too_large_for_the_app_is_not_downloaded(openml):
    qualities = {"data_qualities": {"quality": [{"name": "NumberOfInstances", "value": "581012.0"}]}}
    openml.answers["/api/v1/json/data/qualities/61"] = json.dumps(qualities).encode()
    with pytest.raises(InputError, match="200,000"):
        open_table("openml:61", app_limits=True)
    assert not any("download" in path for path in openml.requests)
    assert len(read_table("openml:61").y) == 150


def test_a_set_with_no_stated_size_loads_in_the_app(openml):
    assert len(open_table("openml:292", app_limits=True).columns) == 15


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"status": 503}, "HTTP 503"),
        ({"status": 429}, "HTTP 429"),
        ({"is_silent": True}, "timed out"),
        ({"breaks_off": True}, "cannot be reached"),
        ({"answers": {"/api/v1/json/data/61": b"<html>Please log in</html>"}}, "not OpenML's"),
    ],
)
def test_a_service_out_of_order_is_asked_once(fault, cause, openml, monkeypatch):
    monkeypatch.setattr("nnlab.data.tables.openml_service.TIMEOUT", 1)
    vars(openml).update(fault)
    with pytest.raises(Offline, match=cause):
        read_table("openml:61")
    assert len(openml.requests) == 1


def test_a_refused_connection():
    with refusing(), pytest.raises(Offline, match="refused"):
        read_table("openml:61")


@pytest.mark.parametrize(("key", "cause"), [("7", "no table"), ("glass2", "no table"), ("../x?y", "letters, digits")])
def test_an_unknown_set_does_not_mean_offline(key, cause, openml):
    with pytest.raises(InputError, match=cause) as raised:
        read_table(f"openml:{key}")
    assert not isinstance(raised.value, Offline)


def test_the_cache_keeps_good_answers_only(openml):
    path = "/data/v1/download/61/iris.arff"
    openml.answers[path] = recording(path)[:-300]
    with pytest.raises(InputError, match="checksum"):
        read_table("openml:iris")
    openml.answers.clear()
    read_table("openml:iris")
    (cached,) = Path(os.environ["SCIKIT_LEARN_DATA"]).rglob("iris.arff.gz")
    cached.write_bytes(cached.read_bytes()[:50])
    read_table("openml:iris")
    openml.status = 503
    assert len(read_table("openml:iris").y) == 150


def test_another_address_replaces_the_one_in_a_description(monkeypatch):
    monkeypatch.setenv(ADDRESS_VARIABLE, "http://127.0.0.1:8000/")
    assert full_url("https://example.org/data/a b.arff") == "http://127.0.0.1:8000/data/a%20b.arff"
    monkeypatch.delenv(ADDRESS_VARIABLE)
    assert full_url("https://example.org/data/a.arff") == "https://example.org/data/a.arff"
