"""The browser lays every view out, from a phone to a wall."""

import itertools

import pytest

from nnlab.scene.model import Recipe
from nnlab.views.common.frame import MAX_ASPECT
from nnlab.views.export import PRESETS, export
from tests.browser.driver import PHONE, STAGE
from tests.samples import THREE_BLOBS

SCREENS = {
    390: PHONE,
    1366: {"viewport": {"width": 1366, "height": 768}},
    1920: {"viewport": {"width": 1920, "height": 1080}},
    3840: {"viewport": {"width": 3840, "height": 2160}},
}
WINE = THREE_BLOBS.with_data(Recipe(name="wine")).updated({"query": {"x": 2, "y": 700}})
SCENES = [
    THREE_BLOBS,
    WINE.updated({"view.kind": "matrix"}),
    WINE.updated({"page": "hyperspheres"}),
    THREE_BLOBS.updated({"page": "pseudo_neighbours"}),
    THREE_BLOBS.updated({"page": "side_by_side", "compared": ["knn:k=1", "wknn", "hc", "ibt"]}),
    THREE_BLOBS.updated({"page": "hypothesis_tests"}),
    THREE_BLOBS.updated({"page": "mass"}),
    WINE.updated({"page": "mass", "show.mass": "retrieval"}),
    WINE.updated({"page": "data"}),
]


def boxes_of(page, selector):
    boxes = page.locator(selector).evaluate_all("all => all.map((own) => own.getBoundingClientRect().toJSON())")
    return [box for box in boxes if box["height"]]


def overlap(one, other):
    width = min(one["right"], other["right"]) - max(one["left"], other["left"])
    height = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
    return width > 1 and height > 1


def check_layout(page, width):
    boxes = boxes_of(page, ".nn-head, .nn-plot, .nn-table, .nn-legend")
    assert all(box["left"] >= 0 and box["right"] <= width for box in boxes)
    assert [pair for pair in itertools.combinations(boxes, 2) if overlap(*pair)] == []
    spilling = page.locator(".nn-words").evaluate_all("all => all.filter((own) => own.scrollWidth > own.clientWidth)")
    assert spilling == []


@pytest.mark.parametrize("width", SCREENS)
def test_every_view_fits_and_no_parts_overlap(new_tab, width):
    tab = new_tab(**SCREENS[width])
    for scene in SCENES:
        tab.open(scene)
        check_layout(tab.page, width)
        # Python has drawn each map for the room that the browser gave it.
        filled = tab.page.evaluate(f"""{STAGE}.viewer.maps.map(({{ mapping: {{ box }}, room }}) =>
            (box.width * box.height) / (room.width * Math.min(room.height, {MAX_ASPECT} * room.width)))""")
        assert all(share > 0.85 for share in filled), scene.page
        if width > 390 and scene.page != "data":
            (stage,) = boxes_of(tab.page, ".nn-stage")
            assert 0.95 < stage["bottom"] / tab.page.viewport_size["height"] <= 1, scene.page


def test_a_phone_has_the_map_across_the_screen_and_its_reason_under_it(new_tab):
    tab = new_tab(**PHONE).open(THREE_BLOBS)
    (map_box,) = boxes_of(tab.page, "[data-part=map] .nn-plot")
    (reason,) = boxes_of(tab.page, "[data-part=explanation]")
    assert map_box["width"] > 330
    assert map_box["bottom"] <= reason["top"] < 844


def test_type_grows_with_a_large_screen(new_tab):
    sizes = [
        boxes_of(new_tab(**SCREENS[width]).open(THREE_BLOBS).page, ".nn-title")[0]["height"] for width in (1366, 3840)
    ]
    assert sizes[1] > 2 * sizes[0]


@pytest.mark.parametrize("width", [390, 1920])
def test_the_offline_page_is_laid_out_anew_and_not_shrunk(new_tab, tmp_path, width):
    path = tmp_path / "sweep.html"
    path.write_bytes(export(THREE_BLOBS, "html", PRESETS["slide"]))
    page = new_tab(**SCREENS[width]).page
    page.goto(path.as_uri())
    page.locator(".nn-title").wait_for()
    check_layout(page, width)
    assert boxes_of(page, ".nn-title")[0]["height"] >= 17
    assert boxes_of(page, "[data-part=map] .nn-plot")[0]["width"] > min(width / 2, 330)
