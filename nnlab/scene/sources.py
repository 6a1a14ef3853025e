"""The data set that a recipe stands for, and a table packed into a recipe."""

import zlib
from typing import Any

import numpy as np

from nnlab.arrays import Floats
from nnlab.data.builtin import class_sizes, disturb, make_dataset
from nnlab.data.catalogue import DATASETS
from nnlab.data.dataset import Dataset
from nnlab.data.gaussians import Gaussians, gaussians
from nnlab.errors import InputError
from nnlab.limits import MAX_CELLS, MAX_COLUMNS, refuse_above
from nnlab.scene.cache import cached
from nnlab.scene.model import Edits, Recipe, Scene, StoredTable, UnlimitedRecipe


def recipe_of(data: Dataset, checked: bool = True) -> Recipe:
    """Unless ``checked``, the app's limits do not apply, and the recipe is for drawing only."""
    labels, classes = data.coded_labels
    rows = np.column_stack([data.X, labels])
    if len(data.queries):
        rows = np.vstack([rows, np.column_stack([data.queries, np.full(len(data.queries), -1)])])
    table = (StoredTable if checked else StoredTable.model_construct)(
        name=data.name,
        label_name=data.label_name,
        feature_names=tuple(data.feature_names),
        categories=tuple(data.categories.items()),
        classes=classes,
        notes=tuple(data.notes),
        n_rows=len(rows),
        values=zlib.compress(rows.astype("<f8").tobytes(), 1),
    )
    return (Recipe if checked else UnlimitedRecipe)(name="table", table=table)


def _unpacked(table: StoredTable) -> Dataset:
    shape, categories = (table.n_rows, len(table.feature_names) + 1), dict(table.categories)
    try:
        unpacker = zlib.decompressobj()
        rows = np.frombuffer(unpacker.decompress(table.values, 8 * shape[0] * shape[1] + 1), "<f8").reshape(shape)
        X, labels = rows[:, :-1], rows[:, -1]
        coded = [(X[~np.isnan(X[:, column]), column], 0, len(names)) for column, names in categories.items()]
        is_whole = unpacker.eof and all(
            np.isin(codes, np.arange(first, stop)).all()
            for codes, first, stop in [*coded, (labels, -1, len(table.classes))]
        )
    except (ValueError, IndexError, zlib.error):
        is_whole = False
    if not is_whole or np.isinf(X).any() or len(set(table.feature_names)) < len(table.feature_names):
        raise InputError("The table in this scene is damaged: its values do not match its description.")
    known = labels >= 0
    y = np.array(table.classes, dtype=object)[labels[known].astype(int)]
    return Dataset(
        X[known], y, list(table.feature_names), table.name, table.label_name, categories, X[~known], list(table.notes)
    )


def check_width(data: Dataset) -> None:
    """Most rules take each category as a column of its own."""
    width = data.X.shape[1] + sum(len(names) - 1 for names in data.categories.values())
    refuse_above(MAX_COLUMNS, width, "columns, counting each category as one")
    refuse_above(MAX_CELLS, width * len(data.X), "cells, counting each category as a column")


@cached
def dataset(recipe: Recipe) -> Dataset:
    harms: dict[str, Any] = {
        "label_noise": recipe.label_noise,
        "outliers": recipe.outliers,
        "noise_features": recipe.noise_features,
    }
    if recipe.table:
        data = _unpacked(recipe.table)
        return disturb(data, seed=recipe.seed, **harms) if any(harms.values()) else data
    if recipe.name == "canvas":
        return Dataset(np.empty((0, 2)), np.empty(0, object), ["x1", "x2"], "Canvas", scale="none")
    options = {key: getattr(recipe, key) for key in DATASETS[recipe.name].options}
    return make_dataset(
        recipe.name, recipe.n_per_class, seed=recipe.seed, imbalance=recipe.imbalance, **harms, **options
    )


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def changes_to_data(scene: Scene) -> list[str]:
    """In words, what has been done to the data set since it was loaded or generated."""
    recipe = scene.data
    changes = []
    if recipe.label_noise:
        changes.append(f"{100 * recipe.label_noise:g}% label noise")
    if recipe.outliers:
        changes.append(f"{100 * recipe.outliers:g}% outliers")
    if recipe.noise_features:
        changes.append(_counted(recipe.noise_features, "noise feature"))
    if scene.edits.points and recipe.name != "canvas":
        changes.append(f"{_counted(len(scene.edits.points), 'point')} by hand")
    return changes


def as_loaded(scene: Scene) -> Scene:
    """The scene without those changes. A painting is its hand-made points, so it keeps them."""
    if not changes_to_data(scene):
        return scene
    edits = scene.edits if scene.data.name == "canvas" else Edits()
    return scene.updated({"data.label_noise": 0, "data.outliers": 0, "data.noise_features": 0, "edits": edits})


def densities(recipe: Recipe) -> tuple[Gaussians, Floats] | None:
    """The classes that the data was drawn from, and their priors, if it is one of the Gaussian sets."""
    if recipe.name not in DATASETS or "dims" not in DATASETS[recipe.name].options:
        return None
    model = gaussians(recipe.name, recipe.dims or 8, 1 if recipe.delta is None else recipe.delta)
    sizes = class_sizes(np.full(len(model.means), recipe.n_per_class), recipe.imbalance)
    return model, sizes / sizes.sum()


def image_shape(recipe: Recipe) -> tuple[int, int] | None:
    """Rows and columns, if each row of the data set is a picture."""
    return (8, 8) if recipe.name == "digits" else None
