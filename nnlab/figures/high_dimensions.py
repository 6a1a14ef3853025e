"""The Mass paper's studies in many dimensions: concentration and hubness, and retrieval."""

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
from nnlab.figures import charts
from nnlab.figures.maps import Sheet
from nnlab.figures.model import Axis, Bars, Labels, Markers, Note, Panel, Shade, Slider, Text
from nnlab.scene.cache import cached
from nnlab.scene.fitting import FeatureView
from nnlab.scene.rows import GONE

CLOUD_POINTS = 1000
MAX_OCCURRENCES = 30  # The histogram's last bar holds all from here on.


def _rows(feature_view: FeatureView) -> Ints:
    return np.flatnonzero(feature_view.scene_data.roles != GONE)


def _sample(count: int, most: int) -> Ints:
    return np.sort(np.random.RandomState(0).permutation(count)[:most])


@cached
def hubness(source: FeatureView | str, dims: int, metric: str, p: float) -> tuple[float, Ints]:
    """The mean relative contrast and each point's O₅, in the first ``dims`` features."""
    if isinstance(source, str):
        X, nominal = random_cloud(source, dims, CLOUD_POINTS), []
    else:
        if len(rows := _rows(source)) <= 5:
            raise InputError("Five nearest neighbours need at least six points.")
        X = source.features(source.scene_data.X[rows[_sample(len(rows), CLOUD_POINTS)]])[:, :dims]
        nominal = [column for column in source.scene_data.dataset.nominal if column < dims]
    contrasts = relative_contrast(X, metric=metric, p=p, nominal=nominal)
    known = contrasts[np.isfinite(contrasts)]
    return float(known.mean()) if len(known) else np.nan, k_occurrences(X, 5, metric=metric, p=p, nominal=nominal)


def concentration(sheet: Sheet) -> None:
    show, figure, p = sheet.scene.show, sheet.figure, sheet.scene.settings.p
    is_own = show.cloud == "own"
    most = sheet.models.scene_data.X.shape[1] if is_own else 200
    dims, name = min(show.dims, most), sheet.models.scene_data.dataset.name if is_own else show.cloud
    measures = {f"Mass, p = {p:g}": ("mass", p), "Euclidean": ("euclidean", 2), "Cosine": ("cosine", 2)}
    found = [hubness(sheet.models.full if is_own else show.cloud, dims, *measure) for measure in measures.values()]
    figure.slider = Slider("show.dims", "dimension", range(1, most + 1), most, ahead=False)
    figure.legend, figure.caption = [], f"{len(found[0][1]):,} points ({name}) in {dims} dimensions"
    top, bottom = charts.write(figure, figure.box, [Text(figure.caption, "title")]).cut_top(128, gap=8)
    contrasts = np.array([contrast for contrast, _ in found])
    x = Axis(-1.5, 3.5, [(power, f"{10.0**power:g}") for power in range(-1, 4)])
    panel = charts.chart(
        figure, top, "Relative contrast: (farthest − nearest) / nearest, on average", x, charts.listed(list(measures))
    )
    ends, rows = np.clip(np.log10(np.nan_to_num(contrasts) + 1e-9), -1.5, 3.1), np.arange(3)
    panel.layers += [
        Bars(np.c_[np.full(3, -1.5), ends, rows - 0.38, rows + 0.38], rows.tolist()),
        Labels(np.c_[ends, rows], [f"{contrast:.3g}" for contrast in contrasts], align="left", offset=(6, 0)),
    ]
    histograms = [
        np.bincount(np.minimum(counts, MAX_OCCURRENCES), minlength=MAX_OCCURRENCES + 1) for _, counts in found
    ]
    bins, tallest = np.arange(MAX_OCCURRENCES + 1), max(0.4 * len(found[0][1]), 1.05 * np.max(histograms))
    for color, (title, (_, counts), box) in enumerate(zip(measures, found, bottom.grid(3, 3), strict=True)):
        lines = [Text(title), Text(f"Never a neighbour: {(counts == 0).sum()}. Largest hub: {counts.max()}.", "small")]
        x = charts.axis(
            -0.6, MAX_OCCURRENCES + 0.6, box.width, f"O₅: times among the 5 nearest ({MAX_OCCURRENCES} or more last)"
        )
        panel = charts.chart(figure, charts.write(figure, box, lines), "", x, charts.axis(0, tallest, box.height))
        tips = [f"O₅ = {value}: {count} points" for value, count in enumerate(histograms[color])]
        panel.layers.append(
            Bars(np.c_[bins - 0.45, bins + 0.45, 0 * bins, histograms[color]], [color] * len(bins), tips=tips)
        )


@cached
def _precision(feature_view: FeatureView, measure: str) -> Floats:
    rows, scene_data = _rows(feature_view), feature_view.scene_data
    queries = _sample(len(rows), 2000 if len(rows) <= 20_000 else 200)
    X = feature_view.features(scene_data.X[rows])
    return precision_at(
        X, scene_data.labels[rows], 10, rows=queries, nominal=scene_data.dataset.nominal, **MEASURES[measure]
    )


@cached
def _retrieved(feature_view: FeatureView, place: int, measure: str) -> Ints:
    """The row at this place, and then its ten nearest."""
    rows, scene_data = _rows(feature_view), feature_view.scene_data
    nearest = nearest_others(
        feature_view.features(scene_data.X[rows]),
        10,
        rows=[place],
        nominal=scene_data.dataset.nominal,
        **MEASURES[measure],
    )
    return rows[np.r_[place, nearest[0]]]


def retrieval(sheet: Sheet) -> None:
    figure, feature_view, scene_data = sheet.figure, sheet.models.full, sheet.models.scene_data
    rows = _rows(feature_view)
    if len(rows) <= 10:
        raise InputError("Retrieval needs more than ten rows.")
    place = min(int(np.searchsorted(rows, sheet.scene.show.row)), len(rows) - 1)
    own, is_digits = scene_data.labels[rows[place]], sheet.scene.data.name == "digits"
    figure.caption = (
        f"Row {rows[place]} (“{scene_data.classes[own]}”) and its ten nearest, in all {scene_data.X.shape[1]} features"
    )
    room = charts.write(figure, figure.box, [Text(figure.caption, "title")]).inset(top=4)
    for name, box in zip(MEASURES, room.grid(len(MEASURES), 1, gap=4), strict=True):
        found = _retrieved(feature_view, place, name)
        labels, precision = scene_data.labels[found], _precision(feature_view, name)
        mean = (
            f"mean of {len(precision):,}: {precision.mean():.3f} ± "
            f"{precision.std(ddof=1) / np.sqrt(len(precision)):.3f}"
        )
        words, tiles = box.cut_left(min(190, box.width * 0.3))
        figure.notes.append(
            Note(words, [Text(name, "title"), Text(f"P@10 = {(labels[1:] == own).mean():.1f}"), Text(mean, "small")])
        )
        side = min(tiles.width / 11.5, tiles.height / 1.3)
        panel = Panel(tiles._replace(width=11.5 * side, height=1.3 * side), Axis(0, 11.5), Axis(-0.3, 1), kind="bare")
        lefts = np.r_[0, np.arange(10) + 1.5]
        frames = np.c_[lefts + 0.03, lefts + 0.97, np.full(11, 0.03), np.full(11, 0.97)]
        tips = [f"row {row}: {scene_data.classes[label]}" for row, label in zip(found, labels, strict=True)]
        panel.layers.append(Bars(frames, labels.tolist(), 0.22, tips))
        if is_digits:
            images = np.clip(scene_data.X[found, :64] * 16, 0, 255).astype(np.uint8).reshape(-1, 8, 8)[:, ::-1]
            panel.layers += [Shade(image, tuple(frame), "ink") for image, frame in zip(images, frames, strict=True)]
        else:
            panel.layers.append(Markers(np.c_[lefts + 0.5, np.full(11, 0.5)], labels, side / 5))
        texts = [
            ("" if label == own else "× ") + charts.shortened(scene_data.classes[label], int(side / 7.5))
            for label in labels
        ]
        panel.layers.append(Labels(np.c_[lefts + 0.5, np.full(11, -0.13)], texts, size=12))
        figure.panels.append(panel)
