"""The sidebar's controls for the data, and for how its features are viewed."""

from functools import partial
from typing import Any

import streamlit as st

from nnlab.app.page import literal
from nnlab.app.table_controls import upload_box
from nnlab.app.visit import Visit
from nnlab.app.widgets import bound, choose, folded, guarded, showing, switch
from nnlab.data.catalogue import DATASETS
from nnlab.errors import InputError
from nnlab.limits import MAX_ROWS
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import Edits, Recipe
from nnlab.scene.sources import dataset

NEW_VIEW: dict[str, Any] = {"window": None, "query": None}
NEW_POINTS = NEW_VIEW | {"edits": Edits(), "view.anchor": None, "view.hidden": ()}
SCALES = {None: "As suits the data", "none": "None", "minmax": "Min-max", "standard": "Standard scores"}
_OWN_OPTIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "noise": ("Noise", {"min_value": 0.0, "max_value": 2.0, "step": 0.01}),
    "n_classes": ("Classes", {"min_value": 2, "max_value": 26}),
    "turns": ("Turns", {"min_value": 0.5, "max_value": 6.0, "step": 0.25}),
    "arms": ("Arms", {"min_value": 2, "max_value": 8}),
    "delta": ("Δ between the means", {"min_value": 0.0, "max_value": 6.0, "step": 0.25}),
}
MAX_HIDDEN_SLIDERS = 12


def _generator_options(recipe: Recipe) -> None:
    if builtin := DATASETS.get(recipe.name):
        size = {"min_value": 1, "max_value": MAX_ROWS // 2, "step": 10, "placeholder": "all", "value": None}
        bound(st.number_input, "Points in a class", "data.n_per_class", NEW_POINTS, **size)
        for name in filter(builtin.options.__contains__, _OWN_OPTIONS):
            bound(st.slider, _OWN_OPTIONS[name][0], f"data.{name}", NEW_POINTS, **_OWN_OPTIONS[name][1])
        if "dims" in builtin.options:
            switch("Features", "data.dims", {2: "2-D", 8: "8-D"}, NEW_POINTS)
        bound(st.slider, "Imbalance", "data.imbalance", NEW_POINTS, min_value=1.0, max_value=20.0, step=0.5)
    if recipe.name != "canvas":
        share: dict[str, Any] = {"min_value": 0.0, "max_value": 0.5, "step": 0.01, "format": "percent"}
        bound(st.slider, "Label noise", "data.label_noise", **share)
        bound(st.slider, "Outliers", "data.outliers", **share)
        bound(st.slider, "Noise features", "data.noise_features", NEW_POINTS, min_value=0, max_value=50)
        bound(
            st.slider,
            "Held out for testing",
            "handling.test_share",
            min_value=0.0,
            max_value=0.9,
            step=0.05,
            format="percent",
        )
        bound(st.number_input, "Seed", "data.seed", min_value=0, max_value=2**32 - 1)


def missing_control(visit: Visit) -> None:
    if count := SceneModels(visit.scene).scene_data.n_incomplete:
        names = {"fill": "Fill with the mean", "drop": "Drop"}
        switch(f"Rows with missing values: {count:,}", "handling.missing", names, NEW_VIEW)


def scale_control() -> None:
    choose(
        "Scaling",
        "handling.scale",
        SCALES,
        NEW_VIEW,
        placeholder=SCALES[None],
        help="Tables are scaled min-max, generated data not at all.",
    )


def data_controls(visit: Visit) -> None:
    recipe = visit.scene.data
    names = {name: builtin.title for name, builtin in DATASETS.items()} | {"canvas": "Empty canvas"}
    own = visit.own_table
    if own and own.table:
        names = {"table": f"Your table: {own.table.name}"} | names

    def load(name: str) -> None:
        visit.use_data(own if own and name == "table" else Recipe(name=name))

    showing(st.selectbox, "Data", "data.name", recipe.name, load, options=list(names), format_func=names.get)
    if (box := folded("Data options and upload")).open:
        with box:
            upload_box(visit)
            _generator_options(recipe)
            scale_control()
    with st.container():
        missing_control(visit)
        if recipe.table:
            data = dataset(recipe)
            st.caption(f"{len(data.X):,} rows, label {literal(data.label_name)}. The Data page says how it was read.")
        if visit.scene.handling.unseen:
            release = guarded(lambda: visit.change({"handling.unseen": None}))
            st.button(f"Train on “{literal(visit.scene.handling.unseen)}” too", on_click=release)


def _hidden_sliders(visit: Visit, models: SceneModels) -> None:
    scene_data = models.scene_data

    def move(feature: int, value: float) -> None:
        visit.change({"view.hidden": tuple((dict(visit.scene.view.hidden) | {feature: value}).items())})

    def through_picked() -> None:
        if not (query := visit.scene.query) or query.row is None:
            raise InputError("Click a held-out (hollow) point first.")
        visit.change({"view.anchor": query.row, "view.hidden": ()})

    rows = {"min_value": 0, "max_value": max(len(scene_data.X) - 1, 1), "value": None, "placeholder": "the mean"}
    bound(st.number_input, "Through row", "view.anchor", {"view.hidden": ()}, **rows)
    st.button("Through the picked point", on_click=guarded(through_picked))
    hidden = [f for f in (-scene_data.fisher).argsort(kind="stable").tolist() if f not in models.projection.columns]
    names = scene_data.dataset.feature_names
    if len(hidden) > MAX_HIDDEN_SLIDERS:
        hidden = st.multiselect("Hidden features to move", hidden, hidden[:4], format_func=names.__getitem__)
    for feature in hidden:
        value, key, change = (
            float(models.anchor[feature]),
            f"hidden {feature}",
            partial(move, feature),
        )
        low, high = min(float(scene_data.X[:, feature].min()), value), max(float(scene_data.X[:, feature].max()), value)
        if categories := scene_data.dataset.categories.get(feature):
            options = {"options": range(len(categories)), "format_func": categories.__getitem__}
            showing(st.selectbox, literal(names[feature]), key, max(int(value), 0), change, **options)
        elif low < high:
            showing(
                st.slider,
                literal(names[feature]),
                key,
                value,
                change,
                min_value=low,
                max_value=high,
                step=(high - low) / 200,
                format="%.4g",
            )


def view_controls(visit: Visit, matrix: bool = False) -> None:
    models, view = SceneModels(visit.scene), visit.scene.view
    with st.container():
        if not models.hides_features or not (box := folded("View of the features")).open:
            return
    with box:
        kinds = {"fisher": "Best Fisher pair", "pair": "A pair of your choice", "pca": "Principal components"}
        choose(
            "Axes",
            "view.kind",
            kinds | ({"matrix": "Matrix of pairs"} if matrix or view.kind == "matrix" else {}),
            NEW_VIEW,
        )
        names = models.scene_data.dataset.feature_names

        def put(axis: int, feature: int) -> None:
            pair = list(models.projection.columns)
            pair = pair[::-1] if pair[1 - axis] == feature else [feature if n == axis else pair[n] for n in (0, 1)]
            visit.change({"view.pair": pair, **NEW_VIEW})

        for axis, label in enumerate(("Across", "Up") if view.kind == "pair" else ()):
            options = {"options": range(len(names)), "format_func": names.__getitem__}
            showing(
                st.selectbox,
                label,
                f"axis {axis}",
                models.projection.columns[axis],
                partial(put, axis),
                **options,
            )
        if switch("The rule drawn", "view.mode", {"refit": "Refitted", "slice": "A slice"}) == "slice":
            _hidden_sliders(visit, models)
