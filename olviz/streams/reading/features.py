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
from olviz.streams.reading.wording import quoted, quoted_list
from olviz.wording import counted


def encode(
    table: Table,
    options: ReadOptions,
    features: dict[int, Floats | None],
    rows: Bools,
    notes: list[str],
) -> tuple[Floats, list[str]]:
    """X and its names. `features` has each column's numbers, or None if it holds categories."""
    categories = {
        k: read_labels(table.columns[k], rows, table.decimal, notes)
        for k, numbers in features.items()
        if numbers is None
    }
    widths = {k: max(len(labels) - 1, 0) for k, (labels, _) in categories.items()}
    height, width = int(rows.sum()), sum(widths.get(k, 1) for k in features)
    try:
        limits.check_size(height, width, "With its categories encoded, the stream")
    except InputError as error:
        remedies = [
            (f"Leave {quoted(table.names[k])} out", {"kinds": options.kinds_with(k, LEFT_OUT)})
            for k in sorted(widths, key=lambda k: -widths[k])[:3]
        ]
        raise ChoiceError(str(error), remedies) from error
    X, names = np.zeros((height, width), order="F"), list[str]()
    for k, numbers in features.items():
        stop_if_abandoned()
        name = table.columns[k].name
        gaps = (table.columns[k].missing if numbers is None else np.isnan(numbers))[rows]
        if gaps.all():
            raise InputError(f"{quoted(name)} has no value to fill in with. Leave it out.")
        filled = f"Filled {counted(int(gaps.sum()), 'missing value')} in {quoted(name)} with its"
        if numbers is not None:
            values = numbers[rows]
            if gaps.any():
                values[gaps] = median = 2 * np.median(values[~gaps] / 2)  # halves cannot overflow
                notes.append(f"{filled} median, {spell_number(median)}.")
            X[:, len(names)] = values
            names.append(name)
            continue
        labels, codes = categories[k]
        if gaps.any():
            codes[gaps] = commonest = np.bincount(codes[~gaps]).argmax()
            notes.append(f"{filled} commonest value, {quoted(labels[commonest])}.")
        hot = np.flatnonzero(codes)
        X[hot, len(names) + codes[hot] - 1] = 1
        names += [f"{name}={label}" for label in labels[1:]]
        notes.append(
            f"Encoded {quoted(name)} as {counted(widths[k], 'one-hot feature')}, dropping its "
            f"first level, {quoted(labels[0])}."
        )
    if not names:
        raise InputError(
            "No feature is left: each category column has one value in the usable rows, and "
            "one-hot encoding drops the first level. Add rows, or a column of numbers."
        )
    return X, names


def read_labels(column: Column, rows: Bools, mark: str, notes: list[str]) -> tuple[list[str], Ints]:
    """The labels in these rows, and each row's place among them, which is −1 if it is missing.

    Numbers sort by value, and words whatever their letter case. `mark` is the decimal mark.
    """
    present = ~column.missing[rows]
    codes = np.full(len(present), -1)
    if not column.words[rows].any() and not column.numbers.unit:
        numbers = column.numbers.settled(mark or "point")[rows][present]
        if column.stored_as_numbers or (np.abs(numbers) < EXACT).all():
            values, codes[present] = np.unique(numbers, return_inverse=True)
            return [spell_number(value + 0.0) for value in values], codes  # −0 + 0 is 0

    texts, places = column.distinct
    counts = np.bincount(places[rows][present])
    used = np.flatnonzero(counts)
    spellings = [unicodedata.normalize("NFC", text) for text in texts[used].tolist()]
    keys = [unicodedata.normalize("NFKC", text).casefold() for text in spellings]
    keys = [key[:-1] if key.endswith(".") and key[-2:-1].isalpha() else key for key in keys]
    if all(len(key) == 1 for key in keys) and len(set(keys)) > 2:
        keys = spellings  # as codes, a and A are different letters
    commonest: dict[str, str] = {}
    for _, spelling, key in sorted(zip(-counts[used], spellings, keys, strict=True)):
        commonest.setdefault(key, spelling)
    code_of = np.zeros(len(counts), int)
    code_of[used] = np.unique(np.array(keys, object), return_inverse=True)[1]
    codes[present] = code_of[places[rows][present]]
    labels = [commonest[key] for key in sorted(commonest)]
    if merged := sorted(set(spellings) - set(labels)):
        notes.append(
            f"In {quoted(column.name)}, read {quoted_list(merged)} in the commonest spelling."
        )
    return labels, codes
