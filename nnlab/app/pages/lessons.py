"""The Lessons page. Each step of a lesson has two slides: its question, and its answer."""

from importlib.resources import files

import streamlit as st

from nnlab.app.export_menu import download, export_menus
from nnlab.app.markdown import literal
from nnlab.app.page import open_page, style
from nnlab.app.stage import stage
from nnlab.app.visit import Visit
from nnlab.app.widgets import choices, controlled, guarded
from nnlab.lessons import Lesson, builtin_lessons, read_lesson

OWN = "own"


def _go_to(visit: Visit, name: str, lesson: Lesson, slide: int = 0) -> None:
    step_number, is_answer = divmod(slide, 2)
    step = lesson.steps[step_number]
    visit.go(step.revealed if is_answer else step.asked)
    visit.history.lock()
    visit.tool = "query"
    visit.place = {"lesson": name, "slide": str(slide)}


def start_first_lesson(visit: Visit) -> None:
    name, lesson = next(iter(builtin_lessons().items()))
    _go_to(visit, name, lesson)
    st.session_state.go_to = "lessons"


def _show_list(visit: Visit, lessons: dict[str, Lesson]) -> None:
    st.subheader("Lessons")
    st.markdown("Each step asks you to predict first, and then shows the answer. The picture stays live throughout.")
    for name, lesson in lessons.items():
        st.button(
            literal(lesson.title), on_click=guarded(_go_to), args=(visit, name, lesson), width=420, key=f"start {name}"
        )


def _show_words(lesson: Lesson, slide: int) -> None:
    step_number, is_answer = divmod(slide, 2)
    step = lesson.steps[step_number]
    lead, reply = ("Answer", step.answer) if is_answer else ("Predict first", step.question)
    with st.container(gap=None, key="words"):
        st.markdown(literal(step.question if is_answer else step.text))
        st.markdown(f"**{lead}:** {literal(reply)}" if reply else "")


def _set_presenting(is_presenting: bool) -> None:
    st.session_state.presenting = is_presenting


def _show_slide(visit: Visit, lessons: dict[str, Lesson], name: str, slide: int) -> None:
    def turn(step: int) -> None:
        _go_to(visit, name, lesson, slide + step)

    def start(other: str) -> None:
        _go_to(visit, other, lessons[other])

    lesson = lessons[name]
    n_slides = 2 * len(lesson.steps)
    is_presenting = st.session_state.get("presenting", False)
    style("presentation" if is_presenting else "lesson")
    with st.container(horizontal=True, key="lesson"):
        _show_words(lesson, slide)
        st.button("Back", shortcut="Left", on_click=guarded(turn), args=(-1,), disabled=slide == 0)
        st.button(
            "Next" if slide % 2 else "Reveal",
            shortcut="Right",
            type="primary",
            on_click=guarded(turn),
            args=(1,),
            disabled=slide == n_slides - 1,
            key="forward",
        )
        st.button("Leave" if is_presenting else "Present", on_click=_set_presenting, args=(not is_presenting,))
    stage(is_presenting=is_presenting)
    with st.sidebar:
        titles = {own_name: own.title for own_name, own in lessons.items()}
        controlled(st.selectbox, "Lesson", "lesson name", name, start, **choices(titles))
        st.progress((slide + 1) / n_slides, f"Step {slide // 2 + 1} of {len(lesson.steps)}")
        with st.container(horizontal=True):
            export_menus(visit)


def _own_lesson_controls(visit: Visit) -> None:
    def load() -> None:
        if file := st.session_state["lesson file"]:
            _go_to(visit, OWN, read_lesson(file.getvalue()))
            visit.own_lesson = file.getvalue()

    with st.sidebar, st.expander("Your own lesson"):
        st.file_uploader("Open a lesson file", key="lesson file", on_change=guarded(load), max_upload_size=1)
        download("An example to edit", (files("nnlab.lessons") / "1-choosing-k.toml").read_bytes, "lesson.toml")


def show() -> None:
    visit = open_page("lessons")
    lessons = dict(builtin_lessons())
    if visit.own_lesson:
        lessons[OWN] = read_lesson(visit.own_lesson)
    name = visit.place.get("lesson", "")
    slide = visit.place.get("slide", "")
    if name in lessons and slide in map(str, range(2 * len(lessons[name].steps))):
        _show_slide(visit, lessons, name, int(slide))
    else:
        _show_list(visit, lessons)
    _own_lesson_controls(visit)
