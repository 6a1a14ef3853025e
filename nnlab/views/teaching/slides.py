"""A lesson's slides, as ``render/web/player.js`` takes them in the app and in an offline file."""

import hashlib
import json
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from nnlab.lessons.markup import html_of, inline_html_of
from nnlab.lessons.mistakes import blamed_on, mistake
from nnlab.lessons.model import Lesson, Step
from nnlab.render.parts import Picture
from nnlab.scene.model import Scene
from nnlab.views.catalogue import check_k
from nnlab.views.common.context import RenderOptions
from nnlab.views.figures import figures_of
from nnlab.views.teaching.concealing import asking_picture, can_be_hidden, open_picture
from nnlab.views.teaching.marking import TAP_SIDE, check_marking, figure_named, right_ground, right_range

Draw = Callable[[Scene, RenderOptions], Picture]


def check_step(step: Step, number: int) -> None:
    """All that only its pictures can tell."""
    for field, scene in (("scene", step.asked), ("reveal", step.revealed)):
        with blamed_on(number, field):
            check_k(scene)
    check_marking(step, number)
    with blamed_on(number, "figures"):
        for name in step.figures:
            figure_named(step.revealed, name)
    if step.hide and not set(step.hide) <= set(offered := can_be_hidden(step)):
        raise mistake(number, "hide", f"This picture can hide only {', '.join(offered)}")


def check_pictures(lesson: Lesson) -> None:
    for number, step in enumerate(lesson.steps, start=1):
        check_step(step, number)


def drawing_of(lesson: Lesson, slide: int) -> Draw:
    if lesson.is_asking(slide):
        return partial(asking_picture, lesson.step_of(slide))
    return partial(open_picture, lesson.scene_of(slide), lesson.steps[slide // 2 + 1 :])


def outline_of(lesson: Lesson) -> dict[str, Any]:
    """What all slides share. The browser keeps a student's answers under ``id``."""
    questions = [{"step": n, "question": step.question} for n, step in enumerate(lesson.steps, 1) if step.question]
    asked = [lesson.title, *([step.question, step.kind, step.choices] for step in lesson.steps)]
    return {
        "id": hashlib.sha256(json.dumps(asked).encode()).hexdigest()[:16],
        "title": lesson.title,
        "slides": lesson.slides,
        "nSteps": len(lesson.steps),
        "nMarked": sum(step.is_marked for step in lesson.steps),
        "questions": questions,
    }


def _question(step: Step) -> dict[str, Any]:
    question: dict[str, Any] = {"kind": step.kind, "html": html_of(step.question)}
    if step.kind == "choice":
        question["choices"] = [{"text": choice, "html": inline_html_of(choice)} for choice in step.choices]
    elif step.kind == "number":
        question["unit"] = "%" if right_range(step).text.endswith("%") else ""
    elif step.kind == "tap":
        question["grid"] = {"window": right_ground(step).window, "side": TAP_SIDE}
    return question


def _solution(step: Step) -> dict[str, Any]:
    if step.kind == "choice":
        return {"right": step.right}
    if step.kind == "number":
        return {**right_range(step)._asdict(), "tolerance": step.tolerance}
    if step.kind == "tap":  # Row by row, the places at which wrong turns to right, or right to wrong.
        return {"turns": np.flatnonzero(np.diff(right_ground(step).is_right.ravel(), prepend=False)).tolist()}
    return {}


def _figures(step: Step) -> list[dict[str, str]]:
    """Each with its value in the question's picture, if it had another there. A lone number may prove no change."""
    names = step.figures or ([step.number] if isinstance(step.number, str) else [])
    figures = []
    for name in names:
        label, after, value = figure_named(step.revealed, name)
        earlier = figures_of(step.asked).get(name)
        before = earlier.text if earlier and earlier.label == label else ""
        is_lone_number = len(step.figures) == 1 and value is not None and step.asked != step.revealed
        if before == after and not is_lone_number:
            before = ""
        figures.append({"label": label, "before": before, "after": after})
    return figures


def words_of(lesson: Lesson, slide: int) -> dict[str, Any]:
    """All of a slide but its picture."""
    if slide == lesson.end:
        return {"number": slide, "phase": "end"}
    step = lesson.step_of(slide)
    check_step(step, slide // 2 + 1)
    words = {"number": slide, "question": _question(step) if step.question else None}
    if slide % 2 == 0:
        return words | {"phase": "ask" if step.has_answer else "tell", "text": html_of(step.text)}
    return words | {
        "phase": "answer",
        "text": "" if step.question else html_of(step.text),
        "answer": html_of(step.answer),
        "solution": _solution(step),
        "figures": _figures(step),
    }
