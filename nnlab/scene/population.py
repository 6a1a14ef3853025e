"""The distribution that generated data comes from: fresh points, the chance of each class, and the Bayes error."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.random import RandomState
from scipy.special import softmax

from nnlab.arrays import Floats, Ints
from nnlab.data.board import Board
from nnlab.data.builtin import OUTLIER_REACH, class_name, disturb, generate
from nnlab.data.catalogue import DATASETS, find_function
from nnlab.data.dataset import Dataset
from nnlab.data.gaussians import Gaussians
from nnlab.data.mixtures import Mixtures
from nnlab.data.sampling import class_sizes
from nnlab.limits import MAX_SEED
from nnlab.scene.cache import cached
from nnlab.scene.model import Edits, Recipe
from nnlab.scene.sources import dataset

# Fresh points come in batches, so that no step takes long or needs much memory.
N_BATCHES = 10
BATCH_SIZE = 2_000
N_FRESH = N_BATCHES * BATCH_SIZE
# Of random numbers. ``data/`` uses 1, 2, 3 and 5.
FRESH_STREAM = 4
SAMPLE_STREAM = 6


def has_population(recipe: Recipe, edits: Edits) -> bool:
    """Points that were added or relabelled by hand pose another problem than the generator does."""
    entry = DATASETS.get(recipe.name)
    is_painted = any(edit.label is not None for edit in edits.points)
    return entry is not None and entry.is_random(recipe.own_options) and not is_painted


@cached
def densities(recipe: Recipe) -> Gaussians | Mixtures | Board | None:
    """Those that the classes were drawn from, if they are known."""
    entry = DATASETS.get(recipe.name)
    if entry is None or not entry.densities:
        return None
    return find_function(entry.densities)(**recipe.own_options)


def _priors(recipe: Recipe) -> Floats:
    n_classes = DATASETS[recipe.name].n_classes(recipe.own_options)
    sizes = class_sizes(np.full(n_classes, recipe.n_per_class), recipe.imbalance)
    return sizes / sizes.sum()


def class_names(recipe: Recipe) -> list[str]:
    """In the order of the columns of ``chances``."""
    return [class_name(number) for number in range(len(_priors(recipe)))]


def in_order_of(classes: Sequence[str], recipe: Recipe, chances: Floats) -> Floats:
    """The same chances, with a column for each of a scene's classes. One that was added by hand has none."""
    by_name = pd.DataFrame(chances, columns=class_names(recipe))
    return by_name.reindex(columns=list(classes), fill_value=0.0).to_numpy()


def _drawn(recipe: Recipe, n_points: int, random: RandomState) -> Dataset:
    """At least so many new points, with the same noise, imbalance and outliers as the data."""
    sizes: Ints = np.ceil(n_points * _priors(recipe)).astype(int)
    clean = generate(DATASETS[recipe.name], sizes, random, recipe.own_options)
    seed = int(random.randint(MAX_SEED, dtype=np.uint32))
    return disturb(clean, seed=seed, like=dataset(recipe.undisturbed), **recipe.disturbances)


def fresh_points(recipe: Recipe, batch: int) -> Dataset:
    """To score a rule on. They are the same for every seed, so that samples share the work."""
    return _drawn(recipe, BATCH_SIZE, RandomState([0, FRESH_STREAM, batch]))


def fresh_sample(recipe: Recipe, number: int, n_points: int) -> Dataset:
    """To train a rule on."""
    return _drawn(recipe, n_points, RandomState([recipe.seed, SAMPLE_STREAM, number]))


def _log_outlier_density(recipe: Recipe, X: Floats, features: list[int]) -> Floats:
    """Outliers fall evenly in a box around the data."""
    rows = dataset(recipe.undisturbed).X[:, features]
    extent = np.maximum(np.ptp(rows, axis=0), np.finfo(float).tiny)
    low, high = (rows.min(axis=0) + share * extent for share in OUTLIER_REACH)
    is_inside = ((low <= X) & (high >= X)).all(axis=1)
    log_volume = np.log((OUTLIER_REACH[1] - OUTLIER_REACH[0]) * extent).sum()
    return np.where(is_inside, -log_volume, -np.inf)


def _log_weights(recipe: Recipe, X: Floats, features: Sequence[int]) -> Floats:
    """Rows × classes: the logarithm of prior × density, in these features."""
    known = densities(recipe)
    assert known is not None
    # Noise features come after the set's own, and say nothing about the class.
    columns = [column for column, feature in enumerate(features) if feature < len(known.features)]
    informative = [features[column] for column in columns]
    X = X[:, columns]

    logs = known.only(informative).log_densities(X)
    if recipe.outliers:
        as_outlier = np.log(recipe.outliers) + _log_outlier_density(recipe, X, informative)
        as_usual = np.log(max(1 - recipe.outliers, np.finfo(float).tiny)) + logs
        logs = np.logaddexp(as_usual, as_outlier[:, None])
    return logs + np.log(_priors(recipe))


def likeliest(recipe: Recipe, X: Floats, features: Sequence[int]) -> Ints:
    """The Bayes rule: the class that each row most probably comes from."""
    return _log_weights(recipe, X, features).argmax(axis=1)


def chances(recipe: Recipe, X: Floats, features: Sequence[int]) -> Floats:
    """Rows × classes: the probability of each label, given that these features have the values in X."""
    of_true_class = softmax(_log_weights(recipe, X, features), axis=1)
    # A wrong label is any other class, with equal chances.
    of_wrong_label = (1 - of_true_class) / (of_true_class.shape[1] - 1)
    return (1 - recipe.label_noise) * of_true_class + recipe.label_noise * of_wrong_label


def _essentials(recipe: Recipe) -> Recipe:
    """What ``chances`` depends on. The sample matters only for where outliers land."""
    return recipe.updated({"noise_features": 0, "seed": recipe.seed if recipe.outliers else 0})


@cached
def _fresh_chances(recipe: Recipe, batch: int, features: tuple[int, ...]) -> Floats:
    X = fresh_points(recipe, batch).X
    informative = [feature for feature in features if feature < X.shape[1]]
    return chances(recipe, X[:, informative], informative)


def fresh_chances(recipe: Recipe, batch: int, features: tuple[int, ...]) -> Floats:
    """Those of one batch of fresh points, seen in these features. The densities must be known."""
    return _fresh_chances(_essentials(recipe), batch, features)


@cached
def bayes_error(recipe: Recipe, features: tuple[int, ...]) -> float:
    """The least error that any rule can have on these features. The densities must be known."""
    batches = [fresh_chances(recipe, batch, features) for batch in range(N_BATCHES)]
    return float(1 - np.concatenate(batches).max(axis=1).mean())
