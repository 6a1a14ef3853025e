"""Data sets from OpenML, by name, through scikit-learn and its cache."""

import re
import warnings
from urllib.error import HTTPError

from nnlab.data.tables.formats import Grid, Limits, from_frame
from nnlab.errors import InputError


class Offline(InputError):
    """OpenML did not answer, so there is no use in asking for another set."""


def fetch(name: str, limits: Limits) -> Grid:
    from sklearn import datasets

    if not re.fullmatch(r"\w[\w.()-]{0,127}", name):
        raise InputError("An OpenML name is made of letters, digits, dots, dashes and underscores, such as credit-g.")
    key = {"data_id": int(name)} if name.isdigit() else {"name": name}
    try:
        with warnings.catch_warnings(action="ignore"):
            found = datasets.fetch_openml(**key, as_frame=True, n_retries=1, delay=0.1)
    except Exception as error:
        if isinstance(error, OSError) and not isinstance(error, HTTPError):
            raise Offline(f"OpenML cannot be reached for “{name}”. Check the connection, or use a file.") from None
        raise InputError(f"OpenML gave no table called “{name}”: {error}") from None
    limits.shape(*found.frame.shape)
    return from_frame(found.frame, label=next(iter(found.target_names), None))
