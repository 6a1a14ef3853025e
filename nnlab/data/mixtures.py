"""The densities of the sets whose classes are mixtures of round Gaussians: around ten centres, or along a curve."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.data import shapes
from nnlab.kernels.mixture import log_sums
from nnlab.kernels.threads import blocks, on_all_cores

LEAST_NOISE = 0.002  # A bare curve has no density. With this much noise, the nearest curve wins, as in the limit.
LEAST_CENTRES = 25
MAX_CENTRES = 300_000  # On all curves together. That is enough for whatever the sliders offer.
WORK_PER_ROW = 200


class Mixtures(NamedTuple):
    """``centres`` is classes × points × features. They come in runs of ``run`` that lie near each other."""

    centres: Floats
    noise: float
    features: Ints
    run: int = 1

    def only(self, columns: Ints | list[int]) -> Mixtures:
        """The same classes, in these columns alone."""
        return self._replace(centres=self.centres[:, :, columns], features=self.features[columns])

    def _log_sums(self, X: Floats, centres: Floats) -> Floats:
        """Both are in units of the noise."""
        runs = centres.reshape(len(centres) // self.run, self.run, X.shape[1])
        run_radius = np.linalg.norm(runs - runs[:, [self.run // 2]], axis=2).max()
        sums = np.empty(len(X))
        jobs = blocks(len(X), item_bytes=0, item_work=WORK_PER_ROW)
        on_all_cores(lambda rows: log_sums(X[rows], centres, self.run, run_radius, sums[rows]), jobs)
        return sums

    def log_densities(self, X: Floats) -> Floats:
        """Rows × classes."""
        _, n_centres, n_features = self.centres.shape
        rows = np.ascontiguousarray(X / self.noise)
        sums = [self._log_sums(rows, np.ascontiguousarray(centres / self.noise)) for centres in self.centres]
        return np.column_stack(sums) - np.log(n_centres) - n_features / 2 * np.log(2 * np.pi * self.noise**2)


def _along(curves: Callable[[Floats], list[Floats]], n_curves: int, speed: float, noise: float) -> Mixtures | None:
    """``curves`` gives each class's points at shares of the way along it. ``speed`` is the most length in a share.

    Centres no further apart than the noise stand for a curve, since their sum is smooth.
    """
    noise = max(noise, LEAST_NOISE)
    run = math.ceil(math.sqrt(max(speed / noise, LEAST_CENTRES)))
    n_centres = run**2
    if n_curves * n_centres > MAX_CENTRES:
        return None
    shares = (np.arange(n_centres) + 0.5) / n_centres
    return Mixtures(np.array(curves(shares)), noise, features=np.arange(2), run=run)


def moons(noise: float) -> Mixtures | None:
    return _along(lambda shares: shapes.moon_curves(shares, shares), n_curves=2, speed=np.pi, noise=noise)


def circles(noise: float, n_classes: int) -> Mixtures | None:
    def rings(shares: Floats) -> list[Floats]:
        return [shapes.ring_curve(ring, n_classes, shares) for ring in range(n_classes)]

    return _along(rings, n_classes, speed=2 * np.pi, noise=noise)


def spirals(noise: float, turns: float, arms: int) -> Mixtures | None:
    """Without noise they are a fixed table, and no distribution."""

    def curves(shares: Floats) -> list[Floats]:
        return [shapes.spiral_arm(arm, arms, turns, shapes.LAST_SPIRAL_STEP * shares) for arm in range(arms)]

    speed = shapes.SPIRAL_RADIUS * math.hypot(2 * np.pi * turns, 1)
    return _along(curves, arms, speed, noise) if noise else None


def mixture(layout: int) -> Mixtures:
    return Mixtures(shapes.mixture_centres(layout), shapes.MIXTURE_NOISE, features=np.arange(2))
