"""One bounded cache for all visitors. Keys hold the data itself, so only who has that data can find an entry.

All small data shares one shelf. Each large table has its own, so that work on it pushes out nobody else's.
"""

import threading
from collections import deque
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial, wraps
from typing import Any, cast
from weakref import WeakValueDictionary

from cachetools.keys import hashkey

from nnlab.limits import MEGABYTE
from nnlab.scene.model import Recipe, Scene
from nnlab.scene.shelf import Shelf

SHARED_CAPACITY = 256 * MEGABYTE
LARGE_TABLE = MEGABYTE

# A large table's shelf has room for its pictures, and for its rows as they are split, scaled and indexed.
PICTURE_BYTES = 80 * MEGABYTE
COPIES_OF_A_TABLE = 6

_shared_shelf = Shelf(SHARED_CAPACITY)
_own_shelves: WeakValueDictionary[Recipe, Shelf] = WeakValueDictionary()  # Each lives while somebody holds it.
_latest_shelves: deque[Shelf] = deque(maxlen=2)  # The library has no visitors to hold them.
_shelves_lock = threading.Lock()
_under_way: dict[Hashable, threading.Event] = {}  # Each is set when the work on its key has ended.


def _table_bytes(recipe: Recipe) -> int:
    n_rows, n_features = recipe.shape
    return 8 * n_rows * (n_features + 1)


def is_large(recipe: Recipe) -> bool:
    return _table_bytes(recipe) >= LARGE_TABLE


def own_capacity(recipe: Recipe) -> int:
    """The bytes on a large table's shelf."""
    return PICTURE_BYTES + COPIES_OF_A_TABLE * _table_bytes(recipe)


def shelf_for(recipe: Recipe | None) -> Shelf:
    if recipe is None or not is_large(recipe):
        return _shared_shelf
    with _shelves_lock:
        shelf = _own_shelves.setdefault(recipe, Shelf(own_capacity(recipe)))
        if shelf not in _latest_shelves:
            _latest_shelves.append(shelf)
        return shelf


def has_shelf(recipe: Recipe) -> bool:
    return not is_large(recipe) or recipe in _own_shelves


def unused_capacity() -> int:
    """The bytes by which all shelves may still grow."""
    with _shelves_lock:
        return sum(max(shelf.capacity - shelf.n_bytes, 0) for shelf in [_shared_shelf, *_own_shelves.values()])


def let_go_of_unused() -> None:
    """Of stale results, and of the shelves that no visitor holds."""
    with _shelves_lock:
        _latest_shelves.clear()
        for shelf in [_shared_shelf, *_own_shelves.values()]:
            shelf.forget_stale()


def _recipe_in(subject: object) -> Recipe | None:
    if isinstance(subject, Scene):
        return subject.data
    return subject if isinstance(subject, Recipe) else getattr(subject, "recipe", None)


def _computed_once(shelf: Shelf, key: Hashable, compute: Callable[[], Any]) -> Any:
    has_ended = threading.Event()
    while (of_other_thread := _under_way.setdefault(key, has_ended)) is not has_ended:
        of_other_thread.wait()
    try:
        with suppress(KeyError):
            return shelf[key]
        value = shelf[key] = compute()
        return value
    finally:
        del _under_way[key]
        has_ended.set()


def cached[Function: Callable[..., Any]](function: Function) -> Function:
    """Callers with the same arguments wait for one result and share it, so it must not be changed.

    The first argument says which data it is about, if any. An error is not kept: the next caller tries again.
    """

    @wraps(function)
    def look_up_or_compute(*arguments: Any, **keywords: Any) -> Any:
        shelf = shelf_for(_recipe_in(arguments[0]) if arguments else None)
        key = hashkey(function, *arguments, **keywords)
        try:
            return shelf[key]
        except KeyError:
            pass
        return _computed_once(shelf, key, partial(function, *arguments, **keywords))

    return cast(Function, look_up_or_compute)
