"""Download buttons. Streamlit makes a file on the click, outside of any run, so its progress is shown from here."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from nnlab.app import streamlit_workarounds
from nnlab.app.markdown import literal
from nnlab.app.wanted import QUIET_SECONDS
from nnlab.limits import too_long
from nnlab.stage import scheduling
from nnlab.stage.failures import message_for
from nnlab.stopping import Stopped, TooLong, Watch

LOOK_SECONDS = 0.4
LATEST_START_SECONDS = 1.5  # After its click. The two reach the server apart.
LATE_SECONDS = streamlit_workarounds.DOWNLOAD_PATIENCE_SECONDS - 10


@dataclass
class Downloads:
    """One visitor's files that are being made."""

    under_way: dict[str, Watch] = field(default_factory=dict)  # By name. Work that is no longer here ends.
    late_files: dict[str, bytes] = field(default_factory=dict)  # The browser had stopped waiting for them.
    problems: list[str] = field(default_factory=list)
    expected_until: float = 0

    @property
    def is_busy(self) -> bool:
        return bool(self.under_way) or time.monotonic() < self.expected_until

    def expect_one(self) -> None:
        self.expected_until = time.monotonic() + LATEST_START_SECONDS

    def stop(self, name: str) -> None:
        self.under_way.pop(name, None)

    def forget(self, name: str) -> None:
        self.late_files.pop(name, None)

    def make(self, make: Callable[[], bytes], name: str, remedy: str, is_connected: Callable[[], bool]) -> bytes:
        watch: Watch = scheduling.watch_while(lambda: is_connected() and self.under_way.get(name) is watch)
        self.under_way[name] = watch
        try:
            content = watch.run(make)
            if time.monotonic() - watch.start < LATE_SECONDS:
                return content
            self.late_files[name] = content
        except Stopped:
            pass
        except TooLong as work:
            self.problems.append(too_long(work.seconds, remedy))
        except Exception as error:
            self.problems.append(message_for(error))
        finally:
            if self.under_way.get(name) is watch:
                self.stop(name)
        raise streamlit_workarounds.NoFile


def _downloads() -> Downloads:
    downloads: Downloads = st.session_state.setdefault("downloads", Downloads())
    return downloads


def download(
    label: str, make: Callable[[], bytes], file_name: str, place: str = "", remedy: str = "", **options: Any
) -> None:
    """The file is made from the scene as it is at the click. ``place`` tells equal buttons apart.

    A file that may be slow has a ``remedy``, which says how else to make it. Its progress is then shown.
    """
    downloads = _downloads()
    is_connected = streamlit_workarounds.connection_of_this_tab()
    st.download_button(
        label,
        lambda: downloads.make(make, file_name, remedy, is_connected),
        file_name,
        on_click=downloads.expect_one if remedy else "ignore",
        key=f"download {file_name} {place}",
        **options,
    )


@st.fragment(run_every=LOOK_SECONDS)
def _progress_bars() -> None:
    downloads = _downloads()
    if not downloads.is_busy:
        st.rerun()  # Only a whole run ends this fragment's own.
    for name, watch in list(downloads.under_way.items()):
        if time.monotonic() - watch.start > QUIET_SECONDS:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.progress(watch.stretch[0] or float(watch.share_done), f"Making {literal(name)}…")
                st.button("Stop", key=f"stop {name}", on_click=downloads.stop, args=(name,))


def _late_files(downloads: Downloads) -> None:
    for name, content in list(downloads.late_files.items()):
        st.caption("The browser had stopped waiting, but the file is ready.")
        label = f"Save {literal(name)}"
        st.download_button(label, content, name, type="primary", on_click=downloads.forget, args=(name,))


def show_downloads() -> None:
    """The progress of the files that are under way, those that came late, and why one could not be made."""
    downloads = _downloads()
    if downloads.is_busy or downloads.late_files:
        with st.container(key="downloads"):
            if downloads.is_busy:
                _progress_bars()
            _late_files(downloads)
    while downloads.problems and not downloads.is_busy:
        st.warning(literal(downloads.problems.pop(0)))
