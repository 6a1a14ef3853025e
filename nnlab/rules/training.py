"""Training rows under one dissimilarity, with what rules share: search indexes and sphere radii."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nnlab.arrays import Floats, Ints
from nnlab.errors import InputError
from nnlab.kernels.search import UNCORRECTED, Correction, Nearest
from nnlab.kernels.threads import blocks, on_all_cores
from nnlab.rules.fitted_metric import FittedMetric
from nnlab.rules.index import Index


class Search(NamedTuple):
    """The neighbours that a rule needs: the k nearest of any class, or of each class."""

    k: int
    per_class: bool
    correction: Correction = UNCORRECTED


class Neighborhood(NamedTuple):
    """What a search found. Queries come in tiles of equal size; lane l searched group[l] from all of tile[l]."""

    queries: Floats  # Features × queries
    nearest: Nearest  # (Lanes · queries in a tile) × k
    tile: Ints
    group: Ints

    @property
    def area(self) -> int:
        return len(self.nearest.rows) // len(self.tile)

    def table(self, scores: Floats, n_classes: int) -> Floats:
        """Queries × classes from one score for each row of ``nearest``, or several such tables one under another.

        A class that was not searched cannot win.
        """
        by_lane = scores.reshape(-1, len(self.tile), self.area)
        table = np.full((len(by_lane), self.queries.shape[1] // self.area, self.area, n_classes), np.inf)
        table[:, self.tile, :, self.group] = by_lane.transpose(1, 0, 2)
        return table.reshape(-1, n_classes)


class TrainingSet:
    def __init__(self, X: NDArray[Any], classes: NDArray[Any], labels: Ints, fitted_metric: FittedMetric) -> None:
        if len(classes) < 2:
            raise InputError("The training rows hold only one class. A rule needs at least two classes to choose from.")
        self.X, self.classes, self.labels, self.fitted_metric = X, classes, labels.astype(np.int32), fitted_metric
        self.features = fitted_metric.features(X)
        self.coordinates = fitted_metric.coordinates(self.features)
        self.counts = np.bincount(labels, minlength=len(classes))

    @cached_property
    def members(self) -> list[Ints]:
        """The rows of each class."""
        return np.split(np.argsort(self.labels, kind="stable").astype(np.int32), np.cumsum(self.counts)[:-1])

    @cached_property
    def columns(self) -> Floats:
        return np.ascontiguousarray(self.coordinates.T)

    @cached_property
    def _index(self) -> Index:
        return Index(self.fitted_metric.metric, self.coordinates, np.arange(len(self.labels)))

    @cached_property
    def _class_indexes(self) -> list[Index]:
        return [Index(self.fitted_metric.metric, self.coordinates, rows) for rows in self.members]

    def search(self, features: Floats, search: Search) -> Neighborhood:
        queries = self.fitted_metric.coordinates(features)
        indexes = self._class_indexes if search.per_class else [self._index]
        found = [index.nearest(queries, search.k, search.correction) for index in indexes]
        nearest = Nearest(*map(np.concatenate, zip(*found, strict=True))) if search.per_class else found[0]
        return Neighborhood(features.T, nearest, np.zeros(len(indexes), np.int32), np.arange(len(indexes)))

    def nearness(self, features: Floats) -> Ints:
        """Queries × classes: 0 for the class that owns the nearest point, 1 for the next, and so on."""
        distances, rows = self.search(features, Search(1, per_class=True)).nearest
        shape = (len(self.classes), len(features))
        order = np.lexsort((rows.reshape(shape).T, distances.reshape(shape).T))
        return np.argsort(order).astype(np.int32)

    @cached_property
    def rivals(self) -> Nearest:
        """Each row's nearest point of another class, whose distance is the radius of the row's sphere."""
        best = Nearest(np.full(len(self.labels), np.inf), np.zeros(len(self.labels), np.int32))
        groups = [self.members]
        while groups:  # Halving the classes meets each pair of them once, in few searches.
            halves = [half for group in groups for half in (group[: len(group) // 2], group[len(group) // 2 :])]
            rows = [np.sort(np.concatenate(half)) for half in halves]
            indexes = [Index(self.fitted_metric.metric, self.coordinates, own) for own in rows]
            searches = [
                (own[block], indexes[number ^ 1])
                for number, own in enumerate(rows)
                for block in blocks(len(own), 8 * self.coordinates.shape[1], indexes[number ^ 1].points.size // 4)
            ]
            on_all_cores(lambda search: self._offer_rivals(*search, best), searches, len(self.labels) > 2000)
            groups = [half for half in halves if len(half) > 1]
        return best

    def _offer_rivals(self, rows: Ints, others: Index, best: Nearest) -> None:
        distances, found = (part[:, 0] for part in others.nearest(self.coordinates[rows], 1))
        nearer = np.where(distances == best.distances[rows], found < best.rows[rows], distances < best.distances[rows])
        best.distances[rows[nearer]], best.rows[rows[nearer]] = distances[nearer], found[nearer]

    @cached_property
    def has_many_copies(self) -> bool:
        """Whether a sample suggests that many rows lie at the same place."""
        sample = self.features[:: len(self.features) // 1000 + 1]
        return (
            len(self.features) > 2000
            and len(np.unique(sample @ np.sqrt(np.arange(sample.shape[1]) + 2))) < len(sample) / 2
        )

    @cached_property
    def copy_number(self) -> Ints:
        """How many earlier rows of its class lie at the same place. Past the k-th copy, none can be a neighbour."""
        keys = np.column_stack([self.features, self.labels])
        order = np.lexsort(keys.T)
        is_new = np.r_[True, (keys[order[1:]] != keys[order[:-1]]).any(axis=1)]
        places = np.arange(len(order))
        numbers = np.empty_like(order)
        numbers[order] = places - np.maximum.accumulate(places * is_new)
        return numbers
