"""Boundaries to compare a rule with: simpler rules, and the Bayes rule where the densities are known."""

from typing import NamedTuple

import numpy as np

from nnlab.arrays import Floats
from nnlab.data.builtin import class_sizes
from nnlab.data.gaussians import Gaussians, gaussians
from nnlab.data.names import BUILTINS
from nnlab.figures.contours import boundaries
from nnlab.figures.model import Codes, Color, Lines
from nnlab.lab.bench import Bench
from nnlab.lab.cache import remembered
from nnlab.lab.progressive import TIED, essentials, grid_places, pixel_centres, regions
from nnlab.lab.projection import Window
from nnlab.rules.maps import map_on
from nnlab.rules.votes import KNNClassifier
from nnlab.scene import Choice, Recipe, Scene

Shape = tuple[int, int]


class Reference(NamedTuple):
    name: str
    color: Color
    dash: str
    rule: str = ""


REFERENCES = {
    "1nn": Reference("1-NN", "red", "dash", "knn:k=1"),
    "knn": Reference("KNN", "red", "long", "knn"),
    "ann": Reference("ANN", "blue", "dot", "ann"),
    "hc": Reference("HC", "magenta", "dashdot", "hc:g=2:log_distances=false"),
    "centroid": Reference("Nearest centroid", "red", "dashdots"),
    "bayes": Reference("Bayes", "black", "long"),
}


def densities(recipe: Recipe) -> tuple[Gaussians, Floats] | None:
    """The classes that the data was drawn from, and their priors, if it is one of the Gaussian sets."""
    if recipe.name not in BUILTINS or "dims" not in BUILTINS[recipe.name].options:
        return None
    model = gaussians(recipe.name, recipe.dims or 8, 1 if recipe.delta is None else recipe.delta)
    sizes = class_sizes(np.full(len(model.means), recipe.n_per_class), recipe.imbalance)
    return model, sizes / sizes.sum()


@remembered
def bayes_error(recipe: Recipe, columns: tuple[int, ...] | None) -> float:
    known = densities(recipe)
    assert known is not None
    model, priors = known
    own = [column for column in columns or range(len(model.features)) if column < len(model.features)]
    return model.only(own).bayes_error(priors)


@remembered
def _known_regions(scene: Scene, name: str, window: Window, shape: Shape) -> Codes | None:
    bench, (x, y) = Bench(scene), pixel_centres(window, shape)
    world, axes = bench.world, bench.projection
    if name == "centroid":
        X, labels = bench.shown.features(world.X[world.train]), world.labels[world.train]
        classes = np.unique(labels)
        rule = KNNClassifier(1).fit([X[labels == c].mean(axis=0) for c in classes], classes)
        return classes[map_on(rule, axes.spots(x, 0), axes.spots(y, 1), bench.plane).winner].astype(np.uint8)
    if (known := densities(scene.data)) is None or not (axes.columns or bench.is_slice):
        return None
    model, priors = known
    places = grid_places(x, y)
    if bench.is_slice:
        columns, X = range(world.X.shape[1]), bench.rows_at(places) * np.nan_to_num(world.span, posinf=0) + world.shift
    else:
        columns, X = axes.columns, places  # type: ignore[assignment]
    real = [number for number, column in enumerate(columns) if column < len(model.features)]
    return (
        model.only([columns[number] for number in real]).bayes_rule(X[:, real], priors).astype(np.uint8).reshape(shape)
    )


def _regions(scene: Scene, name: str, choice: Choice | None, window: Window, shape: Shape) -> Codes | None:
    if choice is None:
        return _known_regions(scene, name, window, shape)
    return regions(scene, choice, window, shape, np.inf)[0] % TIED


@remembered
def _outline(
    scene: Scene, name: str, choice: Choice | None, window: Window, shape: Shape
) -> tuple[Codes, Lines] | None:
    if (codes := _regions(scene, name, choice, window, shape)) is None:
        return None
    return codes, Lines(boundaries(codes, window), REFERENCES[name].color, 2, REFERENCES[name].dash)


def outline(scene: Scene, name: str, window: Window, shape: Shape) -> tuple[Codes, Lines] | None:
    """The reference's class at each pixel, and its boundary. None if it is not known for this data and view."""
    rule = REFERENCES[name].rule
    return _outline(essentials(scene), name, scene.choice(rule) if rule else None, window, shape)
