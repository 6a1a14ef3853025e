"""Tables as people save them: file → cells (``formats``, ``framing``) → columns (``columns``) → roles → data set."""

from nnlab.data.tables.columns import Ambiguous
from nnlab.data.tables.reading import Choices, Table, open_table, read_table

__all__ = ["Ambiguous", "Choices", "Table", "open_table", "read_table"]
