"""The swept band, as a map shows it."""

from typing import NamedTuple

import numpy as np

from nnlab.arrays import Codes
from nnlab.render.parts import Key
from nnlab.render.theme import BAND_COLORS, RAMP
from nnlab.scene import swept
from nnlab.scene.model import RuleSpec
from nnlab.views.common.context import Context
from nnlab.views.common.frame import MapFrame

BAND = Key("swept band: the λ at which it turns", "muted", "ramp")
STOPS_IN_A_COLOR = (len(swept.LAMBDAS) - 1) // len(RAMP)
COLOR_OF_STOP = np.ceil(np.arange(len(swept.LAMBDAS)) / STOPS_IN_A_COLOR).astype(np.uint8)


class SweptBand(NamedTuple):
    """``colors`` is the ``band`` of a layer of regions."""

    colors: Codes
    progress: float

    @property
    def in_words(self) -> str:
        share = np.count_nonzero(self.colors) / self.colors.size
        if not share:
            return "No ground in view changes class between Adaptive NN and HC."
        about = "about " if self.progress < 1 else ""
        return f"The swept band, {about}{share:.1%} of this area, changes class between Adaptive NN and HC."


def swept_band(context: Context, blend: RuleSpec, frame: MapFrame) -> SweptBand:
    """It is grey until its colours have been worked out."""
    options = context.options
    where = (context.scene, blend, frame.window, frame.shape(options.density))
    turning_stops = context.result_of(swept.turning_stops(*where))
    if turning_stops is not None:
        return SweptBand(COLOR_OF_STOP[turning_stops], progress=1)
    first, last, progress = swept.ends(*where, options.seconds)
    return SweptBand((first != last) * np.uint8(len(BAND_COLORS)), progress)
