from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from nnlab.app.data_controls import SCALES
from nnlab.app.findings import run_with_progress, show_finding
from nnlab.app.page import open_page
from nnlab.app.widgets import showing
from nnlab.data.builtin import make_dataset
from nnlab.data.catalogue import DATASETS
from nnlab.experiments.candidates import BASELINES
from nnlab.experiments.engine import Progress
from nnlab.experiments.findings import Finding
from nnlab.experiments.study import SWEEPS, study
from nnlab.limits import MAX_NEIGHBORS, refuse_above
from nnlab.rules.catalogue import RULES, parse_rule
from nnlab.scene.tables import current_dataset

PROTOCOLS = {"kfold": "Stratified k-fold", "halves": "Repeated halves", "loo": "Leave one out"}
TESTS = {"corrected": "Corrected resampled t-test", "plain": "Plain t-test, as in the paper"}

visit = open_page("experiments")
own = current_dataset(visit.scene)
set_names = {"own": f"Current: {own.name}"} | {name: builtin.title for name, builtin in DATASETS.items()}
rule_names = {name: entry.short for name, entry in RULES.items()} | BASELINES
rule_names |= {
    "knn:k=1": "1-NN",
    "knn:k=tuned": "KNN, k tuned",
    "mapnn:k=tuned": "MAPNN, k tuned",
    "blend:lam=tuned": "Blend, λ tuned",
}


def field(widget: Callable[..., Any], label: str, name: str, **options: Any) -> None:
    def change(value: Any) -> None:
        visit.study = visit.study.updated({name: value})

    value = visit.study.get(name)
    showing(widget, label, f"study {name}", list(value) if isinstance(value, tuple) else value, change, **options)


def menu(label: str, name: str, names: Mapping[Any, str], **options: Any) -> None:
    field(st.selectbox, label, name, options=list(names), format_func=names.get, **options)


form = visit.study
with st.sidebar:
    field(st.multiselect, "Data sets", "sets", options=list(set_names), format_func=set_names.get)
    field(
        st.multiselect,
        "Rules",
        "rules",
        options=list(dict.fromkeys([*rule_names, *form.rules])),
        format_func=lambda name: rule_names.get(name, name),
        accept_new_options=True,
        help="You can also type one, such as `pnn:k=7:metric=mass`. A tuned parameter is chosen inside each split.",
    )
    menu("Sweep", "sweep", SWEEPS)
    menu("Protocol", "protocol", PROTOCOLS)
    is_asked = st.button("Run", type="primary", width="stretch", disabled=not (form.sets and form.rules))
    with st.expander("More"):
        if form.protocol == "kfold":
            field(st.number_input, "Folds", "folds", min_value=2, max_value=50)
        if form.protocol != "loo":
            field(st.number_input, "Repeats", f"{form.protocol}_repeats", min_value=1, max_value=200)
        menu("Scaling", "scale", SCALES, placeholder=SCALES[None])
        field(st.number_input, "Seed", "seed", min_value=0, max_value=2**32 - 1)
        menu("Test", "test", TESTS)


def run_study(progress: Progress) -> Finding:
    for rule in form.rules:
        if isinstance(k := parse_rule(rule)[1].get("n_neighbors"), int):
            refuse_above(MAX_NEIGHBORS, k, "neighbours")
    sets = [own if name == "own" else make_dataset(name) for name in form.sets]
    repeats = form.halves_repeats if form.protocol == "halves" else form.kfold_repeats
    design = {"protocol": form.protocol, "folds": form.folds, "repeats": repeats, "scale": form.scale}
    return study(sets, form.rules, form.sweep, form.test, progress, seed=form.seed, **design)


if is_asked and (finding := run_with_progress(run_study)):
    visit.findings["study"] = finding
    st.rerun()  # So that the browser is told to keep it.
if "study" in visit.findings:
    show_finding(visit.findings["study"])
else:
    st.subheader("Is it better, and by how much?")
    st.markdown(
        "Choose data sets and rules, then press **Run**. Every rule sees the same splits, and scaling is "
        "fitted inside each."
    )
