"""The picture of an explanation that comes from a fitted rule, and not from a scene."""

import numpy as np

from nnlab.data.dataset import Dataset
from nnlab.figures.construction import Worked, construction, rank_classes
from nnlab.figures.maps import Sheet, window_of
from nnlab.figures.model import Box, Figure, Look
from nnlab.lab.bench import Bench, Fitted
from nnlab.lab.sources import recipe_of
from nnlab.rules.explanation import Explanation
from nnlab.scene import Handling, Query, Scene


def draw_construction(figure: Figure, box: Box, explanation: Explanation) -> tuple[Bench, Worked]:
    """The construction among the training points, seen through the two best features."""
    rule = explanation.rule
    training, n_features = rule.training_, rule.n_features_in_
    X = np.vstack([training.X, explanation.query]).astype(object)
    X[:, training.space.nominal] = 0
    rows, names = X.astype(float), list(getattr(rule, "feature_names_in_", [f"x{f + 1}" for f in range(n_features)]))
    data = Dataset(rows[:-1], training.classes[training.labels], names)
    scene = Scene(data=recipe_of(data, checked=False), handling=Handling(scale="none", test_share=0))
    sheet = Sheet(scene, Look())
    bench, figure.legend, sheet.figure = sheet.bench, sheet.figure.legend, figure
    place = bench.projection.places(bench.world, rows[-1:])[0]
    classes = np.array([bench.world.classes.index(str(label)) for label in training.classes])
    worked = rank_classes(explanation, Fitted(rule, classes, bench.world.train), Query(row=0), place)
    near = np.concatenate([account.neighbors for _, account in worked.leading])
    shown = bench.projection.places(bench.world, rows[near] if len(near) > 4 else rows)
    panel = sheet.panel(box, window=bench.projection.window_around(np.r_[[place], shown]))
    sheet.points(panel, None, dimmed=True)
    panel.layers += construction(bench, worked, window_of(panel))
    return bench, worked
