"""Long work shows its progress, and ends when nobody wants it."""

import pytest
from playwright.sync_api import expect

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
