"""The base of the rules that have a number of neighbours k."""

from collections.abc import Sequence
from typing import ClassVar

from nnlab import checks
from nnlab.columns import Nominal
from nnlab.rules.base import Rule
from nnlab.rules.scores import Bounds, ScoreTable, Tiles
from nnlab.rules.training import Neighborhood, Search


class NeighborsRule(Rule):
    """A rule that scores the k nearest points. A subclass sets ``per_class`` and writes ``score_each_k``."""

    per_class: ClassVar[bool]  # Whether it takes the k nearest of each class, or of any class.
    search_: Search

    def __init__(
        self, n_neighbors: int = 5, *, metric: str = "minkowski", p: float = 2, nominal: Nominal = None
    ) -> None:
        super().__init__(metric=metric, p=p, nominal=nominal)
        self.n_neighbors = n_neighbors

    @property
    def kind(self) -> object:
        """Rules of one kind differ in nothing but k, so ``score_each_k`` of one serves them all."""
        return type(self)

    def _prepare(self) -> Search:
        k = checks.neighbor_count(self.n_neighbors, len(self.training_.labels))
        return Search(k, self.per_class)

    def score_neighborhood(self, neighborhood: Neighborhood) -> ScoreTable:
        return self.score_each_k(neighborhood, [self.search_.k])

    def bound_scores(self, tiles: Tiles) -> Bounds | None:
        return self.bound_each_k(tiles, [self.search_.k])

    def score_each_k(self, neighborhood: Neighborhood, ks: Sequence[int]) -> ScoreTable:
        """Score the same queries at several k. The neighbours of the largest k serve them all.

        Parameters
        ----------
        neighborhood : Neighborhood
            At least as many neighbours as the largest k.
        ks : sequence of int
            The values of k, in ascending order.

        Returns
        -------
        table : ScoreTable
            One table of queries × classes for each k, one under another.
        """
        raise NotImplementedError

    def bound_each_k(self, tiles: Tiles, ks: Sequence[int]) -> Bounds | None:
        """Bound the scores over the same tiles at several k. It is optional, and only makes maps faster.

        Parameters
        ----------
        tiles : Tiles
            With the candidates for the largest k.
        ks : sequence of int
            The values of k, in ascending order.

        Returns
        -------
        bounds : tuple of two ndarrays, or None
            As from ``bound_scores``, with one table for each k, one under another.
        """
        return None
