"""Makes a widget of each option that a view describes."""

from collections.abc import Iterable
from functools import singledispatch
from typing import Any

import streamlit as st

from nnlab.app.visit import Visit
from nnlab.app.widgets import Widget, choices, controlled, folded, guarded
from nnlab.views.common.options import (
    Button,
    Folded,
    Formula,
    Menu,
    Number,
    Option,
    Paragraph,
    Pills,
    Range,
    Setting,
    Switch,
    Toggle,
    TypedList,
)


def show_options(options: Iterable[Option], visit: Visit) -> None:
    for option in options:
        show_option(option, visit)


@singledispatch
def show_option(option: Option, visit: Visit) -> None:
    raise NotImplementedError(f"There is no widget for {type(option).__name__}.")


def _value(setting: Setting, visit: Visit) -> Any:
    return visit.scene.get(setting.path) if setting.shown is None else setting.shown


def _widget(widget: Widget, setting: Setting, visit: Visit, value: Any, /, **arguments: Any) -> None:
    def change(new: Any) -> None:
        if setting.change:
            visit.go(setting.change(visit.scene, new))
        else:
            visit.change({setting.path: new})

    controlled(widget, setting.label, setting.path, value, change, help=setting.help, **arguments)


@show_option.register
def _toggle(option: Toggle, visit: Visit) -> None:
    _widget(st.toggle, option, visit, _value(option, visit))


def _number_widget(widget: Widget, option: Number, visit: Visit, /, **arguments: Any) -> None:
    value = _value(option, visit)
    low = option.low
    high = option.high
    if value is not None:  # A link may hold more than the widget usually offers.
        value = type(high)(value)
        low = min(low, value)
        high = max(high, value)
    _widget(widget, option, visit, value, min_value=low, max_value=high, step=option.step, **arguments)


@show_option.register
def _number(option: Number, visit: Visit) -> None:
    may_be_empty = {"value": None, "placeholder": option.placeholder} if option.placeholder else {}
    _number_widget(st.number_input, option, visit, **may_be_empty)


@show_option.register
def _range(option: Range, visit: Visit) -> None:
    _number_widget(st.slider, option, visit, format="percent" if option.is_percent else None)


def _one_of(widget: Widget, option: Menu, visit: Visit, /, **arguments: Any) -> None:
    value = _value(option, visit)
    names = option.names if value in option.names else {**option.names, value: str(value)}
    _widget(widget, option, visit, value, **choices(names), **arguments)


@show_option.register
def _menu(option: Menu, visit: Visit) -> None:
    _one_of(st.selectbox, option, visit, placeholder=option.names.get(None))


@show_option.register
def _switch(option: Switch, visit: Visit) -> None:
    _one_of(st.segmented_control, option, visit, required=True)


@show_option.register
def _pills(option: Pills, visit: Visit) -> None:
    _widget(st.pills, option, visit, _value(option, visit), selection_mode="multi", **choices(option.names))


@show_option.register
def _typed_list(option: TypedList, visit: Visit) -> None:
    arguments = {"accept_new_options": True, "max_selections": option.most, **choices(option.names)}
    _widget(st.multiselect, option, visit, _value(option, visit), **arguments)


@show_option.register
def _button(option: Button, visit: Visit) -> None:
    if option.asks:
        with st.container(horizontal=True, wrap=False):
            for label, (names, first) in option.asks.items():
                st.selectbox(
                    label, index=list(names).index(first), key=label, persist_state="session", **choices(names)
                )

    def act() -> None:
        visit.go(option.act(visit.scene, *(st.session_state[label] for label in option.asks)))

    st.button(option.label, on_click=guarded(act), width="stretch")


@show_option.register
def _paragraph(option: Paragraph, visit: Visit) -> None:
    if option.is_small:
        st.caption(option.label)
    else:
        st.markdown(option.label)


@show_option.register
def _formula(option: Formula, visit: Visit) -> None:
    st.latex(option.label)


@show_option.register
def _folded(option: Folded, visit: Visit) -> None:
    box = folded(option.label)
    if box.open:
        with box:
            show_options(option.options, visit)
