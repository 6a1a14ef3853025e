"""The Data page's predictions, for the table's unlabelled rows or for those of a second file."""

import streamlit as st

from nnlab.app.downloads import download
from nnlab.app.markdown import literal
from nnlab.app.table_controls import TableControls, file_box
from nnlab.app.uploads import Upload
from nnlab.app.visit import Visit
from nnlab.app.wanted import with_progress_bar
from nnlab.data.tables import Queries, read_queries
from nnlab.errors import InputError
from nnlab.limits import too_long
from nnlab.scene.sources import as_loaded, dataset
from nnlab.scene.tables import predicted_labels
from nnlab.stopping import TooLong
from nnlab.views.common.headings import name_of

PREDICT_IT_YOURSELF = "Run this on your own computer, with the options of your rule: nnlab predict TRAINING QUERIES"
ROWS_SHOWN = 500


def show_notes(notes: list[str]) -> None:
    st.text("\n".join(f"•  {note}" for note in notes))


def _queries(visit: Visit) -> Queries | None:
    upload = visit.upload
    data = upload.dataset() if upload else dataset(as_loaded(visit.scene).data)
    if visit.new_rows:
        assert isinstance(visit.new_rows.source, bytes)
        return read_queries(visit.new_rows.source, data, visit.new_rows.choices, app_limits=True)
    if upload and len(data.queries):
        return upload.table().unlabelled(upload.choices)
    return None


def _show(visit: Visit, queries: Queries) -> None:
    scene = visit.scene
    show_notes(queries.notes)
    try:
        first_labels = with_progress_bar(lambda: predicted_labels(scene, queries.X[:ROWS_SHOWN]))
    except TooLong as work:
        raise InputError(too_long(work.seconds, PREDICT_IT_YOURSELF)) from None
    preview = queries.preview(first_labels, ROWS_SHOWN)
    st.dataframe(preview, height=min(215, 38 + 35 * len(preview)), hide_index=True)
    download(
        "Download the predictions",
        lambda: queries.with_predictions(predicted_labels(scene, queries.X)),
        f"predictions{queries.suffix}",
        remedy=PREDICT_IT_YOURSELF,
    )


def predictions_section(visit: Visit) -> None:
    def take(upload: Upload | None) -> None:
        visit.new_rows = upload

    rule = name_of(visit.scene.rule_spec())
    st.markdown(f"**Predict new rows** with {rule}, trained on every labelled row. Explore chooses the rule.")
    file_box("Rows to predict, with the same column names", "queries file", take)
    if visit.new_rows:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(f"Predictions for **{literal(visit.new_rows.name)}**", width="content")
            st.button("Remove these rows", on_click=take, args=(None,), type="tertiary")
    try:
        if (queries := _queries(visit)) is not None:
            _show(visit, queries)
    except InputError as problem:
        st.warning(literal(problem))
        if visit.new_rows:
            TableControls(visit.new_rows, take, "new rows").ways_out(problem)
