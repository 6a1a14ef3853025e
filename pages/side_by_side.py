import streamlit as st

from nnlab.app.data_controls import data_controls, view_controls
from nnlab.app.export_menu import top_line
from nnlab.app.page import open_page
from nnlab.app.rule_controls import parameter_controls
from nnlab.app.stage import stage
from nnlab.app.widgets import guarded, showing
from nnlab.errors import InputError
from nnlab.rules.catalogue import RULES, SIX_RULES, parse_rule, short_name

SETTINGS_OF_ONE_RULE = {
    "KNN at k = 1, 5, 25": ["knn:k=1", "knn:k=5", "knn:k=25"],
    "From ANN to HC": ["ann", "blend:lam=0.3", "hc"],
    "KNN under four metrics": [f"knn:metric={metric}" for metric in ("euclidean", "manhattan", "cosine", "mass")],
    "The MAPNN paper's six": list(SIX_RULES),
}

visit = open_page("side_by_side")


def compare(rules: list[str]) -> None:
    if len(rules) < 2:
        raise InputError("Side by side needs at least two rules. Add the new one first, then remove the old.")
    visit.change({"compared": rules})


top_line(visit, "Hatching marks where the rules disagree. Zoom and the ★ are shared.")
stage()

with st.sidebar:
    data_controls(visit)
    view_controls(visit)
    compared = list(dict.fromkeys(visit.scene.compared))
    showing(
        st.multiselect,
        "Rules",
        "compared",
        compared,
        compare,
        options=list(dict.fromkeys([*RULES, *compared])),
        format_func=short_name,
        accept_new_options=True,
        max_selections=6,
        help="Type a rule with settings of its own, such as `knn:k=1` or `blend:lam=0.5:damping=none`.",
    )
    parameter_controls(visit, [parse_rule(text)[0] for text in compared])
    st.caption("Or try")
    for title, rules in SETTINGS_OF_ONE_RULE.items():
        st.button(title, on_click=guarded(compare), args=(rules,), width="stretch")
