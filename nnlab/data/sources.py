"""A data set from whatever a program passes for one. No visitor's text may get here, since it opens files."""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from nnlab.columns import categories_of, declared_nominal, label_array, refuse_sparse, rows_and_nominal, to_codes
from nnlab.data.builtin import make_dataset
from nnlab.data.catalogue import DATASETS
from nnlab.data.dataset import Dataset
from nnlab.errors import InputError


def is_builtin(source: object) -> bool:
    return isinstance(source, str) and source in DATASETS and not Path(source).is_file()


def dataset_from(source: Any) -> Dataset:
    """From a data set, a built-in one's name, a table's path, or a DataFrame that has the labels in a column."""
    if isinstance(source, Dataset):
        return source
    if is_builtin(source):
        return make_dataset(source)
    if not isinstance(source, str | PathLike | pd.DataFrame):
        raise InputError(f"Data must be a Dataset, a DataFrame, a path or a name, not a {type(source).__name__}.")
    from nnlab.data.tables import read_table  # Slow to import, and seldom needed.

    return read_table(source)


def dataset_of(X: Any, y: Any) -> Dataset:
    """From rows and labels as an estimator takes them."""
    refuse_sparse(X, "a picture needs dense rows")
    rows, _ = rows_and_nominal(X, None)
    names = [f"x{number + 1}" for number in range(rows.shape[1])]
    categories = {}
    if isinstance(X, pd.DataFrame):
        names = [str(name) for name in X.columns]
        values = categories_of(X, declared_nominal(X))
        categories = {place: tuple(map(str, own)) for place, own in values.items()}
        rows = to_codes(X, values)
    if np.isinf(rows).any():
        raise InputError("X contains infinity.")
    if len(set(names)) < len(names):
        raise InputError("Each column of X needs a name of its own.")
    labels = label_array(y, len(rows))
    label_name = str(getattr(y, "name", None) or "class")
    return Dataset(rows, labels, names, name="Your data", label_name=label_name, categories=categories)
