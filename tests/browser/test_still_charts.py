"""Plotly draws the charts that stand still."""

import pytest
from playwright.sync_api import expect

from tests.browser.driver import PHONE
from tests.samples import AWKWARD_LABELS, THREE_BLOBS, awkward_table


def centre_of(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_page_without_such_a_chart_does_not_load_plotly(tab):
    tab.open(THREE_BLOBS)
    assert not any("plotly" in url for url in tab.requests)


@pytest.mark.parametrize(
    "place",
    [{"path": "data"}, {"path": "papers"}, {"scene": THREE_BLOBS.updated({"page": "mass", "show.mass": "dimensions"})}],
    ids=["data", "papers", "hubness"],
)
def test_plotly_comes_from_the_app_and_draws_every_chart(tab, place):
    tab.open(**place)
    assert f"{tab.server.url}/plotly.min.js" in tab.requests
    assert tab.page.locator(".nn-plot .js-plotly-plot").count() == tab.page.locator(".nn-plot").count() > 0


def test_hovering_reads_a_value_and_dragging_zooms(tab):
    page = tab.open(path="data").page
    page.mouse.move(*centre_of(page.locator("[data-part=classes] .point").first))
    expect(page.locator("[data-part=classes] .hovertext")).to_have_text("setosa: 50")

    chart = page.locator("[data-part='feature 0'] .js-plotly-plot")
    low, high = chart.evaluate("(own) => own.layout.xaxis.range")
    x, y = centre_of(chart)
    page.mouse.move(x - 30, y - 30)
    page.mouse.down()
    page.mouse.move(x + 30, y + 30, steps=5)
    page.mouse.up()
    tab.settle()
    new_low, new_high = chart.evaluate("(own) => own.layout.xaxis.range")
    assert low < new_low < new_high < high


def test_a_short_list_of_bars_has_its_ticks(tab):
    assert tab.open(path="data").page.locator("[data-part=fisher] .xtick").count() > 1
    chart = tab.page.locator("[data-part=fisher] .nn-plot").bounding_box()
    tick = tab.page.locator("[data-part=fisher] .xtick").first.bounding_box()
    assert tick["y"] + tick["height"] <= chart["y"] + chart["height"]


def test_labels_stay_text(tab):
    tab.open(path="data").upload("Upload a table", "mine.csv", awkward_table())
    assert set(tab.page.locator("[data-part=classes] .ytick").all_text_contents()) == set(AWKWARD_LABELS)


def test_a_finger_on_a_chart_scrolls_the_page(new_tab):
    tab = new_tab(**PHONE).open(path="data")
    x, y = centre_of(tab.page.locator("[data-part=classes] .nn-plot"))
    tab.touch([(x, y - step) for step in range(0, 200, 20)])
    assert tab.page.locator("[data-testid=stMain]").evaluate("(own) => own.scrollTop") > 100
