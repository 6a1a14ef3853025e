"""The names that the server answers to. Any other could be a hostile site's, pointed at this machine."""

import html
import os
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import HTMLResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from nnlab.app import streamlit_workarounds

VARIABLE = "NNLAB_ALLOW_HOST"
HEALTH_CHECK = "/_stcore/health"  # A proxy may ask for it under any name, and it tells nothing.

WRONG_HOST = """<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width">
<title>Wrong host name</title>
<body style="max-width: 36rem; margin: 2rem auto; padding: 0 1rem; font: 1.1rem/1.5 sans-serif">
<p><b>Nearest Neighbor Lab is running, but does not answer to the name "{name}".</b>
<p>If you are a student, send this message to whoever gave you the address.
<p>If you run this server and the name is yours, start it again with the name in the environment variable
<code>{variable}</code>, or in the option <code>--allow-host</code>.
<p>If the name is not the one in your address bar, a proxy has replaced it. Make the proxy pass on the Host header.
"""


def name_in(address: str) -> str:
    """People paste whole addresses, of which only the name counts. Empty if there is none."""
    try:
        return urlsplit(address if "//" in address else f"//{address}").hostname or ""
    except ValueError:
        return ""


def allow_named_hosts() -> None:
    """Those of the environment variable, besides those of Streamlit's settings."""
    for address in os.environ.get(VARIABLE, "").replace(",", " ").split():
        streamlit_workarounds.allow_host(name_in(address) or address)


class WrongHostPage:
    """Streamlit itself would send the page and refuse its WebSocket, so that it never starts and says nothing."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = self._app
        if scope["type"] == "http" and not scope["path"].endswith(HEALTH_CHECK):
            host = Headers(scope=scope).get("host", "")
            if not streamlit_workarounds.answers_to(host):
                words = WRONG_HOST.format(name=html.escape(name_in(host)), variable=VARIABLE)
                answer = HTMLResponse(words, 403, {"cache-control": "no-store"})
        await answer(scope, receive, send)
