"""A scene's data and page follow the catalogues."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nnlab
from nnlab.app.visit import Visit
from nnlab.cli.arguments import parser
from nnlab.cli.inputs import load
from nnlab.data import shapes
from nnlab.data.catalogue import DATA_OPTIONS, DATASETS, DatasetEntry
from nnlab.errors import InputError
from nnlab.scene import storage
from nnlab.scene.error_rates import error_rates
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import Recipe, Scene
from nnlab.scene.population import densities
from nnlab.scene.sources import check_size, dataset, image_shape
from nnlab.scene.view_catalogue import VIEWS
from nnlab.stage.workbench import Workbench
from nnlab.views.catalogue import draw
from nnlab.views.common.context import RenderOptions


def test_a_new_set_takes_one_generator_and_one_entry(monkeypatch):
    def stripes(sizes, random, noise, n_classes):
        return [random.normal((stripe, 0), (noise, 1), (size, 2)) for stripe, size in enumerate(sizes)]

    entry = DatasetEntry(
        "Stripes",
        generator="shapes.stripes",
        n_per_class=10,
        options={"noise": 0.1, "n_classes": 4},
        classes="n_classes",
    )
    monkeypatch.setattr(shapes, "stripes", stripes, raising=False)
    monkeypatch.setitem(DATASETS, "stripes", entry)

    data = nnlab.make_dataset("stripes", noise=0)
    assert (data.name, data.feature_names, data.y[-1]) == ("Stripes", ["x1", "x2"], "D")
    assert_array_equal(data.X[:, 0], np.repeat(range(4), 10))

    scene = storage.from_link(storage.to_link(Scene(data={"name": "stripes", "noise": 0})))
    models = SceneModels(scene)
    assert_array_equal(models.scene_data.X, data.X)
    assert error_rates(models.shown, scene.rule_spec("knn:k=1")).result().expected < 0.5
    with pytest.raises(InputError, match="too many rows"):
        check_size(scene.updated({"data.n_per_class": 50_001}))

    assert load("stripes", parser().parse_args(["compare", "stripes"]), remarks=[]).name == "Stripes"


def test_a_recipe_is_stored_with_the_fields_of_version_1():
    stored = json.loads(storage.to_file(Scene()))["data"]
    common = ["name", "n_per_class", "seed", "imbalance", "label_noise", "outliers", "noise_features"]
    assert list(stored)[:13] == [*common, "noise", "n_classes", "turns", "arms", "dims", "delta"]


@pytest.mark.parametrize("name", DATASETS)
def test_a_scene_takes_every_value_that_a_control_offers(name):
    for key in DATASETS[name].options:
        option = DATA_OPTIONS[key]
        for value in option.choices or (option.low, option.high):
            made = nnlab.make_dataset(name, 3, **{key: value})
            assert_array_equal(dataset(Recipe(name=name, n_per_class=3, **{key: value})).X, made.X)
    assert dataset(Recipe(name=name)).name == DATASETS[name].title


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({"name": "moon"}, "data.name: must be one of moons"),
        ({"name": "table"}, "holds none"),
        ({"name": "ness", "dims": 3}, "data.dims"),
        ({"name": "blobs", "n_classes": 2.5}, "data.n_classes"),
        ({"noise": 101}, "data.noise"),
    ],
)
def test_bad_data_is_refused(data, cause):
    with pytest.raises(InputError, match=cause):
        Scene(data=data)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        # An option of another set says nothing about this one's size.
        ({"name": "spirals", "arms": 100, "n_per_class": 100_000, "n_classes": 2}, "too many rows"),
        ({"name": "digits", "noise_features": 1_990, "dims": 2}, "too many columns"),
        ({"name": "gaussian-i", "n_per_class": 50_000, "noise_features": 200}, "too many cells"),
    ],
)
def test_the_limits_on_size_are_the_apps_alone(data, cause):
    scene = Scene(data=data)
    with pytest.raises(InputError, match=cause):
        Visit().go(scene)
    with pytest.raises(InputError, match=cause):
        storage.from_link(storage.to_link(scene))


@pytest.mark.parametrize(
    "fields",
    [
        {"data": {"n_per_class": 150_000}, "rule": "knn", "query": {"row": 299_999}},
        {"data": {"n_per_class": 300}, "rule": "pnn", "settings": {"n_neighbors": 150}},
        {"data": {"n_per_class": 2_000}, "rule": "knn", "settings": {"n_neighbors": 1_500}},
    ],
)
def test_the_library_draws_a_scene_past_the_apps_limits_and_a_notebook_keeps_its_k(fields):
    bench = Workbench(Scene(**fields))
    bench.carry_out({"type": "move", "row": 0, "x": 0.5, "y": 0.5})
    assert bench.scene.settings == Scene(**fields).settings
    picture = draw(bench.scene, RenderOptions(map_sizes={"map": (20, 20)}, postponed=[]))
    assert f"k = {bench.scene.settings.n_neighbors:,}".replace(",", "") in picture.caption.replace(",", "")


def test_a_fixed_table_is_as_large_as_it_is_whatever_is_asked():
    assert len(dataset(Recipe(name="iris", n_per_class=200_000)).X) == 150


def test_the_densities_are_those_that_the_points_come_from():
    recipe = Recipe(name="van-ness", dims=2, delta=4, n_per_class=6_000, imbalance=3)
    model = densities(recipe)
    data = dataset(recipe)
    assert_allclose(data.X[data.y == "B"].mean(axis=0), model.means[1], atol=0.1)
    assert_allclose(data.X[data.y == "B"].var(axis=0), model.variances[1], atol=0.1)


@pytest.mark.parametrize("name", ["spirals", "iris", "canvas"])
def test_other_data_has_no_densities_and_no_pictures(name):
    assert densities(Recipe(name=name, dims=2)) is None
    assert image_shape(Recipe(name=name)) is None


def test_digits_are_pictures():
    assert image_shape(Recipe(name="digits")) == (8, 8)


def test_a_page_is_one_of_the_views():
    assert [Scene(page=name).page for name in VIEWS] == list(VIEWS)
    with pytest.raises(InputError, match="page"):
        Scene(page="lessons")
