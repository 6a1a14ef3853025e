from typing import Any

import streamlit as st

from nnlab.app.data_controls import data_controls, view_controls
from nnlab.app.export_menu import top_line
from nnlab.app.page import open_page
from nnlab.app.rule_controls import about_rule, outline_controls, parameter_controls, rule_choice
from nnlab.app.stage import stage
from nnlab.app.widgets import bound, folded, guarded, showing
from nnlab.scene.model import Query, Recipe

HINTS = {
    "samples": "Drag the ★: is its sample of distances to a class smaller than that to the rest?",
    "p-values": "Pale means that no class is significantly nearer than the rest.",
    "outliers": "Drag α: a point is an outlier while none of its p-values is under the staircase.",
}
PLAIN = {
    "rule": "ibt",
    "settings.metric": "euclidean",
    "settings.test": "ranksum",
    "show.tests": "samples",
    "show.outlines": (),
}
OUTLIERS = PLAIN | {
    "show.tests": "outliers",
    "settings.neighbors": "all",
    "show.alpha": 0.05,
    "show.only_unseen": False,
}
TWO_BLOBS = Recipe(name="blobs", n_classes=2)
DEMONSTRATIONS: dict[str, tuple[Recipe, dict[str, Any]]] = {
    "The Balance experiment": (
        Recipe(name="balance"),
        OUTLIERS | {"handling.unseen": "B", "handling.test_share": 0.2, "show.only_unseen": True},
    ),
    "A far-away point": (TWO_BLOBS, OUTLIERS | {"query": Query(x=16, y=13), "window": (-6, 18, -6, 15)}),
    "Like nearest centroid": (
        TWO_BLOBS,
        PLAIN | {"settings.test": "t", "settings.neighbors": "all", "show.outlines": ["centroid"]},
    ),
    "Exactly KNN": (
        Recipe(),
        PLAIN | {"settings.test": "precedence", "settings.n_neighbors": 7, "show.outlines": ["knn"]},
    ),
    "Exactly 1-NN": (
        Recipe(),
        PLAIN | {"settings.neighbors": "direct", "settings.n_neighbors": 3, "show.outlines": ["1nn"]},
    ),
}

visit = open_page("hypothesis_tests")


def show(view: str) -> None:
    # At k = 3 no p-value is small enough, and every point would be an outlier.
    visit.change({"show.tests": view} | ({"settings.neighbors": "all"} if view == "outliers" else {}))


def demonstrate(recipe: Recipe, changes: dict[str, Any]) -> None:
    visit.go(visit.scene.with_data(recipe).updated(changes))


top_line(visit, HINTS[visit.scene.show.tests])
stage()

with st.sidebar:
    data_controls(visit)
    view_controls(visit)
    view = showing(
        st.segmented_control, "Show", "tests view", visit.scene.show.tests, show, options=list(HINTS), required=True
    )
    rule = rule_choice(visit, ["ibt", "tbc", "idc"], instead="ibt") if view == "samples" else "ibt"
    parameter_controls(visit, [rule])
    if view == "outliers" and visit.scene.handling.unseen:
        bound(st.toggle, "Test only the unseen class", "show.only_unseen")
    for title, demonstration in DEMONSTRATIONS.items():
        st.button(title, on_click=guarded(demonstrate), args=demonstration, width="stretch")
    with folded("The formula, and outlines"):
        about_rule(rule)
        outline_controls(visit, ["1nn", "knn", "centroid"])
