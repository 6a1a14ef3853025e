"""What the app adds to Streamlit's server: routes for the stage and for kept work, and an early first picture."""

import gc
import re
import socket
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module

import psutil
import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from streamlit import net_util

from nnlab.cli import warmup

LARGEST_REQUEST = 1_000_000

# Streamlit asks a web service for this machine's public address, and has no setting against it.
net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def _is_at_most(n_bytes: int, request: Request) -> bool:
    length = request.headers.get("content-length", "")
    return length.isdigit() and int(length) <= n_bytes


def _bytes_response(content: bytes | None) -> Response:
    # Naming an encoding keeps the server from compressing what is already compressed.
    headers = {"content-encoding": "identity", "cache-control": "no-store"}
    return Response(content, 200 if content else 404, headers, "application/octet-stream")


async def _stage(request: Request) -> Response:
    """Previews and frames come this way, because a rerun would have the browser rebuild the page for each."""
    if not _is_at_most(LARGEST_REQUEST, request):
        return Response(status_code=413)
    body = await request.body()
    packet = await run_in_threadpool(lambda: import_module("nnlab.app.frames").answer_directly(body))
    return _bytes_response(packet)


async def _kept_work(request: Request) -> Response:
    """The browser gets the list of a visitor's pieces of work or one of them, or puts one back."""
    keeper = import_module("nnlab.app.keeper").keepers.get(request.headers.get("x-nnlab-token", ""))
    key = request.headers.get("x-nnlab-key", "")
    name = request.query_params.get("piece", "")
    if keeper is None or not re.fullmatch("[0-9a-f]{64}", key):
        return Response(status_code=404)
    if request.method == "PUT":
        if not _is_at_most(keeper.room_left(), request):
            return Response(status_code=413)
        await run_in_threadpool(keeper.take, name, bytes.fromhex(key), await request.body())
        return Response(status_code=204)
    if not name:
        return JSONResponse(await run_in_threadpool(keeper.offer))
    return _bytes_response(await run_in_threadpool(keeper.give, name, bytes.fromhex(key)))


def routes() -> list[Route]:
    base = f"/{st.get_option('server.baseUrlPath')}".rstrip("/")
    return [
        Route(f"{base}/stage-frames", _stage, methods=["POST"]),
        Route(f"{base}/kept-work", _kept_work, methods=["GET", "PUT"]),
    ]


def _send_at_once() -> None:
    """Streamlit opens its socket so that asyncio leaves Nagle's algorithm on, which holds each reply back 40 ms."""
    for own in psutil.Process().net_connections("tcp"):
        if own.status == psutil.CONN_LISTEN and own.fd >= 0:
            with socket.fromfd(own.fd, own.family, own.type) as listener:
                listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def _get_ready() -> None:
    figures = import_module("nnlab.figures.pages")
    if warmup.progress() == 1:
        figures.draw(import_module("nnlab.scene.model").OPENING, import_module("nnlab.figures.model").Look(700, 300))
    gc.freeze()  # Or a collection walks through every imported module, in the middle of a drag.


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    warmup.progress()
    _send_at_once()
    sys.setswitchinterval(0.001)  # A map takes the GIL back many times; a busy neighbour must not hold it for long.
    threading.Thread(target=_get_ready, daemon=True).start()
    if not st.get_option("server.headless"):
        host = st.get_option("server.address").replace("0.0.0.0", "127.0.0.1")
        threading.Timer(0.3, webbrowser.open, [f"http://{host}:{st.get_option('server.port')}"]).start()
    yield
