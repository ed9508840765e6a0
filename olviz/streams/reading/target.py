"""Which column is the target, which task it sets, and its values as y."""

from typing import NamedTuple

import numpy as np

from olviz.arrays import Bools, Floats
from olviz.streams.reading.features import read_labels
from olviz.streams.reading.kinds import ID_NAME, holds_dates, is_numeric
from olviz.streams.reading.options import (
    CATEGORY,
    DATES,
    LEFT_OUT,
    NUMBER,
    ChoiceError,
    ReadOptions,
    Remedy,
    parse_kinds,
)
from olviz.streams.reading.table import Column, Table, find
from olviz.streams.reading.wording import quoted, quoted_list
from olviz.streams.stream import MOST_CLASSES

MOST_NUMBERED_CLASSES = 30


class Target(NamedTuple):
    y: Floats
    task: str
    classes: list[str]
    words: str
    """The task, as the end of a sentence."""


def target_position(table: Table, options: ReadOptions) -> tuple[int, dict[int, str]]:
    """The named column, or else the last that can be a target. Also why any were passed over."""
    if options.target:
        return find(options.target, table.names, option="target"), {}
    kinds, passed = parse_kinds(options.kinds), dict[int, str]()
    for position in range(len(table.columns) - 1, 0, -1):
        if kinds.get(position) == LEFT_OUT or table.columns[position].missing.mean() > 0.5:
            continue
        if table.task or not (reason := _why_no_target(table.columns[position])):
            return position, passed
        passed[position] = f"{reason}, so it is not the target either"
    return len(table.columns) - 1, {}


def _why_no_target(column: Column) -> str:
    if column.name.lower() in ("y", "target", "label", "class") or column.words.any():
        return ""
    values = column.numbers.values[column.numeric]
    if len(values) > 2 and values.min() == values.max():
        return "it is the same in every row"
    if ID_NAME.fullmatch(column.name) and 2 < column.count() == len(column.cells):
        return "it is an identifier"
    return ""


def _refusal(table: Table, position: int, problem: str, *remedies: Remedy) -> ChoiceError:
    others = [name for k, name in enumerate(table.names) if k != position][::-1][:8]
    return ChoiceError(
        f"The target, {quoted(table.names[position])}, {problem}. Choose another target or task.",
        [*remedies, *((f"Predict {quoted(name)}", {"target": name}) for name in others)],
    )


def target_is_numeric(table: Table, position: int, options: ReadOptions) -> bool:
    """Whether to read the target as numbers and not as text. Refuses one that is neither."""
    column, kind = table.columns[position], parse_kinds(options.kinds).get(position)
    categorical = CATEGORY in (kind, column.kind)
    if column.missing.all():
        raise _refusal(table, position, "is empty")
    if kind == NUMBER and column.numeric.any():
        return True
    if is_numeric(column) and (options.task == "regression" or not categorical):
        return True
    if not categorical and (column.kind == LEFT_OUT or holds_dates(column)):
        raise _refusal(table, position, f"cannot be learnt: {column.reason or DATES}")
    if options.task == "regression":
        word = quoted(column.text(int(column.words.argmax())))
        problem = f"has text such as {word}, but regression needs numbers"
        raise _refusal(table, position, problem, ("Work out the task", {"task": ""}))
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
    table: Table, position: int, task: str, values: Floats | None, rows: Bools, notes: list[str]
) -> Target:
    """The target on these rows. `values` has its numbers, or is None if it is read as text."""
    declared = table.task if position == len(table.columns) - 1 else ""
    column, task, remedies = table.columns[position], task or declared, list[Remedy]()
    if values is not None:
        if task == "regression" or not (task or _are_classes(values[rows])):
            return Target(values[rows], "regression", [], "a regression on its numbers")
        column = Column(column.name, values)
        remedies.append(("Use regression", {"task": "regression"}))
    if declared and table.classes:
        place = {cell: k for k, (cell, _) in enumerate(table.classes)}
        codes = np.array([place[cell] for cell in table.columns[position].cells[rows].tolist()])
        classes = [name for _, name in table.classes]
    elif (count := column.count()) > MOST_CLASSES or (not task and count > max(20, len(rows) / 2)):
        problem = f"has {count:,} different values in {len(rows):,} rows, too many to be classes"
        raise _refusal(table, position, problem, *remedies)
    else:
        classes, codes = read_labels(column, rows, table.decimal, notes)
    if len(classes) == 1:
        problem = f"is {quoted(classes[0])} in every usable row, but classifying needs two labels"
        raise _refusal(table, position, problem, *remedies)
    if task == "binary" and len(classes) > 2:
        problem = f"has {quoted_list(classes)}, but a binary task needs two labels"
        remedies.insert(0, ("Use multiclass", {"task": "multiclass"}))
        raise _refusal(table, position, problem, *remedies)
    if task == "multiclass" or len(classes) > 2:
        words = f"a multiclass task, with {quoted_list(classes)} as classes 0 to {len(classes) - 1}"
        return Target(codes.astype(float), "multiclass", classes, words)
    words = f"a binary task, with {quoted(classes[0])} as −1 and {quoted(classes[1])} as +1"
    return Target(2.0 * codes - 1, "binary", classes, words)
