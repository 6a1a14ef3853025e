"""A scene's numbers as tables: its rows, an explanation, and predictions for new rows."""

from dataclasses import replace

import numpy as np
import pandas as pd

from nnlab.arrays import Floats
from nnlab.data.dataset import Dataset
from nnlab.data.preparation import Preparation
from nnlab.files import with_column
from nnlab.lab.bench import Bench, fit
from nnlab.lab.world import GONE, TRAIN
from nnlab.scene import Choice, Query, Scene


def current_dataset(scene: Scene) -> Dataset:
    """The rows as edited, in the user's units and with gaps left open."""
    world = Bench(scene).world
    X, rows = world.X.copy(), np.flatnonzero(world.roles != GONE)
    gaps = np.isnan(world.data.X)
    gaps[[edit.row for edit in scene.edits.points if edit.values and edit.row < len(gaps)]] = False
    X[: len(gaps)][gaps] = np.nan
    y = np.array(world.classes, dtype=object)[world.labels[rows]]
    return replace(world.data, X=X[rows], y=y, scale=scene.handling.scale or world.data.scale)


def rows_table(scene: Scene) -> pd.DataFrame:
    roles = Bench(scene).world.roles
    return with_column(
        current_dataset(scene).to_frame(), "split", np.where(roles[roles != GONE] == TRAIN, "train", "test")
    )


def explanation_table(scene: Scene, choices: list[Choice], query: Query) -> pd.DataFrame:
    """Rows are numbered as in the data, from 0."""
    bench, frames = Bench(scene), []
    for choice in choices:
        frame = bench.explain(choice, query)[0].to_frame()
        frame["rows"] = [" ".join(str(bench.world.train[int(row)]) for row in rows.split()) for rows in frame["rows"]]
        frame.insert(0, "rule", choice.name)
        frames.append(frame)
    return pd.concat(frames, ignore_index=True)


def predicted_labels(scene: Scene, X: Floats) -> np.ndarray:
    """By the scene's rule, trained on every labelled row in all features. Gaps take the training mean."""
    bench = Bench(scene.updated({"handling.test_share": 0, "handling.unseen": None}))
    world = bench.world
    rule = fit(bench.full, scene.choice()).rule
    return rule.predict(world.prepared(Preparation("none", world.data.nominal).fit(world.X[world.train]).filled(X)))


def with_predictions(cells: pd.DataFrame, scene: Scene, X: Floats) -> pd.DataFrame:
    return with_column(cells, "prediction", predicted_labels(scene, X))
