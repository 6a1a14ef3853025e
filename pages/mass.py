import streamlit as st

from nnlab.app.data_controls import data_controls, view_controls
from nnlab.app.export_menu import top_line
from nnlab.app.page import open_page
from nnlab.app.rule_controls import parameter_control
from nnlab.app.stage import stage
from nnlab.app.widgets import bound, choose, switch
from nnlab.rules.catalogue import MASS_PAPER, PARAMETERS
from nnlab.scene.fitting import SceneModels

HINTS = {
    "contours": "Drag the ★, or click a point to measure to it. Then warp an axis: mass keeps its neighbours.",
    "dimensions": "Raise the dimension: contrast collapses for all three, but mass makes fewer hubs.",
    "retrieval": "One row and its ten nearest under each measure. A × marks another class.",
}

visit = open_page("mass")
top_line(visit, HINTS[visit.scene.show.mass])
stage()

with st.sidebar:
    data_controls(visit)
    view = choose(
        "Show", "show.mass", {"contours": "Contours", "dimensions": "High dimensions", "retrieval": "Retrieval"}
    )
    if view == "contours":
        view_controls(visit)
        switch("Warp the first axis", "show.warp", {"none": "No", "log": "Log", "cube": "Cube", "unit": "× 10"})
    elif view == "dimensions":
        choose("Points", "show.cloud", {"uniform": "Uniform", "normal": "Normal", "own": "The data above"})
    else:
        bound(
            st.number_input,
            "Row",
            "show.row",
            min_value=0,
            max_value=max(len(SceneModels(visit.scene).scene_data.X) - 1, 1),
        )
        st.caption("Choose Digits to see the rows as images.")
    if view != "retrieval":
        parameter_control(PARAMETERS["p"])
    st.latex(r"m_p(x, y) = \Big(\tfrac1M \sum_f \big(\tfrac{|R_f|}{N}\big)^p\Big)^{1/p}")
    st.markdown(
        "$|R_f|$ counts the training values between $x$ and $y$ in feature $f$. Two points are far apart "
        "when many others lie between them."
    )
    st.caption(f"Source: *{MASS_PAPER}*")
