"""A gesture does what the visitor meant, and what follows it acts on what is on screen."""

import pytest
from playwright.sync_api import expect

from nnlab.scene import storage
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import Edits
from nnlab.views.export import PRESETS, export
from tests.browser.driver import PHONE
from tests.samples import THREE_BLOBS

SPHERES = THREE_BLOBS.updated({"page": "hyperspheres", "query": None})
WORLD = SceneModels(THREE_BLOBS).scene_data
LOWEST_POINT = min(WORLD.X[WORLD.train].tolist(), key=lambda point: point[1])


def upwards(tab, start):
    x, y = tab.on_screen(*start)
    return [(x, y - step) for step in range(0, 120, 12)]


def scrolled(tab):
    return tab.page.locator("[data-testid=stMain]").evaluate("(main) => main.scrollTop")


@pytest.mark.parametrize("tool", ["Query", "Add", "Erase"])
def test_a_finger_that_starts_on_a_point_scrolls_the_page(new_tab, tool):
    tab = new_tab(**PHONE).open(THREE_BLOBS).press(tool)
    tab.touch(upwards(tab, LOWEST_POINT))
    assert tab.scene == THREE_BLOBS
    assert scrolled(tab) > 50


def test_a_finger_that_rests_first_moves_the_point_and_reset_takes_that_back(new_tab):
    tab = new_tab(**PHONE).open(THREE_BLOBS)
    path = upwards(tab, LOWEST_POINT)
    (edit,) = tab.touch(path, rest=600).scene.edits.points
    assert tab.on_screen(*edit.values) == pytest.approx(path[-1], abs=2)
    assert scrolled(tab) == 0
    assert "edited: 1 point by hand" in tab.legend
    assert tab.press("Reset").scene.edits == Edits()
    assert "edited" not in tab.legend
    assert tab.press("Undo").scene.edits.points == (edit,)


def test_a_tap_uses_the_tool_and_the_star_follows_a_finger_at_once(new_tab):
    tab = new_tab(**PHONE).open(THREE_BLOBS)
    assert tab.touch(upwards(tab, (0, 0))).scene.query.y > 1
    assert tab.touch([tab.on_screen(-3, -3)]).scene.query.x == pytest.approx(-3, abs=0.1)
    tab.press("Erase")
    assert [edit.values for edit in tab.touch([tab.on_screen(*LOWEST_POINT)]).scene.edits.points] == [None]


def test_the_hint_matches_the_tool_and_new_data_starts_with_the_query_tool(tab):
    tab.open(THREE_BLOBS.updated({"query": None})).press("Erase")
    assert tab.main_text.count("to delete them") == 2
    assert "to see why" not in tab.main_text
    tab.select("Data", "Moons")
    assert "to delete them" not in tab.main_text
    scene = tab.click(0.5, 0.25).scene
    assert scene.edits == Edits()
    assert scene.query is not None


def test_ctrl_z_undoes_the_choice_of_other_data(tab):
    tab.open(THREE_BLOBS).select("Data", "Moons").page.keyboard.press("Control+z")
    assert tab.settle().scene == THREE_BLOBS
    expect(tab.page.get_by_role("combobox", name="Data").first).to_have_value("Blobs")


def test_a_lesson_has_nothing_to_undo_and_costs_no_painting(tab):
    painted = tab.open(THREE_BLOBS).press("Add").click(2, 2).scene.edits
    tab.visit("Lessons").open_lesson("k: from noisy to smooth").press("Skip")
    expect(tab.page.get_by_role("button", name="Undo")).to_be_disabled()
    tab.press("Add").click(1, 1).press("Undo")
    expect(tab.page.get_by_role("button", name="Undo")).to_be_disabled()
    assert "scene=" not in tab.page.url  # The slide is as the lesson has it.
    assert tab.visit("Explore").press("Undo").scene.edits == painted


def play_past(tab, value):
    tab.page.get_by_role("button", name="Play").click()
    tab.page.wait_for_function("(value) => document.querySelector('.nn-slider [type=range]').value > value", arg=value)


def on_the_slider(tab):
    return float(tab.page.locator(".nn-slider [type=range]").input_value())


def test_exports_links_and_controls_take_the_value_that_is_playing(tab):
    tab.open(SPHERES).settle(all_frames=True)
    play_past(tab, 0.3)
    svg = tab.press("Export").download("SVG").decode()
    assert on_the_slider(tab) > 0.3
    assert f"λ = {on_the_slider(tab):g}," in svg

    tab.page.keyboard.press("Escape")
    play_past(tab.settle(), 0.5)
    link = tab.press("Share").page.locator("code").first.inner_text()
    assert storage.from_link(link).settings.lam == on_the_slider(tab) > 0.5

    tab.page.keyboard.press("Escape")
    play_past(tab.settle(), 0.7)
    tab.select("Damping", "linear")
    assert tab.scene.settings.lam == on_the_slider(tab) > 0.7


def test_a_drag_closes_a_menu_that_it_would_outdate(new_tab):
    tab = new_tab(viewport={"width": 1180, "height": 820}, has_touch=True).open(THREE_BLOBS).press("Share")
    tab.touch(upwards(tab, (0, 0)))
    expect(tab.page.locator("code")).to_have_count(0)
    assert storage.from_link(tab.press("Share").page.locator("code").first.inner_text()) == tab.scene != THREE_BLOBS


def test_the_offline_page_opens_at_a_typed_value_and_its_caption_follows(tab, tmp_path):
    path = tmp_path / "sweep.html"
    path.write_bytes(export(THREE_BLOBS.updated({"rule": "pnn", "settings.n_neighbors": 30}), "html", PRESETS["slide"]))
    tab.page.goto(path.as_uri())
    for key, k in (("Shift", 30), ("ArrowLeft", 20), ("ArrowLeft", 19), ("Home", 1), ("End", 30)):
        tab.page.get_by_role("slider").press(key)
        expect(tab.page.locator(".nn-title").first).to_have_text(f"PNN, k = {k}")
        expect(tab.page.locator("#caption")).to_contain_text(f"PNN, k = {k}.")
