"""Widgets that show a value and report a change. They keep no state themselves, so it survives any page change."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

import streamlit as st

from nnlab.app.visit import current
from nnlab.stage.failures import message_for

Widget = Callable[..., Any]


def guarded(action: Callable[..., object]) -> Callable[..., None]:
    """A callback whose refusal becomes a message, and leaves the scene as it was."""

    @wraps(action)
    def attempt(*arguments: Any) -> None:
        try:
            action(*arguments)
        except Exception as error:
            current().problem = message_for(error)

    return attempt


def controlled(
    widget: Widget, label: str, key: str, value: Any, on_change: Callable[[Any], object], /, **options: Any
) -> Any:
    # On every run: a widget that the browser has rebuilt would fall back to its first option.
    st.session_state[key] = list(value) if isinstance(value, tuple) else value
    return widget(label, key=key, on_change=guarded(lambda: on_change(st.session_state[key])), **options)


def choices(names: Mapping[Any, str]) -> dict[str, Any]:
    """A widget's arguments for offering these values under these names."""
    return {"options": list(names), "format_func": lambda value: names.get(value, str(value))}


def folded(label: str) -> Any:
    """An expander whose ``open`` says whether it is worth filling."""
    return st.expander(label, key=f"folded {label}", on_change="rerun")
