"""The MAPNN paper's Gaussian classes, whose Bayes rule is known."""

from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.data.fisher import best_two, fisher_of_moments

_ZERO, _ONE = np.zeros(8), np.ones(8)
_MEAN = np.array([3.86, 3.10, 0.84, 0.84, 1.64, 1.08, 0.26, 0.01])
_LAMBDA = np.array([8.41, 12.06, 0.12, 0.22, 1.49, 1.77, 0.35, 2.73])
_ENDS = np.array([0.5, 0, 0, 0, 0, 0, 0, 0.5])


class Gaussians(NamedTuple):
    """Classes × features. ``features`` numbers them among the paper's eight."""

    means: Floats
    variances: Floats
    features: Ints

    def only(self, columns: Ints | list[int]) -> "Gaussians":
        return Gaussians(self.means[:, columns], self.variances[:, columns], self.features[columns])

    def sample(self, counts: Ints, random: np.random.RandomState) -> list[Floats]:
        return [
            mean + np.sqrt(variance) * random.standard_normal((count, len(mean)))
            for mean, variance, count in zip(self.means, self.variances, counts, strict=True)
        ]

    def bayes_rule(self, X: Floats, priors: Floats) -> Ints:
        """The most probable class of each row. A variance of 0 counts as tiny: that class wins on its plane only."""
        variances = np.maximum(self.variances, 1e-60)
        costs = [
            ((X - mean) ** 2) @ (1 / variance) + np.log(variance).sum() - 2 * np.log(prior)
            for mean, variance, prior in zip(self.means, variances, priors, strict=True)
        ]
        return np.argmin(costs, axis=0)

    def bayes_error(self, priors: Floats, n_per_class: int = 50_000) -> float:
        """Simulated; its standard error is below 0.002."""
        samples = self.sample(np.full(len(priors), n_per_class), np.random.RandomState(0))
        return float(priors @ [(self.bayes_rule(X, priors) != c).mean() for c, X in enumerate(samples)])


def gaussians(name: str, dims: int = 8, delta: float = 1.0) -> Gaussians:
    classes = {
        "gaussian-i": [(_ZERO, _ONE), (_MEAN, _LAMBDA), (_MEAN, _ONE), (_ZERO, _LAMBDA)],
        "gaussian-ii": [(_ZERO, variance * _ONE) for variance in (1, 4, 6, 8)],
        "gaussian-i-i": [(_ZERO, _ONE), (2.56 * np.eye(8)[0], _ONE)],
        "ness": [(_ZERO, _ONE), (_ENDS, _ENDS)],
        "van-ness": [(_ZERO, _ONE), (delta * _ENDS, np.repeat([1, 0.5], 4))],
    }[name]
    means, variances = np.array(classes).transpose(1, 0, 2)
    whole = Gaussians(means, variances, np.arange(8))
    if dims == 8:
        return whole
    return whole.only(np.sort(best_two(fisher_of_moments(np.full(len(means), 1 / len(means)), means, variances))))
