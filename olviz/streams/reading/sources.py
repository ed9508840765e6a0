"""`olviz.read_stream`: a path, an open file or a DataFrame as a stream."""

import os
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeAlias

from olviz import limits
from olviz.errors import InputError
from olviz.streams.reading.building import build_stream
from olviz.streams.reading.formats import read_table
from olviz.streams.reading.numbers import MARKS, spell_cell
from olviz.streams.reading.options import SEPARATORS, ReadOptions, spell_kinds
from olviz.streams.reading.sizes import MB, check_bytes
from olviz.streams.reading.table import Table, find
from olviz.streams.reading.wording import beside_errors
from olviz.streams.stream import Stream

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = "str | os.PathLike[str] | IO[Any] | pd.DataFrame"
Values: TypeAlias = str | float | Iterable[str | float]


def read_stream(
    source: Source,
    target: str | None = None,
    task: str | None = None,
    *,
    sheet: str | None = None,
    decimal: str | None = None,
    header: bool | None = None,
    separator: str | None = None,
    missing: str = "drop",
    missing_values: Values | None = None,
    encoding: str | None = None,
    kinds: Mapping[str, str] | None = None,
) -> Stream:
    """Read a file or a DataFrame as a stream, with one round for each row.

    It reads CSV and similar text, Excel, Parquet, ARFF and LIBSVM, also in a gzip or zip file.
    Text columns are one-hot encoded, and dates and identifiers are left out. Whatever is None is
    worked out from the content.

    Args:
        source: A path, an open file or a pandas DataFrame.
        target: The name of the column to predict. By default it is the last one.
        task: "regression", "binary" or "multiclass".
        sheet: The name of a workbook's sheet, or of a file in a zip archive.
        decimal: "point" or "comma", to settle a number such as 1,234.
        header: Whether the first row holds names.
        separator: "comma", "semicolon", "tab", "space", "bar" or "colons".
        missing: "drop" the rows with a missing value, or "fill" it in.
        missing_values: The only values, besides a blank, that mean missing, such as [-200] or [].
        encoding: Needed for text that is not in UTF-8, UTF-16 or Windows-1252.
        kinds: {column's name: "number", "category" or "left out"}.

    Returns:
        A `Stream`. Its `notes` say what was skipped, left out, converted or filled in.

    Raises:
        InputError: The source cannot be read, or is ambiguous. The message names the remedy.

    >>> from io import StringIO
    >>> stream = read_stream(StringIO("size;colour;sold\\n1,5;red;yes\\n2;blue;no"))
    >>> stream.feature_names, stream.X.tolist(), stream.y.tolist()
    (('size', 'colour=red'), [[1.5, 1.0], [2.0, 0.0]], [1.0, -1.0])
    """
    options = ReadOptions(
        **spelt(
            target=target,
            task=task,
            sheet=sheet,
            decimal=decimal,
            header=header,
            separator=separator,
            missing=missing,
            missing_values=missing_values,
            encoding=encoding,
        )
    )
    table = source_table(source, options)
    if not isinstance(kinds, Mapping | None):
        raise InputError("kinds must be a dict such as {'postcode': 'category'}.")
    with beside_errors([table.summary]):
        positions = {find(str(name), table.names): kind for name, kind in (kinds or {}).items()}
    return build_stream(table, replace(options, kinds=spell_kinds(positions))).stream


def spelt(**arguments: Any) -> dict[str, Any]:
    """A caller's arguments as options, which are spelt as in a link. None is left out."""
    marks = {
        "decimal": {mark: word for word, mark in MARKS.items()},
        "separator": {mark: word for word, mark in SEPARATORS.items()},
    }
    options = {name: value for name, value in arguments.items() if value is not None}
    for name, value in options.items():
        if name in ("target", "user", "item", "rating"):
            options[name] = str(value)  # a DataFrame's columns may be named by numbers
        elif name == "header" and isinstance(value, bool):
            options[name] = "yes" if value else "no"
        elif name == "missing_values" and not isinstance(value, str):
            values = value if isinstance(value, Iterable) else [value]
            options[name] = "; ".join(f'"{spell_cell(each)}"' for each in values) or "blank"
        elif name in marks and isinstance(value, str):
            options[name] = marks[name].get(value, value)
    return options


def source_table(source: Any, options: ReadOptions) -> Table:
    """The cells of a path, an open file or a DataFrame."""
    if hasattr(source, "iloc") and hasattr(source, "columns"):
        from olviz.streams.reading.frames import frame_table  # it loads PyArrow

        limits.check_size(len(source), source.shape[1] - 1, "The table")
        return replace(frame_table(source), decimal=options.decimal)
    if not isinstance(source, str | os.PathLike) and not hasattr(source, "read"):
        raise InputError(
            f"source must be a path, an open file or a pandas DataFrame, not of type "
            f"{type(source).__name__}. For arrays, use olviz.Stream(X, y)."
        )
    is_open = hasattr(source, "read")
    name = str(getattr(source, "name", "The file") if is_open else source)
    most = limits.FILE_MB.value * MB + 1
    try:
        with nullcontext(source) if is_open else Path(source).expanduser().open("rb") as file:
            data = file.read(most)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(
            f"{name[:200]!r} cannot be opened ({cause}). Give the path of a data file, or a file "
            "that is open for reading bytes."
        ) from error
    if isinstance(data, str):
        data, options = data.encode(), replace(options, encoding="utf-8")
    check_bytes(len(data), "The file was read only in part, and already")
    return read_table(data, options)
