"""Charts of hypothesis tests: two samples of distances, and Benjamini and Hochberg's staircase."""

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.render.layers import Labels, Layer, Lines
from nnlab.render.parts import Axis, Chart, Text
from nnlab.rules.details import TwoSampleDetails
from nnlab.rules.p_values import least_alpha
from nnlab.views.common.charts import axis_around
from nnlab.views.common.explanation import PlacedExplanation, RankedClass
from nnlab.views.common.points import markers_of

MAX_CLASSES_SAMPLED = 4
MAX_CLASSES_ON_STAIRS = 8
MAX_DOTS = 400
MANY_DOTS = 40
MAX_RANKED = 12
RANK_SPACING = 0.05  # Of the axis. A dot with less than this to the next gets no number.
OWN_HEIGHT = -0.13  # The rows of dots lie under the distribution functions.
REST_HEIGHT = -0.3
LOWEST_POWER = -6
SURE_P = 0.001
WITH_CURVES = Axis(-0.42, 1.05, "share this near", ticks=[(0, "0"), (1, "all")])
DOTS_ALONE = Axis(-0.4, -0.03, ticks=[(OWN_HEIGHT, "class"), (REST_HEIGHT, "rest")])


def weakness(scores: Floats, typical_margin: float) -> Floats:
    """Shades a map: full colour where the best p-value is ``SURE_P`` or less, none where it is ½ or more."""
    return (scores[:, 0] - np.log(SURE_P)) / (np.log(0.5) - np.log(SURE_P))


def _sample_layers(distances: Floats, pooled: Floats, number: int | None, end: float) -> list[Layer]:
    """The sample of the class ``number``, or of the rest: its dots, and their ranks or, of many, their curve."""
    if not len(distances):
        return []
    is_rest = number is None
    color = "muted" if number is None else number
    kept = np.unique(np.linspace(0, len(distances) - 1, MAX_DOTS).astype(int))
    values = distances[kept]
    shares = (kept + 1) / len(distances)
    stairs = np.column_stack([np.concatenate([[0], values.repeat(2), [end]]), np.append(0, shares).repeat(2)])
    dots = np.column_stack([values, np.full(len(values), REST_HEIGHT if is_rest else OWN_HEIGHT)])
    size = 4 if len(pooled) < MANY_DOTS else 2
    layers: list[Layer] = [markers_of(dots, number or 0, size=size, color=color, shape="circle" if is_rest else None)]
    if len(pooled) > MAX_RANKED:
        layers.append(Lines(stairs, color, width=2, dash="dash" if is_rest else "solid"))
    else:
        # Equal distances share the mean of their ranks.
        ranks = (np.searchsorted(pooled, values, "left") + np.searchsorted(pooled, values, "right") + 1) / 2
        has_room = np.diff(values, append=np.inf) > RANK_SPACING * end
        texts = [f"{rank:g}" for rank in ranks[has_room]]
        layers.append(Labels(dots[has_room], texts, align="left", offset=(6, 0), size=12))
    return layers


def _details(ranked: RankedClass) -> TwoSampleDetails:
    assert isinstance(ranked.why.details, TwoSampleDetails)
    return ranked.why.details


def _pooled(ranked: RankedClass) -> Floats:
    return np.sort(np.concatenate([ranked.why.distances, _details(ranked).rest_distances]))


def sample_charts(placed: PlacedExplanation) -> list[Chart]:
    """For each of the best classes, its distances from the query and the rest's, on one axis."""
    shown = placed.leading[:MAX_CLASSES_SAMPLED]
    x = axis_around([0, 1.06 * max(_pooled(ranked)[-1] for ranked in shown)], "distance from the query")
    charts = []
    for place, ranked in enumerate(shown):
        details = _details(ranked)
        pooled = _pooled(ranked)
        layers = [
            *_sample_layers(details.rest_distances, pooled, None, x.high),
            *_sample_layers(ranked.why.distances, pooled, ranked.number, x.high),
        ]
        p = placed.fitted.rule.format_score(ranked.why.score)
        title = [Text(f"Distances to “{ranked.why.label}” and to the rest (grey): p-value {p}", "small", ranked.number)]
        is_last = place == len(shown) - 1
        own_x = x._replace(shows_name=is_last)
        has_curves = len(pooled) > MAX_RANKED
        y = WITH_CURVES if has_curves else DOTS_ALONE
        n_rows = None if has_curves else 2
        charts.append(Chart(name=f"samples {place}", heading=title, x=own_x, y=y, layers=layers, n_rows=n_rows))
    return charts


def staircase_chart(p_values: Floats, classes: Ints, alpha: float) -> Chart:
    """Each class's sorted p-values. It accepts all up to the last that lies under the staircase."""
    n_queries = len(p_values)
    ranks = np.arange(1, n_queries + 1)
    layers: list[Layer] = []
    for column, number in enumerate(classes[:MAX_CLASSES_ON_STAIRS]):
        ordered = np.sort(p_values[:, column])
        is_accepted = least_alpha(ordered[:, None])[:, 0] <= alpha
        xy = np.column_stack([ranks, np.log10(np.maximum(ordered, 10.0**LOWEST_POWER))])
        layers.append(markers_of(xy[is_accepted], number, size=3))
        layers.append(markers_of(xy[~is_accepted], number, size=3, hollow=True))
    edges = np.column_stack([ranks - 0.5, ranks + 0.5]).ravel()
    layers.append(Lines(np.column_stack([edges, np.log10(alpha * ranks / n_queries).repeat(2)]), "ink", width=2))
    ticks = [(0, "1"), (-2, "0.01"), (-4, "0.0001"), (LOWEST_POWER, "≤ 10⁻⁶")]
    return Chart(
        name="staircase",
        heading=[Text("Each class's p-values, sorted, and the Benjamini-Hochberg staircase")],
        x=axis_around(ranks, "rank (filled: accepted)", pad=0.5, is_whole=True),
        y=Axis(LOWEST_POWER - 0.3, 0.2, "p-value", ticks=ticks),
        layers=layers,
    )
