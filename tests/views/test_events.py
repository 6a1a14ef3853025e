"""What each gesture does to a scene."""

import pytest
from numpy.testing import assert_allclose

from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import Query
from nnlab.scene.rows import GONE
from nnlab.views.catalogue import view_named
from tests.samples import THREE_BLOBS

MASS = THREE_BLOBS.updated({"page": "mass"})


def after(scene, *events):
    for event in events:
        scene = view_named(scene.page).on_event(scene, event)
    return scene


@pytest.mark.parametrize(
    ("event", "changes"),
    [
        ({"type": "slide", "path": "settings.lam", "value": 0.7}, {"settings.lam": 0.7}),
        ({"type": "query", "x": 1, "y": 2}, {"query": Query(x=1, y=2)}),
        ({"type": "pick", "row": 3}, {"query": Query(row=3)}),
        ({"type": "clear"}, {"query": None}),
        ({"type": "window", "limits": [0, 1, 2, 3]}, {"window": (0, 1, 2, 3)}),
        ({"type": "slide", "path": "data.seed", "value": 1}, {}),
        ({"type": "unknown"}, {}),
    ],
)
def test_a_gesture_changes_its_own_value_and_no_other(event, changes):
    assert after(THREE_BLOBS, event) == THREE_BLOBS.updated(changes)


def test_edits_reach_the_rows_and_reset_takes_them_all_back():
    edited = after(
        THREE_BLOBS,
        {"type": "move", "row": 0, "x": 9, "y": 8},
        {"type": "class"},
        {"type": "add", "places": [[5, 6]], "label": 3},
        {"type": "relabel", "rows": [1], "label": 3},
        {"type": "delete", "rows": [2]},
    )
    scene_data = SceneModels(edited).scene_data
    assert_allclose(scene_data.X[[0, -1]], [[9, 8], [5, 6]])
    assert scene_data.labels[[1, -1]].tolist() == [3, 3]
    assert scene_data.roles[2] == GONE
    assert after(edited, {"type": "reset"}) == THREE_BLOBS


def test_fit_brings_a_far_point_into_the_window():
    scene = after(THREE_BLOBS, {"type": "add", "places": [[50, 60]], "label": 0}, {"type": "fit"})
    _, right, _, top = scene.window
    assert right > 50
    assert top > 60


def test_on_a_warped_axis_the_query_is_stored_in_the_datas_units():
    scene = after(MASS.updated({"show.warp": "cube"}), {"type": "query", "x": 8, "y": 1})
    assert (scene.query.x, scene.query.y) == pytest.approx((2, 1))


def test_on_the_mass_page_a_clicked_point_is_measured_to_and_the_query_stays():
    scene = after(MASS, {"type": "partner", "row": 3})
    assert (scene.show.partner, scene.query) == (3, MASS.query)
