"""The Lessons page: the course's cards and the visitor's own lessons, or one slide."""

from functools import partial

import streamlit as st

from nnlab.app.export_menu import export_menus, menu
from nnlab.app.glossary_menu import glossary_menu
from nnlab.app.lesson_editor import NEW_LESSON, replace_draft, save_buttons, show_editor
from nnlab.app.markdown import literal
from nnlab.app.page import open_page
from nnlab.app.stage import stage
from nnlab.app.visit import OWN, Place, Visit
from nnlab.app.web_files import component
from nnlab.app.widgets import guarded
from nnlab.errors import InputError
from nnlab.lessons import course
from nnlab.lessons.model import Lesson
from nnlab.lessons.reading import LARGEST_LESSON, read_lesson
from nnlab.limits import MEGABYTE
from nnlab.views.teaching.cards import course_packet
from nnlab.views.teaching.slides import check_pictures, drawing_of, outline_of, words_of


def start_first_lesson(visit: Visit) -> None:
    visit.open_slide(course.NAMES[0])
    st.session_state.go_to = "lessons"


def _leave(visit: Visit) -> None:
    visit.place = None


def _edit(visit: Visit, lesson: Lesson) -> None:
    replace_draft(visit, lesson)
    visit.place = None
    st.session_state["Save menu"] = False


def _save_menu(visit: Visit, name: str) -> None:
    lesson = visit.lesson_named(name)
    save_buttons(lesson, visit.own_lesson if name == OWN and visit.own_lesson else course.file_of(name))
    st.button("Edit a copy", on_click=_edit, args=(visit, lesson))


def _show_slide(visit: Visit, place: Place) -> None:
    name, slide = place
    lesson = visit.lesson_named(name)
    following = course.following(name)
    for_player = {
        "lesson": outline_of(lesson),
        "words": words_of(lesson, slide),
        "next": following and {"name": following, "title": course.builtin_lesson(following).title},
    }
    with st.container(horizontal=True, vertical_alignment="center", key="lesson"):
        st.button(
            "Back to the editor" if name == OWN and visit.draft else "All lessons", on_click=_leave, args=(visit,)
        )
        st.space("stretch")
        glossary_menu()
        export_menus(visit, has_export=not lesson.is_asking(slide))  # An export would show what is hidden.
        menu("Save", partial(_save_menu, name=name), visit)
    stage(drawing_of(lesson, slide), name="slide", version=(lesson, slide), module="app_lesson", for_module=for_player)


def _own_lessons(visit: Visit) -> None:
    def load() -> None:
        if file := st.session_state["lesson file"]:
            check_pictures(read_lesson(file.getvalue()))
            visit.own_lesson = file.getvalue()
            visit.open_slide(OWN)

    def start() -> None:
        visit.draft = NEW_LESSON

    with st.container(horizontal=True, vertical_alignment="center", key="lesson"):
        st.markdown("Each lesson asks you to predict first, and then shows the answer.", width="stretch")
        if visit.own_lesson:
            st.button(literal(visit.lesson_named(OWN).title), on_click=guarded(visit.open_slide), args=(OWN,))
        if visit.draft is None:
            st.button("Write a lesson", on_click=start)
        with st.popover("Your own lesson"):
            most = LARGEST_LESSON // MEGABYTE
            st.file_uploader("Open a lesson file", key="lesson file", on_change=guarded(load), max_upload_size=most)


def _show_list(visit: Visit) -> None:
    def open_card() -> None:
        if name := st.session_state.course.get("opened"):
            visit.open_slide(str(name))

    _own_lessons(visit)
    with st.container():  # Always there, so that the cards keep their place.
        show_editor(visit)
    component("app_course")(key="course", data=course_packet(), on_opened_change=guarded(open_card))
    st.space()


def show() -> None:
    visit = open_page("lessons")
    if visit.place:
        try:
            _show_slide(visit, visit.place)
            return
        except InputError as error:
            st.warning(literal(error))
            visit.place = None
            visit.write_address()
    _show_list(visit)
