"""LIBSVM files: a label, then index:value for each feature that is not zero."""

import re

import numpy as np

from olviz import limits
from olviz.errors import InputError
from olviz.streams.arrow import pa
from olviz.streams.reading.options import NUMBER
from olviz.streams.reading.table import Column, Table
from olviz.streams.reading.text import count_lines
from olviz.streams.reading.unpacking import MB, Stoppable

_LABEL = re.compile(rb"[-+]?[\d.][-+\d.,eE]*")
_PAIR = re.compile(rb"(qid|\d+):[^:,;]+")


def is_libsvm(data: bytes) -> bool:
    """Whether the first line with more than a label has the form `1 3:0.5 7:2`."""
    for line in data[:MB].splitlines()[:1000]:
        words = line.partition(b"#")[0].split(None, 2)
        if words and not _LABEL.fullmatch(words[0]):
            return False
        if len(words) > 1:
            return _PAIR.fullmatch(words[1]) is not None
    return False


def read_libsvm(data: bytes) -> Table:
    data = data.replace(b"\r", b"\n").replace(b"\t", b" ")
    lines = count_lines(data) - data.count(b"\n#") - data.startswith(b"#")
    first_indices = re.findall(rb"#.*| (\d{1,30}):", data[:MB])
    limits.check_size(lines, max(map(int, filter(None, first_indices)), default=0), "The file")
    from sklearn.datasets import load_svmlight_file  # slow to import, so after the checks

    try:
        X, y = load_svmlight_file(Stoppable(data))
    except (ValueError, OverflowError) as error:
        raise InputError(
            f"This LIBSVM file cannot be read ({str(error)[:200]}). Each line needs one label, "
            "then index:value pairs with rising indices."
        ) from error
    limits.check_size(X.shape[0], X.shape[1], "The file")
    dense = X.toarray(order="F")
    columns = [
        Column(f"x{i + 1}", pa.array(dense[:, i]), kind=NUMBER, reason="a LIBSVM feature")
        for i in range(dense.shape[1])
    ]
    note = "The label is y, and a feature that a line does not list is 0."
    columns.append(Column("y", pa.array(y)))
    return Table(tuple(columns), np.arange(len(y)) + 1, (note,), form="LIBSVM")
