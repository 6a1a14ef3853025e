"""Every page runs, also where there is no browser."""

import zlib
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from nnlab.app.page import PAGES
from nnlab.app.visit import Visit
from nnlab.rules.catalogue import RULES
from nnlab.scene.model import Query
from nnlab.scene.view_catalogue import VIEWS
from nnlab.stage.failures import OUR_FAILURE
from nnlab.stage.frames import StageState, answer
from nnlab.views import explore
from tests.samples import THREE_BLOBS

APP = str(Path(__file__).parents[1] / "app.py")


@pytest.mark.parametrize("page", PAGES)
def test_a_page_opens(page):
    app = AppTest.from_file(APP, default_timeout=120).run()
    app.session_state.go_to = page
    app.run()
    assert not app.exception
    assert app.session_state.visit.scene.page == (page if page in VIEWS else "explore")
    assert len(app.button) + len(app.sidebar.children) > 0


def test_every_rule_of_the_catalogue_can_be_chosen():
    app = AppTest.from_file(APP, default_timeout=120).run()
    for name, entry in RULES.items():
        app.selectbox("rule").select(name).run()
        assert not app.exception
        assert entry.idea in [paragraph.value for paragraph in app.sidebar.markdown]


def test_a_bug_is_logged_and_shown_as_ours_and_its_text_is_not(monkeypatch, caplog):
    monkeypatch.setattr(explore, "error_chart", lambda *_: int("a secret bug"))
    packet = zlib.decompress(answer(StageState(Visit()), None))
    assert b"our fault" in packet
    assert b"a secret bug" not in packet
    assert "a secret bug" in caplog.text


def test_a_bug_in_a_control_is_no_hint(monkeypatch, caplog):
    app = AppTest.from_file(APP, default_timeout=120).run()
    monkeypatch.setattr(Visit, "use_data", lambda *_: int("a secret bug"))
    app.selectbox("data.name").select("blobs").run()
    assert ([error.value for error in app.error], len(app.warning)) == ([OUR_FAILURE], 0)
    assert "a secret bug" in caplog.text


def test_pictures_whose_scenes_hash_alike_have_keys_of_their_own():
    scenes = [THREE_BLOBS.updated({"query": Query(x=x, y=0)}) for x in (-1, -2)]
    assert hash(scenes[0]) == hash(scenes[1])
    showing = StageState(Visit())
    keys = []
    for scene in [*scenes, scenes[1].updated({"settings.n_neighbors": 9})]:
        showing.bench.go(scene)
        answer(showing, None)
        keys.append(showing.key)
    assert keys[0] != keys[1] == keys[2]
