"""The first lecture, as a lecturer goes through it."""

import numpy as np

from nnlab.render.theme import DEEPEST_SHADE, tint_of
from nnlab.views.catalogue import view_named
from nnlab.views.export import PRESETS, export
from tests.browser.driver import PHONE


def slide_to_the_end(tab, name):
    tab.page.get_by_role("slider", name=name, exact=True).press("End")
    return tab.settle()


def test_the_top_bar_has_one_entry_for_all_of_it(new_tab):
    tab = new_tab().open()
    bar = tab.page.locator("header").inner_text().split("\n")
    assert "First lecture" in bar
    assert "Voronoi cells" not in bar
    assert "The cells of one class merge" in tab.visit("Voronoi cells").text


def test_cells_merge_and_follow_lambda(new_tab):
    tab = new_tab().open(path="voronoi").select("Rule", "Blend")
    _, with_cells, _ = tab.picture()
    assert slide_to_the_end(tab, "λ").picture()[1] != with_cells
    assert "border of a cell" in tab.legend
    assert "border of a cell" not in tab.unfold("Merge the cells of each class").legend


def test_a_unanimous_vote_has_the_deepest_shade_of_its_class(new_tab):
    tab = new_tab().open(view_named("probability").opening.updated({"settings.n_neighbors": 1}))
    expected = list(bytes.fromhex(tint_of(0, DEEPEST_SHADE, "light")[1:]))
    assert np.abs(tab.colours([(3.4, -2)])[0] - expected).max() <= 2


def test_the_training_set_is_drawn_again(new_tab):
    tab = new_tab().open(path="bias_variance")
    _, before, *_ = tab.picture()
    text, after, *_ = tab.press("Draw the training set again").picture()
    assert "Sample 2 is in colour" in text
    assert after != before
    assert "Sample 3 is in colour" in tab.click(2, 3).text


def test_the_last_stops_have_names(new_tab):
    tab = new_tab(**PHONE).open(path="choosing_k")
    assert "Peeking" not in tab.text
    assert "Peeking" in slide_to_the_end(tab, "fold").text
    assert "the ball is a square" in slide_to_the_end(tab.open(path="nearness"), "p").text
    assert tab.page.get_by_role("slider", name="p", exact=True).get_attribute("aria-valuetext") == "∞"
    assert tab.page.get_by_label("Type a value").get_attribute("placeholder") == "∞"


def test_digits_opens_on_pictures_and_the_map_is_a_click_away(new_tab):
    tab = new_tab().open().select("Data", "Digits")
    assert tab.page.locator(".nn-cell canvas").count() == 6
    assert "local mean of each class" in tab.select("Rule", "LMKNN").text
    tab.page.get_by_role("radio", name="Map").click()
    assert tab.settle().page.locator("[data-part=map]").count() == 1


def test_the_folds_can_be_stepped_through_offline(new_tab, tmp_path):
    path = tmp_path / "folds.html"
    path.write_bytes(export(view_named("choosing_k").opening, "html", PRESETS["screen"]))
    page = new_tab().page
    page.goto(path.as_uri())
    page.get_by_role("slider").press("End")
    page.get_by_text("would have claimed").wait_for()
