import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import nnlab
from nnlab.data.builtin import class_name, disturb
from nnlab.data.catalogue import DATASETS
from nnlab.data.gaussians import gaussians
from nnlab.errors import InputError
from tests import naive
from tests.samples import overlapping


def test_spirals_are_the_two_spirals_benchmark():
    i = np.arange(97)
    arm = 6.5 * (104 - i)[:, None] / 104 * np.c_[np.sin(i * np.pi / 16), np.cos(i * np.pi / 16)]
    assert_allclose(nnlab.make_dataset("spirals").X, np.r_[arm, -arm], atol=1e-14)


def test_balance_follows_from_its_definition():
    labels, counts = np.unique(nnlab.make_dataset("balance").y, return_counts=True)
    assert dict(zip(labels, counts, strict=True)) == {"B": 49, "L": 288, "R": 288}


@pytest.mark.parametrize(
    ("name", "delta", "error"),
    [
        ("gaussian-i", 1, 0.112),
        ("gaussian-ii", 1, 0.413),
        ("gaussian-i-i", 1, 0.1),
        ("ness", 1, 0),
        ("van-ness", 1, 0.275),
        ("van-ness", 2, 0.187),
    ],
)
def test_bayes_errors(name, delta, error):
    model = gaussians(name, 8, delta)
    assert model.bayes_error(np.full(len(model.means), 1 / len(model.means))) == pytest.approx(error, abs=0.005)


@pytest.mark.parametrize(
    ("name", "pair"), [("gaussian-i", ["x1", "x5"]), ("gaussian-ii", ["x1", "x2"]), ("ness", ["x1", "x8"])]
)
def test_the_two_dimensional_form_has_the_two_best_features(name, pair):
    assert nnlab.make_dataset(name, dims=2).feature_names == pair


@pytest.mark.parametrize("name", DATASETS)
def test_every_set_takes_every_common_option(name):
    plain = nnlab.make_dataset(name, 40, seed=3, imbalance=4)
    hard = nnlab.make_dataset(name, 40, seed=3, imbalance=4, label_noise=0.2, outliers=0.1, noise_features=3)
    counts = np.unique(plain.y, return_counts=True)[1]
    assert (counts.max(), counts.min()) == (40, 10)
    assert (hard.y != plain.y).sum() == round(0.2 * len(plain.y))
    assert (hard.X[:, :-3] != plain.X).any(axis=1).sum() == round(0.1 * len(plain.y))
    assert len(hard.feature_names) == hard.X.shape[1] == plain.X.shape[1] + 3


@pytest.mark.parametrize("name", DATASETS)
def test_an_entry_describes_its_set(name):
    entry = DATASETS[name]
    data = nnlab.make_dataset(name)
    assert data.X.shape == (entry.max_rows(entry.n_per_class, entry.options), entry.n_features(entry.options))
    assert len(np.unique(data.y)) == entry.n_classes(entry.options)


# From the first release. A running sum depends on every point and on their order.
CHECKSUMS = {
    "moons": 1.471988,
    "blobs": 1.375958,
    "spirals": -8.540511,
    "circles": 0.519272,
    "checkerboard": 23.93729,
    "gaussian-i": 29.492476,
    "gaussian-ii": -1.215585,
    "gaussian-i-i": 3.268562,
    "ness": 1.799084,
    "van-ness": 2.156541,
    "balance": 67.306519,
    "iris": 76.408961,
    "wine": 2062.282593,
    "breast-cancer": 1564.163913,
    "digits": 496.486703,
}


@pytest.mark.parametrize("name", CHECKSUMS)
def test_a_seed_gives_the_same_points_for_ever(name):
    data = nnlab.make_dataset(name, 20, seed=1, outliers=0.1, noise_features=1)
    assert data.X.cumsum(axis=0).mean() == pytest.approx(CHECKSUMS[name], abs=1e-6)


def test_classes_are_named_as_a_spreadsheets_columns():
    assert [class_name(number) for number in (0, 25, 26, 27, 52, 702)] == ["A", "Z", "AA", "AB", "BA", "AAA"]


def test_label_noise_needs_another_class():
    one_class = nnlab.Dataset(np.eye(4), np.full(4, "a"), list("wxyz"))
    with pytest.raises(InputError, match="two classes"):
        disturb(one_class, label_noise=0.5)


def test_a_seed_is_a_stream_of_random_state():
    assert_array_equal(
        nnlab.make_dataset("gaussian-i", 5, seed=7).X[:5], np.random.RandomState(7).standard_normal((5, 8))
    )


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("moon", {}, "must be one of"),
        ("moons", {"dims": 2}, "no option 'dims'"),
        ("ness", {"dims": 3}, "2 or 8"),
        ("spirals", {"arms": 2.5}, "arms must be a whole number of at least 2"),
        ("moons", {"noise": -1}, "noise must be a number of at least 0"),
        ("blobs", {"outliers": 2}, "from 0 to 1"),
    ],
)
def test_bad_options_are_named(name, options, cause):
    with pytest.raises(InputError, match=cause):
        nnlab.make_dataset(name, **options)


def test_fisher_scores():
    X, y, _ = overlapping(n_features=4)
    scores = nnlab.fisher_scores(np.c_[X, np.full(len(y), 0.1), y * 0.1], y)
    assert_allclose(scores, [*naive.fisher(X, y), 0, np.inf])


@pytest.mark.parametrize(
    ("X", "y"), [(np.empty((0, 2)), []), (np.eye(2), [[0], [1]]), (np.eye(2), [0]), ([[np.nan], [1]], [0, 1])]
)
def test_fisher_scores_refuse_what_is_no_labelled_table(X, y):
    with pytest.raises(InputError):
        nnlab.fisher_scores(X, y)


@pytest.mark.parametrize(("scale", "peer"), [("minmax", MinMaxScaler), ("standard", StandardScaler)])
def test_scaling_equals_scikit_learn(scale, peer):
    X, _, Q = overlapping()
    assert_allclose(nnlab.Preparation(scale).fit(X).transform(Q), peer().fit(X).transform(Q))


def test_gaps_take_the_training_mean_or_the_commonest_category():
    preparation = nnlab.Preparation("none", nominal=[1]).fit([[1, 2], [np.nan, 2], [5, 0]])
    assert preparation.transform([[np.nan, np.nan]]).tolist() == [[3, 2]]
