"""What the app adds to Streamlit's server: a quick route for the stage, and an early start on the first picture."""

import gc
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
from starlette.responses import Response
from starlette.routing import Route
from streamlit import net_util

from nnlab import warmup

LARGEST_REQUEST = 1_000_000

# Streamlit asks a web service for this machine's public address, and has no setting against it.
net_util.get_external_ip = lambda: None  # type: ignore[assignment]


async def _stage(request: Request) -> Response:
    """Previews and frames come this way, because a rerun would have the browser rebuild the page for each."""
    length = request.headers.get("content-length", "")
    if not length.isdigit() or int(length) > LARGEST_REQUEST:
        return Response(status_code=413)
    body = await request.body()
    packet = await run_in_threadpool(lambda: import_module("nnlab.ui.answers").answer_directly(body))
    # Naming an encoding keeps the server from compressing the packet again.
    return Response(packet, 200 if packet else 404, {"content-encoding": "identity"}, "application/octet-stream")


def routes() -> list[Route]:
    return [Route(f"/{st.get_option('server.baseUrlPath')}/stage-frames".replace("//", "/"), _stage, methods=["POST"])]


def _send_at_once() -> None:
    """Streamlit opens its socket so that asyncio leaves Nagle's algorithm on, which holds each reply back 40 ms."""
    for own in psutil.Process().net_connections("tcp"):
        if own.status == psutil.CONN_LISTEN and own.fd >= 0:
            with socket.fromfd(own.fd, own.family, own.type) as listener:
                listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def _get_ready() -> None:
    figures = import_module("nnlab.figures.pages")
    if warmup.progress() == 1:
        figures.draw(import_module("nnlab.scene").OPENING, import_module("nnlab.figures.model").Look(700, 300))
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
