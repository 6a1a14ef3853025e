"""Training rows under one dissimilarity, with what rules share: search indexes and sphere radii."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nnlab.arrays import Floats, Ints
from nnlab.errors import InputError
from nnlab.kernels.search import UNCORRECTED, Correction, Nearest
from nnlab.kernels.threads import blocks, on_all_cores
from nnlab.lazy import lazy_property
from nnlab.rules.fitted_metric import FittedMetric
from nnlab.rules.index import Index

MAX_SMALL_ROWS = 2000  # Up to this many rows, neither threads nor skipping copies repays its cost.
COPY_SAMPLE_SIZE = 1000


class Search(NamedTuple):
    """The neighbours that a rule needs: the k nearest of any class, or of each class."""

    k: int
    per_class: bool
    correction: Correction = UNCORRECTED


class Neighborhood(NamedTuple):
    """What a search found.

    Queries come in tiles of equal size. Outside maps there is one tile, which holds them all. A *lane* is the
    search of one group from every query of one tile. The groups are the classes or, for the k nearest of any
    class, the single group 0.
    """

    queries: Floats  # Features × queries
    nearest: Nearest  # (Lanes · queries per tile) × k
    tile: Ints  # Of each lane
    group: Ints  # Of each lane

    @property
    def queries_per_tile(self) -> int:
        return len(self.nearest.rows) // len(self.tile)

    def table(self, scores: Floats, n_classes: int) -> Floats:
        """Queries × classes from one score for each row of ``nearest``. Several sets of scores give stacked tables.

        A class that was not searched in a tile scores infinity there, and so cannot win.
        """
        queries_per_tile = self.queries_per_tile
        n_tiles = self.queries.shape[1] // queries_per_tile
        by_lane = scores.reshape(-1, len(self.tile), queries_per_tile)  # Tables × lanes × queries
        tables = np.full((len(by_lane), n_tiles, queries_per_tile, n_classes), np.inf)
        tables[:, self.tile, :, self.group] = by_lane.transpose(1, 0, 2)  # NumPy puts the indexed axis first.
        return tables.reshape(-1, n_classes)


class TrainingSet:
    """Training rows under one metric. Whatever takes time is computed on first use, and then shared between rules.

    Attributes
    ----------
    X : ndarray of shape (n_samples, n_features)
        The rows as they were given.
    classes : ndarray of shape (n_classes,)
        The class labels.
    labels : ndarray of shape (n_samples,)
        The place of each row's class in ``classes``.
    counts : ndarray of shape (n_classes,)
        The number of rows in each class.
    fitted_metric : FittedMetric
        The metric.
    features, coordinates : ndarray
        The rows in the two forms that the metric gives them.
    """

    def __init__(self, X: NDArray[Any], classes: NDArray[Any], labels: Ints, fitted_metric: FittedMetric) -> None:
        if len(classes) < 2:
            raise InputError("The training rows hold only one class. A rule needs at least two classes to choose from.")
        self.X = X
        self.classes = classes
        self.labels = labels.astype(np.int32)
        self.counts = np.bincount(labels, minlength=len(classes))
        self.fitted_metric = fitted_metric
        self.features = fitted_metric.features(X)
        self.coordinates = fitted_metric.coordinates(self.features)

    @lazy_property
    def members(self) -> list[Ints]:
        """The rows of each class, in ascending order."""
        rows_by_class = np.argsort(self.labels, kind="stable").astype(np.int32)
        class_ends = np.cumsum(self.counts)
        return np.split(rows_by_class, class_ends[:-1])

    @lazy_property
    def columns(self) -> Floats:
        """The coordinates, stored feature by feature."""
        return self.fitted_metric.by_feature(self.coordinates)

    def columns_of(self, rows: Ints) -> Floats:
        """The same for these rows, in this order."""
        return self.fitted_metric.by_feature(self.coordinates[rows])

    @property
    def width(self) -> int:
        """The coordinates that a row stores: all of them or, if it is sparse, about so many."""
        return self.coordinates.size // len(self.labels) + 1

    @property
    def scan_work(self) -> int:
        """The steps of measuring one query against all rows."""
        return self.coordinates.size * self.fitted_metric.metric.slowness

    def mean_of(self, rows: Sequence[int] | Ints) -> Floats:
        """The mean of these rows in the columns of X, with NaN in the nominal ones."""
        return self.points_at(rows).sum(axis=0) / len(rows)

    def points_at(self, rows: Sequence[int] | Ints) -> Floats:
        """These rows themselves, in the same form."""
        values: Any = self.X[np.asarray(rows)]
        if not isinstance(values, np.ndarray):
            values = values.toarray()
        if self.fitted_metric.nominal:
            values = values.astype(object)
            values[:, self.fitted_metric.nominal] = np.nan
        return values.astype(float, copy=False)

    def _index_of(self, rows: Ints) -> Index:
        return self.fitted_metric.index(self.coordinates, rows)

    @lazy_property
    def _index(self) -> Index:
        return self._index_of(np.arange(len(self.labels)))

    @lazy_property
    def _class_indexes(self) -> list[Index]:
        return [self._index_of(rows) for rows in self.members]

    def search(self, features: Floats, search: Search) -> Neighborhood:
        """Find the neighbours of these queries, which form one tile."""
        queries = self.fitted_metric.coordinates(features)
        if search.per_class:
            found = [index.nearest(queries, search.k, search.correction) for index in self._class_indexes]
            distances, rows = zip(*found, strict=True)
            nearest = Nearest(np.concatenate(distances), np.concatenate(rows))
            n_lanes = len(found)
        else:
            nearest = self._index.nearest(queries, search.k, search.correction)
            n_lanes = 1
        return Neighborhood(features.T, nearest, tile=np.zeros(n_lanes, np.int32), group=np.arange(n_lanes))

    def search_others(self, rows: slice, search: Search) -> Neighborhood:
        """Find the neighbours of these training rows, other than each itself."""
        k = search.k
        neighborhood = self.search(self.features[rows], search._replace(k=k + 1))
        distances, found = neighborhood.nearest
        own_rows = np.tile(np.arange(rows.start, rows.stop), len(neighborhood.tile))
        is_itself = (found == own_rows[:, None]) & (distances < np.inf)
        is_itself[~is_itself.any(axis=1), -1] = True  # It is not among them, so the last one goes.
        nearest = Nearest(distances[~is_itself].reshape(-1, k), found[~is_itself].reshape(-1, k))
        return neighborhood._replace(nearest=nearest)

    def nearest_others(self, rows: slice, k: int) -> Nearest:
        """The same for the k nearest of any class."""
        return self.search_others(rows, Search(k, per_class=False)).nearest

    def sort_all(self, features: Floats) -> Nearest:
        """Every training row for each query, nearest first. Rows at equal distances come in no fixed order."""
        distances = self.fitted_metric.distances(features, self.columns)
        rows = np.argsort(distances)
        distances.sort()
        return Nearest(distances, rows)

    def nearness(self, features: Floats) -> Ints:
        """Queries × classes: 0 for the class that owns the nearest point, 1 for the next, and so on."""
        nearest = self.search(features, Search(k=1, per_class=True)).nearest
        distances = nearest.distances.reshape(len(self.classes), -1).T
        rows = nearest.rows.reshape(len(self.classes), -1).T
        nearest_first = np.lexsort((rows, distances))  # By distance, and then by row.
        return np.argsort(nearest_first).astype(np.int32)

    @lazy_property
    def rivals(self) -> Nearest:
        """Each row's nearest point of another class, whose distance is the radius of the row's sphere.

        The classes are cut into two halves that search each other, and then each half is cut in the same way.
        So every pair of classes meets once, in far fewer searches than there are pairs.
        """
        n_rows = len(self.labels)
        best = Nearest(np.full(n_rows, np.inf), np.zeros(n_rows, np.int32))
        groups = [self.members]
        while groups:
            searches = []
            halves = []
            for group in groups:
                middle = len(group) // 2
                searches += self._searches_between(group[:middle], group[middle:])
                halves += [group[:middle], group[middle:]]
            on_all_cores(lambda job: self._improve_rivals(*job, best), searches, is_worth_it=n_rows > MAX_SMALL_ROWS)
            groups = [half for half in halves if len(half) > 1]
        return best

    def _searches_between(self, some_classes: list[Ints], other_classes: list[Ints]) -> list[tuple[Ints, Index]]:
        """Blocks of each side's rows, each with the index of the other side."""
        first = np.sort(np.concatenate(some_classes))
        second = np.sort(np.concatenate(other_classes))
        row_bytes = 8 * self.width
        searches = []
        for rows, others in ((first, second), (second, first)):
            index = self._index_of(others)
            row_work = self.scan_work * len(others) // len(self.labels) // 4  # One neighbour takes less than a scan.
            searches += [(rows[block], index) for block in blocks(len(rows), row_bytes, row_work)]
        return searches

    def _improve_rivals(self, rows: Ints, others: Index, best: Nearest) -> None:
        nearest = others.nearest(self.coordinates[rows], k=1)
        distances = nearest.distances[:, 0]
        rivals = nearest.rows[:, 0]
        best_distances = best.distances[rows]
        is_nearer = np.where(distances == best_distances, rivals < best.rows[rows], distances < best_distances)
        best.distances[rows[is_nearer]] = distances[is_nearer]
        best.rows[rows[is_nearer]] = rivals[is_nearer]

    @lazy_property
    def has_many_copies(self) -> bool:
        """Whether a sample suggests that many rows lie at the same place."""
        if len(self.features) <= MAX_SMALL_ROWS:
            return False
        sample = self.features[:: len(self.features) // COPY_SAMPLE_SIZE + 1]
        hashes = sample @ np.sqrt(np.arange(sample.shape[1]) + 2)  # With roots as weights, places seldom collide.
        return len(np.unique(hashes)) < len(sample) / 2

    @lazy_property
    def copy_number(self) -> Ints:
        """How many earlier rows of its class lie at the same place. Past the k-th copy, none can be a neighbour."""
        keys = np.column_stack([self.features, self.labels])
        order = np.lexsort(keys.T)  # Copies now follow one another, the earliest row first.
        differs_from_previous = (keys[order[1:]] != keys[order[:-1]]).any(axis=1)
        is_first_copy = np.r_[True, differs_from_previous]
        positions = np.arange(len(order))
        position_of_first_copy = np.maximum.accumulate(np.where(is_first_copy, positions, 0))
        numbers = np.empty_like(order)
        numbers[order] = positions - position_of_first_copy
        return numbers
