import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pytest

from nnlab import AdaptiveNNClassifier
from nnlab.lazy import lazy_property
from nnlab.rules.training import TrainingSet
from nnlab.scene import cache
from nnlab.scene.cache import cached
from nnlab.scene.fitting import SceneModels, fit
from tests.scene.scenes import BLOBS

PATIENCE = 30  # Seconds, after which a test that would hang fails.


@pytest.fixture(autouse=True)
def empty_cache():
    cache._entries.clear()


def test_a_result_is_shared_by_equal_arguments_of_one_function():
    @cached
    def single(number):
        return [number]

    @cached
    def double(number):
        return [2 * number]

    assert single(3) is single(3)
    assert (single(3), single(4), double(3)) == ([3], [4], [6])


def test_scenes_share_a_fit_unless_their_rows_differ():
    def fitted(scene):
        return fit(SceneModels(scene).shown, scene.rule_spec())

    assert fitted(BLOBS) is fitted(BLOBS.updated({"page": "data", "query": {"x": 1}, "view.anchor": 3}))
    assert fitted(BLOBS) is not fitted(BLOBS.updated({"data.seed": 1}))


def test_a_second_caller_waits_for_the_first_and_others_do_not(monkeypatch):
    started, waiting, may_finish = threading.Event(), threading.Event(), threading.Event()
    calls = []

    class WatchedCondition(threading.Condition):
        def wait(self, timeout=None):
            waiting.set()
            return super().wait(timeout)

    monkeypatch.setattr(cache, "_computing", WatchedCondition())

    @cached
    def compute(name):
        calls.append(name)
        if name == "slow":
            started.set()
            assert may_finish.wait(PATIENCE)
        return object()

    with ThreadPoolExecutor(2) as pool:
        first = pool.submit(compute, "slow")
        assert started.wait(PATIENCE)
        second = pool.submit(compute, "slow")
        assert waiting.wait(PATIENCE)
        compute("quick")
        may_finish.set()
        assert first.result() is second.result()
    assert calls == ["slow", "quick"]


def test_an_error_is_not_kept():
    outcomes = [7, MemoryError()]

    @cached
    def compute():
        outcome = outcomes.pop()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    with pytest.raises(MemoryError):
        compute()
    assert compute() == 7


@dataclass
class Holder:
    parts: list


@pytest.mark.parametrize("wrap", [lambda array: array, lambda array: (1, Holder([array]))], ids=["bare", "nested"])
def test_large_results_push_out_the_oldest(wrap):
    array = np.empty(8 * 2**20, np.uint8)
    n_fitting = cache.CAPACITY // array.nbytes
    calls = []

    @cached
    def compute(number):
        calls.append(number)
        return wrap(array)

    for number in range(n_fitting + 1):
        compute(number)
    calls.clear()
    compute(n_fitting)
    compute(0)
    assert calls == [0]


def test_small_results_are_bounded_in_number():
    identity = cached(lambda number: number)
    for number in range(10_000):
        identity(number)
    assert 1_000 < len(cache._entries) < 10_000


def test_a_result_larger_than_the_cache_is_still_kept():
    @cached
    def compute():
        return np.broadcast_to(0.0, cache.CAPACITY)

    assert compute() is compute()


def test_a_lazy_property_is_computed_once_and_holds_up_no_other_object():
    both_inside = threading.Barrier(2, timeout=PATIENCE)

    class Table:
        @lazy_property
        def summary(self):
            both_inside.wait()
            return object()

    tables = [Table(), Table()]
    with ThreadPoolExecutor(2) as pool:
        summaries = list(pool.map(lambda table: table.summary, tables))
    assert [table.summary for table in tables] == summaries


def test_callers_of_one_lazy_property_share_the_work():
    all_have_started = threading.Barrier(4, timeout=PATIENCE)
    computed = []

    class Table:
        @lazy_property
        def summary(self):
            computed.append(object())
            time.sleep(0.05)  # So that the others arrive meanwhile.
            return computed[-1]

    def read(table):
        all_have_started.wait()
        return table.summary

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read, [Table()] * 4)) == computed * 4


def test_one_tables_spheres_do_not_hold_up_anothers(monkeypatch):
    both_inside = threading.Barrier(2, timeout=PATIENCE)
    searches_between = TrainingSet._searches_between

    def meet_and_search(*arguments):
        both_inside.wait()
        return searches_between(*arguments)

    def radii(gap):
        return AdaptiveNNClassifier(n_neighbors=1).fit([[0.0], [gap]], ["a", "b"]).training_.rivals.distances.tolist()

    monkeypatch.setattr(TrainingSet, "_searches_between", meet_and_search)
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(radii, [1.0, 3.0])) == [[1, 1], [3, 3]]
