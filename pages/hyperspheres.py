import streamlit as st

from nnlab.app.data_controls import data_controls, view_controls
from nnlab.app.export_menu import top_line
from nnlab.app.page import open_page
from nnlab.app.rule_controls import about_rule, outline_controls, parameter_controls
from nnlab.app.stage import stage
from nnlab.app.widgets import bound, choose, folded, switch

HINTS = {
    "blend": "Drag λ and watch the big spheres push the boundary. Hover over a point to see what limits its sphere.",
    "hc": "At g = 0 this is 1-NN. Switch to log distances: at g = 2 the boundary lands on ANN's dotted line.",
}

visit = open_page("hyperspheres")
top_line(visit, HINTS[visit.scene.show.sphere_rule])
stage()

with st.sidebar:
    data_controls(visit)
    view_controls(visit)
    rule = switch("Rule", "show.sphere_rule", {"blend": "ANN to HC", "hc": "HC alone"})
    parameter_controls(visit, [rule])
    units = {unit: f"× {unit:g}" for unit in (0.01, 0.1, 1.0, 10.0, 100.0)}
    choose(
        "The data's unit",
        "handling.unit",
        units,
        help="ANN and HC ignore it. A blend adds a ratio to a length, so it does not.",
    )
    outline_controls(visit, ["1nn", "ann", "hc"])
    bound(st.toggle, "Spheres", "show.spheres")
    with folded("The formula"):
        about_rule(rule)
