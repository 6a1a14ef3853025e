"""Many rules on one training set: one search serves every rule and every k, and one set of distances every λ.

The results are those of each rule's own ``fit`` and ``predict``. Here a rule's *number* is its place in the list.
"""

from collections import defaultdict
from collections.abc import Iterator, MutableMapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse

from nnlab.arrays import Floats, Ints
from nnlab.kernels.search import Nearest, merge
from nnlab.kernels.threads import blocks, on_all_cores
from nnlab.rules.base import SHARING_RULES, Rule
from nnlab.rules.ibt import IBTClassifier
from nnlab.rules.neighbors import NeighborsRule
from nnlab.rules.scores import ScoreTable, pick_winners
from nnlab.rules.spheres import SphereRule, SphereStack
from nnlab.rules.training import Neighborhood, Search, TrainingSet

NumberedTables = tuple[list[int], ScoreTable]  # The numbers of some rules, and their tables one under another.

# A few sphere rules, or many rows in few dimensions, are quicker with searches that can skip points.
FEW_SPHERE_RULES = 4
MANY_ROWS_FOR_EACH_RULE = 1_500
FEW_COORDINATES = 4

BYTES_PER_STACKED_VALUE = 16  # A float64, and its copy when tables are stacked or transposed.
MAX_DISTANCE_BYTES = 100_000  # Counted for one query, or blocks would get too small to vectorise.


def fit_together(
    rules: Sequence[Rule], X: Floats, y: NDArray[Any], shared: MutableMapping[object, TrainingSet] | None = None
) -> None:
    """Fit several rules on the same rows. Those that can share a training set do.

    Parameters
    ----------
    rules : sequence of Rule
        The rules, which must all have the same nominal columns.
    X : ndarray of shape (n_samples, n_features)
        The training rows.
    y : ndarray of shape (n_samples,)
        The class labels.
    shared : mutable mapping, default=None
        Keeps the training sets from one call on these rows to the next.
    """
    if shared is None:
        shared = {}
    for rule in rules:
        if type(rule) not in SHARING_RULES:
            rule.fit(X, y)
            continue
        needs_one_hot = rule.averages and bool(rule.nominal)
        key = (rule.metric, rule.p, needs_one_hot, rule.averages and sparse.issparse(X))  # Its own fit refuses those.
        training = shared.get(key)
        if training is None:
            shared[key] = rule.fit(X, y).training_
        else:
            rule.fit_prepared(training)


def predict_together(rules: Sequence[Rule], Q: Floats) -> Ints:
    """Predict with several fitted rules. Those that share a training set also share their searches.

    Parameters
    ----------
    rules : sequence of Rule
        The rules, as ``fit_together`` leaves them.
    Q : ndarray of shape (n_queries, n_features)
        The queries.

    Returns
    -------
    winners : ndarray of shape (n_rules, n_queries)
        The place of each prediction in its rule's ``classes_``.
    """
    winners = np.empty((len(rules), Q.shape[0]), np.int32)
    numbers_by_training: dict[TrainingSet, list[int]] = defaultdict(list)
    for number, rule in enumerate(rules):
        if type(rule) in SHARING_RULES:
            numbers_by_training[rule.training_].append(number)
        else:
            winners[number] = predicted_classes(rule, Q)
    for training, numbers in numbers_by_training.items():
        features = training.fitted_metric.features(Q)
        winners[numbers] = decide_together([rules[number] for number in numbers], features)
    return winners


def predicted_classes(rule: Rule, Q: Floats) -> Ints:
    """The place in ``classes_`` of each prediction, by the rule's own ``predict``."""
    return pd.Index(rule.classes_).get_indexer(pd.Index(rule.predict(Q)))


def decide_together(rules: Sequence[Rule], features: Floats) -> Ints:
    """Rules × queries: the winners under rules that have the same training set."""
    training = rules[0].training_
    winners = np.empty((len(rules), features.shape[0]), np.int32)
    stack = _stack_of_spheres(rules)

    def decide(block: slice) -> None:
        for numbers, table in _score_together(rules, features[block], stack):
            stacked_winners = pick_winners(table, training, features[block]).winner
            winners[numbers, block] = stacked_winners.reshape(len(numbers), -1)

    query_bytes = _bytes_per_query(rules, shares_distances=stack is not None)
    query_work = training.scan_work // 10  # Counted low: the small splits of an experiment gain no thread.
    on_all_cores(decide, blocks(features.shape[0], query_bytes, query_work))
    return winners


def _stack_of_spheres(rules: Sequence[Rule]) -> SphereStack | None:
    """Of all the sphere rules, if they are to share their distances."""
    n_rows, n_coordinates = rules[0].training_.coordinates.shape
    sphere_rules = [rule for rule in rules if isinstance(rule, SphereRule)]
    if n_rows > MANY_ROWS_FOR_EACH_RULE * len(sphere_rules) and n_coordinates <= FEW_COORDINATES:
        return None
    return SphereStack(sphere_rules) if len(sphere_rules) > FEW_SPHERE_RULES else None


def _bytes_per_query(rules: Sequence[Rule], shares_distances: bool) -> int:
    training = rules[0].training_
    # Of a sweep's many rules, only the last of each kind needs to be asked: it has the largest k.
    by_k = sorted(rules, key=lambda rule: rule.search_.k if rule.search_ else 0)
    largest_of_kind = {(type(rule), rule.search_ is None): rule for rule in by_k}
    n_bytes = max(rule.bytes_per_query() for rule in largest_of_kind.values())
    n_bytes += BYTES_PER_STACKED_VALUE * len(rules) * len(training.classes)
    if shares_distances:
        n_bytes += min(BYTES_PER_STACKED_VALUE * len(training.labels), MAX_DISTANCE_BYTES)
    return n_bytes


def _score_together(rules: Sequence[Rule], features: Floats, stack: SphereStack | None) -> Iterator[NumberedTables]:
    """Every rule's table, with the rules grouped by the work that they can share."""
    training = rules[0].training_
    neighbor_rules: dict[int, NeighborsRule] = {}
    test_rules: dict[int, IBTClassifier] = {}
    in_stack = []
    for number, rule in enumerate(rules):
        if isinstance(rule, NeighborsRule):
            neighbor_rules[number] = rule
        elif stack and isinstance(rule, SphereRule):
            in_stack.append(number)
        elif isinstance(rule, IBTClassifier) and rule.search_ is None:
            test_rules[number] = rule
        else:
            yield [number], rule.score_table(features)

    if neighbor_rules:
        yield from _score_from_one_search(neighbor_rules, training, features)
    if test_rules:
        nearest = training.sort_all(features)
        scores = [rule.score_sorted(nearest).scores for rule in test_rules.values()]
        yield list(test_rules), ScoreTable(np.concatenate(scores))
    if stack:
        yield in_stack, stack.score_tables(features)


def _score_from_one_search(
    rules: dict[int, NeighborsRule], training: TrainingSet, features: Floats
) -> Iterator[NumberedTables]:
    numbers_by_kind = defaultdict(list)
    for number, rule in rules.items():
        numbers_by_kind[rule.kind].append(number)
    largest_k = max(rule.search_.k for rule in rules.values())
    per_class = any(rule.per_class for rule in rules.values())

    neighborhoods = {per_class: training.search(features, Search(largest_k, per_class))}
    for numbers in numbers_by_kind.values():
        first = rules[numbers[0]]
        if first.per_class not in neighborhoods:
            neighborhoods[False] = _nearest_of_any_class(neighborhoods[True])
        numbers.sort(key=lambda number: rules[number].search_.k)
        ks = [rules[number].search_.k for number in numbers]
        yield numbers, first.score_each_k(neighborhoods[first.per_class], ks)


def _nearest_of_any_class(of_each_class: Neighborhood) -> Neighborhood:
    """The k nearest of any class are among the k nearest of each class."""
    k = of_each_class.nearest.rows.shape[1]
    nearest = Nearest.empty(of_each_class.queries_per_tile, k)
    merge(of_each_class.nearest, nearest)
    return Neighborhood(of_each_class.queries, nearest, tile=of_each_class.tile[:1], group=of_each_class.group[:1])
