import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from nnlab.errors import InputError
from nnlab.limits import MAX_COLUMNS
from nnlab.rules.knn import KNNClassifier
from nnlab.scene import editing
from nnlab.scene.fitting import SceneModels, fit, held_out_predictions
from nnlab.scene.rows import GONE, MAX_DRAWN, TRAIN
from nnlab.scene.rule_spec import RuleSpec
from nnlab.scene.sources import check_width, dataset
from tests.scene.scenes import BLOBS, WINE, colour_scene, gappy_scene, table_scene


def rows_of(scene, changes=None):
    return SceneModels(scene.updated(changes or {})).scene_data


@pytest.mark.parametrize("share", [0, 0.3, 0.9])
def test_each_class_is_held_out_in_proportion(share):
    rows = rows_of(WINE, {"handling.test_share": share})
    assert len(rows.test) == round(share * 178)
    assert sorted([*rows.train, *rows.test]) == list(range(178))
    assert_allclose(np.bincount(rows.labels[rows.test], minlength=3), share * np.bincount(rows.labels), atol=1)


def test_the_seed_fixes_the_split_and_a_larger_share_only_adds_to_it():
    assert set(rows_of(WINE).test) < set(rows_of(WINE, {"handling.test_share": 0.5}).test)
    assert set(rows_of(WINE).test) != set(rows_of(WINE, {"data.seed": 1}).test)


def test_every_class_keeps_a_training_row():
    rows = rows_of(BLOBS, {"data.n_per_class": 2, "handling.test_share": 0.9})
    assert sorted(rows.labels[rows.train]) == [0, 1, 2]


def test_an_unseen_class_is_held_out_whole():
    rows = rows_of(BLOBS, {"handling.unseen": "B"})
    assert np.bincount(rows.labels[rows.test]).tolist() == [6, 20, 6]
    assert_array_equal(rows_of(BLOBS, {"handling.unseen": "no such class"}).roles, rows_of(BLOBS).roles)


def test_gaps_take_the_training_mean_or_their_rows_are_dropped():
    filled = rows_of(gappy_scene())
    assert_allclose(filled.X[[2, 11], 0], np.nanmean(filled.dataset.X[filled.train, 0]))
    dropped = rows_of(gappy_scene(handling={"missing": "drop"}))
    assert np.flatnonzero(dropped.roles == GONE).tolist() == [2, 11]
    assert filled.n_incomplete == dropped.n_incomplete == 2


def test_scaling_is_fitted_on_the_training_rows_before_edits():
    rows = rows_of(WINE)
    prepared = rows.prepared(rows.X[rows.train])
    assert_allclose([prepared.min(axis=0), prepared.max(axis=0)], [[0] * 13, [1] * 13])
    assert_array_equal(rows_of(editing.move(WINE, int(rows.train[0]), 1e3, 1e5)).span, rows.span)


def test_the_unit_stretches_numbers_but_not_categories():
    rows = rows_of(colour_scene(handling={"scale": "none", "unit": 10}))
    assert_allclose(rows.prepared(rows.X), rows.X * [1, 10])


def test_of_many_rows_a_stratified_sample_is_drawn_with_every_edited_one():
    scene = BLOBS.updated({"data.n_classes": 2, "data.n_per_class": 4_000, "data.imbalance": 3})
    rows = rows_of(scene)
    assert rows.is_sampled
    assert not rows_of(BLOBS).is_sampled
    for role, limit in MAX_DRAWN.items():
        assert_allclose(np.bincount(rows.labels[rows.drawn(role)]), [0.75 * limit, 0.25 * limit], atol=1)
    hidden = int(np.setdiff1d(rows.train, rows.drawn(TRAIN))[0])
    assert hidden in rows_of(editing.relabel(scene, [hidden], 1)).drawn(TRAIN)


def test_a_rule_that_thins_its_rows_still_knows_their_numbers():
    class EveryOtherRow(KNNClassifier):
        def fit(self, X, y):
            return super().fit(X[::-2], y[::-2])

    class Entry:
        short = "every other row"
        max_rows = None

        def build_for(self, layout, seed):
            return EveryOtherRow()

    models = SceneModels(BLOBS)
    assert_array_equal(fit(models.shown, RuleSpec(Entry(), ())).rows, models.scene_data.train[::-2])


def test_held_out_rows_get_the_fitted_rules_predictions():
    models = SceneModels(WINE.updated({"handling.unseen": "class_0"}))
    rows = models.scene_data
    expected = fit(models.full, WINE.rule_spec()).rule.predict(rows.prepared(rows.X[rows.test]))
    assert_array_equal(np.array(rows.classes)[held_out_predictions(models.full, WINE.rule_spec())], expected)


def test_disagreements_start_with_those_that_the_second_rule_gets_right():
    models = SceneModels(WINE.updated({"handling.scale": "none"}))
    specs = (WINE.rule_spec("knn:k=1"), WINE.rule_spec("knn:k=15"))
    test = models.scene_data.test
    first, second = (held_out_predictions(models.full, spec) for spec in specs)
    found = models.disagreements(*specs)
    assert sorted(found) == test[first != second].tolist()
    is_right = (second[np.searchsorted(test, found)] == models.scene_data.labels[found]).tolist()
    assert is_right == sorted(is_right, reverse=True)
    assert set(is_right) == {True, False}


def test_each_category_counts_as_a_column():
    def with_categories(count):
        names = tuple(str(number) for number in range(count))
        return dataset(table_scene({"name": [0, 1], "size": [1, 2]}, categories={0: names}).data)

    check_width(with_categories(MAX_COLUMNS - 1))
    with pytest.raises(InputError, match="too many columns, counting each category"):
        check_width(with_categories(MAX_COLUMNS))
