"""Rules fitted on a scene's rows, either on the two features in view or on all of them."""

from collections.abc import MutableMapping, Sequence
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from nnlab.arrays import Floats, Ints
from nnlab.data.lazy import lazy_property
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

    @property
    def nominal(self) -> list[int]:
        """Which of the rule's features hold categories."""
        if self.view is None:
            return self.scene_data.dataset.nominal
        categories = projection(self.recipe, self.handling, self.view).categories
        return [axis for axis, names in enumerate(categories) if names]

    def features(self, X: Floats) -> Floats:
        """Rows in the user's units, as the rule takes them."""
        if self.view is None:
            return self.scene_data.prepared(X)
        return projection(self.recipe, self.handling, self.view).seen(self.scene_data, X)


class Fitted(NamedTuple):
    """A fitted rule, with the scene's number for each of its classes and for each of its training rows."""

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
        problem = "All training points have one class." if len(labels) else "There are no points yet."
        raise InputError(
            f"{problem} Choose a class above the picture, then add or paint points of at least two classes."
        )
    return _TrainingRows(
        X=feature_view.features(scene_data.X[scene_data.train]),
        y=np.array(scene_data.classes, dtype=object)[labels],
        nominal=feature_view.nominal,
        shared=WeakValueDictionary(),
    )


def _rows_kept(rule: Rule, given: _TrainingRows) -> Ints | slice:
    """Which of the rows given to ``fit`` the rule holds: most keep all, but one may thin or reorder them."""
    if type(rule) in SHARING_RULES:
        return slice(None)
    positions = {}
    for position, (row, label) in enumerate(zip(given.X, given.y, strict=True)):
        positions[row.tobytes(), label] = position
    kept_X = np.asarray(rule.training_.X, dtype=float)
    kept_y = rule.training_.classes[rule.training_.labels]
    return np.array([positions[row.tobytes(), label] for row, label in zip(kept_X, kept_y, strict=True)])


def fit_all(feature_view: FeatureView, specs: Sequence[RuleSpec]) -> list[Fitted]:
    scene_data = feature_view.scene_data
    given = _training_rows(feature_view)
    rules = [RULES[spec.name].build(nominal=given.nominal, **spec.settings) for spec in specs]
    fit_together(rules, given.X, given.y, given.shared)

    class_numbers = {name: number for number, name in enumerate(scene_data.classes)}
    fitted = []
    for rule in rules:
        classes = np.array([class_numbers[name] for name in rule.classes_])
        rows = scene_data.train[_rows_kept(rule, given)]
        fitted.append(Fitted(rule, classes, rows))
    return fitted


@cached
def fit(feature_view: FeatureView, spec: RuleSpec) -> Fitted:
    return fit_all(feature_view, [spec])[0]


@cached
def predictions(feature_view: FeatureView, specs: tuple[RuleSpec, ...], role: int) -> Ints:
    """Rules × the drawn rows of this role: the number of the predicted class."""
    scene_data = feature_view.scene_data
    rows = scene_data.drawn(role)
    # A single rule is fitted through the cache, where its map finds it. The many of a sweep would crowd that.
    fitted_rules = [fit(feature_view, specs[0])] if len(specs) == 1 else fit_all(feature_view, specs)
    predicted = np.empty((len(specs), len(rows)), np.int16)
    if len(rows) == 0:
        return predicted
    queries = feature_view.features(scene_data.X[rows])
    winners = predict_together([fitted.rule for fitted in fitted_rules], queries)
    for number, fitted in enumerate(fitted_rules):
        predicted[number] = fitted.classes[winners[number]]
    return predicted


def accuracies(feature_view: FeatureView, specs: Sequence[RuleSpec], role: int = TEST) -> Floats:
    """For each rule, the share of the drawn rows of this role that it gets right. NaN if there are none."""
    scene_data = feature_view.scene_data
    truth = scene_data.labels[scene_data.drawn(role)]
    is_right = predictions(feature_view, tuple(specs), role) == truth
    if len(truth) == 0:
        return np.full(len(specs), np.nan)
    return is_right.mean(axis=1)


class SceneModels:
    """A scene's rows and its 2-D view. It is cheap to make, as all that is slow comes from the cache.

    Attributes
    ----------
    scene : Scene
    scene_data : SceneData
        The rows, as edited.
    projection : Projection
        The two axes.
    hides_features : bool
        Whether the data has more than two features.
    is_slice : bool
        Whether the map is a slice through the rule in all features, and not a rule refitted on the axes.
    full : FeatureView
        All features.
    shown : FeatureView
        The features of the rule that is drawn.
    """

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.full = FeatureView(scene.data, scene.handling, scene.edits, view=None)
        self.scene_data = self.full.scene_data
        self.projection: Projection = projection(scene.data, scene.handling, scene.view)
        self.hides_features = self.scene_data.X.shape[1] > 2
        self.is_slice = self.hides_features and scene.view.mode == "slice"
        if self.is_slice:
            self.shown = self.full
        else:
            self.shown = self.full._replace(view=_axes_only(scene.view))

    @lazy_property
    def anchor(self) -> Floats:
        """The row that supplies the hidden features, in the user's units."""
        view = self.scene.view
        if self.scene_data.has(view.anchor):
            row = self.scene_data.X[view.anchor].copy()
        else:
            row = unedited(self.scene.data, self.scene.handling).mean.copy()
        for feature, value in view.hidden:
            if feature < len(row):
                row[feature] = value
        return row

    @lazy_property
    def plane(self) -> Plane:
        """The axes, in the features of the rule that is drawn."""
        if self.is_slice:
            return self.projection.plane_through(self.scene_data.prepared(self.anchor))
        return self.projection.own_plane

    @lazy_property
    def home(self) -> Window:
        """The window around the data as it was before any edit."""
        return _home(self.scene.data, self.scene.handling, _axes_only(self.scene.view))

    @property
    def query_or_centre(self) -> Query:
        if self.scene.query:
            return self.scene.query
        left, right, bottom, top = self.home
        return Query(x=(left + right) / 2, y=(bottom + top) / 2)

    def rows_at(self, places: Floats) -> Floats:
        """The queries that these places stand for, as the rule that is drawn takes them."""
        x = self.projection.spots(places[:, [0]], axis=0)
        y = self.projection.spots(places[:, [1]], axis=1)
        return self.plane.origin + x * self.plane.across + y * self.plane.up

    def place_of(self, query: Query) -> Floats:
        """Where the query is drawn."""
        if self.scene_data.has(query.row):
            return self.projection.drawn_places(self.scene_data, np.array([query.row]))[0]
        return np.array([query.x, query.y])

    def explain(self, spec: RuleSpec, query: Query) -> tuple[Explanation, Fitted]:
        """A picked row is explained in all its features, a place by the rule that is drawn."""
        if self.scene_data.has(query.row):
            fitted = fit(self.full, spec)
            row = self.full.features(self.scene_data.X[query.row][None])
        else:
            fitted = fit(self.shown, spec)
            row = self.rows_at(self.place_of(query)[None])
        return fitted.rule.explain(row), fitted

    def disagreements(self, first: RuleSpec, second: RuleSpec) -> Ints:
        """Held-out rows that the two rules, on all features, decide differently. Those the second gets right lead."""
        rows = self.scene_data.drawn(TEST)
        by_first, by_second = predictions(self.full, (first, second), TEST)
        differs = by_first != by_second
        second_is_right = by_second == self.scene_data.labels[rows]
        return np.concatenate([rows[differs & second_is_right], rows[differs & ~second_is_right]])


def _axes_only(view: View) -> View:
    """The view without what only a slice needs, as a cache key that more scenes share."""
    return View(kind=view.kind, pair=view.pair)


@cached
def _home(recipe: Recipe, handling: Handling, view: View) -> Window:
    scene_data = unedited(recipe, handling)
    axes = projection(recipe, handling, view)
    return axes.window_around(axes.drawn_places(scene_data, scene_data.drawing_order))
