"""Keeps results within a number of bytes, and forgets the least recently used."""

import math
import threading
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
    blocks: Blocks
    used_at: float = field(default_factory=time.monotonic)


class Shelf:
    """An array that several results share is counted once.

    Looking up takes no lock. A picture looks up dozens of results, and a class would spend its time queueing.
    """

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.n_bytes = 0
        self._entries: dict[Hashable, _Entry] = {}
        self._by_age: OrderedDict[_Entry, None] = OrderedDict()  # The least recently used first.
        self._n_holders: Counter[tuple[int, int]] = Counter()  # Of each block, by its id and its size.
        self._looked_up: set[_Entry] = set()  # Since they were last put in order.
        self._used: set[_Entry] = set()  # Since they were counted. A result can grow, as by a search index.
        self._next_recount = 0.0
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._entries)

    def __getitem__(self, key: Hashable) -> Any:
        entry = self._entries[key]
        entry.used_at = time.monotonic()
        self._looked_up.add(entry)
        return entry.value

    def __setitem__(self, key: Hashable, value: Any) -> None:
        entry = _Entry(key, value, large_blocks((key, value)))
        self._recount()
        with self._lock:
            if old := self._entries.get(key):
                self._forget(old)
            self._entries[key] = entry
            self._by_age[entry] = None
            self._used.add(entry)
            self.n_bytes += ENTRY_BYTES
            self._count(gained=entry.blocks, lost={})
            while self.n_bytes > self.capacity and len(self._entries) > MIN_ENTRIES:
                self._forget(self._oldest())
            self._forget_stale()

    def forget_stale(self) -> None:
        with self._lock:
            self._forget_stale()

    def _forget_stale(self) -> None:
        while self._entries and self._oldest().used_at < time.monotonic() - LIFETIME_SECONDS:
            self._forget(self._oldest())

    def _note_lookups(self) -> None:
        # Other threads may add to the set meanwhile, so it is not looped over.
        looked_up = [self._looked_up.pop() for _ in range(len(self._looked_up))]
        for entry in sorted(looked_up, key=lambda entry: entry.used_at):
            if entry in self._by_age:
                self._by_age.move_to_end(entry)
                self._used.add(entry)

    def _oldest(self) -> _Entry:
        self._note_lookups()
        return next(iter(self._by_age))

    def _forget(self, entry: _Entry) -> None:
        del self._entries[entry.key]
        del self._by_age[entry]
        self._used.discard(entry)
        self._count(gained={}, lost=entry.blocks)
        self.n_bytes -= ENTRY_BYTES

    def _recount(self) -> None:
        start = time.monotonic()
        if start < self._next_recount:
            return
        with self._lock:
            self._note_lookups()
            used, self._used = self._used, set()
            self._next_recount = math.inf  # One thread at a time is enough.
        try:
            found = {entry: large_blocks((entry.key, entry.value)) for entry in used}
        finally:
            self._next_recount = start + (time.monotonic() - start) / RECOUNTING_SHARE
        with self._lock:
            for entry, blocks in found.items():
                if entry in self._by_age:
                    self._count(gained=blocks, lost=entry.blocks)
                    entry.blocks = blocks

    def _count(self, gained: Blocks, lost: Blocks) -> None:
        for owner, size in gained.items():
            self._n_holders[owner, size] += 1
            if self._n_holders[owner, size] == 1:
                self.n_bytes += size
        for owner, size in lost.items():
            self._n_holders[owner, size] -= 1
            if self._n_holders[owner, size] == 0:
                self.n_bytes -= size
                del self._n_holders[owner, size]
