"""How rows become places on two axes, and places become rows."""

from dataclasses import dataclass

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.data.fisher import best_two
from nnlab.rules.maps import Plane
from nnlab.scene.cache import cached
from nnlab.scene.model import Handling, Recipe, View
from nnlab.scene.rows import SceneData, unedited

Window = tuple[float, float, float, float]  # Left, right, bottom, top.
EMPTY_WINDOW = (0.0, 10.0, 0.0, 10.0)

JITTER = 0.3
# The fractional parts of these numbers' multiples fill a square evenly, so a row's number fixes its jitter.
JITTER_STEPS = np.array([0.7548776662, 0.5698402910])

PCA_SAMPLE_ROWS = 20_000
TINY_VARIANCE = 1e-300


@dataclass(frozen=True, eq=False)
class Projection:
    """Two axes through a scene's features.

    A *place* is in the axes' own units. Its *spot*, (place − shift) / span, is in the units that the rule sees.

    Attributes
    ----------
    names : tuple of two str
        The axes' titles.
    columns : tuple of int
        The one or two features on the axes; none for principal components.
    directions : ndarray of shape (2, n_features)
        Each axis in the prepared features. It is zero if the rule cannot see the axis, as for a constant feature.
    shift, span : ndarray of shape (2,)
        From places to spots.
    categories : tuple
        For each axis, the names of its categories, or None if it is numeric.
    centre : ndarray of shape (n_features,)
        The prepared row from which principal components are measured.
    """

    names: tuple[str, str]
    columns: tuple[int, ...]
    directions: Floats
    shift: Floats
    span: Floats
    categories: tuple[tuple[str, ...] | None, ...]
    centre: Floats

    @property
    def is_pca(self) -> bool:
        return not self.columns

    @property
    def has_one_feature(self) -> bool:
        return len(self.columns) == 1

    @property
    def is_metric(self) -> bool:
        """Whether both axes are lengths, and so must share one scale."""
        return not self.has_one_feature and not any(self.categories)

    def places(self, scene_data: SceneData, X: Floats) -> Floats:
        """Where these rows, in the user's units, lie on the axes."""
        if self.is_pca:
            return self.seen(scene_data, X) * self.span
        if self.has_one_feature:
            return np.column_stack([X, np.zeros(len(X))])
        return X.take(self.columns, axis=1)

    def drawn_places(self, scene_data: SceneData, rows: Ints) -> Floats:
        """Points that share a category, or have no second feature, are spread a little so that each can be seen."""
        places = self.places(scene_data, scene_data.X[rows])
        if self.is_metric:
            return places
        is_spread = [bool(self.categories[0]), bool(self.categories[1]) or self.has_one_feature]
        fractions = (rows[:, None] * JITTER_STEPS) % 1
        jitter = JITTER * (2 * fractions - 1)
        return places + np.where(is_spread, jitter, 0)

    def spots(self, places: Floats, axis: int) -> Floats:
        """Places along one axis, in the units that the rule sees. On a nominal axis, the nearest category."""
        categories = self.categories[axis]
        if categories:
            return np.clip(np.rint(places), 0, len(categories) - 1)
        return (places - self.shift[axis]) / self.span[axis]

    def seen(self, scene_data: SceneData, X: Floats) -> Floats:
        """These rows as a rule that is refitted on the axes takes them."""
        if self.is_pca:
            return (scene_data.prepared(X) - self.centre) @ self.directions.T
        columns = list(self.columns)
        return np.ascontiguousarray((X[:, columns] - scene_data.shift[columns]) / scene_data.span[columns])

    @property
    def own_plane(self) -> Plane:
        """The axes, in the features of a rule that is refitted on them."""
        n_features = 1 if self.has_one_feature else 2
        unit_vectors = np.eye(2, n_features)
        is_visible = self.directions.any(axis=1)
        unit_vectors[~is_visible] = 0
        return Plane(origin=np.zeros(n_features), across=unit_vectors[0], up=unit_vectors[1])

    def plane_through(self, prepared_row: Floats) -> Plane:
        """The axes in all features, with the hidden ones as this row has them."""
        spot = self.directions @ (prepared_row - self.centre)
        origin = prepared_row - self.directions.T @ spot
        return Plane(origin=origin, across=self.directions[0], up=self.directions[1])

    def moved(self, scene_data: SceneData, row: Floats, x: float, y: float) -> Floats:
        """The row, slid along the axes to this place. Both it and the result are in the user's units."""
        target = np.array([x, y])
        if self.is_pca:
            start = self.places(scene_data, row[None])[0]
            prepared_step = (target - start) / self.span @ self.directions
            finite_span = np.where(np.isfinite(scene_data.span), scene_data.span, 0)  # A constant feature stays.
            return row + prepared_step * finite_span
        values = row.copy()
        for axis, column in enumerate(self.columns):
            place = target[axis]
            values[column] = self.spots(place, axis) if self.categories[axis] else place
        return values

    def window_around(self, places: Floats, pad: float = 0.06) -> Window:
        """The window that holds these places, with a margin of ``pad`` times their extent."""
        if len(places) == 0:
            return EMPTY_WINDOW
        low = places.min(axis=0)
        high = places.max(axis=0)
        extent = high - low

        # An axis with no extent takes the other's margin if both are lengths, and otherwise one unit.
        widest = (extent / self.span).max() if self.is_metric else 0
        fallback = (pad * widest or 1) * self.span
        margin = np.where(high > low, pad * extent, fallback)

        left, bottom = low - margin
        right, top = high + margin
        return left, right, bottom, top


def projection(recipe: Recipe, handling: Handling, view: View) -> Projection:
    """The axes that the view asks for or, if the data does not allow those, the best pair of features."""
    return _projection(recipe, handling, view.kind, view.pair)


@cached
def _projection(recipe: Recipe, handling: Handling, kind: str, pair: tuple[int, int]) -> Projection:
    return project(unedited(recipe, handling), handling.unit, kind, pair)


def project(scene_data: SceneData, unit: float, kind: str, pair: tuple[int, int]) -> Projection:
    """The same for any rows, and not through the cache."""
    n_features = scene_data.X.shape[1]
    n_numeric = n_features - len(scene_data.dataset.nominal)
    if kind == "pca" and n_numeric >= 2 and len(scene_data.train) > 2:
        return _onto_components(scene_data, unit)
    if kind == "pair" and max(pair) < n_features and pair[0] != pair[1]:
        return _onto_features(scene_data, pair)
    if n_features <= 2:
        return _onto_features(scene_data, tuple(range(n_features)))
    return _onto_features(scene_data, tuple(best_two(scene_data.fisher).tolist()))


def _onto_components(scene_data: SceneData, unit: float) -> Projection:
    """The first two principal components of the training rows' numeric features."""
    nominal = scene_data.dataset.nominal
    stride = len(scene_data.train) // PCA_SAMPLE_ROWS + 1
    rows = scene_data.prepared(scene_data.X[scene_data.train[::stride]])
    rows[:, nominal] = 0
    centre = rows.mean(axis=0)
    variances, vectors = np.linalg.eigh((rows - centre).T @ (rows - centre))
    total_variance = max(variances.sum(), TINY_VARIANCE)

    directions = np.empty((2, len(centre)))
    names = []
    for axis, component in enumerate((-1, -2)):  # eigh puts the largest last.
        direction = vectors[:, component].copy()
        direction[nominal] = 0
        # An eigenvector's sign is arbitrary. Make its largest entry positive, so that every machine draws the same.
        largest_entry = direction[np.abs(direction).argmax()]
        directions[axis] = direction * np.sign(largest_entry)
        share = variances[component] / total_variance
        names.append(f"principal component {axis + 1} ({share:.0%} of the variance)")

    return Projection(
        names=(names[0], names[1]),
        columns=(),
        directions=directions,
        shift=np.zeros(2),
        span=np.full(2, 1 / unit),
        categories=(None, None),
        centre=centre,
    )


def _onto_features(scene_data: SceneData, columns: tuple[int, ...]) -> Projection:
    """One feature on each axis. With only one, the second axis just spreads the points."""
    n_features = scene_data.X.shape[1]
    names = ["", "(spread out to be seen)"]
    categories: list[tuple[str, ...] | None] = [None, None]
    directions = np.zeros((2, n_features))
    shift = np.zeros(2)
    span = np.ones(2)
    for axis, column in enumerate(columns):
        names[axis] = scene_data.dataset.feature_names[column]
        categories[axis] = scene_data.dataset.categories.get(column)
        shift[axis] = scene_data.shift[column]
        if np.isfinite(scene_data.span[column]):
            directions[axis, column] = 1
            span[axis] = scene_data.span[column]
    return Projection(
        names=(names[0], names[1]),
        columns=columns,
        directions=directions,
        shift=shift,
        span=span,
        categories=tuple(categories),
        centre=np.zeros(n_features),
    )
