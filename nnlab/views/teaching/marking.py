"""What is right, worked out from a step's scenes; and the marks of a class."""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from nnlab.arrays import Bools, Codes
from nnlab.errors import InputError
from nnlab.lessons.answers import AnswerSheet, Reply
from nnlab.lessons.mistakes import blamed_on
from nnlab.lessons.model import Lesson, Step
from nnlab.render.parts import Figure
from nnlab.scene import progressive
from nnlab.scene.cache import cached
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import Scene
from nnlab.scene.projection import Window
from nnlab.views.catalogue import draw, view_named
from nnlab.views.common.context import RenderOptions
from nnlab.views.common.references import outline
from nnlab.views.figures import figures_of

TAP_SIDE = 400  # A tap snaps to the nearest of so many places along each axis.
TAP_REACH = 2  # Times the usual window, since a wide or a tall screen shows more.
ROUNDING = 1e-9  # So that an answer at the very edge of the tolerance counts.


class Range(NamedTuple):
    low: float
    high: float
    text: str  # The right number, as it is shown.


class Ground(NamedTuple):
    """The places where a tap is right, bottom row first."""

    window: Window
    is_right: Bools

    def holds(self, x: float, y: float) -> bool:
        left, right, bottom, top = self.window
        if not (left <= x < right and bottom <= y < top):
            return False
        return bool(
            self.is_right[int((y - bottom) / (top - bottom) * TAP_SIDE), int((x - left) / (right - left) * TAP_SIDE)]
        )


def figure_named(scene: Scene, name: str) -> Figure:
    figures = figures_of(scene)
    if name not in figures:
        offered = ", ".join(f"“{own}”" for own in figures) or "none"
        raise InputError(f"The answer's picture has no figure “{name}”. It has {offered}")
    return figures[name]


def right_range(step: Step) -> Range:
    assert step.number is not None
    if isinstance(step.number, str):
        _, text, value = figure_named(step.revealed, step.number)
        if value is None:
            raise InputError(f"The figure “{step.number}” is no number")
    else:
        value = step.number
        text = f"{value:.12g}"
    slack = step.tolerance + ROUNDING * abs(value)
    return Range(value - slack, value + slack, text)


def _maps_of(scene: Scene, window: Window) -> list[Codes]:
    view = view_named(scene.page)
    shape = (TAP_SIDE, TAP_SIDE)
    if not draw(scene, RenderOptions(density=0.05)).tools or not view.rules(scene):
        raise InputError("A tap needs a picture with a rule's map, on which the ★ can be placed")
    maps = [progressive.regions(view.as_drawn(scene), spec, window, shape, math.inf)[0] for spec in view.rules(scene)]
    return [codes & progressive.CLASS_BITS for codes in maps]


def _right_places(step: Step, window: Window) -> Bools:
    first, *others = _maps_of(step.revealed, window)
    if step.tap == "class":
        classes = SceneModels(step.revealed).scene_data.classes
        if step.right not in classes:
            raise InputError(f"“right” must name one of the classes: {', '.join(classes)}")
        return first == classes.index(step.right)
    if step.tap == "change":
        return first != _maps_of(step.asked, window)[0]
    if step.tap == "disagreement":
        return np.any([codes != first for codes in [first, *others]], axis=0)
    bayes = outline(step.revealed, "bayes", window, first.shape)
    if bayes is None:
        raise InputError("The Bayes rule is not known for this data")
    return first != bayes.classes


@cached
def right_ground(step: Step) -> Ground:
    maps = draw(step.asked, RenderOptions(density=0.05)).maps
    if not maps or SceneModels(step.asked).projection.names != SceneModels(step.revealed).projection.names:
        raise InputError("The question's picture must be a map, with the same axes as the answer's")
    limits = np.reshape(maps[0].window, (2, 2))
    centre = limits.mean(axis=1, keepdims=True)
    left, right, bottom, top = (centre + TAP_REACH * (limits - centre)).ravel().tolist()
    window = (left, right, bottom, top)
    is_right = _right_places(step, window)
    in_view = slice(round(TAP_SIDE * (1 - 1 / TAP_REACH) / 2), round(TAP_SIDE * (1 + 1 / TAP_REACH) / 2))
    if not is_right[in_view, in_view].any():
        raise InputError("No place on the map would be right")
    return Ground(window, is_right)


def is_right(step: Step, reply: Reply) -> bool:
    """For a question that is marked. ``render/web/reply.js`` compares in the same way."""
    if step.kind == "choice":
        return reply == step.right
    if step.kind == "number":
        low, high, _ = right_range(step)
        return isinstance(reply, float) and low <= reply <= high
    return isinstance(reply, tuple) and right_ground(step).holds(*reply)


def check_marking(step: Step, number: int) -> None:
    if step.kind == "number":
        with blamed_on(number, "number"):
            right_range(step)
    if step.kind == "tap":
        with blamed_on(number, "tap"):
            right_ground(step)


def _replies(lesson: Lesson, sheet: AnswerSheet) -> tuple[dict[int, Reply], int]:
    """By the number of each step, and how many answers found no question. Questions of equal words go in order."""
    steps_by_question = defaultdict(list)
    for number, step in enumerate(lesson.steps, start=1):
        if step.question:
            steps_by_question[step.question].append(number)
    replies = {}
    for answer in sorted(sheet.answers, key=lambda own: own.step):
        if numbers := steps_by_question[answer.question]:
            number = answer.step if answer.step in numbers else numbers[0]
            numbers.remove(number)
            replies[number] = answer.reply
    return replies, len(sheet.answers) - len(replies)


def _written(reply: Reply) -> Any:
    return f"({reply[0]:.4g}, {reply[1]:.4g})" if isinstance(reply, tuple) else reply


def marks_of(lesson: Lesson, sheet: AnswerSheet) -> dict[str, Any]:
    """One student's row. Free text gets no mark, and a question that was skipped gets 0."""
    replies, n_unmatched = _replies(lesson, sheet)
    if sheet.lesson != lesson.title and (n_unmatched or not replies):
        raise InputError(f"It answers another lesson, {sheet.lesson!r}.")
    marks = []
    columns = {}
    for number, step in enumerate(lesson.steps, start=1):
        if step.question:
            columns[f"step {number} answer"] = _written(replies.get(number))
        if step.is_marked:
            marks.append(int(is_right(step, replies.get(number))))
            columns[f"step {number} mark"] = marks[-1]
    note = f"{n_unmatched} of its answers are to questions whose words have changed" if n_unmatched else ""
    return {"student": sheet.student, "score": sum(marks), "out of": len(marks), **columns, "note": note}


def marks_table(rows: Mapping[str, Mapping[str, Any]]) -> pd.DataFrame:
    """From each file's row, by the file's name."""
    return pd.DataFrame([{"file": name, **row} for name, row in rows.items()])
