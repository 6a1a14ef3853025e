"""Widgets that show a value of the scene and change it. The scene is the only state, so it survives any page change."""

from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any

import streamlit as st

from nnlab.app.failures import message_for
from nnlab.app.visit import current


def guarded(action: Callable[..., object]) -> Callable[..., None]:
    """A callback whose refusal becomes a message, and leaves the scene as it was."""

    @wraps(action)
    def attempt(*arguments: Any) -> None:
        try:
            action(*arguments)
        except Exception as error:
            current().problem = message_for(error)

    return attempt


def showing(
    widget: Callable[..., Any], label: str, key: str, value: Any, on_change: Callable[[Any], object], /, **options: Any
) -> Any:
    # On every run: a widget that the browser has rebuilt would fall back to its first option.
    st.session_state[key] = value
    return widget(label, key=key, on_change=guarded(lambda: on_change(st.session_state[key])), **options)


def bound(
    widget: Callable[..., Any], label: str, path: str, also: Mapping[str, Any] | None = None, **options: Any
) -> Any:
    """A widget for the scene's value at ``path``. Changing it also makes the changes in ``also``."""
    visit = current()
    value = visit.scene.get(path)
    if "max_value" in options and value is not None:  # A link may hold more than the widget usually offers.
        kind = type(options["max_value"])
        value = kind(value)
        options |= {"min_value": min(options["min_value"], value), "max_value": max(options["max_value"], value)}
    value = list(value) if isinstance(value, tuple) else value
    return showing(widget, label, path, value, lambda new: visit.change({path: new, **(also or {})}), **options)


def choose(
    label: str, path: str, names: Mapping[Any, str], also: Mapping[str, Any] | None = None, **options: Any
) -> Any:
    value = current().scene.get(path)
    names = names if value in names else {value: str(value), **names}
    return bound(st.selectbox, label, path, also, options=list(names), format_func=names.get, **options)


def switch(
    label: str, path: str, names: Mapping[Any, str], also: Mapping[str, Any] | None = None, **options: Any
) -> Any:
    """A row of buttons, of which one is down."""
    value = current().scene.get(path)
    names = names if value in names else {**names, value: str(value)}
    return bound(
        st.segmented_control, label, path, also, options=list(names), format_func=names.get, required=True, **options
    )


def folded(label: str) -> Any:
    """An expander whose ``open`` says whether it is worth filling."""
    return st.expander(label, key=f"folded {label}", on_change="rerun")
