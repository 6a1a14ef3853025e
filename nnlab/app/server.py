"""What the app adds to Streamlit's server: routes of its own, and an early start on the first picture."""

import asyncio
import gc
import re
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from importlib import import_module

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from nnlab.app import hosts, streamlit_workarounds
from nnlab.cli import warmup

LARGEST_REQUEST = 1_000_000
TIDY_SECONDS = 60  # Giving memory back holds up every visitor for a moment, so it is rare.
OBJECTS_BETWEEN_COLLECTIONS = 20_000  # At Python's 2,000, a busy server spends a twentieth of its time on them.

KEPT_FOR_EVER = {"cache-control": "max-age=31536000, immutable"}

_threads = ThreadPoolExecutor(400)  # Most only wait for their turn, and a click must not queue behind those.

streamlit_workarounds.never_look_up_external_address()


def _is_at_most(n_bytes: int, request: Request) -> bool:
    length = request.headers.get("content-length", "")
    return length.isdigit() and int(length) <= n_bytes


def _bytes_response(content: bytes | None) -> Response:
    # Naming an encoding keeps the server from compressing what is already compressed.
    headers = {"content-encoding": "identity", "cache-control": "no-store"}
    return Response(content, 404 if content is None else 200, headers, "application/octet-stream")


async def _stage(request: Request) -> Response:
    """Previews and frames come this way, because a rerun would have the browser rebuild the page for each."""
    if not _is_at_most(LARGEST_REQUEST, request):
        return Response(status_code=413)
    body = await request.body()
    answer = _threads.submit(lambda: import_module("nnlab.stage.frames").answer_directly(body))
    return _bytes_response(await asyncio.wrap_future(answer))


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


def _own_script(request: Request) -> Response:
    return Response(import_module("nnlab.app.web_files").script(), headers=KEPT_FOR_EVER, media_type="text/javascript")


def _plotly_script(request: Request) -> Response:
    path = import_module("nnlab.render.web").plotly_script()
    return FileResponse(path, headers={"cache-control": "max-age=86400"}, media_type="text/javascript")


def _home_page(request: Request) -> Response:
    """Streamlit serves its first page at the root alone, though every other page answers to its name."""
    query = request.url.query
    return RedirectResponse(f"./?{query}" if query else "./")


def routes() -> list[Route]:
    """Each imports what it needs on first use, so that the server starts listening at once."""
    base = f"/{st.get_option('server.baseUrlPath')}".rstrip("/")
    return [
        Route(f"{base}/stage-frames", _stage, methods=["POST"]),
        Route(f"{base}/kept-work", _kept_work, methods=["GET", "PUT"]),
        Route(f"{base}/nnlab.js", _own_script),
        Route(f"{base}/plotly.min.js", _plotly_script),
        Route(f"{base}/explore", _home_page),
    ]


def middleware() -> list[Middleware]:
    return [Middleware(hosts.WrongHostPage)]


def _get_ready() -> None:
    """While the browser opens, load the code and draw the first picture once."""
    from nnlab.scene.model import OPENING
    from nnlab.views.catalogue import draw
    from nnlab.views.common.context import RenderOptions

    if warmup.progress() == 1:
        draw(OPENING, RenderOptions(tool="query"))
    gc.freeze()  # Or a collection walks through every imported module, in the middle of a drag.


async def _keep_tidy() -> None:
    """On the server's event loop, which alone may touch its sessions."""
    while True:
        await asyncio.sleep(TIDY_SECONDS)
        streamlit_workarounds.forget_expired_sessions()
        streamlit_workarounds.drop_old_downloads()
        await run_in_threadpool(lambda: import_module("nnlab.app.memory").give_back())


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    warmup.progress()
    hosts.allow_named_hosts()
    streamlit_workarounds.send_replies_at_once()
    streamlit_workarounds.send_messages_together()
    streamlit_workarounds.log_no_traceback_without_a_file()
    streamlit_workarounds.keep_downloads_until_told()
    streamlit_workarounds.keep_replies_through_a_rerun()
    asyncio.get_running_loop().set_default_executor(_threads)  # Streamlit makes downloads there.
    sys.setswitchinterval(0.001)  # A map takes the GIL back many times; a busy neighbour must not hold it for long.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    threading.Thread(target=_get_ready, daemon=True).start()
    tidying = asyncio.create_task(_keep_tidy())
    if not st.get_option("server.headless"):
        host = st.get_option("server.address").replace("0.0.0.0", "127.0.0.1")
        threading.Timer(0.3, webbrowser.open, [f"http://{host}:{st.get_option('server.port')}"]).start()
    yield
    tidying.cancel()
