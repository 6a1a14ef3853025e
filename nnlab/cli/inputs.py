"""The tables that a command names."""

import os
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from nnlab.data.builtin import make_dataset
from nnlab.data.dataset import Dataset
from nnlab.data.sources import is_builtin
from nnlab.data.tables import Ambiguous, ReadOptions, Table, open_table
from nnlab.errors import InputError
from nnlab.lessons import course
from nnlab.lessons.model import Lesson
from nnlab.lessons.reading import read_lesson

_FLAGS = {
    "kinds": "--numeric or --nominal",
    "day_first": "--day-first or --no-day-first",
    "label": "--label, and perhaps --bins",
}


def read_choices(options: Namespace) -> ReadOptions:
    kinds = dict.fromkeys(options.numeric, "numeric") | dict.fromkeys(options.nominal, "nominal")
    return ReadOptions(
        label=options.label, kinds=kinds, decimal=options.decimal, day_first=options.day_first, bins=options.bins
    )


@contextmanager
def naming(source: str) -> Iterator[None]:
    """Makes an error name its file, and the option that settles a doubt."""
    try:
        yield
    except Ambiguous as doubt:
        raise InputError(f"{source}: {doubt} Use {_FLAGS.get(doubt.option, '--' + doubt.option)}.") from None
    except InputError as error:
        raise InputError(str(error) if source in str(error) else f"{source}: {error}") from None


def _label_key(label: str | None, table: Table) -> str | int | None:
    """A number that is no column's name counts the columns from 1."""
    is_name = any(column.name == label for column in table.columns)
    if label and label.isdecimal() and int(label) > 0 and not is_name:
        return int(label) - 1
    return label


def load(source: str, options: Namespace, remarks: list[str]) -> Dataset:
    if is_builtin(source):
        return make_dataset(source, seed=options.seed or 0)
    with naming(source):
        table = open_table(source, sheet=options.sheet, encoding=options.encoding)
        data = table.dataset(replace(read_choices(options), label=_label_key(options.label, table)))

    notes = list(data.notes)
    is_complete = ~np.isnan(data.X).any(axis=1)
    if not is_complete.all() and options.missing == "drop":
        notes.append("Rows with missing values were dropped.")
        data = replace(data, X=data.X[is_complete], y=data.y[is_complete])
    elif not is_complete.all():
        notes.append("Gaps were filled from the training rows.")
    remarks.append(f"{source}: {' '.join(notes)}")
    return data


def load_lesson(source: str) -> Lesson:
    """A file, or a built-in lesson by its name."""
    name = course.FORMER_NAMES.get(source, source)
    if name in course.NAMES and not os.path.isfile(source):
        return course.builtin_lesson(name)
    if not os.path.isfile(source):
        raise InputError(f"There is no file {source}, and no such lesson. Those built in: {', '.join(course.NAMES)}.")
    if source.lower().endswith((".html", ".htm")):
        raise InputError(f"{source} is the students' file. Name the .toml file or the built-in lesson that made it.")
    return read_lesson(Path(source).read_bytes())
