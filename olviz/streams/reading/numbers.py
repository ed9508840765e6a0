"""Numbers as people write them: 1,234.5, 1.234,5, 1 234,5, −3, (3), 12 kg.

Each is first respelt as a plain number, which has only a sign, digits, one decimal mark and an
exponent. The form 1,234 or 1.234 is ambiguous, and takes its meaning from the cells around it.
"""

import re
import unicodedata
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from olviz.arrays import Bools, Floats, Ints

Cells: TypeAlias = NDArray[Any]
TEXT = "T"
"""NumPy's `StringDType`: text of any length, in a quarter of the memory of Python's strings."""
MARKS = {"point": ".", "comma": ","}
EXACT = 2**53
"""Larger whole numbers stay text: as floats, neighbouring ids would become one."""
MISSING = {"", "na", "n/a", "nan", "?", "null", "#n/a", "<na>"}
NO_NUMBER = MISSING | {"none", "-", "--", "–", "—", "."}
"""Among numbers these mean "missing" too. Among words they are ordinary labels."""

_AMBIGUOUS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_ONE_NUMBER = re.compile(r"\D{0,12}+(\d[\d\s.,．，'’]*+([eE]\D?\d+)?\D{0,12})?")
"""A quick test that sets dates and free text aside."""
_LETTER = r"[^\W\d_]"
_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD)"
_UNIT = re.compile(rf"{_CURRENCY}|(?:[%‰°]|{_LETTER})(?:{_LETTER}|/){{0,7}}$")
_NOT_ZERO = re.compile(rf"[-+(]?{_CURRENCY}?[\W0]*[1-9]")
_LABEL = re.compile(rf"(-|\d[.):] *){_LETTER}+$")  # such as 1-Mar and 1. Blue
_ACCOUNTANTS_ZERO = re.compile(rf"{_CURRENCY} *-|- *{_CURRENCY}")
_NUMBER = re.compile(
    r"""(?P<before>[-+(]?)\ *
    (?: (?P<plain>  (\d+([.,]\d*)? | [.,]\d+) ([eE][-+]?\d+)? )
      | (?P<spaces> \d{1,3} ([ '’]\d{3})+ ([.,]\d+)? )                 # 1 234,5
      | (?P<commas> [1-9]\d{0,2} (,\d\d\d?)* ,\d{3} (\.\d*)? )         # 1,234.5 and 1,23,456
      | (?P<points> [1-9]\d{0,2} (\.\d{3})+ (,\d+)? )                  # 1.234,5
    )\ *(?P<after>[-)]?)""",
    re.VERBOSE,
)
_SIGNS = {"": "", "+": "", "-": "-", "()": "-"}
_ROUGH = re.compile(
    rf"[-+−(]?({_CURRENCY} *)?"
    r"[-(]?(\d{1,3}([\s'’]\d{3})+|\d*)([.,]?\d+)([.,]\d+)*\.?([eE][-+]?\d+)?[-)]?"
    r"(\s?[%$€£]|\s[^\W\d]{1,4})?"
)


def looks_numeric(cell: str) -> bool:
    """A rough test of one cell, for finding the separator and the header."""
    return len(cell) < 40 and _ROUGH.fullmatch(cell) is not None


def spell_cell(value: object) -> str:
    """A spreadsheet's cell as text. A stored number keeps every bit, and is never ambiguous.

    >>> spell_cell(1.234), spell_cell(2.0), spell_cell(None)
    ('1.2340', '2', '')
    """
    if isinstance(value, float):
        text = repr(float(value)).removesuffix(".0")
        return text + "0" if _AMBIGUOUS.fullmatch(text) else text
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)


@dataclass(frozen=True)
class Numbers:
    """A column's cells as numbers. A decimal mark is called "point" or "comma"."""

    values: Floats
    """NaN where a cell has no number. The mark of an ambiguous one is taken as the decimal mark."""
    texts: Cells
    """The cells as plain numbers. Row t has `texts[codes][t]`."""
    signs: str
    """Which of "." and "," may occur in those texts."""
    codes: Ints | slice = field(default_factory=lambda: slice(None))
    unit: str = ""
    """What was written beside the numbers, if anything."""

    def having(self, mark: str) -> Bools:
        """Which numbers have this mark."""
        if MARKS[mark] not in self.signs:
            return np.zeros(len(self.values), bool)
        found: Bools = np.strings.find(self.texts, MARKS[mark]) >= 0
        return found[self.codes] & ~np.isnan(self.values)

    @cached_property
    def ambiguous(self) -> Bools:
        """Which numbers have the form 1,234 or 1.234."""
        flags = np.zeros(len(self.texts), bool)
        for sign in self.signs:  # a quick test first, of the fourth character from the end
            flags |= np.strings.find(self.texts, sign, -4, -3) >= 0
        flags[flags] = [bool(_AMBIGUOUS.fullmatch(text)) for text in self.texts[flags].tolist()]
        return flags[self.codes]

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks that the unambiguous numbers have."""
        return {mark for mark in MARKS if (self.having(mark) & ~self.ambiguous).any()}

    def settled(self, mark: str) -> Floats:
        """The values if this is the decimal mark, so that the other one groups thousands."""
        other = self.having("point" if mark == "comma" else "comma")
        if not other.any():
            return self.values
        values, grouped = self.values.copy(), other & self.ambiguous
        values[grouped] = np.rint(1000 * values[grouped])
        return values


def plain_numbers(cells: Cells) -> Numbers | None:
    """The quick way, for cells that are all plain numbers or missing. None for any others."""
    try:
        values, signs = cells.astype(float), "."
    except ValueError:
        try:
            _floats(cells[:10].tolist())  # a column of words fails here, at little cost
            values, signs = _floats(cells.tolist()), ".,"
        except ValueError:
            return None
    texts = cells if cells.dtype.kind == TEXT else cells.astype(TEXT)
    underscores = np.strings.find(texts, "_") >= 0  # float reads the label 1_2 as 12
    return None if underscores.any() else Numbers(values, texts, signs)


def _floats(texts: list[str]) -> Floats:
    return np.array(
        [np.nan if text.lower() in NO_NUMBER else float(text.replace(",", ".")) for text in texts]
    )


def read_numbers(cells: list[str]) -> Numbers:
    """Any cells as numbers.

    >>> read_numbers(["1.234,5", "(2)", "1,234", "x"]).settled("comma").tolist()
    [1234.5, -2.0, 1.234, nan]
    """
    cells = [_tidied(cell) if _ONE_NUMBER.fullmatch(cell) else "" for cell in cells]
    unit = _common_unit(cells)
    texts = [_respelt(cell.replace(unit, "").strip()) if cell else "" for cell in cells]
    return Numbers(_floats(texts), np.array(texts, TEXT), ".,", unit=unit)


def _tidied(cell: str) -> str:
    """A cell without what is only typography."""
    cell = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-")
    if cell.startswith('="'):  # so a spreadsheet keeps the zeros of 007
        return cell[1:].strip('"')
    return "0" if _ACCOUNTANTS_ZERO.fullmatch(cell) else cell


def _common_unit(cells: list[str]) -> str:
    """The unit that every number but 0 has, or "". A currency may be on only some of them."""
    numbers = list(filter(_NOT_ZERO.match, cells))
    units = [found[0] for found in map(_UNIT.search, numbers) if found]
    if len(set(units)) != 1:
        return ""
    on_all = len(units) == len(numbers) and not any(map(_LABEL.search, numbers))
    return units[0] if on_all or re.fullmatch(_CURRENCY, units[0]) else ""


def _respelt(cell: str) -> str:
    """A cell as a plain number, or "". Grouped thousands show the decimal mark, so it stays."""
    found = _NUMBER.fullmatch(cell)
    if not found or found["before"] + found["after"] not in _SIGNS:
        return ""
    sign = _SIGNS[found["before"] + found["after"]]
    if digits := found["commas"]:
        return sign + digits.replace(",", "") + ("" if "." in digits else ".")
    if digits := found["points"]:
        return sign + digits.replace(".", "") + ("" if "," in digits else ",")
    return sign + (found["plain"] or re.sub("[ '’]", "", found["spaces"]))
