import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nnlab.errors import InputError
from nnlab.limits import MAX_CLASSES, MAX_EDITS
from nnlab.scene import editing
from nnlab.scene.fitting import SceneModels, fit
from nnlab.scene.model import Query
from nnlab.scene.rows import GONE, TRAIN
from nnlab.scene.tables import current_dataset
from nnlab.scene.warps import warp_of
from tests.scene.scenes import BLOBS, CANVAS, WINE, colour_scene, gappy_scene


def rows_of(scene):
    return SceneModels(scene).scene_data


def test_a_move_changes_only_the_features_in_view_of_one_row():
    expected = rows_of(WINE).X.copy()
    expected[5, SceneModels(WINE).projection.columns] = [2.5, 800]
    assert_array_equal(rows_of(editing.move(WINE, 5, 2.5, 800)).X, expected)
    assert not np.array_equal(rows_of(WINE).X, expected)


def test_a_place_is_rounded_to_suit_the_window():
    wide = BLOBS.updated({"window": (0, 5, 0, 500)})
    assert editing.move(wide, 0, 1.23456789, 1.23456789).edits.points[0].values == (1.2346, 1.23)


def test_a_point_on_a_nominal_axis_lands_on_a_category():
    scene = editing.add(colour_scene(), [(1.4, 3.5), (9, 3.5), (-2, 3.5)], 0)
    assert rows_of(scene).X[30:].tolist() == [[1, 3.5], [2, 3.5], [0, 3.5]]


def test_moving_and_relabelling_add_up_in_either_order():
    moved_first = editing.relabel(editing.move(BLOBS, 0, 1, 2), [0], 2)
    relabelled_first = editing.move(editing.relabel(BLOBS, [0], 2), 0, 1, 2)
    assert moved_first.edits.points == relabelled_first.edits.points == ((0, (1, 2), "C"),)


def test_new_points_train_and_take_the_hidden_features_of_the_slice():
    sliced = WINE.updated({"view": {"kind": "pair", "pair": (0, 1), "mode": "slice", "anchor": 9, "hidden": [(2, 7)]}})
    after = rows_of(editing.add(sliced, [(13, 2)], 1))
    assert after.X[-1].tolist() == [13, 2, 7, *after.X[9, 3:]]
    assert (after.roles[-1], after.labels[-1]) == (TRAIN, 1)


def test_rows_keep_their_numbers_when_one_is_erased():
    row = int(rows_of(BLOBS).train[0])
    scene = editing.delete(editing.add(BLOBS, [(0, 0)], 0), [row, 60])
    scene = editing.add(scene, [(1, 1)], 0)
    assert rows_of(scene).roles[[row, 60, 61]].tolist() == [GONE, GONE, TRAIN]
    assert fit(SceneModels(scene).shown, scene.rule_spec()).rows.tolist() == [*rows_of(BLOBS).train[1:], 61]


@pytest.mark.parametrize("row", [4, -1, 60])
def test_a_gesture_on_a_row_that_is_not_there_does_nothing(row):
    scene = editing.delete(BLOBS, [4])
    assert editing.move(scene, row, 0, 0) == editing.relabel(scene, [row], 1) == editing.delete(scene, [row]) == scene


def test_a_class_that_was_undone_gives_way_to_the_last():
    assert editing.add(BLOBS, [(0, 0)], 3).edits.points[0].label == "C"


def test_a_new_class_takes_the_next_free_letter():
    assert rows_of(editing.add_class(BLOBS)).classes == ("A", "B", "C", "D")
    assert rows_of(editing.add_class(CANVAS.updated({"edits.classes": ["D"]}))).classes == ("A", "B", "D", "E")


def test_edits_keep_to_the_limits():
    with pytest.raises(InputError, match="too many classes"):
        editing.add_class(BLOBS.updated({"data.n_classes": MAX_CLASSES}))
    with pytest.raises(InputError, match="too many points changed by hand"):
        editing.add(BLOBS, [(0, 0)] * (MAX_EDITS + 1), 0)


def test_the_window_fits_points_made_outside_it():
    zoomed = BLOBS.updated({"window": (0, 1, 0, 1)})
    assert editing.fit_window(zoomed).window is None
    _, right, bottom, _ = editing.fit_window(editing.add(zoomed, [(50, -70)], 0)).window
    assert 50 < right < 55
    assert -77 < bottom < -70


def test_a_canvas_needs_two_classes_before_it_has_a_rule():
    def winner(scene):
        explanation, _ = SceneModels(scene).explain(scene.rule_spec("knn:k=1"), Query(x=8, y=8))
        return explanation.winner

    with pytest.raises(InputError, match="no points yet"):
        winner(CANVAS)
    one_class = editing.add(CANVAS, [(1, 1)], 0)
    with pytest.raises(InputError, match="one class"):
        winner(one_class)
    assert winner(editing.add(one_class, [(9, 9)], 1)) == "B"


def test_an_exported_row_keeps_its_gap_until_it_is_moved():
    scene = editing.relabel(editing.move(gappy_scene(), 2, 4, 5), [11], 0)
    assert_array_equal(current_dataset(editing.add(scene, [(1, 1)], 0)).X[[2, 11, 20]], [[4, 5], [np.nan, 4], [1, 1]])


@pytest.mark.parametrize("warp", ["none", "log", "cube", "unit"])
@pytest.mark.parametrize("scene", [BLOBS, CANVAS], ids=["blobs", "canvas"])
def test_a_warp_can_be_undone_at_every_point_and_the_query(scene, warp):
    for query in (None, Query(x=-40)):
        models = SceneModels(scene.updated({"show.warp": warp, "query": query}))
        x = np.append(models.scene_data.X[models.scene_data.train, 0], models.query_or_centre.x)
        assert_allclose(warp_of(models).back(warp_of(models).forward(x)), x)
