"""A drag while the server's answers are held back."""

import numpy as np

from nnlab.scene.fitting import SceneModels
from tests.browser.driver import STAGE
from tests.samples import THREE_BLOBS

SCENE = THREE_BLOBS.updated({"rule": "knn", "query": None})
TARGET = (-3.0, 3.0)


def grab_a_point(tab):
    scene_data = SceneModels(SCENE).scene_data
    row = int(scene_data.train[scene_data.X[scene_data.train, 0].argmax()])
    tab.open(SCENE).settle(all_frames=True)
    tab.page.mouse.move(*tab.on_screen(*scene_data.X[row]))
    tab.page.mouse.down()
    return row, scene_data.X[row]


def test_the_point_is_painted_at_the_hand_before_any_answer(tab):
    _, place = grab_a_point(tab)
    of_point, of_ground = tab.colours([place, TARGET])
    held = []
    tab.page.route("**/stage-frames", lambda route: held.append(route))
    tab.page.mouse.move(*tab.on_screen(*TARGET), steps=3)
    tab.page.wait_for_timeout(200)
    left_behind, at_hand = tab.colours([place, TARGET])
    for route in held:
        route.continue_()
    tab.page.unroute_all(behavior="ignoreErrors")
    assert np.abs(of_point - of_ground).sum() > 100
    assert np.abs(at_hand - of_point).sum() < 30
    assert np.abs(left_behind - of_point).sum() > 100


def test_previews_overlap_and_the_last_picture_is_of_where_the_point_was_dropped(tab):
    row, _ = grab_a_point(tab)
    device = tab.context.new_cdp_session(tab.page)
    device.send("Network.enable")
    speeds = {"downloadThroughput": -1, "uploadThroughput": -1}
    device.send("Network.emulateNetworkConditions", {"offline": False, "latency": 400, **speeds})
    under_way = [0]
    tab.page.on("request", lambda _: under_way.append(under_way[-1] + 1))
    tab.page.on("requestfinished", lambda _: under_way.append(under_way[-1] - 1))
    for x in np.linspace(2, TARGET[0], 80):
        tab.page.mouse.move(*tab.on_screen(x, TARGET[1]))
        tab.page.wait_for_timeout(40)
    assert max(under_way) > 1
    tab.page.mouse.up()
    device.send("Network.emulateNetworkConditions", {"offline": False, "latency": 0, **speeds})
    (edit,) = tab.settle().scene.edits.points
    assert edit.row == row
    assert np.allclose(edit.values, TARGET, atol=0.05)
    assert tab.page.evaluate(f"{STAGE}.viewer.shared.carried") is None
    drawn = tab.page.evaluate(f"[...{STAGE}.viewer.maps[0].plot.layers.find((own) => own.role === 'train').xy]")
    assert list(edit.values) in np.reshape(drawn, (-1, 2)).tolist()
