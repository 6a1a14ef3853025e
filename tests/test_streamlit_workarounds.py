"""These fail when Streamlit's server changes under ``app/streamlit_workarounds.py``."""

import asyncio
import gc
import inspect
import itertools
import re
import socket
import weakref
from pathlib import Path
from unittest.mock import Mock

import pytest
import streamlit
from streamlit import net_util
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime import Runtime, RuntimeState, backend_operation_handler, forward_msg_queue
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.media_file_storage import MediaFileStorageError
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage
from streamlit.runtime.memory_session_storage import MemorySessionStorage
from streamlit.runtime.session_manager import SessionInfo
from streamlit.runtime.websocket_session_manager import WebsocketSessionManager
from streamlit.web.server.starlette.starlette_server import _bind_socket
from streamlit.web.server.starlette.starlette_server_config import WEBSOCKET_MAX_SEND_QUEUE_SIZE

from nnlab.app import streamlit_workarounds


def test_every_lookup_of_the_external_address_goes_through_the_name_that_is_replaced():
    sources = {path: path.read_text(encoding="utf-8") for path in Path(streamlit.__file__).parent.rglob("*.py")}
    assert [path.name for path, source in sources.items() if "checkip" in source] == ["net_util.py"]
    uses = [line for source in sources.values() for line in source.splitlines() if "get_external_ip" in line]
    callers = [line for line in uses if not line.startswith("def ")]
    assert callers
    assert all("net_util.get_external_ip" in line for line in callers)


def test_the_external_address_is_not_looked_up(monkeypatch):
    asked = []
    monkeypatch.setattr(net_util, "_make_blocking_http_get", lambda url, timeout: asked.append(url))
    streamlit_workarounds.never_look_up_external_address()
    assert (net_util.get_external_ip(), asked) == (None, [])


async def replies_at_once(has_workaround):
    """Whether Nagle's algorithm is off for a connection to a socket that Streamlit has opened."""
    accepted = asyncio.Queue()
    listener = _bind_socket("127.0.0.1", 0, 1)
    async with await asyncio.start_server(lambda _, writer: accepted.put_nowait(writer), sock=listener):
        if has_workaround:
            streamlit_workarounds.send_replies_at_once()
        with socket.create_connection(listener.getsockname()):
            writer = await accepted.get()
            is_off = writer.get_extra_info("socket").getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)
            writer.close()
    return bool(is_off)


def test_replies_are_held_back_without_the_workaround_and_not_with_it():
    assert not asyncio.run(replies_at_once(has_workaround=False))
    assert asyncio.run(replies_at_once(has_workaround=True))


async def messages_in_each_round(n_messages):
    """As Streamlit's own loop sends them to one tab."""
    sent = []
    tab = Mock()
    tab.session.flush_browser_queue.side_effect = itertools.chain([range(n_messages)], itertools.repeat([]))
    server = Mock(_state=RuntimeState.ONE_OR_MORE_SESSIONS_CONNECTED, _send_message=lambda tab, own: sent.append(own))
    server._session_mgr.list_active_sessions.return_value = [tab]
    server._get_async_objs.return_value = Mock(must_stop=asyncio.Event(), need_send_data=asyncio.Event())
    sending = asyncio.create_task(Runtime._loop_coroutine(server))
    counts = []
    while len(sent) < n_messages and not sending.done():
        await asyncio.sleep(0)
        counts.append(len(sent) - sum(counts))
    sending.cancel()
    assert sent == list(range(n_messages))
    return counts


def test_messages_go_one_in_a_round_without_the_workaround_and_together_with_it(monkeypatch):
    monkeypatch.setattr(streamlit.runtime.runtime, "asyncio", asyncio)
    assert asyncio.run(messages_in_each_round(3)) == [1, 1, 1]
    streamlit_workarounds.send_messages_together()
    assert asyncio.run(messages_in_each_round(250)) == [100, 100, 50]
    assert streamlit_workarounds.MESSAGES_IN_A_ROUND < WEBSOCKET_MAX_SEND_QUEUE_SIZE / 2


def test_an_expired_session_is_held_without_the_workaround(monkeypatch):
    now = [0]
    storage = MemorySessionStorage()
    storage._cache = type(storage._cache)(maxsize=1, ttl=1, timer=lambda: now[0])
    session = Mock(id="closed")
    storage.save(SessionInfo(client=None, session=session))
    session = weakref.ref(session)
    server = Mock(spec=Runtime, _session_mgr=WebsocketSessionManager(storage, None, None, None))
    monkeypatch.setattr(streamlit.runtime, "get_instance", lambda: server)
    now[0] = 2
    gc.collect()
    assert session() is not None
    streamlit_workarounds.forget_expired_sessions()
    gc.collect()
    assert session() is None
    server.media_file_mgr.clear_session_refs.assert_called_once_with("closed")
    assert "self._session_mgr = " in inspect.getsource(Runtime)


@pytest.mark.parametrize(("error", "n_logged"), [(streamlit_workarounds.NoFile, 0), (KeyError, 1)])
def test_only_a_download_that_fails_is_logged(monkeypatch, error, n_logged):
    logged = []
    monkeypatch.setattr(backend_operation_handler._LOGGER, "callHandlers", logged.append)
    streamlit_workarounds.log_no_traceback_without_a_file()
    files = MediaFileManager(MemoryMediaFileStorage("/media"))
    request = Mock()
    request.request_id = "1"
    request.deferred_file.file_id = files.add_deferred(Mock(side_effect=error), None, "place")
    response = asyncio.run(backend_operation_handler.DeferredFileHandler(lambda: files).handle(request, "session"))
    assert response.error_msg
    assert len(logged) == n_logged


@pytest.fixture
def files(monkeypatch):
    files = MediaFileManager(MemoryMediaFileStorage("/media"))
    monkeypatch.setattr(streamlit.runtime, "get_instance", lambda: Mock(spec=Runtime, media_file_mgr=files))
    return files


def end_a_run(files):
    files.clear_session_refs()
    files.remove_orphaned_files()


def test_a_click_just_after_a_run_is_lost_without_the_workaround(files):
    button = files.add_deferred(lambda: b"content", None, "place")
    end_a_run(files)
    with pytest.raises(MediaFileStorageError, match="not found"):
        files.execute_deferred(button)


def test_a_download_outlives_runs_until_it_is_old(files):
    streamlit_workarounds.keep_downloads_until_told()
    button = files.add_deferred(lambda: b"content", None, "place")
    end_a_run(files)
    file_id = Path(files.execute_deferred(button)).stem
    for _ in range(3):
        end_a_run(files)
    streamlit_workarounds.drop_old_downloads()
    assert files.read_file(file_id).content == b"content"
    streamlit_workarounds.drop_old_downloads()
    assert files.read_file(file_id) is None
    with pytest.raises(MediaFileStorageError, match="not found"):
        files.execute_deferred(button)


def test_the_reply_that_names_a_download_outlives_a_rerun_only_with_the_workaround(monkeypatch):
    def n_sent_after_a_rerun():
        reply = ForwardMsg()
        reply.backend_operation_response.deferred_file.url = "/media/file"
        queue = forward_msg_queue.ForwardMsgQueue()
        queue.enqueue(reply)
        queue.clear(retain_lifecycle_msgs=True)
        return len(queue.flush())

    monkeypatch.setattr(forward_msg_queue, "_LIFECYCLE_MSG_TYPES", forward_msg_queue._LIFECYCLE_MSG_TYPES)  # To undo.
    assert n_sent_after_a_rerun() == 0
    streamlit_workarounds.keep_replies_through_a_rerun()
    assert n_sent_after_a_rerun() == 1


def test_the_page_waits_for_a_download_as_long_as_we_think():
    scripts = Path(streamlit.__file__).parent.glob("static/static/js/index.*.js")
    source = "".join(script.read_text(encoding="utf-8") for script in scripts)
    name = re.search(r"`deferredFile`,\{fileId:\w+\},\w+\?\?([\w$]+)", source)[1]
    milliseconds = re.search(rf"[ ,]{re.escape(name)}=([\de]+)", source)[1]
    assert float(milliseconds) == 1000 * streamlit_workarounds.DOWNLOAD_PATIENCE_SECONDS
