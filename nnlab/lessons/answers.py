"""The file that a student hands in. ``render/web/answer_sheet.js`` writes it."""

import json
from typing import Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from nnlab.errors import InputError
from nnlab.limits import MEGABYTE

VERSION = 1
LARGEST_FILE = MEGABYTE

Reply = str | float | tuple[float, float] | None  # Words or a choice; a number; a tapped place; or nothing.


class Answer(BaseModel):
    """``question`` is its words, so that an answer still finds it when steps have been added or moved."""

    model_config = ConfigDict(allow_inf_nan=False)
    step: int
    question: str
    reply: Reply


class AnswerSheet(BaseModel):
    format: Literal["nnlab answers"]
    version: int
    lesson: str
    student: str
    answers: list[Answer]


def read_answers(content: bytes) -> AnswerSheet:
    if len(content) > LARGEST_FILE:
        raise InputError("It is too large for a file of answers.")
    try:
        sheet = AnswerSheet.model_validate_json(json.dumps(json.loads(content)))  # ``json`` knows every Unicode form.
    except ValueError, ValidationError, RecursionError:
        raise InputError("It is cut short, or is no file of answers.") from None
    if sheet.version > VERSION:
        raise InputError(f"It has format version {sheet.version}; this release reads up to {VERSION}. Please upgrade.")
    return sheet
