"""Weka's ARFF files: a list of attributes, and then rows of separated values."""

import re

from olviz.errors import InputError
from olviz.streams.reading.grid import gather
from olviz.streams.reading.options import CATEGORY, LEFT_OUT
from olviz.streams.reading.table import Column, Table, unique_names
from olviz.streams.reading.text import split
from olviz.streams.reading.unpacking import MB

_ATTRIBUTE = re.compile(r"""\s*@attribute\s+(?:'(.*?)'|"(.*?)"|([^\s{]+))\s*(\{|\w+)""", re.I)
_KINDS = {
    "{": (CATEGORY, "the source declares it categorical"),
    "date": (LEFT_OUT, "it holds dates or times"),
}


def is_arff(data: bytes) -> bool:
    return re.match(rb"(?i)(\s|%[^\r\n]*+)*+@relation\s", data[:MB]) is not None


def read_arff(data: bytes) -> Table:
    if not (mark := re.search(rb"(?i)[\r\n][ \t]*@data\b", data)):
        raise InputError("This ARFF file has no @data line. It may be cut short.")
    head = data[: mark.end()].decode().splitlines()
    body = re.sub(rb"(?<=[\r\n])[ \t]*%[^\r\n]*", b" ", data[mark.end() :])
    attributes = [found for line in head if (found := _ATTRIBUTE.match(line))]
    if re.search(rb"[\r\n]\s*+\{", start := body[:MB]):
        raise InputError("This ARFF file has sparse rows, which cannot be read. Save it as CSV.")
    separator = "," if b"," in start else " "
    quote = '"' if re.search(rb'[,\s]"', start) else "'"
    table, lengths = gather(split(body, separator, quote, 0, []))
    numbers = table.rows + len(head) - 1
    if (wrong := lengths != len(attributes)).any():
        raise InputError(
            f"Row {numbers[wrong][0]:,} of this ARFF file has {lengths[wrong][0]:,} values, but "
            f"there are {len(attributes):,} attributes. Correct it, or save the file as CSV."
        )
    names, notes = unique_names([found[1] or found[2] or found[3] or "" for found in attributes])
    columns = [
        Column(name, column.cells, True, *_KINDS.get(found[4].lower(), ("", "")))
        for name, found, column in zip(names, attributes, table.columns, strict=False)
    ]
    return Table(tuple(columns), numbers, tuple(notes), decimal="point", form="ARFF")
