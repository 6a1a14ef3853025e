"""Tables as people save them.

A file becomes a grid of text (``sources``, ``formats`` and a module for each format). ``framing`` finds the columns in
it, ``roles`` picks the label and the features, and ``values`` and ``labels`` convert them for ``reading``.
``queries`` reads rows to predict, and ``writing`` puts the predictions back into their file.
"""

from nnlab.data.tables.choices import Ambiguous, ReadOptions
from nnlab.data.tables.queries import Queries, read_queries
from nnlab.data.tables.reading import Table, open_table, read_table

__all__ = ["Ambiguous", "Queries", "ReadOptions", "Table", "open_table", "read_queries", "read_table"]
