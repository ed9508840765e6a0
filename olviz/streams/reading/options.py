"""What a user can say about a file, and the error that offers such a remedy."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from olviz.errors import InputError
from olviz.parameters import Choice, Declared, Words, parameter

NUMBER, CATEGORY, LEFT_OUT, TARGET = "number", "category", "left out", "target"
KINDS = (NUMBER, CATEGORY, LEFT_OUT)
"""The kinds that a user can give a column."""
_LETTERS = {NUMBER: "n", CATEGORY: "c", LEFT_OUT: "x"}
DATES = "it holds dates or times"
SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "bar": "|", "colons": "::", "space": " "}
"""In order of preference, where two split a file equally well."""

Remedy = tuple[str, dict[str, str]]
"""A label, and the options to change: `dataclasses.replace(options, **changes)`."""
WITH_HEADER: Remedy = ("Take the first row as the header", {"header": "yes"})


class ChoiceError(InputError):
    """Reading stopped for a reason that an option can settle. `choices` lists the ways on."""

    def __init__(self, message: str, choices: Iterable[Remedy] = ()) -> None:
        super().__init__(message)
        self.choices = tuple(choices)


def spell_kinds(kinds: Mapping[int, str]) -> str:
    """Write {column position, from 0: kind} as it stands in a link, which counts from 1.

    >>> spell_kinds({0: "left out", 3: "category"})
    '1x4c'
    """
    for kind in kinds.values():
        if kind not in KINDS:
            raise InputError(
                f"A column's kind must be one of {', '.join(map(repr, KINDS))}, not {kind!r}."
            )
    return "".join(f"{position + 1}{_LETTERS[kind]}" for position, kind in sorted(kinds.items()))


def parse_kinds(text: str) -> dict[int, str]:
    """Undo `spell_kinds`."""
    kind_of = {letter: kind for kind, letter in _LETTERS.items()}
    return {int(place) - 1: kind_of[letter] for place, letter in re.findall(r"(\d+)([ncx])", text)}


def parse_values(text: str) -> list[str]:
    """The values in `missing_values`. A comma between digits belongs to its number.

    >>> parse_values('-99,9; NA, "a; b", blank')
    ['-99,9', 'NA', 'a; b']
    """
    found = re.findall(r'\s*"([^"]*)"|((?:[^;,]|(?<=\d),(?=\d))+)', text)
    values = [(in_quotes or bare).strip() for in_quotes, bare in found if bare.strip() != "blank"]
    return [value for value in values if value]


@dataclass(frozen=True, kw_only=True)
class _Kinds(Words):
    @property
    def expected(self) -> str:
        return "column numbers, each followed by n (number), c (category) or x (left out)"

    def convert(self, value: Any) -> str:
        if not re.fullmatch(r"([1-9][0-9]{0,6}[ncx])*", super().convert(value)):
            raise ValueError(value)
        return spell_kinds(parse_kinds(value))


def _choice(label: str, **options: str) -> str:
    return parameter("", Choice(label=label, options={"": "Work it out", **options}))


@dataclass(frozen=True, kw_only=True)
class ReadOptions(Declared):
    """How to read a file. Each default is the empty string, which means "work it out"."""

    target: str = parameter("", Words(label="target column", help="By default, the last one."))
    task: str = _choice("task", regression="Regression", binary="Binary", multiclass="Multiclass")
    sheet: str = parameter("", Words(label="sheet", help="Or a file inside a zip archive."))
    decimal: str = _choice("decimal mark", point="Point: 1,234.5", comma="Comma: 1.234,5")
    header: str = _choice("header", yes="The first row holds names", no="The first row is data")
    separator: str = _choice(
        "separator",
        comma="Comma",
        semicolon="Semicolon",
        tab="Tab",
        space="Spaces",
        bar="Bar",
        colons="Two colons",
    )
    missing: str = _choice("missing values", drop="Drop the row", fill="Fill them in")
    missing_values: str = parameter(
        "",
        Words(
            label="values that mean missing",
            help="Such as -200; NA. They replace the usual NA, ? and null. For none, type blank.",
            most=400,
        ),
    )
    encoding: str = parameter(
        "", Words(label="text encoding", help="Such as cp1251 or shift_jis.", most=40)
    )
    kinds: str = parameter("", _Kinds(label="kinds of column", control=False, most=12_000))

    def kinds_with(self, position: int, kind: str) -> str:
        """The value of `kinds` after one more correction."""
        return spell_kinds(parse_kinds(self.kinds) | {position: kind})


LAYOUTS = {"": "Work it out", "grid": "A grid with blanks", "list": "User, item, rating rows"}
_READ = ReadOptions.specs()


def _role(noun: str) -> str:
    return parameter("", Words(label=f"column of {noun}", when=lambda o: o.layout != "grid"))


@dataclass(frozen=True, kw_only=True)
class MatrixOptions(Declared):
    """How to read a file as a matrix. From `header` on, they are those of a stream's file."""

    layout: str = parameter("", Choice(label="layout", options=LAYOUTS))
    user: str = _role("users")
    item: str = _role("items")
    rating: str = _role("ratings")
    header: str = parameter("", _READ["header"])
    sheet: str = parameter("", _READ["sheet"])
    decimal: str = parameter("", _READ["decimal"])
    separator: str = parameter("", _READ["separator"])
    missing_values: str = parameter("", _READ["missing_values"])
    encoding: str = parameter("", _READ["encoding"])

    @property
    def for_table(self) -> ReadOptions:
        """Those that finding the cells depends on."""
        names = ("header", "sheet", "decimal", "separator", "encoding")
        return ReadOptions(**{name: getattr(self, name) for name in names})
