"""A visitor's table, from its bytes to the scene.

It stays in their session's memory, and no path or address is read.
"""

from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Any

import streamlit as st

from nnlab.data.tables import Ambiguous, Choices, Table, open_table
from nnlab.errors import InputError
from nnlab.lab.sources import recipe_of
from nnlab.scene import Recipe
from nnlab.ui.visit import Visit


@dataclass
class Upload:
    source: bytes | str  # A file's content, or ``openml:NAME``.
    name: str
    opening: dict[str, Any] = field(default_factory=dict)  # Overrules sheet, header, separator or encoding.
    choices: Choices = field(default_factory=Choices)
    table: Table | None = None
    recipe: Recipe | None = None
    problem: InputError | None = None


def load(visit: Visit, upload: Upload) -> None:
    """Make it the scene's data. If that fails the scene stays as it was, and the upload says why."""
    st.session_state.upload = upload
    try:
        upload.problem = None
        upload.table = upload.table or open_table(upload.source, upload.name, app_limits=True, **upload.opening)
        recipe, handling = recipe_of(upload.table.dataset(upload.choices)), visit.scene.handling
        is_same_table = upload.recipe is not None and upload.recipe.table is visit.scene.data.table
        visit.use_data(recipe)
        if is_same_table:
            visit.change({"handling": handling})
        upload.recipe = recipe
    except InputError as problem:
        upload.problem = problem.with_traceback(None)
        if visit.scene.page != "data":
            more = " The Data page lets you choose." if isinstance(problem, Ambiguous) else ""
            visit.problem = f"{upload.name} was not loaded. {problem}{more}"


def overrule(visit: Visit, upload: Upload, **choices: Any) -> None:
    upload.choices = replace(upload.choices, **choices)
    load(visit, upload)


def reopen(visit: Visit, upload: Upload, **opening: Any) -> None:
    load(visit, Upload(upload.source, upload.name, upload.opening | opening, recipe=upload.recipe))


def upload_box(visit: Visit) -> None:
    def take() -> None:
        if file := st.session_state["table file"]:
            load(visit, Upload(file.getvalue(), PurePath(file.name).stem))

    st.file_uploader(
        "Upload a table", key="table file", on_change=take, help="CSV, text, Excel, Parquet, ARFF, KEEL or Orange"
    )
