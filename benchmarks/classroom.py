"""Thirty visitors on one server on loopback, while another runs a long experiment.

They send what the stage sends, since thirty browsers would themselves fill the cores. Each has
its own data, changes the rule, drags a point for a second or two, and looks for 2 to 6 s while frames load ahead.
"""

import asyncio
import json
import random
import struct
import time
import uuid
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from http.client import HTTPConnection
from typing import Any

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from benchmarks.timing import header, ms, row
from nnlab.cli import warmup
from nnlab.rules.catalogue import RULES
from nnlab.scene import storage
from nnlab.scene.fitting import SceneModels
from tests.browser.driver import Server
from tests.samples import THREE_BLOBS

VISITORS, SECONDS = 30, 240
VIEWPORT = {"map_sizes": {"map": (560, 500)}, "density": 1, "mode": "light"}  # As at 1366 × 768.


def _header(packet: bytes) -> dict[str, Any]:
    content = zlib.decompress(packet)
    return json.loads(content[8 : 8 + struct.unpack_from("<Q", content)[0]])


class Visitor:
    def __init__(self, socket: Any, query: str, page: str = "") -> None:
        self.socket, self.query, self.page = socket, query, page
        self.widgets: dict[str, str] = {}
        self.packet: dict[str, Any] = {}
        self.fragment, self.errors = "", 0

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
                self.packet = _header(element.bidi_component.bytes)
                self.widgets["stage"], self.fragment = element.bidi_component.id, reply.delta.fragment_id
        return time.perf_counter() - start

    async def ask(self, **request: Any) -> float:
        request |= {"id": uuid.uuid4().hex, "token": self.packet["token"], "viewport": VIEWPORT}
        if "event" in request and not request["live"]:
            return await self.rerun("stage", self.fragment, json_value=json.dumps({"request": request}))
        start = time.perf_counter()
        self.packet = _header(await asyncio.to_thread(self._post, json.dumps(request)))
        return time.perf_counter() - start

    def _post(self, body: str) -> bytes:
        with closing(HTTPConnection("127.0.0.1", self.socket.remote_address[1], timeout=60)) as connection:
            connection.request("POST", "/stage-frames", body)
            return connection.getresponse().read()

    async def look(self, seconds: float) -> None:
        end, slider, current = time.perf_counter() + seconds, self.packet["slider"], self.packet["stop"]
        stops = sorted(range(len(slider["stops"])) if slider else [current], key=lambda stop: abs(stop - current))
        missing, was_working = list(stops), False
        while (left := end - time.perf_counter()) > 0:
            if was_working and not self.packet["isWorking"]:  # The errors have come, so every frame is fetched anew.
                missing = list(stops)
            was_working = self.packet["isWorking"]
            missing = [stop for stop in missing if self.packet["frames"].get(str(stop), {}).get("progress") != 1]
            if was_working and not missing:
                await asyncio.sleep(min(left, 0.2))
                await self.ask(polls=True, waits=False, key=self.packet["key"])
                continue
            if self.packet["isBusy"] or not missing:
                await asyncio.sleep(min(left, random.uniform(0.4, 1.2)))
            if missing:
                await self.ask(want=missing[:40], waits=missing[0] == current, key=self.packet["key"])


async def _student(address: str, number: int, end: float, waits: dict[str, list[float]]) -> tuple[int, int]:
    scene, mixed = THREE_BLOBS.updated({"data.seed": 1000 + number, "data.n_per_class": 143}), 0
    point = int(SceneModels(scene).scene_data.train[0])
    await asyncio.sleep(random.uniform(0, 10))
    async with connect(address, max_size=None, proxy=None) as socket:
        visitor = Visitor(socket, f"scene={storage.to_link(scene)}")
        await visitor.rerun()
        while time.perf_counter() < end:
            entry = random.choice(list(RULES.values()))
            waits["Changing the rule"].append(await visitor.rerun("Rule", string_value=f"{entry.short}: {entry.title}"))
            await visitor.look(random.uniform(2, 6))
            release = time.perf_counter() + random.uniform(1, 2)
            while True:
                is_held, event = (
                    time.perf_counter() < release,
                    {"type": "move", "row": point, "x": random.uniform(-3, 3), "y": 1},
                )
                waits["Dragging a point"].append(await visitor.ask(event=event, live=is_held))
                caption = next(iter(visitor.packet["frames"].values()))["caption"]
                mixed += not (caption.startswith(entry.short) and caption.endswith(f"seed {1000 + number}."))
                if not is_held:
                    break
            await visitor.look(random.uniform(2, 6))
    return visitor.errors, mixed


async def _researcher(address: str) -> None:
    async with connect(address, max_size=None, proxy=None) as socket:
        scene = THREE_BLOBS.updated({"data.n_per_class": 20_000, "data.noise_features": 20})
        visitor = Visitor(socket, f"scene={storage.to_link(scene)}", "experiments")
        await visitor.rerun()
        with suppress(TimeoutError):
            async with asyncio.timeout(SECONDS):
                while True:
                    await visitor.rerun("Run", trigger_value=True)


async def _class(server: Server) -> list[str]:
    address, end = f"ws://127.0.0.1:{server.port}/_stcore/stream", time.perf_counter() + SECONDS
    waits: dict[str, list[float]] = {"Changing the rule": [], "Dragging a point": []}

    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(VISITORS))

    async def memory() -> list[str]:
        sizes = []
        for _ in range(6):
            await asyncio.sleep(SECONDS / 6)
            sizes.append(f"{psutil.Process(server.process.pid).memory_info().rss / 2**20:.0f}")
        return sizes

    students = asyncio.gather(*(_student(address, number, end, waits) for number in range(VISITORS)))
    outcomes, sizes, _ = await asyncio.gather(students, memory(), _researcher(address))
    errors, mixed = np.sum(outcomes, axis=0)
    return [
        header("Update", "Count", "Median", "95th percentile", "Within a second"),
        *(
            row(name, len(own), *map(ms, np.quantile(own, [0.5, 0.95])), f"{np.mean(np.array(own) < 1):.1%}")
            for name, own in waits.items()
        ),
        f"\nErrors: {errors}. Pictures of another visitor's data or rule: {mixed}. Memory every "
        f"{SECONDS // 6} s: {', '.join(sizes)} MB.",
    ]


def run() -> Iterator[str]:
    warmup.finish()
    random.seed(0)
    with Server() as server:
        yield from asyncio.run(asyncio.wait_for(_class(server), SECONDS + 90))
