"""Every generator's density is known, and is the one that its points come from."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import nnlab
from nnlab.data import mixtures, shapes
from nnlab.data.catalogue import DATA_OPTIONS, DATASETS
from nnlab.scene import population
from nnlab.scene.model import Edits, Recipe
from nnlab.scene.progressive import grid_places
from tests import naive

BOTH = (0, 1)


@pytest.mark.parametrize("name", [name for name, entry in DATASETS.items() if not entry.loader])
@pytest.mark.parametrize("noise", [0, 0.01, 2])
def test_whatever_the_sliders_can_draw_has_a_density(name, noise):
    highest = {key: DATA_OPTIONS[key].high for key in DATASETS[name].options if not DATA_OPTIONS[key].choices}
    recipe = Recipe(name=name, **highest | {"noise": noise})
    assert (population.densities(recipe) is not None) == population.has_population(recipe, Edits())


@pytest.mark.parametrize(
    "known", [mixtures.moons(0.02), mixtures.spirals(0.3, 3, 3), mixtures.circles(1.5, 2), mixtures.mixture(7)]
)
@pytest.mark.parametrize("columns", [[0, 1], [1], []])
def test_a_mixtures_density_is_the_sum_over_all_its_centres(known, columns):
    X = np.random.RandomState(0).standard_normal((300, 2))[:, columns] * np.geomspace(0.1, 100, 300)[:, None]
    known = known.only(columns)
    expected = [naive.log_mixture(X, centres, known.noise) for centres in known.centres]
    assert_allclose(known.log_densities(X), np.transpose(expected), rtol=1e-9, atol=1e-7)


@pytest.mark.parametrize(
    "fields",
    [
        {"name": "spirals", "noise": 0.4},
        {"name": "checkerboard", "noise": 0.2},
        {"name": "checkerboard"},
        {"name": "mixture", "layout": 3},
        {"name": "moons", "noise": 0.1},
    ],
    ids=str,
)
def test_a_density_gives_each_square_its_share_of_the_points(fields):
    data = nnlab.make_dataset(n_per_class=100_000, **fields)
    edges = np.arange(-9, 10)
    fine = np.arange(-9, 9, 0.04) + 0.02
    logs = population.densities(Recipe(**fields)).log_densities(grid_places(fine, fine))
    for name, log_density in zip("AB", logs.T, strict=True):
        expected = np.exp(log_density).reshape(18, 25, 18, 25).sum(axis=(1, 3)) * 0.04**2
        x, y = data.X[data.y == name].T
        assert_allclose(np.histogram2d(y, x, edges)[0] / len(x), expected, atol=0.005)


@pytest.mark.parametrize("name", ["moons", "circles", "checkerboard"])
def test_classes_that_do_not_overlap_have_the_label_noise_as_their_bayes_error(name):
    assert population.bayes_error(Recipe(name=name, noise=0, label_noise=0.1), BOTH) == pytest.approx(0.1, abs=1e-4)


def test_one_feature_of_the_checkerboard_says_nothing():
    assert population.bayes_error(Recipe(name="checkerboard"), (0,)) == pytest.approx(0.5)


def test_the_mixtures_centres_follow_the_layout_and_its_points_the_seed():
    centres = np.array([shapes.mixture_centres(layout) for layout in range(400)])
    assert_allclose(centres.mean(axis=(0, 2)), [[1, 0], [0, 1]], atol=0.05)
    assert_allclose(centres.var(axis=(0, 2)), 1, atol=0.08)

    first, second = (nnlab.make_dataset("mixture", 20_000, layout=2, seed=seed) for seed in (0, 1))
    assert not np.array_equal(first.X, second.X)
    for data in (first, second):
        assert_allclose(data.X[data.y == "B"].mean(axis=0), centres[2, 1].mean(axis=0), atol=0.04)
        assert_allclose(data.X[data.y == "B"].var(axis=0), centres[2, 1].var(axis=0) + 1 / 5, rtol=0.05)
    assert_array_equal(np.unique(nnlab.make_dataset("mixture").y, return_counts=True)[1], [100, 100])
