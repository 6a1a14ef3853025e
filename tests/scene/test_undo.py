import numpy as np
import pytest

from nnlab.app.visit import Visit
from nnlab.errors import InputError
from nnlab.scene import editing
from nnlab.scene.model import Recipe
from nnlab.stage.history import MAX_TABLES, MAX_UNDOS
from tests.scene.scenes import BLOBS, table_scene


@pytest.fixture
def visit():
    return Visit(scene=BLOBS)


def add_point(visit, x=0):
    visit.go(editing.add(visit.scene, [(x, 0)], 0))
    return visit.scene


def undo_all(visit):
    n_steps = 0
    while visit.history.can_undo:
        visit.undo()
        n_steps += 1
    return n_steps


def test_undo_and_redo_retrace_the_steps_and_stop_at_the_ends(visit):
    one = add_point(visit)
    two = add_point(visit)
    seen = []
    for step in [visit.undo] * 3 + [visit.redo] * 3:
        step()
        seen.append(visit.scene)
    assert seen == [one, BLOBS, BLOBS, one, two, two]


def test_settings_are_no_steps_and_outlast_an_undo(visit):
    add_point(visit)
    settings = {"rule": "hc", "settings.g": 1, "window": (0, 1, 0, 1)}
    visit.change(settings)
    assert undo_all(visit) == 1
    assert visit.scene == BLOBS.updated(settings)


def test_a_new_edit_ends_redo_but_a_setting_does_not(visit):
    added = add_point(visit)
    visit.undo()
    visit.change({"rule": "hc"})
    visit.redo()
    assert visit.scene.edits == added.edits
    visit.undo()
    other = add_point(visit, x=1)
    visit.redo()
    assert visit.scene == other


def test_undoing_other_data_brings_back_the_points_and_how_they_were_seen(visit):
    add_point(visit)
    visit.change({"handling.scale": "standard", "window": (0, 1, 0, 1), "query": {"row": 60}})
    before = visit.scene
    visit.use_data(Recipe(name="iris"))
    visit.change({"rule": "hc", "view.kind": "pca"})
    after = visit.scene
    visit.undo()
    assert visit.scene == before.updated({"rule": "hc"})
    visit.redo()
    assert visit.scene == after


def test_a_scene_that_cannot_be_shown_changes_nothing(visit):
    with pytest.raises(InputError, match="3 values"):
        visit.change({"edits.points": [(0, (1, 2, 3), None)]})
    assert visit.scene == BLOBS
    assert not visit.history.can_undo


def test_undo_stops_at_a_lock(visit):
    locked = add_point(visit)
    visit.history.lock()
    add_point(visit)
    assert undo_all(visit) == 1
    assert visit.scene == locked


def test_the_oldest_steps_are_forgotten_and_their_lock_with_them(visit):
    add_point(visit)
    visit.history.lock()
    for step in range(MAX_UNDOS + 5):
        visit.go(editing.move(visit.scene, 60, step + 1, 0))
    assert undo_all(visit) == MAX_UNDOS
    assert visit.scene.edits.points[0].values == (5, 0)


def test_only_the_last_few_tables_are_kept(visit):
    tables = [table_scene({"size": np.arange(4) + number}).data for number in range(MAX_TABLES + 3)]
    for table in tables:
        visit.use_data(table)
    assert undo_all(visit) == MAX_TABLES
    assert visit.scene.data == visit.own_table == tables[2]
