"""The line above the picture: what to try, and the menus to export and share."""

from collections.abc import Callable, Sequence

import streamlit as st

from nnlab import storage
from nnlab.figures.export import PRESETS, code_for, export
from nnlab.figures.model import Look
from nnlab.figures.pages.hypothesis_tests import rule_shown
from nnlab.files import csv_bytes
from nnlab.lab.downloads import explanation_table, rows_table
from nnlab.limits import MOST_BYTES
from nnlab.rules.catalogue import SIX_RULES
from nnlab.scene import Choice, Scene
from nnlab.ui.visit import Visit
from nnlab.ui.widgets import guarded

_SIZES = {"screen": "As on screen", "slide": "Slide", "column": "Paper column"}


def download(label: str, make: Callable[[], bytes], name: str, **options: object) -> None:
    """The file is made on the click, from the scene as it is then."""
    st.download_button(label, make, name, on_click="ignore", key=f"download {name}", **options)  # type: ignore[arg-type]


def _explained(scene: Scene) -> list[Choice]:
    on_page: dict[str, Sequence[str]] = {
        "hyperspheres": [scene.show.sphere_rule],
        "pseudo_neighbours": list(dict.fromkeys([*SIX_RULES, scene.rule])),
        "side_by_side": scene.compared,
        "hypothesis_tests": [rule_shown(scene)],
    }
    return [scene.choice(text) for text in on_page.get(scene.page, [scene.rule])]


def _export_menu(visit: Visit) -> None:
    size = st.segmented_control(
        "Size",
        list(_SIZES),
        default="screen",
        format_func=_SIZES.__getitem__,
        required=True,
        persist_state="session",
        key="export size",
    )

    def picture(kind: str) -> Callable[[], bytes]:
        look: Look = visit.look if size == "screen" else PRESETS[size]
        return lambda: export(visit.scene, kind, look, "light" if size == "column" else visit.mode)

    with st.container(horizontal=True):
        for kind in ("png", "svg", "pdf"):
            download(kind.upper(), picture(kind), f"{visit.scene.page}.{kind}")
    st.caption("The slider's whole sweep")
    with st.container(horizontal=True):
        download("GIF", picture("gif"), "sweep.gif", disabled=not visit.has_slider)
        download("Offline HTML", picture("html"), "sweep.html", disabled=not visit.has_slider)
    st.caption("Numbers, as CSV")
    with st.container(horizontal=True):
        download("Data", lambda: csv_bytes(rows_table(visit.scene)), "data.csv")
        scene, query = visit.scene, visit.scene.query
        explanation = (lambda: csv_bytes(explanation_table(scene, _explained(scene), query))) if query else bytes
        download("Explanation", explanation, "explanation.csv", disabled=query is None)
    with st.expander("Show the code"):
        st.code(code_for(visit.scene, visit.look, visit.mode), "python")


def _share_menu(visit: Visit) -> None:
    def open_file() -> None:
        if file := st.session_state["scene file"]:
            visit.go(storage.from_file(file.getvalue()))
            st.session_state.go_to = visit.scene.page

    if link := storage.to_link(visit.scene):
        st.caption("The address bar always holds this scene. This link opens it for anyone:")
        st.code(f"{st.context.url or ''}?scene={link}", None, width=380)
    else:
        reason = (
            "An uploaded table never enters a link."
            if visit.scene.data.table
            else "These points are too many for a link."
        )
        st.info(f"{reason} The scene file holds everything.")
    if visit.scene.data.table and len(visit.scene.data.table.values) * 4 // 3 > MOST_BYTES - 2**20:
        st.warning("This scene file will be over 50 MB. The library and the command line open it; the app does not.")
    download("Save a scene file", lambda: storage.to_file(visit.scene), "scene.json", type="primary")
    st.file_uploader("Open a scene file", key="scene file", on_change=guarded(open_file))


def takeaway_menus(visit: Visit) -> None:
    for label, fill in (("Export", _export_menu), ("Share", _share_menu)):
        if (menu := st.popover(label, key=f"{label} menu", on_change="rerun")).open:
            with menu:
                fill(visit)


def top_line(visit: Visit, hint: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="takeaway", wrap=False):
        st.markdown(hint, width="stretch")
        takeaway_menus(visit)
