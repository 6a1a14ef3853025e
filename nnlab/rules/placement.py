"""The base of TBC and IDC: place the query in the class, then in the rest, and see which a statistic prefers."""

from typing import ClassVar

import numpy as np

from nnlab.arrays import Floats
from nnlab.kernels.decision import TOLERANCE
from nnlab.rules.base import Rule
from nnlab.rules.details import PlacementDetails
from nnlab.rules.explanation import ClassExplanation, Term, format_number
from nnlab.rules.scores import ScoreTable


class PlacementRule(Rule):
    """A class scores the difference that it makes to a two-sample statistic where the query is placed."""

    term_names: ClassVar[tuple[str, str]]  # Of the two placements.

    def _placements(self, features: Floats) -> tuple[Floats, Floats]:
        """Two tables queries × classes, neither negative. The score is the first less the second."""
        raise NotImplementedError

    def score_table(self, features: Floats) -> ScoreTable:
        first, second = self._placements(features)
        difference = first - second
        is_rounding_error = np.abs(difference) <= TOLERANCE * np.maximum(first, second)
        return ScoreTable(np.where(is_rounding_error, 0.0, difference))

    def _explain_classes(self, features: Floats) -> list[ClassExplanation]:
        firsts, seconds = self._placements(features)
        first_name, second_name = self.term_names
        return [
            ClassExplanation(
                neighbors=np.empty(0, int),
                distances=np.empty(0),
                terms=(Term(first_name, first), Term(second_name, -second)),
                arithmetic=f"{format_number(first)} − {format_number(second)}",
                details=PlacementDetails(members=rows, mean=self.training_.mean_of(rows)),
            )
            for first, second, rows in zip(firsts[0].tolist(), seconds[0].tolist(), self.training_.members, strict=True)
        ]
