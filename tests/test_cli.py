import subprocess
import sys

import pandas as pd
import pytest

import nnlab
from nnlab.cli import main
from nnlab.cli.arguments import EXAMPLES, parser
from nnlab.cli.launch import allowed_hosts
from nnlab.errors import InputError
from nnlab.files import write_whole
from nnlab.scene import storage
from tests.openml_stand_in import no_real_openml  # noqa: F401
from tests.samples import THREE_BLOBS, every_rule


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.csv").write_text("kind,x,y\n" + "".join(f"=a,{n}.5,1.5\nb,{n + 50}.5,2.5\n" for n in range(9)))
    (tmp_path / "new.csv").write_text("y;x\n2,5;55\n?;3\n")
    return tmp_path


def run(line):
    return main(line.split())


def test_help_and_import_load_nothing_heavy():
    check = "import sys, nnlab.cli; nnlab.cli.parser(); print({'streamlit', 'numpy', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True).strip() == "set()"


@pytest.mark.parametrize("example", [line for lines in EXAMPLES.values() for line in lines if "--help" not in line])
def test_the_examples_parse(example):
    assert (parser().parse_args(example.split()[1:]).command or "--") in f"{example} --"


def test_the_app_stays_on_loopback_unless_told():
    assert parser().parse_args([]).host == "127.0.0.1"
    assert allowed_hosts("127.0.0.1", ["lab.example.org"]) == ["localhost", "127.0.0.1", "lab.example.org"]


@every_rule
def test_map_and_predict(name, folder):
    assert run(f"map train.csv --rule {name} --preset column -o map.svg") == 0
    assert "training error 0.0%" in (folder / "map.svg").read_text(encoding="utf-8")
    assert run(f"predict train.csv new.csv --rule {name} -o labels.csv") == 0
    assert pd.read_csv("labels.csv", sep=";").prediction[0] == "b"


def test_predictions_go_to_standard_output_as_text(capsys):
    run("predict train.csv new.csv --rule knn -k 1 --scale none --label 1")
    assert capsys.readouterr().out == "y;x;prediction\n2,5;55;b\n?;3;'=a\n"


def test_predict_shows_the_notes_on_the_new_rows(folder, capsys):
    (folder / "new.csv").write_text("ID,x,y\nA1,,\n")
    assert run("predict train.csv new.csv") == 0
    printed = capsys.readouterr()
    assert printed.out == "ID,x,y,prediction\nA1,,,\n"
    assert "no measurement" in printed.err.splitlines()[-1]


@pytest.mark.parametrize("source", ["new.csv", "new.xlsx", "new.parquet"])
@pytest.mark.parametrize(
    ("output", "read"),
    [
        ("out.xlsx", pd.read_excel),
        ("out.parquet", pd.read_parquet),
        ("out.tsv", pd.read_table),
        ("out.csv", pd.read_csv),
    ],
)
def test_the_outputs_ending_decides_its_format(source, output, read):
    new = pd.DataFrame({"ID": ["A1", "A2"], "x": [55.125, 53], "y": [2.5, 2.5]})
    new.to_csv("new.csv", index=False)
    new.to_excel("new.xlsx", index=False)
    new.to_parquet("new.parquet")
    assert run(f"predict train.csv {source} --rule knn -o {output}") == 0
    assert read(output).to_dict("list") == new.assign(prediction="b").to_dict("list")


def test_a_converted_file_holds_true_numbers():
    run("predict train.csv new.csv --rule knn -o out.xlsx")
    assert pd.read_excel("out.xlsx").y[0] == 2.5


def test_map_draws_a_scene_file(folder):
    (folder / "scene.json").write_bytes(storage.to_file(THREE_BLOBS.updated({"page": "hyperspheres"})))
    run("map scene.json --lam 0.7 -o map.svg")
    assert "Blend, λ = 0.7" in (folder / "map.svg").read_text(encoding="utf-8")


def test_compare_gives_the_librarys_numbers():
    run("compare iris train.csv --rules knn,mapnn,hc -k 3 --folds 5 -o errors.csv")
    iris, table = nnlab.make_dataset("iris"), pd.read_csv("errors.csv").set_index(["data", "rule"])
    for row in nnlab.compare(iris.X, iris.y, ["knn", "mapnn", "hc"], n_neighbors=3, folds=5).itertuples():
        assert table.error["Iris", row.rule] == pytest.approx(row.error)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("map nowhere.csv -o m.svg", "Cannot read"),
        ("map moons -o m.bmp", "ending"),
        ("map moons -o no/m.svg", "folder"),
        ("map moons --rule ann -k 3 -o m.svg", "no parameter"),
        ("map moons --rule blend --lam 2 -o m.svg", "lam"),
        ("map train.csv -k 90 -o m.svg", "training rows"),
        ("map openml:iris -o m.svg", "cannot be reached"),
        ("predict iris new.csv", "no column"),
        ("predict train.csv new.csv -o new.csv", "also an input"),
        ("predict train.csv new.csv -o out.xls", "cannot be written as .xls"),
        ("compare iris --rules knn,deep", "no rule called"),
        ("reproduce ibt --data nowhere -o out", "not a folder"),
    ],
)
def test_an_error_is_one_line_and_writes_nothing(line, cause, folder, capsys):
    assert run(line) == 1
    (message,) = capsys.readouterr().err.splitlines()
    assert cause in message
    assert sorted(path.name for path in folder.iterdir()) == ["new.csv", "train.csv"]


def test_a_failed_write_keeps_the_old_file(folder, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.replace", full)
    with pytest.raises(InputError, match="No space"):
        write_whole(folder / "new.csv", b"other")
    assert (folder / "new.csv").read_text().startswith("y;x")
    assert len(list(folder.iterdir())) == 2
