"""Many rules on one training set: one search serves every rule and every k, and one set of distances every λ."""

from collections import defaultdict
from collections.abc import Iterator, MutableMapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nnlab.arrays import Floats, Ints
from nnlab.kernels.search import Nearest, merge
from nnlab.kernels.threads import blocks, on_all_cores
from nnlab.rules.base import SHARING_RULES, Rule, ScoreTable, judge
from nnlab.rules.ibt import IBTClassifier
from nnlab.rules.neighbors import NeighborsRule
from nnlab.rules.spheres import SphereRule
from nnlab.rules.training import Neighborhood, Search, TrainingSet

Tables = Iterator[tuple[list[int], ScoreTable]]  # Rules by number, and their tables one under another.


def _of_any_class(found: Neighborhood) -> Neighborhood:
    nearest = Nearest.empty(found.area, found.nearest.rows.shape[1])
    merge(found.nearest, nearest)
    return Neighborhood(found.queries, nearest, found.tile[:1], found.group[:1])


def _neighbor_tables(rules: dict[int, NeighborsRule], features: Floats) -> Tables:
    families = defaultdict(list)
    for number, rule in rules.items():
        families[type(rule)].append(number)
    search = Search(max(rule.search_.k for rule in rules.values()), any(kind.per_class for kind in families))
    found = next(iter(rules.values())).training_.search(features, search)
    is_mixed = len({kind.per_class for kind in families}) > 1
    of_any_class = _of_any_class(found) if is_mixed else found
    for kind, numbers in families.items():
        numbers.sort(key=lambda number: rules[number].search_.k)
        ks = [rules[number].search_.k for number in numbers]
        yield numbers, rules[numbers[0]].score_each_k(found if kind.per_class else of_any_class, ks)


def _shares_distances(rules: Sequence[Rule]) -> bool:
    """A few sphere rules, or many rows in few dimensions, are quicker with searches that can skip points."""
    n_rows, n_coordinates = rules[0].training_.coordinates.shape
    return (n_rows <= 10_000 or n_coordinates > 4) and sum(isinstance(rule, SphereRule) for rule in rules) > 4


def _tables(rules: Sequence[Rule], features: Floats) -> Tables:
    with_k = {n: rule for n, rule in enumerate(rules) if isinstance(rule, NeighborsRule)}
    tests = {n: rule for n, rule in enumerate(rules) if isinstance(rule, IBTClassifier) and rule.search_ is None}
    spheres = {n: rule for n, rule in enumerate(rules) if isinstance(rule, SphereRule)}
    spheres = spheres if _shares_distances(rules) else {}
    if with_k:
        yield from _neighbor_tables(with_k, features)
    if tests:
        in_order = next(iter(tests.values())).all_in_order(features)
        yield (
            list(tests),
            ScoreTable(np.concatenate([rule.score_in_order(*in_order).scores for rule in tests.values()])),
        )
    if spheres:
        training = rules[0].training_
        s = np.ascontiguousarray(training.fitted_metric.distances(features, training.columns).T)
        yield (
            list(spheres),
            ScoreTable(np.ascontiguousarray(np.concatenate([rule.score_distances(s) for rule in spheres.values()]))),
        )
    for number, rule in enumerate(rules):
        if number not in with_k and number not in tests and number not in spheres:
            yield [number], rule.score_table(features)


def decide_together(rules: Sequence[Rule], features: Floats) -> Ints:
    """Rules × queries: the winners under rules that have adopted the same training set."""
    training, winners = rules[0].training_, np.empty((len(rules), len(features)), np.int32)

    def decide(block: slice) -> None:
        for numbers, table in _tables(rules, features[block]):
            winners[numbers, block] = judge(table, training, features[block]).winner.reshape(len(numbers), -1)

    widest = {
        (type(rule), rule.search_ is None): rule
        for rule in sorted(rules, key=lambda rule: rule.search_.k if rule.search_ else 0)
    }
    item_bytes = max(rule.bytes_per_query() for rule in widest.values()) + 16 * len(rules) * len(training.classes)
    if any(issubclass(kind, SphereRule) for kind, _ in widest) and _shares_distances(rules):
        item_bytes += min(16 * len(training.labels), 100_000)
    on_all_cores(decide, blocks(len(features), item_bytes, training.coordinates.size // 10))
    return winners


def fit_together(
    rules: Sequence[Rule], X: Floats, y: NDArray[Any], shared: MutableMapping[object, TrainingSet] | None = None
) -> None:
    """Fit rules that have the same nominal columns. Those that share a search use the first one's training set.

    ``shared`` keeps the training sets from one call on these rows to the next.
    """
    shared = {} if shared is None else shared
    for rule in rules:
        metric = (rule.metric, rule.p, rule.averages and bool(rule.nominal))
        if type(rule) not in SHARING_RULES:
            rule.fit(X, y)
        elif (training := shared.get(metric)) is not None:
            rule.adopt(training)
        else:
            shared[metric] = rule.fit(X, y).training_


def predicted_classes(rule: Rule, Q: Floats) -> Ints:
    """The place in ``classes_`` of each of the rule's predictions."""
    return pd.Index(rule.classes_).get_indexer(pd.Index(rule.predict(Q)))


def predict_together(rules: Sequence[Rule], Q: Floats) -> Ints:
    """Rules × queries: what ``predicted_classes`` gives for each rule."""
    winners = np.empty((len(rules), len(Q)), np.int32)
    sharing: dict[TrainingSet, list[int]] = defaultdict(list)
    for number, rule in enumerate(rules):
        if type(rule) in SHARING_RULES:
            sharing[rule.training_].append(number)
        else:
            winners[number] = predicted_classes(rule, Q)
    for training, numbers in sharing.items():
        winners[numbers] = decide_together([rules[number] for number in numbers], training.fitted_metric.features(Q))
    return winners
