"""Reads a lesson file of any version."""

import io
import math
import re
import tomllib
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from nnlab.data.tables import read_table
from nnlab.errors import InputError
from nnlab.lessons.markup import SINGLE_QUOTES, as_markdown, html_of
from nnlab.lessons.mistakes import blamed_on, mistake
from nnlab.lessons.model import MAX_STEPS, TAPS, Lesson, Step
from nnlab.lessons.scene_changes import changed, names_data
from nnlab.limits import MEGABYTE, refuse_above
from nnlab.scene.model import Scene
from nnlab.scene.packing import StoredTable, pack
from nnlab.scene.section import first_problem
from nnlab.scene.storage import from_link

VERSION = 2
LARGEST_LESSON = 10 * MEGABYTE
MAX_FIGURES = 3
_FIELDS_OF_VERSION_1 = {"version", "title", "steps", "text", "question", "answer", "link", "scene", "reveal"}


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _number_or_name(value: Any) -> Any:
    if (
        isinstance(value, bool)
        or not isinstance(value, int | float | str)
        or (isinstance(value, float) and not math.isfinite(value))
    ):
        raise InputError("This must be a number, or the name of a figure in quotes")
    return value


Label = Annotated[str, Field(coerce_numbers_to_str=True)]  # So that a choice or a class may be written as 5.
Names = Annotated[tuple[str, ...], BeforeValidator(_as_list)]


class _WrittenStep(BaseModel):
    model_config = ConfigDict(extra="forbid")
    text: str = ""
    question: str = ""
    answer: str = ""
    choices: tuple[Label, ...] = ()
    number: Annotated[Any, BeforeValidator(_number_or_name)] = None
    tolerance: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 0
    tap: str = ""
    right: Label = ""
    figures: Annotated[Names, Field(max_length=MAX_FIGURES)] = ()
    hide: Names = ()
    live: bool = False
    link: str = ""
    scene: dict[str, Any] = {}
    reveal: dict[str, Any] = {}


class _WrittenLesson(BaseModel):
    model_config = ConfigDict(extra="forbid")
    version: Literal[1, 2] = 1
    title: str
    about: str = ""
    tables: dict[str, Any] = {}
    steps: Annotated[list[Any], Field(max_length=MAX_STEPS)] = []


def _document(content: bytes) -> dict[str, Any]:
    try:
        text = content.decode("utf-8-sig")
        return tomllib.loads(text)
    except UnicodeDecodeError:
        raise mistake(None, "", "It is no text in UTF-8. Save it with that encoding") from None
    except RecursionError:
        raise mistake(None, "", "Its brackets are nested too deeply") from None
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"at line (\d+)", str(error))
        before = text.splitlines()[: int(line[1])] if line else text.splitlines()
        step = sum(own.strip().startswith("[[steps]]") for own in before)
        advice = f". {SINGLE_QUOTES}" if "\\" in str(error) else ""
        raise mistake(step or None, "", f"It is not valid TOML. {error}{advice}") from None


def _checked[Model: BaseModel](model: type[Model], fields: Any, step: int | None, version: object) -> Model:
    try:
        written = model.model_validate(fields)
    except ValidationError as error:
        raise mistake(step, "", first_problem(error)) from None
    if version == 1 and (newer := written.model_fields_set - _FIELDS_OF_VERSION_1):
        raise mistake(step, min(newer), f"This needs the line “version = {VERSION}” at the top of the file")
    return written


def _table(name: str, written: Any) -> StoredTable:
    """It is written as in a scene file, or as the text of a CSV file."""
    with blamed_on(None, f"tables.{name}"):
        if isinstance(written, dict):
            return StoredTable.from_fields(written)
        if not isinstance(written, str):
            raise InputError("This must be the text of a CSV file, in quotes")
        data = read_table(io.BytesIO(written.encode()), encoding="utf-8")
        return pack(data, checked=True).updated({"name": name})


def _step(written: _WrittenStep, number: int, start: Scene, tables: dict[str, StoredTable]) -> Step:
    """``start`` is the scene that the last step ended with."""
    if written.link:
        with blamed_on(number, "link"):
            start = from_link(written.link, needs_data=not names_data(written.scene))
    asked = changed(start, written.scene, tables, number, "scene")
    revealed = changed(asked, written.reveal, tables, number, "reveal")
    return Step(asked, revealed, **written.model_dump(exclude={"link", "scene", "reveal"}))


def _from_version_1(step: Step) -> Step:
    """Its words were plain text, and its questions could ask for a drag."""
    return step._replace(
        text=as_markdown(step.text), question=as_markdown(step.question), answer=as_markdown(step.answer), live=True
    )


def read_draft(content: bytes) -> Lesson:
    """The lesson as it is written, even if it is not finished."""
    document = _document(content)
    version = document.get("version", 1)
    if isinstance(version, int) and version > VERSION:
        raise mistake(
            None, "version", f"It has version {version}, and this release reads up to {VERSION}. Please upgrade"
        )
    written = _checked(_WrittenLesson, document, None, version)
    tables = {name: _table(name, table) for name, table in written.tables.items()}
    steps = []
    scene = Scene()
    for number, fields in enumerate(written.steps, start=1):
        step = _step(_checked(_WrittenStep, fields, number, version), number, scene, tables)
        steps.append(_from_version_1(step) if version == 1 else step)
        scene = step.revealed
    return Lesson(written.title, tuple(steps), written.about)


def _check_question(step: Step, number: int) -> None:
    kinds = [field for field in ("choices", "number", "tap") if getattr(step, field) not in ((), None, "")]
    if len(kinds) > 1:
        raise mistake(number, kinds[1], f"A question is of one kind, and this one has “{kinds[0]}” too")
    if kinds and not step.question:
        raise mistake(number, "question", f"This is missing, though the step has “{kinds[0]}”")
    if step.choices and len(set(step.choices)) < max(len(step.choices), 2):
        raise mistake(number, "choices", "There must be at least two, and all must differ")
    if step.choices and step.right not in step.choices:
        raise mistake(number, "right", "This must repeat one of the choices, letter for letter")
    if step.tap and step.tap not in TAPS:
        raise mistake(number, "tap", f"This must be one of {', '.join(TAPS)}")
    if step.right and not step.choices and step.tap != "class":
        raise mistake(number, "right", 'This goes with “choices”, or with tap = "class"')


def check_step_words(step: Step, number: int) -> None:
    _check_question(step, number)
    texts = [("text", step.text), ("question", step.question), ("answer", step.answer)]
    for field, text in [*texts, *(("choices", choice) for choice in step.choices)]:
        with blamed_on(number, field):
            html_of(text)


def check_words(lesson: Lesson) -> None:
    """All that can be checked without drawing."""
    if not lesson.steps:
        raise mistake(None, "steps", "It has none. Each starts with the line [[steps]]")
    for number, step in enumerate(lesson.steps, start=1):
        check_step_words(step, number)


def read_lesson(content: bytes) -> Lesson:
    refuse_above(LARGEST_LESSON, len(content), "bytes for a lesson")
    lesson = read_draft(content)
    check_words(lesson)
    return lesson
