"""Each training row's class as predicted from all the others, by one search of the training set against itself."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from nnlab.arrays import Bools, Floats, Ints
from nnlab.kernels.spheres import FLOOR
from nnlab.kernels.threads import blocks, on_all_cores
from nnlab.rules.base import Rule
from nnlab.rules.neighbors import NeighborsRule
from nnlab.rules.scores import ScoreTable, winners_in
from nnlab.rules.spheres import SphereRule
from nnlab.rules.training import Search, TrainingSet

UNKNOWN = -1  # Only a rule that is really fitted without the row can tell.


def _by_blocks(work: Callable[[slice], np.ndarray], training: TrainingSet, row_bytes: int) -> np.ndarray:
    """The rows are the last axis of each result."""
    row_blocks = blocks(len(training.labels), row_bytes, item_work=training.scan_work)
    return np.concatenate(on_all_cores(work, row_blocks), axis=-1)


def _winners(table: ScoreTable) -> Ints:
    """A second search to break ties would find the row itself."""
    winner, tied = winners_in(table)
    return winner if len(table.nearness) else np.where(tied, UNKNOWN, winner)


def _by_neighbors(rules: Sequence[NeighborsRule]) -> Ints:
    """Rules of one kind, in the order of their k."""
    last = rules[-1]
    ks = [rule.search_.k for rule in rules]
    training = last.training_
    n_searched = training.counts.min() if last.per_class else len(training.labels)
    if n_searched <= ks[-1]:  # A class would run short, which its rule must know of.
        return np.full((len(rules), len(training.labels)), UNKNOWN)

    def predict(rows: slice) -> Ints:
        neighborhood = training.search_others(rows, last.search_)
        return _winners(last.score_each_k(neighborhood, ks)).reshape(len(ks), -1)

    return _by_blocks(predict, training, last.bytes_per_query() + 16 * len(ks) * len(training.classes))


def _next_radii(training: TrainingSet) -> Floats:
    """Each row's distance to its second nearest point of another class."""
    n_classes = len(training.classes)

    def second_rival(rows: slice) -> Floats:
        distances = training.search(training.features[rows], Search(k=2, per_class=True)).nearest.distances
        by_row = distances.reshape(n_classes, -1, 2).swapaxes(0, 1).copy()
        by_row[np.arange(len(by_row)), training.labels[rows]] = np.inf
        return np.sort(by_row.reshape(len(by_row), -1))[:, 1]

    return _by_blocks(second_rival, training, 64 * n_classes + 8 * training.width)


def _moves_the_floor(training: TrainingSet, next_radii: Floats) -> Bools:
    """The rows without which a radius of nearly 0 would be raised to another floor."""
    radii, rivals = training.rivals
    moves = np.zeros(len(radii), np.bool_)
    floor = FLOOR * next_radii.max()
    if radii.min() <= floor:
        moves[radii.argmax()] = True
        moves[rivals[(next_radii > radii.max()) | (next_radii <= floor)]] = True
    return moves


def _by_spheres(rules: Sequence[SphereRule]) -> Ints:
    training = rules[0].training_
    if training.counts.min() < 2:
        return np.full((len(rules), len(training.labels)), UNKNOWN)
    next_radii = _next_radii(training)

    def predict(rows: slice) -> Ints:
        return np.array([_winners(ScoreTable(rule.scores_if_left_out(rows, next_radii))) for rule in rules])

    winners = _by_blocks(predict, training, 2 * rules[0].bytes_per_query())
    winners[:, _moves_the_floor(training, next_radii)] = UNKNOWN
    return winners


def predict_left_out(rules: Sequence[Rule]) -> Ints:
    """Rules × training rows: each winner's place in ``classes_``, or ``UNKNOWN``.

    The rules are as ``fit_together`` leaves them. Their metrics must learn nothing from the rows.
    """
    winners = np.full((len(rules), len(rules[0].training_.labels)), UNKNOWN)
    by_neighbors: dict[object, dict[int, NeighborsRule]] = defaultdict(dict)
    by_spheres: dict[object, dict[int, SphereRule]] = defaultdict(dict)
    for number, rule in enumerate(rules):
        if isinstance(rule, NeighborsRule):
            by_neighbors[rule.training_, rule.kind][number] = rule
        elif isinstance(rule, SphereRule):
            by_spheres[rule.training_][number] = rule

    for group in by_neighbors.values():
        numbers = sorted(group, key=lambda number: group[number].search_.k)
        winners[numbers] = _by_neighbors([group[number] for number in numbers])
    for spheres in by_spheres.values():
        winners[list(spheres)] = _by_spheres(list(spheres.values()))
    return winners
