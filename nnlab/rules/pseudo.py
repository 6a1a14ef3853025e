"""LMKNN, PNN, LMPNN, MAPNN and HLM: each class builds pseudo neighbours z₁, z₂, … from its k nearest points."""

from collections.abc import Callable, Iterator, Sequence
from typing import ClassVar

import numpy as np

from nnlab.arrays import Floats, Ints
from nnlab.kernels.distance import COSINE, MASS, MINKOWSKI, Euclid, Metric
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
from nnlab.rules.base import shares_search
from nnlab.rules.details import AverageDetails, Details
from nnlab.rules.explanation import ClassExplanation, Term, format_number
from nnlab.rules.neighbors import NeighborsRule
from nnlab.rules.scores import Bounds, ScoreTable, Tiles
from nnlab.rules.training import Neighborhood

_ALONG_A_LINE = Metric(MINKOWSKI, p=1.0)  # In one dimension all norms agree, and this one is the quickest.


def _measure_averages(kernel: Callable[[Averaging, Scratch, Floats], None], job: Averaging, out: Floats) -> None:
    """Run a kernel that builds averages and measures them, with scratch arrays of the size it needs."""
    k = job.nearest.rows.shape[1]
    n_features = job.features.shape[1]
    if job.metric.kind == MASS:
        n_coordinates = 2 * n_features
    elif job.metric.kind == COSINE:
        n_coordinates = n_features + 1
    else:
        n_coordinates = n_features
    kernel(job, Scratch.sized(k, n_features, n_coordinates), out)


def _job_on_a_line(metric: Metric, distances: Floats) -> Averaging:
    """A made-up problem in one dimension: the query is at 0, and each lane's neighbours lie at these distances."""
    points = np.nan_to_num(distances.reshape(-1, 1), posinf=0)  # A missing neighbour is never averaged.
    rows = np.arange(distances.size, dtype=np.int32).reshape(distances.shape)
    return Averaging(
        metric=metric if isinstance(metric, Euclid) else _ALONG_A_LINE,  # Either is compiled already.
        sorted_features=np.empty((0, 0)),
        features=points,
        queries=np.zeros((1, 1)),
        query=np.zeros(len(distances), np.int32),
        nearest=Nearest(distances, rows),
    )


def _harmonic_number(n: int) -> float:
    """H_n = 1 + 1/2 + … + 1/n"""
    return (1 / np.arange(1, n + 1)).sum()


class PseudoNeighborRule(NeighborsRule):
    """A class scores Σ d(query, z_j)/j over pseudo neighbours z_j, which it builds from its k nearest points.

    Scoring has three steps, and a subclass overrides those in which it differs:

    1. ``_candidate_distances`` measures every point that the rule may build.
    2. ``_choose`` picks the distances to z₁, z₂, … from those.
    3. ``_combine`` makes one score of them.

    For explanations, ``_sources`` and ``_weights_and_arithmetic`` describe the last two steps.

    Arrays of distances are candidates × lanes, where a lane is one query with one class. Infinity stands for a point
    that a short class cannot build. The score must not fall when a neighbour moves away along a line, because maps
    bound it that way.
    """

    per_class = True
    averages: ClassVar[bool] = True
    details: ClassVar[Details] = Details()
    tile_size = 8
    win_reason = "its pseudo neighbours are nearest"

    def _candidate_distances(self, job: Averaging) -> Floats:
        """The distance to each point that the rule may build, ordered so that a smaller k needs only the first."""
        raise NotImplementedError

    def _choose(self, candidates: Floats, ks: Sequence[int]) -> Iterator[Floats]:
        """For each of the ascending ks, the distances to z₁, z₂, … Each is valid until the next is asked for."""
        return (candidates[:k] for k in ks)

    def _combine(self, distances: Floats, scores: Floats) -> None:
        """Write each lane's score into ``scores``."""
        weighted_sum(distances, scores)

    def _sources(self, candidates: Floats, n_neighbors: int) -> list[list[int]]:
        """For one lane: the ranks, from 0, of the neighbours that each z_j averages."""
        raise NotImplementedError

    def _weights_and_arithmetic(self, distances: Floats, n_terms: int, score: float) -> tuple[Floats, str]:
        """For one lane: the weight of each distance in the score, and the sum as text.

        A full class has ``n_terms`` distances. The sum of a shorter one is scaled up to match.
        """
        ranks = np.arange(1, len(distances) + 1)
        factor = _harmonic_number(n_terms) / _harmonic_number(len(distances))
        arithmetic = " + ".join(f"{format_number(d)}/{j}" for d, j in zip(distances, ranks, strict=True))
        if len(distances) < n_terms:
            arithmetic = f"({arithmetic}) × {format_number(factor)}"
        return factor / ranks, arithmetic

    def score_each_k(self, neighborhood: Neighborhood, ks: Sequence[int]) -> ScoreTable:
        candidates = self._candidate_distances(self._averaging_job(neighborhood))
        scores = self._lane_scores(candidates, ks)
        return ScoreTable(neighborhood.table(scores, len(self.classes_)))

    def _averaging_job(self, neighborhood: Neighborhood) -> Averaging:
        fitted_metric = self.training_.fitted_metric
        queries_per_tile = neighborhood.queries_per_tile
        first_queries = neighborhood.tile * queries_per_tile
        query_of_lane = np.add.outer(first_queries, np.arange(queries_per_tile, dtype=np.int32)).ravel()
        return Averaging(
            metric=fitted_metric.metric,
            sorted_features=fitted_metric.sorted_features,
            features=self.training_.features,
            queries=np.ascontiguousarray(neighborhood.queries) if self.averages else neighborhood.queries,
            query=query_of_lane,
            nearest=neighborhood.nearest,
        )

    def _lane_scores(self, candidates: Floats, ks: Sequence[int]) -> Floats:
        """ks × lanes."""
        scores = np.empty((len(ks), candidates.shape[1]))
        for distances, scores_at_k in zip(self._choose(candidates, ks), scores, strict=True):
            self._combine(distances, scores_at_k)
        return scores

    def bound_each_k(self, tiles: Tiles, ks: Sequence[int]) -> Bounds | None:
        # The bounds are the rule's own scores for points along a line: as near as the neighbours can be, and as far.
        lanes = tiles.lanes
        far = tiles.distance_bounds.far
        p = self.training_.fitted_metric.norm_power
        if not self.averages:
            near = tiles.distance_bounds.near
        elif p is not None and p >= 1:  # Only under a true norm is an average no farther than its parts.
            near = np.empty_like(far)
            depths(p, self.training_.features, tiles.centres, tiles.radii, lanes, near)
        else:
            return None

        job = _job_on_a_line(self.training_.fitted_metric.metric, np.concatenate([near, far]))
        lane_bounds = self._lane_scores(self._candidate_distances(job), ks).reshape(len(ks), 2, -1)
        n_classes = len(self.classes_)
        bounds = np.full((2, len(ks), len(tiles.radii), n_classes), np.inf)
        bounds[:, :, lanes.tile, lanes.group] = lane_bounds.swapaxes(0, 1)
        low, high = bounds.reshape(2, -1, n_classes)
        return low, high

    def _explain_classes(self, features: Floats) -> list[ClassExplanation]:
        k = self.search_.k
        neighborhood = self.training_.search(features, self.search_)
        candidates = self._candidate_distances(self._averaging_job(neighborhood))
        chosen = next(self._choose(candidates, [k]))
        scores = self._lane_scores(candidates, [k])[0]

        explanations = []
        for c, n_neighbors in enumerate(np.minimum(self.training_.counts, k)):  # With one query, lane c is class c.
            rows = neighborhood.nearest.rows[c, :n_neighbors]
            sources = self._sources(candidates[:, c], n_neighbors)
            distances = chosen[: len(sources), c]
            weights, arithmetic = self._weights_and_arithmetic(distances, len(chosen), scores[c])
            terms = tuple(
                self._term(j + 1, rows[ranks], float(distances[j]), float(weights[j]))
                for j, ranks in enumerate(sources)
            )
            explanations.append(
                ClassExplanation(
                    neighbors=rows,
                    distances=neighborhood.nearest.distances[c, :n_neighbors],
                    terms=terms,
                    arithmetic=arithmetic,
                    details=self.details,
                )
            )
        return explanations

    def _term(self, j: int, averaged_rows: Ints, distance: float, weight: float) -> Term:
        return Term(
            name=f"z{j}",
            value=weight * distance,
            rows=tuple(averaged_rows.tolist()),
            distance=distance,
            weight=weight,
            point=self.training_.mean_of(averaged_rows),
        )


@shares_search
class PNNClassifier(PseudoNeighborRule):
    """The pseudo nearest neighbour rule (PNN).

    A class scores Σ d(query, x_j)/j over its own k nearest points x₁ … x_k. The sum of a class with fewer points is
    scaled up, so that it cannot win by having fewer terms.

    Parameters
    ----------
    n_neighbors : int, default=5
        k, the number of neighbours taken from each class. A class with fewer points uses all that it has.
    metric : str, default="minkowski"
        The dissimilarity, such as ``"manhattan"`` or ``"mass"``. ``nnlab.rules.metrics.METRICS`` has them all.
    p : float, default=2
        The power, for the metrics that take one. The defaults give the Euclidean distance.
    nominal : sequence of int or str, default=None
        The columns that hold categories, by number or name. A DataFrame's text and categorical ones need no naming.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The class labels, in ascending order.
    n_features_in_ : int
        The number of columns seen in ``fit``.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The names of those columns, if ``X`` was a DataFrame that named them all with strings.

    References
    ----------
    Zeng, Yang and Zhao (2009).

    Examples
    --------
    The scores are 1/1 + 2/2 and 3/1 + 4/2.

    >>> from nnlab import PNNClassifier
    >>> PNNClassifier(n_neighbors=2).fit([[1], [2], [-3], [-4]], ["a", "a", "b", "b"]).class_scores([[0]])
    array([[2., 5.]])
    """

    averages = False
    win_reason = "its neighbours are nearest, the first counting most"

    def _candidate_distances(self, job: Averaging) -> Floats:
        return np.ascontiguousarray(job.nearest.distances.T)

    def _sources(self, candidates: Floats, n_neighbors: int) -> list[list[int]]:
        return [[j] for j in range(n_neighbors)]


@shares_search
class LMPNNClassifier(PseudoNeighborRule):
    """The local-mean pseudo nearest neighbour rule (LMPNN).

    A class scores Σ d(query, z_j)/j for j = 1 … k, where z_j is the mean of its j nearest points. The sum of a class
    with fewer points is scaled up, so that it cannot win by having fewer terms.

    Parameters
    ----------
    n_neighbors : int, default=5
        k, the number of neighbours taken from each class. A class with fewer points uses all that it has.
    metric : str, default="minkowski"
        The dissimilarity, such as ``"manhattan"`` or ``"mass"``. ``nnlab.rules.metrics.METRICS`` has them all.
    p : float, default=2
        The power, for the metrics that take one. The defaults give the Euclidean distance.
    nominal : sequence of int or str, default=None
        The columns that hold categories, by number or name. A DataFrame's text and categorical ones need no naming.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The class labels, in ascending order.
    n_features_in_ : int
        The number of columns seen in ``fit``.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The names of those columns, if ``X`` was a DataFrame that named them all with strings.

    References
    ----------
    Gou et al. (2014).

    Examples
    --------
    The running means of class a are 1 and 1.5, so it scores 1/1 + 1.5/2.

    >>> from nnlab import LMPNNClassifier
    >>> LMPNNClassifier(n_neighbors=2).fit([[1], [2], [-3], [-4]], ["a", "a", "b", "b"]).class_scores([[0]])
    array([[1.75, 4.75]])
    """

    details = AverageDetails("running means")
    win_reason = "its running means are nearest"

    def _candidate_distances(self, job: Averaging) -> Floats:
        n_lanes, k = job.nearest.rows.shape
        distances = np.empty((k, n_lanes))
        _measure_averages(running_mean_distances, job, distances)
        return distances

    def _sources(self, candidates: Floats, n_neighbors: int) -> list[list[int]]:
        return [list(range(j + 1)) for j in range(n_neighbors)]


@shares_search
class LMKNNClassifier(LMPNNClassifier):
    """The local-mean k nearest neighbours rule (LMKNN).

    A class scores the distance from the query to the mean of its own k nearest points.

    Parameters
    ----------
    n_neighbors : int, default=5
        k, the number of neighbours taken from each class. A class with fewer points uses all that it has.
    metric : str, default="minkowski"
        The dissimilarity, such as ``"manhattan"`` or ``"mass"``. ``nnlab.rules.metrics.METRICS`` has them all.
    p : float, default=2
        The power, for the metrics that take one. The defaults give the Euclidean distance.
    nominal : sequence of int or str, default=None
        The columns that hold categories, by number or name. A DataFrame's text and categorical ones need no naming.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The class labels, in ascending order.
    n_features_in_ : int
        The number of columns seen in ``fit``.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The names of those columns, if ``X`` was a DataFrame that named them all with strings.

    References
    ----------
    Mitani and Hamamoto (2006).

    Examples
    --------
    The local means are 1.5 and −3.5.

    >>> from nnlab import LMKNNClassifier
    >>> LMKNNClassifier(n_neighbors=2).fit([[1], [2], [-3], [-4]], ["a", "a", "b", "b"]).class_scores([[0]])
    array([[1.5, 3.5]])
    """

    details = AverageDetails("mean")
    win_reason = "its local mean is nearest"

    def _choose(self, candidates: Floats, ks: Sequence[int]) -> Iterator[Floats]:
        """Only the last running mean, which for a short class comes before the k-th."""
        smallest_class = self.training_.counts.min()
        for k in ks:
            if k <= smallest_class:
                yield candidates[k - 1 : k]
            else:
                n_means = np.isfinite(candidates[:k]).sum(axis=0, keepdims=True)
                yield np.take_along_axis(candidates, n_means - 1, axis=0)

    def _sources(self, candidates: Floats, n_neighbors: int) -> list[list[int]]:
        return [list(range(n_neighbors))]


@shares_search
class HarmonicLMClassifier(LMPNNClassifier):
    """The harmonic local-mean rule (HLM).

    A class scores the harmonic mean of d(query, z_j) for j = 1 … k, where z_j is the mean of its j nearest points.
    So whichever mean comes closest counts most.

    Parameters
    ----------
    n_neighbors : int, default=5
        k, the number of neighbours taken from each class. A class with fewer points uses all that it has.
    metric : str, default="minkowski"
        The dissimilarity, such as ``"manhattan"`` or ``"mass"``. ``nnlab.rules.metrics.METRICS`` has them all.
    p : float, default=2
        The power, for the metrics that take one. The defaults give the Euclidean distance.
    nominal : sequence of int or str, default=None
        The columns that hold categories, by number or name. A DataFrame's text and categorical ones need no naming.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The class labels, in ascending order.
    n_features_in_ : int
        The number of columns seen in ``fit``.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The names of those columns, if ``X`` was a DataFrame that named them all with strings.

    References
    ----------
    The running means are those of LMPNN: Gou et al. (2014). The rule itself is this project's example of adding a
    rule, and is in none of its four papers.

    Examples
    --------
    The running means of class a are 1 and 3, so it scores 2/(1/1 + 1/3).

    >>> from nnlab import HarmonicLMClassifier
    >>> HarmonicLMClassifier(n_neighbors=2).fit([[1], [5], [-2], [-2]], ["a", "a", "b", "b"]).class_scores([[0]])
    array([[1.5, 2. ]])
    """

    win_reason = "the harmonic mean of its distances is smallest"

    def _combine(self, distances: Floats, scores: Floats) -> None:
        harmonic_mean(distances, scores)

    def _weights_and_arithmetic(self, distances: Floats, n_terms: int, score: float) -> tuple[Floats, str]:
        # A harmonic mean is the weighted mean in which every term adds the same amount.
        value_of_term = score / len(distances)
        weights = np.divide(value_of_term, distances, out=np.zeros_like(distances), where=distances > 0)
        inverses = " + ".join(f"1/{format_number(d)}" for d in distances)
        return weights, f"{len(distances)} / ({inverses})"


@shares_search
class MAPNNClassifier(PseudoNeighborRule):
    """The multi-average based pseudo nearest neighbour rule (MAPNN).

    A class takes the midpoints of all pairs of its own k nearest points. It keeps the k midpoints nearest the query,
    z₁ … z_k, and scores Σ d(query, z_j)/j. A lone point is its own midpoint. The sum of a class with fewer midpoints
    is scaled up, so that it cannot win by having fewer terms.

    Parameters
    ----------
    n_neighbors : int, default=5
        k, the number of neighbours taken from each class. A class with fewer points uses all that it has.
    metric : str, default="minkowski"
        The dissimilarity, such as ``"manhattan"`` or ``"mass"``. ``nnlab.rules.metrics.METRICS`` has them all.
    p : float, default=2
        The power, for the metrics that take one. The defaults give the Euclidean distance.
    nominal : sequence of int or str, default=None
        The columns that hold categories, by number or name. A DataFrame's text and categorical ones need no naming.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The class labels, in ascending order.
    n_features_in_ : int
        The number of columns seen in ``fit``.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        The names of those columns, if ``X`` was a DataFrame that named them all with strings.

    References
    ----------
    A multi-average based pseudo nearest neighbor classifier.

    Examples
    --------
    Class a surrounds the query, so its midpoint, −0.5, is nearer than either of its points.

    >>> from nnlab import MAPNNClassifier
    >>> MAPNNClassifier(n_neighbors=2).fit([[1], [-2], [3], [4]], ["a", "a", "b", "b"]).class_scores([[0]])
    array([[0.5, 3.5]])
    """

    details = AverageDetails("midpoints")
    win_reason = "its midpoints are nearest"

    def bytes_per_query(self) -> int:
        midpoint_bytes = 4 * self.search_.k**2  # About k²/2 distances of 8 bytes.
        return super().bytes_per_query() + midpoint_bytes * len(self.classes_)

    def _candidate_distances(self, job: Averaging) -> Floats:
        """The nearest point, which stands in where there is no pair, and then the midpoints."""
        n_lanes, k = job.nearest.rows.shape
        n_pairs = k * (k - 1) // 2
        distances = np.empty((1 + n_pairs, n_lanes))
        distances[0] = job.nearest.distances[:, 0]
        _measure_averages(midpoint_distances, job, distances[1:])
        return distances

    def _choose(self, candidates: Floats, ks: Sequence[int]) -> Iterator[Floats]:
        """The nearest midpoints. Each k only sorts in the pairs that the k before it lacked."""
        to_nearest_point = candidates[0]
        to_midpoints = candidates[1:]
        has_lone_point = self.training_.counts.min() == 1
        nearest = np.empty((ks[-1], candidates.shape[1]))
        n_sorted = 0
        for k in ks:
            n_pairs = k * (k - 1) // 2
            keep_nearest(to_midpoints[n_sorted:n_pairs], n_sorted, nearest)
            n_sorted = n_pairs
            n_terms = min(k, n_pairs) if n_pairs else 1
            chosen = nearest[:n_terms]
            if has_lone_point or n_pairs == 0:
                first = np.where(np.isfinite(chosen[0]), chosen[0], to_nearest_point)
                chosen = np.vstack([first, chosen[1:]])
            yield chosen

    def _sources(self, candidates: Floats, n_neighbors: int) -> list[list[int]]:
        if n_neighbors == 1:
            return [[0]]
        pairs = [[a, b] for b in range(n_neighbors) for a in range(b)]  # In the order of ``midpoint_distances``.
        nearest_first = np.argsort(candidates[1 : 1 + len(pairs)], kind="stable")
        return [pairs[number] for number in nearest_first[: self.search_.k]]
