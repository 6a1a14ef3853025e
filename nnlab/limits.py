"""What the app takes. The library has no limits."""

from nnlab.errors import InputError

MOST_BYTES = 50 * 2**20
MOST_ROWS = 200_000
MOST_COLUMNS = 2_000
MOST_CLASSES = 100
MOST_NEIGHBORS = 100
MOST_EDITS = 5_000
MOST_CELLS = MOST_BYTES // 2  # As text, each cell takes at least a digit and a separator.


def refuse_above(limit: int, count: int, what: str) -> None:
    if count > limit:
        stated = f"{limit / 2**20:g} MB" if what.startswith("bytes") else f"{limit:,}"
        raise InputError(
            f"This has too many {what}: the app's limit is {stated}. The Python library, nnlab, has no such limit."
        )
