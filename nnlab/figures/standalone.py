"""The picture of an explanation that comes from a fitted rule, and not from a scene."""

import numpy as np

from nnlab.data.dataset import Dataset
from nnlab.figures.construction import Worked, construction, rank_classes
from nnlab.figures.maps import Sheet, window_of
from nnlab.figures.model import Box, Figure, Look
from nnlab.rules.explanation import Explanation
from nnlab.scene.fitting import Fitted, SceneModels
from nnlab.scene.model import Handling, Query, Scene
from nnlab.scene.sources import recipe_of


def draw_construction(figure: Figure, box: Box, explanation: Explanation) -> tuple[SceneModels, Worked]:
    """The construction among the training points, seen through the two best features."""
    rule = explanation.rule
    training, n_features = rule.training_, rule.n_features_in_
    X = np.vstack([training.X, explanation.query]).astype(object)
    X[:, training.fitted_metric.nominal] = 0
    rows, names = X.astype(float), list(getattr(rule, "feature_names_in_", [f"x{f + 1}" for f in range(n_features)]))
    data = Dataset(rows[:-1], training.classes[training.labels], names)
    scene = Scene(data=recipe_of(data, checked=False), handling=Handling(scale="none", test_share=0))
    sheet = Sheet(scene, Look())
    models, figure.legend, sheet.figure = sheet.models, sheet.figure.legend, figure
    place = models.projection.places(models.scene_data, rows[-1:])[0]
    classes = np.array([models.scene_data.classes.index(str(label)) for label in training.classes])
    worked = rank_classes(explanation, Fitted(rule, classes, models.scene_data.train), Query(row=0), place)
    near = np.concatenate([account.neighbors for _, account in worked.leading])
    shown = models.projection.places(models.scene_data, rows[near] if len(near) > 4 else rows)
    panel = sheet.panel(box, window=models.projection.window_around(np.r_[[place], shown]))
    sheet.points(panel, None, dimmed=True)
    panel.layers += construction(models, worked, window_of(panel))
    return models, worked
