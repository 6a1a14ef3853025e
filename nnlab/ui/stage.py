"""The stage: the one browser component. It sends requests, and this answers each with frames to show."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from time import perf_counter, sleep
from typing import Any, Literal

import streamlit as st
from pydantic import BaseModel, Field, ValidationError

from nnlab.figures import pages
from nnlab.figures.model import Figure, Look, Slider
from nnlab.figures.wire import Packet, viewer_script, web_source
from nnlab.scene import Scene
from nnlab.ui import events
from nnlab.ui.visit import Visit, current

Draw = Callable[[Scene, Look], Figure]
SECONDS = {"live": 0.022, "answer": 0.09, "ahead": 0.08}
MOST_REFINEMENTS_AHEAD = 4  # If a picture needs more rounds than this, its other stops are drawn only on demand.


class Room(BaseModel):
    width: int = Field(1006, ge=100, le=8000)
    height: int = Field(570, ge=100, le=8000)
    density: float = Field(1, ge=0.25, le=4)
    mode: Literal["light", "dark"] = "light"


class Request(BaseModel):
    id: str
    visit: str
    room: Room
    event: dict[str, Any] | None = None
    live: bool = False
    key: str = ""
    want: list[int] = Field([], max_length=50)
    waits: bool = True  # Whether the visitor is looking at the first stop wanted.


@dataclass
class Showing:
    """What one stage's browser has: the frames of ``key``, which names a picture apart from its slider's value."""

    room: Room
    answers: str = ""
    key: str = ""
    slider: Slider | None = None
    has_bar: bool = True
    refinements: int = 0


class Traffic:
    """Frames that nobody looks at yet are drawn by one thread at most, and only while nobody waits."""

    def __init__(self) -> None:
        self.waiting, self._counting, self.ahead = 0, threading.Lock(), threading.Lock()

    @contextmanager
    def someone_waits(self) -> Iterator[None]:
        with self._counting:
            self.waiting += 1
        try:
            yield
        finally:
            with self._counting:
                self.waiting -= 1

    def give_way(self) -> None:
        """For long work: pause a moment if somebody is waiting for a picture."""
        if self.waiting:
            sleep(0.05)


traffic = Traffic()


@cache
def _sources() -> dict[str, str]:
    own = [(Path(__file__).parent / "web" / name).read_text(encoding="utf-8") for name in ("gestures.js", "stage.js")]
    return {"js": "\n".join([viewer_script(), *own]), "css": web_source("viewer.css")}


def _key(scene: Scene, slider: Slider | None, room: Room, version: object) -> str:
    still = scene.updated({slider.path: slider.stops[0]}) if slider else scene
    return str(hash((still, room.width, room.height, room.density, version)))


def _take_request(name: str, visit: Visit, showing: Showing) -> Request | None:
    try:
        request = Request.model_validate(st.session_state.get(name, {}).get("request"))
    except ValidationError:
        return None
    if request.visit != visit.name or request.id == showing.answers:
        return None
    showing.answers, showing.room, visit.mode = request.id, request.room, request.room.mode
    return request


def _act(visit: Visit, request: Request) -> Scene:
    """Carries out the request's event, and returns the scene to show. A live event only previews."""
    event = request.event or {}
    if event.get("type") == "undo":
        visit.step(visit.past, visit.future)
    elif event.get("type") == "redo":
        visit.step(visit.future, visit.past)
    elif request.live:
        return events.applied(visit.scene, event)
    elif event:
        visit.go(events.applied(visit.scene, event))
    return visit.scene


def _wanted_frames(draw: Draw, scene: Scene, look: Look, request: Request, showing: Showing, packet: Packet) -> None:
    slider, deadline = showing.slider, perf_counter() + SECONDS["ahead"]

    def add(stop: int) -> None:
        at_stop = (
            scene.updated({slider.path: slider.stops[stop]}) if slider and 0 <= stop < len(slider.stops) else scene
        )
        packet.add(stop, draw(at_stop, look))

    if request.waits:
        with traffic.someone_waits():
            add(request.want[0])
        showing.refinements += 1 if packet.frames[request.want[0]]["progress"] < 1 else 0
        deadline -= SECONDS["ahead"] / 2
    if traffic.ahead.acquire(blocking=False):
        try:
            for stop in request.want[request.waits :]:
                if traffic.waiting or perf_counter() > deadline:
                    break
                add(stop)
        finally:
            traffic.ahead.release()


@st.fragment
def stage(
    draw: Draw = pages.draw, *, name: str = "stage", version: object = None, fills: bool = True, zoom: float = 1
) -> None:
    """Shows ``draw(scene, look)``, by default the page's picture. ``version`` stands for whatever else it depends on."""
    visit, message, packet = current(), "", Packet()
    showing: Showing = st.session_state.setdefault(f"{name} showing", Showing(Room()))
    request, scene, before = _take_request(name, visit, showing), visit.scene, visit.scene
    try:
        scene = _act(visit, request) if request else scene
    except (ValueError, IndexError, TypeError) as error:
        message = str(error) if isinstance(error, ValueError) else "That did not work; please try again."
    if (visit.scene.data, visit.scene.view) != (before.data, before.view):
        st.rerun()  # The controls show these too.
    room, is_live = showing.room, scene is not visit.scene
    look = Look(
        room.width,
        room.height,
        room.density,
        SECONDS["live" if is_live else "answer"],
        visit.scene if is_live else None,
    )
    is_current = _key(scene, showing.slider, room, version) == showing.key
    if request and request.want and is_current and request.key == showing.key:
        _wanted_frames(draw, scene, look, request, showing, packet)
    else:
        with traffic.someone_waits():
            figure = draw(scene, look)
            packet.add(figure.slider.stop_of(scene.get(figure.slider.path)) if figure.slider else 0, figure)
        showing.slider, showing.has_bar = figure.slider, bool(figure.legend or figure.tools)
        showing.key, showing.refinements = _key(scene, figure.slider, room, version), showing.refinements * is_current
    value = scene.get(showing.slider.path) if showing.slider else None
    data = packet.pack(
        visit=visit.name,
        answers=showing.answers,
        key=showing.key,
        room=room.model_dump(),
        slider=showing.slider,
        value=value,
        stop=showing.slider.stop_of(value) if showing.slider and value is not None else 0,
        isQuick=showing.refinements <= MOST_REFINEMENTS_AHEAD,
        isBusy=not packet.frames,
        canUndo=bool(visit.past),
        canRedo=bool(visit.future),
        hasBar=showing.has_bar,
        message=message,
        fills=fills,
        zoom=zoom,
    )
    component = st.components.v2.component("nnlab_stage", isolate_styles=False, **_sources())
    component(key=name, data=data, on_request_change=lambda: None)
    if draw is pages.draw and not is_live:
        visit.look, visit.has_slider = replace(look, seconds=Look.seconds), showing.slider is not None
        if not visit.write_address() and not scene.data.table:
            st.caption("There are too many hand-made points for a link. Keep them in a scene file, under “Share”.")
