"""Text files: bytes to text, and text with separators to a table."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from olviz.errors import InputError
from olviz.streams.reading.account import beside_errors
from olviz.streams.reading.grid import check_shape, gather
from olviz.streams.reading.layout import lay_out
from olviz.streams.reading.numbers import looks_numeric
from olviz.streams.reading.options import ChoiceError, ReadOptions
from olviz.streams.reading.table import Table
from olviz.streams.reading.unpacking import MB
from olviz.streams.reading.wording import counted

SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "colons": "::", "space": " "}
"""In order of preference, where two split a file equally well."""
_IN_WORDS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", "::": "::", " ": "spaces"}
_COMMENT_STARTS = ("#", "%", "```", "sep=", "|-", "|:", "| -", "| :", "---")
"""How a line may start if it is a comment, a code fence, Excel's hint or a Markdown rule."""
_RULE = re.compile(r"[-|:+ ]*---[-|:+\s]*|\|[-|:\s]*-[-|:\s]*")
_SEPARATING_COMMA = re.compile(r"(?<!\d),|,(?!\d)")
_SINGLE_QUOTED = re.compile(r"(^|[,;\t]) *'[^'\n]*' *([,;\t\r]|$)", re.M)


def as_utf8(data: bytes, encoding: str) -> tuple[bytes, tuple[str, ...]]:
    """The text in UTF-8 with no byte-order mark, and a note if it was in something else."""
    from bs4 import UnicodeDammit

    text = UnicodeDammit(data, user_encodings=[encoding] if encoding else ["utf-8", "windows-1252"])
    used = text.original_encoding or "utf-8"
    if encoding and used not in (encoding.lower(), text.detector.sniffed_encoding):
        raise ChoiceError(
            f"The file is not text in {encoding}. Give another encoding, or save it in UTF-8.",
            [("Work out the encoding", {"encoding": ""})],
        )
    note = f"Read the text as {used}. If letters look wrong, give its encoding."
    plain = used.startswith("utf") and not text.contains_replacement_characters
    return (text.unicode_markup or "").encode(), () if plain else (note,)


def count_lines(data: bytes) -> int:
    """How many lines are not empty, whatever ends them."""
    codes, count = np.frombuffer(data, np.uint8), 0
    for start in range(0, len(codes), MB):
        piece = codes[start : start + MB + 1]
        ends = (piece == 10) | (piece == 13)
        count += int(np.count_nonzero(ends[1:] > ends[:-1]))
    return count + (data[-1:] not in b"\r\n")


def read_delimited(data: bytes, options: ReadOptions) -> Table:
    """Read UTF-8 text in which a separator stands between the cells."""
    start = data[:MB].decode(errors="ignore")
    head = islice(io.StringIO(start, newline=None), 300)
    sample = [line for line in head if not _is_comment(line)]
    quote = "'" if '"' not in start and _SINGLE_QUOTED.search(start) else '"'
    separator = SEPARATORS.get(options.separator) or _best_separator(sample, quote)
    width = _fit(sample, separator, quote).width
    form = f"text separated by {_IN_WORDS[separator]}"
    if width == 1 and not options.separator:
        form = "text in which no separator was found"
    notes: list[str] = []
    with beside_errors([f"Read as {form}."]):
        filled = _fit([line.rstrip(separator + "\n") for line in sample], separator, quote).width
        check_shape(count_lines(data), filled)  # before the time is spent
        grid, lengths = gather(split(data, separator, quote, width, notes))
        table = lay_out(grid, lengths, options.header, separator)
    return replace(table, notes=(*notes, *table.notes), form=form)


def split(
    data: bytes, separator: str, quote: str, width: int, notes: list[str]
) -> Iterator[list[str]]:
    """Each row's cells, of which there should be `width`. A comment gives an empty row."""
    number = comments = first_broken = 0
    at_row_start, in_table = True, False

    def without_comments() -> Iterator[str]:
        nonlocal at_row_start, comments, first_broken
        for line in io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline=None):
            if len(line) > MB:
                check_shape(1, line.count(separator))
            if not at_row_start:
                first_broken = first_broken or (number + 1 if in_table else 0)
            elif line.startswith(_COMMENT_STARTS) and _is_comment(line):
                # With a row's number of cells, it may be NumPy's header, or start with #1 or #N/A.
                bare = line.lstrip("# ") if line.startswith("# ") else line
                fits = line[0] in "#%" and _fit([bare], separator, quote).width == width > 1
                line = bare if fits and not (in_table and bare != line) else ""
                comments += not line
            at_row_start = False
            yield line

    row: list[str] = []
    try:
        # The extra line comes out as an empty row, unless an open quotation swallows it.
        for row in _csv_rows(chain(without_comments(), [""]), separator, quote):
            number, at_row_start = number + 1, True
            in_table = in_table or len(row) == width
            yield row
    except csv.Error:
        number, row = number + 1, [""]
    if row:
        raise InputError(
            f"Row {number:,} opens a quotation mark that never closes, or has a cell of more than "
            f"{csv.field_size_limit():,} characters. Close the quotation, or remove the cell."
        )
    if comments:
        notes.append(f"Skipped {counted(comments, 'comment line')}.")
    if first_broken:
        notes.append(
            f"Row {first_broken:,} has a quoted cell that runs over several lines. If those are "
            "separate rows, remove the stray quotation mark."
        )


def _is_comment(line: str) -> bool:
    return line.startswith(_COMMENT_STARTS) and (line[0] not in "|-" or bool(_RULE.fullmatch(line)))


def _csv_rows(lines: Iterable[str], separator: str, quote: str) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" if line.strip() else "" for line in lines)
    if separator == "::":  # MovieLens has it, and csv takes one character
        lines, separator = (line.replace("::", "\x1f") for line in lines), "\x1f"
    return csv.reader(lines, delimiter=separator, quotechar=quote, skipinitialspace=True)


class _Fit(NamedTuple):
    """How well a separator splits some lines."""

    score: float
    """Higher for an even split, and for one into many numbers."""
    even: float
    """The share of the rows that have the usual number of cells."""
    width: int
    """That number."""


def _fit(lines: list[str], separator: str, quote: str) -> _Fit:
    try:
        rows = [row for row in _csv_rows(lines, separator, quote) if row]
    except csv.Error:
        return _Fit(0, 0, 1)
    lower = rows[len(rows) // 2 :]
    width = max(Counter(map(len, lower)).items(), key=lambda pair: pair[::-1], default=(1, 0))[0]
    if width == 1:
        return _Fit(0, 0, 1)
    cells = [cell.strip() for row in lower[:20] for cell in row[:100] if cell.strip()]
    even = sum(len(row) == width for row in rows) / len(rows)
    numeric = sum(map(looks_numeric, cells)) / max(len(cells), 1)
    return _Fit(even + numeric - (0.25 if separator == " " else 0), even, width)


def _best_separator(lines: list[str], quote: str) -> str:
    """`csv.Sniffer` will not do: it splits at decimal commas, and gives up under a title."""
    fits = {separator: _fit(lines, separator, quote) for separator in SEPARATORS.values()}
    if not any(_SEPARATING_COMMA.search(line) for line in lines[len(lines) // 2 :]):
        # Splitting 4,5 in two makes more numbers, so such commas win only by a more even split.
        comma = fits[","].even
        rivals = [fits[separator].even for separator in ("\t", ";", "|", "::")]
        if max(rivals) >= comma > 0 or (fits[" "].even > comma > 0 and fits[" "].width > 2):
            del fits[","]
    return max(fits, key=lambda separator: fits[separator].score)
