"""The second stage: from a table to a stream, with an account of every column."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from olviz.arrays import Bools
from olviz.errors import InputError
from olviz.streams.reading.features import encode
from olviz.streams.reading.kinds import checked_numbers, infer_kind
from olviz.streams.reading.options import (
    CATEGORY,
    LEFT_OUT,
    NUMBER,
    TARGET,
    ChoiceError,
    ReadOptions,
    parse_kinds,
)
from olviz.streams.reading.summaries import ends_in_sums
from olviz.streams.reading.table import Column, Table
from olviz.streams.reading.target import read_target, target_is_numeric, target_position
from olviz.streams.reading.wording import beside_errors, quoted, quoted_list
from olviz.streams.stream import Stream
from olviz.wording import counted


@dataclass(frozen=True)
class ColumnReport:
    """How one column of the source was read."""

    name: str
    kind: str
    """One of "number", "category", "left out" and "target"."""
    missing: int
    samples: tuple[str, ...]


@dataclass(frozen=True)
class Reading:
    """A stream, and how each column of its source was read."""

    stream: Stream
    columns: tuple[ColumnReport, ...]
    """One for each column of the table, so that `kinds` counts positions in this."""


def build_stream(table: Table, options: ReadOptions) -> Reading:
    """Decide what each column is, and make the stream."""
    if table.shape:
        raise InputError(
            "This Matrix Market file holds a matrix, with no target. Open it on the page of matrix "
            "completion or with olviz.complete, or save it as CSV with a target column."
        )
    with beside_errors([table.summary, *table.notes] if table.columns else table.notes):
        _check_not_empty(table)
        table = table.with_missing(options.missing_values, range(len(table.columns)))
        return _build(table, options)


def _build(table: Table, options: ReadOptions) -> Reading:
    target, passed_over = target_position(table, options)
    numeric_target = target_is_numeric(table, target, options)
    notes = list(table.notes)
    kinds = _kinds(table, options, target, passed_over, notes)

    # Each column in use has its numbers here, or None if it is read as labels.
    features = {
        k: checked_numbers(table, k, options, notes, is_target=False) if kind == NUMBER else None
        for k, kind in kinds.items()
        if kind != LEFT_OUT
    }
    used = features | {target: None}
    if numeric_target:
        used[target] = checked_numbers(table, target, options, notes, is_target=True)
    gaps = {k: table.columns[k].missing if v is None else np.isnan(v) for k, v in used.items()}
    rows = _usable_rows(table, {target: gaps[target]} if options.missing == "fill" else gaps, notes)
    by_hand = not (table.task or table.columns[target].stored_as_numbers)
    if by_hand and rows[-1] and rows[:-1].any() and ends_in_sums(used.values()):
        rows[-1] = False
        notes.append(f"Skipped row {table.rows[-1]:,}, which holds the sums of the rows above.")

    y, task, classes, words = read_target(table, target, options.task, used[target], rows, notes)
    X, names = encode(table, options, features, rows, notes)
    for k, numbers in used.items():
        if numbers is None:
            notes += _label_as_missing(table.columns[k])
    name = table.names[target]
    notes += [table.summary, f"The target is {quoted(name)}: {words}."]
    stream = Stream(
        X, y, task, feature_names=names, target_name=name, class_names=classes, notes=notes
    )
    reports = [
        ColumnReport(c.name, kinds.get(k, TARGET), int(gaps.get(k, c.missing).sum()), _samples(c))
        for k, c in enumerate(table.columns)
    ]
    return Reading(stream, tuple(reports))


def _label_as_missing(column: Column) -> list[str]:
    """A note if a word such as NA, which may be a region, was missing among other labels."""
    marks = {column.text(k) for k in np.flatnonzero(column.missing)[:1000].tolist()}
    if not (words := sorted(filter(str.isalpha, marks))):
        return []
    return [
        f"Took {quoted_list(words)} in {quoted(column.name)} as missing. If that is a label, "
        "say which values mean missing (missing_values='blank')."
    ]


def _samples(column: Column) -> tuple[str, ...]:
    """Up to three different values, from all over the column."""
    rows = np.flatnonzero(~column.missing)
    return tuple(dict.fromkeys(map(column.text, rows[:: len(rows) // 100 + 1].tolist())))[:3]


def _check_not_empty(table: Table) -> None:
    if len(table) and len(table.columns) > 1:
        return
    what = f"The sheet {quoted(table.sheet)}" if table.sheet else "The table"
    advice = " Choose another sheet." if len(table.sheets) > 1 else ""
    if not len(table):
        problem = "has a header but no rows of data" if table.columns else "is empty"
    else:
        problem = f"has only one column, {quoted(table.names[0])}"
        if table.separator:
            advice += " Choose the separator, and check that no quotes enclose a whole row."
    raise ChoiceError(
        f"{what} {problem}. A stream needs at least one row, with a feature and a target in "
        f"separate columns.{advice}",
        [(f"Read {quoted(s)}", {"sheet": s}) for s in table.sheets[:30] if s != table.sheet],
    )


def _kinds(
    table: Table, options: ReadOptions, target: int, passed_over: dict[int, str], notes: list[str]
) -> dict[int, str]:
    """The kind of each column but the target. It is an error if all are left out."""
    given = {k: (LEFT_OUT, reason) for k, reason in passed_over.items()}
    given |= {k: (kind, "you chose so") for k, kind in parse_kinds(options.kinds).items()}
    kinds, left_out = {}, defaultdict(list)
    for k, column in enumerate(table.columns):
        if k != target:
            kinds[k], reason = given.get(k) or infer_kind(table, column)
            if kinds[k] == LEFT_OUT:
                left_out[reason].append(column.name)
    said = [
        f"Left out {quoted_list(names, 50)}{', each' if len(names) > 1 else ''} because {reason}."
        for reason, names in left_out.items()
    ]
    notes += said
    if set(kinds.values()) != {LEFT_OUT}:
        return kinds
    remedies = []
    for k in [k for k in kinds if not table.columns[k].missing.all()][:5]:
        kind = NUMBER if table.columns[k].numeric.any() else CATEGORY
        remedies.append((f"Use {quoted(table.names[k])}", {"kinds": options.kinds_with(k, kind)}))
    raise ChoiceError(
        f"No column is left to be a feature. {' '.join(said[:5])} Set a column's kind to "
        "'number' or 'category', or add a column.",
        remedies,
    )


def _usable_rows(table: Table, gaps: dict[int, Bools], notes: list[str]) -> Bools:
    """The rows with none of these gaps."""
    dropped: Bools = np.any(list(gaps.values()), axis=0)
    if not dropped.any():
        return ~dropped
    where = quoted_list([table.columns[k].name for k, gap in gaps.items() if gap.any()])
    if dropped.all():
        raise ChoiceError(
            f"Every row has a missing value, in {where}. Fill them in (missing='fill'), or leave "
            "out the columns that have them.",
            [("Fill in the missing values", {"missing": "fill"})] if len(gaps) > 1 else [],
        )
    notes.append(
        f"Dropped {counted(int(dropped.sum()), 'row')} of {len(table):,} with a missing value in "
        f"{where} (the first is row {table.rows[dropped.argmax()]:,})."
    )
    return ~dropped
