"""Data: class counts, Fisher scores, and how the best features are distributed in each class."""

import numpy as np

from nnlab.arrays import Ints
from nnlab.errors import InputError
from nnlab.render.layers import Lines
from nnlab.render.parts import Axis, Chart, Grid, Picture, Text
from nnlab.scene.model import OPENING, Recipe
from nnlab.scene.rows import GONE, unedited
from nnlab.scene.sources import as_loaded
from nnlab.views.common.charts import axis_around, bar_chart, fisher_chart, series_key, shortened
from nnlab.views.common.context import Context
from nnlab.views.common.view import View

FEATURES_SHOWN = 6
N_BINS = 24
MAX_CATEGORY_LENGTH = 10


def _distribution(context: Context, rows: Ints, feature: int) -> Chart:
    scene_data = context.scene_data
    name = scene_data.dataset.feature_names[feature]
    values = scene_data.X[rows, feature]
    if categories := scene_data.dataset.categories.get(feature):
        edges = np.arange(len(categories) + 1) - 0.5
        ticks = [(code, shortened(text, MAX_CATEGORY_LENGTH)) for code, text in enumerate(categories)]
        x = axis_around(edges, ticks=ticks)
    else:
        edges = np.histogram_bin_edges(values, N_BINS)
        x = axis_around(edges)
    class_edges = np.arange(len(scene_data.classes) + 1)
    counts, _, _ = np.histogram2d(scene_data.labels[rows], values, [class_edges, edges])

    layers = []
    for number, class_name in enumerate(scene_data.classes):
        outline = np.column_stack([edges.repeat(2), np.pad(counts[number].repeat(2), 1)])
        dash = series_key(class_name, number).sample
        layers.append(Lines(outline, number, width=1.6, dash=dash, fill=0.15, name=class_name))
    y = Axis(0, 1.05 * counts.max(), "rows", is_whole=True)
    return Chart(name=f"feature {feature}", heading=[Text(name)], x=x, y=y, layers=layers, is_still=True)


def picture(context: Context) -> Picture:
    scene_data = context.scene_data
    if not len(scene_data.train):
        raise InputError("There are no points yet.")
    rows = np.flatnonzero(scene_data.roles != GONE)
    counts = np.bincount(scene_data.labels[rows], minlength=len(scene_data.classes)).astype(float)
    scores = unedited(context.scene.data, context.scene.handling).fisher
    best = np.argsort(-scores, kind="stable")[:FEATURES_SHOWN].tolist()
    return Picture(
        main=[
            bar_chart("classes", "Rows in each class", scene_data.classes, counts, range(len(counts)), is_still=True),
            fisher_chart(scene_data.dataset.feature_names, scores, best, is_still=True),
        ],
        aside=[Grid(name="features", parts=[_distribution(context, rows, feature) for feature in best], columns=2)],
        main_share=0.36,
    )


VIEW = View(
    opening=OPENING.with_data(Recipe(name="iris")).updated({"page": "data"}),
    hint=lambda scene: "",
    options=lambda scene: [],  # Its sidebar is for uploads, which only the app knows of.
    rules=lambda scene: [],
    picture=picture,
    as_drawn=as_loaded,
)
