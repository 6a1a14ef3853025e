"""The top bar. A page with controls of its own has a script in ``pages/``. Any other is a view of the catalogue."""

from collections import defaultdict
from functools import partial
from typing import Any

import streamlit as st

from nnlab.app.page import HOME, PAGES
from nnlab.app.pages import view

SCRIPTS = ("lessons", "data", "experiments", "papers")


def navigation() -> Any:
    pages = {}
    groups = defaultdict(list)
    for name, (title, group) in PAGES.items():
        content = f"pages/{name}.py" if name in SCRIPTS else partial(view.show, name)
        pages[name] = st.Page(content, title=title, url_path=name, default=name == HOME)
        groups[group].append(pages[name])
    st.session_state.pages = pages  # For a page that must send the visitor on to another.
    return st.navigation(groups, position="top")
