"""Ties long work to the visitor who asked for it."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cache

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from nnlab.stage import scheduling
from nnlab.stopping import Watch

LOOK_SECONDS = 0.2
LONGEST_LOOK_SECONDS = 0.7  # A crowd's bars would themselves keep the server busy.
QUIET_SECONDS = 0.6  # A bar that came sooner would only flicker.


def until_this_run_ends[Result](
    work: Callable[[], Result], show_progress: Callable[[Watch], object], has_limit: bool = True
) -> Result:
    """Streamlit ends a run at Stop, a newer request or a closed tab, but only when the run shows something.

    So the work goes to another thread, while this one shows how far it has got.
    """
    has_ended = threading.Event()
    watch = scheduling.watch_while(lambda: not has_ended.is_set(), has_limit)
    thread = ThreadPoolExecutor(1)
    try:
        future = thread.submit(watch.run, work)
        wait([future], QUIET_SECONDS)
        while not future.done():
            show_progress(watch)
            wait([future], min(LOOK_SECONDS * (1 + scheduling.crowd()), LONGEST_LOOK_SECONDS))
        return future.result()
    finally:
        has_ended.set()
        thread.shutdown(wait=False)


def with_progress_bar[Result](work: Callable[[], Result]) -> Result:
    place = st.empty()

    @cache
    def bar() -> DeltaGenerator:
        return place.container(key="working").empty()

    def show_progress(watch: Watch) -> None:
        bar().progress(watch.share_done, "Working… To stop, choose something else.")

    result = until_this_run_ends(work, show_progress)
    if bar.cache_info().currsize:
        place.empty()
    return result
