"""The line above the picture: what to try, and the menus to export and share."""

from collections.abc import Callable

import streamlit as st

from nnlab.app.visit import Visit
from nnlab.app.widgets import guarded
from nnlab.figures.export import PRESETS, code_for, export
from nnlab.figures.hints import TOOL_HINTS
from nnlab.figures.pages import rules_shown
from nnlab.files import csv_bytes
from nnlab.scene import storage
from nnlab.scene.fitting import SceneModels
from nnlab.scene.tables import explanation_table, rows_table

_SIZES = {"screen": "As on screen", "slide": "Slide", "column": "Paper column"}


def download(label: str, make: Callable[[], bytes], name: str, **options: object) -> None:
    """The file is made on the click, from the scene as it is then."""
    st.download_button(label, make, name, on_click="ignore", key=f"download {name}", **options)  # type: ignore[arg-type]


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

    mode = "light" if size == "column" else visit.mode

    def picture(kind: str) -> Callable[[], bytes]:
        return lambda: export(visit.scene, kind, visit.look if size == "screen" else PRESETS[size], mode)

    def explanation() -> bytes:
        scene = visit.scene
        return csv_bytes(explanation_table(scene, rules_shown(scene), SceneModels(scene).query_or_centre))

    is_drawn = not visit.obstacle
    has_sweep = is_drawn and visit.has_slider
    has_explanation = is_drawn and visit.scene.query is not None and bool(rules_shown(visit.scene))
    if not is_drawn:
        st.caption("There is no picture to export yet.")
    with st.container(horizontal=True):
        for kind in ("png", "svg", "pdf"):
            download(kind.upper(), picture(kind), f"{visit.scene.page}.{kind}", disabled=not is_drawn)
    st.caption("The slider's whole sweep")
    with st.container(horizontal=True):
        download("GIF", picture("gif"), "sweep.gif", disabled=not has_sweep)
        download("Offline HTML", picture("html"), "sweep.html", disabled=not has_sweep)
    st.caption("Numbers, as CSV")
    with st.container(horizontal=True):
        download("Data", lambda: csv_bytes(rows_table(visit.scene)), "data.csv")
        download("Explanation", explanation, "explanation.csv", disabled=not has_explanation)
    with st.expander("Show the code"):
        pixels = (visit.look.width, visit.look.height)
        st.code(code_for(visit.scene, pixels if size == "screen" else size, mode), "python")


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
    download("Save a scene file", lambda: storage.to_file(visit.scene), "scene.json", type="primary")
    st.file_uploader("Open a scene file", key="scene file", on_change=guarded(open_file))


def takeaway_menus(visit: Visit) -> None:
    for key in st.session_state.pop("menus to close", []):
        st.session_state[key] = False
    st.session_state["open menus"] = []
    for label, fill in (("Export", _export_menu), ("Share", _share_menu)):
        if (menu := st.popover(label, key=f"{label} menu", on_change="rerun")).open:
            st.session_state["open menus"].append(f"{label} menu")
            with menu:
                fill(visit)


def close_menus() -> bool:
    """For a gesture, which would outdate an open menu; a finger's drag does not close it as a click does.

    Returns whether one was open.
    """
    st.session_state["menus to close"] = st.session_state.pop("open menus", [])
    return bool(st.session_state["menus to close"])


def top_line(visit: Visit, hint: str) -> None:
    """``hint`` is for the query tool. Any other tool has its own."""
    with st.container(horizontal=True, vertical_alignment="center", key="takeaway", wrap=False):
        st.markdown(hint if visit.tool == "query" else TOOL_HINTS[visit.tool], width="stretch")
        takeaway_menus(visit)
