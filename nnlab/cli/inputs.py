"""The tables that a command names."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from nnlab.data.builtin import make_dataset
from nnlab.data.dataset import Dataset
from nnlab.data.names import BUILTINS
from nnlab.data.tables import Ambiguous, Choices, open_table
from nnlab.errors import InputError

_FLAGS = {
    "kinds": "--numeric or --nominal",
    "day_first": "--day-first or --no-day-first",
    "label": "--label, and perhaps --bins",
}


def read_choices(options: Namespace) -> Choices:
    kinds = dict.fromkeys(options.numeric, "numeric") | dict.fromkeys(options.nominal, "nominal")
    return Choices(options.label, None, kinds, options.decimal, options.day_first, options.bins)


@contextmanager
def naming(source: str) -> Iterator[None]:
    try:
        yield
    except Ambiguous as doubt:
        raise InputError(f"{source}: {doubt} Use {_FLAGS.get(doubt.option, '--' + doubt.option)}.") from None
    except InputError as error:
        raise InputError(str(error) if source in str(error) else f"{source}: {error}") from None


def is_builtin(source: str) -> bool:
    return source in BUILTINS and not Path(source).is_file()


def load(source: str, options: Namespace, remarks: list[str]) -> Dataset:
    if is_builtin(source):
        return make_dataset(source, seed=options.seed or 0)
    with naming(source):
        table, choices = open_table(source, sheet=options.sheet), read_choices(options)
        if (options.label or "").isdigit() and options.label not in table.cells(0) and int(options.label):
            choices = replace(choices, label=int(options.label) - 1)
        data = table.dataset(choices)
    complete = ~np.isnan(data.X).any(axis=1)
    handled = (
        []
        if complete.all()
        else ["They were dropped." if options.missing == "drop" else "Gaps were filled from the training rows."]
    )
    remarks.append(f"{source}: {' '.join(data.notes + handled)}")
    return replace(data, X=data.X[complete], y=data.y[complete]) if options.missing == "drop" else data
