"""Writing a lesson: the buttons above a picture, and the list of steps on the Lessons page."""

from functools import partial

import streamlit as st

from nnlab.app.downloads import download
from nnlab.app.markdown import literal
from nnlab.app.step_form import StepForm
from nnlab.app.visit import OWN, Visit
from nnlab.app.widgets import controlled, guarded
from nnlab.errors import InputError
from nnlab.files import slug
from nnlab.lessons.model import MAX_STEPS, Lesson, Step
from nnlab.lessons.reading import check_words, read_lesson
from nnlab.lessons.writing import write_lesson
from nnlab.limits import refuse_above
from nnlab.render.web import iframe_for
from nnlab.views.common.charts import shortened
from nnlab.views.teaching.lesson_file import lesson_file
from nnlab.views.teaching.slides import check_pictures

NEW_LESSON = Lesson("My lesson", steps=())
LABEL_LENGTH = 70
HOW = (
    "Set up a picture on any page, and press **Add as a step**. Then change the picture, and press **Add as its "
    "answer**."
)


def _with_steps(visit: Visit, steps: list[Step]) -> None:
    visit.draft = (visit.draft or NEW_LESSON)._replace(steps=tuple(steps))


def _steps(visit: Visit) -> list[Step]:
    return list(visit.draft.steps) if visit.draft else []


def _add_step(visit: Visit) -> None:
    refuse_above(MAX_STEPS, len(_steps(visit)) + 1, "steps")
    _with_steps(visit, [*_steps(visit), Step(asked=visit.scene, revealed=visit.scene)])
    st.session_state["Share menu"] = False
    st.session_state["step in dialog"] = True


def _add_answer(visit: Visit) -> None:
    *earlier, last = _steps(visit)
    _with_steps(visit, [*earlier, last._replace(revealed=visit.scene)])
    st.session_state["step in dialog"] = True


def step_buttons(visit: Visit) -> None:
    st.button("Add as a step", on_click=guarded(_add_step), args=(visit,))
    if n_steps := len(_steps(visit)):
        how = f"Show this picture when step {n_steps} is revealed."
        st.button("Add as its answer", on_click=guarded(_add_answer), args=(visit,), help=how)


def _close_dialog() -> None:
    st.session_state["step in dialog"] = False


def show_step_dialog(visit: Visit) -> None:
    """The last step's form, over the picture that it has just taken."""
    n_steps = len(_steps(visit))

    @st.dialog(f"Step {n_steps}", on_dismiss=_close_dialog)
    def dialog() -> None:
        StepForm(visit, n_steps - 1).show()
        st.caption("The Lessons page has all your steps, to reorder, preview and save.")
        if st.button("Done", type="primary", on_click=_close_dialog):
            st.rerun()

    if st.session_state.get("step in dialog") and n_steps:
        dialog()


def replace_draft(visit: Visit, draft: Lesson | None) -> None:
    """In a way that can be taken back."""
    st.session_state["earlier draft"] = visit.draft
    visit.draft = draft


def _take_back(visit: Visit) -> None:
    visit.draft = st.session_state.pop("earlier draft")


def _move(visit: Visit, place: int, by: int) -> None:
    steps = _steps(visit)
    steps.insert(place + by, steps.pop(place))
    _with_steps(visit, steps)


def _remove(visit: Visit, place: int) -> None:
    assert visit.draft is not None
    steps = _steps(visit)
    del steps[place]
    replace_draft(visit, visit.draft._replace(steps=tuple(steps)))


def _take_picture(visit: Visit, place: int, fields: tuple[str, ...]) -> None:
    assert visit.draft is not None
    steps = _steps(visit)
    steps[place] = steps[place]._replace(**dict.fromkeys(fields, visit.scene))  # type: ignore[arg-type]
    replace_draft(visit, visit.draft._replace(steps=tuple(steps)))


def _preview(visit: Visit, place: int) -> None:
    assert visit.draft is not None
    content = write_lesson(visit.draft)
    check_pictures(read_lesson(content))
    visit.own_lesson = content
    visit.open_slide(OWN, 2 * place)


def _step_row(visit: Visit, place: int, step: Step) -> None:
    def small_button(label: str, act: partial[None], is_possible: bool = True) -> None:
        st.button(label, key=f"{label} {place}", on_click=guarded(act), disabled=not is_possible)

    words = shortened(step.question or step.text or "No words yet", LABEL_LENGTH)
    with st.container(horizontal=True):
        box = st.expander(f"Step {place + 1}: {literal(words)}", key=f"step {place}", on_change="rerun")
        small_button("Up", partial(_move, visit, place, -1), place > 0)
        small_button("Down", partial(_move, visit, place, 1), place < len(_steps(visit)) - 1)
        small_button("Remove", partial(_remove, visit, place))
    if not box.open:
        return
    with box:
        StepForm(visit, place).show()
        st.caption("To change a picture, set the new one up on its page, and come back.")
        with st.container(horizontal=True):
            small_button("Preview from here", partial(_preview, visit, place))
            with_question = ("asked", "revealed") if step.revealed == step.asked else ("asked",)
            small_button("Use it for the question", partial(_take_picture, visit, place, with_question))
            small_button("Use it for the answer", partial(_take_picture, visit, place, ("revealed",)))


def save_buttons(lesson: Lesson, content: bytes, is_whole: bool = True) -> None:
    """``content`` is its lesson file. That can be saved even while the lesson has a mistake."""
    name = slug(lesson.title) or "lesson"
    how = "One HTML file that needs no server. Drawing it takes some seconds for each step."
    with st.container(horizontal=True):
        remedy = f"Save the lesson file, and run this on your own computer: nnlab lesson {name}.toml -o {name}.html"
        make = partial(lesson_file, lesson)
        download("Download for students", make, f"{name}.html", remedy=remedy, help=how, disabled=not is_whole)
        download("Save the lesson file", lambda: content, f"{name}.toml", help="To change it later, and to grade.")
    with st.expander("Put it into a course's page"):
        st.code(iframe_for(f"{name}.html", lesson.title), "html", wrap_lines=True)


def _mistake_in(lesson: Lesson) -> str:
    try:
        check_words(lesson)
        check_pictures(lesson)
    except InputError as error:
        return str(error)
    return ""


def show_editor(visit: Visit) -> None:
    def set_title(title: str) -> None:
        visit.draft = (visit.draft or NEW_LESSON)._replace(title=title)

    if st.session_state.get("earlier draft"):
        st.button("Undo the last removal", on_click=_take_back, args=(visit,))
    draft = visit.draft
    if draft is None:
        return
    st.subheader("The lesson that you are writing")
    st.markdown(HOW)
    controlled(st.text_input, "Title", "lesson title", draft.title, set_title)
    for place, step in enumerate(draft.steps):
        _step_row(visit, place, step)
    mistake = _mistake_in(draft) if draft.steps else ""
    with st.container():  # Always there, so that what follows keeps its place.
        if mistake:
            st.warning(literal(mistake))
    is_whole = bool(draft.steps) and not mistake
    with st.container(horizontal=True):
        st.button("Preview", type="primary", on_click=guarded(_preview), args=(visit, 0), disabled=not is_whole)
        st.button("Discard this lesson", on_click=replace_draft, args=(visit, None))
    save_buttons(draft, write_lesson(draft), is_whole)
