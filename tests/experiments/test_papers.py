from urllib.error import URLError

import pytest

from nnlab.cli import main
from nnlab.experiments.papers import PAPERS
from nnlab.experiments.papers.shelf import Shelf


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    def unreachable(**_):
        raise URLError("no route")

    monkeypatch.setattr("sklearn.datasets.fetch_openml", unreachable)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "train.csv").write_text("kind,x,y\n" + "".join(f"=a,{n}.5,1.5\nb,{n + 50}.5,2.5\n" for n in range(9)))
    (tmp_path / "new.csv").write_text("y;x\n2,5;55\n?;3\n")
    return tmp_path


def run(line):
    return main(line.split())


@pytest.mark.parametrize("paper", PAPERS)
def test_reproduce_works_offline_and_names_what_is_missing(paper, folder):
    assert run(f"reproduce {paper} -o out") == 0
    report = (folder / "out" / "report.md").read_text(encoding="utf-8")
    assert "OpenML cannot be reached: " in report
    assert "| agrees |" in report
    assert all(f"({path.name})" in report for path in (folder / "out").iterdir() if path.suffix != ".md")


def test_a_set_that_differs_is_named_and_not_counted(folder):
    (folder / "vehicle.csv").write_text("x,class\n1,a\n2,b")
    assert list(Shelf(folder).take(["vehicle", "sonar", "iris"], remarks := [])) == ["iris"]
    assert ["(2, 1, 2), not (846, 18, 4)" in remarks[0], "sonar" in remarks[1]] == [True, True]


def test_the_mapnn_table_is_reproduced(data_folder):
    finding = PAPERS["mapnn"].experiments["Real data"](Shelf(data_folder / "uci"), None)
    assert finding.claims[0].claim == "Mean errors on 21 sets"
    assert [claim.verdict for claim in finding.claims] == ["agrees"] * 3
