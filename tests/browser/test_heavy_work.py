"""Long work shows its progress, and ends when nobody wants it."""

import sys

import pytest
from playwright.sync_api import expect

from nnlab.scene import storage
from tests.browser import heavy_work
from tests.browser.driver import Server, Tab


@pytest.fixture(scope="module")
def own_server():
    with Server() as server:
        yield server


@pytest.mark.parametrize("case", heavy_work.CASES)
def test_the_server_falls_idle(browser, own_server, case):
    """Left alone, each would keep it busy for far longer than this waits."""
    tab = Tab(browser, own_server).open().settle(all_frames=True)
    assert heavy_work.seconds_to_stop(tab, *heavy_work.CASES[case], patience=10) is not None
    tab.context.close()


def test_a_slow_picture_shows_progress_and_gives_way_to_another_choice(browser, own_server):
    tab = Tab(browser, own_server)
    heavy_work.start_idc(tab)
    bar = tab.page.get_by_text("Working… To stop, choose something else.")
    bar.wait_for()
    expect(tab.page.locator("div:has(> .st-key-working)")).to_have_css("position", "fixed")
    tab.page.get_by_role("combobox", name="Rule").click()
    tab.page.get_by_role("option", name="KNN: k nearest").click()
    expect(tab.page.locator(".nn-picture")).to_contain_text("KNN, k = 5", timeout=30_000)
    expect(bar).to_be_hidden()
    tab.context.close()


def test_a_slow_export_shows_its_progress_and_leaves_the_picture_in_place(browser, own_server):
    tab = Tab(browser, own_server).open().settle(all_frames=True)
    stage = tab.page.locator(".nn-stage")
    before = stage.bounding_box()
    tab.press("Export")
    with tab.page.expect_download(timeout=120_000) as download:
        tab.page.get_by_role("button", name="GIF").click()
        tab.page.get_by_text("Making sweep.gif…").wait_for()
        expect(tab.page.locator("div:has(> .st-key-downloads)")).to_have_css("position", "fixed")
        assert stage.bounding_box() == before
    assert download.value.path().read_bytes().startswith(b"GIF")
    expect(tab.page.locator(".st-key-downloads")).to_have_count(0)
    tab.context.close()


def test_a_picture_of_hours_is_refused_with_its_command(browser, own_server):
    tab = Tab(browser, own_server)
    heavy_work.start_hours(tab)
    expect(tab.page.locator(".nn-picture")).to_contain_text("nnlab map scene.json", timeout=60_000)
    assert heavy_work.seconds_until(own_server, is_busy=False, patience=3) is not None
    tab.context.close()


def test_an_experiment_of_hours_is_refused_with_its_command(browser, own_server):
    tab = Tab(browser, own_server)
    tab.page.goto(f"{own_server.url}/experiments?scene={storage.to_link(heavy_work.LARGE)}")
    tab.settle().page.get_by_role("combobox", name="Protocol").click()
    tab.page.get_by_role("option", name="Repeated halves").click()
    tab.settle().page.get_by_role("button", name="Run").click()
    command = "nnlab compare data.csv wine --rules knn,lmpnn,mapnn,hc --protocol halves --repeats 50 --seed 0"
    expect(tab.page.get_by_role("alert").first).to_contain_text(command, timeout=120_000)
    tab.context.close()


def test_a_download_outlives_the_runs_of_a_busy_class(browser, own_server):
    """The server's word that the file is ready is held back, while the tab and its neighbour run their pages."""
    tab, neighbor = Tab(browser, own_server), Tab(browser, own_server).open()
    held = []

    def connect(socket):
        def pass_on(message):
            if b"/media/" in message:
                held.append(lambda: socket.send(message))
            else:
                socket.send(message)

        socket.connect_to_server().on_message(pass_on)

    tab.page.route_web_socket("**/_stcore/stream", connect)
    tab.open().press("Export").page.get_by_role("button", name="SVG").click()
    while not held:
        tab.page.wait_for_timeout(100)
    for rule in ("PNN", "HC", "KNN"):
        neighbor.select("Rule", rule)
    with tab.page.expect_download() as download:
        held[0]()
    assert b"<svg" in download.value.path().read_bytes()
    tab.context.close()
    neighbor.context.close()


def test_a_download_does_not_queue_behind_the_slow_exports_of_others(browser, own_server):
    """Python's own pool has six threads on two cores. The exports would take a minute together."""
    tab, *others = [Tab(browser, own_server).open().press("Export") for _ in range(8)]
    for other in others:
        other.page.get_by_role("button", name="GIF").click()
    assert b"<svg" in tab.download("SVG")
    for other in others:
        expect(other.page.get_by_text("Making sweep.gif…")).to_be_visible()
    for own in [tab, *others]:
        own.context.close()


def test_a_file_that_the_browser_no_longer_waits_for_is_offered(browser):
    program = "from nnlab.app import downloads; from nnlab.cli import main; downloads.LATE_SECONDS = 0; main()"
    with Server((sys.executable, "-c", program, "--no-browser", "--port")) as server:
        tab = Tab(browser, server).open().press("Export")
        tab.page.get_by_role("button", name="GIF").click()
        tab.page.get_by_role("button", name="Save sweep.gif").wait_for(timeout=120_000)
        assert tab.download("Save sweep.gif").startswith(b"GIF")
        expect(tab.page.locator(".st-key-downloads")).to_have_count(0)
        tab.context.close()
