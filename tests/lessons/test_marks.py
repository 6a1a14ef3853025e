"""What is right, and ``nnlab grade``."""

import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

from nnlab import KNNClassifier
from nnlab.cli import main
from nnlab.lessons import course
from nnlab.render.layers import Regions
from nnlab.scene.fitting import SceneModels
from nnlab.scene.progressive import grid_places, pixel_centres
from nnlab.views.common.context import RenderOptions
from nnlab.views.teaching.marking import is_right, right_ground
from nnlab.views.teaching.slides import drawing_of
from tests.lessons.samples import ANSWERS_FILE, PLANTS, PLANTS_FILE, lesson_of
from tests.views.drawing import layers

SHEET = json.loads(ANSWERS_FILE.read_text())


def predictions(scene, places, k):
    scene_data = SceneModels(scene).scene_data
    rows = scene_data.train
    return KNNClassifier(k).fit(scene_data.X[rows], scene_data.labels[rows]).predict(places)


def test_a_tap_is_marked_by_the_rule_at_that_place():
    by_class, _, _, by_change = course.builtin_lesson("nearest-neighbour").steps
    places = grid_places(*pixel_centres(right_ground(by_class).window, (400, 400)))[::97]
    one, five = (predictions(by_class.asked, places, k) for k in (1, 5))
    assert [is_right(by_class, tuple(place)) for place in places] == (one == 1).tolist()
    assert [is_right(by_change, tuple(place)) for place in places] == (one != five).tolist()
    assert not is_right(by_class, (1e9, 0.0))


def test_a_tap_on_a_disagreement_is_where_two_maps_differ():
    step = lesson_of(
        'question = "q"\ntap = "disagreement"\nscene = { page = "side_by_side", compared = ["knn:k=1", "knn"] }'
    ).steps[1]
    window, right_places = right_ground(step)
    places = grid_places(*pixel_centres(window, right_places.shape))
    assert np.array_equal(
        right_places.ravel(), predictions(step.asked, places, 1) != predictions(step.asked, places, 5)
    )


def test_a_number_counts_to_the_edge_of_its_tolerance():
    step = PLANTS.steps[4]
    assert [is_right(step, reply) for reply in (11.99, 12.0, 13.0, 13.01, "12.5", None)] == [0, 1, 1, 0, 0, 0]


def test_what_is_asked_for_is_hidden_without_being_named():
    options = RenderOptions(density=0.1, tool="query")
    tapping = drawing_of(PLANTS, 2)(PLANTS.scene_of(2), options)
    assert not layers(tapping, Regions)
    guessing = lesson_of('question = "q"\nnumber = "error"\nscene.rule = "knn"')
    before, after = (drawing_of(guessing, slide)(guessing.scene_of(slide), options) for slide in (2, 3))
    assert ["%" in picture.text for picture in (before, after)] == [False, True]
    assert layers(before, Regions)


def grade(tmp_path, files, output="marks.csv", lesson=PLANTS_FILE):
    folder = tmp_path / "handed in"
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    return main(["grade", str(lesson), str(folder), "-o", str(tmp_path / output)])


def test_the_stored_answers_get_their_marks(tmp_path):
    assert grade(tmp_path, {"a.json": ANSWERS_FILE.read_bytes()}) == 0
    (row,) = pd.read_csv(tmp_path / "marks.csv").to_dict("records")
    assert (row["student"], row["score"], row["out of"]) == ("Student 1", 2, 4)
    assert [row[f"step {number} mark"] for number in (2, 3, 4, 5)] == [1, 1, 0, 0]
    assert (row["step 2 answer"], row["step 6 answer"]) == ("(7, 6.5)", "Near things are alike.")


def test_files_that_cannot_be_read_are_named_and_the_rest_are_marked(tmp_path, capsys):
    good = {"one/a.json": SHEET, "b.txt": json.dumps(SHEET).encode("utf-16"), "c.json": SHEET | {"score": 99}}
    bad = {
        "cut.json": ANSWERS_FILE.read_bytes()[:99],
        "empty.json": b"",
        "photo.png": b"\x89PNG\xff\x00",
        "list.json": [1],
        "deep.json": b"[" * 100_000,
        "huge.json": b" " * 2_000_000,
        "nan.json": ANSWERS_FILE.read_bytes().replace(b"6.5", b"NaN"),
        "newer.json": SHEET | {"version": 2},
        "other.json": SHEET | {"lesson": "Another", "answers": [{"step": 1, "question": "?", "reply": None}]},
    }
    assert grade(tmp_path, good | bad | {".DS_Store": b"\x00"}) == 0
    assert pd.read_csv(tmp_path / "marks.csv").score.tolist() == [2, 2, 2]
    remarks = capsys.readouterr().err.splitlines()
    assert [sum(name in line for line in remarks) for name in bad] == [1] * len(bad)
    assert len(remarks) == len(bad)


def test_with_no_readable_file_nothing_is_written(tmp_path, capsys):
    assert grade(tmp_path, {"a.json": b"?"}) == 1
    assert "None of the files" in capsys.readouterr().err
    assert not (tmp_path / "marks.csv").exists()


@pytest.mark.parametrize("output", ["marks.csv", "marks.xlsx"])
def test_students_text_stays_text(tmp_path, output):
    answers = [{"step": 6, "question": "Why?", "reply": '@SUM(A1)\n"日本", <b>'}]
    grade(tmp_path, {"a.json": SHEET | {"student": "=1+1", "answers": answers}}, output)
    if output.endswith("csv"):
        row = pd.read_csv(tmp_path / output).iloc[0]
        assert (row["student"], row["step 6 answer"]) == ("'=1+1", '\'@SUM(A1)\n"日本", <b>')
    else:
        cell = openpyxl.load_workbook(tmp_path / output).active["B2"]
        assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_answers_find_their_questions_after_the_lesson_has_changed(tmp_path):
    changed = PLANTS_FILE.read_text().replace(
        "[[steps]]\nquestion", '[[steps]]\ntext = "New"\n\n[[steps]]\nquestion', 1
    )
    (tmp_path / "changed.toml").write_text(changed.replace('"Why?"', '"Why so?"').replace("right = 3", "right = 2"))
    grade(tmp_path, {"a.json": SHEET}, lesson=tmp_path / "changed.toml")
    row = pd.read_csv(tmp_path / "marks.csv").iloc[0]
    assert (row["score"], row["note"]) == (3, "1 of its answers are to questions whose words have changed")
