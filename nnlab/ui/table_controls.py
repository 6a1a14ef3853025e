"""A control for each assumption made in reading a table."""

from typing import Any

import streamlit as st

from nnlab.data.tables import Ambiguous, Table
from nnlab.data.tables.formats import ENCODINGS, SEPARATORS
from nnlab.data.tables.reading import case_variants
from nnlab.errors import InputError
from nnlab.limits import MOST_CLASSES
from nnlab.ui.uploads import Upload, overrule, reopen
from nnlab.ui.visit import Visit
from nnlab.ui.widgets import showing

AS_FOUND = "as found"


def _choice(label: str, value: Any, names: dict[Any, str], on_change: Any) -> None:
    """Among ``names``, or whatever the reader finds for itself."""
    texts = [AS_FOUND, *names.values()]
    showing(
        st.selectbox,
        label,
        f"table {label}",
        names.get(value, AS_FOUND),
        lambda text: on_change([None, *names][texts.index(text)]),
        options=texts,
    )


def _spelling_controls(visit: Visit, upload: Upload) -> None:
    choices: dict[str, tuple[str, dict[Any, str]]] = {
        "decimal": ("Decimal mark", {".": "point: 1,234.5", ",": "comma: 1.234,5"}),
        "day_first": ("Dates", {True: "day first", False: "month first"}),
    }
    opening: dict[str, tuple[str, dict[Any, str]]] = {
        "header": ("Header", {True: "the first row", False: "none"}),
        "separator": ("Separator", SEPARATORS),
        "encoding": ("Encoding", {name: name for name in ENCODINGS}),
    }
    for key, (label, names) in choices.items():
        _choice(
            label, getattr(upload.choices, key), names, lambda value, key=key: overrule(visit, upload, **{key: value})
        )
    for key, (label, names) in opening.items():
        _choice(label, upload.opening.get(key), names, lambda value, key=key: reopen(visit, upload, **{key: value}))


def _role_controls(visit: Visit, upload: Upload, table: Table) -> None:
    names, choices = [column.name for column in table.columns], upload.choices
    try:
        label, features, _ = table.roles(choices)
    except InputError:
        label, features = None, []
    showing(
        st.selectbox,
        "Label",
        "table label",
        label and label.name,
        lambda name: overrule(visit, upload, label=name, features=None, bins=None),
        options=names,
    )
    if label is None:
        return
    if label.kind != "nominal" and (label.n_distinct > 5 or choices.bins):
        bins = {"min_value": 2, "max_value": MOST_CLASSES, "value": None, "placeholder": "use the values as they are"}
        showing(
            st.number_input,
            "Cut the label into classes",
            "table bins",
            choices.bins,
            lambda count: overrule(visit, upload, bins=count),
            **bins,
        )
    if label.n_distinct <= 10 * MOST_CLASSES and case_variants(label.cells.unique().tolist()):
        showing(
            st.toggle,
            "Merge labels that differ only in case",
            "table merge",
            choices.merge_case,
            lambda on: overrule(visit, upload, merge_case=on),
        )
    used = [column.name for column in features]
    nominal = [column.name for column in features if choices.kinds.get(column.name, column.kind) == "nominal"]

    def set_kinds(chosen: list[str]) -> None:
        changed = {name: "nominal" if name in chosen else "numeric" for name in set(chosen) ^ set(nominal)}
        overrule(visit, upload, kinds=dict(choices.kinds) | changed)

    others = [name for name in names if name != label.name]
    showing(
        st.multiselect,
        "Features",
        "table features",
        used,
        lambda chosen: overrule(visit, upload, features=chosen),
        options=others,
    )
    showing(st.multiselect, "Of these, nominal", "table nominal", nominal, set_kinds, options=used, placeholder="none")


def table_controls(visit: Visit, upload: Upload) -> None:
    if upload.table and len(sheets := upload.table.sheets) > 1:
        _choice(
            "Sheet",
            upload.opening.get("sheet"),
            {name: f"“{name}”" for name in sheets},
            lambda name: reopen(visit, upload, sheet=name),
        )
    if upload.table:
        _role_controls(visit, upload, upload.table)
    with st.expander("Spelling", expanded=upload.problem is not None and upload.table is None):
        _spelling_controls(visit, upload)


def ways_out(visit: Visit, upload: Upload) -> None:
    """One button for each reading of an ambiguous table."""
    doubt = upload.problem
    if not isinstance(doubt, Ambiguous):
        return
    kinds = dict(upload.choices.kinds)
    readings: dict[str, dict[str, dict[str, Any]]] = {
        "decimal": {"A comma marks decimals": {"decimal": ","}, "A point marks decimals": {"decimal": "."}},
        "day_first": {"The day comes first": {"day_first": True}, "The month comes first": {"day_first": False}},
        "kinds": {
            "Numeric: such cells are missing": {"kinds": kinds | {doubt.column: "numeric"}},
            "Nominal: each value is a category": {"kinds": kinds | {doubt.column: "nominal"}},
        },
        "bins": {f"Cut it into {count} classes": {"bins": count} for count in (2, 3, 4)},
        "label": {"Cut the last column into 3 classes": {"label": -1, "bins": 3}},
    }
    with st.container(horizontal=True):
        for text, choices in readings[doubt.option].items():
            st.button(text, on_click=overrule, args=(visit, upload), kwargs=choices)
