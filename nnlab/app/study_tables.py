"""The visitor's own tables on the Experiments page, of which one comparison may have several."""

from pathlib import PurePath

import streamlit as st

from nnlab.app.markdown import literal
from nnlab.app.table_controls import MAX_MEGABYTES, with_two_classes
from nnlab.app.uploads import Upload
from nnlab.app.visit import Visit
from nnlab.app.widgets import guarded
from nnlab.data.dataset import Dataset
from nnlab.data.tables import Ambiguous
from nnlab.errors import InputError
from nnlab.limits import MAX_BYTES, MAX_STUDY_TABLES, refuse_above
from nnlab.scene.model import Recipe
from nnlab.scene.sources import dataset, recipe_of

PREFIX = "table:"  # Before its name in the form, where the built-in sets' names stand too.


def added_dataset(visit: Visit, key: str) -> Dataset:
    return dataset(Recipe(name="table", table=visit.study_tables[key]))


def _add(visit: Visit, data: Dataset) -> None:
    """A table of the same name is kept too, under a prime."""
    table = recipe_of(with_two_classes(data)).table
    assert table is not None
    key = PREFIX + table.name
    while visit.study_tables.get(key, table) != table:
        key += "′"
    tables = visit.study_tables | {key: table}
    refuse_above(MAX_STUDY_TABLES, len(tables), "added tables")
    if sum(len(own.values) for own in tables.values()) > MAX_BYTES:
        raise InputError(f"The added tables may take {MAX_MEGABYTES} MB together. For more, use nnlab compare.")
    visit.study_tables = tables
    visit.study = visit.study.updated({"sets": list(dict.fromkeys([*visit.study.sets, key]))})
    visit.has_touched_study = True


def _add_files(visit: Visit, key: str) -> None:
    """One that cannot be read does not hold up the others."""
    problems = []
    for file in st.session_state[key]:
        try:
            _add(visit, Upload(file.getvalue(), PurePath(file.name).stem).dataset())
        except InputError as reason:
            way_out = " Load it under “Your data” to choose, and then add it." if isinstance(reason, Ambiguous) else ""
            problems.append(f"“{file.name}” was not added. {reason}{way_out}")
    visit.problem = " ".join(problems)
    st.session_state.study_uploads = st.session_state.get("study_uploads", 0) + 1  # Empties the box.


def _remove_all(visit: Visit) -> None:
    visit.study = visit.study.updated({"sets": [name for name in visit.study.sets if name not in visit.study_tables]})
    visit.study_tables = {}


def table_controls(visit: Visit, current: Dataset) -> None:
    key = f"study files {st.session_state.get('study_uploads', 0)}"
    st.file_uploader(
        "Add tables",
        accept_multiple_files=True,
        key=key,
        on_change=guarded(_add_files),
        args=(visit, key),
        max_upload_size=MAX_MEGABYTES,
    )
    if visit.scene.data.table:
        st.button("Add the current table", on_click=guarded(_add), args=(visit, current))
    for name, table in visit.study_tables.items():
        st.caption(f"**{literal(name.removeprefix(PREFIX))}**: {literal(' '.join(table.notes))}")
    if visit.study_tables:
        st.button("Remove the added tables", on_click=_remove_all, args=(visit,), type="tertiary")
