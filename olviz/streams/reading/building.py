"""The second stage: from a table to a stream, with an account of every column."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from olviz import limits
from olviz.arrays import Bools, Floats
from olviz.errors import InputError
from olviz.streams.reading.account import account, beside_errors
from olviz.streams.reading.features import encode
from olviz.streams.reading.gaps import labels_taken_as_missing, with_gaps
from olviz.streams.reading.kinds import checked_numbers, infer_kind
from olviz.streams.reading.labels import count_labels, read_labels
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
from olviz.streams.reading.wording import counted, listed, quoted, shortened
from olviz.streams.stream import Stream


@dataclass(frozen=True)
class ColumnReport:
    """How one column of the source was read."""

    name: str
    kind: str
    """One of "number", "category", "left out" and "target"."""
    reason: str
    missing: int
    samples: tuple[str, ...]


@dataclass(frozen=True)
class Reading:
    stream: Stream
    columns: tuple[ColumnReport, ...]
    """One for each column of the table, so that `kinds` counts positions in this."""
    sheets: tuple[str, ...]
    sheet: str

    @property
    def target(self) -> str:
        return self.stream.target_name

    @property
    def task(self) -> str:
        return self.stream.task


def build_stream(table: Table, options: ReadOptions) -> Reading:
    if table.shape:
        raise InputError(
            "This Matrix Market file holds a matrix, with no target. Open it on the page of matrix "
            "completion or with olviz.complete, or save it as CSV with a target column."
        )
    told = [account(table)] if table.columns else []
    with beside_errors([*told, *table.notes]):
        table = with_gaps(table, options.missing_values, range(len(table.columns)))
    with beside_errors([*told, *table.notes]):
        return _build(table, options)


def _build(table: Table, options: ReadOptions) -> Reading:
    _check_not_empty(table)
    aim, passed = target_position(table, options)
    chosen = parse_kinds(options.kinds)
    numeric_target = target_is_numeric(table, aim, options)
    verdicts = {
        k: (chosen[k], "you chose so") if k in chosen else infer_kind(table, k)
        for k in range(len(table.columns))
        if k != aim
    }
    verdicts |= {k: (LEFT_OUT, why) for k, why in passed.items() if k not in chosen}
    features = [k for k, (kind, _) in verdicts.items() if kind != LEFT_OUT]
    _check_features(table, options, verdicts)
    notes = [*table.notes, *_left_out(table, verdicts)]

    numbers: dict[int, Floats] = {}
    numeric = [k for k in features if verdicts[k][0] == NUMBER]
    for k in [*numeric, aim] if numeric_target else numeric:
        insisted = chosen.get(k) == NUMBER
        numbers[k], said = checked_numbers(table, k, options, insisted=insisted, target=k == aim)
        notes += said
    gaps = {
        k: np.isnan(numbers[k]) if k in numbers else table.columns[k].missing
        for k in [*features, aim]
    }
    rows = _usable_rows(table, {aim: gaps[aim]} if options.missing == "fill" else gaps, notes)
    typed = not (table.task or table.columns[aim].stored_as_numbers)
    if typed and rows[-1] and rows[:-1].any() and ends_in_sums(numbers.values()):
        rows[-1] = False
        notes.append(f"Skipped row {table.rows[-1]:,}, which holds the sums of the rows above.")

    target = read_target(table, aim, options, numbers.get(aim), rows)
    labels = {k: read_labels(table, k, rows) for k in features if k not in numbers}
    X, names = encode(table, options, features, numbers, labels, rows, notes)
    name = table.columns[aim].name
    notes += labels_taken_as_missing([table.columns[k] for k in gaps if k not in numbers])
    notes += [*target.notes, account(table), f"The target is {quoted(name)}: {target.reason}."]
    verdicts[aim] = TARGET, target.reason
    stream = Stream(
        X,
        target.y,
        target.task,
        feature_names=names,
        target_name=name,
        class_names=target.classes,
        notes=notes,
    )
    reports = [
        ColumnReport(c.name, *verdicts[k], int(gaps.get(k, c.missing).sum()), _samples(c))
        for k, c in enumerate(table.columns)
    ]
    return Reading(stream, tuple(reports), table.sheets, table.sheet)


def _samples(column: Column) -> tuple[str, ...]:
    texts = dict.fromkeys(column.text(k) for k in np.flatnonzero(~column.missing)[:12])
    return tuple(shortened(text, 40) for text in list(texts)[:4])


def _check_not_empty(table: Table) -> None:
    if len(table) and len(table.columns) > 1:
        return
    what = f"The sheet {quoted(table.sheet)}" if table.sheet else "The table"
    choices = [(f"Read {quoted(s)}", {"sheet": s}) for s in table.sheets if s != table.sheet][:30]
    advice = " Choose another sheet." if choices else ""
    if not table.columns:
        problem = "is empty"
    elif not len(table):
        problem = "has a header but no rows of data"
    else:
        problem = f"has only one column, {quoted(table.names[0])}"
        if table.separator:
            advice += " Choose the separator, and check that no quotes enclose a whole row."
    raise ChoiceError(
        f"{what} {problem}. A stream needs at least one row, with a feature and a target in "
        f"separate columns.{advice}",
        choices,
    )


def _check_features(
    table: Table, options: ReadOptions, verdicts: dict[int, tuple[str, str]]
) -> None:
    """Refuse a table with no feature, or with a column of too many categories to encode."""
    if all(kind == LEFT_OUT for kind, _ in verdicts.values()):
        first = [(k, table.columns[k], why) for k, (_, why) in verdicts.items()][:5]
        reasons = "; ".join(f"{quoted(c.name)}, because {why}" for _, c, why in first)
        raise ChoiceError(
            f"No column is left to be a feature. Left out: {reasons}. Set a column's kind to "
            "'number' or 'category', or add a column.",
            [
                (
                    f"Use {quoted(c.name)}",
                    {"kinds": options.kinds_with(k, NUMBER if c.numeric.any() else CATEGORY)},
                )
                for k, c, _ in first
                if not c.missing.all()
            ],
        )
    for k, (kind, _) in verdicts.items():
        if kind == CATEGORY:
            name = quoted(table.columns[k].name)
            try:
                limits.FEATURES.check(count_labels(table, k) - 1, f"As categories, {name}")
            except InputError as error:
                remedy = f"Leave {name} out", {"kinds": options.kinds_with(k, LEFT_OUT)}
                raise ChoiceError(str(error), [remedy]) from error


def _left_out(table: Table, verdicts: dict[int, tuple[str, str]]) -> list[str]:
    names = defaultdict(list)
    for k, (kind, reason) in verdicts.items():
        if kind == LEFT_OUT:
            names[reason].append(table.columns[k].name)
    return [
        f"Left out {listed(group, 50)}{', each' if len(group) > 1 else ''} because {reason}."
        for reason, group in names.items()
    ]


def _usable_rows(table: Table, gaps: dict[int, Bools], notes: list[str]) -> Bools:
    """The rows with none of these gaps."""
    dropped = np.zeros(len(table), dtype=bool)
    for gap in gaps.values():
        dropped |= gap
    if not dropped.any():
        return ~dropped
    where = listed([table.columns[k].name for k, gap in gaps.items() if gap.any()])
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
