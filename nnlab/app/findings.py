"""Running an experiment with progress and a way to stop, and showing what it found."""

import math
from collections.abc import Callable
from functools import partial

import joblib
import pandas as pd
import streamlit as st

from nnlab.app.downloads import download
from nnlab.app.markdown import literal
from nnlab.app.stage import stage
from nnlab.app.wanted import until_this_run_ends
from nnlab.errors import InputError
from nnlab.experiments.engine import Progress
from nnlab.experiments.findings import AGREES, CANNOT_HOLD, DIFFERS, NOT_RUN, TOO_CLOSE, Claim, Finding
from nnlab.experiments.study import paper_table
from nnlab.files import csv_bytes, latex_bytes, slug
from nnlab.kernels.threads import CORES
from nnlab.limits import too_long
from nnlab.rules.catalogue import short_name
from nnlab.stopping import TooLong, Watch, report
from nnlab.views.results import has_standard_errors, print_results, results_picture

BADGES = {
    AGREES: ":blue-badge[✓ agrees]",
    DIFFERS: ":orange-badge[≠ differs]",
    TOO_CLOSE: ":gray-badge[≈ too close to call]",
    CANNOT_HOLD: ":violet-badge[✕ cannot hold]",
    NOT_RUN: ":gray-badge[– not run]",
}
CLAIM_WIDTHS = (3, 3, 3, 4)  # The claim, the printed figure, ours, and the verdict with its reason.
CHARTS_AT_A_TIME = 4
RULE_COLUMNS = ("rule", "other")  # A CSV file keeps the names that the library takes.


def run_with_progress(work: Callable[[Progress], Finding], remedy: str = "") -> Finding | None:
    """Any click, such as on Stop, makes Streamlit end this run. With a ``remedy``, too long a run is refused."""
    place = st.empty()
    with place.container(horizontal=True, vertical_alignment="center"):
        bar = st.progress(0.0, "Running")
        st.button("Stop")

    def run() -> Finding:
        with joblib.parallel_config(n_jobs=max(CORES // 2, 1)):  # The other half stay free for other visitors.
            return work(report)

    def show_progress(watch: Watch) -> None:
        share_done, _ = watch.stretch
        bar.progress(float(share_done), f"Running: {share_done:.0%}")

    try:
        finding = until_this_run_ends(run, show_progress, has_limit=bool(remedy))
    except TooLong as refused:
        place.warning(too_long(refused.seconds, remedy))
        return None
    except InputError as error:
        place.warning(literal(error))
        return None
    place.empty()
    return finding


def _show_claim(claim: Claim) -> None:
    """Columns and not a table, because a phone stacks them."""
    with st.container(border=True):
        text, printed, ours, verdict = st.columns(CLAIM_WIDTHS)
    text.markdown(f"**{literal(claim.claim)}**")
    printed.markdown(f":gray[Printed:] {literal(claim.printed)}")
    ours.markdown(f":gray[Ours:] {literal(claim.ours or '–')}")
    verdict.markdown(f"{BADGES[claim.verdict]} {literal(claim.why)}")


def _show_charts(finding: Finding, name: str) -> None:
    n_pages = math.ceil(len(finding.charts) / CHARTS_AT_A_TIME)
    page = st.pagination(n_pages, key=f"{name} page of charts") if n_pages > 1 else 1
    first = CHARTS_AT_A_TIME * (page - 1)
    shown = finding.charts[first : first + CHARTS_AT_A_TIME]
    stage(
        lambda scene, options: results_picture(shown),
        name="charts",
        version=(finding, first),
        fills=False,
        is_exported=False,
    )
    if any(map(has_standard_errors, shown)):
        st.caption("Bands and whiskers reach one standard error to each side.")
    with st.container(horizontal=True):
        for kind in ("png", "svg", "pdf"):
            download(
                kind.upper(), partial(print_results, finding.charts, kind), f"{slug(finding.title)}.{kind}", place=name
            )


def _paper_table_bytes(errors: pd.DataFrame) -> bytes:
    return paper_table(errors).encode()


def _show_tables(finding: Finding, name: str) -> None:
    tabs = st.tabs([literal(title[:1].upper() + title[1:]) for title in finding.tables])
    for tab, (title, table) in zip(tabs, finding.tables.items(), strict=True):
        stem = slug(finding.title, title)
        shown = table.assign(**{column: table[column].map(short_name) for column in RULE_COLUMNS if column in table})
        tab.dataframe(shown, hide_index=True)
        with tab.container(horizontal=True):
            download("CSV", partial(csv_bytes, table), f"{stem}.csv", place=f"{name} {title}")
            download("LaTeX", partial(latex_bytes, shown), f"{stem}.tex", place=f"{name} {title}")
            if "rank" in table and {"data", "rule", "error"} <= set(table):
                about = "Data sets down and rules across, with the best in bold and the mean ranks."
                make = partial(_paper_table_bytes, table)
                download("LaTeX for a paper", make, f"{stem}-table.tex", place=f"{name} {title}", help=about)


def show_finding(finding: Finding, name: str = "finding") -> None:
    """A page shows one finding at a time. ``name`` keeps its widgets apart from those of the page's others."""
    st.caption(literal(finding.method))
    # One container, so that the charts keep their place on the page whatever the number of claims.
    with st.container(gap="xsmall"):
        for claim in finding.claims:
            _show_claim(claim)
        if finding.remarks:
            st.text("\n".join(finding.remarks))
    if finding.charts:
        _show_charts(finding, name)
    if finding.tables:
        _show_tables(finding, name)
    st.space()
