"""Loading a visitor's table, and a control for each assumption made in reading it."""

from collections.abc import Callable
from functools import partial
from pathlib import PurePath
from typing import Any

import streamlit as st

from nnlab.app.uploads import Refusal, Upload
from nnlab.app.visit import Visit
from nnlab.app.widgets import controlled, guarded
from nnlab.data.dataset import Dataset
from nnlab.data.tables import Ambiguous, Table
from nnlab.data.tables.delimited import SEPARATORS
from nnlab.data.tables.formats import ENCODINGS
from nnlab.data.tables.labels import case_variants
from nnlab.errors import InputError
from nnlab.limits import MAX_BYTES, MAX_CLASSES, MEGABYTE
from nnlab.scene.sources import recipe_of

AS_FOUND = "as found"
MAX_MEGABYTES = MAX_BYTES // MEGABYTE

Reread = Callable[[Upload], None]


def with_two_classes(data: Dataset) -> Dataset:
    if len(classes := data.coded_labels[1]) < 2:
        raise InputError(f"Every row has the class “{classes[0]}” in “{data.label_name}”. A rule needs two classes.")
    return data


def load(visit: Visit, upload: Upload, replaces: Upload | None = None) -> None:
    """Make it the scene's data. If that fails everything stays as it was, and ``visit.refusal`` says why."""
    try:
        scene = visit.scene.with_data(recipe_of(with_two_classes(upload.dataset())))
        if replaces is not None and replaces is visit.upload:
            scene = scene.updated({"handling": visit.scene.handling})
        visit.go(scene)
    except InputError as reason:
        visit.refusal = Refusal(upload, reason.with_traceback(None), replaces)
        if visit.scene.page != "data":
            way_out = " You can choose under “Your data”." if isinstance(reason, Ambiguous) else ""
            visit.problem = f"“{upload.name}” was not loaded. {reason}{way_out}"
        return
    assert scene.data.table
    visit.uploads[scene.data.table] = upload
    visit.refusal = None


def file_box(label: str, key: str, take: Reread, **options: Any) -> None:
    def on_upload() -> None:
        if file := st.session_state[key]:
            take(Upload(file.getvalue(), PurePath(file.name).stem))

    st.file_uploader(label, key=key, on_change=guarded(on_upload), max_upload_size=MAX_MEGABYTES, **options)


def upload_box(visit: Visit) -> None:
    formats = "CSV, text, Excel, Parquet, ARFF, KEEL or Orange; also as .gz or .zip"
    file_box("Upload a table", "table file", lambda upload: load(visit, upload), help=formats)


class TableControls:
    """The controls of one upload. Each change calls ``reread`` with the upload as it then is."""

    def __init__(self, upload: Upload, reread: Reread, key: str) -> None:
        self._upload = upload
        self._reread = reread
        self._key = key

    def show(self) -> None:
        table = self._upload.table_if_open()
        if table and len(table.sheets) > 1:
            self._opening_menu("Sheet", "sheet", {name: f"“{name}”" for name in table.sheets})
        if table:
            self._roles(table)
        if isinstance(self._upload.source, bytes):
            with st.expander("Spelling", expanded=table is None):
                self._choice_menu("Decimal mark", "decimal", {".": "point: 1,234.5", ",": "comma: 1.234,5"})
                self._choice_menu("Dates", "day_first", {True: "day first", False: "month first"})
                self._opening_menu("Header", "header", {True: "the first row", False: "none"})
                self._opening_menu("Separator", "separator", SEPARATORS)
                self._opening_menu("Encoding", "encoding", {name: name for name in ENCODINGS})

    def ways_out(self, doubt: InputError) -> None:
        """One button for each reading of an ambiguous table."""
        if not isinstance(doubt, Ambiguous):
            return
        kinds = dict(self._upload.choices.kinds)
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
                st.button(text, key=f"{self._key} {text}", on_click=guarded(partial(self._choose, **choices)))

    def _choose(self, **choices: Any) -> None:
        self._reread(self._upload.with_choices(**choices))

    def _control(
        self, widget: Callable[..., Any], label: str, value: Any, on_change: Callable[[Any], object], /, **options: Any
    ) -> None:
        controlled(widget, label, f"{self._key} {label}", value, on_change, **options)

    def _menu(self, label: str, value: Any, names: dict[Any, str], on_change: Callable[[Any], object]) -> None:
        """Among ``names``, or whatever the reader finds for itself."""
        values = {AS_FOUND: None} | {text: own for own, text in names.items()}
        shown = names.get(value, AS_FOUND)
        self._control(st.selectbox, label, shown, lambda text: on_change(values[text]), options=list(values))

    def _choice_menu(self, label: str, option: str, names: dict[Any, str]) -> None:
        self._menu(label, getattr(self._upload.choices, option), names, lambda value: self._choose(**{option: value}))

    def _opening_menu(self, label: str, option: str, names: dict[Any, str]) -> None:
        def reopen(value: Any) -> None:
            self._reread(self._upload.reopened(**{option: value}))

        self._menu(label, self._upload.opening.get(option), names, reopen)

    def _roles(self, table: Table) -> None:
        choices = self._upload.choices
        names = [column.name for column in table.columns]
        try:
            label, features, _ = table.roles(choices)
        except InputError:
            label, features = None, []

        def set_label(name: str) -> None:
            self._choose(label=name, features=None, bins=None)

        self._control(st.selectbox, "Label", label and label.name, set_label, options=names)
        if label is None:
            return
        if label.kind != "nominal" and (label.n_distinct > 5 or choices.bins):
            self._control(
                st.number_input,
                "Cut the label into classes",
                choices.bins,
                lambda count: self._choose(bins=count),
                min_value=2,
                max_value=MAX_CLASSES,
                placeholder="use the values as they are",
                value=None,
            )
        if label.n_distinct <= 10 * MAX_CLASSES and case_variants(label.cells.unique().tolist()):
            text = "Merge labels that differ only in case"
            self._control(st.toggle, text, choices.merge_case, lambda is_on: self._choose(merge_case=is_on))

        used = [column.name for column in features]
        nominal = [column.name for column in features if choices.kinds.get(column.name, column.kind) == "nominal"]

        def set_kinds(chosen: list[str]) -> None:
            changed = {name: "nominal" if name in chosen else "numeric" for name in set(chosen) ^ set(nominal)}
            self._choose(kinds=dict(choices.kinds) | changed)

        others = [name for name in names if name != label.name]
        self._control(st.multiselect, "Features", used, lambda chosen: self._choose(features=chosen), options=others)
        self._control(st.multiselect, "Of these, nominal", nominal, set_kinds, options=used, placeholder="none")
