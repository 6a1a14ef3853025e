import streamlit as st

from nnlab.app.data_controls import data_controls, view_controls
from nnlab.app.export_menu import top_line
from nnlab.app.page import open_page
from nnlab.app.rule_controls import about_rule, outline_controls, parameter_controls, rule_choice
from nnlab.app.stage import stage
from nnlab.app.widgets import bound, folded

visit = open_page("explore")
top_line(visit, "Click or drag the ★ to see why the rule decides. Drag any point, and the map follows.")
stage()

with st.sidebar:
    data_controls(visit)
    view_controls(visit, matrix=True)
    rule = rule_choice(visit)
    parameter_controls(visit, [rule])
    about_rule(rule)
    if (box := folded("Shading and outlines")).open:
        with box:
            bound(st.toggle, "Shade by margin", "show.margin")
            outline_controls(visit, ["1nn", "centroid"])
