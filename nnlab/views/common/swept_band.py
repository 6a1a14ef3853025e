"""The swept band, as a map shows it."""

from typing import NamedTuple

import numpy as np

from nnlab.arrays import Codes
from nnlab.render.parts import Key
from nnlab.render.theme import BAND_COLORS, RAMP
from nnlab.scene import swept
from nnlab.scene.cache import cached
from nnlab.scene.model import Recipe
from nnlab.scene.rule_spec import RuleSpec
from nnlab.scene.tasks import Task
from nnlab.views.common.context import Context
from nnlab.views.common.frame import MapFrame

BAND = Key("swept band: the λ at which it turns", "muted", "ramp")
MAX_POINTS_IN_A_DRAG = 50  # With more, the two maps that the band needs would hold up the hand.
STOPS_IN_A_COLOR = (len(swept.LAMBDAS) - 1) // len(RAMP)
COLOR_OF_STOP = np.ceil(np.arange(len(swept.LAMBDAS)) / STOPS_IN_A_COLOR).astype(np.uint8)


class SweptBand(NamedTuple):
    """``colors`` is the ``band`` of a layer of regions."""

    colors: Codes | None
    in_words: str


def _in_words(colors: Codes, is_exact: bool) -> str:
    share = np.count_nonzero(colors) / colors.size
    if not share:
        return "No ground in view changes class between Adaptive NN and HC."
    about = "" if is_exact else "about "
    return f"The swept band, {about}{share:.1%} of this area, changes class between Adaptive NN and HC."


@cached
def _in_color(recipe: Recipe, turning_stops: Task[Codes]) -> SweptBand:
    """It is the same at every stop. The recipe says on which shelf it is kept."""
    colors = COLOR_OF_STOP.take(turning_stops.result())
    return SweptBand(colors, _in_words(colors, is_exact=True))


def swept_band(context: Context, blend: RuleSpec, frame: MapFrame) -> SweptBand:
    """It is grey until its colours have been worked out."""
    options = context.options
    where = (context.scene, blend, frame.window, frame.shape(options.density))
    turning_stops = swept.turning_stops(*where)
    if context.result_of(turning_stops) is not None:
        return _in_color(context.scene.data, turning_stops)
    if options.settled and len(context.scene_data.train) > MAX_POINTS_IN_A_DRAG:
        return SweptBand(None, "The swept band comes back when you let go.")

    first, last, progress = swept.ends(*where, options.seconds)
    colors = (first != last) * np.uint8(len(BAND_COLORS))
    return SweptBand(colors, _in_words(colors, is_exact=progress == 1))
