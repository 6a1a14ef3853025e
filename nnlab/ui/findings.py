"""Running an experiment with progress and a way to stop, and showing what it found."""

from collections.abc import Callable
from functools import partial

import joblib
import streamlit as st

from nnlab.errors import InputError
from nnlab.experiments.engine import Progress
from nnlab.experiments.findings import AGREES, CANNOT_HOLD, DIFFERS, Finding
from nnlab.figures.results import draw_charts
from nnlab.files import csv_bytes, latex_bytes, slug
from nnlab.kernels.threads import CORES
from nnlab.ui import traffic
from nnlab.ui.page import literal
from nnlab.ui.stage import stage
from nnlab.ui.takeaway import download

_BADGES = {
    AGREES: "blue-badge[✓ agrees]",
    DIFFERS: "orange-badge[≠ differs]",
    CANNOT_HOLD: "violet-badge[✕ cannot hold]",
}
CHARTS_AT_A_TIME = 4


def run_with_progress(work: Callable[[Progress], Finding]) -> Finding | None:
    """Any click, such as on Stop, makes Streamlit end this run at the next report of progress."""
    place = st.empty()
    with place.container(horizontal=True, vertical_alignment="center"):
        bar = st.progress(0.0, "Running")
        st.button("Stop")

    def report(done: int, total: int) -> None:
        bar.progress(done / total, f"Running: {done / total:.0%}")
        traffic.give_way()

    try:
        with joblib.parallel_config(n_jobs=max(CORES // 2, 1)):  # The other half stay free for other visitors.
            finding = work(report)
    except InputError as error:
        place.warning(literal(error))
        return None
    place.empty()
    return finding


def _claims(finding: Finding) -> None:
    rows: list[tuple[str, ...]] = [("Claim", "Printed", "Ours", "Verdict"), ("---",) * 4]
    for claim in finding.claims:
        badge = _BADGES.get(claim.verdict, f"gray-badge[{claim.verdict}]")
        rows.append((*map(literal, claim[:3]), f":{badge} {literal(claim.why)}"))
    st.markdown("\n".join(f"| {' | '.join(row)} |" for row in rows))


def _picture(finding: Finding, kind: str) -> bytes:
    from nnlab.figures.printing import render

    return render(draw_charts(finding.charts, 1000), kind)


def show_finding(finding: Finding) -> None:
    st.caption(literal(finding.method))
    if finding.claims:
        _claims(finding)
    st.text("\n".join(finding.remarks))
    if finding.charts:
        n_pages = -(-len(finding.charts) // CHARTS_AT_A_TIME)
        first = CHARTS_AT_A_TIME * (st.pagination(n_pages, key=f"charts {id(finding)}") - 1 if n_pages > 1 else 0)
        shown = finding.charts[first : first + CHARTS_AT_A_TIME]
        stage(
            lambda scene, look: draw_charts(shown, look.width), name="charts", version=(id(finding), first), fills=False
        )
        with st.container(horizontal=True):
            for kind in ("png", "svg", "pdf"):
                download(kind.upper(), partial(_picture, finding, kind), f"{slug(finding.title)}.{kind}")
    for tab, (name, table) in zip(
        st.tabs([name.capitalize() for name in finding.tables]) if finding.tables else (),
        finding.tables.items(),
        strict=True,
    ):
        with tab:
            st.dataframe(table, hide_index=True)
            with st.container(horizontal=True):
                download("CSV", partial(csv_bytes, table), f"{slug(finding.title, name)}.csv")
                download("LaTeX", partial(latex_bytes, table), f"{slug(finding.title, name)}.tex")
    st.space()
