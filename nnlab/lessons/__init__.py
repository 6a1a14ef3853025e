"""Lessons: sequences of scenes, each with a sentence, a question to predict, and its answer. They are TOML files."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from nnlab.errors import InputError
from nnlab.limits import refuse_above
from nnlab.scene import Recipe, Scene, first_problem
from nnlab.storage import from_link

LARGEST_LESSON = 1_000_000


class _WrittenStep(BaseModel):
    model_config = ConfigDict(extra="forbid")
    text: str
    question: str = ""
    answer: str = ""
    link: str = ""
    scene: dict[str, Any] = {}
    reveal: dict[str, Any] = {}


class _WrittenLesson(BaseModel):
    model_config = ConfigDict(extra="forbid")
    version: Literal[1] = 1
    title: str
    steps: Annotated[list[_WrittenStep], Field(min_length=1, max_length=100)]


class Step(NamedTuple):
    text: str
    question: str
    answer: str
    asked: Scene
    revealed: Scene


class Lesson(NamedTuple):
    title: str
    steps: list[Step]


def _changed(scene: Scene, written: dict[str, Any]) -> Scene:
    """Named data starts afresh; a query is replaced whole; other tables change only what they name."""
    changes: dict[str, Any] = {}
    for part, value in written.items():
        if part == "data" and isinstance(value, dict) and "name" in value:
            scene = scene.with_data(Recipe.model_validate(value))
        elif isinstance(value, dict) and part != "query":
            changes |= {f"{part}.{key}": own for key, own in value.items()}
        else:
            changes[part] = None if value is False else value  # TOML has no null.
    return scene.updated(changes)


def read_lesson(content: bytes) -> Lesson:
    refuse_above(LARGEST_LESSON, len(content), "characters for a lesson")
    steps, scene, place = list[Step](), Scene(), "This lesson"
    try:
        written = _WrittenLesson.model_validate(tomllib.loads(content.decode("utf-8-sig")))
        for number, step in enumerate(written.steps):
            place = f"Step {number + 1} of this lesson"
            asked = _changed(from_link(step.link) if step.link else scene, step.scene)
            scene = _changed(asked, step.reveal)
            steps.append(Step(step.text, step.question, step.answer, asked, scene))
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"{place} cannot be read. {first_problem(error) if isinstance(error, ValidationError) else error}"
        ) from None
    return Lesson(written.title, steps)


@cache
def builtin_lessons() -> dict[str, Lesson]:
    return {path.stem: read_lesson(path.read_bytes()) for path in sorted(Path(__file__).parent.glob("*.toml"))}
