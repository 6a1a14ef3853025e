"""A scene's numbers as tables: its rows, an explanation, and predictions for new rows."""

from dataclasses import replace

import numpy as np
import pandas as pd

from nnlab.arrays import Floats, Ints
from nnlab.data.dataset import Dataset
from nnlab.files import with_column
from nnlab.scene.fitting import SceneModels, fit
from nnlab.scene.model import Query, Scene
from nnlab.scene.rows import GONE, TRAIN, with_gaps
from nnlab.scene.rule_spec import RuleSpec
from nnlab.scene.sources import as_loaded, changes_to_data


def current_dataset(scene: Scene) -> Dataset:
    """The rows as edited, in the user's units and with gaps left open. Its name says what was done to them."""
    scene_data = SceneModels(scene).scene_data
    loaded = scene_data.dataset
    rows = np.flatnonzero(scene_data.roles != GONE)
    class_names = np.array(scene_data.classes, dtype=object)

    changes = changes_to_data(scene)
    if scene_data.n_incomplete and scene.handling.missing == "drop":
        changes.append("incomplete rows dropped")
    return replace(
        loaded,
        X=with_gaps(scene_data, scene.edits)[rows],
        y=class_names[scene_data.labels[rows]],
        name=f"{loaded.name} ({', '.join(changes)})" if changes else loaded.name,
        scale=scene.handling.scale or loaded.scale,
    )


def rows_table(scene: Scene) -> pd.DataFrame:
    """``row`` is the number by which the picture and the explanation know each row. It skips erased ones."""
    roles = SceneModels(scene).scene_data.roles
    rows = np.flatnonzero(roles != GONE)
    table = current_dataset(scene).to_frame()
    table = with_column(table, "split", np.where(roles[rows] == TRAIN, "train", "test"))
    return with_column(table, "row", rows)


def explanation_table(scene: Scene, specs: list[RuleSpec], query: Query) -> pd.DataFrame:
    """Rows are numbered as in ``rows_table``. With more than two features, a last column says which decided."""
    models = SceneModels(scene)
    frames = []
    for spec in specs:
        explanation, fitted = models.explain(spec, query)
        frame = explanation.to_frame()
        frame["rows"] = [_renumbered(listed, fitted.rows) for listed in frame["rows"]]
        frame.insert(0, "rule", spec.name)
        frames.append(frame)
    table = pd.concat(frames, ignore_index=True)
    if models.hides_features:
        table["features"] = models.features_in_words(models.deciding(query))
    return table


def _renumbered(listed: str, scene_rows: Ints) -> str:
    """Text such as ``3 17``, from a rule's numbers for its training rows to the scene's."""
    return " ".join(str(scene_rows[int(number)]) for number in listed.split())


def predicted_labels(scene: Scene, X: Floats) -> np.ndarray:
    """By the scene's rule, trained on every labelled row as it was loaded. Gaps are filled as in training."""
    nothing_held_out = {"handling.test_share": 0, "handling.unseen": None, "handling.unit": 1}
    models = SceneModels(as_loaded(scene).updated(nothing_held_out))
    rule = fit(models.full, scene.rule_spec()).rule
    if len(X) == 0:
        return rule.classes_[:0]
    filled = np.where(np.isnan(X), models.scene_data.mean, X)
    return rule.predict(models.scene_data.prepared(filled))
