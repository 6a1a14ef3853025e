"""What the server answers to the stage's requests."""

import json
import queue
import struct
import threading
import zlib

import pytest

import nnlab
from nnlab.app.visit import Visit
from nnlab.scene.tasks import Task
from nnlab.stage import scheduling
from nnlab.stage.background import Background
from nnlab.stage.frames import StageState, answer, answer_directly
from nnlab.stopping import checkpoint
from nnlab.views.catalogue import draw
from tests.samples import THREE_BLOBS

VIEWPORT = {"map_sizes": {"map": [200, 100]}, "density": 1, "mode": "light"}


def unpacked(packet):
    content = zlib.decompress(packet)
    (length,) = struct.unpack_from("<Q", content)
    return json.loads(content[8 : 8 + length])


def ask(stage, **wish):
    request = {"id": "1", "token": stage.token, "viewport": VIEWPORT} | wish
    packet = answer_directly(json.dumps(request).encode())
    return packet and unpacked(packet)


def titles(packet):
    return {int(stop): frame["main"][0]["heading"][0]["text"] for stop, frame in packet["frames"].items()}


@pytest.fixture
def stage(monkeypatch):
    for name in ("ANSWER_SECONDS", "AHEAD_SECONDS", "AHEAD_SECONDS_WHILE_WAITING"):
        monkeypatch.setattr(f"nnlab.stage.frames.{name}", 60)  # So that a slow machine gets the same answers.
    state = StageState(Visit(THREE_BLOBS))
    answer(state, None)
    ask(state)
    return state


def test_a_map_is_drawn_for_the_room_that_the_browser_reports(stage):
    packet = ask(stage, viewport=VIEWPORT | {"density": 2})
    (regions,) = [layer for layer in packet["layers"] if layer["kind"] == "Regions"]
    assert regions["codes"]["shape"] == [200, 400]


def test_each_frame_ahead_is_of_its_own_stop_and_the_scene_stays(stage):
    packet = ask(stage, want=[0, 8], waits=False, key=stage.key)
    assert {stop: title.split("  ")[0] for stop, title in titles(packet).items()} == {
        0: "MAPNN, k = 1",
        8: "MAPNN, k = 9",
    }
    assert (stage.bench.scene, packet["value"]) == (THREE_BLOBS, 5)


def test_a_wish_for_frames_of_an_old_picture_gets_the_present_one(stage):
    old_key = stage.key
    stage.bench.change({"rule": "knn"})
    packet = ask(stage, want=[0, 8], key=old_key)
    assert list(titles(packet)) == [4]
    assert titles(packet)[4].startswith("KNN, k = 5")
    assert packet["key"] != old_key


def test_frames_ahead_give_way_to_a_visitor_who_waits(stage, monkeypatch):
    monkeypatch.setattr(scheduling, "someone_waits", lambda: True)
    assert ask(stage, want=[0, 8], waits=False, key=stage.key)["isBusy"]
    assert list(titles(ask(stage, want=[0, 8], waits=True, key=stage.key))) == [0, 8]


def test_a_preview_shows_the_gesture_and_changes_no_scene(stage):
    packet = ask(stage, event={"type": "query", "x": 2, "y": -2}, live=True)
    assert packet["frames"]["4"]["aside"][0]["heading"][0]["text"].startswith("“B” wins")
    assert (stage.bench.scene, stage.bench.history.can_undo) == (THREE_BLOBS, False)


def test_the_quick_route_carries_out_no_finished_gesture(stage):
    ask(stage, event={"type": "delete", "rows": [0]})
    assert stage.bench.scene == THREE_BLOBS


def test_a_preview_that_is_refused_says_why_and_keeps_the_picture(stage):
    packet = ask(stage, event={"type": "slide", "path": "settings.n_neighbors", "value": 0}, live=True)
    assert "n_neighbors" in packet["message"]
    assert "k = 5" in titles(packet)[4]


@pytest.mark.parametrize(
    "wish",
    [{"token": "another's"}, {"want": [0] * 51}, {"viewport": {"map_sizes": {"map": [9000, 9000]}}}],
    ids=["token", "frames", "size"],
)
def test_a_request_that_no_stage_would_send_gets_no_answer(stage, wish):
    assert ask(stage, **wish) is None


def errors_in(packet):
    (frame,) = packet["frames"].values()
    return frame["main"][0]["heading"][1]["text"], frame["is_waiting"]


def test_the_map_comes_before_its_errors_and_they_follow_on_a_poll(stage, monkeypatch):
    may_work = threading.Event()
    monkeypatch.setattr(scheduling, "give_way", may_work.wait)
    stage.bench.change({"data.seed": 987_654})  # No other test has worked these out.
    packet = ask(stage)
    assert errors_in(packet) == ("true error …  ·  training error …", True)
    assert (packet["isWorking"], packet["frames"]["4"]["progress"]) == (True, 1)
    assert ask(stage, polls=True, key=stage.key)["frames"] == {}

    may_work.set()
    while packet["isWorking"]:
        packet = ask(stage, polls=True, key=stage.key)
    if not packet["frames"]:  # The work ended while that poll was answered, so the browser asks for the frame.
        packet = ask(stage, want=[4], key=stage.key)
    row = nnlab.error_curve(stage.bench.scene).iloc[4]
    assert errors_in(packet) == (f"true error {row.expected:.1%}  ·  training error {row.training:.1%}", False)


def test_a_preview_starts_no_slow_work(stage):
    packet = ask(stage, event={"type": "move", "row": 0, "x": 1.234, "y": 2}, live=True)
    assert (errors_in(packet)[1], packet["isWorking"]) == (True, False)


@pytest.mark.parametrize("reason", ["dropped", "nobody asks"])
def test_slow_work_ends_when_nobody_wants_it(reason, monkeypatch):
    monkeypatch.setattr("nnlab.stage.background.PATIENCE_SECONDS", 0.2 if reason == "nobody asks" else 600)
    threads = queue.Queue()

    def endless():
        while True:
            threads.put(threading.current_thread())
            yield

    background = Background(lambda: True)
    assert background.add([Task(endless)])
    background.go_on()
    worker = threads.get()
    if reason == "dropped":
        background.drop_tasks()
    worker.join(timeout=60)
    assert not worker.is_alive()


@pytest.mark.parametrize("reason", ["dropped", "off screen"])
def test_slow_work_ends_within_a_step_too(reason):
    has_started, is_gone = threading.Event(), threading.Event()
    threads = []

    def one_endless_step():
        threads.append(threading.current_thread())
        has_started.set()
        while True:
            checkpoint()
        yield

    background = Background(lambda: not is_gone.is_set())
    background.add([Task(one_endless_step)])
    background.go_on()
    assert has_started.wait(60)
    background.drop_tasks() if reason == "dropped" else is_gone.set()
    threads[0].join(timeout=60)
    assert not threads[0].is_alive()


def test_a_slow_answer_about_an_old_scene_gives_way_to_one_about_the_new(stage):
    def draw_for_ever_at_first(scene, options):
        if scene.rule == "mapnn":
            stage.bench.change({"rule": "knn"})
            while True:
                checkpoint()
        return draw(scene, options)

    stage.draw = draw_for_ever_at_first
    assert titles(ask(stage, want=[4], key=stage.key))[4].startswith("KNN")


def test_a_slow_answer_ends_when_its_stage_has_gone(stage):
    def draw_for_ever(scene, options):
        while True:
            checkpoint()

    stage.draw = draw_for_ever
    stage.is_on_screen = lambda: False
    assert ask(stage) == b""


def test_a_picture_that_takes_long_no_longer_holds_up_frames_ahead(monkeypatch):
    with scheduling.in_front():
        assert scheduling.someone_waits()
        monkeypatch.setattr("time.monotonic", lambda: 1e18)
        assert not scheduling.someone_waits()


def test_a_preview_keeps_to_the_apps_limits(stage):
    packet = ask(stage, event={"type": "slide", "path": "settings.n_neighbors", "value": 101}, live=True)
    assert "too many neighbours" in packet["message"]


def test_a_layer_that_the_browser_has_does_not_travel_again(stage):
    layers = ask(stage)["layers"]
    assert layers[0]["kind"] == "Regions"
    name = layers[0]["id"]
    packet = ask(stage, known=[name])
    assert packet["layers"][0] == {"known": name}
    assert 0 in packet["frames"]["4"]["main"][0]["layers"]


def test_an_array_that_the_browser_has_does_not_travel_again_in_a_new_layer(stage):
    def held_out(packet):
        return next(layer for layer in packet["layers"] if layer.get("role") == "test")

    before = held_out(ask(stage))
    name = before["xy"]["name"]
    after = held_out(ask(stage, want=[0], key=stage.key, known=[before["id"], name]))
    assert after["id"] != before["id"]
    assert after["xy"] == {"known": name}


def test_refining_is_put_off_while_others_refine(stage, monkeypatch):
    monkeypatch.setattr(scheduling, "MAX_REFINING", 0)
    stage.coarse_stop = 4
    assert ask(stage, want=[4], key=stage.key)["isBusy"]
    assert list(titles(ask(stage, want=[5], key=stage.key))) == [5]
