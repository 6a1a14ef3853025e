"""The picture of an explanation that comes from a fitted rule, and not from a scene."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nnlab.data.dataset import Dataset
from nnlab.render.parts import Map, Text
from nnlab.rules.explanation import Explanation
from nnlab.scene.fitting import Fitted, SceneModels
from nnlab.scene.model import Handling, Query, Scene, library_recipe
from nnlab.views.common.construction import construction
from nnlab.views.common.explanation import MAX_CLASSES_SHOWN, PlacedExplanation, leading_classes
from nnlab.views.common.frame import frame_around
from nnlab.views.common.maps import empty_map, with_layers
from nnlab.views.common.points import point_layers

SIZE = (400, 340)
FEW_NEIGHBORS = 4  # With no more than these, the picture shows all the data.


def place_in_training_data(explanation: Explanation) -> PlacedExplanation:
    """Makes a scene of the rule's training rows, seen through their two best features."""
    rule = explanation.rule
    training = rule.training_
    rows = np.vstack([training.X, explanation.query]).astype(object)
    rows[:, training.fitted_metric.nominal] = 0  # They may hold text, and are never shown.
    X = rows[:-1].astype(float)
    query = rows[-1:].astype(float)
    names = getattr(rule, "feature_names_in_", [f"x{feature + 1}" for feature in range(rule.n_features_in_)])
    data = Dataset(X, training.classes[training.labels], list(names))

    models = SceneModels(Scene(data=library_recipe(data), handling=Handling(scale="none", test_share=0)))
    scene_data = models.scene_data
    classes = np.array([scene_data.classes.index(str(label)) for label in training.classes])
    fitted = Fitted(rule, classes, scene_data.train)
    place = models.projection.places(scene_data, query)[0]
    leading = leading_classes(explanation, fitted, MAX_CLASSES_SHOWN)
    # Like a picked row, it was explained in all features.
    return PlacedExplanation(models, fitted, explanation, leading, Query(row=0), place)


def construction_map(placed: PlacedExplanation, name: str, heading: Sequence[Text] = (), is_still: bool = False) -> Map:
    models = placed.models
    shown = placed.places_near()
    if len(shown) - 1 <= FEW_NEIGHBORS:
        shown = np.vstack([placed.place, models.projection.places(models.scene_data, models.scene_data.X[:])])
    frame = frame_around(models.projection, models.projection.window_around(shown), SIZE, room=name)
    part = with_layers(empty_map(frame, name, heading), *point_layers(models, frame, is_dimmed=True))
    return replace(with_layers(part, construction(placed, frame)), is_still=is_still)
