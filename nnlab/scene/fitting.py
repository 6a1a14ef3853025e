"""Rules fitted on a scene's rows, either on the two features in view or on all of them."""

from collections.abc import MutableMapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from nnlab.arrays import Floats, Ints
from nnlab.columns import Layout
from nnlab.errors import InputError
from nnlab.lazy import lazy_property
from nnlab.limits import refuse_above
from nnlab.rules.base import SHARING_RULES, Rule
from nnlab.rules.batch_predict import fit_together, predict_together
from nnlab.rules.explanation import Explanation
from nnlab.rules.maps import Plane
from nnlab.rules.training import TrainingSet
from nnlab.scene.cache import cached
from nnlab.scene.model import Edits, Handling, Query, Recipe, Scene, View
from nnlab.scene.population import has_population
from nnlab.scene.projection import Projection, Window, project, projection
from nnlab.scene.rows import TEST, SceneData, unedited
from nnlab.scene.rule_spec import RuleSpec
from nnlab.scene.samples import Sample, can_draw_again, rows_of, sample_for, sampled

FEW_ROWS = 3_000  # Training rows, with which any rule predicts the held-out rows at once.


class Seen(NamedTuple):
    """Rows as a rule sees them: in all their features or, with ``axes``, only on those."""

    scene_data: SceneData
    axes: Projection | None

    @property
    def layout(self) -> Layout:
        """The names of the rule's features, and which of them hold categories."""
        if self.axes is None:
            return Layout(self.scene_data.dataset.feature_names, self.scene_data.dataset.categories)
        names = self.axes.names[:1] if self.axes.has_one_feature else self.axes.names
        return Layout(names, {axis: own for axis, own in enumerate(self.axes.categories) if own})

    def features(self, X: Floats) -> Floats:
        """Rows in the user's units, as the rule takes them."""
        if self.axes is None:
            return self.scene_data.prepared(X)
        return self.axes.seen(self.scene_data, X)


class FeatureView(NamedTuple):
    """The rows that a rule is fitted on: all their features or, with a ``view``, only the two in it."""

    recipe: Recipe
    handling: Handling
    edits: Edits
    view: View | None

    @property
    def scene_data(self) -> SceneData:
        return rows_of(self.recipe, self.handling, self.edits)

    @property
    def seen(self) -> Seen:
        return Seen(self.scene_data, projection(self.recipe, self.handling, self.view) if self.view else None)

    @property
    def columns(self) -> tuple[int, ...]:
        """The data's features that the rule's own are made of."""
        axes = self.seen.axes
        return axes.columns if axes and axes.columns else tuple(range(self.scene_data.X.shape[1]))

    @property
    def has_population(self) -> bool:
        """Whether fresh points can be drawn, so that the true error is known."""
        return has_population(self.recipe, self.edits)

    @property
    def can_draw_again(self) -> bool:
        return can_draw_again(self.recipe, self.handling, self.edits)

    def sample(self, number: int, size: int, n_drawn: int) -> Sample:
        return sample_for(self.recipe, self.handling, self.edits, number=number, size=size, n_drawn=n_drawn)

    def features(self, X: Floats) -> Floats:
        return self.seen.features(X)

    def seen_in(self, other_rows: SceneData) -> Seen:
        """The same view, with its axes chosen anew for other training rows."""
        if self.view is None:
            return Seen(other_rows, None)
        return Seen(other_rows, project(other_rows, self.handling.unit, self.view.kind, self.view.pair))


class Fitted(NamedTuple):
    """A fitted rule, with the scene's number for each of its classes and for each of its training rows.

    If its entry gives no explanations, it is an ``Outsider``, which can only predict.
    """

    rule: Rule
    classes: Ints
    rows: Ints


class TrainingRows(NamedTuple):
    rows: Ints
    X: Floats
    y: NDArray[Any]
    layout: Layout
    shared: MutableMapping[object, TrainingSet]  # Each lives for as long as a rule that uses it does.


def training_rows_of(seen: Seen, rows: Ints, handling: Handling) -> TrainingRows:
    scene_data = seen.scene_data
    labels = scene_data.labels[rows]
    if len(np.unique(labels)) < 2:
        problem = "All training points have one class." if len(labels) else "There are no points yet."
        raise InputError(
            f"{problem} Choose a class above the picture, then add or paint points of at least two classes."
        )
    X = seen.features(scene_data.X[rows])
    kept = handling.kept(X, labels, seen.layout.nominal)
    return TrainingRows(
        rows=rows[kept],
        X=X[kept],
        y=np.array(scene_data.classes, dtype=object)[labels[kept]],
        layout=seen.layout,
        shared=WeakValueDictionary(),
    )


@cached
def training_rows(feature_view: FeatureView) -> TrainingRows:
    return training_rows_of(feature_view.seen, feature_view.scene_data.train, feature_view.handling)


def _rows_kept(rule: Rule, given: TrainingRows) -> Ints | slice:
    """Which of the rows given to ``fit`` the rule holds: most keep all, but one may thin or reorder them."""
    if type(rule) in SHARING_RULES or not isinstance(rule, Rule):
        return slice(None)
    positions = {}
    for position, (row, label) in enumerate(zip(given.X, given.y, strict=True)):
        positions[row.tobytes(), label] = position
    kept_X = np.asarray(rule.training_.X, dtype=float)
    kept_y = rule.training_.classes[rule.training_.labels]
    return np.array([positions[row.tobytes(), label] for row, label in zip(kept_X, kept_y, strict=True)])


def fit_on(scene_data: SceneData, given: TrainingRows, specs: Sequence[RuleSpec]) -> list[Fitted]:
    for entry in (spec.entry for spec in specs):
        refuse_above(
            entry.max_rows or len(given.rows), len(given.rows), f"training rows for a picture of {entry.short}"
        )
    rules = [spec.entry.build_for(given.layout, seed=0, **spec.settings) for spec in specs]
    fit_together(rules, given.X, given.y, given.shared)

    class_numbers = {name: number for number, name in enumerate(scene_data.classes)}
    fitted = []
    for rule in rules:
        classes = np.array([class_numbers[name] for name in rule.classes_])
        fitted.append(Fitted(rule, classes, given.rows[_rows_kept(rule, given)]))
    return fitted


def fit_all(feature_view: FeatureView, specs: Sequence[RuleSpec]) -> list[Fitted]:
    """For the many rules of a sweep, which would crowd the cache."""
    return fit_on(feature_view.scene_data, training_rows(feature_view), specs)


def fit_on_sample(feature_view: FeatureView, sample: Sample, specs: Sequence[RuleSpec]) -> list[Fitted]:
    """Samples are many, and would crowd the cache too."""
    rows = sampled(feature_view.recipe, feature_view.handling, sample)
    given = training_rows_of(feature_view.seen._replace(scene_data=rows), rows.train, feature_view.handling)
    return fit_on(rows, given, specs)


@cached
def fit(feature_view: FeatureView, spec: RuleSpec) -> Fitted:
    return fit_all(feature_view, [spec])[0]


def predict_all(fitted_rules: Sequence[Fitted], queries: Floats) -> Ints:
    """Rules × queries: the scene's number of the predicted class."""
    predicted = np.empty((len(fitted_rules), len(queries)), np.int16)
    if len(queries):
        winners = predict_together([fitted.rule for fitted in fitted_rules], queries)
        for number, fitted in enumerate(fitted_rules):
            predicted[number] = fitted.classes[winners[number]]
    return predicted


def _predict_held_out(feature_view: FeatureView, fitted_rules: Sequence[Fitted]) -> Ints:
    scene_data = feature_view.scene_data
    return predict_all(fitted_rules, feature_view.features(scene_data.X[scene_data.drawn(TEST)]))


@cached
def _held_out_by_rule(feature_view: FeatureView) -> dict[RuleSpec, Ints]:
    """It fills as rules are asked. An entry for each stop of a slider would crowd the cache."""
    return {}


def predict_held_out_ahead(feature_view: FeatureView, specs: Sequence[RuleSpec], fitted: Sequence[Fitted]) -> None:
    """The rules of a sweep share one search, and ``held_out_predictions`` then finds their results."""
    _held_out_by_rule(feature_view).update(zip(specs, _predict_held_out(feature_view, fitted), strict=True))


def held_out_predictions(feature_view: FeatureView, spec: RuleSpec) -> Ints:
    """The class that the rule gives to each held-out row that is drawn."""
    by_rule = _held_out_by_rule(feature_view)
    if spec not in by_rule:
        (by_rule[spec],) = _predict_held_out(feature_view, [fit(feature_view, spec)])
    return by_rule[spec]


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

    def deciding(self, query: Query) -> FeatureView:
        """A picked row is decided in all its features, and a place by the rule that is drawn."""
        return self.full if self.scene_data.has(query.row) else self.shown

    def features_in_words(self, feature_view: FeatureView) -> str:
        """For data with more than two features, such as ``all 13 features``."""
        n_features = self.scene_data.X.shape[1]
        if feature_view.view is None:
            return f"all {n_features} features"
        return f"{'these 2' if self.projection.columns else '2 components'} of {n_features} features"

    def _row_of(self, query: Query) -> Floats:
        """As the rule that decides it takes it."""
        if self.scene_data.has(query.row):
            return self.full.features(self.scene_data.X[query.row][None])
        return self.rows_at(self.place_of(query)[None])

    def explain(self, spec: RuleSpec, query: Query) -> tuple[Explanation, Fitted]:
        fitted = fit(self.deciding(query), spec)
        return fitted.rule.explain(self._row_of(query)), fitted

    def predict(self, spec: RuleSpec, query: Query) -> int:
        return int(predict_all([fit(self.deciding(query), spec)], self._row_of(query))[0, 0])

    def classes_at(self, specs: Sequence[RuleSpec], places: Floats) -> Ints:
        """Rules × places: what their maps show there."""
        return predict_all([fit(self.shown, spec) for spec in specs], self.rows_at(places))

    def disagreements(self, first: RuleSpec, second: RuleSpec) -> Ints:
        """Held-out rows that the two rules, on all features, decide differently. Those the second gets right lead."""
        rows = self.scene_data.drawn(TEST)
        by_first, by_second = (held_out_predictions(self.full, spec) for spec in (first, second))
        differs = by_first != by_second
        second_is_right = by_second == self.scene_data.labels[rows]
        return np.concatenate([rows[differs & second_is_right], rows[differs & ~second_is_right]])


@lru_cache(maxsize=100)
def _axes_only(view: View) -> View:
    """The view without what only a slice needs, as a cache key that more scenes share."""
    return View(kind=view.kind, pair=view.pair)


@cached
def _home(recipe: Recipe, handling: Handling, view: View) -> Window:
    scene_data = unedited(recipe, handling)
    axes = projection(recipe, handling, view)
    return axes.window_around(axes.drawn_places(scene_data, scene_data.drawing_order))
