"""The text formats of research software: Weka's ARFF, LIBSVM and Matrix Market."""

import io
import re

import numpy as np

from olviz import limits
from olviz.errors import InputError
from olviz.streams.reading.layout import gather
from olviz.streams.reading.options import CATEGORY, DATES, LEFT_OUT, NUMBER
from olviz.streams.reading.sizes import MB, Stoppable
from olviz.streams.reading.table import Column, Table, unique_names
from olviz.streams.reading.text import Dialect, count_lines, split

_ATTRIBUTE = re.compile(r"""\s*@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))\s*(\{|\w+)""", re.I)
_ARFF_COMMENT = re.compile(rb"""^[ \t]*%.*|[ \t]%[^%'"\n]*$""", re.M)
_ATTRIBUTE_KINDS = {"{": (CATEGORY, ""), "date": (LEFT_OUT, DATES)}


def read_arff(data: bytes) -> Table:
    """A list of attributes, and then rows of separated values."""
    if not (mark := re.search(rb"(?i)\n[ \t]*@data\b", data)):
        raise InputError("This ARFF file has no @data line. It may be cut short.")
    head = data[: mark.end()].decode().splitlines()
    attributes = [found for found in map(_ATTRIBUTE.match, head) if found]
    body = _ARFF_COMMENT.sub(b"", data[mark.end() :])
    start = body[:MB]
    if re.search(rb"\n[ \t]*\{", start):
        raise InputError("This ARFF file has sparse rows, which cannot be read. Save it as CSV.")
    quote = '"' if re.search(rb'[,\s]"', start) else "'"
    dialect = Dialect("," if b"," in start else " ", quote, escape="\\")
    grid, lengths = gather(split(body, dialect, 0, []))
    rows = grid.rows + len(head) - 1
    if (wrong := lengths != len(attributes)).any():
        raise InputError(
            f"Row {rows[wrong][0]:,} of this ARFF file has {lengths[wrong][0]:,} values, but "
            f"there are {len(attributes):,} attributes. Correct it, or save the file as CSV."
        )
    names, notes = unique_names([found[1] or found[2] or found[3] or "" for found in attributes])
    kinds = [_ATTRIBUTE_KINDS.get(found[4].lower(), ("", "")) for found in attributes]
    columns = [Column(names[c.place - 1], c.cells, True, *kinds[c.place - 1]) for c in grid.columns]
    return Table(tuple(columns), rows, tuple(notes), "ARFF", decimal="point")


def is_libsvm(data: bytes) -> bool:
    """Whether the first line with more than a label has the form `1 3:0.5 7:2`."""
    for line in data[:MB].splitlines()[:1000]:
        words = line.partition(b"#")[0].split(None, 2)
        if words and not re.fullmatch(rb"[-+]?[\d.][-+\d.,eE]*", words[0]):
            return False
        if len(words) > 1:
            return re.fullmatch(rb"(qid|\d+):[^:,;]+", words[1]) is not None
    return False


def read_libsvm(data: bytes) -> Table:
    """On each line a label, and then index:value for each feature that is not zero."""
    first_indices = [int(i) for i in re.findall(rb"#.*|[ \t](\d{1,30}):", data[:MB]) if i]
    lines = count_lines(data) - data.count(b"\n#") - data.startswith(b"#")
    limits.check_size(lines, max(first_indices, default=0), "The file")
    from sklearn.datasets import load_svmlight_file  # slow to import, so after the check

    try:
        X, y = load_svmlight_file(Stoppable(data))
    except (ValueError, OverflowError) as error:
        raise InputError(
            f"This LIBSVM file cannot be read ({str(error)[:200]}). Each line needs one label, "
            "then index:value pairs with rising indices."
        ) from error
    limits.check_size(X.shape[0], X.shape[1], "The file")
    features = [
        Column(f"x{i + 1}", values, kind=NUMBER) for i, values in enumerate(X.toarray(order="F").T)
    ]
    note = "The label is y, and a feature that a line does not list is 0."
    return Table((*features, Column("y", y)), np.arange(len(y)) + 1, (note,), "LIBSVM")


def read_market(data: bytes) -> Table:
    """A Matrix Market file, as a table of row, column and value. Rows and columns count from 0."""
    from scipy.io import mminfo, mmread

    data = data.strip() + b"\n"
    try:
        height, width, entries, layout, field, _ = mminfo(io.BytesIO(data))
        limits.ROWS.check(max(height, width), "One side of the matrix")
        if layout == "array":
            limits.check_size(height, width, "The file")
        else:
            limits.ROWS.check(entries, "The file")
        if field == "complex":
            raise ValueError("its numbers are complex")
        if not 0 < entries <= len(data):
            raise ValueError(f"it announces {entries:,} entries, in {len(data):,} characters")
        matrix = mmread(io.BytesIO(data), spmatrix=False)
    except InputError:
        raise
    except (ValueError, OverflowError) as error:
        raise InputError(
            f"This Matrix Market file cannot be read ({str(error)[:200]}). Correct it, or save "
            "the matrix as CSV."
        ) from error
    if layout == "array":
        (rows, columns), values = np.indices(matrix.shape).reshape(2, -1), matrix.ravel()
    else:
        rows, columns, values = matrix.row, matrix.col, matrix.data
    cells = {"row": rows, "column": columns, "value": values}
    listed = tuple(Column(name, array.astype(float)) for name, array in cells.items())
    return Table(listed, np.arange(len(values)) + 1, form="Matrix Market", shape=(height, width))
