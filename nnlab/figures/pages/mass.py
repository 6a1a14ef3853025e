"""Mass: the contours of m_p beside those of ℓ_p and cosine, and the slabs that m_p counts."""

from typing import Any

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.data.preparation import fit_scaling
from nnlab.errors import InputError
from nnlab.figures import charts, high_dimensions
from nnlab.figures.construction import query_marker
from nnlab.figures.contours import level_lines
from nnlab.figures.maps import Sheet, window_of
from nnlab.figures.model import Bars, Lines, Markers, Panel, Text, joined
from nnlab.rules.explanation import format_number
from nnlab.rules.fitted_metric import FittedMetric
from nnlab.scene.model import RuleSpec, Scene
from nnlab.scene.progressive import grid_places, pixel_centres
from nnlab.scene.rows import TRAIN
from nnlab.scene.warps import warp_of

NEAREST = 10
_CONTOUR_SHARES = (0.03, 0.1, 0.2, 0.35, 0.55, 0.8)
_GRID = (130, 130)


def _histograms(panel: Panel, places: Floats) -> Bars:
    """Along the bottom and the left edge."""
    (left, right, bottom, top), boxes = window_of(panel), []
    for axis, (low, high), (base, far) in ((0, (left, right), (bottom, top)), (1, (bottom, top), (left, right))):
        counts, edges = np.histogram(places[:, axis], 30, (low, high))
        along, up = (
            np.c_[edges[:-1], edges[1:]],
            base + np.c_[0 * counts, counts / max(counts.max(), 1) * 0.13 * (far - base)],
        )
        boxes.append(np.c_[up, along] if axis else np.c_[along, up])
    return Bars(np.concatenate(boxes), ["muted"] * 60, 0.3)


def _slabs(panel: Panel, places: Floats, ends: Floats, p: float, value: float, names: tuple[str, str]) -> list[Text]:
    (left, right, bottom, top), low, high = window_of(panel), ends.min(axis=0), ends.max(axis=0)
    slabs = np.array([[low[0], high[0], bottom, top], [left, right, low[1], high[1]]])
    panel.layers.insert(0, Bars(slabs, ["magenta", "cyan"], 0.2))
    counts, varies = ((places >= low) & (places <= high)).sum(axis=0), np.ptp(places, axis=0) > 0
    shares, m = [f"({count}/{len(places)})" for count in counts[varies]], varies.sum()
    if p == 0:
        inside = f"({' × '.join(shares)})^(1/{m})"
    elif p == 2:
        inside = f"√(({' + '.join(f'{share}²' for share in shares)}) / {m})"
    else:
        inside = f"(({' + '.join(f'{share}^{p:g}' for share in shares)}) / {m})^(1/{p:g})"
    return [
        Text(f"Mass from ★ to the ringed point: {inside} = {format_number(value)}", "title"),
        Text(
            f"The upright slab holds {counts[0]} training values of {names[0]}, and the level one "
            f"{counts[1]} of {names[1]}.",
            "small",
        ),
    ]


def _contours(sheet: Sheet) -> None:
    scene, models, figure, scene_data = sheet.scene, sheet.models, sheet.figure, sheet.models.scene_data
    axes, p = models.projection, scene.settings.p
    if len(scene_data.train) <= NEAREST or not axes.is_metric:
        raise InputError("The contours need more than ten training points and two numeric features. Try “Retrieval”.")
    warp = warp_of(models)
    scale = scene.handling.scale or scene_data.dataset.scale
    plain = axes.places(scene_data, scene_data.X[scene_data.train])
    query = models.place_of(scene.query) if scene.query else np.quantile(plain, 0.42, axis=0)

    def warped(places: Floats) -> Floats:
        return np.c_[warp.forward(places[:, 0]), places[:, 1]]

    def measure(origin: Floats, places: Floats, training: Floats, metric: dict[str, Any]) -> Floats:
        """As if the data had come warped, so any scaling is fitted to the warped values."""
        scaling = fit_scaling(training, scale if axes.columns else "none")
        origin, places, training = (scaling.apply(part) for part in (origin, places, training))
        fitted_metric = FittedMetric(training, str(metric["metric"]), metric.get("p", 2))
        return fitted_metric.distances(
            fitted_metric.features(origin), fitted_metric.columns(fitted_metric.features(places).T)
        )[0]

    places, spot, drawn = warped(plain), warped(query[None]), np.searchsorted(scene_data.train, scene_data.drawn(TRAIN))
    metrics: dict[str, dict[str, Any]] = {
        f"Mass, p = {p:g}": {"metric": "mass", "p": p},
        f"Minkowski, p = {p or 2:g}": {"metric": "minkowski", "p": p or 2},
        "Cosine": {"metric": "cosine"},
    }
    figure.tools, figure.caption = "query", f"Contours of mass and Minkowski at p = {p:g}, and of cosine"
    is_narrow = figure.width < 640 and not sheet.look.compact
    figure.height = 1100 if is_narrow else figure.height
    formula, room = figure.box.cut_top(70 if figure.width < 640 else 44, gap=6)
    left, right, bottom, top = axes.window_around(places)
    for (title, metric), box in zip(metrics.items(), room.grid(3, 1 if is_narrow else 3), strict=True):
        distances = measure(spot, places, places, metric)
        order: Ints = np.argsort(distances, kind="stable")
        before = np.argsort(measure(query[None], plain, plain, metric), kind="stable")[:NEAREST]
        kept = f": {len(np.intersect1d(before, order[:NEAREST]))} of the {NEAREST} nearest stay" * (
            scene.show.warp != "none"
        )
        x, y = charts.axis(left, right, box.width, warp.name), charts.axis(bottom, top, box.height, axes.names[1])
        panel = charts.chart(figure, box, title + kept, x, y, right=2)
        panel.kind, panel.names = "map", (warp.name, axes.names[1])
        if scene.show.warp == "none":
            panel.x, panel.y = sheet.axes((left, right, bottom, top), panel.box, ticks=True)
        grid = grid_places(*pixel_centres(window_of(panel), _GRID))
        field = measure(spot, grid, places, metric).reshape(_GRID)
        rings = [
            path
            for level in np.quantile(distances, _CONTOUR_SHARES)
            for path in level_lines(field, window_of(panel), level)
        ]
        labels = scene_data.labels[scene_data.train]
        panel.layers += [
            _histograms(panel, places),
            Lines(joined(rings), "ink", 1.1, opacity=0.75),
            Markers(
                places[drawn],
                labels[drawn],
                3,
                opacity=np.full(len(drawn), 0.6),
                rows=scene_data.train[drawn],
                role="train",
            ),
            Markers(places[order[:NEAREST]], labels[order[:NEAREST]], 5.5),
        ]
        if metric["metric"] == "mass":
            chosen = np.flatnonzero(scene_data.train == scene.show.partner)
            partner = chosen[0] if len(chosen) else order[len(order) // 4]
            charts.write(
                figure,
                formula,
                _slabs(panel, places, np.r_[spot, places[[partner]]], p, distances[partner], axes.names),
            )
        panel.layers += [
            Markers(places[[partner]], labels[[partner]], 8, True, "ink", "circle", role="ring"),
            query_marker(spot[0]),
        ]
    if scene.show.warp == "unit" and scale != "none" and axes.columns:
        sheet.key("scaling undoes a change of unit", "muted", "none")
    sheet.key("large: the ten nearest", "muted", "none")
    sheet.key("contours hold 3, 10, 20, 35, 55 and 80% of the points", "ink", "solid")


def rules_shown(scene: Scene) -> list[RuleSpec]:
    return []


def draw(sheet: Sheet) -> None:
    sheet.figure.tools = ""
    views = {"contours": _contours, "dimensions": high_dimensions.concentration, "retrieval": high_dimensions.retrieval}
    views[sheet.scene.show.mass](sheet)
