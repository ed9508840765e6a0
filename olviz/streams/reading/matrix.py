"""A table as a matrix: a grid with blanks, or a list of user, item, rating rows."""

import os
import re
from dataclasses import replace
from typing import Any

import numpy as np

from olviz.arrays import Bools, Floats, Ints
from olviz.errors import InputError
from olviz.streams.matrix import Matrix, as_matrix
from olviz.streams.reading.options import LEFT_OUT, WITH_HEADER, ChoiceError, MatrixOptions, Remedy
from olviz.streams.reading.roles import AS_GRID, HEADINGS, Roles, find_roles, ids_of
from olviz.streams.reading.sources import source_table
from olviz.streams.reading.table import Column, Table
from olviz.streams.reading.wording import beside_errors, quoted, quoted_list
from olviz.wording import counted

_CORNER = re.compile(
    rf"(?i){HEADINGS['user'].pattern}|{HEADINGS['item'].pattern}"
    r"|id|name|index|user\W.*|.+[\W_]id|unnamed: 0"
)
"""The headings that stand above a grid's row names."""
_DEFAULTS = MatrixOptions()


def matrix_from(source: Any, options: MatrixOptions = _DEFAULTS) -> Matrix:
    """From a path, an open file, a DataFrame or an array. An array is a grid by default."""
    if isinstance(source, str | os.PathLike) or hasattr(source, "read"):
        return build_matrix(source_table(source, options.for_table), options)
    if hasattr(source, "iloc") and source.ndim == 2:
        return _from_frame(source, options)
    if options in (_DEFAULTS, MatrixOptions(layout="grid")):
        return as_matrix(source)
    if hasattr(source, "tocoo"):
        raise InputError("A sparse array says itself which entries are known. Give it no options.")
    import pandas as pd

    try:
        frame = pd.DataFrame(source)
    except (TypeError, ValueError) as error:
        raise InputError(f"R must be a table, with rows of equal length ({error}).") from error
    told = options.layout or options.user or options.item or options.rating
    return _from_frame(frame, options if told else replace(options, layout="grid"))


def _from_frame(frame: Any, options: MatrixOptions) -> Matrix:
    """An index that does more than count the rows is read as `to_csv` would write it."""
    from olviz.streams.reading.frames import frame_table  # it loads PyArrow

    index = frame.index
    counts = index.names == [None] and index.tolist() == list(range(len(index)))
    frame = frame.astype({name: "Float64" for name, t in frame.dtypes.items() if t.kind == "b"})
    table = frame_table(frame.reset_index(drop=True))
    if not counts:
        for level, name in reversed(list(enumerate(index.names))):
            (ids,) = frame_table(index.get_level_values(level).to_frame(index=False)).columns
            labels = Column("index" if name is None else ids.name, ids.cells, bool(name), LEFT_OUT)
            table = replace(table, columns=(labels, *table.columns))
    matrix = build_matrix(replace(table, decimal=options.decimal), options)
    return matrix if matrix.row_names else replace(matrix, row_names=list(map(str, index)))


def build_matrix(table: Table, options: MatrixOptions = _DEFAULTS) -> Matrix:
    """`table` was read with these options. An error says how far reading had come."""
    notes = [table.summary] if table.columns else []
    with beside_errors(notes):
        if not len(table) or not table.columns:
            raise InputError("There are no rows of data. Give a grid, or user, item, rating rows.")
        if table.shape:
            return _from_places(table, table.shape, options.missing_values, notes)
        with beside_errors([*notes, *table.notes]):
            roles = find_roles(table, options)
        if roles:
            return _from_list(table, roles, options.missing_values, notes)
        if not options.header:
            table = _with_numbered_header(table)
            notes[0] = table.summary
        return _from_grid(table, options.missing_values, notes)


def _without_rows(table: Table, empty: Bools) -> Table:
    if not empty.any():
        return table
    note = f"Skipped {counted(int(empty.sum()), 'row')} with no name and no number."
    return replace(table.take(~empty), notes=(*table.notes, note))


def _values(table: Table, positions: list[int], remedy: Remedy, notes: list[str]) -> Floats:
    """These columns as an array, with NaN where a value is unknown."""
    columns = [table.columns[k] for k in positions]
    for column in columns:
        if column.words.any():
            index = int(column.words.argmax())
            raise ChoiceError(
                f"{table.cell(index, column)}, which is not a number. Correct or blank it.",
                [WITH_HEADER, remedy] if index == 0 and not table.has_header else [remedy],
            )
    read = [table.values(column) for column in columns]
    if ways := list(dict.fromkeys(way for _, ways in read for way in ways)):
        notes.append(f"Read the numbers {' and '.join(ways[:3])}.")
    return np.column_stack([values for values, _ in read])


def _from_list(table: Table, roles: Roles, missing_values: str, notes: list[str]) -> Matrix:
    table = table.with_missing(missing_values, [roles.rating])
    user, item, rating = (table.columns[position] for position in roles)
    table = _without_rows(table, user.missing & item.missing & ~rating.numeric)
    user, item, rating = (table.columns[position] for position in roles)
    notes += [
        *table.notes,
        f"Read a list, with rows from {quoted(user.name)}, columns from {quoted(item.name)} and "
        f"values from {quoted(rating.name)}.",
    ]
    if others := [name for position, name in enumerate(table.names) if position not in roles]:
        notes.append(f"Left out {quoted_list(others)}.")
    values = _values(table, [roles.rating], AS_GRID, notes)[:, 0]
    (users, rows), (items, columns) = ids_of(user), ids_of(item)
    for column, labels, codes in ((user, users, rows), (item, items, columns)):
        if "" in labels:
            row = table.rows[(codes == labels.index("")).argmax()]
            raise ChoiceError(f"Row {row:,} has no {quoted(column.name)}. Fill it in.", [AS_GRID])
    kept = _last_values(table, rows * len(items) + columns, values, notes)
    shape = (len(users), len(items))
    return Matrix(rows[kept], columns[kept], values[kept], shape, users, items, tuple(notes))


def _from_places(
    table: Table, shape: tuple[int, int], missing_values: str, notes: list[str]
) -> Matrix:
    """A file that gives its matrix's size, and each entry's row and column."""
    table = table.with_missing(missing_values, [2])
    notes[:] = [
        f"Read as {table.form}: a {shape[0]:,} × {shape[1]:,} matrix. An entry that the file does "
        "not list is unknown.",
        *table.notes,
    ]
    rows, columns = (column.cells.astype(int) for column in table.columns[:2])
    values = table.columns[2].cells
    kept = _last_values(table, rows * shape[1] + columns, values, notes)
    return Matrix(rows[kept], columns[kept], values[kept], shape, remarks=tuple(notes))


def _last_values(table: Table, places: Ints, values: Floats, notes: list[str]) -> Ints:
    """Which rows to keep: for each place in the matrix, the last one that has a value."""
    known = np.flatnonzero(~np.isnan(values))[::-1]
    if len(known) < len(values):
        notes.append(f"Skipped {counted(len(values) - len(known), 'row')} without a value.")
    kept: Ints = known[np.unique(places[known], return_index=True)[1]]
    if len(kept) < len(known):
        first = table.rows[np.setdiff1d(known, kept)[0]]
        notes.append(
            f"Kept the last value where a pair is given again, which drops "
            f"{counted(len(known) - len(kept), 'row')} (the first is row {first:,})."
        )
    return kept


def _with_numbered_header(table: Table) -> Table:
    """Find a header of items' numbers, as a pivot table has, by the corner beside it."""
    first, rest = table.columns[0], table.columns[1:]
    if table.has_header or len(table) < 2 or not rest:
        return table
    corner, names = first.text(0), [column.text(0) for column in rest]
    if not all(map(str.isdecimal, names)) or len(set(names)) < len(names):
        return table
    distinct = len(first.distinct[0]) == len(table) and not first.missing[1:].any()
    rising = names == sorted(names, key=int) and len(names) > 2
    labels = first.words[1:].all() or (distinct and rising)
    if not (_CORNER.fullmatch(corner) or (not corner and labels)):
        return table
    columns = [
        Column(name or "row", column.cells[1:], bool(name))
        for name, column in zip((corner, *names), table.columns, strict=True)
    ]
    notes = tuple(note for note in table.notes if "no header" not in note)
    return replace(table, columns=tuple(columns), rows=table.rows[1:], notes=notes)


def _label_columns(table: Table) -> list[int]:
    """The columns that are no part of the matrix. The first of them names the rows."""
    first = table.columns[0]
    texts = [
        position
        for position, column in enumerate(table.columns)
        if column.kind == LEFT_OUT
        or column.words.sum() > max(column.numeric.sum(), len(table) // 2)
    ]
    corner = table.has_header and (not first.named or _CORNER.fullmatch(first.name))
    return sorted({0, *texts}) if corner else texts


def _from_grid(table: Table, missing_values: str, notes: list[str]) -> Matrix:
    as_list = ("Read it as user, item, rating rows", {"layout": "list"})
    labels = _label_columns(table)
    positions = [position for position in range(len(table.columns)) if position not in labels]
    if not positions:
        raise InputError("The table has no column of numbers. Check its separator.")
    table = table.with_missing(missing_values, positions)
    if labels:
        numbers = np.any([table.columns[position].numeric for position in positions], axis=0)
        table = _without_rows(table, table.columns[labels[0]].missing & ~numbers)
    notes += table.notes
    grid = _values(table, positions, as_list, notes)
    rows, columns = np.nonzero(~np.isnan(grid))
    values, (height, width) = grid[rows, columns], grid.shape
    row_names = []
    if labels:
        row_names = [table.columns[labels[0]].text(n) or str(n + 1) for n in range(height)]
    column_names = [table.names[position] for position in positions] if table.has_header else []
    if labels[1:]:
        notes.append(f"Left out the text in {quoted_list([table.names[p] for p in labels[1:]])}.")
    # Where only its place identifies a row or a column, a blank one must keep that place.
    places = np.array([table.columns[position].place for position in positions])
    if not column_names and not labels[1:] and places.all():
        columns, width = (places - places[0])[columns], int(places[-1] - places[0] + 1)
    if not labels:
        rows, height = (table.rows - table.rows[0])[rows], int(table.rows[-1] - table.rows[0] + 1)
    named = f" ({quoted_list(row_names, 2)})" if labels else ""
    notes.append(f"Read a grid of {counted(width, 'column')} and {counted(height, 'row')}{named}.")
    return Matrix(rows, columns, values, (height, width), row_names, column_names, tuple(notes))
