"""The Papers page: each paper's printed figures beside ours, from a recorded run or a fresh one."""

import os
from collections import Counter
from pathlib import Path

import streamlit as st

from nnlab.app.findings import BADGES, run_with_progress, show_finding
from nnlab.app.glossary_menu import glossary_menu
from nnlab.app.markdown import literal
from nnlab.app.page import open_page
from nnlab.cli.launch import DATA_VARIABLE
from nnlab.experiments.engine import Progress
from nnlab.experiments.findings import VERDICTS, Finding
from nnlab.experiments.papers import PAPERS
from nnlab.experiments.papers.paper_datasets import PaperDatasets
from nnlab.experiments.papers.recorded import recorded_findings

RECORDED = "Recorded run"
FRESH = "Your run"
MARKS = {
    RECORDED: ":green-badge[Recorded] These results were computed beforehand, with all the data that can be obtained.",
    FRESH: ":yellow-badge[Fresh run] You computed these results, with the data that this server could get.",
}


def _choose(label: str, names: dict[str, str], key: str) -> str:
    """A row of buttons, of which the first is down until another is chosen."""
    return st.segmented_control(
        label,
        list(names),
        default=next(iter(names)),
        required=True,
        format_func=names.__getitem__,
        key=key,
        label_visibility="collapsed",
        wrap=True,
        persist_state="session",
    )


def _explain_verdicts(folder: str | None) -> None:
    with st.expander("What the verdicts mean", expanded=True):
        for verdict, meaning in VERDICTS.items():
            st.markdown(f"{BADGES[verdict]} {meaning}")
    if folder:
        st.caption("A fresh run takes the real data sets from the folder given to this server.")
    else:
        st.caption(
            "A fresh run asks OpenML for the real data sets. Some are not there, so claims about a whole "
            "collection need a folder: `nnlab --data DIR`. Generated and built-in sets work offline."
        )


def show() -> None:
    visit = open_page("papers")
    folder = os.environ.get(DATA_VARIABLE)
    with st.sidebar:
        _explain_verdicts(folder)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("#### Do the papers' results hold?", width="stretch")
        glossary_menu()
    with st.container(horizontal=True):
        name = _choose("Paper", {name: paper.short for name, paper in PAPERS.items()}, key="paper")
        paper = PAPERS[name]
        title = _choose("Experiment", {title: title for title in paper.experiments}, key=f"experiment of {name}")
    st.caption(f"*{literal(paper.citation)}*")
    if name == "hypersphere":
        st.caption("ANN is the paper's name for Adaptive NN, the adaptive nearest neighbour rule.")

    key = f"paper:{name}:{title}"
    # Each run gets a new switch, which starts on the fresh results.
    n_runs = st.session_state.setdefault("paper runs", Counter())
    with st.container(horizontal=True, vertical_alignment="center"):
        shown = RECORDED
        if key in visit.findings:
            shown = _choose("Results shown", {FRESH: FRESH, RECORDED: RECORDED}, key=f"{key} run {n_runs[key]}")
        is_asked = st.button("Run it again")
        st.markdown(MARKS[shown])
    progress_place = st.container()

    # Before the run, so that there is something to read while it lasts.
    finding = visit.findings[key] if shown == FRESH else recorded_findings(name)[title]
    show_finding(finding, name=f"{key} {shown}")

    def run_experiment(progress: Progress) -> Finding:
        datasets = PaperDatasets(Path(folder) if folder else None)
        return paper.experiments[title](datasets, progress)

    if is_asked:
        with progress_place:
            fresh = run_with_progress(run_experiment)
        if fresh:
            visit.findings[key] = fresh
            n_runs[key] += 1
            st.rerun()
