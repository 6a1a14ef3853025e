"""The maps that a slider gets from one sweep are those that it would get one by one."""

import math

import pytest
from numpy.testing import assert_array_equal

from nnlab.scene import progressive, slider_maps, swept
from nnlab.scene.fitting import SceneModels, fit, held_out_predictions
from nnlab.scene.model import Scene
from nnlab.scene.rows import TEST

SHAPE = (60, 70)
SCENES = {
    "plain": Scene(data={"name": "blobs", "n_per_class": 40, "seed": 801}),
    "an unseen class": Scene(data={"name": "blobs", "n_per_class": 40}, handling={"unseen": "A"}),
    "components": Scene(data="wine", view={"kind": "pca"}),
    "a slice": Scene(data="iris", view={"mode": "slice"}),
}


@pytest.mark.parametrize("rule", ["knn", "mapnn", "blend", "hc"])
@pytest.mark.parametrize("name", SCENES)
def test_each_stop_has_its_own_map(name, rule):
    scene = SCENES[name]
    where = (SceneModels(scene).home, SHAPE)
    maps = slider_maps.slider_maps(scene, scene.rule_spec(rule), *where)
    specs = maps._at_all_stops()[::3]
    for spec in specs:
        codes, progress = slider_maps.regions(scene, spec, *where, math.inf)
        assert progress == 1
        assert_array_equal(codes, progressive.regions(scene, spec, *where, math.inf)[0])
    assert len(maps._maps) > len(specs)


@pytest.mark.parametrize("rule", ["knn", "mapnn", "blend", "hc"])
@pytest.mark.parametrize("name", SCENES)
def test_a_sweep_predicts_the_held_out_rows_as_each_stops_own_rule_does(name, rule, monkeypatch):
    scene = SCENES[name]
    models = SceneModels(scene)
    maps = slider_maps.slider_maps(scene, scene.rule_spec(rule), models.home, (20, 30))
    specs = list(filter(maps.is_swept, maps._at_all_stops()))[::3]
    assert specs
    for spec in specs:
        maps.from_sweep(spec)

    monkeypatch.setattr("nnlab.scene.fitting._predict_held_out", lambda *_: pytest.fail("The sweep left one out."))
    queries = models.shown.features(models.scene_data.X[models.scene_data.drawn(TEST)])
    for spec in specs:
        labels = [models.scene_data.classes[number] for number in held_out_predictions(models.shown, spec)]
        assert labels == fit(models.shown, spec).rule.predict(queries).tolist()


def test_the_band_from_a_sweep_is_that_from_stop_to_stop(monkeypatch):
    scene = SCENES["plain"]
    where = (scene, scene.rule_spec("blend"), SceneModels(scene).home, SHAPE)
    together = swept.turning_stops(*where).result()
    monkeypatch.setattr(swept, "slider_maps", lambda *_: None)
    assert len(set(together.ravel())) > 10
    assert_array_equal(together, swept.Task(lambda: swept._steps(*where)).result())


@pytest.mark.parametrize("rule", ["knn", "pnn"])
def test_with_too_few_rows_for_the_last_stop_the_others_have_their_maps(rule):
    scene = Scene(data={"n_per_class": 6}, rule=rule)
    for k in range(1, 8):
        where = (scene, scene.rule_spec().at(n_neighbors=k), SceneModels(scene).home, SHAPE, math.inf)
        assert_array_equal(slider_maps.regions(*where)[0], progressive.regions(*where)[0])
