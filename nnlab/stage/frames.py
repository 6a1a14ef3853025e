"""The stage's requests, and the packet of frames that answers each. Nothing here changes a scene."""

import itertools
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from time import perf_counter
from typing import Annotated, Any, Literal
from weakref import WeakValueDictionary

from pydantic import BaseModel, Field, ValidationError

from nnlab.limits import too_long
from nnlab.render.parts import Picture, Slider, problem_picture
from nnlab.render.serialization import QUICK, SMALL, Packet
from nnlab.scene.model import Scene
from nnlab.scene.tasks import Task
from nnlab.stage import scheduling
from nnlab.stage.background import Background
from nnlab.stage.failures import DRAW_IT_YOURSELF, message_for
from nnlab.stage.workbench import Workbench
from nnlab.stopping import Stopped, TooLong
from nnlab.views.catalogue import draw, view_named
from nnlab.views.common.context import RenderOptions
from nnlab.views.common.events import TOOL_HINTS, Event
from nnlab.views.selection import part_names

Draw = Callable[[Scene, RenderOptions], Picture]
Side = Annotated[int, Field(ge=2, le=8000)]

# How long a map may take before it comes coarse first, and how long frames ahead are drawn for in one answer.
PREVIEW_SECONDS = 0.025
ANSWER_SECONDS = 0.09
AHEAD_SECONDS = 0.08
AHEAD_SECONDS_WHILE_WAITING = 0.024
MAX_REFINEMENTS_AHEAD = 4  # If a picture needs more rounds than this, its other stops are drawn only on demand.
# The milliseconds by which a browser puts off asking for slow numbers, so that asking does not fill a busy server.
PAUSE_FOR_EACH_WAITING = 100
LONGEST_PAUSE = 2000
EXPORT_SIDES = (300, 2400)

_serials = itertools.count()


class Viewport(BaseModel):
    """What the browser's layout has room for."""

    map_sizes: dict[str, tuple[Side, Side]] = Field(default={}, max_length=20)
    density: float = Field(default=1, ge=0.25, le=4)
    mode: Literal["light", "dark"] = "light"


class Request(BaseModel):
    """An ``event`` to carry out or, if ``live``, to preview; or the stops that the browser lacks of picture ``key``."""

    id: str
    token: str
    viewport: Viewport
    size: tuple[int, int] | None = None  # Of the whole stage.
    event: Event | None = None
    live: bool = False
    key: str = ""
    want: list[int] = Field(default=[], max_length=50)
    waits: bool = True  # Whether the visitor is looking at the first stop wanted.
    known: list[str] = Field(default=[], max_length=400)  # Layers and arrays that the browser has, by name.
    polls: bool = False  # It asks only whether the slow numbers are ready.


@dataclass
class StageState:
    """One stage of one visitor. ``token`` is its secret."""

    bench: Workbench
    draw: Draw = draw
    is_exported: bool = True  # Whether exports are of its picture.
    version: object = None  # Whatever else ``draw`` depends on.
    page_settings: dict[str, Any] = field(default_factory=dict)  # Passed on to the browser.
    viewport: Viewport = field(default_factory=Viewport)
    token: str = field(default_factory=lambda: secrets.token_hex(16))
    is_on_screen: Callable[[], bool] = lambda: True  # Any thread may ask.

    # A request that came through Streamlit, from its callback until it is answered.
    last_event: str = ""
    unanswered: Request | None = None
    refusal: str = ""

    # The picture on screen. ``key`` names all of it but the slider's value.
    identity: object = None
    key: str = ""
    slider: Slider | None = None
    refinements: int = 0
    coarse_stop: int | None = None  # If the picture that the visitor looks at is not yet exact.
    too_long: tuple[Scene, Picture] | None = None  # The last refusal, which took seconds to find out.

    def __post_init__(self) -> None:
        self.background = Background(lambda: self.is_on_screen())
        _stages[self.token] = self

    def identity_of(self, scene: Scene) -> object:
        if self.slider:
            scene = scene.updated({self.slider.path: self.slider.stops[0]})
        return scene, self.viewport, self.version, self.bench.tool

    def name_picture(self, scene: Scene) -> None:
        """Each new picture gets a new key, so that the browser never takes one picture's frames for another's."""
        identity = self.identity_of(scene)
        if identity != self.identity:
            self.identity = identity
            self.key = secrets.token_hex(8)
            self.refinements = 0

    def picture(self, scene: Scene, options: RenderOptions) -> Picture:
        if self.too_long and self.too_long[0] == scene:
            return self.too_long[1]
        try:
            return self.draw(scene, options)
        except TooLong as work:
            slider = view_named(scene.page).slider(scene)
            message = too_long(work.seconds, DRAW_IT_YOURSELF.format("picture.png"))
            self.too_long = scene, replace(problem_picture(message), slider=slider and slider._replace(ahead=False))
            return self.too_long[1]
        except Exception as error:  # The browser waits for an answer, so a failure must be one too.
            return replace(problem_picture(message_for(error)), slider=self.slider)

    def stop_of(self, scene: Scene) -> int:
        return self.slider.stop_of(scene.get(self.slider.path)) if self.slider else 0


_stages: WeakValueDictionary[str, StageState] = WeakValueDictionary()


def _add_wanted_frames(
    packet: Packet, stage: StageState, scene: Scene, options: RenderOptions, request: Request
) -> None:
    slider = stage.slider

    def add(stop: int) -> Picture:
        at_stop = scene
        if slider and 0 <= stop < len(slider.stops):
            at_stop = scene.updated({slider.path: slider.stops[stop]})
        picture = stage.picture(at_stop, options)
        packet.add(stop, picture)
        return picture

    first, *ahead = request.want

    def add_first_and_more() -> None:
        """The rest of the turn goes to the next stops, which saves their round trips."""
        deadline = perf_counter() + AHEAD_SECONDS_WHILE_WAITING
        stage.coarse_stop = first if add(first).progress < 1 else None
        stage.refinements += stage.coarse_stop is not None
        for stop in ahead:
            if perf_counter() > deadline:
                break
            add(stop)

    if not request.waits:
        with scheduling.if_idle() as is_idle:
            deadline = perf_counter() + AHEAD_SECONDS
            for stop in request.want:
                if not is_idle or scheduling.someone_waits() or perf_counter() > deadline:
                    break
                add(stop)
    elif first == stage.coarse_stop:
        with scheduling.refining() as has_turn:
            if has_turn:
                add_first_and_more()
    else:
        with scheduling.for_a_slider():
            add_first_and_more()


def _add_present_frame(packet: Packet, stage: StageState, scene: Scene, options: RenderOptions) -> None:
    is_preview = options.settled is not None
    options = replace(options, seconds=options.seconds * scheduling.share_of_time())
    with scheduling.in_front(is_preview):
        picture = stage.picture(scene, options)
        stage.slider = picture.slider
        stage.coarse_stop = stage.stop_of(scene) if picture.progress < 1 else None
        packet.add(stage.stop_of(scene), picture)
    if stage.is_exported and not is_preview:
        stage.bench.on_screen.has_slider = picture.slider is not None
        stage.bench.on_screen.obstacle = picture.obstacle
        stage.bench.on_screen.parts = part_names(picture)


def _note_screen(stage: StageState, request: Request) -> None:
    stage.viewport = request.viewport
    on_screen = stage.bench.on_screen
    on_screen.mode = request.viewport.mode
    if request.size and stage.is_exported:
        least, most = EXPORT_SIDES
        width, height = (min(max(side, least), most) for side in request.size)
        on_screen.size = (width, height)


def answer(stage: StageState, request: Request | None, message: str = "") -> bytes:
    start = perf_counter()
    serial = next(_serials)  # Before the scene is read, so that a later scene has a later number.
    bench = stage.bench
    settled = bench.scene
    scene = settled
    if request:
        _note_screen(stage, request)
    if request and request.live and request.event:
        try:
            scene = bench.preview(request.event)
        except Exception as error:
            message = message_for(error)

    viewport = stage.viewport
    postponed: list[Task] = []
    options = RenderOptions(
        map_sizes=viewport.map_sizes,
        density=viewport.density,
        seconds=ANSWER_SECONDS,
        tool=bench.tool,
        postponed=postponed,
    )
    if scene is not settled:
        options = replace(options, seconds=PREVIEW_SECONDS, settled=settled)
    packet = Packet(viewport.mode, known=request.known if request else ())
    is_same_picture = request is not None and request.key == stage.key and stage.identity == stage.identity_of(scene)
    is_too_early = request is not None and request.polls and is_same_picture and stage.background.add(())
    if request and request.want and is_same_picture:
        _add_wanted_frames(packet, stage, scene, options, request)
    elif not is_too_early:
        stage.background.drop_tasks()
        _add_present_frame(packet, stage, scene, options)
        stage.name_picture(scene)
    is_working = stage.background.add(postponed if scene is settled else ())  # A preview is over too soon.
    if is_same_picture:
        stage.background.go_on()

    return packet.pack(
        level=SMALL if request and request.want and not request.waits else QUICK,
        token=stage.token,
        serial=serial,
        milliseconds=round(1000 * (perf_counter() - start)),
        lastEvent=stage.last_event,
        key=stage.key,
        viewport=viewport.model_dump(),
        slider=stage.slider,
        value=scene.get(stage.slider.path) if stage.slider else None,
        stop=stage.stop_of(scene),
        isQuick=stage.refinements <= MAX_REFINEMENTS_AHEAD,
        isBusy=not packet.frames and not is_too_early,
        isWorking=is_working,
        pause=min(PAUSE_FOR_EACH_WAITING * scheduling.crowd(), LONGEST_PAUSE),
        enabled={
            "undo": bench.history.can_undo,
            "redo": bool(bench.history.future),
            "reset": bool(settled.edits.points),
        },
        tool=bench.tool,
        toolHints=TOOL_HINTS,
        message=message,
        **stage.page_settings,
    )


def _answer_while_wanted(stage: StageState, request: Request) -> bytes:
    """Work on one scene ends when another takes its place. The answer is then about that one."""
    scene = stage.bench.scene

    def is_wanted() -> bool:
        return stage.is_on_screen() and stage.bench.scene is scene

    try:
        return scheduling.watch_while(is_wanted).run(answer, stage, request)
    except Stopped:
        return _answer_while_wanted(stage, request) if stage.is_on_screen() else b""


def answer_directly(body: bytes) -> bytes | None:
    """For the quick route. None if the request is from no stage that this server knows; empty if that has gone."""
    try:
        request = Request.model_validate_json(body)
    except ValidationError:
        return None
    stage = _stages.get(request.token)
    return _answer_while_wanted(stage, request) if stage else None
