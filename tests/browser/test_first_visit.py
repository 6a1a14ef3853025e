"""What a newcomer finds, and how they get around."""

from xml.etree import ElementTree

import numpy as np
import pytest
from playwright.sync_api import expect

from nnlab.scene import storage
from nnlab.scene.model import OPENING
from nnlab.views.catalogue import view_named
from tests.browser.driver import PHONE, STAGE
from tests.samples import THREE_BLOBS, awkward_table

FEW_POINTS = view_named("hyperspheres").opening


def test_the_first_screen_is_a_vote_with_its_errors_and_leads_to_the_first_lesson(tab):
    assert "3 of the 5 nearest points are A" in tab.open().text
    assert all(words in tab.text for words in ("true error 16.", "training error", "Bayes error"))
    assert "What is a nearest neighbour?" in tab.press("New here?").main_text


def test_a_terms_meaning_is_a_tap_away_and_the_glossary_has_them_all(new_tab):
    tab = new_tab(**PHONE).open()
    tab.page.locator(".nn-term", has_text="training error").first.tap()
    expect(tab.page.locator(".nn-tip")).to_contain_text("its own training points")
    assert tab.scene == OPENING
    expect(tab.press("Glossary").page.get_by_text("It is no neural network.")).to_be_visible()


def test_the_formulas_symbols_are_explained(tab):
    tab.open().select("Rule", "MAPNN").unfold("The formula")
    expect(tab.page.get_by_text("the j-th pseudo neighbour")).to_be_visible()


def test_each_page_opens_on_its_own_scene_until_data_is_chosen(tab):
    assert tab.open().visit("Hyperspheres").scene == FEW_POINTS
    assert tab.reload().visit("Mass as a distance").scene == view_named("mass").opening
    assert tab.select("Data", "Iris").visit("Hyperspheres").scene.data.name == "iris"


def test_every_address_works(tab):
    assert tab.open(path=f"explore?scene={storage.to_link(THREE_BLOBS)}").scene == THREE_BLOBS
    assert "Page not found" not in tab.page.content()


def test_back_and_forward_step_through_gestures_and_pages(tab):
    first = tab.open(OPENING).click(0, 1).scene
    second = tab.select("Rule", "PNN: pseudo").scene
    tab.visit("Hyperspheres")
    for move, scene, title in (("go_back", second, "PNN"), ("go_back", first, "KNN"), ("go_forward", second, "PNN")):
        getattr(tab.page, move)()
        expect(tab.page.locator(".nn-title").first).to_have_text(f"{title}, k = 5")
        assert tab.settle().scene == scene


def test_back_keeps_an_uploaded_table(tab):
    tab.open(path="data").upload("Upload a table", "mine.csv", awkward_table())
    tab.visit("Explore").select("Rule", "PNN: pseudo").page.go_back()
    expect(tab.page.locator(".nn-title").first).to_have_text("KNN, k = 5")
    assert "日本" in tab.settle().legend


def test_the_k_slider_runs_on_a_log_scale_up_to_all_rows(tab):
    slider = tab.open(OPENING).page.get_by_role("slider", name="k", exact=True)
    slider.click()  # In its middle.
    assert tab.settle().scene.settings.n_neighbors == 7  # √50
    slider.press("End")
    assert "30 of the 50 nearest points are A" in tab.settle().text
    slider.press("ArrowLeft")
    assert tab.settle().scene.settings.n_neighbors == 45


@pytest.mark.parametrize("typed", ["51", "2.5", ""])
def test_a_refused_value_leaves_the_box_and_says_why(tab, typed):
    box = tab.open(OPENING).page.get_by_label("Type a value")
    box.fill(typed)
    box.press("Enter")
    expect(box).to_have_value("5")
    expect(tab.page.locator(".nn-status")).to_have_text("k must be a whole number from 1 to 50.")


def test_the_arrow_keys_keep_the_whole_star_in_view(tab):
    tab.open(OPENING).page.locator(".nn-picture").focus()
    for _ in range(25):
        tab.page.keyboard.press("Shift+ArrowLeft")
    query = tab.settle().scene.query
    left = tab.page.evaluate(f"{STAGE}.viewer.maps[0].mapping.limits[0]")
    assert tab.on_screen(query.x, 0)[0] - tab.on_screen(left, 0)[0] == pytest.approx(12, abs=1)


def profile_of(tab):
    return tab.page.locator("[data-part=profile] canvas").evaluate("(own) => own.toDataURL()")


def test_the_profile_follows_its_line_by_an_end_and_as_a_whole(tab):
    start, end = np.reshape(FEW_POINTS.show.line, (2, 2))
    before = profile_of(tab.open(FEW_POINTS))
    assert profile_of(tab.drag(end, (4, 3), release=False)) != before
    tab.page.mouse.up()
    assert tab.settle().scene.show.line == pytest.approx([*start, 4, 3], abs=0.05)
    on_the_line = 0.3 * start + 0.7 * np.array([4, 3])
    tab.drag(on_the_line, on_the_line + np.array([1, 0]))
    assert tab.scene.show.line == pytest.approx([start[0] + 1, start[1], 5, 3], abs=0.07)
    assert tab.scene.edits == FEW_POINTS.edits


def test_the_cones_turn_in_the_hand_and_stay_turned_while_lambda_moves(tab):
    tab.open(FEW_POINTS).page.get_by_role("radio", name="Cones").click()
    eye = "document.querySelector('[data-part=cones] .js-plotly-plot')._fullLayout.scene._scene.getCamera().eye.x"
    before = tab.settle().page.evaluate(eye)
    box = tab.page.locator("[data-part=cones] .nn-plot").bounding_box()
    tab.page.mouse.move(box["x"] + 250, box["y"] + 250)
    tab.page.mouse.down()
    tab.page.mouse.move(box["x"] + 350, box["y"] + 250, steps=5)
    tab.page.mouse.up()
    turned = tab.settle().page.evaluate(eye)
    assert abs(turned - before) > 0.2
    tab.page.get_by_role("slider", name="λ").fill("1")
    assert "λ = 1," in tab.settle().text
    assert tab.page.evaluate(eye) == pytest.approx(turned, abs=0.05)
    tab.page.get_by_role("radio", name="Spheres").click()
    assert "3 of 4 features" in tab.settle().text


def test_exported_cones_slide_with_no_server(tab, tmp_path):
    path = tmp_path / "cones.html"
    path.write_bytes(tab.open(FEW_POINTS.updated({"show.space": "cones"})).press("Export").download("Offline HTML"))
    tab.page.goto(path.as_uri())
    tab.page.get_by_role("slider", name="λ").press("End")
    expect(tab.page.locator(".nn-title")).to_contain_text("λ = 1,")
    expect(tab.page.locator("[data-part=cones] canvas")).to_be_visible()


def test_a_slide_is_the_map_alone_until_more_is_ticked(tab):
    def printed():
        return "".join(ElementTree.fromstring(tab.settle().download("SVG")).itertext())

    tab.open(OPENING).press("Export").page.get_by_role("radio", name="Slide").click()
    assert "Error against k" not in printed()
    tab.page.get_by_text("Errors", exact=True).click()
    assert "Error against k" in printed()


def test_experiments_open_on_a_result_and_an_outdated_one_says_so(tab):
    assert "has the lowest error" in tab.open(path="experiments").main_text
    assert "Press Run" not in tab.main_text
    tab.select("Rules", "1-NN").page.keyboard.press("Escape")
    assert "This is an example" in tab.settle().main_text
    assert "1-NN" in tab.press("Run").main_text
    assert ("knn:k=1" in tab.page.content(), "Press Run" in tab.main_text) == (False, False)
    assert "other settings or data" in tab.select("Sweep", "Training size").main_text
    assert "other settings or data" in tab.reload().main_text


def test_a_click_on_a_ringed_outlier_picks_it_and_changes_no_count(tab):
    title = tab.open(path="hypothesis_tests").press("The Balance experiment").page.locator(".nn-title").inner_text()
    ring = tab.page.evaluate(
        f"[...{STAGE}.viewer.maps[0].plot.layers.find((own) => own.role === 'ring').xy.slice(0, 2)]"
    )
    x, y = tab.on_screen(*ring)
    tab.page.mouse.click(x - 6, y + 3)
    assert f"Row {tab.settle().scene.query.row} is an outlier" in tab.text
    assert tab.page.locator(".nn-title").inner_text() == title
