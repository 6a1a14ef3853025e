"""The Data page: a visitor's table, how it was read, and predictions for new rows."""

from contextlib import suppress
from functools import partial

import pandas as pd
import streamlit as st

from nnlab.app.data_controls import SCALING, missing_value_options
from nnlab.app.export_menu import top_line
from nnlab.app.markdown import literal
from nnlab.app.options import show_options
from nnlab.app.page import open_page
from nnlab.app.predictions import ROWS_SHOWN, predictions_section, show_notes
from nnlab.app.stage import stage
from nnlab.app.table_controls import TableControls, load, upload_box
from nnlab.app.uploads import Refusal, Upload
from nnlab.app.visit import Visit
from nnlab.app.widgets import guarded
from nnlab.errors import InputError
from nnlab.scene.sources import as_loaded, changes_to_data
from nnlab.scene.tables import current_dataset

MAX_NOTES = 40


def _other_sources(visit: Visit) -> None:
    def load_pasted() -> None:
        load(visit, Upload(st.session_state.pasted.encode(), "Pasted table", {"encoding": "utf-8"}))

    def fetch() -> None:
        name = "openml:" + st.session_state.openml.strip().removeprefix("openml:")
        load(visit, Upload(name, name))

    with st.expander("Paste a table, or use OpenML"):
        st.text_area("Paste a table", key="pasted")
        st.button("Load the pasted table", on_click=guarded(load_pasted))
        st.text_input("OpenML id or name", key="openml", placeholder="31")
        st.button("Fetch", on_click=guarded(fetch))


def _show_refusal(visit: Visit, refusal: Refusal) -> None:
    def dismiss() -> None:
        visit.refusal = None

    outcome = "cannot be read that way" if refusal.replaces else "was not loaded"
    st.warning(literal(f"“{refusal.upload.name}” {outcome}. {refusal.reason}"))
    controls = TableControls(refusal.upload, partial(load, visit, replaces=refusal.replaces), "refused")
    controls.ways_out(refusal.reason)
    with st.container(horizontal=True):
        with st.popover("Read it another way"):
            if table := refusal.upload.table_if_open():
                st.dataframe(table.cells(5), hide_index=True)
            controls.show()
        st.button("Leave it", on_click=dismiss)


def _cells_as_typed(upload: Upload | None) -> pd.DataFrame | None:
    with suppress(InputError):  # OpenML may be out of reach by now; the scene still has the rows.
        return upload.table().cells(ROWS_SHOWN) if upload else None
    return None


def show() -> None:
    visit = open_page("data")
    upload = visit.upload
    cells = _cells_as_typed(upload)
    with st.sidebar:
        upload_box(visit)
        _other_sources(visit)
        if upload:
            TableControls(upload, partial(load, visit, replaces=upload), "table").show()
        show_options([*missing_value_options(visit.scene), SCALING], visit)
    with st.container():  # Always there, so that what follows keeps its place.
        if visit.refusal:
            _show_refusal(visit, visit.refusal)

    data = current_dataset(as_loaded(visit.scene))
    _, classes = data.coded_labels
    features = "1 feature" if data.X.shape[1] == 1 else f"{data.X.shape[1]:,} features"
    top_line(visit, f"**{literal(data.name)}**: {len(data.X):,} rows, {features}, {len(classes)} classes.")
    notes = data.notes[:MAX_NOTES]
    if changes := changes_to_data(visit.scene):
        notes.append(f"This page and its predictions leave out what was changed on other pages: {', '.join(changes)}.")
    show_notes(notes)
    st.dataframe(data.to_frame().head(ROWS_SHOWN) if cells is None else cells, height=215, hide_index=True)
    stage(fills=False)
    predictions_section(visit)
    st.space()
