"""Rules with a number of neighbours k."""

from collections.abc import Sequence
from typing import ClassVar

from nnlab import checks
from nnlab.rules.base import Rule, ScoreTable
from nnlab.rules.training import Neighborhood, Search


class NeighborsRule(Rule):
    per_class: ClassVar[bool]
    search_: Search

    def __init__(
        self, n_neighbors: int = 5, *, metric: str = "minkowski", p: float = 2, nominal: Sequence[int] | None = None
    ) -> None:
        super().__init__(metric=metric, p=p, nominal=nominal)
        self.n_neighbors = n_neighbors

    def _prepare(self) -> Search:
        return Search(checks.neighbor_count(self.n_neighbors, len(self.training_.labels)), self.per_class)

    def score_neighborhood(self, neighborhood: Neighborhood) -> ScoreTable:
        return self.score_each_k(neighborhood, [self.search_.k])

    def score_each_k(self, neighborhood: Neighborhood, ks: Sequence[int]) -> ScoreTable:
        """The tables for these ascending ks, one under another. The largest k's neighbours serve them all."""
        raise NotImplementedError
