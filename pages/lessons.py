from importlib.resources import files

import streamlit as st

from nnlab.app.export_menu import download, takeaway_menus
from nnlab.app.page import literal, open_page, style
from nnlab.app.stage import stage
from nnlab.app.widgets import guarded, showing
from nnlab.lessons import builtin_lessons, read_lesson

visit = open_page("lessons")
lessons = builtin_lessons() | ({"own": read_lesson(visit.own_lesson)} if visit.own_lesson else {})


def go_to(name: str, slide: int = 0) -> None:
    """Each step has two slides: its question, and its answer."""
    step = lessons[name].steps[slide // 2]
    visit.go(step.revealed if slide % 2 else step.asked)
    visit.history.lock()
    visit.tool = "query"
    visit.place = {"lesson": name, "slide": str(slide)}


def load_own() -> None:
    if file := st.session_state["lesson file"]:
        lessons["own"] = read_lesson(file.getvalue())
        go_to("own")
        visit.own_lesson = file.getvalue()


def present(on: bool) -> None:
    st.session_state.presenting = on


name, number = visit.place.get("lesson", ""), visit.place.get("slide", "")
if name not in lessons or number not in map(str, range(2 * len(lessons[name].steps))):
    st.subheader("Lessons")
    st.markdown("Each step asks you to predict first, and then shows the answer. The picture stays live throughout.")
    for name, lesson in lessons.items():
        st.button(literal(lesson.title), on_click=guarded(go_to), args=(name,), width=420, key=f"start {name}")
else:
    lesson, slide, is_presenting = lessons[name], int(number), st.session_state.get("presenting", False)
    step, last = lesson.steps[slide // 2], 2 * len(lesson.steps) - 1
    style("presentation" if is_presenting else "lesson")
    with st.container(horizontal=True, wrap=False, key="lesson"):
        with st.container(gap=None, key="words"):
            st.markdown(literal(step.question if slide % 2 else step.text))
            reply = ("Answer", step.answer) if slide % 2 else ("Predict first", step.question)
            st.markdown(f"**{reply[0]}:** {literal(reply[1])}" if reply[1] else "")
        st.button("Back", shortcut="Left", on_click=guarded(go_to), args=(name, slide - 1), disabled=slide == 0)
        forward = "Next" if slide % 2 else "Reveal"
        st.button(
            forward,
            shortcut="Right",
            type="primary",
            on_click=guarded(go_to),
            args=(name, slide + 1),
            disabled=slide == last,
            key="forward",
        )
        st.button("Leave" if is_presenting else "Present", on_click=present, args=(not is_presenting,))
    stage(zoom=1.3 if is_presenting else 1)
    with st.sidebar:
        showing(
            st.selectbox,
            "Lesson",
            "lesson name",
            name,
            go_to,
            options=list(lessons),
            format_func=lambda own: lessons[own].title,
        )
        st.progress((slide + 1) / (last + 1), f"Step {slide // 2 + 1} of {len(lesson.steps)}")
        with st.container(horizontal=True):
            takeaway_menus(visit)

with st.sidebar, st.expander("Your own lesson"):
    st.file_uploader("Open a lesson file", key="lesson file", on_change=guarded(load_own), max_upload_size=1)
    download("An example to edit", (files("nnlab.lessons") / "1-choosing-k.toml").read_bytes, "lesson.toml")
