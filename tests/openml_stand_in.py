"""A stand-in for OpenML on 127.0.0.1, which serves the responses that scikit-learn ships for its own tests.

Import ``openml`` as a fixture, or use ``serving`` as a context manager. Importing ``no_real_openml`` into a test module
or a conftest makes OpenML refuse every test there that does not ask for the stand-in.
"""

import gzip
import os
import re
import socket
import tempfile
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from unittest import mock

import pytest
import sklearn

from nnlab.data.tables.openml_service import ADDRESS_VARIABLE

RECORDINGS = Path(sklearn.__file__).parent / "datasets" / "tests" / "data" / "openml"
RECORDED_IDS = sorted(int(folder.name.removeprefix("id_")) for folder in RECORDINGS.glob("id_*"))
NO_RESULTS = 412
# The paths of requests, and the names of their recordings.
ROUTES = {
    r"/api/v1/json/data/(\d+)": "api-v1-jd-{}.json.gz",
    r"/api/v1/json/data/features/(\d+)": "api-v1-jdf-{}.json.gz",
    r"/api/v1/json/data/qualities/(\d+)": "api-v1-jdq-{}.json.gz",
    r"/api/v1/json/data/list/data_name/([\w-]+)/limit/2/status/active/": "api-v1-jdl-dn-{}-l-2-s-act-.json.gz",
    r"/data/v1/download/(\d+)/.*": "data-v1-dl-{}.arff.gz",
}


def recording(path):
    """The recorded answer to a request, or None."""
    for route, name in ROUTES.items():
        if match := re.fullmatch(route, path):
            for file in RECORDINGS.glob(f"id_*/{name.format(match[1])}"):
                return gzip.decompress(file.read_bytes())
    return None


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append(self.path)
        if server.is_silent:
            server.stopping.wait()
            return
        body = server.answers.get(self.path) or recording(self.path)
        is_error = body is None or re.match(rb'\s*\{\s*"error"', body)
        packed = gzip.compress(body or b"", compresslevel=1)
        self.send_response(server.status or (NO_RESULTS if is_error else 200))
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(packed)))
        self.end_headers()
        self.wfile.write(packed[: len(packed) // 2] if server.breaks_off else packed)

    def log_message(self, *_):
        pass


class StandIn(ThreadingHTTPServer):
    """``requests`` lists the paths that were asked for. Set the other attributes to make it misbehave."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.requests = []
        self.answers = {}  # By path, in place of the recordings.
        self.status = None  # For every answer, such as 503.
        self.is_silent = False
        self.breaks_off = False
        self.stopping = threading.Event()


@contextmanager
def _pointed_at(port):
    """With an empty cache. Child processes inherit both."""
    with tempfile.TemporaryDirectory() as cache:
        variables = {ADDRESS_VARIABLE: f"http://127.0.0.1:{port}", "SCIKIT_LEARN_DATA": cache, "no_proxy": "127.0.0.1"}
        with mock.patch.dict(os.environ, variables):
            yield


@contextmanager
def serving():
    with StandIn() as server, _pointed_at(server.server_port):
        thread = threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01})
        thread.start()
        try:
            yield server
        finally:
            server.stopping.set()
            server.shutdown()
            thread.join()


@contextmanager
def refusing():
    """A port that is held, so that nothing else can have it, but that takes no connection."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        with _pointed_at(held.getsockname()[1]):
            yield


@pytest.fixture
def openml():
    with serving() as server:
        yield server


@pytest.fixture(autouse=True)
def no_real_openml():
    with refusing():
        yield
