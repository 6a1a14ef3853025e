"""What leaves the app says what the screen said, and nothing that could not be drawn leaves as a picture."""

import io
import runpy
from xml.etree import ElementTree

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from sklearn.pipeline import make_pipeline

import nnlab
from nnlab.cli import main
from nnlab.errors import InputError
from nnlab.render.layers import Markers
from nnlab.render.matplotlib.page import render
from nnlab.scene import editing, storage
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import OPENING, Query, Recipe, Scene
from nnlab.scene.sources import recipe_of
from nnlab.scene.tables import current_dataset, explanation_table, predicted_labels, rows_table
from nnlab.scene.warps import warp_of
from nnlab.views import explore
from nnlab.views.catalogue import draw
from nnlab.views.code import code_for
from nnlab.views.common.context import RenderOptions
from nnlab.views.export import FORMATS
from tests.samples import THREE_BLOBS

TEN_POINTS = Scene(data=Recipe(name="moons", n_per_class=5), handling={"test_share": 0}, rule="knn")
WINE = THREE_BLOBS.with_data(Recipe(name="wine"))


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def words_of(path):
    return " ".join("".join(ElementTree.parse(path).getroot().itertext()).split())


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("page", ["explore", "pseudo_neighbours", "side_by_side", "hypothesis_tests"])
def test_a_picture_that_cannot_be_drawn_is_an_error_and_no_file(page, kind, tmp_path):
    with pytest.raises(InputError, match="only 10 training rows"):
        nnlab.save_figure(TEN_POINTS.updated({"page": page, "settings.n_neighbors": 50}), f"figure.{kind}")
    assert list(tmp_path.iterdir()) == []


def test_nor_does_the_command_line_draw_a_scene_files_error(tmp_path, capsys):
    (tmp_path / "scene.json").write_bytes(storage.to_file(TEN_POINTS.updated({"settings.n_neighbors": 50})))
    assert main(["map", "scene.json", "-o", "map.svg"]) == 1
    assert "only 10 training rows" in capsys.readouterr().err
    assert not (tmp_path / "map.svg").exists()


@pytest.mark.parametrize("tool", [None, "query"])
def test_a_bug_is_never_a_hint(tool, monkeypatch):
    monkeypatch.setattr(explore, "error_chart", lambda *_: int("a bug"))
    with pytest.raises(ValueError, match="a bug"):
        draw(THREE_BLOBS, RenderOptions(tool=tool))


def test_a_sweep_ends_at_the_largest_k_that_the_data_allows():
    nnlab.save_figure(TEN_POINTS, "sweep.gif", "column")
    assert Image.open("sweep.gif").n_frames == 10 + 8


def test_only_the_stage_invites_a_click_and_says_what_it_does():
    scene = THREE_BLOBS.updated({"query": None})
    assert "Click" not in draw(scene, RenderOptions()).text
    assert "to see why" in draw(scene, RenderOptions(tool="query")).text
    assert "to delete them" in draw(scene, RenderOptions(tool="erase")).text


@pytest.mark.parametrize("source", ["moons", "scene.json"])
def test_p_alone_on_the_command_line(source, tmp_path):
    (tmp_path / "scene.json").write_bytes(storage.to_file(THREE_BLOBS))
    main(["map", source, "--rule", "knn", "--p", "1", "-o", "map.svg"])
    assert "KNN, k = 5, minkowski, p = 1" in words_of("map.svg")


@pytest.mark.parametrize(
    ("changes", "shown"),
    [
        ({"page": "hypothesis_tests"}, ["IBT"]),
        ({"page": "hypothesis_tests", "rule": "tbc"}, ["TBC"]),
        ({"page": "hypothesis_tests", "rule": "tbc", "show.tests": "outliers"}, ["IBT"]),
        ({"page": "side_by_side", "compared": ["knn:k=1", "hc"]}, ["KNN", "Hypersphere"]),
        ({"page": "pseudo_neighbours", "rule": "ann", "show.pseudo": "ranks"}, ["LMPNN", "MAPNN"]),
        ({"page": "pseudo_neighbours", "rule": "ann"}, ["KNN", "WKNN", "LMKNN", "PNN", "LMPNN", "MAPNN"]),
        ({"page": "mass"}, []),
        ({"settings.p": 1}, ["MAPNN"]),
    ],
)
def test_the_code_has_the_rules_and_the_size_shown(changes, shown, tmp_path):
    scene = THREE_BLOBS.updated(changes)
    (tmp_path / "script.py").write_text(code_for(scene, "column"), encoding="utf-8")
    made = runpy.run_path("script.py")
    rules = [made["rule"]] if "rule" in made else made.get("rules", [])
    assert [type(rule).__name__.removesuffix("Classifier") for rule in rules] == shown
    assert made["scene"] == scene
    assert ElementTree.parse("figure.svg").getroot().get("width") == "252pt"


def test_an_explanations_rows_are_those_of_the_data_after_erasing():
    scene = editing.delete(THREE_BLOBS, [0, 5, 40])
    explanation = explanation_table(scene, [scene.rule_spec("pnn")], Query(x=0, y=0))
    neighbours = rows_table(scene).set_index("row").loc[explanation.rows.astype(int)]
    assert_allclose(np.hypot(neighbours.x1, neighbours.x2), explanation.distance)
    assert neighbours["class"].tolist() == explanation["class"].tolist()


def disturbed(scene):
    harms = {"data.label_noise": 0.4, "data.outliers": 0.2, "data.noise_features": 3, "handling.unit": 100}
    return editing.relabel(scene.updated(harms), range(30), 2)


def test_predictions_use_the_table_as_it_was_loaded():
    wine = nnlab.make_dataset("wine")
    new_rows = wine.X * np.random.RandomState(0).uniform(0.8, 1.2, wine.X.shape)
    new_rows[::5, 2] = np.nan
    scene = disturbed(Scene(data=recipe_of(wine), rule="blend"))
    expected = make_pipeline(nnlab.Preparation(), nnlab.BlendClassifier()).fit(wine.X, wine.y).predict(new_rows)
    assert_array_equal(predicted_labels(scene, new_rows), expected)


def test_pictures_and_experiments_name_what_was_added():
    added = "40% label noise, 20% outliers, 3 noise features, 30 points by hand"
    assert current_dataset(disturbed(WINE)).name == f"Wine ({added})"
    assert f"edited: {added}" in [key.text for key in draw(disturbed(WINE), RenderOptions()).legend]
    assert current_dataset(WINE).name == "Wine"


def places_on_the_mass_page(scene):
    picture = draw(scene, RenderOptions())
    points = next(layer for layer in picture.maps[0].layers if isinstance(layer, Markers))
    return picture, points.xy[:, 0], SceneModels(scene).scene_data.X[points.rows]


@pytest.mark.parametrize(
    ("warp", "name", "function"),
    [
        ("log", "ln(proline)", np.log),
        ("cube", "(proline)³", lambda x: x**3),
        ("unit", "proline × 10", lambda x: 10 * x),
    ],
)
def test_a_warped_axis_shows_true_numbers(warp, name, function):
    scene = WINE.updated({"page": "mass", "show.warp": warp, "view.kind": "pair", "view.pair": (12, 6)})
    picture, drawn, rows = places_on_the_mass_page(scene)
    assert picture.maps[0].x.name == name
    assert_allclose(drawn, function(rows[:, 12]))
    assert_allclose(warp_of(SceneModels(scene)).back(drawn), rows[:, 12])
    assert "Mass, p = 2: 10 of the 10" in picture.text


@pytest.mark.parametrize("query", [-9.5, -30])
def test_points_painted_left_of_the_data_keep_their_order_under_the_logarithm(query):
    painted = editing.add(THREE_BLOBS, np.random.RandomState(0).uniform((-12, -2), (-7, 2), (40, 2)).tolist(), 0)
    scene = painted.updated({"page": "mass", "show.warp": "log", "query": Query(x=query, y=0)})
    picture, drawn, rows = places_on_the_mass_page(scene)
    offset = float(picture.maps[0].x.name.removeprefix("ln(x1 + ").removesuffix(")"))
    assert_allclose(drawn, np.log(rows[:, 0] + offset))
    assert "Mass, p = 2: 10 of the 10" in picture.text


def test_frames_that_share_layouts_look_as_they_do_alone():
    layouts = {}
    for k in (3, 3, 4, 40):
        picture = draw(OPENING.updated({"settings.n_neighbors": k}), RenderOptions(density=0.2))
        alone, shared = (render(picture, (700, 450), "png", scale=1, layouts=own) for own in (None, layouts))
        alone, shared = (np.array(Image.open(io.BytesIO(png))) for png in (alone, shared))
        assert (alone != shared).mean() < 0.001
    assert 1 < len(layouts) < 4


def test_the_first_picture_of_a_slow_rule_does_not_wait_for_the_held_out_rows():
    scene = Scene(data={"name": "blobs", "n_per_class": 1500}, rule="idc")
    postponed = []
    options = RenderOptions(density=0.05, tool="query", postponed=postponed)
    assert "Held out: … of" in draw(scene, options).text
    for task in postponed:
        task.result()
    assert draw(scene, options).text == draw(scene, RenderOptions(density=0.05, tool="query")).text
