"""An image as runs of equal pixels. A map then takes far less room, in the cache and on the network."""

from typing import NamedTuple

import numpy as np

from nnlab.arrays import Codes, Ints

LONGEST_RUN = 2**16 - 1


class Runs(NamedTuple):
    """They go row by row."""

    values: Codes
    lengths: Ints
    shape: tuple[int, ...]

    @classmethod
    def of(cls, image: Codes) -> Runs:
        pixels = image.ravel()
        is_start = np.empty(len(pixels), np.bool_)
        np.not_equal(pixels[1:], pixels[:-1], out=is_start[1:])
        is_start[:: LONGEST_RUN // image.shape[1] * image.shape[1]] = True
        (starts,) = is_start.nonzero()
        lengths = np.empty(len(starts), np.uint16)
        lengths[:-1] = starts[1:] - starts[:-1]
        lengths[-1] = len(pixels) - starts[-1]
        return cls(pixels[starts], lengths, image.shape)

    def image(self) -> Codes:
        return self.values.repeat(self.lengths).reshape(self.shape)
