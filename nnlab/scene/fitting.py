"""Rules fitted on a scene's rows, either on the two features in view or on all of them."""

from collections.abc import MutableMapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from nnlab.arrays import Floats, Ints
from nnlab.errors import InputError
from nnlab.rules.base import SHARING_RULES, Rule
from nnlab.rules.batch_predict import fit_together, predict_together
from nnlab.rules.catalogue import RULES
from nnlab.rules.explanation import Explanation
from nnlab.rules.maps import Plane
from nnlab.rules.training import TrainingSet
from nnlab.scene.cache import cached
from nnlab.scene.model import Edits, Handling, Query, Recipe, RuleSpec, Scene, View
from nnlab.scene.projection import Projection, Window, projection
from nnlab.scene.rows import TEST, SceneData, edited, unedited


class FeatureView(NamedTuple):
    """The rows that a rule is fitted on: all their features or, with a ``view``, only the two in it."""

    recipe: Recipe
    handling: Handling
    edits: Edits
    view: View | None

    @property
    def scene_data(self) -> SceneData:
        return edited(self.recipe, self.handling, self.edits)

    def features(self, X: Floats) -> Floats:
        if self.view is None:
            return self.scene_data.prepared(X)
        return projection(self.recipe, self.handling, self.view).seen(self.scene_data, X)


class Fitted(NamedTuple):
    """A fitted rule, with the world's number for each of its classes and for each of its training rows."""

    rule: Rule
    classes: Ints
    rows: Ints


class _TrainingRows(NamedTuple):
    X: Floats
    y: NDArray[Any]
    nominal: list[int]
    shared: MutableMapping[object, TrainingSet]  # Each lives for as long as a rule that uses it is in the cache.


@cached
def _training_rows(feature_view: FeatureView) -> _TrainingRows:
    scene_data = feature_view.scene_data
    labels = scene_data.labels[scene_data.train]
    if len(np.unique(labels)) < 2:
        start = "All training points have one class." if len(labels) else "There are no points yet."
        raise InputError(f"{start} Choose a class above the picture, then add or paint points of at least two classes.")
    nominal = scene_data.dataset.nominal
    if feature_view.view is not None:
        categories = projection(feature_view.recipe, feature_view.handling, feature_view.view).categories
        nominal = [axis for axis, names in enumerate(categories) if names]
    y = np.array(scene_data.classes, dtype=object)[labels]
    return _TrainingRows(feature_view.features(scene_data.X[scene_data.train]), y, nominal, WeakValueDictionary())


def _rows_kept(rule: Rule, given: _TrainingRows) -> Ints | slice:
    """Which of the rows given to ``fit`` the rule holds: most keep all, but one may thin or reorder them."""
    if type(rule) in SHARING_RULES:
        return slice(None)
    places = {(row.tobytes(), label): place for place, (row, label) in enumerate(zip(given.X, given.y, strict=True))}
    training = rule.training_
    kept = zip(np.asarray(training.X, dtype=float), training.classes[training.labels], strict=True)
    return np.array([places[row.tobytes(), label] for row, label in kept])


def fit_all(feature_view: FeatureView, choices: Sequence[RuleSpec]) -> list[Fitted]:
    scene_data = feature_view.scene_data
    given = _training_rows(feature_view)
    rules = [RULES[choice.name].build(nominal=given.nominal, **choice.settings) for choice in choices]
    fit_together(rules, given.X, given.y, given.shared)
    numbers = {name: number for number, name in enumerate(scene_data.classes)}
    return [
        Fitted(rule, np.array([numbers[name] for name in rule.classes_]), scene_data.train[_rows_kept(rule, given)])
        for rule in rules
    ]


@cached
def fit(feature_view: FeatureView, choice: RuleSpec) -> Fitted:
    return fit_all(feature_view, [choice])[0]


@cached
def predictions(feature_view: FeatureView, choices: tuple[RuleSpec, ...], role: int) -> Ints:
    """Choices × the drawn rows of this role: the predicted class."""
    rows = feature_view.scene_data.drawn(role)
    fitted = [fit(feature_view, choices[0])] if len(choices) == 1 else fit_all(feature_view, choices)
    if not len(rows):
        return np.empty((len(choices), 0), np.int16)
    winners = predict_together([own.rule for own in fitted], feature_view.features(feature_view.scene_data.X[rows]))
    return np.array([own.classes[found] for own, found in zip(fitted, winners, strict=True)], np.int16)


def accuracies(feature_view: FeatureView, choices: Sequence[RuleSpec], role: int = TEST) -> Floats:
    """NaN if there are no such rows."""
    truth = feature_view.scene_data.labels[feature_view.scene_data.drawn(role)]
    hits = predictions(feature_view, tuple(choices), role) == truth
    return hits.mean(axis=1) if len(truth) else np.full(len(choices), np.nan)


class SceneModels:
    """What a scene lays out before any rule is chosen."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.full = FeatureView(scene.data, scene.handling, scene.edits, None)
        self.scene_data = self.full.scene_data
        self.projection: Projection = projection(scene.data, scene.handling, scene.view)
        self.hides_features = self.scene_data.X.shape[1] > 2
        self.is_slice = self.hides_features and scene.view.mode == "slice"
        self.shown = (
            self.full if self.is_slice else self.full._replace(view=View(kind=scene.view.kind, pair=scene.view.pair))
        )

    @cached_property
    def anchor(self) -> Floats:
        """The row that supplies the hidden features, in the user's units."""
        view, scene_data = self.scene.view, self.scene_data
        base = unedited(self.scene.data, self.scene.handling)
        row = (scene_data.X[view.anchor] if scene_data.has(view.anchor) else base.mean).copy()
        for feature, value in view.hidden:
            if feature < len(row):
                row[feature] = value
        return row

    @cached_property
    def plane(self) -> Plane:
        if self.is_slice:
            return self.projection.plane_through(self.scene_data.prepared(self.anchor))
        return self.projection.own_plane

    @property
    def home(self) -> Window:
        """The window around the data as it was before any edit."""
        return _home(self.scene.data, self.scene.handling, View(kind=self.scene.view.kind, pair=self.scene.view.pair))

    @property
    def query_or_centre(self) -> Query:
        left, right, bottom, top = self.home
        return self.scene.query or Query(x=(left + right) / 2, y=(bottom + top) / 2)

    def rows_at(self, places: Floats) -> Floats:
        """The queries that these places stand for, as the rule drawn takes them."""
        x, y = (self.projection.spots(places[:, [axis]], axis) for axis in (0, 1))
        return self.plane.origin + x * self.plane.across + y * self.plane.up

    def place_of(self, query: Query) -> Floats:
        if self.scene_data.has(query.row):
            return self.projection.drawn_places(self.scene_data, np.array([query.row]))[0]
        return np.array([query.x, query.y])

    def explain(self, choice: RuleSpec, query: Query) -> tuple[Explanation, Fitted]:
        """A picked row is explained in all its features, a place by the rule drawn."""
        if self.scene_data.has(query.row):
            fitted, row = fit(self.full, choice), self.full.features(self.scene_data.X[query.row][None])
        else:
            fitted, row = fit(self.shown, choice), self.rows_at(self.place_of(query)[None])
        return fitted.rule.explain(row), fitted

    def disagreements(self, first: RuleSpec, second: RuleSpec) -> Ints:
        """Held-out rows that the two rules, on all features, decide differently. Those the second gets right lead."""
        rows = self.scene_data.drawn(TEST)
        one, other = predictions(self.full, (first, second), TEST)
        order = np.argsort(other != self.scene_data.labels[rows], kind="stable")
        return rows[order][(one != other)[order]]


@cached
def _home(recipe: Recipe, handling: Handling, view: View) -> Window:
    scene_data, own = unedited(recipe, handling), projection(recipe, handling, view)
    return own.window_around(own.drawn_places(scene_data, scene_data.drawing_order))
