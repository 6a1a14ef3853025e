"""A lesson, its steps, and the slides on which they are shown."""

import math
from typing import Literal, NamedTuple

from nnlab.scene.model import Scene
from nnlab.scene.packing import StoredTable

MAX_STEPS = 100
MINUTES_FOR_A_QUESTION = 1.5
MINUTES_FOR_A_STEP = 0.5

Kind = Literal["", "text", "choice", "number", "tap"]
TAPS = {
    "class": "the rule predicts a class",
    "change": "the answer's picture changes the prediction",
    "disagreement": "the rules disagree",
    "mistake": "the rule misses the Bayes rule",
}


class Step(NamedTuple):
    """``docs/formats.md`` describes each field. The words are Markdown."""

    asked: Scene  # Shown with the question.
    revealed: Scene  # Shown with the answer.
    text: str = ""
    question: str = ""
    answer: str = ""
    choices: tuple[str, ...] = ()
    number: float | str | None = None
    tolerance: float = 0
    tap: str = ""
    right: str = ""
    figures: tuple[str, ...] = ()
    hide: tuple[str, ...] = ()
    live: bool = False

    @property
    def kind(self) -> Kind:
        """Empty if there is no question."""
        if not self.question:
            return ""
        if self.choices:
            return "choice"
        if self.number is not None:
            return "number"
        return "tap" if self.tap else "text"

    @property
    def is_marked(self) -> bool:
        return self.kind not in ("", "text")

    @property
    def has_answer(self) -> bool:
        """Whether there is anything to reveal, and so a second slide."""
        return bool(self.question or self.answer or self.figures) or self.revealed != self.asked


class Lesson(NamedTuple):
    """Step n, counting from 0, has the slides 2n and 2n + 1. After the last step comes a slide that ends it."""

    title: str
    steps: tuple[Step, ...]
    about: str = ""

    @property
    def end(self) -> int:
        return 2 * len(self.steps)

    @property
    def slides(self) -> list[int]:
        """A step with nothing to reveal has no second one."""
        numbers = [number for number in range(self.end) if number % 2 == 0 or self.steps[number // 2].has_answer]
        return [*numbers, self.end]

    @property
    def tables(self) -> list[StoredTable]:
        """Those that it carries."""
        tables = [scene.data.table for step in self.steps for scene in (step.asked, step.revealed)]
        return list(dict.fromkeys(filter(None, tables)))

    @property
    def minutes(self) -> int:
        """A guess at how long it takes."""
        n_questions = sum(bool(step.question) for step in self.steps)
        return math.ceil(MINUTES_FOR_A_STEP * len(self.steps) + MINUTES_FOR_A_QUESTION * n_questions)

    def step_of(self, slide: int) -> Step:
        """The end keeps the last step's picture."""
        return self.steps[min(slide // 2, len(self.steps) - 1)]

    def is_asking(self, slide: int) -> bool:
        return slide < self.end and slide % 2 == 0 and bool(self.step_of(slide).question)

    def scene_of(self, slide: int) -> Scene:
        step = self.step_of(slide)
        return step.revealed if slide % 2 or slide == self.end else step.asked
