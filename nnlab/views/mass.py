"""Mass: the contours of m_p beside those of ℓ_p and cosine, its hubs in many dimensions, and retrieval."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.data.preparation import fit_scaling
from nnlab.errors import InputError
from nnlab.render.contours import level_lines
from nnlab.render.layers import Bars, Layer, Lines, Markers, joined
from nnlab.render.parts import Axis, Figure, Key, Picture, Text
from nnlab.rules.catalogue import MASS_PAPER, PARAMETERS
from nnlab.rules.explanation import format_number
from nnlab.rules.fitted_metric import FittedMetric
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import OPENING, Query, Recipe, Scene
from nnlab.scene.progressive import grid_places, pixel_centres
from nnlab.scene.projection import Window
from nnlab.scene.rows import TRAIN
from nnlab.scene.warps import Warp, warp_of
from nnlab.views.common.context import Context
from nnlab.views.common.events import Event, apply_event
from nnlab.views.common.frame import MapFrame, frame_around, size_of
from nnlab.views.common.high_dimensions import concentration, dimension_slider, retrieval
from nnlab.views.common.maps import empty_map, with_layers
from nnlab.views.common.options import FeatureAxes, Folded, Menu, Number, Option, Paragraph, Switch
from nnlab.views.common.points import markers_of, query_marker
from nnlab.views.common.rule_options import formula_options, parameter_option, source
from nnlab.views.common.view import View

HINTS = {
    "contours": "Drag the ★, or click a point to measure to it. Then warp an axis: mass keeps its neighbours.",
    "dimensions": "Raise the dimension, and watch the contrast and the hubs under each measure.",
    "retrieval": "One row and its ten nearest under each measure. A × marks another class.",
}
HINT_FOR_NORMAL_POINTS = (
    "Raise the dimension: contrast collapses for all three, but mass makes smaller hubs than Euclid."
)
FORMULA = r"m_p(x, y) = \Big(\tfrac1M \sum_f \big(\tfrac{|R_f|}{N}\big)^p\Big)^{1/p}"
N_NEAREST = 10
CONTOUR_SHARES = (0.03, 0.1, 0.2, 0.35, 0.55, 0.8)
CONTOUR_GRID = (130, 130)
OPENING_QUANTILE = 0.42  # A query here is among the points, and off their centre.
HISTOGRAM_BINS = 30
HISTOGRAM_HEIGHT = 0.13  # Of the map.


def hint(scene: Scene) -> str:
    """The paper's claim about hubs is not true of every cloud."""
    if scene.show.mass == "dimensions" and scene.show.cloud == "normal":
        return HINT_FOR_NORMAL_POINTS
    return HINTS[scene.show.mass]


def options(scene: Scene) -> list[Option]:
    names = {"contours": "Contours", "dimensions": "High dimensions", "retrieval": "Retrieval"}
    own: list[Option] = [Menu("Show", "show.mass", names)]
    power = parameter_option(PARAMETERS["p"])
    if scene.show.mass == "contours":
        warps = {"none": "No", "log": "Log", "cube": "Cube", "unit": "× 10"}
        own += [FeatureAxes(offers_slice=False), Switch("Warp the first axis", "show.warp", warps), power]
    elif scene.show.mass == "dimensions":
        clouds = {"uniform": "Uniform", "normal": "Normal", "own": "The data above"}
        own += [Menu("Points", "show.cloud", clouds), power]
    else:
        last_row = max(len(SceneModels(scene).scene_data.X) - 1, 1)
        own.append(Number("Row", "show.row", low=0, high=last_row, step=1))
        own.append(Paragraph("Choose Digits to see the rows as images.", is_small=True))
    return [
        *own,
        Paragraph("Two points are far apart when many others lie between them."),
        Folded("The formula", [*formula_options(FORMULA, "The mass between two points:"), source(MASS_PAPER)]),
    ]


def on_event(scene: Scene, event: Event) -> Scene:
    match event:
        case {"type": "query", "x": x, "y": y}:
            unwarped = float(warp_of(SceneModels(scene)).back(np.array(x)))
            return scene.updated({"query": Query(x=unwarped, y=y)})
        case {"type": "partner", "row": row}:
            return scene.updated({"show.partner": row})
    return apply_event(scene, event)


class Measure(NamedTuple):
    title: str
    metric: str
    p: float = 2


class Cloud(NamedTuple):
    """The training points and the query, on the two axes."""

    points: Floats
    query: Floats
    scale: str

    def distances(self, measure: Measure, places: Floats) -> Floats:
        """From the query. As if the data had come like this, any scaling is fitted to these points."""
        scaling = fit_scaling(self.points, self.scale)
        metric = FittedMetric(scaling.apply(self.points), measure.metric, measure.p)
        query = metric.features(scaling.apply(self.query[None]))
        return metric.distances(query, metric.columns(metric.features(scaling.apply(places)).T))[0]

    def by_nearness(self, measure: Measure) -> Ints:
        return np.argsort(self.distances(measure, self.points), kind="stable")

    def warped(self, warp: Warp) -> Cloud:
        places = np.vstack([self.points, self.query])
        places[:, 0] = warp.forward(places[:, 0])
        return Cloud(places[:-1], places[-1], self.scale)


def _histograms(points: Floats, window: Window) -> Bars:
    """Along the bottom edge and the left one."""
    left, right, bottom, top = window
    across, x_edges = np.histogram(points[:, 0], HISTOGRAM_BINS, (left, right))
    up, y_edges = np.histogram(points[:, 1], HISTOGRAM_BINS, (bottom, top))
    heights = across / across.max(initial=1) * HISTOGRAM_HEIGHT * (top - bottom)
    widths = up / up.max(initial=1) * HISTOGRAM_HEIGHT * (right - left)
    standing = np.column_stack([x_edges[:-1], x_edges[1:], np.full(HISTOGRAM_BINS, bottom), bottom + heights])
    lying = np.column_stack([np.full(HISTOGRAM_BINS, left), left + widths, y_edges[:-1], y_edges[1:]])
    return Bars(np.concatenate([standing, lying]), ["muted"] * 2 * HISTOGRAM_BINS, opacity=0.3)


def _slabs(ends: Floats, window: Window) -> Bars:
    """What mass counts between two places."""
    left, right, bottom, top = window
    low = ends.min(axis=0)
    high = ends.max(axis=0)
    boxes = np.array([[low[0], high[0], bottom, top], [left, right, low[1], high[1]]])
    return Bars(boxes, ["magenta", "cyan"], opacity=0.2)


def _mass_arithmetic(shares: list[str], p: float) -> str:
    n_features = len(shares)
    if p == 0:
        return f"({' × '.join(shares)})^(1/{n_features})"
    if p == 2:
        return f"√(({' + '.join(f'{share}²' for share in shares)}) / {n_features})"
    return f"(({' + '.join(f'{share}^{p:g}' for share in shares)}) / {n_features})^(1/{p:g})"


def _mass_heading(cloud: Cloud, mass: Measure, partner: int, models: SceneModels) -> list[Text]:
    names = models.projection.names
    seen = models.features_in_words(models.full._replace(view=models.scene.view))
    ends = np.vstack([cloud.query, cloud.points[partner]])
    counts = ((cloud.points >= ends.min(axis=0)) & (cloud.points <= ends.max(axis=0))).sum(axis=0)
    varies = np.ptp(cloud.points, axis=0) > 0
    arithmetic = _mass_arithmetic([f"({count}/{len(cloud.points)})" for count in counts[varies]], mass.p)
    value = format_number(cloud.distances(mass, ends[1:])[0])
    slabs = (
        f"The upright slab holds {counts[0]} training values of {names[0]}, "
        f"and the level one {counts[1]} of {names[1]}."
    )
    features = f" All three measure on {seen}." if models.hides_features else ""
    return [Text(f"From the ★ to the ringed point: {arithmetic} = {value}"), Text(slabs + features, "small")]


def _contour_layers(context: Context, cloud: Cloud, measure: Measure, partner: int, window: Window) -> list[Layer]:
    scene_data = context.scene_data
    labels = scene_data.labels[scene_data.train]
    field = cloud.distances(measure, grid_places(*pixel_centres(window, CONTOUR_GRID))).reshape(CONTOUR_GRID)
    distances = cloud.distances(measure, cloud.points)
    contours = [path for level in np.quantile(distances, CONTOUR_SHARES) for path in level_lines(field, window, level)]
    rows = scene_data.drawn(TRAIN)
    drawn = np.searchsorted(scene_data.train, rows)
    nearest = np.argsort(distances, kind="stable")[:N_NEAREST]
    return [
        _histograms(cloud.points, window),
        Lines(joined(contours), "ink", width=1.1, opacity=0.75),
        Markers(cloud.points[drawn], labels[drawn], size=3, opacity=np.full(len(rows), 0.6), rows=rows, role="train"),
        Markers(cloud.points[nearest], labels[nearest], size=5.5),
        markers_of(cloud.points[[partner]], 0, size=8, hollow=True, color="ink", shape="circle", role="ring"),
        query_marker(cloud.query),
    ]


def _plain_cloud(context: Context) -> Cloud:
    scene = context.scene
    scene_data = context.scene_data
    projection = context.models.projection
    if len(scene_data.train) <= N_NEAREST or not projection.is_metric:
        raise InputError("The contours need more than ten training points and two numeric features. Try “Retrieval”.")
    points = projection.places(scene_data, scene_data.X[scene_data.train])
    query = context.models.place_of(scene.query) if scene.query else np.quantile(points, OPENING_QUANTILE, axis=0)
    # Principal components are already made of scaled features.
    scale = (scene.handling.scale or scene_data.dataset.scale) if projection.columns else "none"
    return Cloud(points, query, scale)


def _frame(context: Context, cloud: Cloud, warp: Warp, room: str) -> MapFrame:
    projection = context.models.projection
    window = projection.window_around(cloud.points)
    size = size_of(context, room)
    if context.scene.show.warp == "none":
        return frame_around(projection, window, size, room)
    left, right, bottom, top = window
    return MapFrame(Axis(left, right, warp.name), Axis(bottom, top, projection.names[1]), None, room, size)


def _contours(context: Context) -> Picture:
    show = context.scene.show
    p = context.scene.settings.p
    plain = _plain_cloud(context)
    warp = warp_of(context.models)
    cloud = plain.warped(warp)
    mass = Measure(f"Mass, p = {p:g}", "mass", p)
    minkowski_p = p or 2  # Mass has a p of 0, and Minkowski has not.
    measures = [mass, Measure(f"Minkowski, p = {minkowski_p:g}", "minkowski", minkowski_p), Measure("Cosine", "cosine")]
    chosen = np.flatnonzero(context.scene_data.train == show.partner)
    partner = chosen[0] if len(chosen) else cloud.by_nearness(mass)[len(cloud.points) // 4]

    maps = []
    figures = {}
    for measure in measures:
        frame = _frame(context, cloud, warp, "map" if measure is mass else "small map")
        title = measure.title
        if show.warp != "none":
            kept = np.intersect1d(plain.by_nearness(measure)[:N_NEAREST], cloud.by_nearness(measure)[:N_NEAREST])
            title += f": {len(kept)} of the {N_NEAREST} nearest stay"
            label = f"neighbours that stay, {measure.metric.capitalize()}"
            figures[label] = Figure(label, f"{len(kept)} of {N_NEAREST}", len(kept))
        if measure.metric == "cosine" and np.ptp(cloud.distances(measure, cloud.points)) == 0:
            title = "Cosine: from the origin, every point is equally far"
        layers = _contour_layers(context, cloud, measure, partner, frame.window)
        if measure is mass:
            layers.insert(0, _slabs(np.vstack([cloud.query, cloud.points[partner]]), frame.window))
        maps.append(with_layers(empty_map(frame, "map" if measure is mass else measure.metric, [Text(title)]), layers))

    legend = [
        Key("large: the ten nearest", "muted", "none"),
        Key("contours hold 3, 10, 20, 35, 55 and 80% of the points", "ink", "solid"),
    ]
    if show.warp == "unit" and cloud.scale != "none":
        legend.insert(0, Key("scaling undoes a change of unit", "muted", "none"))
    formula = _mass_heading(cloud, mass, partner, context.models)
    mass_map, *others = maps
    return Picture(
        main=[replace(mass_map, heading=[mass_map.heading[0]._replace(style="title"), *formula])],
        aside=others,
        main_share=0.62,
        figures=figures,
        legend=legend,
        caption=f"Contours of mass and Minkowski at p = {p:g}, and of cosine",
        tools="query",
    )


def picture(context: Context) -> Picture:
    draw = {"contours": _contours, "dimensions": concentration, "retrieval": retrieval}[context.scene.show.mass]
    return draw(context)


VIEW = View(
    opening=OPENING.with_data(Recipe(name="wine")).updated({"page": "mass", "handling.test_share": 0}),
    hint=hint,
    options=options,
    rules=lambda scene: [],
    picture=picture,
    slider=lambda scene: dimension_slider(scene) if scene.show.mass == "dimensions" else None,
    on_event=on_event,
)
