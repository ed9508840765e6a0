"""Numbers as people write them: 1,234.5, 1.234,5, 1 234,5, −3, (3), 12 kg.

Most cells show by their own form which mark is the decimal one. Only the form 1,234 or 1.234
does not, and takes its meaning from the cells around it.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from olviz.arrays import Bools, Floats
from olviz.progress import stop_if_abandoned
from olviz.streams.arrow import pa, pc

Cells: TypeAlias = Any
"""An Arrow array."""

EXACT = 2**53
"""Larger whole numbers stay text: as floats, neighbouring ids would become one."""
MISSING = ("", "na", "n/a", "nan", "?", "null", "#n/a", "<na>")
NO_NUMBER = (*MISSING, "none", "-", "--", "–", "—", ".")
"""Among numbers these mean "missing" too. Among words they are ordinary labels."""

_EXPONENT = r"(?:[eE][-+]?\d+)?"
_POINT = rf"^[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:,\d\d\d?)*,\d{{3}})(?:\.\d*)?|\.\d+){_EXPONENT}$"
_COMMA = rf"^[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:\.\d{{3}})+)(?:,\d+)?|,\d+){_EXPONENT}$"
_EITHER = r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"
_CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹]|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD)"
_UNIT = rf"{_CURRENCY}|(?:[%‰°]|\pL)[\pL/²³]{{0,7}}$"
_RESPELLINGS = (
    (r"[−–]", "-"),
    (r"^([-+(]) +", r"\1"),
    (r"^\(([\d.,' ]+)\)$", r"-\1"),
    (r"^([\d.,' ]+)-$", r"-\1"),
)
_GROUPED = r"^[-+]?\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?$"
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
        return text + "0" if text[-4:-3] == "." and re.match(_EITHER, text) else text
    return "" if value is None else str(value)


def mask(flags: Cells) -> Bools:
    return np.asarray(flags.fill_null(False), dtype=bool)


def among(cells: Cells, words: tuple[str, ...]) -> Bools:
    """Which cells hold one of these words, in any letter case."""
    return mask(pc.is_in(pc.utf8_lower(cells), value_set=pa.array(words, cells.type)))


def matches(cells: Cells, pattern: str) -> Bools:
    stop_if_abandoned()
    return mask(pc.match_substring_regex(cells, pattern))


def _floats(cells: Cells, where: Bools) -> Floats:
    """Arrow's parser rounds correctly, so that a float written in full reads back the same."""
    values = np.full(len(cells), np.nan)
    values[where] = np.asarray(pc.cast(cells.filter(where), pa.float64()))
    return values


def plain_numbers(cells: Cells) -> Floats | None:
    """The quick way, for a column in which every cell is blank or a number such as -1.5e3."""
    with suppress(pa.ArrowInvalid):
        start = cells[:100]  # a cast that fails is slow, so let it fail on a few cells
        _floats(start, mask(pc.not_equal(start, "")))
        return _floats(cells, mask(pc.not_equal(cells, "")))
    return None


@dataclass(frozen=True)
class Readings:
    """Cells read with each decimal mark. NaN stands where that reading gives no number."""

    point: Floats
    comma: Floats
    unit: str
    """What was written beside the numbers, if anything."""

    @property
    def numeric(self) -> Bools:
        numeric: Bools = ~(np.isnan(self.point) & np.isnan(self.comma))
        return numeric

    @property
    def ambiguous(self) -> Bools:
        differ: Bools = self.point != self.comma
        return differ & ~np.isnan(self.point) & ~np.isnan(self.comma)

    @property
    def marks(self) -> set[str]:
        """The decimal marks for which some cell is evidence."""
        point, comma = ~np.isnan(self.point), ~np.isnan(self.comma)
        evidence = {"point": point & ~comma, "comma": comma & ~point}
        return {mark for mark, cells in evidence.items() if cells.any()}

    def values(self, mark: str) -> Floats:
        """Each cell's number, with `mark` to settle the ambiguous ones."""
        first, second = (self.comma, self.point) if mark == "comma" else (self.point, self.comma)
        return np.where(np.isnan(first), second, first)


def read_numbers(cells: Cells) -> Readings:
    """
    >>> read_numbers(pa.array(["1.234,5", "(2)", "1,234", "x"])).values("comma").tolist()
    [1234.5, -2.0, 1.234, nan]
    """
    unit = ""
    if matches(cells, r"[^-+\d.,eE]|\d-$").any():
        cells, unit = _tidied(cells)
    with_point = pc.replace_substring(cells, ",", "")
    with_comma = pc.replace_substring(pc.replace_substring(cells, ".", ""), ",", ".")
    return Readings(
        _floats(with_point, matches(cells, _POINT)),
        _floats(with_comma, matches(cells, _COMMA)),
        unit,
    )


def _tidied(cells: Cells) -> tuple[Cells, str]:
    """Take away what is only typography, and a unit if it is the same on every number but 0.

    A currency may be on only some numbers. Another suffix may not, since 2M is not 2.
    """
    cells = pc.utf8_normalize(cells, "NFKC")
    # Excel's accounting format writes 0 as a dash, and ="007" keeps its leading zeros.
    cells = pc.replace_substring_regex(cells, rf"^(?:{_CURRENCY} *-|- *{_CURRENCY})$", "0")
    cells = pc.replace_substring_regex(cells, r'^="(.*)"$', r"\1")
    digits = cells.filter(matches(cells, rf"^[-+(]?{_CURRENCY}?[^\pL]*[1-9]"))
    units = pc.extract_regex(digits, f"(?P<unit>{_UNIT})").drop_null().field("unit")
    unit = units[0].as_py() if len(pc.unique(units)) == 1 else ""
    labels = matches(digits, r"(-|\d[.):] *)\pL+$")  # such as 1-Mar and 1. Blue
    suffix = len(units) == len(digits) and not labels.any()
    if unit and (suffix or re.fullmatch(_CURRENCY, unit)):
        cells = pc.utf8_trim_whitespace(pc.replace_substring(cells, unit, ""))
    else:
        unit = ""
    for pattern, replacement in _RESPELLINGS:
        stop_if_abandoned()
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    ungrouped = pc.replace_substring_regex(cells, "[ '’]", "")
    return pc.if_else(matches(cells, _GROUPED), ungrouped, cells), unit
