"""The error of a rule, against plain counts on data that the test makes itself."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn.pipeline import make_pipeline

import nnlab
from nnlab.experiments.splits import Protocol
from nnlab.scene import editing, population
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import Recipe, Scene
from nnlab.scene.sources import recipe_of
from tests.samples import THREE_BLOBS, build, every_rule

BLOBS = THREE_BLOBS.updated({"rule": "knn"})
WINE = Scene(data=Recipe(name="wine"), rule="knn", view={"mode": "slice"})


def training_rows(scene):
    scene_data = SceneModels(scene).scene_data
    return scene_data.X[scene_data.train], np.array(scene_data.classes)[scene_data.labels[scene_data.train]]


def at(curve, value):
    return curve.set_index("value").loc[value]


@pytest.mark.parametrize(
    "options",
    [
        {"name": "moons", "imbalance": 3},
        {"name": "circles", "label_noise": 0.2},
        {"name": "blobs", "n_classes": 30, "label_noise": 0.1},
        {"name": "checkerboard", "label_noise": 0.1},
        {"name": "spirals", "noise": 0.4},
        {"name": "gaussian-i", "noise_features": 3},
    ],
    ids=lambda options: options["name"],
)
def test_the_true_error_is_that_on_many_new_points(options):
    scene = Scene(data=options, rule="knn", view={"mode": "slice"})
    X, y = training_rows(scene)
    new = nnlab.make_dataset(**options, n_per_class=60_000 // len(set(y)), seed=99)
    rule = nnlab.KNNClassifier(7).fit(X, y)
    row = at(nnlab.error_curve(scene), 7)
    assert row.expected == pytest.approx(1 - rule.score(new.X, new.y), abs=0.012)
    assert row.training == pytest.approx(1 - rule.score(X, y))
    assert row.low < row.expected < row.high < row.low + 0.015


@every_rule
def test_every_rule_has_its_true_error(name):
    scene = BLOBS.updated({"rule": name})
    new = nnlab.make_dataset("blobs", 20_000, noise=1.05, seed=99)
    rule = build(name, **scene.rule_spec().settings).fit(*training_rows(scene))
    curve = nnlab.error_curve(scene)
    value = {"blend": 0.2, "hc": 2}.get(name, 5)
    row = at(curve, value) if len(curve) > 1 else curve.iloc[0]
    assert row.expected == pytest.approx(1 - rule.score(new.X, new.y), abs=0.007)
    assert curve.expected.min() >= curve.attrs["bayes_error"] - 1e-9


def test_the_luck_of_held_out_points_does_not_shape_the_curve():
    curve = nnlab.error_curve(THREE_BLOBS)
    assert at(curve, 20).expected < at(curve, 5).expected
    assert_allclose(curve.set_index("value").expected[[5, 20]], [0.158, 0.141], atol=0.006)


def test_fresh_outliers_land_where_the_datas_own_can():
    recipe = Recipe(name="blobs", n_per_class=5, outliers=1)
    clean = nnlab.make_dataset("blobs", 5).X
    X = population.fresh_points(recipe, 0).X
    assert_allclose(X.min(axis=0), clean.min(axis=0) - 0.15 * np.ptp(clean, axis=0), atol=0.05)
    assert_allclose(X.max(axis=0), clean.max(axis=0) + 0.15 * np.ptp(clean, axis=0), atol=0.05)


@pytest.mark.parametrize(
    ("options", "known"),
    [
        ({"name": "gaussian-i"}, 0.112),
        ({"name": "gaussian-ii"}, 0.413),
        ({"name": "ness"}, 0),
        ({"name": "van-ness", "delta": 2}, 0.187),
        ({"name": "blobs", "n_classes": 2}, stats.norm.sf(1.5)),
        ({"name": "blobs", "n_classes": 2, "noise": 0, "label_noise": 0.2}, 0.2),
        ({"name": "blobs", "outliers": 1, "imbalance": 4, "n_per_class": 40}, 3 / 7),
    ],
)
def test_the_bayes_error_has_its_known_value(options, known):
    recipe = Recipe(**options)
    assert population.bayes_error(recipe, tuple(range(recipe.dims or 2))) == pytest.approx(known, abs=0.004)


@pytest.mark.parametrize("name", ["moons", "circles", "blobs", "gaussian-i"])
def test_the_chance_of_a_class_is_how_often_such_points_have_it(name):
    recipe = Recipe(name=name, imbalance=2, outliers=0.2, label_noise=0.1)
    batches = [population.fresh_points(recipe, batch) for batch in range(20)]
    X = np.vstack([batch.X for batch in batches])
    is_a = np.concatenate([batch.y == "A" for batch in batches])
    for features in ([0], list(range(X.shape[1]))):
        chances = population.chances(recipe, X[:, features], features)[:, 0]
        for group in np.array_split(np.argsort(chances), 8):
            assert is_a[group].mean() == pytest.approx(chances[group].mean(), abs=0.025)


def test_a_table_is_cross_validated_on_its_training_rows_with_the_corrected_band():
    X, y = training_rows(WINE)
    labels = np.unique(y, return_inverse=True)[1]
    splits = [Protocol("kfold", 10, 3).split(labels, number) for number in range(30)]
    pipeline = make_pipeline(nnlab.Preparation(), nnlab.KNNClassifier(3))
    wrong = np.array([(pipeline.fit(X[train], y[train]).predict(X[test]) != y[test]).sum() for train, test in splits])
    errors = wrong / (len(y) / 10)
    half_width = stats.t.ppf(0.975, 29) * errors.std(ddof=1) * np.sqrt(1 / 30 + 1 / 9)

    curve = nnlab.error_curve(WINE)
    assert at(curve, 3).expected == pytest.approx(errors.mean())
    assert at(curve, 3).high == pytest.approx(errors.mean() + half_width, rel=0.005)
    assert curve.attrs["bayes_error"] is None


def test_held_out_rows_change_no_error():
    moved = WINE
    for row in SceneModels(WINE).scene_data.test[:10].tolist():
        moved = editing.move(moved, row, 9, 9)
    assert nnlab.error_curve(moved).equals(nnlab.error_curve(WINE))


def test_the_best_two_of_many_random_features_do_not_look_good():
    random = np.random.RandomState(0)
    noise = nnlab.Dataset(random.random_sample((60, 1500)), np.arange(60) % 2, [f"f{n}" for n in range(1500)])
    row = at(nnlab.error_curve(Scene(data=recipe_of(noise), rule="knn")), 9)
    assert row.training < 0.25
    assert row.low < 0.5 < row.high


@pytest.mark.parametrize(
    ("scene", "is_true"),
    [
        (Scene(data={"name": "spirals"}), False),
        (Scene(data={"name": "spirals", "noise": 0.1}), True),
        (editing.move(BLOBS, 0, 1, 1), True),
        (editing.add(BLOBS, [(1, 1)], 0), False),
        (editing.relabel(BLOBS, [0], 2), False),
        (WINE, False),
    ],
)
def test_only_data_from_a_distribution_has_a_true_error(scene, is_true):
    assert SceneModels(scene).full.has_population == is_true


def test_no_mistake_is_no_certainty_and_too_few_points_give_no_estimate():
    points = [(row, (row + 100 * (row % 2), 0), "AB"[row % 2]) for row in range(20)]
    scene = Scene(data={"name": "canvas"}, edits={"points": points}, rule="ann")
    (row,) = nnlab.error_curve(scene).itertuples()
    assert (row.expected, round(row.high, 2)) == (0, 0.14)
    assert np.isnan(nnlab.error_curve(scene.updated({"edits.points": points[:2]})).expected).all()


@pytest.mark.parametrize(
    ("rule", "size", "last"), [("knn", 30, 54), ("wknn", 30, 54), ("knn", 700, 1000), ("pnn", 30, 20)]
)
def test_votes_run_up_to_all_training_rows(rule, size, last):
    values = nnlab.error_curve(BLOBS.updated({"rule": rule, "data.n_per_class": size})).value
    assert_array_equal(values[:20], range(1, 21))
    assert values.iloc[-1] == last


def test_a_typed_value_and_several_rules_have_their_rows():
    curve = nnlab.error_curve(
        BLOBS.updated({"page": "side_by_side", "compared": ["knn:k=1", "pnn"], "settings.n_neighbors": 23})
    )
    assert curve.groupby("rule").size().to_dict() == {"KNN, k = 1": 1, "PNN": 21}
    assert curve.expected[0] == pytest.approx(at(curve, 1).expected)


@pytest.mark.parametrize("scene", ["moons", Scene(page="mass"), Scene(data={"name": "canvas"})])
def test_what_has_no_error_is_refused(scene):
    with pytest.raises(nnlab.InputError):
        nnlab.error_curve(scene)
