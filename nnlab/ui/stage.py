"""The stage: the one browser component. Its finished gestures come here; previews and frames go to ``server``."""

from functools import cache
from pathlib import Path

import streamlit as st
from pydantic import ValidationError

from nnlab.errors import InputError
from nnlab.figures import pages
from nnlab.figures.wire import viewer_script, web_source
from nnlab.ui import events
from nnlab.ui.answers import Draw, Request, Showing, answer
from nnlab.ui.visit import Visit, current


@cache
def _sources() -> tuple[str, str]:
    own = [(Path(__file__).parent / "web" / name).read_text(encoding="utf-8") for name in ("gestures.js", "stage.js")]
    return "\n".join([viewer_script(), *own]), web_source("viewer.css")


def _new_request(name: str, showing: Showing) -> Request | None:
    try:
        request = Request.model_validate(st.session_state.get(name, {}).get("request"))
    except ValidationError:
        return None
    if request.token != showing.token or request.id == showing.last_event:
        return None
    showing.last_event = request.id
    return request


def _carry_out(visit: Visit, event: dict[str, object]) -> None:
    if event.get("type") == "undo":
        visit.step(visit.past, visit.future)
    elif event.get("type") == "redo":
        visit.step(visit.future, visit.past)
    else:
        visit.go(events.applied(visit.scene, event))


@st.fragment
def stage(
    draw: Draw = pages.draw, *, name: str = "stage", version: object = None, fills: bool = True, zoom: float = 1
) -> None:
    """Shows ``draw(scene, look)``, by default the page's picture.

    ``version`` stands for whatever else it depends on.
    """
    visit, message = current(), ""
    if f"{name} showing" not in st.session_state:
        st.session_state[f"{name} showing"] = Showing(visit)
    showing, before = st.session_state[f"{name} showing"], visit.scene
    showing.draw, showing.version, showing.layout = draw, version, {"fills": fills, "zoom": zoom}
    if (request := _new_request(name, showing)) and request.event and not request.live:
        try:
            _carry_out(visit, request.event)
        except InputError as refusal:
            message = str(refusal)
    if (visit.scene.data, visit.scene.view) != (before.data, before.view):
        st.rerun()  # The controls show these too.
    script, style = _sources()
    component = st.components.v2.component("nnlab_stage", js=script, css=style, isolate_styles=False)
    component(key=name, data=answer(showing, request, message), on_request_change=lambda: None)
    if not visit.write_address() and not visit.scene.data.table:
        st.toast("There are now too many hand-made points for a link. Keep them in a scene file, under “Share”.")
