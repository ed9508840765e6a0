"""Sources whose columns have types: DataFrames and Parquet files. Both go through PyArrow."""

import io
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from olviz import limits
from olviz.progress import stop_if_abandoned
from olviz.streams.reading.numbers import EXACT, Cells, spell_cell
from olviz.streams.reading.options import CATEGORY, DATES, LEFT_OUT
from olviz.streams.reading.sizes import MB, check_bytes
from olviz.streams.reading.table import Column, Table, unique_names

if TYPE_CHECKING:
    import pandas as pd


def frame_table(frame: "pd.DataFrame") -> Table:
    """A DataFrame as a table. A categorical column stays one, and the index is not read."""
    names, notes = unique_names([str(name).strip() for name in frame.columns])
    notes += [f"Left out the index ({name})." for name in frame.index.names if name is not None]
    columns = [_from_series(name, frame.iloc[:, i]) for i, name in enumerate(names)]
    return Table(tuple(columns), np.arange(len(frame)) + 1, tuple(notes), "a DataFrame")


def _from_series(name: str, series: "pd.Series[Any]") -> Column:
    categorical = series.dtype.name == "category"
    if categorical and series.cat.categories.dtype.name == "interval":
        series = series.cat.rename_categories(str)  # the bins of pandas.cut
    try:
        cells = pa.array(series, from_pandas=True)
    except (pa.ArrowException, TypeError, OverflowError):  # a mixture of types
        cells = pa.array(map(spell_cell, series.astype(object).where(series.notna(), None)))
    return _column(name, cells, categorical)


def read_parquet(data: bytes) -> Table:
    """A Parquet file. Its footer gives the sizes, so limits are checked before it is unpacked."""
    footer = pq.ParquetFile(io.BytesIO(data))
    schema, metadata = footer.schema_arrow, footer.metadata
    groups = [metadata.row_group(k) for k in range(metadata.num_row_groups)]
    rows = max(metadata.num_rows, sum(group.num_rows for group in groups))
    limits.check_size(rows, len(schema) - 1, "The file")
    chunks = [group.column(i) for group in groups for i in range(group.num_columns)]
    texts = [chunk for chunk in chunks if chunk.physical_type == "BYTE_ARRAY"]
    check_bytes(sum(chunk.total_uncompressed_size for chunk in texts), "Once unpacked, its text")
    # In one encoding a text costs only what it adds to the one before. Read that in small steps.
    steps = {
        chunk.path_in_schema: limits.FILE_MB.value * MB // max(chunk.total_uncompressed_size, 1)
        for chunk in sorted(texts, key=lambda chunk: chunk.total_uncompressed_size)
        if "DELTA_BYTE_ARRAY" in chunk.encodings
    }
    # As dictionaries, so that a long text that repeats is held once.
    repeats = {c.path_in_schema for c in texts if c.has_dictionary_page} & set(schema.names)
    source = pq.ParquetFile(io.BytesIO(data), read_dictionary=list(repeats - set(steps)))
    index = (schema.pandas_metadata or {}).get("index_columns", [])
    fields = [field for field in schema if field.name not in index]
    names, notes = unique_names([field.name.strip() for field in fields])
    notes += [f"Left out the index ({name})." for name in index if isinstance(name, str)]
    columns, size = [], 0
    for place, (name, field) in enumerate(zip(names, fields, strict=True)):
        if pa.types.is_nested(field.type) or pa.types.is_fixed_size_binary(field.type):
            columns.append(_unreadable(name, rows))
            continue
        copy = [earlier.name for earlier in fields[:place]].count(field.name)
        parts, step = [], min(steps.get(field.name, rows), rows)
        for batch in source.iter_batches(max(step, 1), columns=[field.name]):
            stop_if_abandoned()
            parts.append(batch.column(copy))
            size += parts[-1].nbytes if field.name in steps else 0
            check_bytes(size, "The file was read only in part, and its text already")
        cells = pa.chunked_array(parts or [pa.array([], field.type)])
        columns.append(_column(name, cells, pa.types.is_dictionary(field.type)))
    return Table(tuple(columns), np.arange(rows) + 1, tuple(notes), "Parquet")


def _unreadable(name: str, rows: int) -> Column:
    reason = "it holds neither numbers nor text"
    return Column(name, np.full(rows, "…", object), kind=LEFT_OUT, reason=reason)


def _column(name: str, cells: Any, categorical: bool) -> Column:
    """An Arrow array as a column."""
    stop_if_abandoned()
    cells = cells.combine_chunks() if isinstance(cells, pa.ChunkedArray) else cells
    types = pa.types
    held = cells.type.value_type if types.is_dictionary(cells.type) else cells.type
    if types.is_temporal(held):
        return Column(name, _texts(cells.cast(pa.string())), kind=LEFT_OUT, reason=DATES)
    if categorical:
        return Column(name, _texts(cells), kind=CATEGORY)
    if types.is_integer(held) or types.is_floating(held) or types.is_decimal(held):
        digits = cells.cast(pa.string()) if types.is_decimal(held) else cells
        numbers = np.asarray(digits.cast(pa.float64(), safe=False).fill_null(np.nan))
        rounded = not types.is_floating(held) and (np.abs(numbers) >= EXACT).any()
        return Column(name, _texts(cells) if rounded else numbers)
    if str(held) in ("string", "large_string", "string_view", "bool", "null"):
        return Column(name, _texts(cells))
    return _unreadable(name, len(cells))


def _texts(cells: Any) -> Cells:
    """An Arrow array as text. A text that repeats is held once."""
    coded = cells.dictionary_encode()
    texts = [spell_cell(value).strip() for value in coded.dictionary.to_pylist()]
    codes = np.asarray(coded.indices.cast(pa.int32()).fill_null(len(texts)))
    texts.append("")
    size = np.array(list(map(len, texts)))[codes].sum()
    check_bytes(int(size), "Written out, the text of one column")
    return np.take(np.array(texts, object), codes)
