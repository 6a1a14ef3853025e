"""A user's table as a scene stores it: zlib of float64 rows, each with the number of its class last."""

import zlib
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from nnlab.arrays import Floats
from nnlab.data.dataset import Dataset
from nnlab.errors import InputError
from nnlab.limits import MAX_CLASSES, MAX_COLUMNS, MAX_ROWS, refuse_large_table
from nnlab.scene.section import Section

Feature = Annotated[int, Field(ge=0, lt=2**31)]

STORED_FLOAT = np.dtype("<f8")  # Little-endian on every machine.
NO_LABEL = -1
DAMAGED = "The table in this scene is damaged: its values do not match its description."


class StoredTable(Section):
    """A user's table. ``pack`` writes its ``values``, and ``unpack`` reads them."""

    name: str
    label_name: str
    feature_names: Annotated[tuple[str, ...], Field(min_length=1, max_length=MAX_COLUMNS)]
    categories: tuple[tuple[Feature, tuple[str, ...]], ...]
    classes: Annotated[tuple[str, ...], Field(min_length=1, max_length=MAX_CLASSES)]
    notes: tuple[str, ...]
    n_rows: Annotated[int, Field(ge=1, le=MAX_ROWS)]
    values: bytes = Field(repr=False)

    @model_validator(mode="after")
    def _keep_to_the_limits(self) -> Self:
        """Before anything is unpacked, since a few bytes can stand for a very large table."""
        refuse_large_table(self.n_rows, len(self.feature_names))
        return self


def pack(data: Dataset, checked: bool) -> StoredTable:
    """Unless ``checked``, the table may be past the app's limits."""
    labels, classes = data.coded_labels
    rows = np.column_stack([data.X, labels])
    if len(data.queries):
        unlabelled = np.column_stack([data.queries, np.full(len(data.queries), NO_LABEL)])
        rows = np.vstack([rows, unlabelled])
    make_table = StoredTable if checked else StoredTable.model_construct
    return make_table(
        name=data.name,
        label_name=data.label_name,
        feature_names=tuple(data.feature_names),
        categories=tuple(data.categories.items()),
        classes=classes,
        notes=tuple(data.notes),
        n_rows=len(rows),
        values=zlib.compress(rows.astype(STORED_FLOAT).tobytes(), level=zlib.Z_BEST_SPEED),
    )


def unpack(table: StoredTable) -> Dataset:
    rows = _decompressed(table)
    X = rows[:, :-1]
    labels = rows[:, -1]
    if not _matches_description(table, X, labels):
        raise InputError(DAMAGED)
    is_labelled = labels != NO_LABEL
    class_names = np.array(table.classes, dtype=object)
    return Dataset(
        X=X[is_labelled],
        y=class_names[labels[is_labelled].astype(int)],
        feature_names=list(table.feature_names),
        name=table.name,
        label_name=table.label_name,
        categories=dict(table.categories),
        queries=X[~is_labelled],
        notes=list(table.notes),
    )


def _decompressed(table: StoredTable) -> Floats:
    n_columns = len(table.feature_names) + 1
    n_bytes = table.n_rows * n_columns * STORED_FLOAT.itemsize
    unpacker = zlib.decompressobj()
    try:
        # One byte more than is due shows that there is too much, without unpacking all of it.
        content = unpacker.decompress(table.values, max_length=n_bytes + 1)
    except zlib.error:
        raise InputError(DAMAGED) from None
    if len(content) != n_bytes or not unpacker.eof:
        raise InputError(DAMAGED)
    return np.frombuffer(content, STORED_FLOAT).reshape(table.n_rows, n_columns)


def _matches_description(table: StoredTable, X: Floats, labels: Floats) -> bool:
    if len(set(table.feature_names)) < len(table.feature_names) or np.isinf(X).any():
        return False
    for column, names in dict(table.categories).items():
        if column >= X.shape[1]:
            return False
        codes = X[:, column]
        if not np.isin(codes[~np.isnan(codes)], np.arange(len(names))).all():
            return False
    return bool(np.isin(labels, np.arange(NO_LABEL, len(table.classes))).all())
