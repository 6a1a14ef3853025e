"""What the app takes. The library has no limits."""

from nnlab.errors import InputError

MEGABYTE = 2**20
MAX_BYTES = 50 * MEGABYTE
MAX_ROWS = 200_000
MAX_COLUMNS = 2_000
MAX_CLASSES = 100
MAX_NEIGHBORS = 100
MAX_VOTERS = 1_000  # The k of KNN and WKNN, which build nothing from their neighbours.
MAX_STUDY_TABLES = 30  # In one comparison, besides the built-in sets.
MAX_EDITS = 5_000
MAX_WORK_MINUTES = 10  # Of one processor, for a picture, an experiment or a file.
MAX_SEED = 2**32 - 1  # The largest that RandomState takes, in the library too.
MAX_CELLS = MAX_BYTES // 2  # As text, each cell takes at least a digit and a separator.


def refuse_above(limit: int, count: int, what: str) -> None:
    """Raises InputError if ``count`` is past the limit. ``what`` completes the words "too many"."""
    if count <= limit:
        return
    stated = f"{limit / MEGABYTE:g} MB" if what.startswith("bytes") else f"{limit:,}"
    raise InputError(
        f"This has too many {what}: the app's limit is {stated}. The Python library, nnlab, has no such limit."
    )


def too_long(seconds: float, remedy: str) -> str:
    """What a visitor is told of work that would take so long. ``remedy`` says how else to have it done."""
    minutes = round(seconds / 60)
    time = f"{minutes / 60:,.0f} hours" if minutes >= 120 else f"{minutes} minutes"
    expected = f"about {time}" if minutes > MAX_WORK_MINUTES else "too long"
    return f"At its pace so far, this would take {expected}: the app's limit is {MAX_WORK_MINUTES} minutes. {remedy}"


def refuse_large_table(n_rows: int, n_columns: int, how_counted: str = "") -> None:
    refuse_above(MAX_ROWS, n_rows, "rows")
    refuse_above(MAX_COLUMNS, n_columns, "columns" + how_counted)
    refuse_above(MAX_CELLS, n_rows * n_columns, "cells" + how_counted)
