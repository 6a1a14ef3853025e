"""Tables of scores, and the way from a table to its winners."""

from typing import NamedTuple

import numpy as np

from nnlab.arrays import Bools, Floats, Ints
from nnlab.kernels.decision import decide
from nnlab.kernels.tiles import DistanceBounds, Lanes
from nnlab.rules.training import TrainingSet

Bounds = tuple[Floats, Floats]  # Tiles × classes: the least score, and the greatest.

UNRANKED = np.empty((0, 0), np.int32)


class ScoreTable(NamedTuple):
    """Queries × classes. Several tables for the same queries may be stacked, one under another."""

    scores: Floats
    nearness: Ints = UNRANKED  # Orders the classes by their nearest point, if the search happened to show it.


class Decision(NamedTuple):
    """For each query, the winner's place in ``classes_``, and whether a tie was broken."""

    winner: Ints
    tied: Bools


class Tiles(NamedTuple):
    """Parts of a map, each within ``radii`` of its centre, and the training points that still matter there."""

    centres: Floats
    radii: Floats
    lanes: Lanes
    distance_bounds: DistanceBounds


def winners_in(table: ScoreTable) -> Decision:
    """From the table alone. If it has no ``nearness``, ties are only marked."""
    winner = np.empty(len(table.scores), np.int32)
    tied = np.empty(len(table.scores), np.bool_)
    decide(table.scores, table.nearness, winner, tied)
    return Decision(winner, tied)


def pick_winners(table: ScoreTable, training: TrainingSet, features: Floats) -> Decision:
    """The smallest score wins. Of equal scores, that of the class with the nearest training point does."""
    winner, tied = winners_in(table)
    if len(table.nearness) == 0 and tied.any():  # Only the tied queries pay for a second search.
        tied_rows = np.flatnonzero(tied)
        # Stacked tables repeat the queries.
        tied_queries, query_of_row = np.unique(tied_rows % features.shape[0], return_inverse=True)
        nearness = training.nearness(features[tied_queries])[query_of_row]
        ranked_table = ScoreTable(table.scores[tied_rows], nearness)
        winner[tied_rows] = pick_winners(ranked_table, training, features).winner
    return Decision(winner, tied)


def margins(scores: Floats, decision: Decision) -> Floats:
    """Queries × classes: the best other class's score less each class's own. Only the winner's is above 0."""
    queries = np.arange(len(scores))
    of_winner = scores[queries, decision.winner]
    leads = np.minimum(of_winner[:, None] - scores, 0)  # A class that lost a tie may be better by rounding.
    leads[queries, decision.winner] = -np.inf
    leads[queries, decision.winner] = np.where(decision.tied, np.finfo(float).tiny, -leads.max(axis=1))
    return leads


def shares(scores: Floats, decision: Decision) -> Floats:
    """Queries × classes: each class's share of the votes. The winner of a tie leads by the smallest step."""
    votes = 0.0 - scores  # Plain negation would give −0.
    shares = votes / votes.sum(axis=1, keepdims=True)
    tied = np.flatnonzero(decision.tied)
    shares[tied, decision.winner[tied]] = np.nextafter(shares[tied].max(axis=1), 1)
    return shares
