"""These fail when Streamlit's page changes under ``app/web/streamlit.js`` and the style sheets beside it.

The tests of Back and Forward, in ``test_first_visit.py``, do the same for its history.
"""

import re

from playwright.sync_api import expect

from nnlab.app.web_files import web_file
from tests.browser.driver import PHONE, Server
from tests.samples import THREE_BLOBS

CONNECTION = "data-test-connection-state"


def call(tab, name):
    """A function of ``streamlit.js``, run in the page."""
    source = web_file("streamlit.js").replace("export ", "")
    return tab.page.evaluate(f"() => {{ {source}; return {name}(); }}")


def test_every_element_that_a_style_sheet_names_exists(tab):
    sheets = web_file("page.css")
    selectors = set(re.findall(r'\[data-testid="\w+"\]|\.st-key-\w+|\.katex-display', sheets))
    assert len(selectors) > 8
    for path in ("", "papers", "lessons"):
        tab.open(path=path)
        if not path:
            tab.unfold("The formula")
        if path == "lessons":
            tab.open_lesson("From Adaptive NN to HC")
        selectors = {selector for selector in selectors if not tab.page.locator(selector).count()}
    assert selectors == {".st-key-working", ".st-key-downloads"}  # Only while work is slow: see test_heavy_work.py.


def test_the_theme_is_read_off_the_page(new_tab):
    for mode in ("light", "dark"):
        assert call(new_tab(color_scheme=mode).open(THREE_BLOBS), "themeMode") == mode


def test_the_element_that_scrolls_is_known(new_tab):
    tab = new_tab(**PHONE).open(THREE_BLOBS)
    assert call(tab, "scrolled") == 0
    tab.page.locator("[data-part=errors]").scroll_into_view_if_needed()
    assert call(tab, "scrolled") > 0


def test_a_lost_connection_shows_in_the_page(new_tab):
    with Server() as server:
        tab = new_tab(server).open(THREE_BLOBS)
        assert call(tab, "isConnected")
    expect(tab.page.locator(f"[{CONNECTION}]")).not_to_have_attribute(CONNECTION, "CONNECTED")
    assert not call(tab, "isConnected")
