"""A scene's numbers as tables: its rows, an explanation, and predictions for new rows."""

from dataclasses import replace

import numpy as np
import pandas as pd

from nnlab.arrays import Floats
from nnlab.data.dataset import Dataset
from nnlab.files import with_column
from nnlab.scene.fitting import SceneModels, fit
from nnlab.scene.model import Query, RuleSpec, Scene
from nnlab.scene.rows import GONE, TRAIN
from nnlab.scene.sources import as_loaded, changes_to_data


def current_dataset(scene: Scene) -> Dataset:
    """The rows as edited, in the user's units and with gaps left open. Its name says what was done to them."""
    scene_data = SceneModels(scene).scene_data
    X = scene_data.X.copy()
    gaps = np.isnan(scene_data.dataset.X)
    gaps[[edit.row for edit in scene.edits.points if edit.values and edit.row < len(gaps)]] = False
    X[: len(gaps)][gaps] = np.nan
    rows = np.flatnonzero(scene_data.roles != GONE)
    y = np.array(scene_data.classes, dtype=object)[scene_data.labels[rows]]

    changes = changes_to_data(scene)
    if scene_data.n_incomplete and scene.handling.missing == "drop":
        changes.append("incomplete rows dropped")
    name = f"{scene_data.dataset.name} ({', '.join(changes)})" if changes else scene_data.dataset.name
    return replace(
        scene_data.dataset, X=X[rows], y=y, name=name, scale=scene.handling.scale or scene_data.dataset.scale
    )


def rows_table(scene: Scene) -> pd.DataFrame:
    """``row`` is the number by which the picture and the explanation know each row. It skips erased ones."""
    roles = SceneModels(scene).scene_data.roles
    rows = np.flatnonzero(roles != GONE)
    table = with_column(current_dataset(scene).to_frame(), "split", np.where(roles[rows] == TRAIN, "train", "test"))
    return with_column(table, "row", rows)


def explanation_table(scene: Scene, choices: list[RuleSpec], query: Query) -> pd.DataFrame:
    """Rows are numbered as in ``rows_table``."""
    models = SceneModels(scene)
    frames = []
    for choice in choices:
        explanation, fitted = models.explain(choice, query)
        frame = explanation.to_frame()
        frame["rows"] = [" ".join(str(fitted.rows[int(row)]) for row in rows.split()) for rows in frame["rows"]]
        frame.insert(0, "rule", choice.name)
        frames.append(frame)
    return pd.concat(frames, ignore_index=True)


def predicted_labels(scene: Scene, X: Floats) -> np.ndarray:
    """By the scene's rule, trained on every labelled row as it was loaded. Gaps are filled as in training."""
    whole = as_loaded(scene).updated({"handling.test_share": 0, "handling.unseen": None, "handling.unit": 1})
    models = SceneModels(whole)
    rule = fit(models.full, scene.rule_spec()).rule
    if not len(X):
        return rule.classes_[:0]
    return rule.predict(models.scene_data.prepared(np.where(np.isnan(X), models.scene_data.mean, X)))
