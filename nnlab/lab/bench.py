"""Rules fitted on a scene's rows, either on the two features in view or on all of them."""

from collections.abc import MutableMapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from nnlab.arrays import Floats, Ints
from nnlab.errors import InputError
from nnlab.lab.cache import remembered
from nnlab.lab.projection import Projection, Window, projection
from nnlab.lab.world import TEST, World, edited, unedited
from nnlab.rules.base import SHARING_RULES, Rule
from nnlab.rules.catalogue import RULES
from nnlab.rules.explanation import Explanation
from nnlab.rules.maps import Plane
from nnlab.rules.together import fit_together, predict_together
from nnlab.rules.training import TrainingSet
from nnlab.scene import Choice, Edits, Handling, Query, Recipe, Scene, View


class Sight(NamedTuple):
    """The rows that a rule is fitted on: all their features or, with a ``view``, only the two in it."""

    recipe: Recipe
    handling: Handling
    edits: Edits
    view: View | None

    @property
    def world(self) -> World:
        return edited(self.recipe, self.handling, self.edits)

    def features(self, X: Floats) -> Floats:
        if self.view is None:
            return self.world.prepared(X)
        return projection(self.recipe, self.handling, self.view).seen(self.world, X)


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


@remembered
def _training_rows(sight: Sight) -> _TrainingRows:
    world = sight.world
    labels = world.labels[world.train]
    if len(np.unique(labels)) < 2:
        start = "All training points have one class." if len(labels) else "There are no points yet."
        raise InputError(f"{start} Choose a class above the picture, then add or paint points of at least two classes.")
    nominal = world.data.nominal
    if sight.view is not None:
        categories = projection(sight.recipe, sight.handling, sight.view).categories
        nominal = [axis for axis, names in enumerate(categories) if names]
    y = np.array(world.classes, dtype=object)[labels]
    return _TrainingRows(sight.features(world.X[world.train]), y, nominal, WeakValueDictionary())


def _rows_kept(rule: Rule, given: _TrainingRows) -> Ints | slice:
    """Which of the rows given to ``fit`` the rule holds: most keep all, but one may thin or reorder them."""
    if type(rule) in SHARING_RULES:
        return slice(None)
    places = {(row.tobytes(), label): place for place, (row, label) in enumerate(zip(given.X, given.y, strict=True))}
    training = rule.training_
    kept = zip(np.asarray(training.X, dtype=float), training.classes[training.labels], strict=True)
    return np.array([places[row.tobytes(), label] for row, label in kept])


def fit_all(sight: Sight, choices: Sequence[Choice]) -> list[Fitted]:
    world = sight.world
    given = _training_rows(sight)
    rules = [RULES[choice.name].build(nominal=given.nominal, **choice.settings) for choice in choices]
    fit_together(rules, given.X, given.y, given.shared)
    numbers = {name: number for number, name in enumerate(world.classes)}
    return [
        Fitted(rule, np.array([numbers[name] for name in rule.classes_]), world.train[_rows_kept(rule, given)])
        for rule in rules
    ]


@remembered
def fit(sight: Sight, choice: Choice) -> Fitted:
    return fit_all(sight, [choice])[0]


@remembered
def predictions(sight: Sight, choices: tuple[Choice, ...], role: int) -> Ints:
    """Choices × the drawn rows of this role: the predicted class."""
    rows = sight.world.drawn(role)
    fitted = [fit(sight, choices[0])] if len(choices) == 1 else fit_all(sight, choices)
    if not len(rows):
        return np.empty((len(choices), 0), np.int16)
    winners = predict_together([own.rule for own in fitted], sight.features(sight.world.X[rows]))
    return np.array([own.classes[found] for own, found in zip(fitted, winners, strict=True)], np.int16)


def accuracies(sight: Sight, choices: Sequence[Choice], role: int = TEST) -> Floats:
    """NaN if there are no such rows."""
    truth = sight.world.labels[sight.world.drawn(role)]
    hits = predictions(sight, tuple(choices), role) == truth
    return hits.mean(axis=1) if len(truth) else np.full(len(choices), np.nan)


class Bench:
    """What a scene lays out before any rule is chosen."""

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.full = Sight(scene.data, scene.handling, scene.edits, None)
        self.world = self.full.world
        self.projection: Projection = projection(scene.data, scene.handling, scene.view)
        self.hides_features = self.world.X.shape[1] > 2
        self.is_slice = self.hides_features and scene.view.mode == "slice"
        self.shown = (
            self.full if self.is_slice else self.full._replace(view=View(kind=scene.view.kind, pair=scene.view.pair))
        )

    @cached_property
    def anchor(self) -> Floats:
        """The row that supplies the hidden features, in the user's units."""
        view, world = self.scene.view, self.world
        base = unedited(self.scene.data, self.scene.handling)
        row = (world.X[view.anchor] if world.has(view.anchor) else base.mean).copy()
        for feature, value in view.hidden:
            if feature < len(row):
                row[feature] = value
        return row

    @cached_property
    def plane(self) -> Plane:
        if self.is_slice:
            return self.projection.plane_through(self.world.prepared(self.anchor))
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
        if self.world.has(query.row):
            return self.projection.drawn_places(self.world, np.array([query.row]))[0]
        return np.array([query.x, query.y])

    def explain(self, choice: Choice, query: Query) -> tuple[Explanation, Fitted]:
        """A picked row is explained in all its features, a place by the rule drawn."""
        if self.world.has(query.row):
            fitted, row = fit(self.full, choice), self.full.features(self.world.X[query.row][None])
        else:
            fitted, row = fit(self.shown, choice), self.rows_at(self.place_of(query)[None])
        return fitted.rule.explain(row), fitted

    def disagreements(self, first: Choice, second: Choice) -> Ints:
        """Held-out rows that the two rules, on all features, decide differently. Those the second gets right lead."""
        rows = self.world.drawn(TEST)
        one, other = predictions(self.full, (first, second), TEST)
        order = np.argsort(other != self.world.labels[rows], kind="stable")
        return rows[order][(one != other)[order]]


@remembered
def _home(recipe: Recipe, handling: Handling, view: View) -> Window:
    world, own = unedited(recipe, handling), projection(recipe, handling, view)
    return own.window_around(own.drawn_places(world, world.drawing_order))
