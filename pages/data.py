from contextlib import suppress
from functools import partial

import streamlit as st

from nnlab.app.data_controls import missing_control, scale_control
from nnlab.app.export_menu import top_line
from nnlab.app.page import literal, open_page
from nnlab.app.predictions import ROWS_SHOWN, predictions_section
from nnlab.app.stage import stage
from nnlab.app.table_controls import TableControls, load, upload_box
from nnlab.app.uploads import Upload
from nnlab.app.widgets import guarded
from nnlab.errors import InputError
from nnlab.scene.sources import as_loaded, changes_to_data
from nnlab.scene.tables import current_dataset

visit = open_page("data")
data = current_dataset(as_loaded(visit.scene))
upload = visit.upload
table = None
if upload:
    with suppress(InputError):  # OpenML may be out of reach by now; the scene still has the rows.
        table = upload.table()


def load_pasted() -> None:
    load(visit, Upload(st.session_state.pasted.encode(), "Pasted table", {"encoding": "utf-8"}))


def fetch() -> None:
    name = "openml:" + st.session_state.openml.strip().removeprefix("openml:")
    load(visit, Upload(name, name))


def dismiss() -> None:
    visit.refusal = None


with st.sidebar:
    upload_box(visit)
    with st.expander("Paste a table, or use OpenML"):
        st.text_area("Paste a table", key="pasted")
        st.button("Load the pasted table", on_click=guarded(load_pasted))
        st.text_input("OpenML id or name", key="openml", placeholder="31")
        st.button("Fetch", on_click=guarded(fetch))
    if upload:
        TableControls(upload, partial(load, visit, replaces=upload), "table").show()
    missing_control(visit)
    scale_control()

with st.container():
    if refusal := visit.refusal:
        outcome = "cannot be read that way" if refusal.replaces else "was not loaded"
        st.warning(literal(f"“{refusal.upload.name}” {outcome}. {refusal.reason}"))
        controls = TableControls(refusal.upload, partial(load, visit, replaces=refusal.replaces), "refused")
        controls.ways_out(refusal.reason)
        with st.container(horizontal=True):
            with st.popover("Read it another way"):
                if refused_table := refusal.upload.table_if_open():
                    st.dataframe(refused_table.cells(5), hide_index=True)
                controls.show()
            st.button("Leave it", on_click=dismiss)

size = f"{len(data.X):,} rows, {data.X.shape[1]:,} features, {len(data.coded_labels[1])} classes"
top_line(visit, f"**{literal(data.name)}**: {size}.")
notes = data.notes[:40]
if changes := changes_to_data(visit.scene):
    notes.append(f"This page and its predictions leave out what was changed on other pages: {', '.join(changes)}.")
st.text("\n".join(f"•  {note}" for note in notes))
st.dataframe(table.cells(ROWS_SHOWN) if table else data.to_frame().head(ROWS_SHOWN), height=215, hide_index=True)
stage(fills=False)
predictions_section(visit)
st.space()
