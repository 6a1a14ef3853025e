"""A shelf counts the bytes that its results really hold."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np
import pytest

from nnlab.limits import MEGABYTE
from nnlab.scene import shelf as shelf_module
from nnlab.scene.footprint import large_blocks
from nnlab.scene.shelf import ENTRY_BYTES, MIN_ENTRIES, Shelf


def megabyte():
    return np.empty(MEGABYTE, np.uint8)


@dataclass
class Holder:
    parts: list


def unfinished(array):
    yield array


@pytest.mark.parametrize(
    "wrap",
    [
        lambda array: array,
        lambda array: array[:5],
        lambda array: (1, Holder([{"deep": [[[[[array, array]]]]]}])),
        lambda array: lambda: array,
        lambda array: partial(len, array),
        lambda array: array.tobytes(),
        lambda array: np.frombuffer(array.tobytes(), np.uint8),
        unfinished,
    ],
)
def test_an_array_is_found_once_wherever_it_is_held(wrap):
    assert list(large_blocks(wrap(megabyte())).values()) == [MEGABYTE]


def test_what_results_and_keys_share_is_counted_once():
    shelf, table = Shelf(100 * MEGABYTE), bytes(MEGABYTE)
    shared = megabyte()
    for number in range(3):
        shelf[table, number] = (shared, megabyte())
    assert shelf.n_bytes == 5 * MEGABYTE + 3 * ENTRY_BYTES


def test_a_result_that_has_grown_is_counted_again(monkeypatch):
    monkeypatch.setattr(shelf_module, "RECOUNTING_SHARE", float("inf"))
    shelf = Shelf(100 * MEGABYTE)
    shelf["rule"] = Holder([])
    shelf["other"] = None
    shelf["rule"].parts.append(megabyte())
    shelf["third"] = None
    assert shelf.n_bytes == MEGABYTE + 3 * ENTRY_BYTES


def test_the_least_recently_used_make_room():
    shelf = Shelf(30 * (MEGABYTE + ENTRY_BYTES))
    for number in range(30):
        shelf[number] = megabyte()
    shelf[0]
    shelf[30] = megabyte()
    assert (len(shelf), len(shelf[0]), shelf.n_bytes) == (30, MEGABYTE, shelf.capacity)
    with pytest.raises(KeyError):
        shelf[1]


def test_small_results_are_bounded_in_number_and_the_latest_stay_whatever_their_size():
    shelf = Shelf(100 * ENTRY_BYTES)
    for number in range(1000):
        shelf[number] = number
    assert len(shelf) == 100
    shelf["large"] = np.empty(200 * ENTRY_BYTES)
    assert len(shelf) == MIN_ENTRIES


def test_stale_results_are_forgotten(monkeypatch):
    shelf = Shelf(100 * MEGABYTE)
    shelf[0] = megabyte()
    monkeypatch.setattr(shelf_module, "LIFETIME_SECONDS", -1)
    shelf.forget_stale()
    assert (len(shelf), shelf.n_bytes) == (0, 0)


def test_many_threads_leave_the_count_right(monkeypatch):
    monkeypatch.setattr(shelf_module, "RECOUNTING_SHARE", 1)
    shelf = Shelf(40 * (MEGABYTE + ENTRY_BYTES))

    def use(seed):
        for key in np.random.RandomState(seed).randint(100, size=2000).tolist():
            with suppress(KeyError):
                shelf[key + 1]
            shelf[key] = megabyte()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(use, range(8)))
    assert (len(shelf), shelf.n_bytes) == (40, shelf.capacity)
