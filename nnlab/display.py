"""How results show in a notebook.

Jupyter asks the result itself, but its picture is drawn several layers above it. So the drawing function is named
here and loaded on first use, and the library works without any of the code for pictures.
"""

from pkgutil import resolve_name

_DRAWN_BY = {"Explanation": "nnlab.views.notebook:explanation_html"}


def html_of(result: object) -> str:
    return resolve_name(_DRAWN_BY[type(result).__name__])(result)
