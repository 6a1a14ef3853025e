"""The profile: a line on the map, and a chart of the corrected distances along it."""

import math
from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.render.layers import Bars, Labels, Layer, Lines, Markers, joined, segments
from nnlab.render.parts import Axis, Chart, Key, Text
from nnlab.rules.spheres import SphereRule
from nnlab.scene.fitting import Fitted, fit
from nnlab.scene.profile import SHARES, Profile, line_of, places_along, profile
from nnlab.scene.rule_spec import RuleSpec
from nnlab.views.common.charts import axis_around
from nnlab.views.common.construction import legible
from nnlab.views.common.context import Context
from nnlab.views.common.frame import MapFrame
from nnlab.views.common.sliders import at_both_ends
from nnlab.views.common.spheres import spheres_of

LINE = Key("the profile, with its winners numbered", "ink", "solid")
END_NAMES = ("P", "Q")
THIN_STRIDE = 4  # A thin V is drawn through every fourth place, and its tip.
PAD = 0.1  # Of the chart's height. The strip of winners lies in the lower one.
LABEL_SPACING = 0.06  # Of the line.


class DrawnProfile(NamedTuple):
    chart: Chart
    spheres: Layer  # Of the points that win along the line.
    on_map: list[Layer]


def _crossings(scores: Floats) -> tuple[Floats, Floats]:
    """The shares of the line at which the winner changes, and the score there."""
    winners = scores.argmin(axis=1)
    before = np.flatnonzero(winners[:-1] != winners[1:])
    after = before + 1
    old, new = winners[before], winners[after]
    lead_before = scores[before, new] - scores[before, old]
    lead_after = scores[after, old] - scores[after, new]
    step = lead_before / (lead_before + lead_after)
    shares = SHARES[before] + step * (SHARES[after] - SHARES[before])
    return shares, scores[before, old] + step * (scores[after, old] - scores[before, old])


def lowest_shown(fitted: Fitted, scores: Floats) -> float:
    """On log distances a V has no bottom, so it is cut off."""
    return float(np.quantile(scores, 0.02) if getattr(fitted.rule, "log_distances", False) else scores.min())


def _thin_vs(found: Profile, corrected: Floats, classes: Ints) -> list[Layer]:
    paths: dict[int, list[Floats]] = {}
    places = np.arange(len(SHARES))
    are_shown = (places % THIN_STRIDE == 0) | (places == found.distances.argmin(axis=1, keepdims=True))
    for heights, shown, number in zip(corrected, are_shown, classes.tolist(), strict=True):
        paths.setdefault(number, []).append(np.column_stack([SHARES[shown], heights[shown]]))
    return [Lines(joined(own), number, width=1, opacity=0.55) for number, own in paths.items()]


def _numbers_at_tips(found: Profile, corrected: Floats, best: Floats, low: float) -> Labels:
    """The same numbers as the points have on the map, under each tip that is the lowest of all there."""
    places: list[tuple[float, float]] = []
    texts = []
    for number, row in enumerate(np.searchsorted(found.rows, found.winners), start=1):
        tip = found.distances[row].argmin()
        has_room = not places or SHARES[tip] - places[-1][0] > LABEL_SPACING
        if has_room and math.isclose(corrected[row, tip], best[tip], rel_tol=1e-5, abs_tol=1e-8):
            places.append((SHARES[tip], max(corrected[row, tip], low)))
            texts.append(str(number))
    return Labels(np.reshape(places, (-1, 2)), texts, offset=(0, 10), bold=True)


def _chart(fitted: Fitted, found: Profile, scores: Floats, on: str) -> Chart:
    assert isinstance(fitted.rule, SphereRule)
    corrected = fitted.rule.corrected_distances(found.distances, found.rows)
    # The Vs fill the chart at every stop, since a ratio and a difference have no common scale.
    best, second = np.sort(scores, axis=1).T[:2]
    low = lowest_shown(fitted, best)
    high = max(best.max(), np.quantile(second, 0.8))
    y = axis_around([low - PAD * (high - low), high], "corrected distance", pad=PAD * (high - low))
    shares, heights = _crossings(scores)

    edges = np.concatenate([[0], shares, [1]])
    winners = scores.argmin(axis=1)
    in_turn = fitted.classes[winners[np.r_[True, winners[1:] != winners[:-1]]]]
    strip = np.full((len(in_turn), 2), (y.low, y.low + 0.04 * (y.high - y.low)))
    crossings = np.column_stack([shares, heights])
    layers: list[Layer] = [
        Bars(np.column_stack([edges[:-1], edges[1:], strip]), in_turn.tolist()),
        *_thin_vs(found, corrected, fitted.classes[fitted.rule.training_.labels[found.rows]]),
        *(Lines(np.column_stack([SHARES, scores[:, own]]), int(fitted.classes[own]), width=3) for own in found.classes),
        Lines(segments(np.column_stack([shares, np.full(len(shares), y.low)]), crossings), "ink", width=1.3),
        Markers(crossings, np.zeros(len(shares), int), size=3.5, color="ink", shape="circle"),
        _numbers_at_tips(found, corrected, best, low),
    ]
    title = [
        Text(f"Corrected distances from P to Q{on}"),
        Text("Each V is a point, and each class's lowest is bold. The boundary is where the lowest changes.", "small"),
    ]
    x = Axis(-0.01, 1.01, ticks=list(zip((0, 1), END_NAMES, strict=True)))
    return Chart(name="profile", heading=title, x=x, y=y, layers=layers)


def drawn_profile(context: Context, spec: RuleSpec, frame: MapFrame) -> DrawnProfile:
    models = context.models
    line = line_of(context.scene)
    fitted = fit(models.shown, spec)
    found = profile(context.scene, at_both_ends(spec))
    scores = fitted.rule.class_scores(found.queries)

    spheres = spheres_of(models, fitted, found.winners, frame.window, opacity=0.9)
    ends = np.reshape(line, (2, 2))
    crossings = places_along(line, _crossings(scores)[0])
    numbers = [str(number) for number in range(1, len(found.winners) + 1)]
    on_map: list[Layer] = [
        Lines(ends, "ink", width=1.6),
        Markers(crossings, np.zeros(len(crossings), int), size=3.5, color="ink", shape="circle"),
        Labels(spheres.places, numbers, offset=(10, -11), bold=True),
        Markers(ends, np.zeros(2, int), size=9, hollow=True, color="ink", shape="circle", role="handle"),
        Labels(ends, END_NAMES, bold=True, size=12),
    ]
    on = f", on {models.features_in_words(models.shown)}" if models.hides_features else ""
    return DrawnProfile(_chart(fitted, found, scores, on), spheres, legible(on_map, frame))
