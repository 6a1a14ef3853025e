"""Gaussian classes, whose Bayes rule is known: the blobs, and the MAPNN paper's sets."""

from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.data.catalogue import DATASETS, find_function
from nnlab.data.fisher import best_two, fisher_of_moments
from nnlab.data.shapes import blob_centres

N_FEATURES = 8
TINY_VARIANCE = 1e-60

_ZEROS = np.zeros(N_FEATURES)
_ONES = np.ones(N_FEATURES)
_HALF_AT_BOTH_ENDS = np.array([0.5, 0, 0, 0, 0, 0, 0, 0.5])


class Gaussians(NamedTuple):
    """One Gaussian for each class, with independent features.

    Attributes
    ----------
    means, variances : ndarray of shape (n_classes, n_features)
    features : ndarray of shape (n_features,)
        Which features of the full set these are, counting from 0.
    """

    means: Floats
    variances: Floats
    features: Ints

    def only(self, columns: Ints | list[int]) -> Gaussians:
        """The same classes, in these columns alone."""
        return Gaussians(self.means[:, columns], self.variances[:, columns], self.features[columns])

    def sample(self, sizes: Ints, random: np.random.RandomState) -> list[Floats]:
        """An array of points for each class."""
        classes = []
        for mean, variance, size in zip(self.means, self.variances, sizes, strict=True):
            standard = random.standard_normal((size, len(mean)))
            classes.append(mean + np.sqrt(variance) * standard)
        return classes

    def log_densities(self, X: Floats) -> Floats:
        """Rows × classes. A variance of 0 counts as tiny: that class wins on its plane only."""
        logs = []
        for mean, variance in zip(self.means, np.maximum(self.variances, TINY_VARIANCE), strict=True):
            squared_distances = ((X - mean) ** 2) @ (1 / variance)
            logs.append(-(squared_distances + np.log(2 * np.pi * variance).sum()) / 2)
        return np.column_stack(logs)

    def bayes_rule(self, X: Floats, priors: Floats) -> Ints:
        """The most probable class of each row."""
        return np.argmax(self.log_densities(X) + np.log(priors), axis=1)

    def bayes_error(self, priors: Floats, n_per_class: int = 50_000) -> float:
        """Simulated; its standard error is below 0.002."""
        sizes = np.full(len(priors), n_per_class)
        classes = self.sample(sizes, np.random.RandomState(0))
        class_errors = [(self.bayes_rule(X, priors) != label).mean() for label, X in enumerate(classes)]
        return float(priors @ class_errors)


def blobs(noise: float, n_classes: int) -> Gaussians:
    """What ``shapes.blobs`` draws from."""
    centres = blob_centres(n_classes)
    return Gaussians(centres, np.full_like(centres, noise**2), features=np.arange(2))


def _in_dimensions(dims: int, means: list[Floats], variances: list[Floats]) -> Gaussians:
    """The classes in all eight features, or in the two with the best Fisher scores."""
    full = Gaussians(np.array(means), np.array(variances), features=np.arange(N_FEATURES))
    if dims == N_FEATURES:
        return full
    equal_shares = np.full(len(means), 1 / len(means))
    scores = fisher_of_moments(equal_shares, full.means, full.variances)
    return full.only(np.sort(best_two(scores)))


def gaussian_i(dims: int) -> Gaussians:
    """Four classes: each of two means with each of two covariances."""
    mean = np.array([3.86, 3.10, 0.84, 0.84, 1.64, 1.08, 0.26, 0.01])
    variance = np.array([8.41, 12.06, 0.12, 0.22, 1.49, 1.77, 0.35, 2.73])
    return _in_dimensions(dims, means=[_ZEROS, mean, mean, _ZEROS], variances=[_ONES, variance, _ONES, variance])


def gaussian_ii(dims: int) -> Gaussians:
    """Four classes around one mean, which differ in spread alone."""
    return _in_dimensions(dims, means=[_ZEROS] * 4, variances=[_ONES, 4 * _ONES, 6 * _ONES, 8 * _ONES])


def gaussian_i_i(dims: int) -> Gaussians:
    """Two classes that differ in the mean of the first feature alone."""
    mean = np.array([2.56, 0, 0, 0, 0, 0, 0, 0])
    return _in_dimensions(dims, means=[_ZEROS, mean], variances=[_ONES, _ONES])


def ness(dims: int) -> Gaussians:
    """As the paper prints it: the second class lies in a plane."""
    return _in_dimensions(dims, means=[_ZEROS, _HALF_AT_BOTH_ENDS], variances=[_ONES, _HALF_AT_BOTH_ENDS])


def van_ness(dims: int, delta: float) -> Gaussians:
    """Our reading of ``ness`` that is not singular."""
    variance = np.array([1, 1, 1, 1, 0.5, 0.5, 0.5, 0.5])
    return _in_dimensions(dims, means=[_ZEROS, delta * _HALF_AT_BOTH_ENDS], variances=[_ONES, variance])


def gaussians(name: str, dims: int = N_FEATURES, delta: float = 1.0) -> Gaussians:
    """The densities of the built-in set with this name. An option that the set lacks is ignored."""
    entry = DATASETS[name]
    given = {"dims": dims, "delta": delta}
    options = {key: given.get(key, default) for key, default in entry.options.items()}
    return find_function(entry.densities)(**options)
