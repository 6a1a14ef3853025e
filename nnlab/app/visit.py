"""One visitor's scene, their own work, and the address that holds the scene."""

import secrets
from dataclasses import dataclass, field

import streamlit as st

from nnlab.app.study_form import StudyForm
from nnlab.app.uploads import Refusal, Upload
from nnlab.errors import InputError
from nnlab.experiments.findings import Finding
from nnlab.scene import storage
from nnlab.scene.model import OPENING, Recipe, Scene
from nnlab.scene.packing import StoredTable
from nnlab.scene.sources import image_shape
from nnlab.stage.history import History, has_same_points, with_points_of
from nnlab.stage.workbench import Workbench
from nnlab.views.catalogue import check_k, view_named


@dataclass
class Visit(Workbench):
    place: dict[str, str] = field(default_factory=dict)  # The lesson and slide, which the address holds too.
    problem: str = ""  # Shown once, at the top of the page.

    # Until the visitor has chosen data, each view has a scene of its own.
    has_chosen_data: bool = False
    left_views: dict[str, Scene] = field(default_factory=dict)  # As each was left.
    visited_with_data: set[str] = field(default_factory=set)

    # The visitor's own work. Their browser keeps a copy: see ``kept_work``.
    work_id: str = field(default_factory=lambda: secrets.token_urlsafe(6))
    own_table: Recipe | None = None  # Stays in the Data menu while other data is shown.
    uploads: dict[StoredTable, Upload] = field(default_factory=dict)  # What each table was read from.
    refusal: Refusal | None = None
    new_rows: Upload | None = None
    own_lesson: bytes | None = None
    study: StudyForm = field(default_factory=StudyForm)
    has_touched_study: bool = False
    study_tables: dict[str, StoredTable] = field(default_factory=dict)
    findings: dict[str, Finding] = field(default_factory=dict)

    has_stale_controls: bool = False  # A gesture has changed what the page shows outside the stage.

    @property
    def upload(self) -> Upload | None:
        """What the scene's table was read from. For a table from a scene file, that is the table itself."""
        table = self.scene.data.table
        if table and table not in self.uploads:
            self.uploads[table] = Upload.of_scene(table)
        return self.uploads[table] if table else None

    def go(self, scene: Scene) -> None:
        has_new_points = not has_same_points(scene, self.scene)
        super().go(scene)
        self.has_chosen_data |= has_new_points

    def turn_to(self, name: str) -> None:
        """Show another view: on the visitor's data or, if they have chosen none, on its own."""
        view = view_named(name)
        left = view_named(self.scene.page).on_leave(self.scene)
        if not self.has_chosen_data:
            self.left_views[left.page] = left
            self._show(self.left_views.get(name, view.opening))
            return
        self.visited_with_data.add(left.page)
        scene = left.updated({"page": name})
        self.go(scene if name in self.visited_with_data else view.on_first_visit(scene))

    def return_to(self, scene: Scene) -> None:
        """Show an address's scene. A view's opening scene is still no choice of data."""
        if self.has_chosen_data or not has_same_points(scene, view_named(scene.page).opening):
            self.go(scene)
            self.has_chosen_data = True
        else:
            check_k(scene)
            self._show(scene)

    def use_data(self, recipe: Recipe) -> None:
        self.go(self.scene.with_data(recipe).updated({"show.images": image_shape(recipe) is not None}))

    def _show(self, scene: Scene) -> None:
        is_other_data = scene.data != self.scene.data
        super()._show(scene)
        if scene.data.table:
            self.own_table = scene.data
        if is_other_data:
            self.refusal = None
            self._let_go_of_old_uploads()

    def _let_go_of_old_uploads(self) -> None:
        scenes = [*self.history.past, *self.history.future]
        reachable = {scene.data.table for scene in scenes} | {self.own_table and self.own_table.table}
        self.uploads = {table: upload for table, upload in self.uploads.items() if table in reachable}
        for table, upload in self.uploads.items():
            if table != self.scene.data.table:
                upload.close()

    def write_address(self) -> None:
        wanted = {"scene": storage.to_link(self.scene) or ""}
        if not wanted["scene"]:
            settings = storage.to_link(storage.without_own_data(self.scene)) or ""
            wanted = {"scene": settings, "partial": "1", "work": self.work_id}
        wanted |= self.place
        if st.query_params.to_dict() != wanted:
            st.query_params.from_dict(wanted)


def _place_in_address() -> dict[str, str]:
    return {key: st.query_params[key] for key in ("lesson", "slide") if key in st.query_params}


def _arrive(opening: Scene) -> Visit:
    visit = Visit(opening)
    if "scene" in st.query_params:
        try:
            visit.return_to(storage.from_link(st.query_params["scene"]))
            visit.history = History()
            # Only with its scene: a step's words must not stand over another picture.
            visit.place = _place_in_address()
        except InputError as error:
            visit.problem = str(error)
    if "partial" in st.query_params:
        visit.problem = storage.PARTIAL_LINK
    return visit


def follow_address(visit: Visit) -> None:
    """After Back or Forward. What an address leaves out comes from the latest scene that had such points."""
    visit.place = {}
    if "scene" not in st.query_params:
        return
    scene = storage.from_link(st.query_params["scene"])
    if "partial" in st.query_params:
        latest_first = [visit.scene, *reversed(visit.history.past)]
        scene = with_points_of(next((old for old in latest_first if not storage.to_link(old)), visit.scene), scene)
    visit.return_to(scene)
    visit.place = _place_in_address()


def current(opening: Scene = OPENING) -> Visit:
    """This session's visit. A new one starts from its link, or else from ``opening``."""
    if "visit" not in st.session_state:
        st.session_state.visit = _arrive(opening)
    return st.session_state.visit
