"""A scene's rows: split, filled, scaled and edited.

Scaling and the choice of axes are fitted before edits, so that the picture holds still while a point is dragged.
"""

from dataclasses import dataclass, replace

import numpy as np

from nnlab.arrays import Bools, Floats, Ints
from nnlab.data.dataset import Dataset
from nnlab.data.fisher import fisher_scores
from nnlab.data.preparation import Scaling, fit_scaling
from nnlab.data.sampling import stratified_order
from nnlab.errors import InputError
from nnlab.lazy import lazy_property
from nnlab.limits import MAX_CLASSES, MAX_EDITS, refuse_above
from nnlab.scene.cache import cached
from nnlab.scene.edited_table import EditedTable
from nnlab.scene.model import Edits, Handling, Recipe
from nnlab.scene.sources import dataset

# The role of a row.
GONE = 0  # Erased by hand, or dropped for its gaps.
TRAIN = 1
TEST = 2

MAX_DRAWN = {TRAIN: 2_000, TEST: 1_000}
MAX_SCORED_CATEGORIES = 20
MAX_COPIED_BYTES = 200_000  # An edit copies a table up to this size, since a plain array is quicker to read.
CANVAS_CLASSES = ("A", "B")


@dataclass(frozen=True, eq=False)
class SceneData:
    """A scene's rows. They keep their numbers whatever is dropped or erased.

    Attributes
    ----------
    dataset : Dataset
        The data before it was filled or edited.
    X : ndarray of shape (n_rows, n_features)
        The rows in the user's units, with gaps filled.
    labels : ndarray of shape (n_rows,)
        The place of each row's class in ``classes``.
    classes : tuple of str
        The classes' names.
    roles : ndarray of shape (n_rows,)
        ``TRAIN``, ``TEST`` or ``GONE``.
    drawing_order : ndarray of int
        The rows that may be drawn: all or, of very many, a stratified sample and every edited one.
    shift, span : ndarray of shape (n_features,)
        A rule sees (X − shift) / span. The span of a constant feature is infinite.
    n_incomplete : int
        How many rows of the data set have a gap.
    """

    dataset: Dataset
    X: Floats | EditedTable
    labels: Ints
    classes: tuple[str, ...]
    roles: Ints
    drawing_order: Ints
    shift: Floats
    span: Floats
    n_incomplete: int

    def prepared(self, X: Floats) -> Floats:
        """These rows as a rule sees them."""
        return (X - self.shift) / self.span

    @lazy_property
    def train(self) -> Ints:
        return np.flatnonzero(self.roles == TRAIN)

    @lazy_property
    def test(self) -> Ints:
        return np.flatnonzero(self.roles == TEST)

    def drawn(self, role: int) -> Ints:
        """The rows of this role that are drawn, in ascending order."""
        return self._drawn[role]

    @lazy_property
    def _drawn(self) -> dict[int, Ints]:
        rows = np.sort(self.drawing_order)
        return {role: rows[self.roles[rows] == role] for role in (TRAIN, TEST)}

    @property
    def is_sampled(self) -> bool:
        n_drawn = len(self.drawn(TRAIN)) + len(self.drawn(TEST))
        return n_drawn < len(self.train) + len(self.test)

    def has(self, row: int | None) -> bool:
        return row is not None and 0 <= row < len(self.roles) and self.roles[row] != GONE

    @lazy_property
    def mean(self) -> Floats:
        """Of the training rows; in a nominal column, the commonest category."""
        return fit_scaling(self.X[self.train], "none", self.dataset.nominal).fill

    @lazy_property
    def fisher(self) -> Floats:
        """Each feature's Fisher score. A nominal one scores as the best of its commonest categories, one-hot."""
        X = self.X[self.train]
        labels = self.labels[self.train]
        if len(X) == 0:
            return np.zeros(X.shape[1])
        scores = fisher_scores(X, labels)
        for column in self.dataset.nominal:
            codes, counts = np.unique(X[:, column], return_counts=True)
            commonest = codes[np.argsort(-counts)[:MAX_SCORED_CATEGORIES]]
            one_hot = X[:, [column]] == commonest
            scores[column] = fisher_scores(one_hot, labels).max()
        return scores


@cached
def unedited(recipe: Recipe, handling: Handling) -> SceneData:
    """The rows before any change by hand."""
    data = dataset(recipe)
    if len(data.y):
        labels, classes = data.coded_labels
    else:
        labels = np.empty(0, np.int32)
        classes = CANVAS_CLASSES

    is_incomplete = np.isnan(data.X).any(axis=1)
    usable = np.flatnonzero(~is_incomplete) if handling.missing == "drop" else np.arange(len(labels))
    order = usable[stratified_order(labels[usable], np.random.RandomState(recipe.seed))]
    is_unseen = np.array([name == handling.unseen for name in classes])
    roles = _split(order, labels, is_unseen, handling.test_share)

    scaling = _fitted_scaling(data, handling, data.X[roles == TRAIN])
    return SceneData(
        dataset=data,
        X=scaling.filled(data.X) if is_incomplete.any() else data.X,
        labels=labels,
        classes=classes,
        roles=roles,
        drawing_order=_drawing_order(order, roles),
        shift=scaling.shift,
        span=scaling.span,
        n_incomplete=int(is_incomplete.sum()),
    )


def _fitted_scaling(data: Dataset, handling: Handling, training_rows: Floats) -> Scaling:
    scale = handling.scale or data.scale
    if len(training_rows) == 0:
        scale = "none"  # With no rows every feature counts as constant, and scaling would hide it.
    scaling = fit_scaling(training_rows, scale, data.nominal)
    span = scaling.span / handling.factors(data.X.shape[1])
    span[data.nominal] = 1
    return scaling._replace(span=span)


def _split(order: Ints, labels: Ints, is_unseen: Bools, test_share: float) -> Ints:
    """The role of each row. The first in ``order`` train, except those of a class that ``is_unseen``."""
    candidates = order[~is_unseen[labels[order]]]
    n_train = len(candidates) - round(test_share * len(candidates))
    # The order starts with one row of each class, so with this many no class is held out by accident.
    n_classes = len(np.unique(labels[candidates]))
    n_train = max(n_train, n_classes)

    roles = np.full(len(labels), GONE, np.int8)
    roles[order] = TEST
    roles[candidates[:n_train]] = TRAIN
    return roles


def _drawing_order(order: Ints, roles: Ints) -> Ints:
    samples = [order[roles[order] == role][:limit] for role, limit in MAX_DRAWN.items()]
    return np.concatenate(samples)


@cached
def edited(recipe: Recipe, handling: Handling, edits: Edits) -> SceneData:
    """The rows with the changes made by hand."""
    before = unedited(recipe, handling)
    if not edits.points and not edits.classes:
        return before
    classes = _classes_after(before.classes, edits)
    class_numbers = {name: number for number, name in enumerate(classes)}

    n_rows, n_features = before.X.shape
    edited_rows = np.array([edit.row for edit in edits.points], dtype=int)
    last_edited = edited_rows.max(initial=-1)
    n_added = max(last_edited + 1 - n_rows, 0)
    refuse_above(MAX_EDITS, n_added, "points added by hand")
    new_values = {}
    labels = np.append(before.labels, np.zeros(n_added, before.labels.dtype))
    roles = np.append(before.roles, np.full(n_added, GONE, before.roles.dtype))

    for row, values, label in edits.points:
        if values is None and label is None:
            roles[row] = GONE
            continue
        if values is not None:
            if len(values) != n_features:
                raise InputError(
                    f"The scene's point {row} has {len(values)} values, but its data has {n_features} features."
                )
            new_values[row] = values
        if label is not None:
            labels[row] = class_numbers[label]
        if row >= n_rows:
            roles[row] = TRAIN

    X = _with_values(before.X[:], n_rows + n_added, new_values)
    drawing_order = np.union1d(before.drawing_order, edited_rows)
    return replace(before, X=X, labels=labels, classes=classes, roles=roles, drawing_order=drawing_order)


def _with_values(X: Floats, n_rows: int, new_values: dict[int, tuple[float, ...]]) -> Floats | EditedTable:
    rows = np.array(sorted(new_values), dtype=int)
    values = np.array([new_values[row] for row in rows]).reshape(len(rows), X.shape[1])
    table = EditedTable(X, n_rows, rows, values)
    return table if X.nbytes > MAX_COPIED_BYTES else table[:]


def _classes_after(classes: tuple[str, ...], edits: Edits) -> tuple[str, ...]:
    """The data's classes, then those added by hand, then any other that a point names."""
    named_by_points = [edit.label for edit in edits.points if edit.label is not None]
    distinct = tuple(dict.fromkeys([*classes, *edits.classes, *named_by_points]))
    refuse_above(MAX_CLASSES, len(distinct), "classes")
    return distinct


def with_roles(scene_data: SceneData, training: Ints, held_out: Ints) -> SceneData:
    """The same data and scaling, with only these rows. Of very many, the first are drawn."""
    roles = np.full(len(scene_data.X), GONE, np.int8)
    roles[training] = TRAIN
    roles[held_out] = TEST
    order = np.concatenate([training, held_out])
    return replace(scene_data, roles=roles, drawing_order=_drawing_order(order, roles))


def with_gaps(scene_data: SceneData, edits: Edits) -> Floats:
    """All rows, with NaN where the data had it. A point that was moved by hand has all its values."""
    if not scene_data.n_incomplete:
        return scene_data.X[:]
    n_loaded = len(scene_data.dataset.X)
    is_gap = np.zeros(scene_data.X.shape, bool)
    is_gap[:n_loaded] = np.isnan(scene_data.dataset.X)
    moved_rows = [edit.row for edit in edits.points if edit.values]
    is_gap[moved_rows] = False
    return np.where(is_gap, np.nan, scene_data.X[:])


def trained_on(scene_data: SceneData, handling: Handling, edits: Edits, rows: Ints) -> SceneData:
    """The same data, filled and scaled as if these were its only training rows."""
    X = with_gaps(scene_data, edits)
    scaling = _fitted_scaling(scene_data.dataset, handling, X[rows])
    if scene_data.n_incomplete:
        X = scaling.filled(X)
    roles = np.full_like(scene_data.roles, GONE)
    roles[rows] = TRAIN
    return replace(scene_data, X=X, roles=roles, shift=scaling.shift, span=scaling.span)
