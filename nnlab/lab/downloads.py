"""A scene's numbers as tables: its rows, an explanation, and predictions for new rows."""

from dataclasses import replace

import numpy as np
import pandas as pd

from nnlab.arrays import Floats
from nnlab.data.dataset import Dataset
from nnlab.files import with_column
from nnlab.lab.bench import Bench, fit
from nnlab.lab.sources import as_loaded, changes_to_data
from nnlab.lab.world import GONE, TRAIN
from nnlab.scene import Choice, Query, Scene


def current_dataset(scene: Scene) -> Dataset:
    """The rows as edited, in the user's units and with gaps left open. Its name says what was done to them."""
    world = Bench(scene).world
    X = world.X.copy()
    gaps = np.isnan(world.data.X)
    gaps[[edit.row for edit in scene.edits.points if edit.values and edit.row < len(gaps)]] = False
    X[: len(gaps)][gaps] = np.nan
    rows = np.flatnonzero(world.roles != GONE)
    y = np.array(world.classes, dtype=object)[world.labels[rows]]

    changes = changes_to_data(scene)
    if world.n_incomplete and scene.handling.missing == "drop":
        changes.append("incomplete rows dropped")
    name = f"{world.data.name} ({', '.join(changes)})" if changes else world.data.name
    return replace(world.data, X=X[rows], y=y, name=name, scale=scene.handling.scale or world.data.scale)


def rows_table(scene: Scene) -> pd.DataFrame:
    """``row`` is the number by which the picture and the explanation know each row. It skips erased ones."""
    roles = Bench(scene).world.roles
    rows = np.flatnonzero(roles != GONE)
    table = with_column(current_dataset(scene).to_frame(), "split", np.where(roles[rows] == TRAIN, "train", "test"))
    return with_column(table, "row", rows)


def explanation_table(scene: Scene, choices: list[Choice], query: Query) -> pd.DataFrame:
    """Rows are numbered as in ``rows_table``."""
    bench = Bench(scene)
    frames = []
    for choice in choices:
        explanation, fitted = bench.explain(choice, query)
        frame = explanation.to_frame()
        frame["rows"] = [" ".join(str(fitted.rows[int(row)]) for row in rows.split()) for rows in frame["rows"]]
        frame.insert(0, "rule", choice.name)
        frames.append(frame)
    return pd.concat(frames, ignore_index=True)


def predicted_labels(scene: Scene, X: Floats) -> np.ndarray:
    """By the scene's rule, trained on every labelled row as it was loaded. Gaps are filled as in training."""
    whole = as_loaded(scene).updated({"handling.test_share": 0, "handling.unseen": None, "handling.unit": 1})
    bench = Bench(whole)
    rule = fit(bench.full, scene.choice()).rule
    if not len(X):
        return rule.classes_[:0]
    return rule.predict(bench.world.prepared(np.where(np.isnan(X), bench.world.mean, X)))
