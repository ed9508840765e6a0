"""The first stage's result: named columns of cells, before any is a feature or a target."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from olviz.arrays import Bools, Floats, Ints
from olviz.parameters import spell_number
from olviz.progress import stop_if_abandoned
from olviz.streams.reading.numbers import (
    EXACT,
    MARKS,
    MISSING,
    NO_NUMBER,
    TEXT,
    Cells,
    Numbers,
    plain_numbers,
    read_numbers,
)
from olviz.streams.reading.options import ChoiceError, parse_values
from olviz.streams.reading.wording import quoted, quoted_list
from olviz.wording import counted


@dataclass(frozen=True, eq=False)
class Column:
    """One column. Its cells are trimmed text ("" where blank), or floats (NaN where blank)."""

    name: str
    cells: Cells
    named: bool = True
    """False if the source gave no name, so that `name` is made up."""
    kind: str = ""
    """The kind that the source itself declares, if any."""
    reason: str = ""
    """Why it is left out, if that is its kind."""
    place: int = 0
    """Its number in the source, from 1, where blank columns count too. 0 if it has none."""
    only_blanks: bool = False
    """True once the user has said which values mean missing, and those have been blanked."""

    @property
    def stored_as_numbers(self) -> bool:
        return self.cells.dtype.kind == "f"

    def text(self, index: int) -> str:
        return _as_text(self.cells[index])

    @cached_property
    def distinct(self) -> tuple[Cells, Ints]:
        """The distinct texts, and each row's place among them."""
        stop_if_abandoned()
        if self.stored_as_numbers:
            values, codes = np.unique(self.cells, return_inverse=True)
            return np.array([_as_text(value) for value in values.tolist()], TEXT), codes
        texts, codes = in_order_of_appearance(self.cells)
        return np.array(texts, TEXT), codes

    @cached_property
    def _plain(self) -> Numbers | None:
        stop_if_abandoned()
        if self.stored_as_numbers:
            return Numbers(self.cells, self.cells, signs="")
        return plain_numbers(self.cells)

    @property
    def is_plain(self) -> bool:
        """Whether every cell is missing, or is a number such as -1.5e3 or 2,5."""
        return self._plain is not None

    @cached_property
    def numbers(self) -> Numbers:
        if self._plain:
            return self._plain
        texts, codes = self.distinct
        found = read_numbers(texts.tolist())
        return Numbers(found.values[codes], found.texts, found.signs, codes, found.unit)

    @cached_property
    def numeric(self) -> Bools:
        """Which rows hold a number."""
        return ~np.isnan(self.numbers.values)

    @cached_property
    def missing(self) -> Bools:
        """Which rows are blank, or hold a mark such as NA or ?."""
        if self.only_blanks and not self.stored_as_numbers:
            return self.among({"", "nan"} if self.is_plain else {""})
        if self.is_plain:
            return ~self.numeric
        no_number = self.among(NO_NUMBER)
        return no_number if 2 * self.numeric.sum() > (~no_number).sum() else self.among(MISSING)

    @cached_property
    def words(self) -> Bools:
        """Which rows hold something other than a number."""
        return ~(self.numeric | self.missing)

    def among(self, words: Collection[str]) -> Bools:
        """Which rows hold one of these words, in any letter case."""
        texts, codes = self.distinct
        return np.array([text.lower() in words for text in texts.tolist()], bool)[codes]

    def count(self) -> int:
        """How many different values it has."""
        if self.is_plain and not (np.abs(self.numbers.values) >= EXACT).any():
            return len(np.unique(self.numbers.values[~self.missing]))
        return int(np.count_nonzero(np.bincount(self.distinct[1][~self.missing])))


@dataclass(frozen=True, eq=False)
class Table:
    """A file's columns. It has none if the file or the chosen sheet is empty."""

    columns: tuple[Column, ...]
    rows: Ints
    """Each row's number in the source, as a spreadsheet would show it."""
    notes: tuple[str, ...] = ()
    form: str = "a table"
    """The format, in words that follow "read as"."""
    sheets: tuple[str, ...] = ()
    """The sheets of a workbook, or the files of an archive that has several."""
    sheet: str = ""
    separator: str = ""
    decimal: str = ""
    """The decimal mark, if the user or the format gives it."""
    task: str = ""
    """The last column's task, if the file declares it."""
    classes: tuple[tuple[str, str], ...] = ()
    """That task's classes in order, each as its cell and its name."""
    shape: tuple[int, int] | None = None
    """A matrix's size, if the file declares one. The columns are then row, column and value."""

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def has_header(self) -> bool:
        return any(column.named for column in self.columns)

    @property
    def summary(self) -> str:
        """The format, the size and the names, in one sentence."""
        size = f"{counted(len(self), 'row')} of {counted(len(self.columns), 'column')}"
        names = f" ({quoted_list(self.names, 4)})" if self.has_header else ""
        return f"Read as {self.form}: {size}{names}."

    def row(self, index: int) -> list[str]:
        return [column.text(index) for column in self.columns]

    def cell(self, index: int, column: Column) -> str:
        """The start of a sentence that points to a cell."""
        text = quoted(column.text(index))
        return f"Row {self.rows[index]:,} of column {quoted(column.name)} has {text}"

    def take(self, rows: slice | Bools) -> "Table":
        columns = tuple(replace(column, cells=column.cells[rows]) for column in self.columns)
        return replace(self, columns=columns, rows=self.rows[rows])

    def with_missing(self, missing_values: str, positions: Collection[int]) -> "Table":
        """Blank these values in these columns. From then on only a blank is missing, anywhere.

        A word matches in any letter case, and a number however it is written.
        """
        if not missing_values:
            return self
        columns, taken = [replace(c, only_blanks=True) for c in self.columns], ["blanks"]
        mark = self.decimal or ("comma" if self._marks == {"comma"} else "point")
        for value in parse_values(missing_values):
            number, count = read_numbers([value]).settled(self.decimal or "point")[0], 0
            for k in positions:
                column = self.columns[k]
                found = column.numbers.settled(mark) == number
                if np.isnan(number) and not column.stored_as_numbers:
                    found = column.among({value.lower()})
                blank = np.nan if column.stored_as_numbers else ""
                columns[k] = replace(columns[k], cells=np.where(found, blank, columns[k].cells))
                count += int(found.sum())
            taken.append(f"{quoted(value)} ({counted(count, 'cell')})")
        note = f"Took as missing only {', '.join(taken)}."
        return replace(self, columns=tuple(columns), notes=(*self.notes, note))

    def values(self, column: Column) -> tuple[Floats, list[str]]:
        """A column as floats, with NaN where it has no number, and in words how it was converted.

        Raises ChoiceError if it holds a number such as 1,234 and nothing shows what that means.
        """
        numbers = column.numbers
        values, ways = numbers.values, []
        if self._may_have_decimal_commas and not column.stored_as_numbers:
            if "comma" in numbers.marks:
                ways.append("with a decimal comma")
            if numbers.ambiguous.any():
                first = int(numbers.ambiguous.argmax())
                values = numbers.settled(self.decimal or self._mark(column, first))
                if column.text(first) != spell_number(values[first]):
                    ways.append(
                        f"taking {quoted(column.text(first))} as {spell_number(values[first])}"
                    )
        if numbers.unit:
            ways.append(f"without the unit {quoted(numbers.unit)}")
        return values, ways

    @cached_property
    def _may_have_decimal_commas(self) -> bool:
        commas = (column.numbers.having("comma").any() for column in self._typed)
        return self.decimal == "comma" or self.separator == ";" or any(commas)

    @property
    def _typed(self) -> list[Column]:
        return [column for column in self.columns if not column.stored_as_numbers]

    def _marks_shown(self, column: Column) -> set[str]:
        if self.separator:
            return column.numbers.marks
        # A number that a spreadsheet stores says nothing of how its author types one.
        return read_numbers([text for text in column.distinct[0].tolist() if "," in text]).marks

    @cached_property
    def _marks(self) -> set[str]:
        """The decimal marks that the first rows show, in the columns that are mostly numbers."""
        start = self.take(slice(1000))._typed
        numeric = [column for column in start if column.numeric.sum() > column.words.sum()]
        return {mark for column in numeric for mark in self._marks_shown(column)}

    def _mark(self, column: Column, first: int) -> str:
        """The decimal mark of a column's ambiguous numbers: its others', or else the file's."""
        marks = self._marks_shown(column) or self._marks
        if len(marks) == 1:
            return min(marks)
        if not (marks or self.separator == ";" or column.numbers.having("comma").any()):
            return "point"
        text = quoted(column.text(first))
        point, comma = (spell_number(column.numbers.settled(m)[first]) for m in MARKS)
        raise ChoiceError(
            f"{self.cell(first, column)}, which is ambiguous: it is {point} if the decimal mark is "
            f"a point, and {comma} if it is a comma. Choose the decimal mark (decimal='point' or "
            "'comma').",
            [
                (f"{text} means {point}", {"decimal": "point"}),
                (f"{text} means {comma}", {"decimal": "comma"}),
            ],
        )


def _as_text(cell: str | float) -> str:
    if isinstance(cell, str):
        return cell
    return "" if np.isnan(cell) else spell_number(cell)


def in_order_of_appearance(texts: Iterable[str]) -> tuple[list[str], Ints]:
    """The distinct texts, and each text's place among them."""
    place: dict[str, int] = {}
    codes = np.fromiter((place.setdefault(text, len(place)) for text in texts), int)
    return list(place), codes


def find(name: str, names: Sequence[str], noun: str = "column", option: str = "") -> int:
    """The position of a name, in any letter case. `option` is where the name was given."""
    if name in names:
        return names.index(name)
    alike = [known for known in names if known.strip().casefold() == name.strip().casefold()]
    if len(alike) == 1:
        return names.index(alike[0])
    offered = alike or names
    raise ChoiceError(
        f"There is no {noun} named {quoted(name)}. Choose one of {quoted_list(offered, 30)}.",
        [(f"Use {quoted(known)}", {option: known}) for known in offered[-30:] if option],
    )


def unique_names(given: list[str]) -> tuple[list[str], list[str]]:
    """Name the unnamed columns and number the repeats. Returns the names, and notes.

    >>> unique_names(["a", "", "a"])[0]
    ['a', 'column 2', 'a (2)']
    """
    names: list[str] = []
    renamed, taken, copies = [], set(given), dict[str, int]()
    for position, text in enumerate(given):
        name = base = text or f"column {position + 1}"
        if base in copies or (not text and base in taken):
            while name in taken:
                copies[base] = copies.get(base, 1) + 1
                name = f"{base} ({copies[base]})"
            renamed.append(name)
        copies.setdefault(base, 1)
        taken.add(name)
        names.append(name)
    notes = [f"Numbered the repeated column names: {quoted_list(renamed)}."] if renamed else []
    return names, notes
