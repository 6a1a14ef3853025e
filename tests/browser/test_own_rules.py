"""The app with somebody's own rules and tables, and the stage in a real JupyterLab."""

import sys

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.driver import Server, Tab
from tests.samples import OWN_RULES

CELL = """import nnlab
from sklearn.svm import SVC
data = nnlab.make_dataset("moons", n_per_class=20, noise=0.3)
widget = nnlab.explore(data.X, data.y, {"KNN": "knn", "mine": SVC()}, handling={"test_share": 0})
widget"""
REPORT = 'print("k", widget.scene.settings.n_neighbors, "moved", len(widget.scene.edits.points))'


def test_the_app_offers_a_files_rules_and_compares_several_tables(new_tab, tmp_path):
    (tmp_path / "mine.py").write_text(OWN_RULES)
    with Server((sys.executable, "-m", "nnlab", "--rules", str(tmp_path / "mine.py"), "--no-browser", "--port")) as own:
        tab = new_tab(own).open().select("Rule", "my_svm")
        assert "does not say why" in tab.text
        assert "true error 1" in tab.text
        link = tab.page.url.removeprefix(f"{own.url}/")
        assert "my_svm" in tab.visit("Side by side").select("Rules", "my_svm").text
        tab.page.keyboard.press("Escape")

        tab.visit("Experiments").unfold("Your own tables")
        for name in ("first", "second"):
            rows = "".join(f"{n % 7}.5,{n * len(name) % 11}.5,{'ab'[n % 7 > 3]}\n" for n in range(40))
            tab.upload("Add tables", f"{name}.csv", f"x,y,class\n{rows}".encode())
        tab.reload().select("Sweep", "Nothing").select("Rules", "Closest").page.keyboard.press("Escape")
        tab.press("Run").page.get_by_text("second is min-max scaled").wait_for()
        table = tab.settle().download("LaTeX for a paper").decode()
        assert all(word in table for word in ("first &", "second &", "Wine &", "Closest", "Mean rank"))
        tab.page.goto("about:blank")
    assert "no rule called 'my_svm' here" in new_tab().open(path=link).main_text


@pytest.fixture
def lab(browser, tmp_path):
    cells = [nbformat.v4.new_code_cell(source) for source in (CELL, REPORT)]
    kernel = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}), tmp_path / "try.ipynb")
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--log-level=ERROR",
        "--IdentityProvider.token=test",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    homes = {f"JUPYTER_{kind}_DIR": str(tmp_path / f".{kind}") for kind in ("CONFIG", "DATA", "RUNTIME")}
    server = Server((sys.executable, "-m", "jupyterlab", *options, "--port"), tmp_path, **homes)
    server.health = "api"
    with server:
        tab = Tab(browser, server, viewport={"width": 1366, "height": 900})
        tab.page.set_default_timeout(90_000)
        tab.page.goto(f"{server.url}/lab/tree/try.ipynb?token=test")
        tab.page.get_by_text("| Idle").wait_for()
        yield tab
        tab.context.close()


def run_cell(tab, number):
    tab.page.locator(".jp-Notebook .jp-InputPrompt").nth(number).click()
    tab.page.keyboard.press("Control+Enter")


def test_the_stage_is_live_in_jupyterlab(lab):
    page = lab.page
    picture = page.locator(".nn-picture")
    ready = page.locator(".nn-stage[data-state=ready]")
    run_cell(lab, 0)
    ready.wait_for()
    expect(picture).to_contain_text("They disagree on")

    page.get_by_role("combobox", name="Rule").select_option("KNN")
    expect(picture).to_contain_text("Error against k")
    ready.wait_for()
    picture.scroll_into_view_if_needed()
    page.mouse.click(*lab.on_screen(0.5, 1.3))
    expect(picture).to_contain_text("of the 5 nearest points")
    page.get_by_role("slider", name="k").press("ArrowRight")
    expect(picture).to_contain_text("of the 6 nearest points")

    ready.wait_for()
    picture.scroll_into_view_if_needed()
    before = lab.picture()
    point = page.evaluate("document.querySelector('.nn-stage').stage.viewer.maps[0].plot.layers[1].xy.slice(0, 2)")
    page.mouse.move(*lab.on_screen(point[0], point[1]))
    page.mouse.down()
    page.mouse.move(*lab.on_screen(1, -0.3), steps=12)
    expect(page.locator(".nn-legend")).to_contain_text("1 point by hand")
    assert lab.picture() != before
    page.mouse.up()
    expect(page.get_by_role("button", name="Undo")).to_be_enabled()

    run_cell(lab, 1)
    page.get_by_text("k 6 moved 1").wait_for()
