"""The stage: the browser component that shows a picture. Finished gestures come here; the rest goes to ``server``."""

from collections.abc import Callable, Mapping
from functools import partial

import streamlit as st
from pydantic import ValidationError

from nnlab.app.export_menu import close_menus
from nnlab.app.keeper import current_keeper
from nnlab.app.streamlit_workarounds import connection_of_this_tab
from nnlab.app.visit import Visit, current
from nnlab.app.wanted import with_progress_bar
from nnlab.app.web_files import component
from nnlab.stage.failures import message_for
from nnlab.stage.frames import Draw, Request, StageState, answer
from nnlab.views.catalogue import draw as draw_view


def _shown_by_controls(visit: Visit) -> object:
    return visit.scene.data, visit.scene.view, visit.tool, visit.place


def _while_on_this_page(visit: Visit) -> Callable[[], bool]:
    is_connected = connection_of_this_tab()
    page = visit.page
    return lambda: is_connected() and visit.page == page


def _take_request(name: str, state: StageState) -> None:
    """Carry out the browser's request, if it is new.

    This is a callback, so that a gesture counts before anything else on the page is drawn.
    """
    try:
        request = Request.model_validate(st.session_state.get(name, {}).get("request"))
    except ValidationError:
        return
    if request.token != state.token or request.id == state.last_event:
        return
    state.last_event = request.id
    state.unanswered = request
    if not request.event or request.live:
        return

    visit = current()
    before = _shown_by_controls(visit)
    try:
        visit.carry_out(request.event)
    except Exception as error:
        state.refusal = message_for(error)
    had_open_menu = close_menus()
    # A click that stops the player can share this run, which would otherwise draw the stage alone.
    was_playing = bool(request.event.get("wasPlaying"))
    visit.has_stale_controls = had_open_menu or was_playing or _shown_by_controls(visit) != before


@st.fragment
def stage(
    draw: Draw = draw_view,
    *,
    name: str = "stage",
    version: object = None,
    fills: bool = True,
    is_exported: bool = True,
    module: str = "app_stage",
    for_module: Mapping[str, object] | None = None,
) -> None:
    """Shows what ``draw`` gives, by default the picture of the scene's view.

    ``version`` stands for whatever else that depends on. A stage that ``fills`` takes the rest of the window.
    ``module`` is the script that hosts it, which finds ``for_module`` in every packet.
    """
    visit = current()
    if f"{name} state" not in st.session_state:
        st.session_state[f"{name} state"] = StageState(visit)
    state = st.session_state[f"{name} state"]
    _take_request(name, state)  # In case a newer run cut the callback short.
    if visit.has_stale_controls:
        st.rerun()

    state.draw = draw
    state.is_exported = is_exported
    state.version = version
    state.page_settings = {"fills": fills, "revision": current_keeper().revision(), **(for_module or {})}
    state.is_on_screen = _while_on_this_page(visit)
    packet = with_progress_bar(partial(answer, state, state.unanswered, state.refusal))
    state.unanswered = None
    state.refusal = ""
    component(module)(key=name, data=packet, on_request_change=partial(_take_request, name, state))
    visit.write_address()
