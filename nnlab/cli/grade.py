"""``nnlab grade``: turns the files that students handed in into a spreadsheet of marks."""

from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from nnlab.cli.inputs import load_lesson
from nnlab.cli.outputs import check_output, say, write_bytes
from nnlab.cli.settings import offer_files
from nnlab.data.tables.writing import typed_file
from nnlab.errors import InputError
from nnlab.files import csv_bytes
from nnlab.lessons.answers import LARGEST_FILE, AnswerSheet, read_answers
from nnlab.views.teaching.marking import check_marking, marks_of, marks_table

SUFFIXES = (".csv", ".tsv", ".xlsx")


def _files(sources: list[Path]) -> Iterator[Path]:
    """A course site's download often has a folder for each student. Hidden files are the system's own."""
    for source in sources:
        if not source.is_dir():
            yield source
            continue
        for path in sorted(source.rglob("*")):
            if path.is_file() and not any(name.startswith(".") for name in path.relative_to(source).parts):
                yield path


def _sheet(path: Path) -> AnswerSheet:
    try:
        with path.open("rb") as file:
            return read_answers(file.read(LARGEST_FILE + 1))
    except OSError as error:
        raise InputError(f"{error.strerror}.") from None


def run(options: Namespace) -> None:
    suffix = options.output.suffix.lower() if options.output else ".csv"
    if suffix not in SUFFIXES:
        raise InputError(f"Marks cannot be written as {suffix or 'that'}. Choose .csv, .tsv or .xlsx.")
    check_output(options.output, options.lesson)
    offer_files(options.rules)
    lesson = load_lesson(options.lesson)
    for number, step in enumerate(lesson.steps, start=1):
        check_marking(step, number)

    rows = {}
    for path in dict.fromkeys(_files(options.answers)):
        if options.output and path.resolve() == options.output.resolve():  # The marks of an earlier run.
            continue
        try:
            rows[str(path)] = marks_of(lesson, _sheet(path))
        except InputError as error:
            say([f"Skipped {str(path)!r}: {error}"])
    if not rows:
        raise InputError("None of the files holds answers to this lesson.")
    marks = marks_table(rows)
    content = typed_file(marks, suffix) if suffix == ".xlsx" else csv_bytes(marks, "\t" if suffix == ".tsv" else ",")
    write_bytes(content, options.output)
