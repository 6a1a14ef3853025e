"""Every page runs, also where there is no browser."""

from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from nnlab.rules.catalogue import RULES
from nnlab.scene import OPENING
from nnlab.ui.page import PAGES
from nnlab.ui.takeaway import _explained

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


@pytest.mark.parametrize(("view", "name"), [("samples", "tbc"), ("p-values", "ibt"), ("outliers", "ibt")])
def test_the_exported_explanation_is_of_the_rule_on_screen(view, name):
    scene = OPENING.updated({"page": "hypothesis_tests", "rule": "tbc", "show.tests": view})
    assert [choice.name for choice in _explained(scene)] == [name]
