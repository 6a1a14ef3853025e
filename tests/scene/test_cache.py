import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

from nnlab import AdaptiveNNClassifier
from nnlab.lazy import lazy_property
from nnlab.limits import MEGABYTE
from nnlab.rules.training import TrainingSet
from nnlab.scene import cache, editing
from nnlab.scene.cache import cached
from nnlab.scene.edited_table import EditedTable
from nnlab.scene.fitting import SceneModels, fit
from nnlab.scene.model import Recipe, Scene
from nnlab.scene.shelf import Shelf
from tests.scene.scenes import BLOBS

PATIENCE = 30  # Seconds, after which a test that would hang fails.


@pytest.fixture(autouse=True)
def empty_cache(monkeypatch):
    monkeypatch.setattr(cache, "_shared_shelf", Shelf(cache.SHARED_CAPACITY))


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

    class WatchedEvent(threading.Event):
        def wait(self, timeout=None):
            waiting.set()
            return super().wait(timeout)

    monkeypatch.setattr(cache, "threading", SimpleNamespace(Event=WatchedEvent))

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


def test_work_on_a_large_table_pushes_out_nobody_elses():
    @cached
    def compute(recipe, number):
        return np.empty(20 * MEGABYTE, np.uint8)

    small, large, other = Recipe(), Recipe(n_per_class=50_000), Recipe(n_per_class=50_000, seed=1)
    kept = [compute(recipe, 0) for recipe in (small, large, other)]
    for number in range(1, 40):
        compute(large, number)
    assert [compute(recipe, 0) is own for recipe, own in zip((small, large, other), kept, strict=True)] == [
        True,
        False,
        True,
    ]


def test_moving_points_of_a_large_table_does_not_copy_it():
    scene = Scene(data={"n_per_class": 20_000, "noise_features": 30}, rule="knn")
    shelf = cache.shelf_for(scene.data)
    table = SceneModels(scene).scene_data.X
    before = shelf.n_bytes
    assert before > table.nbytes
    for row in range(10):
        scene = editing.move(scene, row, 0.5, 0.5)
        assert SceneModels(scene).scene_data.X[row, :2].tolist() == [0.5, 0.5]
    assert shelf.n_bytes - before < table.nbytes / 2


@pytest.mark.parametrize(
    "index", [3, 4, 11, -1, slice(None), [11, 3, 3, 10], (slice(None), 1), (3, [1, 0]), np.arange(12) % 2 == 1]
)
def test_an_edited_table_reads_like_an_edited_copy(index):
    original = np.random.RandomState(0).rand(10, 3)
    rows, values = np.array([3, 11]), np.array([[1.0, 2, 3], [4, 5, 6]])
    copy = np.pad(original, [(0, 2), (0, 0)])
    copy[rows] = values
    assert EditedTable(original, 12, rows, values)[index].tolist() == copy[index].tolist()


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
        return AdaptiveNNClassifier().fit([[0.0], [gap]], ["a", "b"]).training_.rivals.distances.tolist()

    monkeypatch.setattr(TrainingSet, "_searches_between", meet_and_search)
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(radii, [1.0, 3.0])) == [[1, 1], [3, 3]]
