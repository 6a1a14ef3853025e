"""Explanations, scenes, maps and data sets as pictures in a notebook."""

import base64
import html

from nnlab.data.dataset import Dataset
from nnlab.errors import InputError
from nnlab.render.matplotlib.page import render
from nnlab.render.parts import Picture, Size, Text, class_keys
from nnlab.rules.explanation import Explanation
from nnlab.rules.maps import DecisionMap
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import Scene
from nnlab.views.common.explanation import terms_chart
from nnlab.views.common.frame import frame_around
from nnlab.views.common.maps import empty_map, with_layers
from nnlab.views.common.points import point_layers
from nnlab.views.common.standalone import construction_map, place_in_training_data
from nnlab.views.export import PRESETS, export
from nnlab.views.on_axes import picture_of_map

WIDE = (780, 420)
SMALL = (480, 420)
POINTS_SIZE = (410, 330)
SCALE = 1.5
MAX_TABLE_ROWS = 60


def _shown(*parts: str) -> str:
    # The classes keep MathJax from reading a label such as $5-$9 as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _paragraph(text: object) -> str:
    return f"<p>{html.escape(str(text))}</p>"


def _image(png: bytes, size: Size, description: str) -> str:
    return f'<img width="{size[0]}" alt="{description}" src="data:image/png;base64,{base64.b64encode(png).decode()}">'


def _drawn(picture: Picture, size: Size, description: str) -> str:
    return _image(render(picture, size, "png", scale=SCALE), size, description)


def _construction(explanation: Explanation) -> Picture:
    placed = place_in_training_data(explanation)
    title = [Text("The terms of each score")]
    n_features = explanation.rule.n_features_in_
    if n_features > 2:
        title.append(Text(f"Measured in all {n_features} features; two are shown.", "small"))
    aside = [terms_chart(placed, title)]
    legend = class_keys(placed.models.scene_data.classes)
    return Picture(main=[construction_map(placed, "map")], aside=aside, legend=legend)


def explanation_html(explanation: Explanation) -> str:
    frame = explanation.to_frame()
    table = frame.to_html(index=False, na_rep="", float_format="{:.4g}".format, max_rows=MAX_TABLE_ROWS)
    if not explanation.rule.training_.fitted_metric.is_dense:
        return _shown(_paragraph(explanation.reason), table)
    image = _drawn(_construction(explanation), WIDE, "The construction and the terms")
    return _shown(_paragraph(explanation.reason), image, table)


def scene_html(scene: Scene) -> str:
    page = PRESETS["screen"]._replace(scale=SCALE)
    try:
        return _shown(_image(export(scene, "png", page), page.size, "The picture of the scene"))
    except InputError as obstacle:
        return _shown(_paragraph(f"This scene cannot be drawn. {obstacle}"))


def map_html(drawn: DecisionMap) -> str:
    try:
        return _shown(_drawn(picture_of_map(drawn), SMALL, "The class that is predicted at each place"))
    except InputError as obstacle:
        return _shown(_paragraph(f"A map of {len(drawn.y)} × {len(drawn.x)} pixels. {obstacle}"))


def dataset_html(data: Dataset) -> str:
    n_rows, n_features = data.X.shape
    about = f"{data.name}: {n_rows:,} rows, {n_features:,} features and {len(data.coded_labels[1]):,} classes."
    try:
        models = SceneModels(Scene(data=data, handling={"test_share": 0}))
    except InputError as obstacle:
        return _shown(_paragraph(f"{about} {obstacle}"))
    if n_features > 2:
        about += " These two features separate the classes best."
    if models.scene_data.is_sampled:
        about += " A sample is drawn."
    frame = frame_around(models.projection, models.home, POINTS_SIZE)
    points = with_layers(empty_map(frame, "map"), *point_layers(models, frame))
    picture = Picture(main=[points], legend=class_keys(models.scene_data.classes))
    return _shown(_paragraph(about), _drawn(picture, SMALL, "The points"))
