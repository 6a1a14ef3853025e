"""What every page starts with: navigation, style, the visitor's scene, and the first compile."""

import re
import time
from typing import Any, get_args

import streamlit as st

from nnlab.app.failures import OUR_FAILURE
from nnlab.app.keeper import keep_work
from nnlab.app.visit import Visit, current
from nnlab.app.web_files import web_file
from nnlab.cli import warmup
from nnlab.scene.model import Page

PAGES = {
    "explore": "Explore",
    "hyperspheres": "Hyperspheres",
    "pseudo_neighbours": "Pseudo neighbours",
    "side_by_side": "Side by side",
    "hypothesis_tests": "Tests",
    "mass": "Mass",
    "data": "Data",
    "experiments": "Experiments",
    "papers": "Papers",
    "lessons": "Lessons",
}


def literal(text: object) -> str:
    """Markdown that shows exactly this text.

    Addresses, emoji codes and arrows are found even in escaped text, so an invisible joiner breaks them up.
    """
    broken = re.sub(r"(?i)(?<=[:@])(?=\S)|(?<=www)(?=\.)|(?<=[-<>~])(?=[-=>])", "\u2060", " ".join(str(text).split()))
    return re.sub(r"[!-/:-@\[-`{-~]", lambda mark: f"&#{ord(mark[0])};", broken)


def navigation() -> Any:
    return st.navigation(
        [st.Page(f"pages/{name}.py", title=title, default=name == "explore") for name, title in PAGES.items()],
        position="top",
    )


def style(name: str) -> None:
    st.html(f"<style>{web_file(f'{name}.css')}</style>")


def _wait_for_kernels() -> None:
    place, start = st.empty(), time.monotonic()
    while (done := warmup.progress()) < 1:
        share = max(done, min((time.monotonic() - start) / 12, 0.95))
        place.progress(share, "Compiling the rules for this computer. This happens only once.")
        time.sleep(0.1)
    place.empty()


def open_page(name: str) -> Visit:
    st.set_page_config(f"{PAGES[name]} · Nearest Neighbor Lab", web_file("icon.svg"), "wide", 290)
    style("page")
    st.logo(web_file("logo.svg"), icon_image=web_file("icon.svg"), size="large")
    _wait_for_kernels()
    visit = current()
    keep_work()
    st.session_state.pop("controls are stale", None)
    if (target := st.session_state.pop("go_to", name)) != name:
        st.switch_page(f"pages/{target}.py")
    if name in get_args(Page) and visit.scene.page != name:
        visit.change({"page": name})
    if name != "lessons":
        visit.history.n_locked = 0
    if name in get_args(Page):
        visit.place = {}
    with st.container():
        if visit.problem == OUR_FAILURE:
            st.error(OUR_FAILURE)
        elif visit.problem:
            st.warning(literal(visit.problem))
    visit.problem = ""
    visit.write_address()
    return visit
