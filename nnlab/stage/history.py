"""Undo and redo, for changes of the data and of its points."""

from dataclasses import dataclass, field

from nnlab.scene.model import NEW_AXES, Scene

MAX_UNDOS = 300
MAX_TABLES = 4
_PARTS_OF_THE_DATA = ("data", "handling", "edits", "view", *NEW_AXES)


def has_same_points(scene: Scene, other: Scene) -> bool:
    return scene.data == other.data and scene.edits == other.edits


def with_points_of(old: Scene, present: Scene) -> Scene:
    """The rule and its settings stay as they are."""
    parts = ("edits",) if old.data == present.data else _PARTS_OF_THE_DATA
    return present.updated({part: old.get(part) for part in parts})


@dataclass
class History:
    past: list[Scene] = field(default_factory=list)
    future: list[Scene] = field(default_factory=list)
    n_locked: int = 0  # So many of the oldest steps are from before the lesson's slide, and out of its reach.

    @property
    def can_undo(self) -> bool:
        return len(self.past) > self.n_locked

    def record(self, scene: Scene) -> None:
        self.past.append(scene)
        self.future = []
        while len(self.past) > MAX_UNDOS or len({old.data.table for old in self.past} - {None}) > MAX_TABLES:
            self.past.pop(0)
            self.n_locked = max(self.n_locked - 1, 0)

    def lock(self) -> None:
        self.n_locked = len(self.past)
        self.future = []

    def undo(self, present: Scene) -> Scene:
        if not self.can_undo:
            return present
        self.future.append(present)
        return with_points_of(self.past.pop(), present)

    def redo(self, present: Scene) -> Scene:
        if not self.future:
            return present
        self.past.append(present)
        return with_points_of(self.future.pop(), present)
