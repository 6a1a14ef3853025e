import streamlit as st

from nnlab.data.tables import Choices, open_table
from nnlab.errors import InputError
from nnlab.files import csv_bytes
from nnlab.lab.downloads import with_predictions
from nnlab.lab.sources import dataset
from nnlab.rules.catalogue import describe
from nnlab.ui.data_controls import missing_control, scale_control
from nnlab.ui.page import literal, open_page
from nnlab.ui.stage import stage
from nnlab.ui.table_controls import table_controls, ways_out
from nnlab.ui.takeaway import download, top_line
from nnlab.ui.uploads import Upload, load, upload_box

ROWS_SHOWN = 500

visit = open_page("data")
scene, data, upload = visit.scene, dataset(visit.scene.data), st.session_state.get("upload")
if upload and not upload.problem and upload.recipe.table is not scene.data.table:
    upload = None  # Other data has been chosen since.

with st.sidebar:
    upload_box(visit)
    with st.expander("Paste a table, or use OpenML"):
        st.text_area("Paste a table", key="pasted")
        st.button(
            "Load the pasted table",
            on_click=lambda: load(
                visit, Upload(st.session_state.pasted.encode(), "Pasted table", {"encoding": "utf-8"})
            ),
        )
        st.text_input("OpenML name", key="openml", placeholder="credit-g")
        st.button(
            "Fetch",
            on_click=lambda: load(
                visit, Upload(name := "openml:" + st.session_state.openml.strip().removeprefix("openml:"), name)
            ),
        )
    if upload:
        table_controls(visit, upload)
    missing_control(visit)
    scale_control()

top_line(
    visit,
    f"**{literal(data.name)}**: {len(data.X):,} rows, {data.X.shape[1]:,} features, "
    f"{len(data.coded_labels[1])} classes.",
)
if upload and upload.problem:
    st.warning(literal(f"{upload.name} was not loaded. {upload.problem}"))
    ways_out(visit, upload)
elif data.notes:
    st.text("\n".join(f"•  {note}" for note in data.notes[:40]))
cells = upload.table.cells(ROWS_SHOWN) if upload and upload.table else data.to_frame().head(ROWS_SHOWN)
st.dataframe(cells, height=215, hide_index=True)
stage(fills=False)

choice = scene.choice()
st.markdown(
    f"**Predict new rows** with {describe(choice.name, choice.settings)}, trained on every labelled row. "
    "Explore chooses the rule."
)
file = st.file_uploader("Rows to predict, with the same column names", key="queries file")
try:
    if file or len(data.queries):
        table = open_table(file.getvalue(), app_limits=True) if file else None
        rows = table.rows_for(data, upload.choices if upload else Choices()) if table else data.queries
        queries = table.cells() if table else data.to_frame(rows)
        st.dataframe(with_predictions(queries.head(ROWS_SHOWN), scene, rows[:ROWS_SHOWN]), height=215, hide_index=True)
        download(
            f"Download all {len(rows):,} predictions",
            lambda: csv_bytes(with_predictions(queries, visit.scene, rows)),
            "predictions.csv",
        )
except InputError as problem:
    st.warning(literal(problem))
st.space()
