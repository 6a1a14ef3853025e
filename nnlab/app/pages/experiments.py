"""The Experiments page: chosen rules against each other, on chosen data sets."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from nnlab.app.data_controls import SCALES
from nnlab.app.findings import run_with_progress, show_finding
from nnlab.app.page import open_page
from nnlab.app.visit import Visit
from nnlab.app.widgets import Widget, choices, controlled
from nnlab.data.builtin import make_dataset
from nnlab.data.catalogue import DATASETS, MAX_SEED
from nnlab.data.dataset import Dataset
from nnlab.experiments.candidates import BASELINES
from nnlab.experiments.engine import Progress
from nnlab.experiments.findings import Finding
from nnlab.experiments.study import SWEEPS, study
from nnlab.limits import MAX_NEIGHBORS, refuse_above
from nnlab.rules.catalogue import RULES, parse_rule
from nnlab.scene.tables import current_dataset

PROTOCOLS = {"kfold": "Stratified k-fold", "halves": "Repeated halves", "loo": "Leave one out"}
TESTS = {"corrected": "Corrected resampled t-test", "plain": "Plain t-test, as in the paper"}
RULE_NAMES = {
    **{name: entry.short for name, entry in RULES.items()},
    **BASELINES,
    "knn:k=1": "1-NN",
    "knn:k=tuned": "KNN, k tuned",
    "mapnn:k=tuned": "MAPNN, k tuned",
    "blend:lam=tuned": "Blend, λ tuned",
}
ABOUT_RULES = "You can also type one, such as `pnn:k=7:metric=mass`. A tuned parameter is chosen inside each split."


def _field(visit: Visit, widget: Widget, label: str, name: str, **options: Any) -> None:
    def change(value: Any) -> None:
        visit.study = visit.study.updated({name: value})

    controlled(widget, label, f"study {name}", visit.study.get(name), change, **options)


def _menu(visit: Visit, label: str, name: str, names: Mapping[Any, str]) -> None:
    _field(visit, st.selectbox, label, name, placeholder=names.get(None), **choices(names))


def _show_form(visit: Visit, own: Dataset) -> bool:
    """Returns whether Run was pressed."""
    form = visit.study
    set_names = {"own": f"Current: {own.name}"} | {name: entry.title for name, entry in DATASETS.items()}
    rule_names = RULE_NAMES | {typed: typed for typed in form.rules if typed not in RULE_NAMES}
    _field(visit, st.multiselect, "Data sets", "sets", **choices(set_names))
    _field(visit, st.multiselect, "Rules", "rules", accept_new_options=True, help=ABOUT_RULES, **choices(rule_names))
    _menu(visit, "Sweep", "sweep", SWEEPS)
    _menu(visit, "Protocol", "protocol", PROTOCOLS)
    is_asked = st.button("Run", type="primary", width="stretch", disabled=not (form.sets and form.rules))
    with st.expander("More"):
        if form.protocol == "kfold":
            _field(visit, st.number_input, "Folds", "folds", min_value=2, max_value=50)
        if form.protocol != "loo":
            _field(visit, st.number_input, "Repeats", f"{form.protocol}_repeats", min_value=1, max_value=200)
        _menu(visit, "Scaling", "scale", SCALES)
        _field(visit, st.number_input, "Seed", "seed", min_value=0, max_value=MAX_SEED)
        _menu(visit, "Test", "test", TESTS)
    return is_asked


def _run(visit: Visit, own: Dataset, progress: Progress) -> Finding:
    form = visit.study
    for rule in form.rules:
        _, settings = parse_rule(rule)
        k = settings.get("n_neighbors")
        if isinstance(k, int):
            refuse_above(MAX_NEIGHBORS, k, "neighbours")
    return study(
        [own if name == "own" else make_dataset(name) for name in form.sets],
        form.rules,
        form.sweep,
        form.test,
        progress,
        protocol=form.protocol,
        folds=form.folds,
        repeats=form.halves_repeats if form.protocol == "halves" else form.kfold_repeats,
        scale=form.scale,
        seed=form.seed,
    )


def show() -> None:
    visit = open_page("experiments")
    own = current_dataset(visit.scene)
    with st.sidebar:
        is_asked = _show_form(visit, own)
    finding = run_with_progress(partial(_run, visit, own)) if is_asked else None
    if finding:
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
