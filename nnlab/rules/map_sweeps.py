"""A rule's maps at several values of one parameter. Those along k, λ or g are computed together."""

import copy
import itertools
import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from nnlab import checks
from nnlab.arrays import Bools, Floats, Ints
from nnlab.errors import InputError
from nnlab.kernels.threads import on_all_cores
from nnlab.rules.base import SHARING_RULES, Rule
from nnlab.rules.maps import DecisionMap, Plane, blank_image, can_prune, checked_grid, grid_in_features, map_on
from nnlab.rules.neighbors import NeighborsRule
from nnlab.rules.scores import Decision
from nnlab.rules.spheres import SphereRule
from nnlab.rules.sweep_trees import Changes, NeighborsSweep, SphereSweep
from nnlab.rules.vote_maps import VoteTree, has_equal_votes

LEAST_SHARED_WORK = 3  # A sweep takes about as long as so many maps at its largest k, since it fills fewer tiles.
MIN_SHARING_SPHERES = 4
MAX_CORRECTIONS = 4_000_000  # Stops × training rows in one sweep.
FIRST_STRETCH, STRETCH = 20, 50  # KNN's maps are quickest in stretches of k: 1 … 20, 21 … 70, 71 … 120 and so on.
_OF_THE_METRIC = ("metric", "p", "nominal")


class MapSweep(NamedTuple):
    """Several maps as one, and the pixels in which they differ."""

    steady: Ints
    changes: Changes

    def at(self, stop: int) -> Decision:
        image = Decision(np.empty_like(self.steady), np.zeros(self.steady.shape, np.bool_))
        self._paint(stop, image)
        return image

    def at_all_stops(self) -> list[Decision]:
        images = MapStack.blank(len(self.changes.winner), self.steady).at_all_stops()
        on_all_cores(lambda stop: self._paint(stop, images[stop]), range(len(images)))
        return images

    def _paint(self, stop: int, image: Decision) -> None:
        pixels, winners, ties = self.changes
        image.winner[:] = self.steady
        image.winner.reshape(-1)[pixels] = winners[stop]
        image.tied.reshape(-1)[pixels[ties[stop]]] = True


class MapStack(NamedTuple):
    """Several maps in full: stops × rows × columns."""

    winner: Ints
    tied: Bools

    @classmethod
    def blank(cls, n_stops: int, like: Ints) -> MapStack:
        """One block for all, since the system hands that out far sooner than many small ones."""
        shape = (n_stops, *like.shape)
        return cls(np.empty(shape, like.dtype), np.zeros(shape, np.bool_))

    def at(self, stop: int) -> Decision:
        return Decision(self.winner[stop], self.tied[stop])

    def at_all_stops(self) -> list[Decision]:
        return list(map(Decision, self.winner, self.tied, strict=True))


def decision_maps(
    rule: Rule,
    parameter: str,
    values: Iterable[Any],
    xlim: Sequence[float],
    ylim: Sequence[float],
    shape: tuple[int, int] = (512, 512),
    *,
    plane: tuple[ArrayLike, ArrayLike, ArrayLike] | None = None,
) -> list[DecisionMap]:
    """Compute a rule's map at each value of one parameter. Each is exactly what ``decision_map`` gives at that value.

    Parameters
    ----------
    rule : Rule
        One of our rules, fitted. It is not changed.
    parameter : str
        Any of its parameters. For ``"n_neighbors"``, ``"lam"`` and ``"g"``, the maps share most of their work.
    values : iterable
        In any order.
    xlim, ylim, shape, plane
        As in ``decision_map``.

    Returns
    -------
    maps : list of DecisionMap
        One for each value.

    Raises
    ------
    InputError
        If the rule has no such parameter, a value is not allowed, or ``decision_map`` would raise.

    Examples
    --------
    >>> from nnlab import KNNClassifier, decision_maps
    >>> rule = KNNClassifier(n_neighbors=1).fit([[0, 0], [2, 0], [3, 0]], ["a", "b", "b"])
    >>> maps = decision_maps(rule, "n_neighbors", [1, 3], xlim=(0, 3), ylim=(0, 1), shape=(1, 3))
    >>> [drawn.winner.tolist() for drawn in maps]
    [[[0, 1, 1]], [[1, 1, 1]]]
    """
    if not isinstance(rule, Rule):
        raise InputError("decision_maps takes one of nnlab's rules. For any other classifier, call decision_map.")
    x, y, vectors = checked_grid(rule, xlim, ylim, shape, plane)
    checks.one_of("parameter", parameter, tuple(rule.get_params(deep=False)))
    rules = [_at_value(rule, parameter, value) for value in checks.as_list("values", values)]

    maps: dict[int, DecisionMap] = {}
    for numbers in sharing_groups(rules, vectors):
        if len(numbers) == 1:
            maps[numbers[0]] = map_on(rules[numbers[0]], x, y, vectors)
            continue
        sweep = sweep_on([rules[number] for number in numbers], x, y, vectors)
        for number, image in zip(numbers, sweep.at_all_stops(), strict=True):
            maps[number] = DecisionMap(x, y, image.winner, image.tied, rule.classes_)
    return [maps[number] for number in range(len(rules))]


def _at_value(rule: Rule, parameter: str, value: Any) -> Rule:
    other = copy.copy(rule)
    setattr(other, parameter, value)
    if type(rule) in SHARING_RULES and parameter not in _OF_THE_METRIC:
        return other.fit_prepared(rule.training_)
    other.refit_if_changed()
    return other


def sharing_groups(rules: Sequence[Rule], plane: Plane) -> list[list[int]]:
    """The numbers of the rules, in groups. ``sweep_on`` takes any group of more than one."""
    numbers = list(range(len(rules)))
    if not rules or not _can_share(rules, plane):
        return [[number] for number in numbers]
    if isinstance(rules[0], SphereRule):
        size = max(MAX_CORRECTIONS // len(rules[0].training_.labels), 1)
        return [numbers[first : first + size] for first in range(0, len(rules), size)]

    ks = [rule.search_.k for rule in rules if rule.search_]
    shared = sorted(numbers, key=ks.__getitem__)
    if has_equal_votes(rules[0]):
        stretch_of = [math.ceil((k - FIRST_STRETCH) / STRETCH) for k in ks]
        return [list(group) for _, group in itertools.groupby(shared, key=stretch_of.__getitem__)]
    alone = []
    while shared and sum(ks[number] for number in shared) < LEAST_SHARED_WORK * ks[shared[-1]]:
        alone.append([shared.pop()])
    return [shared, *alone] if shared else alone


def _can_share(rules: Sequence[Rule], plane: Plane) -> bool:
    first = rules[0]
    if type(first) not in SHARING_RULES or not can_prune(first.training_.fitted_metric, plane):
        return False
    if any(rule.training_ is not first.training_ for rule in rules):
        return False
    if isinstance(first, NeighborsRule):
        return all(isinstance(rule, NeighborsRule) and rule.kind == first.kind for rule in rules)
    return len(rules) >= MIN_SHARING_SPHERES and all(isinstance(rule, SphereRule) for rule in rules)


def sweep_on(rules: Sequence[Any], x: Floats, y: Floats, plane: Plane) -> MapSweep | MapStack:
    """The maps of one of the ``sharing_groups``, in its order."""
    last = rules[-1]
    image = blank_image(last, x, y)
    grid = grid_in_features(last.training_.fitted_metric, x, y, plane)
    if has_equal_votes(last):
        stack = MapStack.blank(len(rules), image.winner)
        VoteTree(last, [rule.search_.k for rule in rules], grid, Decision(*stack)).paint()
        return stack

    tree: NeighborsSweep | SphereSweep
    if isinstance(last, SphereRule):
        tree = SphereSweep(rules, grid, image)
    else:
        tree = NeighborsSweep(last, [rule.search_.k for rule in rules], grid, image)
    tree.paint()

    table_shape = (len(rules), 0)
    none = Changes(np.empty(0, int), np.empty(table_shape, image.winner.dtype), np.empty(table_shape, np.bool_))
    changes = (np.concatenate(parts, axis=-1) for parts in zip(none, *tree.changes, strict=True))
    return MapSweep(image.winner, Changes(*changes))
