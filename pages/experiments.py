from typing import Any

import streamlit as st

from nnlab.data.builtin import make_dataset
from nnlab.data.dataset import Dataset
from nnlab.data.names import BUILTINS
from nnlab.experiments.candidates import BASELINES
from nnlab.experiments.study import SWEEPS, study
from nnlab.lab.downloads import current_dataset
from nnlab.limits import MOST_NEIGHBORS, refuse_above
from nnlab.rules.catalogue import RULES, parse_rule
from nnlab.ui.data_controls import SCALES
from nnlab.ui.findings import run_with_progress, show_finding
from nnlab.ui.page import open_page

PROTOCOLS = {"kfold": "Stratified k-fold", "halves": "Repeated halves", "loo": "Leave one out"}
TESTS = {"corrected": "Corrected resampled t-test", "plain": "Plain t-test, as in the paper"}

visit = open_page("experiments")
own = current_dataset(visit.scene)
set_names = {"own": f"Current: {own.name}"} | {name: builtin.title for name, builtin in BUILTINS.items()}
rule_names = {name: entry.short for name, entry in RULES.items()} | BASELINES
rule_names |= {
    "knn:k=1": "1-NN",
    "knn:k=tuned": "KNN, k tuned",
    "mapnn:k=tuned": "MAPNN, k tuned",
    "blend:lam=tuned": "Blend, λ tuned",
}


def kept(key: str) -> dict[str, Any]:
    return {"key": f"experiment {key}", "persist_state": "session"}


with st.sidebar:
    chosen = st.multiselect("Data sets", set_names, ["own", "wine"], set_names.__getitem__, **kept("sets"))
    rules = st.multiselect(
        "Rules",
        rule_names,
        ["knn", "lmpnn", "mapnn", "hc"],
        lambda name: rule_names.get(name, name),
        accept_new_options=True,
        help="You can also type one, such as `pnn:k=7:metric=mass`. A tuned parameter is chosen inside each split.",
        **kept("rules"),
    )
    over = st.selectbox("Sweep", SWEEPS, 1, SWEEPS.__getitem__, **kept("sweep"))
    design: dict[str, Any] = {
        "protocol": st.selectbox("Protocol", PROTOCOLS, 0, PROTOCOLS.__getitem__, **kept("protocol"))
    }
    is_asked = st.button("Run", type="primary", width="stretch", disabled=not (chosen and rules))
    with st.expander("More"):
        if design["protocol"] == "kfold":
            design["folds"] = st.number_input("Folds", 2, 50, 10, **kept("folds"))
        if design["protocol"] != "loo":
            design["repeats"] = st.number_input(
                "Repeats", 1, 200, 50 if design["protocol"] == "halves" else 3, **kept(f"{design['protocol']} repeats")
            )
        design["scale"] = st.selectbox(
            "Scaling", SCALES, 0, SCALES.__getitem__, placeholder=SCALES[None], **kept("scale")
        )
        design["seed"] = st.number_input("Seed", 0, 2**32 - 1, 0, **kept("seed"))
        test = st.selectbox("Test", TESTS, 0, TESTS.__getitem__, **kept("test"))


def checked_sets() -> list[Dataset]:
    for rule in rules:
        if isinstance(k := parse_rule(rule)[1].get("n_neighbors"), int):
            refuse_above(MOST_NEIGHBORS, k, "neighbours")
    return [own if name == "own" else make_dataset(name) for name in chosen]


if is_asked and (
    finding := run_with_progress(lambda progress: study(checked_sets(), rules, over, test, progress, **design))
):
    st.session_state.finding = finding
if "finding" in st.session_state:
    show_finding(st.session_state.finding)
else:
    st.subheader("Is it better, and by how much?")
    st.markdown(
        "Choose data sets and rules, then press **Run**. Every rule sees the same splits, and scaling is "
        "fitted inside each."
    )
