"""Past the server's budget new large data is refused, and nobody loses anything."""

import weakref

import pytest

from nnlab.app import memory
from nnlab.app.kept_work import PieceNames
from nnlab.app.uploads import Upload
from nnlab.app.visit import Visit
from nnlab.errors import InputError
from nnlab.scene import cache
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import OPENING, Recipe

LARGE, OTHER = (Recipe(n_per_class=30_000, seed=seed) for seed in (701, 702))


@pytest.fixture
def room_for_one(monkeypatch):
    memory.give_back()
    monkeypatch.setattr(memory, "in_use", lambda: 0)
    monkeypatch.setattr(memory, "BUDGET", cache.unused_capacity() + int(1.5 * cache.own_capacity(LARGE)))


def test_a_second_large_table_is_refused_until_the_first_visitor_has_left(room_for_one):
    first, second = Visit(), Visit()
    first.use_data(LARGE)
    rows = weakref.ref(SceneModels(first.scene).scene_data)
    with pytest.raises(InputError, match="no room for more large data"):
        second.use_data(OTHER)
    assert second.scene == OPENING
    assert SceneModels(first.scene).scene_data is rows()

    del first
    second.use_data(OTHER)
    assert rows() is None


def test_small_data_and_a_table_that_is_there_already_need_no_room(monkeypatch):
    first, second = Visit(), Visit()
    first.use_data(LARGE)
    monkeypatch.setattr(memory, "BUDGET", 0)
    first.carry_out({"type": "move", "row": 0, "x": 0, "y": 0})
    second.use_data(LARGE)
    assert second.shelf is first.shelf
    second.use_data(Recipe(name="digits"))
    assert second.scene.data.name == "digits"


def test_a_large_file_is_not_read_without_room(monkeypatch):
    monkeypatch.setattr(memory, "BUDGET", 0)
    assert len(Upload(b"x,k\n" + b"1,a\n2,b\n" * 10, "small").dataset().y) == 20
    with pytest.raises(InputError, match="no room"):
        Upload(b"x,k\n" + b"1.23456789,a\n2.3456789,b\n" * 50_000, "large").dataset()


def test_a_visitor_may_swap_one_large_table_for_another(room_for_one):
    visit = Visit()
    visit.use_data(LARGE)
    visit.use_data(OTHER)
    assert visit.scene.data == OTHER


def test_work_that_a_browser_brings_back_is_never_refused(monkeypatch):
    visit = Visit()
    visit.use_data(LARGE.updated({"seed": 703}))
    visit.carry_out({"type": "move", "row": 0, "x": 0, "y": 0})
    pieces = {name: write() for name, write in PieceNames().pack(visit).items()}
    scene, work = visit.scene, visit.work_id
    del visit
    memory.give_back()
    assert not cache.has_shelf(scene.data)

    monkeypatch.setattr(memory, "BUDGET", 0)
    returned = Visit()
    PieceNames().restore(returned, pieces, work)
    assert returned.scene == scene
