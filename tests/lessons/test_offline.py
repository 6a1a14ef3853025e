"""The files that need no server: their size, and that every frame is the one that Python draws."""

import base64
import json
import re
import struct
import zlib

import numpy as np
import pytest

from nnlab.cli import main
from nnlab.lessons import course
from nnlab.lessons.model import Lesson, Step
from nnlab.render.serialization import _runs
from nnlab.scene.model import OPENING, Query, Recipe
from nnlab.views import offline
from nnlab.views.catalogue import draw, view_named
from nnlab.views.common.context import RenderOptions
from nnlab.views.offline import OfflinePicture, evenly
from nnlab.views.teaching import lesson_file
from tests.lessons.samples import PLANTS_FILE


def header_of(packed):
    content = zlib.decompress(base64.b64decode(packed))
    (length,) = struct.unpack("<Q", content[:8])
    return json.loads(content[8 : 8 + length])


def content_of(page):
    return json.loads(re.search(rb'id="content">(.*?)</script>', page)[1])["content"]


def coarsely(scene):
    return draw(scene, RenderOptions(density=0.3))


@pytest.fixture
def few_taps(monkeypatch):
    monkeypatch.setattr(offline, "MOST_TAPPED_MAPS", 24)


@pytest.mark.parametrize("seed", range(3))
def test_runs_hold_every_pixel(seed):
    random = np.random.RandomState(seed)
    image = np.repeat(random.randint(256, size=40), random.multinomial(600 * 700, random.dirichlet([0.1] * 40)))
    values, low, high = np.frombuffer(_runs(image.astype(np.uint8).reshape(600, 700)), np.uint8).reshape(3, -1)
    assert np.array_equal(np.repeat(values, low + 256 * high.astype(int)), image)
    assert _runs(random.randint(3, size=(50, 50)).astype(np.uint8)) is None


def test_fewer_stops_keep_the_ends_and_the_scenes_own():
    assert evenly(range(1, 21), 4, own=5) == [1, 5, 14, 20]
    assert evenly(range(1, 21), 1, own=5) == [5]
    assert evenly([1, 2], 9) == [1, 2]


def test_a_tap_gets_a_few_hundred_places_and_each_has_its_own_exact_words():
    packet = header_of(OfflinePicture(OPENING, coarsely).as_text(room=4_000_000))
    stops = packet["tappedSlider"]["stops"]
    assert packet["slider"]["stops"] == list(coarsely(OPENING).slider.stops)
    assert len(packet["places"]) >= 190
    assert {1, 5, 50} <= set(stops)
    for place in (0, 77, 150):
        x, y = packet["places"][place]
        for number, k in enumerate(stops):
            expected = coarsely(OPENING.updated({"query": Query(x=x, y=y), "settings.n_neighbors": k}))
            words = packet["variants"][str(number)][str(place)]["aside"][0]["heading"]
            assert [line["text"] for line in words] == [line.text for line in expected.part("explanation").heading]


def test_in_less_room_there_are_fewer_frames():
    picture = OfflinePicture(OPENING, coarsely)
    counts = []
    for room in (20_000, 60_000, 200_000):
        text = picture.as_text(room)
        packet = header_of(text)
        counts.append(len(packet["frames"]) + sum(map(len, packet["variants"].values())))
        assert len(text) <= room
    assert counts[0] < counts[1] < counts[2]


def test_ten_heavy_steps_fit_in_five_megabytes_and_still_take_taps():
    crowded = Recipe(name="blobs", n_per_class=900, noise=2)
    scenes = [
        OPENING.with_data(crowded.updated({"seed": seed})).updated({"rule": "mapnn", "settings.n_neighbors": 3})
        for seed in range(9)
    ]
    scenes.append(view_named("hyperspheres").opening.updated({"show.space": "cones"}))
    page = lesson_file.lesson_file(Lesson("Heavy", tuple(Step(scene, scene, question="Why?") for scene in scenes)))
    assert len(page) <= 5_000_000
    packets = {int(slide): header_of(text) for slide, text in content_of(page)["packets"].items()}
    for slide in range(1, 18, 2):
        assert len(packets[slide]["places"]) >= 36
        assert packets[slide]["tappedSlider"]
    assert packets[19]["frames"]["0"]["main"][0]["kind"] == "Photo"


def test_the_command_writes_a_lesson_and_gives_its_frame(tmp_path, capsys, few_taps):
    (tmp_path / "mine.toml").write_text(PLANTS_FILE.read_text().replace('"Plants"', '"</title><b>@SCRIPT@"'))
    assert main(["lesson", str(tmp_path / "mine.toml"), "-o", str(tmp_path / "my lesson.html")]) == 0
    page = (tmp_path / "my lesson.html").read_bytes()
    assert b"<title>&lt;/title&gt;&lt;b&gt;@SCRIPT@</title>" in page
    assert b"<b>@" not in page
    assert '<iframe src="my%20lesson.html"' in capsys.readouterr().err


def test_with_no_lesson_it_writes_the_course_and_its_index(tmp_path, monkeypatch, few_taps):
    from joblib import parallel_config

    monkeypatch.setattr(lesson_file, "MOST_STOPS", 2)
    with parallel_config(backend="sequential"):
        assert main(["lesson", "-o", str(tmp_path / "course")]) == 0
    pages = {path.name: content_of(path.read_bytes()) for path in (tmp_path / "course").iterdir()}
    cards = header_of(pages.pop("index.html"))["cards"]
    assert [card["name"] for card in cards] == course.NAMES
    assert set(pages) == {f"{name}.html" for name in course.NAMES}
    assert pages["choosing-k.html"]["links"]["next"]["address"] == "bias-and-variance.html"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nothing", "-o", "a.html"], "Those built in: nearest-neighbour"),
        (["spirals", "-o", "a.pdf"], "must end in .html"),
        (["-o", "a.html"], "is a folder"),
    ],
)
def test_a_wrong_command_is_explained(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    assert main(["lesson", *arguments]) == 1
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
