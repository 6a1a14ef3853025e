"""The densities of the checkerboard: even on each class's squares, and then blurred by the noise."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import log_ndtr

from nnlab.arrays import Floats, Ints
from nnlab.data.shapes import BOARD_SIDE

LEAST_NOISE = 1e-6  # So that the nearest square wins off the board, as in the limit.


class Board(NamedTuple):
    noise: float
    features: Ints

    def only(self, columns: Ints | list[int]) -> Board:
        """The same classes, in these columns alone."""
        return Board(self.noise, self.features[columns])

    def _log_stripes(self, values: Floats) -> Floats:
        """Along one feature, the density of a point from an even stripe, and that of one from an odd stripe."""
        places, distinct = pd.factorize(values)  # The pixels of a map share few values.
        from_middle = np.abs(distinct[:, None] - (np.arange(BOARD_SIDE) + 0.5))
        to_near_edge = log_ndtr((0.5 - from_middle) / self.noise)
        to_far_edge = log_ndtr((-0.5 - from_middle) / self.noise)
        with np.errstate(divide="ignore"):  # Very far away the two edges are one, and the density is 0.
            logs = to_near_edge + np.log1p(-np.exp(to_far_edge - to_near_edge))
        by_parity = np.logaddexp.reduce(logs.reshape(len(logs), -1, 2), axis=1) - np.log(BOARD_SIDE / 2)
        return by_parity[places].T

    def log_densities(self, X: Floats) -> Floats:
        """Rows × classes. A square is the first class's if its two stripes are both even or both odd."""
        unseen = [np.zeros((2, len(X)))] * (2 - X.shape[1])  # Over a whole feature, a density adds up to 1.
        stripes = [self._log_stripes(values) for values in X.T] + unseen
        even_x, odd_x = stripes[0]
        even_y, odd_y = stripes[1]
        first = np.logaddexp(even_x + even_y, odd_x + odd_y)
        second = np.logaddexp(even_x + odd_y, odd_x + even_y)
        return np.column_stack([first, second]) - np.log(2)


def checkerboard(noise: float) -> Board:
    return Board(max(noise, LEAST_NOISE), features=np.arange(2))
