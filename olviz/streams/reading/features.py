"""Columns as the matrix X: labels in sort order, gaps filled in, and categories one-hot."""

import unicodedata

import numpy as np

from olviz import limits
from olviz.arrays import Bools, Floats, Ints
from olviz.errors import InputError
from olviz.parameters import spell_number
from olviz.progress import stop_if_abandoned
from olviz.streams.reading.numbers import EXACT
from olviz.streams.reading.options import LEFT_OUT, ChoiceError, ReadOptions
from olviz.streams.reading.table import Column, Table
from olviz.streams.reading.wording import counted, listed, quoted


def encode(
    table: Table,
    options: ReadOptions,
    features: dict[int, Floats | None],
    rows: Bools,
    notes: list[str],
) -> tuple[Floats, list[str]]:
    """X and its names. `features` has each column's numbers, or None if it holds categories."""
    widths = {k: table.columns[k].count(rows) - 1 for k, v in features.items() if v is None}
    width = sum(max(widths.get(k, 1), 0) for k in features)
    try:
        limits.check_size(int(rows.sum()), width, "With its categories encoded, the stream")
    except InputError as error:
        remedies = [
            (f"Leave {quoted(table.names[k])} out", {"kinds": options.kinds_with(k, LEFT_OUT)})
            for k in sorted(widths, key=lambda k: -widths[k])[:3]
        ]
        raise ChoiceError(str(error), remedies) from error
    X, names = np.zeros((int(rows.sum()), width), order="F"), list[str]()
    for k, numbers in features.items():
        stop_if_abandoned()
        column = table.columns[k]
        if (column.missing if numbers is None else np.isnan(numbers))[rows].all():
            raise InputError(f"{quoted(column.name)} has no value to fill in with. Leave it out.")
        if numbers is not None:
            X[:, len(names)] = _with_median(column, numbers[rows], notes)
            names.append(column.name)
            continue
        labels, codes = read_labels(column, rows, table.decimal, notes)
        if (gaps := codes < 0).any():
            codes[gaps] = commonest = np.bincount(codes[~gaps]).argmax()
            notes.append(_filled(column, gaps, f"commonest value, {quoted(labels[commonest])}"))
        hot = np.flatnonzero(codes)
        X[hot, len(names) + codes[hot] - 1] = 1
        names += [f"{column.name}={label}" for label in labels[1:]]
        notes.append(
            f"Encoded {quoted(column.name)} as {counted(len(labels) - 1, 'one-hot feature')}, "
            f"dropping its first level, {quoted(labels[0])}."
        )
    if not names:
        raise InputError(
            "No feature is left: each category column has one value in the usable rows, and "
            "one-hot encoding drops the first level. Add rows, or a column of numbers."
        )
    return X[:, : len(names)], names  # there are fewer where spellings were merged


def _with_median(column: Column, values: Floats, notes: list[str]) -> Floats:
    if (gaps := np.isnan(values)).any():
        values[gaps] = median = 2 * float(np.median(values[~gaps] / 2))  # cannot overflow
        notes.append(_filled(column, gaps, f"median, {spell_number(median)}"))
    return values


def _filled(column: Column, gaps: Bools, value: str) -> str:
    count = counted(int(gaps.sum()), "missing value")
    return f"Filled {count} in {quoted(column.name)} with its {value}."


def read_labels(column: Column, rows: Bools, mark: str, notes: list[str]) -> tuple[list[str], Ints]:
    """The labels in these rows, and each row's place among them, which is −1 if it is missing.

    Numbers sort by value, and words whatever their letter case. `mark` is the decimal mark.
    """
    present = ~column.missing[rows]
    codes = np.full(len(present), -1)
    if not column.words[rows].any() and (column.plain is not None or not column.readings.unit):
        numbers = column.values(mark or "point")[rows][present]
        if column.stored_as_numbers or (np.abs(numbers) < EXACT).all():
            values, codes[present] = np.unique(numbers, return_inverse=True)
            return [spell_number(value + 0.0) for value in values], codes

    texts, places = column.distinct
    counts = np.bincount(places[rows][present])
    used = np.flatnonzero(counts)
    spellings = [unicodedata.normalize("NFC", text) for text in texts.take(used).to_pylist()]
    keys = [unicodedata.normalize("NFKC", text).casefold() for text in spellings]
    keys = [key[:-1] if key.endswith(".") and key[-2:-1].isalpha() else key for key in keys]
    if all(len(key) == 1 for key in keys) and len(set(keys)) > 2:
        keys = spellings  # as codes, a and A are different letters
    commonest: dict[str, str] = {}
    for _, spelling, key in sorted(zip(-counts[used], spellings, keys, strict=True)):
        commonest.setdefault(key, spelling)
    code_of = np.zeros(len(counts), np.int64)
    code_of[used] = np.unique(np.array(keys, object), return_inverse=True)[1]
    codes[present] = code_of[places[rows][present]]
    labels = [commonest[key] for key in sorted(commonest)]
    if merged := sorted(set(spellings) - set(labels)):
        notes.append(f"In {quoted(column.name)}, read {listed(merged)} in the commonest spelling.")
    return labels, codes
