"""A view as a page: its hint, its picture, and its options in the sidebar."""

from functools import partial

import streamlit as st

from nnlab.app import axes_controls  # noqa: F401  It registers the widget for the option FeatureAxes.
from nnlab.app.data_controls import data_controls
from nnlab.app.export_menu import top_line
from nnlab.app.options import show_options
from nnlab.app.page import HOME, open_page
from nnlab.app.pages.lessons import start_first_lesson
from nnlab.app.stage import stage
from nnlab.app.visit import Visit
from nnlab.scene.cache import is_large
from nnlab.views.catalogue import view_named
from nnlab.views.common.view import View


def _sidebar(visit: Visit, view: View) -> None:
    with st.sidebar:
        if view.uses_data:
            data_controls(visit)
        show_options(view.options(visit.scene), visit)


def show(name: str) -> None:
    visit = open_page(name)
    view = view_named(name)
    top_line(visit, view.hint(visit.scene), for_newcomers=partial(start_first_lesson, visit) if name == HOME else None)
    if is_large(visit.scene.data):  # The picture may take long, and the controls are the way out.
        _sidebar(visit, view)
        stage()
    else:
        stage()
        _sidebar(visit, view)
