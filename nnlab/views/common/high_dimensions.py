"""The Mass paper's studies in many dimensions: concentration and hubness, and retrieval."""

from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.errors import InputError
from nnlab.experiments.measures import (
    MEASURES,
    k_occurrences,
    nearest_others,
    precision_at,
    random_cloud,
    relative_contrast,
)
from nnlab.render.layers import Bars, Labels
from nnlab.render.parts import Axis, Cell, Chart, Figure, Grid, Picture, Slider, Table, Text, rounded, words
from nnlab.scene.cache import cached
from nnlab.scene.fitting import FeatureView, SceneModels
from nnlab.scene.model import Scene
from nnlab.scene.rows import GONE
from nnlab.views.common.charts import axis_around, list_axis, shortened
from nnlab.views.common.context import Context
from nnlab.views.common.images import TINT, image_of

CLOUD_POINTS = 1000
MAX_CLOUD_DIMS = 200
HUB_NEIGHBORS = 5
MAX_OCCURRENCES = 30  # The histogram's last bar holds all from here on.
LOWEST_POWER = -1.5  # Of ten, for the contrast's axis.
HIGHEST_POWER = 3.5
N_RETRIEVED = 10
MAX_QUERIES = 2000
MANY_ROWS = 20_000  # With more, a tenth as many queries give the mean precision.
MAX_LABEL_LENGTH = 9


class Hubness(NamedTuple):
    contrast: float  # The mean relative contrast.
    occurrences: Ints  # Each point's O₅.


def _present_rows(feature_view: FeatureView) -> Ints:
    return np.flatnonzero(feature_view.scene_data.roles != GONE)


def _sample(count: int, most: int) -> Ints:
    return np.sort(np.random.RandomState(0).permutation(count)[:most])


@cached
def hubness(points: FeatureView | str, dims: int, metric: str, p: float) -> Hubness:
    """In the first ``dims`` features of a scene's rows, or of a random cloud of this distribution."""
    nominal = []
    if isinstance(points, str):
        X = random_cloud(points, dims, CLOUD_POINTS)
    else:
        rows = _present_rows(points)
        if len(rows) <= HUB_NEIGHBORS:
            raise InputError("Five nearest neighbours need at least six points.")
        X = points.features(points.scene_data.X[rows[_sample(len(rows), CLOUD_POINTS)]])[:, :dims]
        nominal = [column for column in points.scene_data.dataset.nominal if column < dims]
    contrasts = relative_contrast(X, metric=metric, p=p, nominal=nominal)
    known = contrasts[np.isfinite(contrasts)]
    occurrences = k_occurrences(X, HUB_NEIGHBORS, metric=metric, p=p, nominal=nominal)
    return Hubness(float(known.mean()) if len(known) else np.nan, occurrences)


def _contrast_chart(found: dict[str, Hubness]) -> Chart:
    contrasts = np.array([own.contrast for own in found.values()])
    texts = [f"{contrast:.3g}" for contrast in contrasts]
    ends = np.clip(np.log10(np.nan_to_num(contrasts) + 1e-9), LOWEST_POWER, HIGHEST_POWER - 0.4)
    rows = np.arange(len(found))
    boxes = np.column_stack([np.full(len(rows), LOWEST_POWER), ends, rows - 0.38, rows + 0.38]).astype(float)
    return Chart(
        name="contrast",
        heading=[Text("Relative contrast: (farthest − nearest) / nearest, on average")],
        x=Axis(LOWEST_POWER, HIGHEST_POWER, ticks=[(power, f"{10.0**power:g}") for power in range(-1, 4)]),
        y=list_axis(list(found)),
        layers=[
            Bars(boxes, rows.tolist(), tips=[f"{name}: {text}" for name, text in zip(found, texts, strict=True)]),
            Labels(np.column_stack([ends, rows]), texts, align="left", offset=(6, 0)),
        ],
        n_rows=len(rows),
        is_still=True,
    )


def _histogram(occurrences: Ints) -> Ints:
    return np.bincount(np.minimum(occurrences, MAX_OCCURRENCES), minlength=MAX_OCCURRENCES + 1)


def _occurrence_chart(title: str, occurrences: Ints, color: int, tallest: float) -> Chart:
    counts = _histogram(occurrences)
    values = np.arange(len(counts))
    boxes = np.column_stack([values - 0.45, values + 0.45, np.zeros(len(counts)), counts]).astype(float)
    tips = [f"{value} times: {count} points" for value, count in enumerate(counts)]
    tips[-1] = f"{MAX_OCCURRENCES} times or more: {counts[-1]} points"
    extremes = f"Never a neighbour: {(occurrences == 0).sum()}. Largest hub: {occurrences.max()}."
    ticks = [(value, str(value)) for value in range(0, MAX_OCCURRENCES, 10)] + [
        (MAX_OCCURRENCES, f"≥ {MAX_OCCURRENCES}")
    ]
    return Chart(
        name=f"occurrences {color}",
        heading=[Text(title), Text(extremes, "small")],
        x=axis_around(values, "times among the 5 nearest", pad=0.6, ticks=ticks),
        y=Axis(0, tallest, "points"),
        layers=[Bars(boxes, [color] * len(counts), tips=tips)],
        is_still=True,
    )


def _figures(found: dict[str, Hubness]) -> dict[str, Figure]:
    figures = []
    for title, (contrast, occurrences) in found.items():
        measure = title.partition(",")[0]
        n_left_out = int((occurrences == 0).sum())
        figures.append(rounded(f"contrast, {measure}", contrast))
        figures.append(Figure(f"never a neighbour, {measure}", f"{n_left_out:,}", n_left_out))
    return {figure.label: figure for figure in figures}


def dimension_slider(scene: Scene) -> Slider:
    max_dims = SceneModels(scene).scene_data.X.shape[1] if scene.show.cloud == "own" else MAX_CLOUD_DIMS
    return Slider("show.dims", "dimension", range(1, max_dims + 1), most=max_dims, ahead=False)


def concentration(context: Context) -> Picture:
    show = context.scene.show
    p = context.scene.settings.p
    is_own = show.cloud == "own"
    points = context.models.full if is_own else show.cloud
    dims = min(show.dims, len(dimension_slider(context.scene).stops))
    found = {
        f"Mass, p = {p:g}": hubness(points, dims, "mass", p),
        "Euclidean": hubness(points, dims, "euclidean", 2),
        "Cosine": hubness(points, dims, "cosine", 2),
    }
    n_points = len(found["Cosine"].occurrences)
    # At least so tall that the axis holds still while the dimension changes.
    tallest = max(0.4 * n_points, *(1.05 * _histogram(own.occurrences).max() for own in found.values()))
    charts = [
        _occurrence_chart(title, own.occurrences, color, tallest) for color, (title, own) in enumerate(found.items())
    ]
    name = context.scene_data.dataset.name if is_own else show.cloud
    caption = f"{n_points:,} points ({name}) in {dims} dimensions"
    return Picture(
        main=[
            words("title", Text(caption, "title")),
            _contrast_chart(found),
            Grid(name="hubs", parts=charts, columns=3),
        ],
        figures=_figures(found),
        names_classes=False,
        caption=caption,
    )


@cached
def _precisions(feature_view: FeatureView, measure: str) -> Floats:
    scene_data = feature_view.scene_data
    rows = _present_rows(feature_view)
    queries = _sample(len(rows), MAX_QUERIES if len(rows) <= MANY_ROWS else MAX_QUERIES // 10)
    X = feature_view.features(scene_data.X[rows])
    nominal = scene_data.dataset.nominal
    return precision_at(X, scene_data.labels[rows], N_RETRIEVED, rows=queries, nominal=nominal, **MEASURES[measure])


@cached
def _retrieved(feature_view: FeatureView, row: int, measure: str) -> Ints:
    scene_data = feature_view.scene_data
    rows = _present_rows(feature_view)
    X = feature_view.features(scene_data.X[rows])
    place = np.searchsorted(rows, [row])
    return rows[nearest_others(X, N_RETRIEVED, rows=place, nominal=scene_data.dataset.nominal, **MEASURES[measure])[0]]


def _tile(context: Context, row: int, wanted: int) -> Cell:
    scene_data = context.scene_data
    label = int(scene_data.labels[row])
    name = scene_data.classes[label]
    text = shortened(name, MAX_LABEL_LENGTH)
    image = image_of(context.models, [row])
    shown = text if label == wanted else f"× {text}"
    return Cell(shown, mark=label, color=label, tint=TINT, image=image, tip=f"row {row}: {name}")


def _retrieval_table(context: Context, row: int, measure: str, number: int) -> Table:
    labels = context.scene_data.labels
    nearest = _retrieved(context.models.full, row, measure)
    precisions = _precisions(context.models.full, measure)
    standard_error = precisions.std(ddof=1) / np.sqrt(len(precisions))
    own = f"P@10 = {(labels[nearest] == labels[row]).mean():.1f}"
    mean = f"mean of {len(precisions):,}: {precisions.mean():.3f} ± {standard_error:.3f}"
    query, *others = (_tile(context, own_row, labels[row]) for own_row in [row, *nearest.tolist()])
    title = [Text(f"{measure}  ·  {own}  ·  {mean}")]
    return Table(name=f"nearest rows {number}", heading=title, rows=[[query, Cell(), *others]], has_tiles=True)


def retrieval(context: Context) -> Picture:
    scene_data = context.scene_data
    rows = _present_rows(context.models.full)
    if len(rows) <= N_RETRIEVED:
        raise InputError("Retrieval needs more than ten rows.")
    place = int(np.searchsorted(rows, context.scene.show.row))  # The next row, if that one was deleted.
    row = int(rows[min(place, len(rows) - 1)])
    name = scene_data.classes[scene_data.labels[row]]
    caption = f"Row {row} (“{name}”) and its ten nearest, in all {scene_data.X.shape[1]} features"
    tables = [_retrieval_table(context, row, measure, number) for number, measure in enumerate(MEASURES)]
    return Picture(main=[words("title", Text(caption, "title")), *tables], caption=caption)
