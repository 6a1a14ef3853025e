"""The data set that a recipe stands for, what is known about it, and what has been done to it."""

import numpy as np

from nnlab.data.builtin import disturb, make_dataset
from nnlab.data.catalogue import DATASETS
from nnlab.data.dataset import Dataset
from nnlab.limits import MAX_VOTERS, refuse_above, refuse_large_table
from nnlab.scene.cache import cached
from nnlab.scene.model import CANVAS_FEATURES, Edits, Recipe, Scene
from nnlab.scene.packing import pack, unpack


def recipe_of(data: Dataset) -> Recipe:
    """A recipe that holds this table, which must be within the app's limits."""
    return Recipe(name="table", table=pack(data, checked=True))


def check_size(scene: Scene) -> None:
    """Refuses what is past the app's limits whatever the page, before any data is generated."""
    refuse_large_table(*scene.data.shape)
    own_ks = [scene.rule_spec(rule).settings.get("n_neighbors", 0) for rule in scene.compared]
    refuse_above(MAX_VOTERS, max(scene.settings.n_neighbors, *own_ks), "neighbours")


def check_width(data: Dataset) -> None:
    """Refuses data that is past the app's limits once it is one-hot, as most rules take it."""
    n_extra_columns = sum(len(names) - 1 for names in data.categories.values())
    n_rows, n_features = data.X.shape
    refuse_large_table(n_rows, n_features + n_extra_columns, how_counted=", counting each category as a column")


@cached
def dataset(recipe: Recipe) -> Dataset:
    if recipe.name == "canvas":
        return _empty_canvas()
    disturbances = recipe.disturbances
    if recipe.table:
        data = unpack(recipe.table)
        if any(disturbances.values()):
            return disturb(data, seed=recipe.seed, **disturbances)
        return data
    return make_dataset(
        recipe.name,
        recipe.n_per_class,
        seed=recipe.seed,
        imbalance=recipe.imbalance,
        **disturbances,
        **recipe.own_options,
    )


def _empty_canvas() -> Dataset:
    return Dataset(
        X=np.empty((0, len(CANVAS_FEATURES))),
        y=np.empty(0, object),
        feature_names=list(CANVAS_FEATURES),
        name="Canvas",
        scale="none",
    )


def image_shape(recipe: Recipe) -> tuple[int, int] | None:
    """Height and width, if each row of the data set is a picture."""
    entry = DATASETS.get(recipe.name)
    return entry.image_shape if entry else None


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
    """The scene without those changes. A canvas is nothing but its hand-made points, so it keeps them."""
    if not changes_to_data(scene):
        return scene
    edits = scene.edits if scene.data.name == "canvas" else Edits()
    return scene.updated({"data": scene.data.undisturbed, "edits": edits})
