import threading
import time
from concurrent.futures import ThreadPoolExecutor

from nnlab.stage.crowd import Crowd
from nnlab.stage.turns import Turns

PATIENCE = 60


def test_turns_come_one_at_a_time_in_the_order_of_asking():
    turns, inside, order = Turns(1, seconds=PATIENCE), [], []

    def work(number):
        with turns.taken():
            inside.append(number)
            time.sleep(0.002)
            order.append(list(inside))
            inside.remove(number)

    with ThreadPoolExecutor(10) as pool, turns.taken():
        for number in range(10):
            pool.submit(work, number)
            while len(turns) < number + 2:
                time.sleep(0.001)
    assert order == [[number] for number in range(10)]
    assert len(turns) == 0


def test_nobody_waits_for_the_end_of_long_work():
    turns, all_inside = Turns(1, seconds=0.01), threading.Barrier(4, timeout=PATIENCE)

    def work(_):
        with turns.taken():
            return all_inside.wait()

    with ThreadPoolExecutor(4) as pool:
        assert sorted(pool.map(work, range(4))) == [0, 1, 2, 3]


def test_a_class_is_remembered_for_a_moment_and_one_visitor_not_at_all(monkeypatch):
    now = [100.0]
    monkeypatch.setattr("time.monotonic", lambda: now[0])
    crowd = Crowd()
    assert [crowd.size(n_waiting) for n_waiting in (5, 0, 35, 0)] == [5, 0, 35, 30]
    now[0] += 2
    assert crowd.size(1) == 10
    now[0] += 1
    assert crowd.size(0) == 0
