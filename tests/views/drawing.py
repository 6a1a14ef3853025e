"""Ways into a drawn picture that the tests in this package share."""

import numpy as np

from nnlab.scene.progressive import pixel_centres
from nnlab.views.common.context import RenderOptions

SMALL = RenderOptions(density=0.25)


def layers(picture, kind, map_number=0):
    return [layer for layer in picture.maps[map_number].layers if isinstance(layer, kind)]


def pixels(regions):
    return np.stack(np.meshgrid(*pixel_centres(regions.window, regions.codes.shape)), axis=-1).reshape(-1, 2)


def legend_of(picture):
    return [key.text for key in picture.legend]
