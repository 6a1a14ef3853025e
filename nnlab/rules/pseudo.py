"""LMKNN, PNN, LMPNN and MAPNN: each class builds pseudo neighbours z₁, z₂, … from its k nearest points."""

from collections.abc import Callable, Iterator, Sequence
from typing import ClassVar

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.kernels.distance import MINKOWSKI, Metric
from nnlab.kernels.pseudo import (
    Averaging,
    Scratch,
    depths,
    harmonic_mean,
    keep_nearest,
    midpoint_distances,
    running_mean_distances,
    weighted_sum,
)
from nnlab.kernels.search import Nearest
from nnlab.rules.base import ScoreTable, Tiles, shares_search
from nnlab.rules.details import AverageDetails, Details
from nnlab.rules.explanation import ClassExplanation, Term, format_number
from nnlab.rules.neighbors import NeighborsRule
from nnlab.rules.training import Neighborhood


def _measure_averages(averages: Callable[[Averaging, Scratch, Floats], None], job: Averaging, out: Floats) -> None:
    n_features = job.features.shape[1]
    n_coordinates = n_features if job.metric.kind == MINKOWSKI else len(job.training) * 2 or n_features + 1
    averages(job, Scratch.sized(job.nearest.rows.shape[1], n_features, n_coordinates), out)


class PseudoNeighborRule(NeighborsRule):
    """Scores Σ d(query, z_j)/j. A subclass says how the z_j are built, and may combine their distances otherwise.

    Arrays of distances are candidates × lanes, where a lane is one query with one class. The score must not fall
    when a neighbour moves away along a line, because maps bound it that way.
    """

    per_class = True
    averages: ClassVar[bool] = True
    details: ClassVar[Details] = Details()
    leaf_size = 8
    merit = "its pseudo neighbours are nearest"

    def _candidates(self, job: Averaging) -> Floats:
        """The distance to each point that the rule may build, ordered so that a smaller k needs only the first."""
        raise NotImplementedError

    def _choose(self, candidates: Floats, ks: Sequence[int]) -> Iterator[Floats]:
        """For each of the ascending ks, the distances to z₁, z₂, … Each is valid until the next is asked for."""
        return (candidates[:k] for k in ks)

    def _combine(self, distances: Floats, scores: Floats) -> None:
        weighted_sum(distances, scores)

    def _sources(self, candidates: Floats, n_neighbors: int) -> list[list[int]]:
        """For one lane: the ranks, from 0, of the neighbours that each z_j averages."""
        raise NotImplementedError

    def _write(self, distances: Floats, n_terms: int, score: float) -> tuple[Floats, str]:
        """For one lane: the weight of each distance in the score, and the arithmetic as text."""
        ranks = np.arange(1, len(distances) + 1)
        factor = (1 / np.arange(1, n_terms + 1)).sum() / (1 / ranks).sum()
        text = " + ".join(f"{format_number(d)}/{j}" for d, j in zip(distances, ranks, strict=True))
        return factor / ranks, text if len(distances) == n_terms else f"({text}) × {format_number(factor)}"

    def _lane_scores(self, candidates: Floats, ks: Sequence[int]) -> Floats:
        scores = np.empty((len(ks), candidates.shape[1]))
        for distances, own in zip(self._choose(candidates, ks), scores, strict=True):
            self._combine(distances, own)
        return scores

    def _job(self, neighborhood: Neighborhood) -> Averaging:
        fitted_metric, area = self.training_.fitted_metric, neighborhood.area
        query = np.add.outer(neighborhood.tile * area, np.arange(area, dtype=np.int32)).ravel()
        queries = np.ascontiguousarray(neighborhood.queries)
        return Averaging(
            fitted_metric.metric,
            fitted_metric.sorted_features,
            self.training_.features,
            queries,
            query,
            neighborhood.nearest,
        )

    def score_each_k(self, neighborhood: Neighborhood, ks: Sequence[int]) -> ScoreTable:
        scores = self._lane_scores(self._candidates(self._job(neighborhood)), ks)
        return ScoreTable(neighborhood.table(scores, len(self.classes_)))

    def bound_scores(self, tiles: Tiles) -> tuple[Floats, Floats] | None:
        """The rule itself, run on points along a line: as near as the neighbours can be, and as far."""
        metric, lanes, k = self.training_.fitted_metric.metric, tiles.lanes, self.search_.k
        if not self.averages:
            near = tiles.reach.near[:, :k]
        elif metric.kind == MINKOWSKI and metric.p >= 1:  # Only under a norm is an average no farther than its parts.
            near = np.empty_like(tiles.reach.far)
            depths(metric.p, self.training_.features, tiles.centres, tiles.radii, lanes, near)
        else:
            return None
        places = np.concatenate([near, tiles.reach.far])
        rows = np.arange(places.size, dtype=np.int32).reshape(places.shape)
        line, at_zero = np.nan_to_num(places.reshape(-1, 1), posinf=0), np.zeros(len(places), np.int32)
        job = Averaging(
            Metric(MINKOWSKI, 1.0), np.empty((0, 0)), line, np.zeros((1, 1)), at_zero, Nearest(places, rows)
        )
        bounds = np.full((2, len(tiles.radii), len(self.classes_)), np.inf)
        bounds[:, lanes.tile, lanes.group] = self._lane_scores(self._candidates(job), [k]).reshape(2, -1)
        return bounds[0], bounds[1]

    def _explain_classes(self, features: Floats) -> list[ClassExplanation]:
        k, neighborhood = self.search_.k, self.training_.search(features, self.search_)
        candidates = self._candidates(self._job(neighborhood))
        chosen, scores = next(self._choose(candidates, [k])), self._lane_scores(candidates, [k])[0]
        accounts = []
        for c, size in enumerate(np.minimum(self.training_.counts, k)):
            rows: Ints = neighborhood.nearest.rows[c, :size]
            sources = self._sources(candidates[:, c], size)
            distances = chosen[: len(sources), c]
            weights, arithmetic = self._write(distances, len(chosen), scores[c])
            terms = tuple(
                Term(f"z{j + 1}", weight * d, tuple(rows[ranks].tolist()), d, weight, self._place(rows[ranks]))
                for j, (ranks, d, weight) in enumerate(zip(sources, distances.tolist(), weights.tolist(), strict=True))
            )
            accounts.append(
                ClassExplanation(
                    rows, neighborhood.nearest.distances[c, :size], terms, arithmetic, details=self.details
                )
            )
        return accounts


@shares_search
class PNNClassifier(PseudoNeighborRule):
    """The pseudo nearest neighbour rule: z_j is the class's j-th nearest point itself.

    >>> PNNClassifier(n_neighbors=2).fit([[1], [2], [-3], [-4]], list("aabb")).class_scores([[0]])
    array([[2., 5.]])
    """

    averages = False
    merit = "its neighbours are nearest, the first counting most"

    def _candidates(self, job: Averaging) -> Floats:
        return np.ascontiguousarray(job.nearest.distances.T)

    def _sources(self, candidates: Floats, n_neighbors: int) -> list[list[int]]:
        return [[j] for j in range(n_neighbors)]


@shares_search
class LMPNNClassifier(PseudoNeighborRule):
    """The local-mean pseudo nearest neighbour rule: z_j is the mean of the class's j nearest points.

    >>> LMPNNClassifier(n_neighbors=2).fit([[1], [2], [-3], [-4]], list("aabb")).class_scores([[0]])
    array([[1.75, 4.75]])
    """

    details = AverageDetails("running means")
    merit = "its running means are nearest"

    def _candidates(self, job: Averaging) -> Floats:
        distances = np.empty(job.nearest.rows.shape[::-1])
        _measure_averages(running_mean_distances, job, distances)
        return distances

    def _sources(self, candidates: Floats, n_neighbors: int) -> list[list[int]]:
        return [list(range(j + 1)) for j in range(n_neighbors)]


@shares_search
class LMKNNClassifier(LMPNNClassifier):
    """The local-mean rule: the only pseudo neighbour is the mean of the class's k nearest points.

    >>> LMKNNClassifier(n_neighbors=2).fit([[1], [2], [-3], [-4]], list("aabb")).class_scores([[0]])
    array([[1.5, 3.5]])
    """

    details = AverageDetails("mean")
    merit = "its local mean is nearest"

    def _choose(self, candidates: Floats, ks: Sequence[int]) -> Iterator[Floats]:
        smallest_class = self.training_.counts.min()
        for k in ks:
            if k <= smallest_class:
                yield candidates[k - 1 : k]
            else:
                yield np.take_along_axis(candidates, np.isfinite(candidates[:k]).sum(axis=0, keepdims=True) - 1, axis=0)

    def _sources(self, candidates: Floats, n_neighbors: int) -> list[list[int]]:
        return [list(range(n_neighbors))]


@shares_search
class HarmonicLMClassifier(LMPNNClassifier):
    """The harmonic local-mean rule: the score is the harmonic mean of the distances to LMPNN's running means.

    >>> HarmonicLMClassifier(n_neighbors=2).fit([[1], [5], [-2], [-2]], list("aabb")).class_scores([[0]])
    array([[1.5, 2. ]])
    """

    merit = "the harmonic mean of its distances is smallest"

    def _combine(self, distances: Floats, scores: Floats) -> None:
        harmonic_mean(distances, scores)

    def _write(self, distances: Floats, n_terms: int, score: float) -> tuple[Floats, str]:
        weights = np.divide(score / len(distances), distances, out=np.zeros_like(distances), where=distances > 0)
        return weights, f"{len(distances)} / ({' + '.join(f'1/{format_number(d)}' for d in distances)})"


@shares_search
class MAPNNClassifier(PseudoNeighborRule):
    """The multi-average rule: z₁ … z_k are the nearest of the midpoints of all pairs of the k neighbours.

    Source: *A multi-average based pseudo nearest neighbor classifier*.

    >>> MAPNNClassifier(n_neighbors=2).fit([[1], [-2], [3], [4]], list("aabb")).class_scores([[0]])
    array([[0.5, 3.5]])
    """

    details = AverageDetails("midpoints")
    merit = "its midpoints are nearest"

    def bytes_per_query(self) -> int:
        return super().bytes_per_query() + 4 * self.search_.k**2 * len(self.classes_)

    def _candidates(self, job: Averaging) -> Floats:
        """The nearest point, which stands in where there is no pair, and then the midpoints."""
        n_lanes, k = job.nearest.rows.shape
        distances = np.empty((1 + k * (k - 1) // 2, n_lanes))
        distances[0] = job.nearest.distances[:, 0]
        _measure_averages(midpoint_distances, job, distances[1:])
        return distances

    def _choose(self, candidates: Floats, ks: Sequence[int]) -> Iterator[Floats]:
        nearest, n_earlier = np.empty((ks[-1], candidates.shape[1])), 0
        has_lone_point = self.training_.counts.min() == 1
        for k in ks:
            n_pairs = k * (k - 1) // 2
            keep_nearest(candidates[1 + n_earlier : 1 + n_pairs], n_earlier, nearest)
            chosen, n_earlier = nearest[: min(k, n_pairs) or 1], n_pairs
            if has_lone_point or not n_pairs:
                chosen = np.vstack([np.where(np.isfinite(chosen[0]), chosen[0], candidates[0]), chosen[1:]])
            yield chosen

    def _sources(self, candidates: Floats, n_neighbors: int) -> list[list[int]]:
        pairs = [[a, b] for b in range(n_neighbors) for a in range(b)]
        order = np.argsort(candidates[1 : 1 + len(pairs)], kind="stable")
        return [pairs[pair] for pair in order[: self.search_.k]] or [[0]]
