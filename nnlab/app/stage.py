"""The stage: the one browser component. Its finished gestures come here; previews and frames go to ``server``."""

from functools import cache, partial

import streamlit as st
from pydantic import ValidationError

from nnlab.app import events
from nnlab.app.export_menu import close_menus
from nnlab.app.failures import message_for
from nnlab.app.frames import Draw, Request, StageState, answer
from nnlab.app.keeper import current_keeper
from nnlab.app.visit import Visit, current
from nnlab.app.web_files import web_file
from nnlab.figures import pages
from nnlab.figures.hints import TOOL_HINTS
from nnlab.figures.wire import viewer_script, web_source


@cache
def _sources() -> tuple[str, str]:
    return "\n".join([viewer_script(), web_file("gestures.js"), web_file("stage.js")]), web_source("viewer.css")


def _carry_out(visit: Visit, event: dict[str, object]) -> None:
    match event:
        case {"type": "undo"}:
            visit.undo()
        case {"type": "redo"}:
            visit.redo()
        case {"type": "tool", "tool": str(tool)} if tool in TOOL_HINTS:
            visit.tool = tool
        case _:
            visit.go(events.applied(visit.scene, event))


def _shown_by_controls(visit: Visit) -> object:
    return visit.scene.data, visit.scene.view, visit.tool


def _take_request(name: str, showing: StageState) -> None:
    """Carry out the browser's request, if it is new.

    This is a callback, so that a gesture counts before anything else on the page is drawn.
    """
    try:
        request = Request.model_validate(st.session_state.get(name, {}).get("request"))
    except ValidationError:
        return
    if request.token != showing.token or request.id == showing.last_event:
        return
    showing.last_event = request.id
    showing.unanswered = request
    if not request.event or request.live:
        return
    visit = showing.visit
    before = _shown_by_controls(visit)
    try:
        _carry_out(visit, request.event)
    except Exception as error:
        showing.refusal = message_for(error)
    had_open_menu = close_menus()
    # A click that stops the player can share this run, which would otherwise draw the stage alone.
    was_playing = request.event.get("wasPlaying")
    st.session_state["controls are stale"] = had_open_menu or was_playing or _shown_by_controls(visit) != before


@st.fragment
def stage(
    draw: Draw = pages.draw, *, name: str = "stage", version: object = None, fills: bool = True, zoom: float = 1
) -> None:
    """Shows ``draw(scene, look)``, by default the page's picture.

    ``version`` stands for whatever else it depends on.
    """
    visit = current()
    if f"{name} showing" not in st.session_state:
        st.session_state[f"{name} showing"] = StageState(visit)
    showing = st.session_state[f"{name} showing"]
    _take_request(name, showing)  # In case a newer run cut the callback short.
    if st.session_state.pop("controls are stale", False):
        st.rerun()
    showing.draw = draw
    showing.version = version
    showing.layout = {"fills": fills, "zoom": zoom, "revision": current_keeper().revision()}
    packet = answer(showing, showing.unanswered, showing.refusal)
    showing.unanswered = None
    showing.refusal = ""

    script, style = _sources()
    component = st.components.v2.component("nnlab_stage", js=script, css=style, isolate_styles=False)
    component(key=name, data=packet, on_request_change=partial(_take_request, name, showing))
    visit.write_address()
