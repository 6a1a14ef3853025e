"""The menu that lists every term with its meaning."""

import streamlit as st

from nnlab.app.markdown import literal
from nnlab.render.glossary import TERMS


def glossary_menu() -> None:
    menu = st.popover("Glossary", key="Glossary menu", on_change="rerun", type="tertiary")
    if not menu.open:
        return
    lines = [f"**{literal(name)}**: {literal(TERMS[name].meaning)}" for name in sorted(TERMS, key=str.casefold)]
    with menu:
        st.caption("In a picture, tap any word with a dotted line under it.")
        st.markdown("\n\n".join(lines))
