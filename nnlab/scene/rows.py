"""A scene's rows: split, filled, scaled and edited.

Scaling and the choice of view are fitted before edits, so that the picture holds still under the hand.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.data.dataset import Dataset
from nnlab.data.fisher import fisher_scores
from nnlab.data.preparation import fit_scaling
from nnlab.data.sampling import stratified_order
from nnlab.errors import InputError
from nnlab.limits import MAX_CLASSES, MAX_EDITS, refuse_above
from nnlab.scene.cache import cached
from nnlab.scene.model import Edits, Handling, Recipe
from nnlab.scene.sources import dataset

GONE, TRAIN, TEST = 0, 1, 2
MAX_DRAWN = {TRAIN: 2_000, TEST: 1_000}


@dataclass(frozen=True, eq=False)
class SceneData:
    """Rows keep their numbers whatever is dropped or deleted. ``X`` is in the user's units, with gaps filled."""

    dataset: Dataset
    X: Floats
    labels: Ints
    classes: tuple[str, ...]
    roles: Ints
    drawing_order: Ints
    shift: Floats  # A rule sees (X − shift) / span.
    span: Floats
    n_incomplete: int

    def prepared(self, X: Floats) -> Floats:
        return (X - self.shift) / self.span

    @cached_property
    def train(self) -> Ints:
        return np.flatnonzero(self.roles == TRAIN)

    @cached_property
    def test(self) -> Ints:
        return np.flatnonzero(self.roles == TEST)

    def drawn(self, role: int) -> Ints:
        """All rows of this role or, of very many, a stratified sample and every edited one."""
        return np.sort(self.drawing_order[self.roles[self.drawing_order] == role])

    @property
    def is_sampled(self) -> bool:
        return len(self.drawn(TRAIN)) + len(self.drawn(TEST)) < len(self.train) + len(self.test)

    def has(self, row: int | None) -> bool:
        return row is not None and 0 <= row < len(self.roles) and self.roles[row] != GONE

    @cached_property
    def mean(self) -> Floats:
        """Of the training rows; in a nominal column, the commonest category."""
        return fit_scaling(self.X[self.train], "none", self.dataset.nominal).fill

    @cached_property
    def fisher(self) -> Floats:
        """A nominal feature scores as the best of its commonest categories, one-hot."""
        X, labels = self.X[self.train], self.labels[self.train]
        if not len(X):
            return np.zeros(X.shape[1])
        scores = fisher_scores(X, labels)
        for column in self.dataset.nominal:
            codes, counts = np.unique(X[:, column], return_counts=True)
            scores[column] = fisher_scores(X[:, [column]] == codes[np.argsort(-counts)[:20]], labels).max()
        return scores


def _roles(labels: Ints, usable: Ints, unseen: int, test_share: float, seed: int) -> tuple[Ints, Ints]:
    roles = np.full(len(labels), GONE, np.int8)
    order = usable[stratified_order(labels[usable], np.random.RandomState(seed))]
    seen = order[labels[order] != unseen]
    roles[order] = TEST
    # The order starts with one row of each class, so no class is held out by accident.
    roles[seen[: max(len(seen) - round(test_share * len(seen)), len(np.unique(labels[seen])))]] = TRAIN
    return roles, np.concatenate([order[roles[order] == role][:most] for role, most in MAX_DRAWN.items()])


@cached
def unedited(recipe: Recipe, handling: Handling) -> SceneData:
    data = dataset(recipe)
    labels, classes = data.coded_labels if len(data.y) else (np.empty(0, np.int32), ("A", "B"))
    incomplete = np.isnan(data.X).any(axis=1)
    usable = np.flatnonzero(~incomplete | (handling.missing == "fill"))
    unseen = classes.index(handling.unseen) if handling.unseen in classes else -1
    roles, drawing_order = _roles(labels, usable, unseen, handling.test_share, recipe.seed)
    scale = (handling.scale or data.scale) if (roles == TRAIN).any() else "none"
    scaling = fit_scaling(data.X[roles == TRAIN], scale, data.nominal)
    span = scaling.span / handling.unit
    span[data.nominal] = 1
    X = scaling.filled(data.X) if incomplete.any() else data.X
    return SceneData(data, X, labels, classes, roles, drawing_order, scaling.shift, span, int(incomplete.sum()))


@cached
def edited(recipe: Recipe, handling: Handling, edits: Edits) -> SceneData:
    scene_data = unedited(recipe, handling)
    if not edits.points and not edits.classes:
        return scene_data
    named = (edit.label for edit in edits.points if edit.label is not None)
    numbers = {name: number for number, name in enumerate(dict.fromkeys([*scene_data.classes, *edits.classes, *named]))}
    refuse_above(MAX_CLASSES, len(numbers), "classes")
    rows = np.array([edit.row for edit in edits.points], dtype=int)
    added = max(rows.max(initial=-1) + 1 - len(scene_data.X), 0)
    refuse_above(MAX_EDITS, added, "points added by hand")
    X = np.pad(scene_data.X, [(0, added), (0, 0)])
    labels, roles = np.pad(scene_data.labels, (0, added)), np.pad(scene_data.roles, (0, added))
    for row, values, label in edits.points:
        if values is not None and len(values) != X.shape[1]:
            raise InputError(
                f"The scene's point {row} has {len(values)} values, but its data has {X.shape[1]} features."
            )
        if values is not None:
            X[row] = values
        if label is not None:
            labels[row] = numbers[label]
        if values is None and label is None:
            roles[row] = GONE
        elif row >= len(scene_data.X):
            roles[row] = TRAIN
    order = np.union1d(scene_data.drawing_order, rows)
    return replace(scene_data, X=X, labels=labels, classes=tuple(numbers), roles=roles, drawing_order=order)
