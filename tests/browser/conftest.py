import pytest
from playwright.sync_api import Error, sync_playwright

from nnlab.cli import warmup
from tests.browser.driver import Server, Tab, launch_chromium
from tests.browser.needs import lacking


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        try:
            chromium = launch_chromium(playwright)
        except Error:
            lacking("no Chromium: install it, or run `playwright install chromium`")
        yield chromium
        chromium.close()


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    warmup.finish()  # Or the first tests would have to wait for the compiler.
    # With a data folder, even an empty one, the Papers page never turns to OpenML.
    with Server(NNLAB_PAPER_DATA=str(tmp_path_factory.mktemp("papers"))) as running:
        yield running


@pytest.fixture
def new_tab(browser, server):
    """Whatever a test does, the page must raise nothing and fetch nothing from elsewhere."""
    tabs = []

    def make(on=server, **options):
        tabs.append(Tab(browser, on, **options))
        return tabs[-1]

    yield make
    for tab in tabs:
        exceptions = tab.page.locator("[data-testid=stException]").count()
        tab.context.close()
        assert (tab.errors, exceptions) == ([], 0)
        assert [url for url in tab.requests if not url.startswith((tab.server.url, "data:", "blob:", "file:"))] == []


@pytest.fixture
def tab(new_tab):
    return new_tab()
