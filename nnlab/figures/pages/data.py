"""Data: class counts, Fisher scores, and how the best features are distributed in each class."""

import numpy as np

from nnlab.errors import InputError
from nnlab.figures import charts
from nnlab.figures.maps import Sheet
from nnlab.figures.model import Box, Lines
from nnlab.scene.model import RuleSpec, Scene
from nnlab.scene.rows import GONE, unedited

FEATURES_SHOWN = 6


def _distribution(sheet: Sheet, box: Box, feature: int) -> None:
    scene_data = sheet.models.scene_data
    rows = np.flatnonzero(scene_data.roles != GONE)
    values, names = scene_data.X[rows, feature], scene_data.dataset.categories.get(feature)
    edges = np.arange(len(names) + 1) - 0.5 if names else np.histogram_bin_edges(values, 24)
    counts = np.histogram2d(scene_data.labels[rows], values, [np.arange(len(scene_data.classes) + 1), edges])[0]
    x = charts.axis(edges[0], edges[-1], box.width - 30)
    if names:
        x = x._replace(
            ticks=[(code, charts.shortened(name, 8)) for code, name in enumerate(names)][:: len(names) // 4 + 1]
        )
    title = charts.shortened(scene_data.dataset.feature_names[feature], int(box.width / 7.5))
    panel = charts.chart(sheet.figure, box, title, x, charts.axis(0, counts.max() * 1.05, box.height, whole=True))
    for c, own in enumerate(counts):
        panel.layers.append(
            Lines(np.c_[edges.repeat(2), np.r_[0, own.repeat(2), 0]], c, 1.6, charts.series_style(c)[1], fill=0.15)
        )


def rules_shown(scene: Scene) -> list[RuleSpec]:
    return []


def draw(sheet: Sheet) -> None:
    figure, scene_data = sheet.figure, sheet.models.scene_data
    figure.tools, figure.height = "", 460
    if not len(scene_data.train):
        raise InputError("There are no points yet.")
    left, right = figure.box.cut_left(0.36 * figure.width, gap=16)
    top, bottom = left.cut_top(min(60 + 22 * len(scene_data.classes), 200), gap=8)
    counts = np.bincount(scene_data.labels[scene_data.roles != GONE], minlength=len(scene_data.classes))
    charts.bar_chart(figure, top, "Rows in each class", scene_data.classes, counts.astype(float), range(len(counts)))
    scores = unedited(sheet.scene.data, sheet.scene.handling).fisher
    best = np.argsort(-scores, kind="stable")[:FEATURES_SHOWN].tolist()
    charts.fisher_chart(figure, bottom, scene_data.dataset.feature_names, scores, best)
    for feature, box in zip(best, right.grid(max(len(best), 3), 2), strict=False):
        _distribution(sheet, box, feature)
