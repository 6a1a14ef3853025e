from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import nnlab
from nnlab.data.dataset import Dataset
from nnlab.errors import InputError
from nnlab.experiments.papers import PAPERS, paper_datasets
from nnlab.experiments.papers.known_sets import KNOWN_SETS
from nnlab.experiments.papers.paper_datasets import PaperDatasets


def lookalike(name, class_sizes=None):
    """Random numbers in the shape of a known set."""
    sizes = class_sizes or KNOWN_SETS[name].class_sizes
    X = np.random.RandomState(0).choice([2.0, 10.0, 58.0], (sum(sizes), KNOWN_SETS[name].n_features))
    y = np.repeat([f"c{number}" for number in range(len(sizes))], sizes)
    return Dataset(X, y, [f"f{column}" for column in range(X.shape[1])])


def serve(monkeypatch, tables):
    monkeypatch.setattr(paper_datasets, "read_table", tables.__getitem__)


def test_a_set_comes_from_openml_by_id(monkeypatch):
    serve(monkeypatch, {"openml:43": lookalike("haberman")})
    collection = PaperDatasets().load(["haberman", "bupa", "iris", "haberman"])
    assert list(collection.sets) == ["haberman", "iris"]
    assert collection.remarks == ["Not counted, as only a data folder can supply the papers' version: bupa."]


def test_openml_is_not_asked_again_once_it_is_out_of_reach(offline):
    collection = PaperDatasets().load(["glass", "sonar", "iris"])
    assert offline == ["openml:41"]
    assert collection.remarks == ["Not counted, as OpenML cannot be reached: glass, sonar."]


def test_a_folder_takes_the_place_of_openml(offline, tmp_path):
    lookalike("haberman").to_frame().to_csv(tmp_path / "haberman.csv", index=False)
    collection = PaperDatasets(tmp_path).load(["haberman", "glass"])
    assert (list(collection.sets), collection.missing, offline) == (["haberman"], ["glass"], [])


@pytest.mark.parametrize("source", ["folder", "openml"])
@pytest.mark.parametrize(
    ("class_sizes", "cause"), [((224, 82), "(224, 82), not (225, 81)"), ((225, 80), "(305, 3), not (306, 3)")]
)
def test_a_set_that_differs_is_named_and_not_counted(source, class_sizes, cause, tmp_path, monkeypatch):
    data = lookalike("haberman", class_sizes)
    if source == "folder":
        data.to_frame().to_csv(tmp_path / "haberman.csv", index=False)
    else:
        serve(monkeypatch, {"openml:43": data})
    collection = PaperDatasets(tmp_path if source == "folder" else None).load(["haberman"])
    assert collection.missing == ["haberman"]
    assert cause in collection.remarks[0]


def test_numbers_that_are_declared_nominal_stay_numbers(monkeypatch):
    data = lookalike("haberman")
    data.X[0, 1] = np.nan
    declared = nnlab.read_table(data.to_frame(), label=-1, kinds={"f1": "nominal"})
    assert declared.nominal == [1]
    serve(monkeypatch, {"openml:43": declared})
    loaded = PaperDatasets().load(["haberman"]).sets["haberman"]
    assert loaded.nominal == []
    assert_array_equal(loaded.X, data.X)


def test_categories_that_come_as_numbers_stay_categories(monkeypatch):
    data = lookalike("tic_tac_toe")
    serve(monkeypatch, {"openml:50": data})
    loaded = PaperDatasets().load(["tic_tac_toe"]).sets["tic_tac_toe"]
    assert loaded.nominal == list(range(9))
    assert_array_equal(loaded.to_frame().iloc[:, :9].astype(float), data.X)


def test_text_in_place_of_numbers_is_refused(monkeypatch):
    data = lookalike("haberman")
    serve(monkeypatch, {"openml:43": replace(data, X=0 * data.X, categories={1: ("young",)})})
    assert "“f1” holds text" in PaperDatasets().load(["haberman"]).remarks[0]


def test_a_folder_of_wrong_files_is_an_input_error(tmp_path):
    for name in KNOWN_SETS:
        (tmp_path / f"{name}.csv").write_text("x,class\n1,a\n2,b")
    with pytest.raises(InputError, match="None of the data sets"):
        PAPERS["mapnn"].experiments["Real data"](PaperDatasets(tmp_path), None)


def test_every_public_file_is_accepted_as_it_is(data_folder):
    index = pd.read_csv(data_folder / "uci" / "INDEX.csv")
    index.index = index.file.str.removesuffix(".csv")
    collection = PaperDatasets(data_folder / "uci").load(KNOWN_SETS)
    assert {name: len(data.nominal) for name, data in collection.sets.items()} == index.nominal_features.to_dict()
