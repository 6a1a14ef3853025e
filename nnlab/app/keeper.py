"""Has the visitor's browser keep their work, and takes it back after a reload, a sleep or a restart.

The browser stores each piece encrypted, under a key that lives only as long as the tab. The server does the
encrypting, because a page served to a classroom over plain HTTP has no access to the browser's own ciphers.
"""

import secrets
import threading
from weakref import WeakValueDictionary

import streamlit as st
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from nnlab.app.kept_work import PieceNames, Pieces
from nnlab.app.visit import Visit, current
from nnlab.app.web_files import component
from nnlab.stage.failures import message_for

NONCE_BYTES = 12
MAX_RETURNED_BYTES = 2**30
NOT_KEPT = "This browser cannot keep your work, perhaps for lack of space. Save a scene file, under “Share”."

keepers: WeakValueDictionary[str, Keeper] = WeakValueDictionary()


class Keeper:
    """One visitor's side of the exchange with ``web/keeper.js``. ``token`` is their secret."""

    def __init__(self, visit: Visit) -> None:
        self.token = secrets.token_hex(16)
        self.work_in_address = st.query_params.get("work")
        self.has_heard = False  # Whether the browser has said what it holds.
        self.last_failure = ""
        self._visit = visit
        self._names = PieceNames()
        self._offered: Pieces = {}
        self._returned: dict[str, bytes] = {}
        self._lock = threading.Lock()
        keepers[self.token] = self

    def revision(self) -> str:
        """Changes whenever the work does."""
        with self._lock:
            return next(reversed(self._names.pack(self._visit)), "")

    def offer(self) -> list[str]:
        """The names of the pieces, which stay on offer until the next call."""
        with self._lock:
            self._offered = self._names.pack(self._visit)
            return list(self._offered)

    def give(self, name: str, key: bytes) -> bytes | None:
        if (write := self._offered.get(name)) is None:
            return None
        nonce = secrets.token_bytes(NONCE_BYTES)
        return nonce + AESGCM(key).encrypt(nonce, write(), None)

    def room_left(self) -> int:
        return 0 if self.has_heard else MAX_RETURNED_BYTES - sum(map(len, self._returned.values()))

    def take(self, name: str, key: bytes, sealed: bytes) -> None:
        try:
            self._returned[name] = AESGCM(key).decrypt(sealed[:NONCE_BYTES], sealed[NONCE_BYTES:], None)
        except InvalidTag, ValueError:
            self._returned[name] = b""  # Restoring then reports the damage.

    def restore(self) -> None:
        self.has_heard = True
        pieces, self._returned = self._returned, {}
        try:
            if pieces:
                with self._lock:
                    self._names.restore(self._visit, pieces, self.work_in_address)
        except Exception as error:
            self._visit.problem = message_for(error)


def current_keeper() -> Keeper:
    if "work keeper" not in st.session_state:
        st.session_state["work keeper"] = Keeper(current())
    return st.session_state["work keeper"]


def keep_work() -> None:
    """Stops the page while it waits for a scene that only the browser has."""
    keeper = current_keeper()
    report = st.session_state.get("keeper", {})
    if report.get("returned") == keeper.token and not keeper.has_heard:
        keeper.restore()
    if (failure := report.get("failure")) and failure != keeper.last_failure:
        keeper.last_failure = failure
        current().problem = NOT_KEPT

    is_waiting = keeper.work_in_address is not None and not keeper.has_heard
    component("keeper")(
        key="keeper",
        data={
            "token": keeper.token,
            "revision": keeper.revision(),
            "isWaiting": is_waiting,
            "hasHeard": keeper.has_heard,
        },
        on_returned_change=lambda: None,
        on_failure_change=lambda: None,
        on_reconnected_change=lambda: None,
    )
    if is_waiting:
        st.caption("Getting your work back from this browser…")
        st.stop()
