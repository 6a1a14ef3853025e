"""Keeps results within a number of bytes, and forgets the least recently used."""

import time
from collections import Counter, OrderedDict
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from nnlab.scene.footprint import Blocks, large_blocks

ENTRY_BYTES = 30_000  # Stands for an entry's small objects, and so bounds the number of entries.
MIN_ENTRIES = 16  # They stay whatever their size, so that the stages of one picture cannot push each other out.
LIFETIME_SECONDS = 30 * 60
RECOUNTING_SHARE = 0.02  # Of the time.


@dataclass(eq=False)
class _Entry:
    key: Hashable
    value: Any
    used_at: float = field(default_factory=time.monotonic)
    blocks: Blocks = field(default_factory=dict)


class Shelf:
    """An array that several results share is counted once. It is not safe for two threads at a time."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.n_bytes = 0
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()  # The least recently used first.
        self._n_holders: Counter[tuple[int, int]] = Counter()  # Of each block, by its id and its size.
        self._used: set[_Entry] = set()  # Since they were counted. A result can grow, as by a search index.
        self._next_recount = 0.0

    def __len__(self) -> int:
        return len(self._entries)

    def __getitem__(self, key: Hashable) -> Any:
        entry = self._entries[key]
        self._entries.move_to_end(entry.key)
        entry.used_at = time.monotonic()
        self._used.add(entry)
        return entry.value

    def __setitem__(self, key: Hashable, value: Any) -> None:
        if key in self._entries:
            self._forget(self._entries[key])
        self._recount()
        entry = self._entries[key] = _Entry(key, value)
        self.n_bytes += ENTRY_BYTES
        self._count(entry, large_blocks((key, value)))
        self._used.add(entry)
        while self.n_bytes > self.capacity and len(self._entries) > MIN_ENTRIES:
            self._forget(self._oldest())
        self.forget_stale()

    def forget_stale(self) -> None:
        while self._entries and self._oldest().used_at < time.monotonic() - LIFETIME_SECONDS:
            self._forget(self._oldest())

    def _oldest(self) -> _Entry:
        return next(iter(self._entries.values()))

    def _forget(self, entry: _Entry) -> None:
        del self._entries[entry.key]
        self._used.discard(entry)
        self._count(entry, {})
        self.n_bytes -= ENTRY_BYTES

    def _recount(self) -> None:
        start = time.monotonic()
        if start < self._next_recount:
            return
        while self._used:
            entry = self._used.pop()
            self._count(entry, large_blocks((entry.key, entry.value)))
        self._next_recount = start + (time.monotonic() - start) / RECOUNTING_SHARE

    def _count(self, entry: _Entry, blocks: Blocks) -> None:
        """From now on the entry holds these blocks."""
        for owner, size in blocks.items():
            self._n_holders[owner, size] += 1
            if self._n_holders[owner, size] == 1:
                self.n_bytes += size
        for owner, size in entry.blocks.items():
            self._n_holders[owner, size] -= 1
            if self._n_holders[owner, size] == 0:
                self.n_bytes -= size
                del self._n_holders[owner, size]
        entry.blocks = blocks
