"""One visitor's scene, the way back from it, and the address that holds it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from nnlab import storage
from nnlab.errors import InputError
from nnlab.experiments.findings import Finding
from nnlab.figures.model import Look
from nnlab.lab.bench import Bench
from nnlab.lab.sources import check_width
from nnlab.scene import OPENING, Recipe, Scene

MOST_UNDOS = 300
MOST_TABLES_KEPT = 4


@dataclass
class Visit:
    scene: Scene = OPENING
    past: list[Scene] = field(default_factory=list)
    future: list[Scene] = field(default_factory=list)
    look: Look = field(default_factory=Look)  # Of the picture on screen, for exports.
    mode: str = "light"
    has_slider: bool = False
    place: dict[str, str] = field(default_factory=dict)  # The lesson and slide, which the address holds too.
    findings: dict[str, Finding] = field(default_factory=dict)  # Of the experiments that the visitor has run.
    problem: str = ""  # Shown once, at the top of the page.

    def go(self, scene: Scene) -> None:
        """Show this scene, if it can be laid out. Any change of data or points can be undone."""
        world = Bench(scene).world
        if scene.data is not self.scene.data:
            check_width(world.data)
        if (scene.data, scene.edits) != (self.scene.data, self.scene.edits):
            self.past, self.future = [*self.past[-MOST_UNDOS:], self.scene], []
            while len({id(old.data.table) for old in self.past if old.data.table}) > MOST_TABLES_KEPT:
                self.past.pop(0)
        self.scene = scene

    def change(self, changes: Mapping[str, Any]) -> None:
        self.go(self.scene.updated(changes))

    def use_data(self, recipe: Recipe) -> None:
        self.go(self.scene.with_data(recipe))

    def step(self, source: list[Scene], other: list[Scene]) -> None:
        """Undo or redo. The rule and its settings stay as they are."""
        if source:
            other.append(self.scene)
            old = source.pop()
            parts = (
                ("edits",) if old.data == self.scene.data else ("data", "handling", "edits", "view", "window", "query")
            )
            self.scene = self.scene.updated({part: getattr(old, part) for part in parts})

    def write_address(self) -> bool:
        """Returns whether the address holds the whole scene."""
        whole = storage.to_link(self.scene)
        wanted = (
            {"scene": whole}
            if whole
            else {"scene": storage.to_link(storage.without_own_data(self.scene)) or "", "partial": "1"}
        )
        wanted |= self.place
        if st.query_params.to_dict() != wanted:
            st.query_params.from_dict(wanted)
        return whole is not None


def _arrive() -> Visit:
    visit = Visit(place={key: st.query_params[key] for key in ("lesson", "slide") if key in st.query_params})
    if "scene" in st.query_params:
        try:
            visit.go(storage.from_link(st.query_params["scene"]))
            visit.past.clear()
        except InputError as error:
            visit.problem = str(error)
    if "partial" in st.query_params:
        visit.problem = (
            "This link holds the settings only: its own data was uploaded, or too large for a link. Open its "
            "scene file under “Share”."
        )
    return visit


def current() -> Visit:
    if "visit" not in st.session_state:
        st.session_state.visit = _arrive()
    return st.session_state.visit
