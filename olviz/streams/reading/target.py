"""Which column is the target, which task it sets, and its values as y."""

from dataclasses import dataclass

import numpy as np

from olviz.arrays import Bools, Floats
from olviz.streams.reading.kinds import ID_NAME, holds_dates, is_numeric
from olviz.streams.reading.labels import count_labels, read_labels
from olviz.streams.reading.options import (
    CATEGORY,
    LEFT_OUT,
    NUMBER,
    ChoiceError,
    ReadOptions,
    Remedy,
    parse_kinds,
)
from olviz.streams.reading.table import Column, Table
from olviz.streams.reading.wording import listed, quoted
from olviz.streams.stream import MOST_CLASSES

MOST_NUMBERED_CLASSES = 30


@dataclass(frozen=True)
class Target:
    y: Floats
    task: str
    classes: tuple[str, ...]
    reason: str
    notes: tuple[str, ...] = ()


def target_position(table: Table, options: ReadOptions) -> tuple[int, dict[int, str]]:
    """The named column, or else the last that can be a target. Also why any were passed over."""
    if options.target:
        return table.position(options.target, "target"), {}
    kinds, passed = parse_kinds(options.kinds), {}
    for position in range(len(table.columns) - 1, 0, -1):
        if kinds.get(position) == LEFT_OUT or table.columns[position].missing.mean() > 0.5:
            continue
        if table.task or not (reason := _why_no_target(table.columns[position])):
            return position, passed
        passed[position] = f"{reason}, so it is not the target either"
    return len(table.columns) - 1, {}


def _why_no_target(column: Column) -> str:
    if column.name.lower() in ("y", "target", "label", "class") or column.numeric.sum() < 3:
        return ""
    values = column.cells if column.plain is None else column.plain
    if is_numeric(column) and count_distinct(values, column) == 1:
        return "it is the same in every row"
    if ID_NAME.fullmatch(column.name) and count_distinct(values, column) == len(column):
        return "it is an identifier"
    return ""


def count_distinct(values: object, column: Column) -> int:
    return len(np.unique(np.asarray(values)[~column.missing]))


def other_targets(table: Table, position: int) -> list[Remedy]:
    names = [name for k, name in enumerate(table.names) if k != position][::-1][:8]
    return [(f"Predict {quoted(name)}", {"target": name}) for name in names]


def target_is_numeric(table: Table, position: int, options: ReadOptions) -> bool:
    """Whether to read the target as numbers and not as text. Refuses one that is neither."""
    column, kind = table.columns[position], parse_kinds(options.kinds).get(position)
    name, others = quoted(column.name), other_targets(table, position)
    if column.missing.all():
        raise ChoiceError(f"The target, {name}, is empty. Choose another target.", others)
    if kind == NUMBER and column.numeric.any():
        return True
    declared = CATEGORY in (kind, column.kind)
    if is_numeric(column) and (options.task == "regression" or not declared):
        return True
    if not declared and (column.kind == LEFT_OUT or holds_dates(column)):
        reason = column.reason or "it holds dates or times"
        raise ChoiceError(
            f"{name} cannot be the target: {reason}. Choose another column as the target.", others
        )
    if options.task == "regression":
        raise ChoiceError(
            f"Regression needs numbers, but the target, {name}, has text such as "
            f"{quoted(column.text(int(column.words.argmax())))}. Choose another task or target.",
            [("Work out the task", {"task": ""}), *others],
        )
    return False


def _are_classes(values: Floats) -> bool:
    """Whole numbers are class labels if there are two, or a few close together that recur."""
    if (values != np.floor(values)).any():
        return False
    labels = np.unique(values)
    if len(labels) == 2:
        return len(values) > 2 or bool(np.abs(labels).max() <= 2)
    close = labels[-1] < labels[0] + 2 * len(labels)
    return bool(2 < len(labels) <= min(MOST_NUMBERED_CLASSES, len(values) / 2) and close)


def read_target(
    table: Table, position: int, options: ReadOptions, values: Floats | None, rows: Bools
) -> Target:
    """The target on these rows. `values` has its numbers, or is None if it is read as text."""
    column = table.columns[position]
    name = quoted(column.name)
    declared = table.task if position == len(table.columns) - 1 else ""
    task = options.task or declared
    if values is not None and (task == "regression" or not (task or _are_classes(values[rows]))):
        return Target(values[rows], "regression", (), "a regression on its numbers")

    notes: tuple[str, ...] = ()
    others = other_targets(table, position)
    if values is not None:
        others.insert(0, ("Use regression", {"task": "regression"}))
    if declared and table.classes:
        classes, codes = list(table.classes), column.distinct[1][rows]
    else:
        count = count_labels(table, position)
        if count > MOST_CLASSES or (not task and count > 20 and 2 * count > len(table)):
            raise ChoiceError(
                f"The target, {name}, has {count:,} different values in {len(table):,} rows, which "
                "is too many to be classes. Choose another target or task.",
                others,
            )
        labels = read_labels(table, position, rows, values)
        classes, codes, notes = labels.names, labels.codes, labels.notes
        if len(classes) == 1:
            raise ChoiceError(
                f"The target, {name}, is {quoted(classes[0])} in every usable row, and classifying "
                "needs two labels. Choose another target, or add rows with another label.",
                others,
            )
    if task == "binary" and len(classes) != 2:
        raise ChoiceError(
            f"A binary task needs two labels, but {name} has {len(classes):,}: {listed(classes)}. "
            "Choose another task or target.",
            [("Use multiclass", {"task": "multiclass"}), *others],
        )
    if task == "multiclass" or len(classes) != 2:
        reason = f"a multiclass task, with {listed(classes)} as classes 0 to {len(classes) - 1}"
        return Target(codes.astype(float), "multiclass", tuple(classes), reason, notes)
    reason = f"a binary task, with {quoted(classes[0])} as −1 and {quoted(classes[1])} as +1"
    return Target(2.0 * codes - 1, "binary", tuple(classes), reason, notes)
