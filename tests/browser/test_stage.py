"""The picture under the hand."""

import numpy as np
import pytest
from playwright.sync_api import expect

from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import Recipe, Scene
from tests.browser.driver import SCREEN, STAGE
from tests.samples import THREE_BLOBS

SPHERES = THREE_BLOBS.updated({"page": "hyperspheres", "query": None})
# Under 1-NN the boundary is the line x = 5.
TWO_POINTS = Scene(data=Recipe(name="canvas"), rule="knn").updated(
    {"settings.n_neighbors": 1, "edits.points": [(0, (3, 5), "A"), (1, (7, 5), "B")]}
)


def slider(tab, name):
    return tab.page.get_by_role("slider", name=name, exact=True)


def test_the_map_follows_lambda_before_the_button_is_released(tab):
    tab.open(SPHERES).settle(all_frames=True)
    box, pictures = slider(tab, "λ").bounding_box(), {tab.picture()}
    assert box["y"] + box["height"] <= SCREEN["height"]
    tab.page.mouse.move(box["x"] + 0.2 * box["width"], box["y"] + 18)
    tab.page.mouse.down()
    for share in (0.5, 0.75, 1):
        tab.page.mouse.move(box["x"] + share * box["width"], box["y"] + 18)
        expect(tab.page.locator(".nn-title").first).to_contain_text(f"λ = {slider(tab, 'λ').input_value()},")
        pictures.add(tab.picture())
    assert (len(pictures), tab.scene.settings.lam) == (4, 0.2)
    tab.page.mouse.up()
    assert tab.settle().scene.settings.lam == 1


def test_lambda_by_keyboard_and_by_play_button(tab):
    tab.open(SPHERES)
    for _ in range(3):
        slider(tab, "λ").press("ArrowRight")
    assert tab.settle().scene.settings.lam == 0.23
    tab.page.get_by_role("button", name="Play").click()
    tab.page.wait_for_function("document.querySelector('.nn-slider [type=range]').value > 0.4")
    assert tab.press("Pause").scene.settings.lam == float(slider(tab, "λ").input_value()) > 0.4


def test_a_larger_k_is_typed(tab):
    tab.open(THREE_BLOBS).page.get_by_label("Type a value").fill("33")
    tab.page.keyboard.press("Enter")
    assert "k = 33" in tab.settle().text
    tab.page.get_by_label("Type a value").fill("99")
    tab.page.keyboard.press("Enter")
    assert "only 54 training rows" in tab.settle().text


def test_hovering_shows_a_spheres_rival_and_a_terms_point(tab):
    scene_data = SceneModels(SPHERES).scene_data
    before = tab.open(SPHERES).picture()
    tab.page.mouse.move(*tab.on_screen(*scene_data.X[scene_data.train[0]]))
    expect(tab.page.locator(".nn-tip")).to_contain_text("sets its radius")
    assert tab.settle().picture() != before

    before = tab.open(THREE_BLOBS).picture()
    box = tab.page.evaluate(f"{STAGE}.viewer.canvasPlots.find(({{ plot }}) => plot.name === 'terms').mapping.box")
    corner = tab.page.locator("[data-part=terms] canvas").bounding_box()
    tab.page.mouse.move(corner["x"] + box["x"] + 8, corner["y"] + box["y"] + 9)
    expect(tab.page.locator(".nn-tip")).to_contain_text("z1:")
    assert tab.settle().picture() != before


def test_clicking_and_dragging_the_query(tab):
    tab.open(TWO_POINTS).click(4, 7)
    assert (tab.scene.query.x, tab.scene.query.y) == pytest.approx((4, 7), abs=0.04)
    assert "the prediction is A" in tab.text
    tab.drag((4, 7), (8, 2), release=False)
    expect(tab.page.locator(".nn-picture")).to_contain_text("the prediction is B")
    tab.page.mouse.up()
    assert tab.settle().scene.query.x == pytest.approx(8, abs=0.04)
    tab.page.keyboard.press("ArrowLeft")
    assert tab.settle().scene.query.x < 7.95


def is_blue(colours):
    return (colours[:, 2] > colours[:, 0]).tolist()


def test_the_map_follows_a_dragged_point_and_undo_brings_it_back(tab):
    tab.open(TWO_POINTS).drag((7, 5), (9.5, 5), release=False)
    assert is_blue(tab.colours([(5.8, 8)])) == [True]
    tab.page.mouse.up()
    assert tab.settle().scene.edits.points[1].values == pytest.approx((9.5, 5), abs=0.04)
    assert tab.press("Undo").scene == TWO_POINTS
    assert is_blue(tab.colours([(5.8, 8)])) == [False]
    tab.page.keyboard.press("Control+Shift+Z")
    assert tab.settle().scene != TWO_POINTS


def test_painting_on_an_empty_canvas(tab):
    tab.open(THREE_BLOBS).select("Data", "Empty canvas")
    assert "no points yet" in tab.text
    tab.press("Brush").drag((2, 2), (3, 8))
    assert "one class" in tab.text
    tab.press("B").drag((7, 2), (8, 8))
    assert "training error 0.0%" in tab.text
    tab.press("Add").press("Add a class").click(5, 5)
    assert tab.scene.edits.points[-1].label == "C"
    tab.press("A").press("Relabel").click(5, 5)
    assert tab.scene.edits.points[-1].label == "A"
    painted = tab.press("Erase").click(5, 5).scene.edits
    assert painted.points[-1].values is None
    assert tab.select("Data", "Moons").press("Undo").scene.edits == painted


@pytest.mark.parametrize("ratio", [1, 2])
def test_map_and_axes_stay_aligned_through_zoom_pan_and_resize(new_tab, ratio):
    tab = new_tab(device_scale_factor=ratio).open(TWO_POINTS)

    def check():
        (left, top), (right, bottom) = tab.on_screen(5, 6.5), tab.on_screen(6, 5.5)
        assert right - left == pytest.approx(bottom - top, rel=1e-6)
        pixel = 1 / (right - left)
        colours = tab.colours([(5 - 3 * pixel, 5.5), (5, 5.5), (5 + 3 * pixel, 5.5)])
        assert is_blue(colours[::2]) == [True, False]
        assert colours[1].sum() < colours[::2].sum(axis=1).min() - 80
        return pixel

    whole = check()
    tab.page.mouse.move(*tab.on_screen(5.4, 5.6))
    for _ in range(4):
        tab.page.mouse.wheel(0, -200)
    tab.settle()
    assert check() < whole / 2
    tab.drag((5.3, 5.7), (5.6, 5.5))
    check()
    tab.page.set_viewport_size({"width": 1100, "height": 900})
    tab.settle()
    check()
    assert tab.press("Fit the data").scene.window is None


def test_side_by_side_shares_zoom_and_query(tab):
    tab.open(THREE_BLOBS.updated({"page": "side_by_side", "query": None})).press("Zoom in").click(0.1, 0.1)
    first, second = (np.diff([tab.on_screen(0, 0, panel), tab.on_screen(1, 1, panel)], axis=0) for panel in (0, 1))
    assert first == pytest.approx(second)
    assert tab.text.count(", k = 5: ") == 2
    assert tab.scene.window is not None


def test_picking_a_held_out_point_explains_it_in_all_features(tab):
    scene = THREE_BLOBS.with_data(Recipe(name="wine"))
    models = SceneModels(scene)
    places = models.projection.places(models.scene_data, models.scene_data.X[models.scene_data.test])
    assert "refitted on these 2 of 13" in tab.open(scene).text
    assert "On all 13 features: " in tab.click(*places[places[:, 1].argmax()]).text
    tab.unfold("View of the features").page.get_by_text("A slice").click()
    assert f"rule at row {tab.scene.query.row}" in tab.settle().press("Through the picked point").text
    before = tab.picture()
    tab.page.get_by_role("slider", name="alcohol").press("Home")
    assert tab.settle().picture() != before


def test_dark_mode(new_tab):
    assert new_tab(color_scheme="dark").open(TWO_POINTS).colours([(1, 1)]).max() < 90
