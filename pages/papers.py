import os
from pathlib import Path

import streamlit as st

from nnlab.experiments.papers import PAPERS
from nnlab.experiments.papers.paper_datasets import PaperDatasets
from nnlab.launch import DATA_VARIABLE
from nnlab.ui.findings import run_with_progress, show_finding
from nnlab.ui.page import open_page

visit = open_page("papers")
folder, asked = os.environ.get(DATA_VARIABLE), None
found = st.session_state.setdefault("paper findings", {})

with st.sidebar:
    for name, paper in PAPERS.items():
        st.markdown(f"**{paper.short}**")
        with st.container(horizontal=True, gap="xsmall"):
            for title in paper.experiments:
                asked = (name, title) if st.button(title, key=f"{name} {title}") else asked
    where = "the folder given to this server" if folder else "OpenML, or from a folder with `nnlab --data DIR`"
    st.caption(f"Real data sets come from {where}. Generated and built-in ones work offline.")

shown = st.session_state["paper shown"] = asked or st.session_state.get("paper shown")
if shown:
    paper = PAPERS[shown[0]]
    st.markdown(f"#### {paper.short}: {shown[1]}")
    st.caption(f"*{paper.citation}*")
    if asked and asked not in found:
        experiment = paper.experiments[asked[1]]
        if finding := run_with_progress(
            lambda progress: experiment(PaperDatasets(Path(folder) if folder else None), progress)
        ):
            found[asked] = finding
    if shown in found:
        show_finding(found[shown])
    elif not asked:
        st.markdown("Stopped. Click the experiment to start it again.")
else:
    st.subheader("Do the papers' results hold?")
    st.markdown(
        "Click an experiment. It runs here and now, and each printed figure or claim stands beside ours with a verdict."
    )
