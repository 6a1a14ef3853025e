"""What the app takes. The library has no limits."""

from nnlab.errors import InputError

MAX_BYTES = 50 * 2**20
MAX_ROWS = 200_000
MAX_COLUMNS = 2_000
MAX_CLASSES = 100
MAX_NEIGHBORS = 100
MAX_EDITS = 5_000
MAX_CELLS = MAX_BYTES // 2  # As text, each cell takes at least a digit and a separator.


def refuse_above(limit: int, count: int, what: str) -> None:
    if count > limit:
        stated = f"{limit / 2**20:g} MB" if what.startswith("bytes") else f"{limit:,}"
        raise InputError(
            f"This has too many {what}: the app's limit is {stated}. The Python library, nnlab, has no such limit."
        )
