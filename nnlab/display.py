"""How results show in a notebook.

Jupyter asks the result itself, but its picture is drawn several layers above it. So the drawing function is named
here and loaded on first use, and the library works without any of the code for pictures.
"""

from pkgutil import resolve_name

_DRAWN_BY = {
    "Dataset": "nnlab.notebook.pictures:dataset_html",
    "DecisionMap": "nnlab.notebook.pictures:map_html",
    "Explanation": "nnlab.notebook.pictures:explanation_html",
    "Scene": "nnlab.notebook.pictures:scene_html",
}


def html_of(result: object) -> str:
    kind = next(kind.__name__ for kind in type(result).__mro__ if kind.__name__ in _DRAWN_BY)
    return resolve_name(_DRAWN_BY[kind])(result)
