"""How rows become places on two axes, and places become queries."""

from dataclasses import dataclass

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.data.fisher import best_two
from nnlab.rules.maps import Plane
from nnlab.scene.cache import cached
from nnlab.scene.model import Handling, Recipe, View
from nnlab.scene.rows import SceneData, unedited

Window = tuple[float, float, float, float]
JITTER = 0.3


@dataclass(frozen=True, eq=False)
class Projection:
    """A *place* is in the axes' own units. Its *spot*, (place − shift) / span, is in the units that the rule sees."""

    names: tuple[str, str]
    columns: tuple[int, ...]  # The one or two features on the axes; none for principal components.
    directions: Floats  # 2 × features; zero for an axis that the rule cannot see.
    shift: Floats
    span: Floats
    categories: tuple[tuple[str, ...] | None, ...]
    centre: Floats  # Prepared. Principal components are measured from here.

    @property
    def is_metric(self) -> bool:
        """Whether both axes are lengths, and so must share one scale."""
        return len(self.columns) != 1 and not any(self.categories)

    def places(self, scene_data: SceneData, X: Floats) -> Floats:
        if not self.columns:
            return (scene_data.prepared(X) - self.centre) @ self.directions.T * self.span
        return X[:, self.columns] if len(self.columns) == 2 else np.c_[X, np.zeros(len(X))]

    def drawn_places(self, scene_data: SceneData, rows: Ints) -> Floats:
        """Points that share a category, or have no second feature, are spread a little so that each can be seen."""
        if self.is_metric:
            return self.places(scene_data, scene_data.X[rows])
        spread = np.array([bool(self.categories[0]), bool(self.categories[1]) or len(self.columns) == 1])
        scatter = (rows[:, None] * np.array([0.7548776662, 0.5698402910])) % 1 * 2 - 1
        return self.places(scene_data, scene_data.X[rows]) + JITTER * scatter * spread

    def spots(self, places: Floats, axis: int) -> Floats:
        if names := self.categories[axis]:
            return np.clip(np.rint(places), 0, len(names) - 1)
        return (places - self.shift[axis]) / self.span[axis]

    def seen(self, scene_data: SceneData, X: Floats) -> Floats:
        """The rows as a rule refitted on the view takes them."""
        if self.columns:
            columns = list(self.columns)
            return np.ascontiguousarray((X[:, columns] - scene_data.shift[columns]) / scene_data.span[columns])
        return (scene_data.prepared(X) - self.centre) @ self.directions.T

    @property
    def own_plane(self) -> Plane:
        """The axes in the features of a rule refitted on the view."""
        units = np.diag(self.directions.any(axis=1).astype(float))[:, : len(self.columns) or 2]
        return Plane(np.zeros(units.shape[1]), *np.ascontiguousarray(units))

    def plane_through(self, prepared_row: Floats) -> Plane:
        """The axes in all features, with the hidden ones as this row has them."""
        return Plane(
            prepared_row - self.directions.T @ (self.directions @ (prepared_row - self.centre)), *self.directions
        )

    def moved(self, scene_data: SceneData, row: Floats, x: float, y: float) -> Floats:
        """The row, slid along the view to this place."""
        if not self.columns:
            step = (np.array([x, y]) - self.places(scene_data, row[None])[0]) / self.span @ self.directions
            return row + step * np.where(np.isfinite(scene_data.span), scene_data.span, 0)
        values = row.copy()
        for axis, (column, place) in enumerate(zip(self.columns, (x, y), strict=False)):
            values[column] = self.spots(np.array(place), axis) if self.categories[axis] else place
        return values

    def window_around(self, places: Floats, pad: float = 0.06) -> Window:
        if not len(places):
            return 0.0, 10.0, 0.0, 10.0
        low, high = places.min(axis=0), places.max(axis=0)
        widest = ((high - low) / self.span).max() if self.is_metric else 0
        x, y = np.where(high > low, pad * (high - low), (pad * widest or 1) * self.span)
        return low[0] - x, high[0] + x, low[1] - y, high[1] + y


def _principal(scene_data: SceneData, unit: float) -> Projection:
    rows = scene_data.prepared(scene_data.X[scene_data.train[:: len(scene_data.train) // 20_000 + 1]])
    rows[:, scene_data.dataset.nominal] = 0
    centre = rows.mean(axis=0)
    variances, vectors = np.linalg.eigh((rows - centre).T @ (rows - centre))
    directions, shares = vectors[:, :-3:-1].T.copy(), variances[:-3:-1] / max(variances.sum(), 1e-300)
    directions[:, scene_data.dataset.nominal] = 0
    directions *= np.sign(directions[[0, 1], np.abs(directions).argmax(axis=1)])[:, None]
    first, second = (f"principal component {n + 1} ({share:.0%} of the variance)" for n, share in enumerate(shares))
    return Projection((first, second), (), directions, np.zeros(2), np.full(2, 1 / unit), (None, None), centre)


def _pair(scene_data: SceneData, columns: tuple[int, ...]) -> Projection:
    directions, shift, span = np.zeros((2, scene_data.X.shape[1])), np.zeros(2), np.ones(2)
    for axis, column in enumerate(columns):
        shift[axis] = scene_data.shift[column]
        if np.isfinite(scene_data.span[column]):
            directions[axis, column], span[axis] = 1, scene_data.span[column]
    names = [*(scene_data.dataset.feature_names[column] for column in columns), "(spread out to be seen)"]
    categories = [*(scene_data.dataset.categories.get(column) for column in columns), None]
    return Projection(
        (names[0], names[1]), columns, directions, shift, span, tuple(categories[:2]), np.zeros(directions.shape[1])
    )


@cached
def _projection(recipe: Recipe, handling: Handling, kind: str, pair: tuple[int, int]) -> Projection:
    scene_data = unedited(recipe, handling)
    n_features = scene_data.X.shape[1]
    if kind == "pca" and n_features - len(scene_data.dataset.nominal) >= 2 and len(scene_data.train) > 2:
        return _principal(scene_data, handling.unit)
    if kind == "pair" and max(pair) < n_features and pair[0] != pair[1]:
        return _pair(scene_data, pair)
    return _pair(
        scene_data, tuple(range(n_features)) if n_features <= 2 else tuple(best_two(scene_data.fisher).tolist())
    )


def projection(recipe: Recipe, handling: Handling, view: View) -> Projection:
    return _projection(recipe, handling, view.kind, view.pair)
