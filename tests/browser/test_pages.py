"""The app as a class uses it."""

import io
import socket
import sys
from xml.etree import ElementTree

import pandas as pd
import psutil
import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from nnlab.app.page import PAGES
from nnlab.scene import storage
from nnlab.scene.model import Recipe
from nnlab.views.export import PRESETS, export
from tests.browser.driver import Server
from tests.samples import AWKWARD_LABELS, THREE_BLOBS, awkward_table


def test_upload_map_spirals_lambda_export(tab, data_folder):
    tab.open().unfold("Data options and upload").upload(
        "Upload a table", "vehicle.csv", (data_folder / "uci" / "vehicle.csv").read_bytes()
    )
    assert "KNN, k = 5" in tab.text
    assert "2 of 18 features" in tab.text
    tab.select("Data", "Spirals").visit("Hyperspheres").page.get_by_role("slider", name="λ").fill("0.6")
    words = "".join(ElementTree.fromstring(tab.settle().press("Export").download("SVG")).itertext())
    assert "λ = 0.6" in words
    assert "Spirals" in words


def test_an_upload_and_its_settings_survive_every_page_and_stay_private(new_tab):
    tab = new_tab().open(path="data").upload("Upload a table", "![](x.png) *mine*.csv", awkward_table())
    assert "![](x.png) *mine*" in tab.main_text
    tab.visit("Explore").page.get_by_label("Type a value").fill("3")
    tab.page.keyboard.press("Enter")
    for title in [*(entry.title for entry in PAGES.values()), "Explore"]:
        tab.settle().visit(title)
    assert "k = 3" in tab.text
    assert set(AWKWARD_LABELS) <= set(tab.page.locator(".nn-legend .nn-class").all_inner_texts())
    assert not any("x.png" in url for url in tab.requests)

    other = new_tab()
    other.page.goto(tab.page.url)
    assert "holds the settings only" in other.settle().main_text
    assert (other.scene.data, other.scene.settings.n_neighbors) == (Recipe(), 3)
    other.press("Share").upload("Open a scene file", "scene.json", tab.press("Share").download("Save a scene file"))
    assert other.text == tab.text


def test_an_ambiguous_table_leaves_the_scene_and_offers_a_choice(tab):
    tab.open(THREE_BLOBS.updated({"page": "data"})).upload(
        "Upload a table", "a.csv", b"x;k\n1,234;a\n2,500;b\n1,300;A\n2,900;b\n1,100;a\n2,700;b\n1,400;"
    )
    assert "“1,234” on line 2" in tab.main_text
    assert tab.scene.data == THREE_BLOBS.data
    assert "6 rows, 1 feature, 3 classes" in tab.press("A comma marks decimals").main_text
    tab.page.get_by_text("Merge labels that differ only in case").click()
    assert "2 classes" in tab.settle().main_text
    assert tab.download("Download the predictions") == b"x;k;prediction\n1,400;;a"
    tab.upload("Rows to predict", "q.csv", b"note,x\nfirst,2.8")
    assert tab.download("Download the predictions") == b"note,x,prediction\nfirst,2.8,b"


def test_a_path_is_never_read(tab):
    tab.open(path="data").unfold("Paste a table, or use OpenML").page.get_by_role("textbox", name="Paste a table").fill(
        __file__
    )
    tab.page.keyboard.press("Tab")
    assert "only one column" in tab.settle().press("Load the pasted table").main_text


def test_a_damaged_link_or_file_gets_a_message_and_costs_nothing(tab):
    tab.open(path=f"?scene={storage.to_link(THREE_BLOBS)[:-9]}")
    assert "cut short" in tab.main_text
    scene = tab.click(1, 1).scene
    tab.press("Share").upload("Open a scene file", "new.json", b'{"version": 7}')
    assert "version 7" in tab.main_text
    assert tab.scene == scene


def test_a_tab_gets_its_scene_back_after_a_restart_and_from_a_deep_link(new_tab):
    command = (sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless=true", "--server.port")
    with Server(command) as server:
        tab = new_tab(server).open(THREE_BLOBS.updated({"page": "hyperspheres"}))
        assert [
            own.laddr.ip for own in psutil.Process(server.process.pid).net_connections() if own.status == "LISTEN"
        ] == ["127.0.0.1"]
        scene = tab.press("Add").click(2, 2).scene
        visit = tab.page.evaluate("document.querySelector('.nn-stage').stage.packet.token")
    with server:
        tab.page.wait_for_function(
            "(old) => (document.querySelector('.nn-stage')?.stage.packet?.token ?? old) !== old", arg=visit
        )
        assert tab.settle().scene == scene
        assert len(tab.press("Add").click(2, 3).scene.edits.points) == 2
        assert "MAPNN" in tab.visit("Explore").text


def test_another_host_name_is_turned_away(server):
    with socket.create_connection(("127.0.0.1", server.port)) as own, pytest.raises(InvalidStatus, match="403"):
        connect("ws://elsewhere.invalid/_stcore/stream", sock=own)


def test_two_tabs_compute_at_once(new_tab):
    tabs = [new_tab() for _ in range(2)]
    for tab, name in zip(tabs, ("digits", "gaussian-i"), strict=True):
        tab.page.goto(
            f"{tab.server.url}/?scene={storage.to_link(THREE_BLOBS.with_data(Recipe(name=name)))}", wait_until="commit"
        )
    assert ["of 64 features" in tab.settle(all_frames=True).text for tab in tabs] == [True, False]


def test_the_offline_page_slides_without_a_server(tab, tmp_path):
    (path := tmp_path / "sweep.html").write_bytes(
        export(THREE_BLOBS.updated({"page": "hyperspheres"}), "html", PRESETS["slide"])
    )
    tab.page.goto(path.as_uri())
    expect(tab.page.locator(".nn-picture")).to_contain_text("λ = 0.2,")
    before = tab.picture()
    tab.page.get_by_role("slider", name="λ").fill("0.9")
    expect(tab.page.locator(".nn-picture")).to_contain_text("λ = 0.9,")
    assert tab.picture() != before


def test_finding_a_disagreement_and_stepping_through(tab):
    tab.open(THREE_BLOBS.with_data(Recipe(name="gaussian-i")).updated({"page": "pseudo_neighbours"})).press(
        "Find a point where they disagree"
    )
    lines = dict(
        line.split(": ", 1)
        for line in tab.text.splitlines()
        if line.startswith(("KNN:", "MAPNN:")) and "against" not in line
    )
    assert lines["KNN"][0] != lines["MAPNN"][0]
    tab.page.get_by_role("radio", name="3", exact=True).click()
    assert "a chain of running means" in tab.settle().text


def test_the_demonstrations_of_hypothesis_tests(tab):
    tab.open(path="hypothesis_tests")
    assert "Agrees with KNN on 100.0%" in tab.press("Exactly KNN").text
    assert "Agrees with 1-NN on 100.0%" in tab.press("Exactly 1-NN").text
    assert "is not an outlier" in tab.press("A far-away point").text
    flagged = int(tab.press("The Balance experiment").text.split(": ")[1].split(" of 49")[0])
    assert flagged >= 46
    tab.page.get_by_role("slider", name="α").press("End")
    assert int(tab.settle().text.split(": ")[1].split(" of 49")[0]) < flagged


def test_warping_an_axis_keeps_the_mass_neighbours(tab):
    tab.open(THREE_BLOBS.updated({"page": "mass"})).page.get_by_role("radio", name="× 10").click()
    tab.settle().page.mouse.click(*tab.on_screen(-25, 2))
    assert "Mass, p = 2: 10 of the 10" in tab.settle().text
    assert "Minkowski, p = 2: 10 of" not in tab.text
    assert tab.scene.query.x == pytest.approx(-2.5, abs=0.1)


def test_an_experiment_runs_downloads_and_can_be_stopped(tab):
    tab.open(path="experiments").press("Run")
    assert "has the lowest error" in tab.main_text
    assert len(pd.read_csv(io.BytesIO(tab.download("CSV")))) == 8
    assert tab.download("LaTeX").startswith(b"\\begin{tabular}")
    assert tab.download("PDF").startswith(b"%PDF")
    tab.select("Data sets", "Digits").page.keyboard.press("Escape")
    tab.select("Protocol", "Leave one out").page.get_by_role("button", name="Run").click()
    tab.page.locator("[data-testid=stMain]").get_by_role("button", name="Stop").click()
    assert "Digits" not in tab.settle().main_text


def test_a_lesson_of_version_1_shows_its_words_as_typed(tab):
    own = (
        b'title = "Mine"\n[[steps]]\ntext = "$5-$9 :red[x] ![](x.png) <b>y</b> a@b.org www.a.org :smile: a->b"\n'
        b'scene.rule = "tbc"'
    )
    tab.open(path="lessons").press("Your own lesson").upload("Open a lesson file", "own.toml", own)
    assert own.decode().split('"')[3] in tab.main_text
    assert tab.page.locator(".nn-lesson-words :is(a, img, b, math)").count() == 0
    assert "TBC" in tab.text
