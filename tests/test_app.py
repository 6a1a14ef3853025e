"""Every page runs, also where there is no browser."""

from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from nnlab.rules.catalogue import RULES
from nnlab.ui.page import PAGES

APP = str(Path(__file__).parents[1] / "app.py")


@pytest.mark.parametrize("page", PAGES)
def test_a_page_opens(page):
    app = AppTest.from_file(APP, default_timeout=120).run().switch_page(f"pages/{page}.py").run()
    assert not app.exception
    assert len(app.sidebar.children) > 0


def test_every_rule_of_the_catalogue_can_be_chosen():
    app = AppTest.from_file(APP, default_timeout=120).run()
    for name, entry in RULES.items():
        app.selectbox("rule").select(name).run()
        assert not app.exception
        assert entry.formula in app.latex[0].value
