"""The first stage's result: named columns of cells, before any is a feature or a target."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from olviz.arrays import Bools, Floats, Ints
from olviz.parameters import spell_number
from olviz.progress import stop_if_abandoned
from olviz.streams.arrow import pa, pc
from olviz.streams.reading.numbers import (
    EXACT,
    MISSING,
    NO_NUMBER,
    Cells,
    Readings,
    among,
    matches,
    plain_numbers,
    read_numbers,
)
from olviz.streams.reading.options import ChoiceError, parse_values
from olviz.streams.reading.wording import counted, listed, quoted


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
    place: int = 0
    """Its number in the source, from 1, where blank columns count too. 0 if it has none."""
    only_blanks: bool = False
    """True once the user has said which values mean missing, and those have been blanked."""

    def __len__(self) -> int:
        return len(self.cells)

    def text(self, index: int) -> str:
        value = self.cells[int(index)].as_py()
        return spell_number(value) if isinstance(value, float) else str(value)

    @property
    def stored_as_numbers(self) -> bool:
        return bool(pa.types.is_floating(self.cells.type))

    @cached_property
    def plain(self) -> Floats | None:
        """The numbers, if no cell needs interpreting."""
        stop_if_abandoned()
        if self.stored_as_numbers:
            return np.asarray(self.cells)
        return None if pa.types.is_dictionary(self.cells.type) else plain_numbers(self.cells)

    @cached_property
    def distinct(self) -> tuple[Cells, Ints]:
        """The distinct texts, and each row's place among them."""
        stop_if_abandoned()
        encoded = pc.dictionary_encode(self.cells)
        return encoded.dictionary.cast(pa.large_string()), np.asarray(encoded.indices)

    @cached_property
    def readings(self) -> Readings:
        """The distinct texts as numbers."""
        return read_numbers(self.distinct[0])

    @cached_property
    def numeric(self) -> Bools:
        """Which rows hold a number."""
        if self.plain is not None:
            return ~np.isnan(self.plain)
        return self.readings.numeric[self.distinct[1]]

    @cached_property
    def missing(self) -> Bools:
        """Which rows are blank, or hold a mark such as NA or ?."""
        if self.plain is not None:
            return np.isnan(self.plain)
        texts, codes = self.distinct
        if self.only_blanks:
            return among(texts, ("",))[codes]
        no_number = among(texts, NO_NUMBER)[codes]
        mostly_numbers = 2 * self.numeric.sum() > (~no_number).sum() or no_number.all()
        return no_number if mostly_numbers else among(texts, MISSING)[codes]

    @cached_property
    def words(self) -> Bools:
        """Which rows hold something other than a number."""
        return ~(self.numeric | self.missing)

    def count(self, rows: Bools | bool = True) -> int:
        """How many different values there are in these rows, by default all."""
        if self.plain is not None and not (np.abs(self.plain) >= EXACT).any():
            return len(np.unique(self.plain[rows & ~self.missing]))
        return int(np.count_nonzero(np.bincount(self.distinct[1][rows & ~self.missing])))

    def values(self, mark: str) -> Floats:
        """Each row's number or NaN, where `mark` is the decimal mark of a number such as 1,234."""
        if self.plain is not None and (mark == "point" or self.stored_as_numbers):
            return self.plain
        values = self.readings.values(mark)[self.distinct[1]]
        return values if self.plain is None else np.where(np.isnan(values), self.plain, values)

    def blanked(self, rows: Bools) -> "Column":
        cells = self.cells.take(pa.array(np.arange(len(self)), mask=rows))
        return replace(self, cells=cells.fill_null(np.nan if self.stored_as_numbers else ""))


@dataclass(frozen=True, eq=False)
class Table:
    """A file's columns. It has none if the file or the chosen sheet is empty."""

    columns: tuple[Column, ...]
    rows: Ints
    """Each row's number in the source, as a spreadsheet would show it."""
    notes: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()
    """The sheets of a workbook, or the files of an archive that has several."""
    sheet: str = ""
    decimal: str = ""
    """The decimal mark, if the user gave it."""
    separator: str = ""
    task: str = ""
    """The last column's task, if the file declares it, and then its class names in order."""
    classes: tuple[str, ...] = ()
    form: str = "a table"
    """The format, in words that follow "read as"."""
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

    def position(self, name: str, option: str = "") -> int:
        """Find a column by its name, in any letter case. `option` is where the name was given."""
        return find(name, self.names, "column", option)

    @property
    def account(self) -> str:
        """The format, the size and the names, in one sentence."""
        size = f"{counted(len(self), 'row')} of {counted(len(self.columns), 'column')}"
        names = f" ({listed(self.names, 4)})" if self.has_header else ""
        return f"Read as {self.form}: {size}{names}."

    def row(self, index: int) -> list[str]:
        return [column.text(index) for column in self.columns]

    def label(self, index: int) -> str:
        """A row's first cell that is not blank."""
        return next(filter(None, self.row(index)), "")

    def take(self, rows: slice | Bools) -> "Table":
        columns = [
            replace(c, cells=c.cells[rows] if isinstance(rows, slice) else c.cells.filter(rows))
            for c in self.columns
        ]
        return replace(self, columns=tuple(columns), rows=self.rows[rows])

    def with_missing(self, missing_values: str, positions: Collection[int]) -> "Table":
        """Blank these values in these columns. From then on only a blank is missing, anywhere.

        A word matches in any letter case, and a number however it is written.
        """
        if not missing_values:
            return self
        columns, taken = [replace(c, only_blanks=True) for c in self.columns], ["blanks"]
        for value in parse_values(missing_values):
            number, count = read_numbers(pa.array([value])).values(self.decimal)[0], 0
            for k in positions:
                column = self.columns[k]
                found = column.values(self.decimal or self._usual_mark) == number
                if not column.stored_as_numbers and np.isnan(number):
                    found = among(column.distinct[0], (value.lower(),))[column.distinct[1]]
                if found.any():
                    columns[k], count = columns[k].blanked(found), count + int(found.sum())
            taken.append(f"{quoted(value)} ({counted(count, 'cell')})")
        note = f"Took as missing only {', '.join(taken)}."
        return replace(self, columns=tuple(columns), notes=(*self.notes, note))

    def numbers(self, position: int) -> Floats:
        """A column as floats, with NaN for a missing value and for a word (`Column.words`).

        Raises ChoiceError if it holds a number such as 1,234 and nothing shows what that means.
        """
        return self.columns[position].values(self._mark(self.columns[position]))

    def conversions(self, position: int) -> list[str]:
        """In words, how a column's numbers were not written plainly."""
        column = self.columns[position]
        if self._is_plain(column):
            return []
        readings, said = column.readings, []
        if "comma" in readings.marks:
            said.append("with a decimal comma")
        for k in np.flatnonzero(readings.ambiguous)[:1]:
            text, value = column.distinct[0][k].as_py(), readings.values(self._mark(column))[k]
            if text != spell_number(value):
                said.append(f"taking {quoted(text)} as {spell_number(value)}")
        if readings.unit:
            said.append(f"without the unit {quoted(readings.unit)}")
        return said

    def _is_plain(self, column: Column) -> bool:
        if column.plain is None or column.stored_as_numbers:
            return column.stored_as_numbers
        return (self.decimal or self._usual_mark) == "point"

    def _marks_shown(self, column: Column) -> set[str]:
        if self.separator:
            return column.readings.marks
        # A number that a spreadsheet stores says nothing of how its author types one.
        texts = column.distinct[0]
        return read_numbers(texts.filter(matches(texts, ","))).marks

    @cached_property
    def _marks(self) -> set[str]:
        """The decimal marks that the first rows show, in the columns that are mostly numbers."""
        marks: set[str] = set()
        for column in self.take(slice(1000)).columns:
            typed = not column.stored_as_numbers and not pa.types.is_dictionary(column.cells.type)
            if typed and column.numeric.sum() > column.words.sum():
                marks |= self._marks_shown(column)
        return marks

    @cached_property
    def _usual_mark(self) -> str:
        """The decimal mark of 1.234 in this file, or "" if it does not show."""
        texts = (column.distinct[0] for column in self.columns if column.plain is None)
        if self.separator != ";" and not any(matches(cells, ",").any() for cells in texts):
            return "point"
        if len(self._marks) == 1:
            return next(iter(self._marks))
        return "" if self._marks or self.separator == ";" else "point"

    def _mark(self, column: Column) -> str:
        """The decimal mark of a column's ambiguous numbers: its others', or else the file's."""
        if self.decimal or self._is_plain(column) or not column.readings.ambiguous.any():
            return self.decimal or "point"
        (texts, codes), readings = column.distinct, column.readings
        if len(marks := self._marks_shown(column) or self._marks) == 1:
            return next(iter(marks))
        if self._usual_mark == "point" and not matches(texts, ",")[readings.ambiguous].any():
            return "point"
        index = int(readings.ambiguous[codes].argmax())
        text = quoted(column.text(index))
        point, comma = (spell_number(v[codes[index]]) for v in (readings.point, readings.comma))
        raise ChoiceError(
            f"Row {self.rows[index]:,} of column {quoted(column.name)} has {text}, which is "
            f"ambiguous: it is {point} if the decimal mark is a point, and {comma} if it is a "
            "comma. Choose the decimal mark (decimal='point' or 'comma').",
            [
                (f"{text} means {point}", {"decimal": "point"}),
                (f"{text} means {comma}", {"decimal": "comma"}),
            ],
        )


def find(name: str, names: Sequence[str], noun: str, option: str) -> int:
    """The position of a name, spelt exactly or else in another letter case."""
    if name in names:
        return names.index(name)
    alike = [known for known in names if known.strip().casefold() == name.strip().casefold()]
    if len(alike) == 1:
        return names.index(alike[0])
    offered = alike or names
    raise ChoiceError(
        f"There is no {noun} named {quoted(name)}. Choose one of {listed(offered, 30)}.",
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
    return names, [f"Numbered the repeated column names: {listed(renamed)}."] if renamed else []
