import math

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from nnlab.scene import editing, progressive
from nnlab.scene.fitting import SceneModels, fit
from nnlab.scene.progressive import TIED, GrowingImage, Pace, grid_places, pixel_centres
from tests.scene.scenes import BLOBS, CANVAS, WINE, colour_scene, table_scene

SHAPE = (21, 34)
AXIS = np.arange(100.0)
PIXEL_SECONDS = 1e-4  # On the pretended clock, so that a whole picture takes a second.


def pattern(x, y):
    return ((x * y[:, None]) % 7).astype(np.uint8)


@pytest.fixture
def grids(monkeypatch):
    """The number of pixels in each grid that was computed. They alone move the clock."""
    sizes = []
    for clock in ("perf_counter", "thread_time"):
        monkeypatch.setattr(progressive, clock, lambda: PIXEL_SECONDS * sum(sizes))
    return sizes


def growing(grids, pace=None):
    def compute(x, y):
        grids.append(len(x) * len(y))
        return pattern(x, y)

    return GrowingImage(compute, AXIS, AXIS, pace or Pace())


def test_the_share_called_exact_is_exact_and_pictures_handed_out_stay(grids):
    image = growing(grids)
    handed_out = []
    while image.progress < 1:
        codes, share = image.advance(0.1)
        n_exact = round(share * len(AXIS))
        assert_array_equal(codes[:n_exact], pattern(AXIS, AXIS[:n_exact]))
        handed_out.append((codes, codes.copy()))
    assert len(handed_out) > 5
    for codes, as_it_was in handed_out:
        assert_array_equal(codes, as_it_was)


def test_a_finished_picture_is_not_sketched_over(grids):
    image = growing(grids)
    image.advance(math.inf)
    codes, share = image.advance(0.1)
    assert share == 1
    assert_array_equal(codes, pattern(AXIS, AXIS))
    assert grids == [len(AXIS) ** 2]


def test_a_known_pace_saves_probing(grids):
    pace = Pace()
    growing(grids, pace).advance(2)
    assert len(grids) > 1
    grids.clear()
    assert growing(grids, pace).advance(2)[1] == 1
    assert grids == [len(AXIS) ** 2]


def test_a_picture_gets_on_even_with_no_time(grids):
    image = growing(grids)
    shares = [image.advance(0)[1] for _ in range(3)]
    assert shares == [0, 0.01, 0.02]


def test_pixels_are_taken_at_their_centres_bottom_row_first():
    places = grid_places(*pixel_centres((0, 4, 10, 12), (2, 2)))
    assert places.tolist() == [[1, 10.5], [3, 10.5], [1, 11.5], [3, 11.5]]


SCENES = {
    "plain": BLOBS,
    "class held out": BLOBS.updated({"handling.unseen": "A"}),
    "refitted components": WINE.updated({"view.kind": "pca"}),
    "slice": WINE.updated({"view.mode": "slice"}),
    "nominal axis": colour_scene(),
    "one feature": table_scene({"only": np.arange(12)}),
    "constant feature": table_scene({"constant": np.ones(12), "size": np.arange(12)}),
}


@pytest.mark.parametrize("scene", SCENES.values(), ids=SCENES)
def test_every_pixel_has_the_class_predicted_there(scene):
    models = SceneModels(scene)
    codes, share = progressive.regions(scene, scene.rule_spec(), models.home, SHAPE, math.inf)
    queries = models.rows_at(grid_places(*pixel_centres(models.home, SHAPE)))
    predicted = fit(models.shown, scene.rule_spec()).rule.predict(queries)
    assert (codes.shape, share) == (SHAPE, 1)
    assert_array_equal(np.array(models.scene_data.classes)[codes.ravel() % TIED], predicted)


def test_ties_are_marked():
    scene = editing.add(editing.add(CANVAS, [(1, 5)], 0), [(9, 5)], 1)
    one, _ = progressive.regions(scene, scene.rule_spec("knn:k=1"), (0, 10, 0, 10), (1, 2), math.inf)
    both, _ = progressive.regions(scene, scene.rule_spec("knn:k=2"), (0, 10, 0, 10), (1, 2), math.inf)
    assert one.tolist() == [[0, 1]]
    assert (both >= TIED).all()


def test_scenes_that_differ_in_no_map_share_one():
    def picture(scene):
        return progressive.regions(scene, BLOBS.rule_spec(), (0, 1, 0, 1), SHAPE, math.inf)[0]

    assert picture(BLOBS) is picture(BLOBS.updated({"query": {"x": 1}, "show.margin": True, "settings.lam": 1}))
    assert picture(BLOBS) is not picture(editing.delete(BLOBS, [0]))


def test_a_field_is_the_measure_of_the_sorted_scores():
    def lead(scores, typical_margin):
        return (scores[:, 1] - scores[:, 0]) / 4

    models = SceneModels(BLOBS)
    spec = BLOBS.rule_spec("pnn")
    codes, _ = progressive.field(BLOBS, spec, models.home, SHAPE, lead, math.inf)
    scores = fit(models.shown, spec).rule.class_scores(grid_places(*pixel_centres(models.home, SHAPE)))
    expected = np.minimum(lead(np.sort(scores), None), 1)
    assert_array_equal(codes.ravel(), np.floor(255 * expected))
    assert codes.min() < 255 == codes.max()


def test_maps_share_a_pace_along_lambda_but_not_along_p():
    """One power can be fifty times as slow as the next."""
    models = SceneModels(BLOBS)
    spec = BLOBS.rule_spec("blend:p=3")
    paces = [progressive._pace_of(models, own, (9, 9), None) for own in (spec, spec.at(lam=0.9), spec.at(p=0.3))]
    assert paces[0] is paces[1] is not paces[2]
