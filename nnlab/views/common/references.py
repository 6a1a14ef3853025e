"""Boundaries to compare a rule with: simpler rules, and the Bayes rule where the densities are known."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd

from nnlab.arrays import Codes, Floats
from nnlab.render.contours import boundaries
from nnlab.render.layers import Lines
from nnlab.render.parts import Key
from nnlab.rules.knn import KNNClassifier
from nnlab.rules.maps import map_on
from nnlab.scene.cache import cached
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import Scene
from nnlab.scene.population import chances, class_names, densities, in_order_of, likeliest
from nnlab.scene.progressive import TIED, Shape, essentials, grid_places, pixel_centres, regions
from nnlab.scene.projection import Window
from nnlab.scene.rule_spec import RuleSpec


def _centroid_classes(scene: Scene, window: Window, shape: Shape) -> Codes:
    models = SceneModels(scene)
    scene_data = models.scene_data
    X = models.shown.features(scene_data.X[scene_data.train])
    labels = scene_data.labels[scene_data.train]
    classes = np.unique(labels)
    rule = KNNClassifier(n_neighbors=1).fit([X[labels == number].mean(axis=0) for number in classes], classes)
    x, y = pixel_centres(window, shape)
    drawn = map_on(rule, models.projection.spots(x, 0), models.projection.spots(y, 1), models.plane)
    return classes[drawn.winner].astype(np.uint8)


def _in_own_units(models: SceneModels, places: Floats) -> Floats | None:
    """The values of ``models.shown.columns`` at these places. None if the densities are not known there."""
    if densities(models.scene.data) is None or not (models.projection.columns or models.is_slice):
        return None
    if not models.is_slice:
        return places
    scene_data = models.scene_data
    return models.rows_at(places) * np.nan_to_num(scene_data.span, posinf=0) + scene_data.shift


def true_chances(models: SceneModels, places: Floats) -> Floats | None:
    """Places × the scene's classes: the chance of each label."""
    X = _in_own_units(models, places)
    if X is None:
        return None
    recipe = models.scene.data
    return in_order_of(models.scene_data.classes, recipe, chances(recipe, X, models.shown.columns))


def _bayes_classes(scene: Scene, window: Window, shape: Shape) -> Codes | None:
    models = SceneModels(scene)
    X = _in_own_units(models, grid_places(*pixel_centres(window, shape)))
    if X is None:
        return None
    class_of_column = pd.Index(models.scene_data.classes).get_indexer(pd.Index(class_names(scene.data)))
    return class_of_column[likeliest(scene.data, X, models.shown.columns)].astype(np.uint8).reshape(shape)


class Reference(NamedTuple):
    """``source`` is a rule of the catalogue with its settings, or a function that gives the class of each pixel."""

    key: Key
    source: str | Callable[[Scene, Window, Shape], Codes | None]


REFERENCES = {
    "1nn": Reference(Key("1-NN", "red", "dash"), "knn:k=1"),
    "knn": Reference(Key("KNN", "red", "long"), "knn"),
    "ann": Reference(Key("Adaptive NN", "blue", "dot"), "ann"),
    "hc": Reference(Key("HC", "magenta", "dashdot"), "hc:g=2:log_distances=false"),
    "centroid": Reference(Key("Nearest centroid", "red", "dashdots"), _centroid_classes),
    "bayes": Reference(Key("Bayes boundary", "black", "long"), _bayes_classes),
}
NO_BAYES_BOUNDARY = Key("no Bayes boundary is known on principal components", "muted", "none")


class Outline(NamedTuple):
    classes: Codes
    boundary: Lines


@cached
def _outline(scene: Scene, name: str, spec: RuleSpec | None, window: Window, shape: Shape) -> Outline | None:
    key, source = REFERENCES[name]
    if callable(source):
        classes = source(scene, window, shape)
    else:
        assert spec is not None
        codes, _ = regions(scene, spec, window, shape, np.inf)
        classes = codes % TIED
    if classes is None:
        return None
    return Outline(classes, Lines(boundaries(classes, window), key.color, width=2, dash=key.sample))


def outline(scene: Scene, name: str, window: Window, shape: Shape) -> Outline | None:
    """None if the reference is not known for this data and view."""
    source = REFERENCES[name].source
    spec = scene.rule_spec(source) if isinstance(source, str) else None
    return _outline(essentials(scene), name, spec, window, shape)
