"""Boundaries to compare a rule with: simpler rules, and the Bayes rule where the densities are known."""

from typing import NamedTuple

import numpy as np

from nnlab.figures.contours import boundaries
from nnlab.figures.model import Codes, Color, Lines
from nnlab.rules.maps import map_on
from nnlab.rules.votes import KNNClassifier
from nnlab.scene.cache import cached
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import Recipe, RuleSpec, Scene
from nnlab.scene.progressive import TIED, essentials, grid_places, pixel_centres, regions
from nnlab.scene.projection import Window
from nnlab.scene.sources import densities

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


@cached
def bayes_error(recipe: Recipe, columns: tuple[int, ...] | None) -> float:
    known = densities(recipe)
    assert known is not None
    model, priors = known
    own = [column for column in columns or range(len(model.features)) if column < len(model.features)]
    return model.only(own).bayes_error(priors)


@cached
def _known_regions(scene: Scene, name: str, window: Window, shape: Shape) -> Codes | None:
    models, (x, y) = SceneModels(scene), pixel_centres(window, shape)
    scene_data, axes = models.scene_data, models.projection
    if name == "centroid":
        X, labels = models.shown.features(scene_data.X[scene_data.train]), scene_data.labels[scene_data.train]
        classes = np.unique(labels)
        rule = KNNClassifier(1).fit([X[labels == c].mean(axis=0) for c in classes], classes)
        return classes[map_on(rule, axes.spots(x, 0), axes.spots(y, 1), models.plane).winner].astype(np.uint8)
    if (known := densities(scene.data)) is None or not (axes.columns or models.is_slice):
        return None
    model, priors = known
    places = grid_places(x, y)
    if models.is_slice:
        columns, X = (
            range(scene_data.X.shape[1]),
            models.rows_at(places) * np.nan_to_num(scene_data.span, posinf=0) + scene_data.shift,
        )
    else:
        columns, X = axes.columns, places  # type: ignore[assignment]
    real = [number for number, column in enumerate(columns) if column < len(model.features)]
    return (
        model.only([columns[number] for number in real]).bayes_rule(X[:, real], priors).astype(np.uint8).reshape(shape)
    )


def _regions(scene: Scene, name: str, choice: RuleSpec | None, window: Window, shape: Shape) -> Codes | None:
    if choice is None:
        return _known_regions(scene, name, window, shape)
    return regions(scene, choice, window, shape, np.inf)[0] % TIED


@cached
def _outline(
    scene: Scene, name: str, choice: RuleSpec | None, window: Window, shape: Shape
) -> tuple[Codes, Lines] | None:
    if (codes := _regions(scene, name, choice, window, shape)) is None:
        return None
    return codes, Lines(boundaries(codes, window), REFERENCES[name].color, 2, REFERENCES[name].dash)


def outline(scene: Scene, name: str, window: Window, shape: Shape) -> tuple[Codes, Lines] | None:
    """The reference's class at each pixel, and its boundary. None if it is not known for this data and view."""
    rule = REFERENCES[name].rule
    return _outline(essentials(scene), name, scene.rule_spec(rule) if rule else None, window, shape)
