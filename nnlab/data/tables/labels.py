"""Turns the label's column into classes."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from nnlab import checks
from nnlab.arrays import Floats
from nnlab.data.tables.categories import lookalikes
from nnlab.data.tables.choices import Ambiguous
from nnlab.data.tables.columns import BLANK, MISSING, NO_NUMBER, Column, listed
from nnlab.errors import InputError

_MAX_MEASURED_CLASSES = 20  # With more different numbers than this, a label may be a measurement.
_MIN_ROWS_PER_CODE = 4  # Whole numbers that repeat so often, on average, are codes for classes all the same.
_PAIRS_LISTED = 8


def case_variants(labels: Sequence[str]) -> dict[str, str]:
    """Each label that differs from an earlier one only in letter case, and that earlier one."""
    first: dict[str, str] = {}
    variants = {}
    for label in labels:
        earlier = first.setdefault(label.casefold(), label)
        if earlier != label:
            variants[label] = earlier
    return variants


def binned_labels(label: Column, values: Floats, n_bins: int, notes: list[str]) -> pd.Series:
    """A measurement cut into classes of about equal size, missing where a row has none."""
    n_bins = checks.whole("bins", n_bins, 2)
    if len(np.unique(values[~np.isnan(values)])) < 2:
        raise InputError(f"“{label.name}” cannot be cut into classes: it needs two different numbers.")
    ranges = pd.qcut(pd.Series(values, index=label.cells.index), n_bins, duplicates="drop")
    notes.append(f"“{label.name}” was cut into {len(ranges.cat.categories)} classes of about equal size.")
    names = [f"{number}: up to {span.right:g}" for number, span in enumerate(ranges.cat.categories, start=1)]
    return ranges.cat.rename_categories(names).astype("str")


def typed_labels(label: Column, kind: str, merge_case: bool, notes: list[str]) -> pd.Series:
    """The labels as typed, missing where a row has none."""
    max_classes = _MAX_MEASURED_CLASSES
    if label.is_whole:
        max_classes = max(max_classes, len(label.cells) // _MIN_ROWS_PER_CODE)
    if kind == "numeric" and label.n_distinct > max_classes:
        raise Ambiguous(
            f"The label “{label.name}” is a measurement with {label.n_distinct:,} different values, not a class. "
            "Choose another label, or how many classes (bins) to cut this one into.",
            "bins",
        )
    # Among numbers, NA is a gap. It is a class among words, or where the file declares it as one.
    labels = label.cells.where(~label.among(NO_NUMBER if label.kind == "numeric" else BLANK))
    names = labels.value_counts().index.tolist()
    if doubtful := [name for name in names if name.lower() in (*MISSING, "none")]:
        notes.append(
            f"The labels {listed(doubtful)} are classes of their own; empty those cells if they mean “missing”."
        )
    if variants := case_variants(names):
        pairs = [f"“{variant}” and “{first}”" for variant, first in variants.items()]
        outcome = "merged" if merge_case else "kept apart"
        notes.append(f"Labels that differ only in letter case were {outcome}: {'; '.join(pairs[:_PAIRS_LISTED])}.")
    if twins := lookalikes([name for name in names if name not in variants]):
        notes.append(f"Labels that look alike were kept apart: {listed(twins)}.")
    return labels.replace(variants) if merge_case else labels
