"""The app's own scripts, styles and icons."""

import hashlib
import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from nnlab.render import web
from nnlab.stage import web as stage_web

FOLDER = Path(__file__).parent / "web"


@cache
def web_file(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")


@cache
def script() -> bytes:
    """All modules and the stage's styles. The browser fetches them once, and not with every run of a page."""
    styles = json.dumps(stage_web.style_sheet())
    add_styles = f'document.head.append(Object.assign(document.createElement("style"), {{ textContent: {styles} }}));'
    return f"{web.bundle(stage_web.FOLDER, FOLDER)}{add_styles}\nexport {{ load }};\n".encode()


@cache
def _starter(module: str) -> str:
    # The digest changes the address with the script, so a browser may keep it for ever.
    address = f"nnlab.js?{hashlib.sha256(script()).hexdigest()[:12]}"
    return f"""
        const loading = import(new URL("{address}", location.href).href).then(({{ load }}) => load("{module}.js"));
        export default (component) => void loading.then(({{ mount }}) => mount(component));
    """


def component(module: str) -> Callable[..., Any]:
    """A Streamlit component that calls ``mount`` in this module of ``web/``."""
    return st.components.v2.component(f"nnlab_{module}", js=_starter(module), isolate_styles=False)
