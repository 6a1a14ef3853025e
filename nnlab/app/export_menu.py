"""The line above the picture: what to try, and the menus to export and share."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from nnlab.app.downloads import download
from nnlab.app.glossary_menu import glossary_menu
from nnlab.app.lesson_editor import show_step_dialog, step_buttons
from nnlab.app.share_menu import share_menu
from nnlab.app.visit import Visit
from nnlab.app.widgets import choices, guarded
from nnlab.files import csv_bytes
from nnlab.render.web import iframe_for
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import Scene
from nnlab.scene.rule_spec import RuleSpec
from nnlab.scene.tables import explanation_table, rows_table
from nnlab.stage.failures import DRAW_IT_YOURSELF
from nnlab.views.catalogue import as_drawn, view_named
from nnlab.views.code import code_for
from nnlab.views.common.events import TOOL_HINTS
from nnlab.views.export import PRESETS, PageFormat, export
from nnlab.views.selection import FRAMING, PartNames

SIZES = {"screen": "As on screen", "slide": "Slide", "column": "Paper column"}


def _mode(visit: Visit, size: str) -> str:
    return "light" if size == "column" else visit.on_screen.mode  # Paper is white.


def _picture_file(visit: Visit, size: str, parts: list[str], kind: str) -> bytes:
    page = PageFormat(visit.on_screen.size) if size == "screen" else PRESETS[size]
    return export(visit.scene, kind, page._replace(parts=parts), _mode(visit, size))


def _ticked_parts(names: PartNames, size: str) -> list[str]:
    """Each size remembers its own ticks."""
    usual = names.usual(PRESETS[size].has_aside)
    with st.container(horizontal=True):
        return [
            name
            for name in names.offered
            if st.checkbox(name.capitalize(), name in usual, key=f"export {size} {name}", persist_state="session")
        ]


def _explained_rules(scene: Scene) -> list[RuleSpec]:
    return [spec for spec in view_named(scene.page).rules(scene) if spec.entry.explains]


def _explanation_file(visit: Visit) -> bytes:
    scene = as_drawn(visit.scene)
    return csv_bytes(explanation_table(scene, _explained_rules(scene), SceneModels(scene).query_or_centre))


def _export_menu(visit: Visit) -> None:
    scene = visit.scene
    size = st.segmented_control(
        "Size", default="screen", required=True, persist_state="session", key="export size", **choices(SIZES)
    )
    is_drawn = not visit.on_screen.obstacle
    parts = _ticked_parts(visit.on_screen.parts, size) if is_drawn else []
    has_picture = any(name not in FRAMING for name in parts)
    has_sweep = has_picture and visit.on_screen.has_slider
    has_explanation = is_drawn and as_drawn(scene).query is not None and bool(_explained_rules(scene))
    has_data = view_named(scene.page).uses_data

    def download_picture(label: str, stem: str, kind: str, is_offered: bool) -> None:
        make = partial(_picture_file, visit, size, parts, kind)
        name = f"{stem}.{kind}"
        download(label, make, name, remedy=DRAW_IT_YOURSELF.format(name), disabled=not is_offered)

    if not is_drawn:
        st.caption("There is no picture to export yet.")
    with st.container(horizontal=True):
        for kind in ("png", "svg", "pdf"):
            download_picture(kind.upper(), scene.page, kind, has_picture)
    st.caption("The slider's sweep, or a page on which the slider and a tap still work")
    with st.container(horizontal=True):
        download_picture("GIF", "sweep", "gif", has_sweep)
        download_picture("Offline HTML", "picture", "html", has_picture)
    st.caption("Numbers, as CSV")
    with st.container(horizontal=True):
        download("Data", lambda: csv_bytes(rows_table(as_drawn(visit.scene))), "data.csv", disabled=not has_data)
        download("Explanation", partial(_explanation_file, visit), "explanation.csv", disabled=not has_explanation)
    with st.expander("Put the offline page into a course's page"):
        st.code(iframe_for("picture.html", "Nearest Neighbor Lab"), "html", wrap_lines=True)
    with st.expander("Show the code"):
        is_usual = not has_picture or tuple(parts) == visit.on_screen.parts.usual(PRESETS[size].has_aside)
        page_size = visit.on_screen.size if size == "screen" else size
        st.code(code_for(scene, page_size, _mode(visit, size), None if is_usual else parts), "python")


def _share_menu(visit: Visit) -> None:
    share_menu(visit)
    if visit.place is None and visit.draft is None:  # Once there is a draft, the button stands above the picture.
        st.caption("To write a lesson, start with this picture:")
        step_buttons(visit)


def menu(label: str, fill: Callable[[Visit], None], visit: Visit) -> None:
    """It is filled only while it is open."""
    if (popover := st.popover(label, key=f"{label} menu", on_change="rerun")).open:
        st.session_state["open menus"].append(f"{label} menu")
        with popover:
            fill(visit)


def export_menus(visit: Visit, has_export: bool = True) -> None:
    for key in st.session_state.pop("menus to close", []):
        st.session_state[key] = False
    st.session_state["open menus"] = []
    if has_export:
        menu("Export", _export_menu, visit)
    menu("Share", _share_menu, visit)


def close_menus() -> bool:
    """For a gesture, which would outdate an open menu; a finger's drag does not close it as a click does.

    Returns whether one was open.
    """
    st.session_state["menus to close"] = st.session_state.pop("open menus", [])
    return bool(st.session_state["menus to close"])


def top_line(visit: Visit, hint: str, for_newcomers: Callable[[], None] | None = None) -> None:
    """``hint`` is for the query tool. Any other tool has its own."""
    with st.container(horizontal=True, vertical_alignment="center", key="top_line"):
        st.markdown(hint if visit.tool == "query" else TOOL_HINTS[visit.tool], width="stretch")
        if for_newcomers:
            st.button("New here?", on_click=guarded(for_newcomers), type="primary", help="Start the first lesson.")
        if visit.draft:
            step_buttons(visit)
        glossary_menu()
        export_menus(visit)
    show_step_dialog(visit)
