"""Reads DataFrames and Parquet files, whose columns have types."""

import io

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from nnlab.data.tables.grid import Declaration, Grid, Limits, ParquetFile, parsing
from nnlab.errors import InputError

# By NumPy's letter for the type. Text declares nothing, since programs often keep numbers and dates as text.
_DECLARATIONS = {
    "b": Declaration("nominal"),
    "i": Declaration("numeric", decimal="."),
    "u": Declaration("numeric", decimal="."),
    "f": Declaration("numeric", decimal="."),
    "M": Declaration("date"),
    "m": Declaration("time"),
}


def as_text(column: pd.Series) -> pd.Series:
    """Typed cells as the text that reads back to them, "" where missing."""
    column = column.reset_index(drop=True)
    if isinstance(column.dtype, pd.CategoricalDtype):
        names = as_text(column.cat.categories.to_series())
        return names.reindex(column.cat.codes, fill_value="").reset_index(drop=True)
    if isinstance(column.dtype, pd.SparseDtype):
        column = column.sparse.to_dense()
    if column.dtype.kind in "iuf":
        return pd.Series(pa.Array.from_pandas(column).cast(pa.string()), dtype="str").fillna("")
    with parsing("table"):  # Bytes are decoded here.
        return column.astype("str").fillna("")


def _declaration(column: pd.Series) -> Declaration:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return Declaration("nominal")
    return _DECLARATIONS.get(column.dtype.kind, Declaration())


def read_frame(frame: pd.DataFrame) -> Grid:
    columns = {position: frame.iloc[:, position] for position in range(frame.shape[1])}
    return Grid(
        pd.DataFrame({position: as_text(column) for position, column in columns.items()}),
        names=[str(name) for name in frame.columns],
        declarations={position: _declaration(column) for position, column in columns.items()},
        decimal=".",
    )


def _categorical_names(schema: pa.Schema) -> set[str]:
    """Parquet stores a categorical of numbers as plain numbers, so pandas keeps a record of its own."""
    with parsing("Parquet file"):
        recorded = (schema.pandas_metadata or {}).get("columns", [])
    from_pandas = {str(column.get("name")) for column in recorded if column.get("pandas_type") == "categorical"}
    return from_pandas | {column.name for column in schema if pa.types.is_dictionary(column.type)}


def _text_size(table: pa.Table) -> int:
    """The bytes that the texts will take once each cell has its own copy."""
    chunks = [chunk for column in table.columns for chunk in column.chunks if pa.types.is_dictionary(chunk.type)]
    with parsing("Parquet file"):
        lengths = [pc.binary_length(chunk.dictionary).take(chunk.indices) for chunk in chunks]
    return sum(pc.sum(length).as_py() or 0 for length in lengths)


def read_parquet(content: bytes, limits: Limits) -> Grid:
    with parsing("Parquet file"):
        about = pq.read_metadata(io.BytesIO(content))
        schema = about.schema.to_arrow_schema()
        groups = [about.row_group(number) for number in range(about.num_row_groups)]
    limits.check_shape(sum(group.num_rows for group in groups), about.num_columns)
    limits.check_unpacked_size(sum(group.total_byte_size for group in groups))
    if any(pa.types.is_nested(column.type) for column in schema):
        raise InputError("This Parquet file has a column of lists or records. Each cell must hold one value.")

    # Read as dictionaries, repeated texts take little room until their size is checked.
    with parsing("Parquet file"):
        table = pq.ParquetFile(io.BytesIO(content), read_dictionary=list(range(about.num_columns))).read()
        table.validate(full=True)
    limits.check_unpacked_size(_text_size(table))
    with parsing("Parquet file"):
        frame = table.to_pandas()
        frame = frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)

    grid = read_frame(frame)
    grid.original = ParquetFile(content)
    categorical = _categorical_names(schema)
    for position, (name, dtype) in enumerate(frame.dtypes.items()):
        if str(name) in categorical:
            grid.declarations[position] = Declaration("nominal")
        elif isinstance(dtype, pd.CategoricalDtype):  # Plain text, which was only read as a dictionary.
            grid.declarations[position] = Declaration()
    return grid
