"""What every page starts with: its style, the first compile, and the visitor's scene."""

import time

import streamlit as st

from nnlab.app.downloads import show_downloads
from nnlab.app.keeper import keep_work
from nnlab.app.markdown import literal
from nnlab.app.streamlit_workarounds import came_by_back_or_forward
from nnlab.app.visit import Visit, current, follow_address
from nnlab.app.web_files import web_file
from nnlab.app.widgets import guarded
from nnlab.cli import warmup
from nnlab.scene.view_catalogue import COMPARE, VIEWS, PageEntry
from nnlab.stage.failures import OUR_FAILURE
from nnlab.views.catalogue import view_named

PAGES = {
    "explore": VIEWS["explore"],
    "lessons": PageEntry("Lessons"),
    **VIEWS,
    "experiments": PageEntry("Experiments", COMPARE),
    "papers": PageEntry("The papers' results", COMPARE),
}
HOME = "explore"
SIDEBAR_WIDTH = 290
USUAL_COMPILE_SECONDS = 12


def _wait_for_kernels() -> None:
    place = st.empty()
    start = time.monotonic()
    shown_second = -1
    while (share_done := warmup.progress()) < 1:
        second = int(time.monotonic() - start)
        if second != shown_second:  # Each update costs the browser time that the compiler could use.
            shown_second = second
            share = max(share_done, min(second / USUAL_COMPILE_SECONDS, 0.95))
            place.progress(share, "Compiling the rules for this computer. This happens only once.")
        time.sleep(0.05)
    place.empty()


def _show_problem(visit: Visit) -> None:
    with st.container():  # Always there, so that what follows keeps its place on the page.
        if visit.problem == OUR_FAILURE:
            st.error(OUR_FAILURE)
        elif visit.problem:
            st.warning(literal(visit.problem))
        show_downloads()
    visit.problem = ""


def open_page(name: str) -> Visit:
    icon = web_file("icon.svg")
    st.set_page_config(
        f"{PAGES[name].title} · Nearest Neighbor Lab", icon, layout="wide", initial_sidebar_state=SIDEBAR_WIDTH
    )
    st.html(f"<style>{web_file('page.css')}</style>")
    st.logo(web_file("logo.svg"), icon_image=icon, size="large")
    _wait_for_kernels()

    is_view = name in VIEWS
    visit = current(view_named(name if is_view else HOME).opening)
    visit.page = name
    visit.has_stale_controls = False
    keep_work()
    if came_by_back_or_forward():
        guarded(follow_address)(visit)
    target = st.session_state.pop("go_to", name)
    if target != name:
        st.switch_page(st.session_state.pages[target])
    if name != "lessons":
        visit.history.n_locked = 0
        visit.place = None
    if is_view and visit.scene.page != name:
        visit.turn_to(name)
    _show_problem(visit)
    visit.write_address()
    return visit
