"""Small scenes that the tests in this package share."""

import numpy as np

from nnlab.data.dataset import Dataset
from nnlab.scene.model import Recipe, Scene
from nnlab.scene.sources import recipe_of

BLOBS = Scene(data=Recipe(name="blobs", n_per_class=20), rule="knn")
WINE = Scene(data=Recipe(name="wine"), rule="knn")
CANVAS = Scene(data=Recipe(name="canvas"), rule="knn")
COLOURS = ("blue", "green", "red")


def table_scene(columns, categories=None, **fields):
    """The first half of the rows has class a, and the second b."""
    X = np.column_stack(list(columns.values())).astype(float)
    y = np.where(np.arange(len(X)) < len(X) / 2, "a", "b")
    data = Dataset(X, y, feature_names=list(columns), categories=categories or {})
    return Scene(data=recipe_of(data), rule="knn", **fields)


def colour_scene(**fields):
    """A nominal feature and a numeric one."""
    return table_scene({"colour": np.arange(30) % 3, "size": np.arange(30)}, categories={0: COLOURS}, **fields)


def gappy_scene(**fields):
    """Rows 2 and 11 lack their first feature."""
    first = np.arange(20.0)
    first[[2, 11]] = np.nan
    return table_scene({"first": first, "second": np.arange(20) % 7}, **fields)
