"""The records that ship, against fresh runs and the manual."""

import shutil

import pandas as pd
import pytest

import nnlab
from nnlab.cli import main
from nnlab.experiments.findings import NOT_RUN, OneQuery
from nnlab.experiments.papers import PAPERS
from nnlab.experiments.papers.known_sets import KNOWN_SETS
from nnlab.experiments.papers.paper_datasets import PaperDatasets
from nnlab.experiments.papers.recorded import FOLDER, read_record, record_name, recorded_findings
from nnlab.views.results import results_picture
from tests.experiments.papers_manual import MANUAL, manual_as_recorded

ON_COLLECTIONS = [
    ("mapnn", "Real data"),
    ("hypersphere", "Real data and blends"),
    ("ibt", "Accuracy"),
    ("mass", "Classification"),
    ("mass", "Retrieval"),
]


def assert_rows_are_recorded(fresh, recorded, left_out=()):
    """The record holds each fresh table's rows, set by set."""
    assert list(fresh.tables) == list(recorded.tables)
    for title, table in fresh.tables.items():
        expected = recorded.tables[title]
        if "data" in table:
            table = table[~table.data.isin(left_out)]
            expected = expected[expected.data.isin(table.data)]
        # The settings spell out defaults, which may be renamed without changing a result.
        table, expected = (own.drop(columns="settings", errors="ignore") for own in (table, expected))
        pd.testing.assert_frame_equal(table.reset_index(drop=True), expected.reset_index(drop=True), obj=title)


@pytest.mark.parametrize("paper", PAPERS)
def test_a_run_without_the_data_sets_never_contradicts_the_record(paper, tmp_path):
    assert main(["reproduce", paper, "-o", str(tmp_path)]) == 0
    report = (tmp_path / "report.md").read_text(encoding="utf-8")
    assert "OpenML cannot be reached: " in report
    assert all(f"({path.name})" in report for path in tmp_path.iterdir() if path.suffix != ".md")

    findings = read_record(tmp_path / record_name(paper))
    assert list(findings) == list(recorded_findings(paper)) == list(PAPERS[paper].experiments)
    for title, fresh in findings.items():
        recorded = recorded_findings(paper)[title]
        assert fresh.method == recorded.method
        for claim, recorded_claim in zip(fresh.claims, recorded.claims, strict=True):
            assert (claim.claim, claim.printed) == (recorded_claim.claim, recorded_claim.printed)
            needs_data = title == "One query" or ((paper, title) in ON_COLLECTIONS and "Iris" not in claim.claim)
            if needs_data:
                assert (claim.verdict, claim.ours) == (NOT_RUN, "")
            else:
                assert claim == recorded_claim
        if title != "One query":
            # The built-in Wine stands in for KEEL's copy, whose rows are in another order.
            assert_rows_are_recorded(fresh, recorded, left_out=["wine_keel", "Wine(keel)"])


@pytest.mark.parametrize(("paper", "title"), ON_COLLECTIONS)
def test_a_part_of_each_record_is_what_a_fresh_run_gives(paper, title, data_folder, tmp_path):
    for name in ("bupa", "hepatitis", "soybean_small", "wine_keel"):
        shutil.copy(data_folder / "uci" / f"{name}.csv", tmp_path)
    fresh = PAPERS[paper].experiments[title](PaperDatasets(tmp_path), None)
    assert "bupa" in next(iter(fresh.tables.values())).data.str.lower().tolist()
    assert_rows_are_recorded(fresh, recorded_findings(paper)[title])


@pytest.mark.parametrize("title", ["Real data", "One query"])
def test_mapnns_claims_are_what_a_fresh_run_gives(title, data_folder):
    fresh = PAPERS["mapnn"].experiments[title](PaperDatasets(data_folder / "uci"), None)
    recorded = recorded_findings("mapnn")[title]
    assert (fresh.claims, fresh.remarks) == (recorded.claims, recorded.remarks)
    assert_rows_are_recorded(fresh, recorded)


@pytest.mark.parametrize("paper", PAPERS)
def test_a_record_is_of_a_full_run_and_small_and_can_be_drawn(paper):
    assert (FOLDER / record_name(paper)).stat().st_size < 200_000
    for finding in recorded_findings(paper).values():
        assert [
            claim.claim for claim in finding.claims if claim.verdict == NOT_RUN and "Chromo" not in claim.claim
        ] == []
        assert len(results_picture(finding.charts).part("results").parts) == len(finding.charts) > 0


def test_wine_counts_twice_in_mapnns_table_only():
    assert {"Wine", "Wine(keel)"} <= set(recorded_findings("mapnn")["Real data"].tables["errors"].data)
    for paper, title in [("ibt", "Accuracy"), ("mass", "Classification"), ("mass", "Retrieval")]:
        (table,) = recorded_findings(paper)[title].tables.values()
        assert set(KNOWN_SETS) - set(table.data) == {"wine_keel"}


def test_the_few_rows_of_the_one_query_picture_give_the_whole_sets_distances():
    finding = recorded_findings("mapnn")["One query"]
    table = finding.tables["pseudo neighbours"]
    pictures = [chart for chart in finding.charts if isinstance(chart, OneQuery)]
    assert [len(chart.frame) for chart in pictures] == [14, 14]
    for chart in pictures:
        assert chart.explain().to_frame().distance.tolist() == pytest.approx(table.distance[table.rule == chart.title])


def test_ibts_rules_run_as_they_are_named():
    iris = nnlab.make_dataset("iris")
    error = nnlab.compare(iris.X, iris.y, ["ibt"], n_neighbors=9, neighbors="separate", repeats=10).error[0]
    table = recorded_findings("ibt")["Accuracy"].tables["accuracy"].set_index(["data", "rule"])
    assert table.accuracy["iris", "IBT-U-K-S, k = 9"] == pytest.approx(1 - error)


def test_the_manual_agrees_with_the_records():
    assert MANUAL.read_text(encoding="utf-8") == manual_as_recorded(), "run python -m tests.experiments.papers_manual"
