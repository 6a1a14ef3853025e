"""The sidebar's controls for the data, which all views share."""

from collections.abc import Iterator
from typing import Any

import streamlit as st

from nnlab.app.markdown import literal
from nnlab.app.options import show_option, show_options
from nnlab.app.table_controls import upload_box
from nnlab.app.visit import Visit
from nnlab.app.widgets import choices, controlled, folded
from nnlab.data.catalogue import DATA_OPTIONS, DATASETS
from nnlab.limits import MAX_ROWS, MAX_SEED
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import NEW_AXES, Edits, Recipe, Scene
from nnlab.scene.sources import dataset
from nnlab.views.common.options import Button, Menu, Number, Option, Range, Switch, also_setting

# What other points make meaningless.
NEW_POINTS = NEW_AXES | {"edits": Edits(), "view.anchor": None, "view.hidden": ()}

SCALES = {None: "As suits the data", "none": "None", "minmax": "Min-max", "standard": "Standard scores"}
SCALING = Menu(
    "Scaling",
    "handling.scale",
    SCALES,
    change=also_setting("handling.scale", NEW_AXES),
    help="Tables are scaled min-max, generated data not at all.",
)


def _new_points(path: str) -> dict[str, Any]:
    return {"path": path, "change": also_setting(path, NEW_POINTS)}


def _generator_options(recipe: Recipe) -> Iterator[Option]:
    size = _new_points("data.n_per_class")
    yield Number("Points in a class", **size, low=1, high=MAX_ROWS // 2, step=10, placeholder="all")
    for name in DATASETS[recipe.name].options:
        option = DATA_OPTIONS[name]
        setting = _new_points(f"data.{name}")
        if option.choices:
            yield Switch(option.label, **setting, names=option.choices)
        else:
            yield Range(option.label, **setting, low=option.low, high=option.high, step=option.step)
    yield Range("Imbalance", **_new_points("data.imbalance"), low=1.0, high=20.0, step=0.5)


def _data_options(recipe: Recipe) -> Iterator[Option]:
    if recipe.name in DATASETS:
        yield from _generator_options(recipe)
    if recipe.name != "canvas":
        yield Range("Label noise", "data.label_noise", low=0.0, high=0.5, step=0.01, is_percent=True)
        yield Range("Outliers", "data.outliers", low=0.0, high=0.5, step=0.01, is_percent=True)
        yield Range("Noise features", **_new_points("data.noise_features"), low=0, high=50, step=1)
        yield Range("Held out for testing", "handling.test_share", low=0.0, high=0.9, step=0.05, is_percent=True)
        yield Number("Seed", "data.seed", low=0, high=MAX_SEED, step=1)
    yield SCALING


def missing_value_options(scene: Scene) -> list[Option]:
    count = SceneModels(scene).scene_data.n_incomplete
    if not count:
        return []
    names = {"fill": "Fill with the mean", "drop": "Drop"}
    change = also_setting("handling.missing", NEW_AXES)
    return [Switch(f"Rows with missing values: {count:,}", "handling.missing", names, change=change)]


def _data_menu(visit: Visit) -> None:
    names = {name: entry.title for name, entry in DATASETS.items()} | {"canvas": "Empty canvas"}
    own = visit.own_table
    if own and own.table:
        names = {"table": f"Your table: {own.table.name}"} | names

    def load(name: str) -> None:
        visit.use_data(own if own and name == "table" else Recipe(name=name))

    controlled(st.selectbox, "Data", "data.name", visit.scene.data.name, load, **choices(names))


def data_controls(visit: Visit) -> None:
    scene = visit.scene
    _data_menu(visit)
    box = folded("Data options and upload")
    if box.open:
        with box:
            upload_box(visit)
            show_options(_data_options(scene.data), visit)
    with st.container():  # Always there, so that what follows keeps its place.
        show_options(missing_value_options(scene), visit)
        if scene.data.table:
            data = dataset(scene.data)
            st.caption(f"{len(data.X):,} rows, label {literal(data.label_name)}. “Your data” says how it was read.")
        if scene.handling.unseen:
            label = f"Train on “{literal(scene.handling.unseen)}” too"
            show_option(Button(label, lambda own: own.updated({"handling.unseen": None})), visit)
