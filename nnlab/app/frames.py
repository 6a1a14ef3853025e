"""The stage's requests, and the packet of frames that answers each. Nothing here changes a scene."""

import itertools
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any, Literal
from weakref import WeakValueDictionary

from pydantic import BaseModel, Field, ValidationError

from nnlab.app import events, scheduling
from nnlab.app.failures import message_for
from nnlab.app.visit import Visit
from nnlab.figures import pages
from nnlab.figures.hints import TOOL_HINTS
from nnlab.figures.model import Figure, Look, Note, Slider, Text
from nnlab.figures.wire import Packet
from nnlab.scene.model import Scene

Draw = Callable[[Scene, Look], Figure]
SECONDS = {"live": 0.025, "answer": 0.09, "ahead": 0.08}
MAX_REFINEMENTS_AHEAD = 4  # If a picture needs more rounds than this, its other stops are drawn only on demand.
_serials = itertools.count()


class Viewport(BaseModel):
    width: int = Field(default=1031, ge=100, le=8000)
    height: int = Field(default=554, ge=100, le=8000)
    density: float = Field(default=1, ge=0.25, le=4)
    mode: Literal["light", "dark"] = "light"


class Request(BaseModel):
    """An ``event`` to carry out or, if ``live``, to preview; or the stops that the browser lacks of the picture
    ``key``.
    """

    id: str
    token: str
    room: Viewport
    event: dict[str, Any] | None = None
    live: bool = False
    key: str = ""
    want: list[int] = Field(default=[], max_length=50)
    waits: bool = True  # Whether the visitor is looking at the first stop wanted.


@dataclass
class StageState:
    """One stage of one visitor. ``key`` names its picture apart from the slider's value; ``token`` is its secret."""

    visit: Visit
    draw: Draw = pages.draw
    version: object = None
    layout: dict[str, Any] = field(default_factory=dict)
    room: Viewport = field(default_factory=Viewport)
    token: str = field(default_factory=lambda: secrets.token_hex(16))
    last_event: str = ""
    unanswered: Request | None = None
    refusal: str = ""
    picture: object = None
    key: str = ""
    slider: Slider | None = None
    has_bar: bool = True
    refinements: int = 0

    def __post_init__(self) -> None:
        _showings[self.token] = self

    def picture_of(self, scene: Scene) -> object:
        """Everything that the picture depends on, but for the slider's value."""
        still = scene.updated({self.slider.path: self.slider.stops[0]}) if self.slider else scene
        return still, self.room.width, self.room.height, self.room.density, self.version, self.visit.tool

    def name_picture(self, scene: Scene) -> None:
        """Each new picture gets a new key, so that the browser never takes one picture's frames for another's."""
        picture = self.picture_of(scene)
        if picture != self.picture:
            self.picture = picture
            self.key = secrets.token_hex(8)
            self.refinements = 0

    def figure(self, scene: Scene, look: Look) -> Figure:
        try:
            return self.draw(scene, look)
        except Exception as error:  # The browser waits for an answer, so a failure must be one too.
            figure = Figure(look.width, look.height, obstacle=message_for(error), slider=self.slider)
            figure.notes.append(Note(figure.box.inset(20, 20, 20), [Text(figure.obstacle, "hint")]))
            return figure


_showings: WeakValueDictionary[str, StageState] = WeakValueDictionary()


def _wanted_frames(showing: StageState, scene: Scene, look: Look, request: Request, packet: Packet) -> None:
    slider, deadline = showing.slider, perf_counter() + SECONDS["ahead"]

    def add(stop: int) -> None:
        at_stop = (
            scene.updated({slider.path: slider.stops[stop]}) if slider and 0 <= stop < len(slider.stops) else scene
        )
        packet.add(stop, showing.figure(at_stop, look))

    if request.waits:
        with scheduling.in_front():
            add(request.want[0])
        showing.refinements += packet.frames[request.want[0]]["progress"] < 1
        deadline -= 0.7 * SECONDS["ahead"]
    with scheduling.if_idle() as may:
        for stop in request.want[request.waits :] if may else ():
            if scheduling.someone_waits() or perf_counter() > deadline:
                break
            add(stop)


def answer(showing: StageState, request: Request | None, message: str = "") -> bytes:
    visit, packet, serial = showing.visit, Packet(), next(_serials)
    scene = settled = visit.scene
    if request:
        showing.room, visit.mode = request.room, request.room.mode
    if request and request.live and request.event:
        try:
            scene = events.applied(settled, request.event)
        except Exception as error:
            message = message_for(error)
    room, is_live = showing.room, scene is not settled
    seconds = SECONDS["live" if is_live else "answer"]
    look = Look(room.width, room.height, room.density, seconds, settled if is_live else None, tool=visit.tool)
    if request and request.want and request.key == showing.key and showing.picture == showing.picture_of(scene):
        _wanted_frames(showing, scene, look, request, packet)
    else:
        with scheduling.in_front(is_live):
            figure = showing.figure(scene, look)
            packet.add(figure.slider.stop_of(scene.get(figure.slider.path)) if figure.slider else 0, figure)
        showing.slider, showing.has_bar = figure.slider, bool(figure.legend or figure.tools)
        if showing.draw is pages.draw and not is_live:
            visit.look = Look(room.width, room.height)
            visit.has_slider = figure.slider is not None
            visit.obstacle = figure.obstacle
    showing.name_picture(scene)
    slider = showing.slider
    return packet.pack(
        token=showing.token,
        serial=serial,
        lastEvent=showing.last_event,
        key=showing.key,
        room=room.model_dump(),
        slider=slider,
        value=scene.get(slider.path) if slider else None,
        stop=slider.stop_of(scene.get(slider.path)) if slider else 0,
        isQuick=showing.refinements <= MAX_REFINEMENTS_AHEAD,
        isBusy=not packet.frames,
        canUndo=visit.history.can_undo,
        canRedo=bool(visit.history.future),
        canReset=bool(settled.edits.points),
        tool=visit.tool,
        toolHints=TOOL_HINTS,
        hasBar=showing.has_bar,
        message=message,
        **showing.layout,
    )


def answer_directly(body: bytes) -> bytes | None:
    try:
        request = Request.model_validate_json(body)
    except ValidationError:
        return None
    showing = _showings.get(request.token)
    return answer(showing, request) if showing else None
