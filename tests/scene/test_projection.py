import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.decomposition import PCA

import nnlab
from nnlab.scene.fitting import SceneModels
from tests.scene.scenes import BLOBS, CANVAS, WINE, colour_scene, table_scene

every_kind = pytest.mark.parametrize("kind", ["fisher", "pair", "pca"])
every_handling = pytest.mark.parametrize(
    "handling", [{"scale": "none"}, {"scale": "minmax"}, {"scale": "standard", "unit": 10}], ids=str
)


def wine(kind, handling=None, **view):
    return SceneModels(WINE.updated({"view": {"kind": kind, "pair": (4, 1), **view}, "handling": handling or {}}))


@every_kind
@every_handling
def test_the_place_of_a_row_is_that_row_to_a_refitted_rule(kind, handling):
    models = wine(kind, handling)
    X = models.scene_data.X
    places = models.projection.places(models.scene_data, X)
    assert_allclose(models.rows_at(places), models.shown.features(X), atol=1e-9)


@every_kind
@every_handling
def test_a_slice_runs_through_its_anchor(kind, handling):
    models = wine(kind, handling, mode="slice", anchor=17)
    anchor = models.scene_data.X[[17]]
    place = models.projection.places(models.scene_data, anchor)
    assert_allclose(models.rows_at(place), models.scene_data.prepared(anchor), atol=1e-9)


@every_kind
@every_handling
def test_a_moved_row_lies_at_its_place_and_can_be_moved_back(kind, handling):
    models = wine(kind, handling)
    scene_data, axes = models.scene_data, models.projection
    row = scene_data.X[3]
    moved = axes.moved(scene_data, row, 1.5, -2)
    assert_allclose(axes.places(scene_data, moved[None]), [[1.5, -2]])
    assert_allclose(axes.moved(scene_data, moved, *axes.places(scene_data, row[None])[0]), row)


def test_the_default_axes_have_the_best_fisher_scores_in_training():
    models = wine("fisher")
    train = models.scene_data.train
    scores = nnlab.fisher_scores(models.scene_data.X[train], models.scene_data.labels[train])
    assert list(models.projection.columns) == np.argsort(-scores)[:2].tolist()


def test_a_nominal_feature_scores_by_its_categories_and_not_their_codes():
    noise = np.random.RandomState(0).standard_normal((2, 40))
    colour = [0, 2] * 10 + [1] * 20  # Both classes have the mean code 1.
    columns = {"one": noise[0], "other": noise[1], "colour": colour}
    models = SceneModels(table_scene(columns, categories={2: ("a", "b", "c")}, handling={"test_share": 0}))
    assert models.projection.names[0] == "colour"


def test_principal_components_equal_scikit_learns():
    models = wine("pca")
    X = models.scene_data.X[models.scene_data.train]
    peer = PCA(2)
    expected = peer.fit_transform(models.scene_data.prepared(X))
    assert_allclose(models.projection.places(models.scene_data, X), expected, atol=1e-9)
    assert f"{peer.explained_variance_ratio_[1]:.0%}" in models.projection.names[1]


@pytest.mark.parametrize("pair", [(2, 2), (0, 13)])
def test_an_impossible_pair_gives_way_to_the_best(pair):
    assert wine("pair", pair=pair).projection.columns == wine("fisher").projection.columns


def test_points_of_a_category_are_spread_but_still_stand_for_it():
    models = SceneModels(colour_scene())
    X = models.scene_data.X
    places = models.projection.drawn_places(models.scene_data, np.arange(len(X)))
    assert len(np.unique(places[:, 0])) == len(X)
    assert_array_equal(places[:, 1], X[:, 1])
    assert_array_equal(models.rows_at(places), models.shown.features(X))


def test_a_single_feature_is_spread_along_an_axis_that_no_rule_sees():
    models = SceneModels(table_scene({"only": np.arange(12)}))
    places = models.projection.drawn_places(models.scene_data, np.arange(12))
    assert len(np.unique(places[:, 1])) == 12
    assert_array_equal(models.rows_at(places), models.shown.features(models.scene_data.X))


def test_a_constant_feature_has_a_window_but_no_say():
    models = SceneModels(table_scene({"size": np.arange(12), "constant": np.full(12, 5)}))
    _, _, bottom, top = models.home
    assert bottom < 5 < top
    low, high = models.rows_at(np.array([[3, bottom], [3, top]]))
    assert_array_equal(low, high)


def test_the_home_window_holds_the_data_with_a_margin():
    models = SceneModels(BLOBS)
    low, high = models.scene_data.X.min(axis=0), models.scene_data.X.max(axis=0)
    left, right, bottom, top = models.home
    assert_allclose([low - (left, bottom), (right, top) - high], [0.06 * (high - low)] * 2)
    assert SceneModels(CANVAS).home == (0, 10, 0, 10)
