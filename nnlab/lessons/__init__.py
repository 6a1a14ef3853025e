"""Lessons: sequences of scenes, each with a sentence, a question to predict, and its answer. They are TOML files."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from nnlab.errors import InputError
from nnlab.limits import refuse_above
from nnlab.rules.catalogue import metric_for_p
from nnlab.scene.model import Scene, Settings
from nnlab.scene.section import first_problem
from nnlab.scene.storage import from_link
from nnlab.scene.view_catalogue import Show

LARGEST_LESSON = 1_000_000
MAX_STEPS = 100
_BOOLEAN_FIELDS = {
    name for name, field in (Settings.model_fields | Show.model_fields).items() if field.annotation is bool
}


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
    steps: Annotated[list[_WrittenStep], Field(min_length=1, max_length=MAX_STEPS)]


class Step(NamedTuple):
    """``asked`` is shown with the question, and ``revealed`` with the answer."""

    text: str
    question: str
    answer: str
    asked: Scene
    revealed: Scene


class Lesson(NamedTuple):
    title: str
    steps: list[Step]


def _with_nulls(value: Any, name: str = "") -> Any:
    """TOML has no null, so a lesson writes ``false`` for it, except in the fields that are true or false."""
    if isinstance(value, dict):
        return {key: _with_nulls(part, key) for key, part in value.items()}
    if isinstance(value, list):
        return [_with_nulls(part) for part in value]
    if value is False and name not in _BOOLEAN_FIELDS:
        return None
    return value


def _names_data(written: dict[str, Any]) -> bool:
    return isinstance(written.get("data"), dict) and "name" in written["data"]


def _changed(scene: Scene, written: dict[str, Any]) -> Scene:
    """Named data starts afresh; a query is replaced whole; other tables change only what they name."""
    written = _with_nulls(written)
    if _names_data(written):
        recipe = Scene(data=written.pop("data")).data  # Through a scene, whose errors name the whole path.
        scene = scene.with_data(recipe)
    page = written.get("page", scene.page)
    if isinstance(written.get("settings"), dict) and page != "mass":
        written["settings"] = metric_for_p(written["settings"], scene.settings.metric)
    changes: dict[str, Any] = {}
    for name, value in written.items():
        if isinstance(value, dict) and name != "query":
            for field, field_value in value.items():
                changes[f"{name}.{field}"] = field_value
        else:
            changes[name] = value
    return scene.updated(changes)


def _parsed(content: bytes) -> _WrittenLesson:
    try:
        document = tomllib.loads(content.decode("utf-8-sig"))
        return _WrittenLesson.model_validate(document)
    except ValidationError as error:
        raise InputError(f"This lesson cannot be read. {first_problem(error)}") from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"This lesson cannot be read. {error}") from None


def _step(written: _WrittenStep, start: Scene) -> Step:
    """``start`` is the scene that the last step ended with."""
    if written.link:
        start = from_link(written.link, needs_data=not _names_data(written.scene))
    asked = _changed(start, written.scene)
    revealed = _changed(asked, written.reveal)
    return Step(written.text, written.question, written.answer, asked, revealed)


def read_lesson(content: bytes) -> Lesson:
    refuse_above(LARGEST_LESSON, len(content), "characters for a lesson")
    written = _parsed(content)
    steps = []
    scene = Scene()
    for number, written_step in enumerate(written.steps, start=1):
        try:
            step = _step(written_step, scene)
        except InputError as error:
            raise InputError(f"Step {number} of this lesson cannot be read. {error}") from None
        steps.append(step)
        scene = step.revealed
    return Lesson(written.title, steps)


@cache
def builtin_lessons() -> dict[str, Lesson]:
    """The lessons in this folder, by their files' names."""
    paths = sorted(Path(__file__).parent.glob("*.toml"))
    return {path.stem: read_lesson(path.read_bytes()) for path in paths}
