"""Lessons: sequences of scenes, each with a sentence, a question to predict, and its answer. They are TOML files."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from nnlab.errors import InputError
from nnlab.limits import refuse_above
from nnlab.rules.catalogue import metric_for_p
from nnlab.scene.model import Scene, Settings, Show, first_problem
from nnlab.scene.storage import from_link

LARGEST_LESSON = 1_000_000
_SWITCHES = {name for part in (Settings, Show) for name, field in part.model_fields.items() if field.annotation is bool}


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


def _with_nulls(value: Any, name: str = "") -> Any:
    """TOML has no null, so a lesson writes ``false`` for it, except in the fields that are true or false."""
    if isinstance(value, dict):
        return {key: _with_nulls(part, key) for key, part in value.items()}
    if isinstance(value, list):
        return [_with_nulls(part) for part in value]
    return None if value is False and name not in _SWITCHES else value


def _names_data(written: dict[str, Any]) -> bool:
    return isinstance(written.get("data"), dict) and "name" in written["data"]


def _changed(scene: Scene, written: dict[str, Any]) -> Scene:
    """Named data starts afresh; a query is replaced whole; other tables change only what they name."""
    written = _with_nulls(written)
    if _names_data(written):
        scene = scene.with_data(Scene(data=written.pop("data")).data)
    if isinstance(written.get("settings"), dict) and written.get("page", scene.page) != "mass":
        written["settings"] = metric_for_p(written["settings"], scene.settings.metric)
    changes: dict[str, Any] = {}
    for part, value in written.items():
        if isinstance(value, dict) and part != "query":
            changes |= {f"{part}.{key}": own for key, own in value.items()}
        else:
            changes[part] = value
    return scene.updated(changes)


def _parsed(content: bytes) -> _WrittenLesson:
    try:
        return _WrittenLesson.model_validate(tomllib.loads(content.decode("utf-8-sig")))
    except ValidationError as error:
        raise InputError(f"This lesson cannot be read. {first_problem(error)}") from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError, RecursionError) as error:
        raise InputError(f"This lesson cannot be read. {error}") from None


def read_lesson(content: bytes) -> Lesson:
    refuse_above(LARGEST_LESSON, len(content), "characters for a lesson")
    written = _parsed(content)
    steps = []
    scene = Scene()
    for number, step in enumerate(written.steps):
        try:
            start = from_link(step.link, needs_data=not _names_data(step.scene)) if step.link else scene
            asked = _changed(start, step.scene)
            scene = _changed(asked, step.reveal)
        except InputError as error:
            raise InputError(f"Step {number + 1} of this lesson cannot be read. {error}") from None
        steps.append(Step(step.text, step.question, step.answer, asked, scene))
    return Lesson(written.title, steps)


@cache
def builtin_lessons() -> dict[str, Lesson]:
    return {path.stem: read_lesson(path.read_bytes()) for path in sorted(Path(__file__).parent.glob("*.toml"))}
