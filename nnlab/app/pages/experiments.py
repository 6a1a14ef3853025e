"""The Experiments page: chosen rules against each other, on chosen data sets."""

import hashlib
from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from nnlab.app import memory
from nnlab.app.data_controls import SCALES
from nnlab.app.findings import run_with_progress, show_finding
from nnlab.app.glossary_menu import glossary_menu
from nnlab.app.page import open_page
from nnlab.app.study_command import remedy_for
from nnlab.app.study_form import StudyForm
from nnlab.app.study_tables import PREFIX, added_dataset, table_controls
from nnlab.app.visit import Visit
from nnlab.app.widgets import Widget, choices, controlled
from nnlab.data.builtin import make_dataset
from nnlab.data.catalogue import DATASETS
from nnlab.data.dataset import Dataset
from nnlab.experiments.engine import Progress
from nnlab.experiments.findings import Finding
from nnlab.experiments.study import SWEEPS, study
from nnlab.limits import MAX_SEED, refuse_above
from nnlab.rules.baselines import MAX_ROWS
from nnlab.rules.catalogue import BASELINES, known_rules, parse_rule, rule_named, short_name
from nnlab.scene.cache import COPIES_OF_A_TABLE, LARGE_TABLE, cached
from nnlab.scene.tables import current_dataset

PROTOCOLS = {"kfold": "Stratified k-fold", "halves": "Repeated halves", "loo": "Leave one out"}
TESTS = {"corrected": "Corrected resampled t-test", "plain": "Plain t-test, as in the paper"}
SUGGESTED_RULES = [*BASELINES, "knn:k=1", "knn:k=tuned", "mapnn:k=tuned", "blend:lam=tuned"]
EXAMPLE = StudyForm(sets=("wine", "iris"))  # What the page opens on.
STUDY = "study"  # How the name of the visitor's result starts.
ABOUT_RULES = "You can also type one, such as `pnn:k=7:metric=mass`. A tuned parameter is chosen inside each split."


def _field(visit: Visit, widget: Widget, label: str, name: str, **options: Any) -> None:
    def change(value: Any) -> None:
        visit.study = visit.study.updated({name: value})
        visit.has_touched_study = True

    controlled(widget, label, f"study {name}", visit.study.get(name), change, **options)


def _menu(visit: Visit, label: str, name: str, names: Mapping[Any, str]) -> None:
    _field(visit, st.selectbox, label, name, placeholder=names.get(None), **choices(names))


def _show_form(visit: Visit, own: Dataset) -> bool:
    """Returns whether Run was pressed."""
    form = visit.study
    set_names = {"own": f"Current: {own.name}"} | {key: key.removeprefix(PREFIX) for key in visit.study_tables}
    set_names |= {name: entry.title for name, entry in DATASETS.items()}
    rule_names = {rule: short_name(rule) for rule in [*known_rules(), *SUGGESTED_RULES, *form.rules]}
    _field(visit, st.multiselect, "Data sets", "sets", **choices(set_names))
    _field(visit, st.multiselect, "Rules", "rules", accept_new_options=True, help=ABOUT_RULES, **choices(rule_names))
    _menu(visit, "Sweep", "sweep", SWEEPS)
    _menu(visit, "Protocol", "protocol", PROTOCOLS)
    is_asked = st.button("Run", type="primary", width="stretch", disabled=not (form.sets and form.rules))
    with st.expander("Your own tables"):
        table_controls(visit, own)
    with st.expander("More"):
        if form.protocol == "kfold":
            _field(visit, st.number_input, "Folds", "folds", min_value=2, max_value=50)
        if form.protocol != "loo":
            _field(visit, st.number_input, "Repeats", f"{form.protocol}_repeats", min_value=1, max_value=200)
        _menu(visit, "Scaling", "scale", SCALES)
        _field(visit, st.number_input, "Seed", "seed", min_value=0, max_value=MAX_SEED)
        _menu(visit, "Test", "test", TESTS)
    return is_asked


def _run(form: StudyForm, own_sets: Mapping[str, Dataset], progress: Progress | None) -> Finding:
    n_rows = max((len(own.X) for own in own_sets.values()), default=0)
    for rule in form.rules:
        name, settings = parse_rule(rule)
        if name in MAX_ROWS:  # Its fit can be neither timed nor stopped.
            refuse_above(MAX_ROWS[name], n_rows, f"rows for {short_name(name)}")
        k = settings.get("n_neighbors")
        if isinstance(k, int):
            entry = rule_named(name)
            refuse_above(entry.max_neighbors, k, f"neighbours for {entry.short}")
    if (largest := max((own.X.nbytes for own in own_sets.values()), default=0)) >= LARGE_TABLE:
        memory.require_room(COPIES_OF_A_TABLE * largest)
    return study(
        [own_sets.get(name) or make_dataset(name) for name in form.sets],
        form.rules,
        form.sweep,
        form.test,
        progress,
        protocol=form.protocol,
        folds=form.folds,
        repeats=form.repeats,
        scale=form.scale,
        seed=form.seed,
    )


@cached
def _example() -> Finding:
    return _run(EXAMPLE, {}, None)


def _own_sets(visit: Visit, current: Dataset) -> dict[str, Dataset]:
    """Those of the visitor's that the form names."""
    chosen = visit.study.sets
    added = {key: added_dataset(visit, key) for key in visit.study_tables if key in chosen}
    return added | ({"own": current} if "own" in chosen else {})


def _name_of_result(form: StudyForm, own_sets: Mapping[str, Dataset]) -> str:
    """It changes with anything that the result depends on, so an outdated result is known by its name."""
    digest = hashlib.sha256(form.model_dump_json().encode())
    for own in own_sets.values():
        labels, _ = own.coded_labels
        for part in (own.X.tobytes(), labels.tobytes(), own.scale.encode()):
            digest.update(part)
    return f"{STUDY} {digest.hexdigest()[:16]}"


def show() -> None:
    visit = open_page("experiments")
    own = current_dataset(visit.scene)
    ran = next((name for name in visit.findings if name.startswith(STUDY)), None)
    if not visit.has_touched_study and not ran:
        visit.study = StudyForm() if visit.has_chosen_data else EXAMPLE
    with st.sidebar:
        is_asked = _show_form(visit, own)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown("#### Is it better, and by how much?", width="stretch")
        glossary_menu()

    own_sets = _own_sets(visit, own)
    name = _name_of_result(visit.study, own_sets)
    with st.container():  # Always there, so that what follows keeps its place.
        finding = run_with_progress(partial(_run, visit.study, own_sets), remedy_for(visit.study)) if is_asked else None
        if ran and ran != name:
            st.warning("This result is from other settings or data than those chosen now. Press **Run** to renew it.")
        elif not ran and visit.study != EXAMPLE:
            st.info("This is an example, on Wine and Iris. Press **Run** for the result of your own choices.")
    if finding:
        visit.findings.pop(ran or "", None)
        visit.findings[name] = finding
        st.rerun()  # So that the browser is told to keep it.
    show_finding(visit.findings[ran] if ran else _example())
