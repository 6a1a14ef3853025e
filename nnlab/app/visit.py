"""One visitor's scene, their own work, and the address that holds the scene."""

import re
import secrets
from dataclasses import dataclass, field
from typing import NamedTuple

import streamlit as st

from nnlab.app import memory
from nnlab.app.study_form import StudyForm
from nnlab.app.uploads import Refusal, Upload
from nnlab.errors import InputError
from nnlab.experiments.findings import Finding
from nnlab.lessons import course
from nnlab.lessons.model import Lesson
from nnlab.lessons.reading import read_lesson
from nnlab.scene import storage
from nnlab.scene.cache import cached, shelf_for
from nnlab.scene.model import OPENING, Recipe, Scene
from nnlab.scene.packing import StoredTable
from nnlab.scene.shelf import Shelf
from nnlab.scene.sources import check_size, image_shape
from nnlab.stage.history import History, has_same_points, with_points_of
from nnlab.stage.workbench import Workbench
from nnlab.views.catalogue import check_k, view_named
from nnlab.views.common.events import Event

OWN = "own"  # In place of a built-in lesson's name.
NO_SUCH_LESSON = "This link names a lesson that it does not hold, and that is not built in. Ask for the lesson's file."

_read_once = cached(read_lesson)


class Place(NamedTuple):
    lesson: str
    slide: int = 0


@dataclass
class Visit(Workbench):
    has_limits = True

    shelf: Shelf | None = None  # What is worked out for a large table is kept while a visit holds this.
    page: str = ""  # Of the app. It may be one that shows no scene.
    place: Place | None = None  # The address holds it too.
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
    own_lesson: bytes | None = None  # From a file, a link or a preview.
    draft: Lesson | None = None  # The lesson that they are writing.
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
        check_size(scene)
        has_new_points = not has_same_points(scene, self.scene)
        shelf = memory.reserve_shelf(scene.data, instead_of=self.scene.data)  # Before anything is unpacked.
        super().go(scene)
        self.shelf = shelf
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

    def lesson_named(self, name: str) -> Lesson:
        if name == OWN and self.own_lesson:
            return _read_once(self.own_lesson)
        if name not in course.NAMES:
            raise InputError(NO_SUCH_LESSON)
        return course.builtin_lesson(name)

    def open_slide(self, name: str, slide: int = 0) -> None:
        """A slide that the lesson lacks means the one before it."""
        lesson = self.lesson_named(name)
        slide = max(number for number in lesson.slides if number <= max(slide, 0))
        self.go(lesson.scene_of(slide))
        self.history.lock()
        self.tool = "query"
        self.place = Place(name, slide)

    def carry_out(self, event: Event) -> None:
        match event:
            case {"type": "turn", "slide": int(slide)} if self.place:
                self.open_slide(self.place.lesson, slide)
            case {"type": "open", "lesson": ""}:
                self.place = None
            case {"type": "open", "lesson": str(name)}:
                self.open_slide(name)
            case _:
                super().carry_out(event)

    def _show(self, scene: Scene) -> None:
        is_other_data = scene.data != self.scene.data
        super()._show(scene)
        self.shelf = shelf_for(scene.data)  # Undo may bring a table back whatever the budget.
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

    def _scene_in_address(self) -> dict[str, str]:
        if link := storage.to_link(self.scene):
            return {"scene": link}
        settings = storage.to_link(storage.without_own_data(self.scene)) or ""
        return {"scene": settings, "partial": "1", "work": self.work_id}

    def address(self) -> dict[str, str]:
        """Its parameters. With ``work``, it needs what this tab's browser has kept."""
        if self.place is None:
            return self._scene_in_address()
        name, slide = self.place
        wanted = {"lesson": name, "slide": str(slide)}
        if name == OWN and not self.own_lesson:
            return wanted
        lesson = self.lesson_named(name)
        if name == OWN:
            # A table never enters a link.
            text = None if lesson.tables else storage.to_token(self.own_lesson or b"")
            wanted |= {"text": text} if text else {"work": self.work_id}
        return wanted if self.scene == lesson.scene_of(slide) else wanted | self._scene_in_address()

    def write_address(self) -> None:
        if st.query_params.to_dict() != (wanted := self.address()):
            st.query_params.from_dict(wanted)


def _follow_lesson(visit: Visit) -> None:
    """To the slide that the address names, if it names one."""
    visit.place = None
    if "lesson" not in st.query_params:
        return
    name = course.FORMER_NAMES.get(st.query_params["lesson"], st.query_params["lesson"])
    slide = re.fullmatch("[0-9]{1,4}", st.query_params.get("slide", ""))
    place = Place(name, int(slide[0]) if slide else 0)
    if "text" in st.query_params:
        content = storage.from_token(st.query_params["text"])
        _read_once(content)  # Refuses a faulty one.
        visit.own_lesson = content
    if name == OWN and not visit.own_lesson:
        visit.place = place  # The browser may yet bring the lesson back.
    else:
        visit.open_slide(*place)


def _arrive(opening: Scene) -> Visit:
    visit = Visit(opening)
    try:
        _follow_lesson(visit)
        if "scene" in st.query_params:
            visit.return_to(storage.from_link(st.query_params["scene"]))
    except InputError as error:
        visit.problem = str(error)
    visit.history = History()
    if "partial" in st.query_params:
        visit.problem = storage.PARTIAL_LINK
    return visit


def follow_address(visit: Visit) -> None:
    """After Back or Forward. What an address leaves out comes from the latest scene that had such points."""
    latest_first = [visit.scene, *reversed(visit.history.past)]
    _follow_lesson(visit)
    if "scene" not in st.query_params:
        return
    scene = storage.from_link(st.query_params["scene"])
    if "partial" in st.query_params:
        scene = with_points_of(next((old for old in latest_first if not storage.to_link(old)), visit.scene), scene)
    visit.return_to(scene)


def current(opening: Scene = OPENING) -> Visit:
    """This session's visit. A new one starts from its link, or else from ``opening``."""
    if "visit" not in st.session_state:
        st.session_state.visit = _arrive(opening)
    return st.session_state.visit
