"""The form for one step of the lesson that a visitor is writing."""

from typing import Any

import streamlit as st

from nnlab.app.markdown import literal
from nnlab.app.visit import Visit
from nnlab.app.widgets import Widget, choices, controlled
from nnlab.errors import InputError
from nnlab.lessons.model import TAPS, Step
from nnlab.lessons.reading import MAX_FIGURES, check_step_words
from nnlab.scene.fitting import SceneModels
from nnlab.views.figures import figures_of
from nnlab.views.teaching.concealing import can_be_hidden
from nnlab.views.teaching.slides import check_step

KINDS = {"text": "Free text", "choice": "Choice", "number": "Number", "tap": "Tap"}
UNMARKED: dict[str, Any] = {"choices": (), "number": None, "tolerance": 0, "tap": "", "right": ""}
TYPED = "A number that I type"
ABOUT_MARKDOWN = "Markdown works: `**bold**`, `*italics*`, lists, and formulas such as `$k/n$`."


class StepForm:
    """``place`` counts from 0."""

    def __init__(self, visit: Visit, place: int) -> None:
        assert visit.draft is not None
        self._visit = visit
        self._place = place
        self.step: Step = visit.draft.steps[place]

    def _change(self, **changes: Any) -> None:
        draft = self._visit.draft
        assert draft is not None
        steps = list(draft.steps)
        steps[self._place] = steps[self._place]._replace(**changes)
        self._visit.draft = draft._replace(steps=tuple(steps))

    def _control(self, widget: Widget, label: str, value: Any, change: Any, /, **options: Any) -> None:
        controlled(widget, label, f"step {self._place} {label}", value, change, **options)

    def _field(self, widget: Widget, label: str, name: str, /, **options: Any) -> None:
        def change(new: Any) -> None:
            self._change(**{name: tuple(new) if isinstance(new, list) else new})

        self._control(widget, label, getattr(self.step, name), change, **options)

    def _set_question(self, question: str) -> None:
        self._change(question=question, **({} if question else UNMARKED))

    def _set_kind(self, kind: str) -> None:
        first_class = SceneModels(self.step.revealed).scene_data.classes[0]
        starts: dict[str, dict[str, Any]] = {
            "text": {},
            "choice": {"choices": ("Yes", "No"), "right": "Yes"},
            "number": {"number": next(iter(self._numbers()), 0.0), "tolerance": 1.0},
            "tap": {"tap": "class", "right": first_class},
        }
        self._change(**UNMARKED | starts[kind])

    def _numbers(self) -> dict[str, str]:
        figures = figures_of(self.step.revealed)
        return {name: f"{figure.label}: {figure.text}" for name, figure in figures.items() if figure.value is not None}

    def _choice_fields(self) -> None:
        def set_choices(text: str) -> None:
            lines = tuple(dict.fromkeys(line.strip() for line in text.splitlines() if line.strip()))
            self._change(choices=lines, right=self.step.right if self.step.right in lines else next(iter(lines), ""))

        self._control(st.text_area, "Choices, one on a line", "\n".join(self.step.choices), set_choices)
        self._field(st.selectbox, "The right one", "right", options=self.step.choices)

    def _number_fields(self) -> None:
        def set_source(name: str) -> None:
            self._change(number=0.0 if name == TYPED else name)

        number = self.step.number
        source = number if isinstance(number, str) else TYPED
        names = {source: source} | self._numbers() | {TYPED: TYPED}
        self._control(st.selectbox, "The right number", source, set_source, **choices(names))
        if source == TYPED:
            self._field(st.number_input, "It is", "number", step=1.0, format="%g")
        self._field(st.number_input, "Give or take", "tolerance", min_value=0.0, step=0.5, format="%g")

    def _tap_fields(self) -> None:
        classes = SceneModels(self.step.revealed).scene_data.classes

        def set_tap(tap: str) -> None:
            self._change(tap=tap, right=classes[0] if tap == "class" else "")

        self._control(st.selectbox, "A tap is right where", self.step.tap, set_tap, **choices(TAPS))
        if self.step.tap == "class":
            self._field(st.selectbox, "The class", "right", options=list(dict.fromkeys([*classes, self.step.right])))

    def _question_fields(self) -> None:
        kind = self.step.kind
        self._control(st.segmented_control, "Students answer by", kind, self._set_kind, required=True, **choices(KINDS))
        if kind != "text":
            {"choice": self._choice_fields, "number": self._number_fields, "tap": self._tap_fields}[kind]()
        hidden = list(dict.fromkeys([*can_be_hidden(self.step), *self.step.hide]))
        self._field(st.multiselect, "Also hide until Reveal", "hide", options=hidden)
        self._field(st.toggle, "Students may move things before they answer", "live")

    def show(self) -> None:
        step = self.step
        self._field(st.text_area, "Words", "text", help=ABOUT_MARKDOWN)
        self._control(st.text_input, "Question", step.question, self._set_question, placeholder="None")
        if step.question:
            self._question_fields()
        self._field(st.text_area, "Answer", "answer")
        names = list(dict.fromkeys([*figures_of(step.revealed), *step.figures]))
        self._field(st.multiselect, "Figures that prove it", "figures", options=names, max_selections=MAX_FIGURES)
        try:
            check_step_words(step, self._place + 1)
            check_step(step, self._place + 1)
        except InputError as error:
            st.warning(literal(error))
