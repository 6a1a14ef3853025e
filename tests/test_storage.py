"""Links and scene files. The samples in ``stored`` were written by each format version, and must open for ever."""

import base64
import json
import zlib
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import nnlab
from nnlab.data.catalogue import DATASETS
from nnlab.errors import InputError
from nnlab.scene import editing, storage
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import Scene
from nnlab.scene.sources import dataset, recipe_of
from nnlab.views.catalogue import draw
from nnlab.views.common.context import RenderOptions
from tests.samples import THREE_BLOBS

STORED = Path(__file__).parent / "stored"
TABLE = "größe,colour,class\n1.5,red,a\n?,blue,b\n0.1,red,\n2,,b".encode()


def is_part_of(old, new):
    return all(is_part_of(value, new[key]) for key, value in old.items()) if isinstance(old, dict) else old == new


def test_a_version_1_link():
    scene = nnlab.load_scene((STORED / "version-1.link").read_text().strip())
    assert (scene.page, scene.settings.lam, scene.edits.points[0]) == ("hyperspheres", 0.37, (90, (1.0, 2.0), "B"))
    text = draw(scene, RenderOptions()).text
    assert "training error 0.0%" in text
    assert "Held out: 8 of 36 wrong." in text


def test_a_version_1_file():
    scene = nnlab.load_scene(STORED / "version-1.json")
    assert is_part_of(json.loads((STORED / "version-1.json").read_bytes()), json.loads(storage.to_file(scene)))
    assert_array_equal(dataset(scene.data).X, [[1.5, 1], [np.nan, 0], [2, np.nan]])


def test_hand_made_points_travel_in_a_link():
    scene = editing.delete(editing.add(editing.add_class(THREE_BLOBS), [(0.123456789, 2)] * 200, 3), [4])
    assert storage.from_link(f"https://example.org/mass?a=b&scene={storage.to_link(scene)}#top") == scene


def test_a_table_travels_whole_in_a_file_and_never_in_a_link():
    data = nnlab.read_table(TABLE)
    scene = Scene(data=recipe_of(data))
    back = dataset(storage.from_file(storage.to_file(scene)).data)
    assert back.to_frame().equals(data.to_frame())
    assert (back.queries.tolist(), back.notes) == ([[0.1, 1]], data.notes)
    assert storage.to_link(scene) is None
    assert b"colour" not in storage.to_file(storage.without_own_data(scene))


def test_too_many_points_for_a_link():
    scene = editing.add(THREE_BLOBS, np.random.RandomState(0).random_sample((2000, 2)).tolist(), 0)
    assert storage.to_link(scene) is None
    assert storage.to_link(storage.without_own_data(scene))


def test_a_stored_scene_does_not_follow_new_defaults(monkeypatch):
    link = storage.to_link(Scene())
    monkeypatch.setitem(DATASETS, "moons", DATASETS["moons"]._replace(n_per_class=7, options={"noise": 0.9}))
    assert (storage.from_link(link).data.n_per_class, storage.from_link(link).data.noise) == (100, 0.25)
    assert json.loads(storage.to_file(Scene()))["settings"].keys() == dict(Scene().settings).keys()


def token(content):
    return base64.urlsafe_b64encode(zlib.compress(content)).decode()


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        (storage.to_link(THREE_BLOBS)[:-5], "cut short"),
        (storage.to_link(THREE_BLOBS).replace("a", "b", 1), "edited"),
        ("ü", "edited"),
        ("A" * 9000, "8,000"),
        (token(b" " * 2**21), "too much"),
        (token(b"[" * 100_000), "not one of"),
        (token(b'{"version": 2, "new": 1}'), "version 2"),
        (token(b'{"version": 1, "rule": "svm"}'), "rule"),
        (token(b'{"version": 1, "settings": {"n_neighbors": 1001}}'), "limit is 1,000"),
        (token(b'{"version": 1, "compared": ["knn:k=5000", "hc"]}'), "limit is 1,000"),
        (token(b'{"version": 1, "data": {"name": "blobs", "n_per_class": 100000}}'), "200,000"),
        (token(b'{"version": 1, "data": {"noise_features": 5000}}'), "2,000"),
        (token(b'{"version": 1, "query": {"x": NaN}}'), "query.x"),
        (token(b'{"version": 1, "window": [1, 0, 0, 1]}'), "window"),
        (token(b'{"version": 1, "edits": {"points": [[3, [1], "A"]]}}'), "1 values"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_link_gets_a_message(link, cause):
    with pytest.raises(InputError, match=cause):
        SceneModels(storage.from_link(link))


@pytest.mark.parametrize(
    "damage", [{"n_rows": 2}, {"n_rows": 9}, {"classes": ["a"]}, {"values": "AAAA"}, {"categories": [[7, []]]}]
)
def test_a_damaged_table_gets_a_message(damage):
    stored = json.loads((STORED / "version-1.json").read_bytes())
    stored["data"]["table"] |= damage
    with pytest.raises(InputError, match="damaged"):
        SceneModels(storage.from_file(json.dumps(stored).encode()))
