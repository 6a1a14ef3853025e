import streamlit as st

from nnlab.app.data_controls import data_controls, view_controls
from nnlab.app.export_menu import top_line
from nnlab.app.page import open_page
from nnlab.app.rule_controls import about_rule, parameter_controls, rule_choice
from nnlab.app.stage import stage
from nnlab.app.widgets import folded, guarded, switch
from nnlab.errors import InputError
from nnlab.figures.construction import STEPS
from nnlab.figures.pages.pseudo_neighbours import STEPPED_RULES
from nnlab.rules.catalogue import RULES, SIX_RULES, short_name
from nnlab.scene.fitting import SceneModels
from nnlab.scene.model import Query

visit = open_page("pseudo_neighbours")


def find_disagreement() -> None:
    scene, pair = visit.scene, [st.session_state[key] for key in ("first rule", "second rule")]
    rows = SceneModels(scene).disagreements(*map(scene.rule_spec, pair)).tolist()
    if not rows:
        raise InputError("These two rules agree on every held-out point. Try another k, or noisier data.")
    last = scene.query.row if scene.query else None
    visit.change({"query": Query(row=rows[(rows.index(last) + 1) % len(rows) if last in rows else 0]), "window": None})


top_line(visit, "Step through what each rule builds around the ★, then drag k.")
stage()

with st.sidebar:
    data_controls(visit)
    view_controls(visit)
    view = switch("Show", "show.pseudo", {"six": "Six rules", "one": "One", "ranks": "By rank"})
    if view != "ranks":
        switch(
            f"Step: {STEPS[visit.scene.show.step].lower()}",
            "show.step",
            {step: str(step) for step in STEPS},
            width="stretch",
        )
    if view == "one":
        about_rule(rule_choice(visit, STEPPED_RULES))
    parameter_controls(visit, SIX_RULES)
    with st.container(horizontal=True, wrap=False):
        for key, first in (("first rule", "lmpnn"), ("second rule", "mapnn")):
            st.selectbox(
                key.capitalize(), list(RULES), list(RULES).index(first), short_name, key=key, persist_state="session"
            )
    st.button("Find a point where they disagree", on_click=guarded(find_disagreement), width="stretch")
    with folded("Source"):
        st.caption(f"*{RULES['mapnn'].source}*")
