"""A visitor who sends what the stage sends, since a class of browsers would itself fill the cores."""

import asyncio
import json
import random
import struct
import time
import uuid
import zlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from http.client import HTTPConnection
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from nnlab.scene import storage
from nnlab.scene.model import Scene
from tests.browser.driver import Server

VIEWPORT = {"map_sizes": {"map": (560, 500)}, "density": 1, "mode": "light"}  # As at 1366 × 768.


def _header(packet: bytes) -> dict[str, Any]:
    content = zlib.decompress(packet)
    return json.loads(content[8 : 8 + struct.unpack_from("<Q", content)[0]])


def _in_loading_order(n_stops: int, present: int) -> list[int]:
    """As ``stage.js`` asks: the present stop and its neighbours, and then ever finer ones over the whole slider."""
    spread = [stop for stride in (32, 16, 8, 4, 2, 1) for stop in range(0, n_stops, stride)]
    order = dict.fromkeys([present, present + 1, present - 1, n_stops - 1, *spread])
    return [stop for stop in order if 0 <= stop < n_stops]


class Visitor:
    def __init__(self, socket: Any, query: str, page: str = "") -> None:
        self.socket, self.query, self.page = socket, query, page
        self.widgets: dict[str, str] = {}
        self.packet: dict[str, Any] = {}
        self.fragment, self.errors = "", 0
        self.share_loaded = 0.0  # Of the slider's stops.
        self._on_screen: dict[str, list[str]] = {}  # Each layer's name, and its large arrays'. None is sent again.

    async def rerun(self, widget: str = "", fragment: str = "", **value: Any) -> float:
        message, start = BackMsg(), time.perf_counter()
        state = message.rerun_script
        state.query_string, state.page_name, state.fragment_id = self.query, self.page, fragment
        if widget:
            state.widget_states.widgets.add(id=self.widgets[widget], **value)
        await self.socket.send(message.SerializeToString())
        while not (reply := ForwardMsg.FromString(await self.socket.recv())).HasField("script_finished"):
            element = reply.delta.new_element
            kind = element.WhichOneof("type")
            self.errors += kind == "exception"
            if kind in ("selectbox", "button", "multiselect"):
                self.widgets[getattr(element, kind).label] = getattr(element, kind).id
            elif kind == "bidi_component" and element.bidi_component.component_name == "nnlab_app_stage":
                self._take(element.bidi_component.bytes)
                self.widgets["stage"], self.fragment = element.bidi_component.id, reply.delta.fragment_id
        return time.perf_counter() - start

    async def ask(self, **request: Any) -> float:
        request |= {"id": uuid.uuid4().hex, "token": self.packet["token"], "viewport": VIEWPORT}
        if "event" in request and not request["live"]:
            return await self.rerun("stage", self.fragment, json_value=json.dumps({"request": request}))
        start = time.perf_counter()
        request["known"] = [name for layer, arrays in self._on_screen.items() for name in (layer, *arrays)]
        self._take(await asyncio.to_thread(self._post, json.dumps(request)))
        return time.perf_counter() - start

    def _take(self, packet: bytes) -> None:
        self.packet = _header(packet)
        if frame := self.packet["frames"].get(str(self.packet["stop"])):
            numbers = [number for part in frame["main"] + frame["aside"] for number in part.get("layers", [])]
            self._on_screen = dict(self._names_in(self.packet["layers"][number]) for number in numbers)

    def _names_in(self, layer: dict[str, Any]) -> tuple[str, list[str]]:
        if name := layer.get("known"):
            return name, self._on_screen.get(name, [])
        names = (own.get("name") or own.get("known") for own in layer.values() if isinstance(own, dict))
        return layer["id"], [name for name in names if name]

    def _post(self, body: str) -> bytes:
        with closing(HTTPConnection("127.0.0.1", self.socket.remote_address[1], timeout=120)) as connection:
            connection.request("POST", "/stage-frames", body)
            return connection.getresponse().read()

    @property
    def is_exact(self) -> bool:
        return self.packet["frames"].get(str(self.packet["stop"]), {}).get("progress") == 1

    async def finish_picture(self) -> None:
        while not self.is_exact:
            if self.packet["isBusy"]:
                await asyncio.sleep(random.uniform(0.4, 1.2))
            await self.ask(want=[self.packet["stop"]], key=self.packet["key"])

    async def load_stops(self, seconds: float, is_dragging: bool = False, until_errors: bool = True) -> None:
        """Until all have come or the time is up. A dragging hand waits for each."""
        end, slider, current = time.perf_counter() + seconds, self.packet["slider"], self.packet["stop"]
        stops = _in_loading_order(len(slider["stops"]), current) if slider else [current]
        missing, was_working = list(stops), False
        while (left := end - time.perf_counter()) > 0:
            if was_working and not self.packet["isWorking"]:  # The errors have come, so every frame is fetched anew.
                missing = list(stops)
            was_working = until_errors and self.packet["isWorking"]
            missing = [stop for stop in missing if self.packet["frames"].get(str(stop), {}).get("progress") != 1]
            self.share_loaded = 1 - len(missing) / len(stops)
            if not missing and not was_working:
                break
            pause = self.packet["pause"] / 1000
            if not missing:
                await asyncio.sleep(min(left, 0.2 + pause))
                await self.ask(polls=True, waits=False, key=self.packet["key"])
                continue
            if self.packet["isBusy"]:
                await asyncio.sleep(min(left, random.uniform(0.4, 1.2) + pause))
            await self.ask(want=missing[:40], waits=is_dragging or missing[0] == current, key=self.packet["key"])

    async def look(self, seconds: float) -> float:
        """Returns the seconds for which a request that was still under way held up the next gesture."""
        end = time.perf_counter() + seconds
        await self.load_stops(seconds)
        held_up = max(time.perf_counter() - end, 0)
        await asyncio.sleep(end - time.perf_counter())
        return held_up


@asynccontextmanager
async def visiting(server: Server, scene: Scene, page: str = "") -> AsyncIterator[Visitor]:
    """The visitor has the scene's first picture, and closes the tab at the end."""
    address = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    async with connect(address, max_size=None, proxy=None, ping_interval=None, open_timeout=60) as socket:
        page = page or ("" if scene.page == "explore" else scene.page)
        visitor = Visitor(socket, f"scene={storage.to_link(scene)}", page)
        await visitor.rerun()
        yield visitor
