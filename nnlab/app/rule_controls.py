"""The sidebar's controls for a rule, all derived from the catalogue."""

from collections.abc import Iterable
from typing import Any

import streamlit as st

from nnlab.app.visit import Visit
from nnlab.app.widgets import bound, choose, showing
from nnlab.figures.references import REFERENCES
from nnlab.rules.catalogue import PARAMETERS, RULES, Parameter, parameters_in_effect
from nnlab.scene.sources import densities


def parameter_control(parameter: Parameter) -> None:
    path, label = (
        f"settings.{parameter.name}",
        parameter.symbol.capitalize() if len(parameter.symbol) > 1 else parameter.symbol,
    )
    if parameter.choices:
        choose(label, path, {choice: choice for choice in parameter.choices}, help=parameter.help)
    elif parameter.default is False:
        bound(st.toggle, label, path, help=parameter.help)
    else:
        kind = type(parameter.default)
        limits = {"min_value": kind(parameter.low), "max_value": kind(parameter.high), "step": kind(parameter.step)}
        bound(st.number_input, label, path, help=parameter.help, **limits)


def parameter_controls(visit: Visit, names: Iterable[str], but: Iterable[str] = ()) -> None:
    """For these rules, every parameter in effect that the stage's slider does not set."""
    settings = dict(visit.scene.settings)
    in_effect = {parameter.name for name in names for parameter in parameters_in_effect(name, settings)}
    with st.container():
        for name, parameter in PARAMETERS.items():
            if name in in_effect and name not in but and not parameter.live_high:
                parameter_control(parameter)


def rule_choice(visit: Visit, names: Iterable[str] = RULES, instead: str = "mapnn") -> str:
    titles = {name: f"{RULES[name].short}: {RULES[name].title}" for name in names}
    shown = visit.scene.rule if visit.scene.rule in titles else instead
    return showing(
        st.selectbox,
        "Rule",
        "rule",
        shown,
        lambda name: visit.change({"rule": name}),
        options=list(titles),
        format_func=titles.get,
    )


def about_rule(name: str) -> None:
    entry = RULES[name]
    st.caption("Score of class $c$; the smallest wins:")
    st.latex(entry.formula)
    st.markdown(entry.idea)
    st.caption(f"Source: *{entry.source}*")


def outline_controls(visit: Visit, names: Iterable[str]) -> None:
    offered = dict.fromkeys([*names, *(["bayes"] if densities(visit.scene.data) else []), *visit.scene.show.outlines])
    options: dict[str, Any] = {
        "options": list(offered),
        "format_func": lambda name: REFERENCES[name].name,
        "selection_mode": "multi",
    }
    bound(st.pills, "Outlines", "show.outlines", **options)
