"""All that reaches into Streamlit's server. ``tests/test_streamlit_workarounds.py`` fails when that changes.

What depends on Streamlit's page is in ``web/streamlit.js`` and in the style sheets beside it.
"""

import asyncio
import itertools
import logging
import socket
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import psutil
from streamlit import config, net_util, runtime
from streamlit.runtime import backend_operation_handler, forward_msg_queue
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

DOWNLOAD_PATIENCE_SECONDS = 180  # Streamlit's page waits so long for a file, and then ignores it.
MESSAGES_IN_A_ROUND = 100  # Streamlit drops a tab for which five hundred are waiting.


def never_look_up_external_address() -> None:
    """Streamlit asks a web service for this machine's public address, and has no setting against it."""
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def send_replies_at_once() -> None:
    """Streamlit opens its socket so that asyncio leaves Nagle's algorithm on, which holds each reply back 40 ms."""
    for connection in psutil.Process().net_connections("tcp"):
        if connection.status == psutil.CONN_LISTEN and connection.fd >= 0:
            with socket.fromfd(connection.fd, connection.family, connection.type) as listener:
                listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def send_messages_together() -> None:
    """Streamlit sends one message in each round of its event loop, to all visitors together.

    On a busy server each round waits for the GIL, and the thirty messages of one click would queue for seconds.
    The loop ends a round with ``sleep(0)``, so its module gets an ``asyncio`` that skips most of those.
    """
    n_sent = itertools.count(1)

    async def sleep(seconds: float) -> None:
        if seconds or next(n_sent) % MESSAGES_IN_A_ROUND == 0:
            await asyncio.sleep(seconds)

    runtime.runtime.asyncio = SimpleNamespace(**vars(asyncio) | {"sleep": sleep})  # type: ignore[assignment]


def allow_host(name: str) -> None:
    """``st.set_option`` refuses the server's settings. An empty list allows every name already."""
    if names := config.get_option("server.allowedHosts"):
        config.set_option("server.allowedHosts", [*names, name])


def answers_to(host: str) -> bool:
    """Streamlit's own check of a Host header, which it makes for WebSockets alone."""
    return is_host_allowed(host)


def connection_of_this_tab() -> Callable[[], bool]:
    """A function that tells any thread whether the tab of this run is still connected."""
    context = get_script_run_ctx()
    if context is None or not runtime.exists():
        return lambda: True
    server = runtime.get_instance()
    session = context.session_id
    return lambda: server.is_active_session(session)


class NoFile(Exception):
    """Ends a download's function without a file. Whatever the visitor should know has been told to them."""


def log_no_traceback_without_a_file() -> None:
    """Streamlit logs one for every download whose function raises, and a function has no other way out."""

    def is_a_failure(record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        return not (error and isinstance(error.__cause__, NoFile))

    backend_operation_handler._LOGGER.addFilter(is_a_failure)


def keep_downloads_until_told() -> None:
    """Streamlit drops a button's function at its tab's next run, and a finished file after two runs of anybody's.

    A click is lost if either comes before the browser has asked. ``drop_old_downloads`` does that work instead.
    """
    runtime.get_instance().media_file_mgr.remove_orphaned_files = lambda: None  # type: ignore[method-assign]


def keep_replies_through_a_rerun() -> None:
    """A new run drops the messages that are not yet sent. One may tell the browser where its download is.

    The same click starts both the run and the file. Without that reply, the button would spin for minutes.
    """
    forward_msg_queue._LIFECYCLE_MSG_TYPES |= {"backend_operation_response"}


def drop_old_downloads() -> None:
    """A finished file goes at the second call."""
    MediaFileManager.remove_orphaned_files(runtime.get_instance().media_file_mgr)


def forget_expired_sessions() -> None:
    """Streamlit drops those of closed tabs only when another tab closes, which on a quiet server is never."""
    server: Any = runtime.get_instance()
    for session_id, _ in server._session_mgr._session_storage._cache.expire():
        server.media_file_mgr.clear_session_refs(session_id)  # Its buttons' functions hold its data.


def came_by_back_or_forward() -> bool:
    """Whether this run was started by the browser's history. Streamlit knows, but tells only its own widgets."""
    context = get_script_run_ctx()
    return context is not None and context.is_history_navigation
