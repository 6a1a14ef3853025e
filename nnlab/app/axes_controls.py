"""The controls that choose two axes for data with more features, and move a slice through the others."""

from functools import partial

import numpy as np
import streamlit as st

from nnlab.app.markdown import literal
from nnlab.app.options import show_option, show_options
from nnlab.app.visit import Visit
from nnlab.app.widgets import choices, controlled, folded
from nnlab.errors import InputError
from nnlab.render.glossary import TERMS
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import NEW_AXES, Scene
from nnlab.views.common.options import Button, FeatureAxes, Menu, Number, Switch, also_setting

MAX_HIDDEN_SLIDERS = 12
SLIDER_STEPS = 200
ABOUT_MODES = f"Refitted: {TERMS['refitted'].meaning} A slice: {TERMS['slice'].meaning}"


def _through_picked_point(scene: Scene) -> Scene:
    if scene.query is None or scene.query.row is None:
        raise InputError("Click a held-out point first.")
    return scene.updated({"view.anchor": scene.query.row, "view.hidden": ()})


def _hidden_feature_control(visit: Visit, models: SceneModels, feature: int) -> None:
    def move(value: float) -> None:
        hidden = dict(visit.scene.view.hidden) | {feature: value}
        visit.change({"view.hidden": tuple(hidden.items())})

    data = models.scene_data.dataset
    label = literal(data.feature_names[feature])
    key = f"hidden {feature}"
    value = float(models.anchor[feature])
    if categories := data.categories.get(feature):
        controlled(st.selectbox, label, key, max(int(value), 0), move, **choices(dict(enumerate(categories))))
        return
    column = models.scene_data.X[:, feature]
    low = min(float(column.min()), value)
    high = max(float(column.max()), value)
    if low < high:
        step = (high - low) / SLIDER_STEPS
        controlled(st.slider, label, key, value, move, min_value=low, max_value=high, step=step, format="%.4g")


def _slice_controls(visit: Visit, models: SceneModels) -> None:
    scene_data = models.scene_data
    through_row = Number(
        "Through row",
        "view.anchor",
        low=0,
        high=max(len(scene_data.X) - 1, 1),
        step=1,
        placeholder="the mean",
        change=also_setting("view.anchor", {"view.hidden": ()}),
    )
    show_options([through_row, Button("Through the picked point", _through_picked_point)], visit)

    best_first = np.argsort(-scene_data.fisher, kind="stable").tolist()
    hidden = [feature for feature in best_first if feature not in models.projection.columns]
    if len(hidden) > MAX_HIDDEN_SLIDERS:
        names = {feature: scene_data.dataset.feature_names[feature] for feature in hidden}
        hidden = st.multiselect("Hidden features to move", default=hidden[:4], **choices(names))
    for feature in hidden:
        _hidden_feature_control(visit, models, feature)


def _pair_controls(visit: Visit, models: SceneModels) -> None:
    columns = models.projection.columns

    def put(axis: int, feature: int) -> None:
        pair = list(columns)
        if feature in pair:
            pair.reverse()
        pair[axis] = feature
        visit.change({"view.pair": pair, **NEW_AXES})

    names = dict(enumerate(models.scene_data.dataset.feature_names))
    for axis, label in enumerate(("Across", "Up")):
        controlled(st.selectbox, label, f"axis {axis}", columns[axis], partial(put, axis), **choices(names))


@show_option.register
def feature_axes(option: FeatureAxes, visit: Visit) -> None:
    models = SceneModels(visit.scene)
    view = visit.scene.view
    with st.container():  # Always there, so that what follows keeps its place.
        box = folded(option.label) if models.hides_features else None
    if box is None or not box.open:
        return
    kinds = {"fisher": "Best Fisher pair", "pair": "A pair of your choice", "pca": "Principal components"}
    if option.offers_matrix or view.kind == "matrix":
        kinds["matrix"] = "Matrix of pairs"
    with box:
        show_option(Menu("Axes", "view.kind", kinds, change=also_setting("view.kind", NEW_AXES)), visit)
        if view.kind == "pair":
            _pair_controls(visit, models)
        if not option.offers_slice:
            return
        modes = {"refit": "Refitted", "slice": "A slice"}
        show_option(Switch("The rule drawn", "view.mode", modes, help=ABOUT_MODES), visit)
        if view.mode == "slice":
            _slice_controls(visit, models)
