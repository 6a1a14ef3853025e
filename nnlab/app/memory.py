"""The server's memory budget. Past it, new large work is refused, so that what visitors have is kept."""

import ctypes
import gc
import os
import platform
import threading

import psutil

from nnlab.errors import InputError
from nnlab.limits import MEGABYTE
from nnlab.scene import cache
from nnlab.scene.model import Recipe
from nnlab.scene.shelf import Shelf

BUDGET = int(os.environ.get("NNLAB_MEMORY_MB") or 4096) * MEGABYTE
NO_ROOM = (
    "The server has no room for more large data just now, and nothing has been changed. "
    "Try again in a few minutes, use fewer rows, or run nnlab on your own computer."
)

_admitting = threading.Lock()


def in_use() -> int:
    return psutil.Process().memory_info().rss


def give_back() -> None:
    """Frees what nobody needs any more, and returns it to the operating system."""
    cache.let_go_of_unused()
    gc.collect()
    if platform.libc_ver()[0] == "glibc":  # It would keep the freed memory for itself.
        ctypes.CDLL(None).malloc_trim(0)


def _has_room(n_bytes: int) -> bool:
    return in_use() + cache.unused_capacity() + n_bytes <= BUDGET


def require_room(n_bytes: int) -> None:
    """Counts the process's own memory, and all that the cache has been promised and has not yet taken."""
    if not _has_room(n_bytes):
        give_back()
        if not _has_room(n_bytes):
            raise InputError(NO_ROOM)


def reserve_shelf(recipe: Recipe, instead_of: Recipe) -> Shelf:
    """It stays for as long as the caller holds it. The caller is about to let go of the other data's."""
    if cache.has_shelf(recipe):
        return cache.shelf_for(recipe)
    freed = cache.own_capacity(instead_of) if cache.is_large(instead_of) else 0
    with _admitting:
        require_room(cache.own_capacity(recipe) - freed)
        return cache.shelf_for(recipe)
