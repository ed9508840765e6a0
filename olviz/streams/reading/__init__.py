"""Files and tables as streams, in two stages.

1. `read_table` finds the cells and their names, whatever the format, and gives a `Table`.
2. `build_stream` decides what each column is, and makes the stream. `matrix.build_matrix` makes a
   matrix instead.
"""

from olviz.streams.reading.building import ColumnReport, Reading, build_stream
from olviz.streams.reading.formats import read_table
from olviz.streams.reading.options import KINDS, ChoiceError, ReadOptions, parse_kinds, spell_kinds
from olviz.streams.reading.table import Table

__all__ = [
    "KINDS",
    "ChoiceError",
    "ColumnReport",
    "ReadOptions",
    "Reading",
    "Table",
    "build_stream",
    "parse_kinds",
    "read_table",
    "spell_kinds",
]
