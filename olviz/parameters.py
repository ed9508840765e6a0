"""Declared parameters: each has a range, plain words and a spelling in links.

Learners and pages declare their parameters as fields of a `Declared` dataclass. The checks, the
controls on screen and the link all follow from that one declaration.

>>> @dataclass(frozen=True, kw_only=True)
... class Rule(Declared):
...     eta: float = parameter(0.1, Number(label="learning rate η", low=0.0, high=10.0))
>>> Rule(eta=11)
Traceback (most recent call last):
olviz.errors.InputError: eta (learning rate η) must be a number from 0 to 10, not 11.
"""

import math
import re
import reprlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from functools import partial
from numbers import Real
from typing import Any, Generic, TypeVar

import numpy as np

from olviz.errors import InputError

T = TypeVar("T")
_BRACKETED = re.compile(r"(?:np\.array|array|c)?[(\[{⟨<]+(.*?)[)\]}⟩>]+(?:\^?T|[ᵀ⊤'])?", re.S)
_SEPARATORS = (";", r",\s", r"\s+(?!0\d)", r",(?!\d{3}\b|0\d)")
"""What may stand between the numbers of a list. The first that occurs in it is taken."""


class Ambiguous(InputError):
    """Typed text that can be read in several ways. `readings` spells each as a link would."""

    def __init__(self, text: str, *readings: str) -> None:
        super().__init__(f"Does “{text}” mean {' or '.join(readings)}?")
        self.text, self.readings = text, readings


@dataclass(frozen=True, kw_only=True)
class Spec(ABC, Generic[T]):
    """The values that a parameter can take, and how it is presented."""

    label: str
    help: str = ""
    main: bool = False
    """Whether its control is always in sight. The others fold away."""
    control: bool = True
    """False for a parameter that only the picture or a link sets."""
    column: str = ""
    """The scene's column that the control shows, where the frames run through this parameter."""
    when: Callable[[Any], bool] | None = None
    """Given the dataclass that holds the parameter: does the parameter have any effect?"""

    @property
    @abstractmethod
    def expected(self) -> str:
        """The allowed values in words, to follow "must be"."""

    @abstractmethod
    def convert(self, value: Any) -> T:
        """Return the value in its standard type. Raise ValueError if it is not allowed."""

    def read(self, text: str) -> object:
        """Undo `spell`. The result is still unchecked."""
        return text

    def spell(self, value: T) -> str:
        """Write a value as it stands in a link."""
        return str(value)

    def check(self, name: str, value: object) -> T:
        """The value in its standard type, or an InputError that names the parameter."""
        try:
            return self.convert(value)
        except (TypeError, ValueError, OverflowError) as error:
            raise self._refusal(name, value) from error

    def parse(self, name: str, text: str) -> T:
        """`check` for a value that is given as text."""
        try:
            return self.convert(self.read(text))
        except Ambiguous:
            raise
        except (TypeError, ValueError, OverflowError) as error:
            raise self._refusal(name, text) from error

    def typed(self, text: str) -> T:
        """`parse` for someone who sees a control's label, and no name."""
        return self.parse("", text)

    def _refusal(self, name: str, value: object) -> InputError:
        what = f"{name} ({self.label})" if name else f"“{self.label}”"
        return InputError(f"{what} must be {self.expected}, not {reprlib.repr(value)}.")


def spell_number(value: float) -> str:
    """The shortest text that reads back as the same float."""
    return repr(float(value)).removesuffix(".0").replace("e+", "e")


def read_number(text: str, *, whole: bool = False) -> float:
    """A number as people type it. A comma marks thousands or decimals, where only one can be meant.

    >>> [read_number(text) for text in ("0,5", "−2,25", "1,000,000", "1,000.5", "1 000", "0,125")]
    [0.5, -2.25, 1000000.0, 1000.5, 1000.0, 0.125]
    >>> read_number("1,000")
    Traceback (most recent call last):
    olviz.parameters.Ambiguous: Does “1,000” mean 1000 or 1?
    """
    text = text.strip().replace("−", "-")
    if not re.fullmatch(r"[-+]?[1-9]\d{0,2}([,\s]\d{3})+(\.\d*)?", text):
        return _with_decimal_comma(text)
    grouped = float(re.sub(r"[,\s]", "", text))
    if not whole and re.fullmatch(r"[-+]?\d+,\d+", text):
        raise Ambiguous(text, spell_number(grouped), spell_number(_with_decimal_comma(text)))
    return grouped


def read_numbers(text: str) -> list[float]:
    """A list of numbers as people type it, with or without brackets around it.

    Commas alone separate, as in a link, unless that leaves a piece such as 000. Beside spaces or
    semicolons a comma may also belong to a number, and if the text does not show which, it asks.

    >>> [read_numbers(text) for text in ("(2, 1)", "1,100", "1,000,000, 2", "0,5; 1,5")]
    [[2.0, 1.0], [1.0, 100.0], [1000000.0, 2.0], [0.5, 1.5]]
    >>> read_numbers("0,5 1,5")
    Traceback (most recent call last):
    olviz.parameters.Ambiguous: Does “0,5 1,5” mean 0.5,1.5 or 0,5,1,5?
    """
    text = text.strip().replace("−", "-")
    bracketed = _BRACKETED.fullmatch(text)
    bare = (bracketed[1] if bracketed else text).strip(", \t\r\n")
    pieces = re.findall(r"[^,;\s]+", bare)
    zero_padded = any(re.match(r"0\d", piece) for piece in pieces[1:])
    if not zero_padded and not re.search(r"[;\s]", bare):
        return [float(piece) for piece in pieces]

    separator = next((mark for mark in _SEPARATORS if re.search(mark, bare)), ";")
    entries = [entry for entry in re.split(separator, bare) if entry.strip()]
    ways: list[tuple[list[str], Callable[[str], float]]] = [
        (entries, partial(read_number, whole=True)),
        (entries, _with_decimal_comma),
    ]
    if not zero_padded and ";" not in bare:
        ways.append((pieces, float))
    readings: dict[str, list[float]] = {}
    for parts, read in ways:
        with suppress(ValueError):
            numbers = [read(part) for part in parts]
            readings[",".join(map(spell_number, numbers))] = numbers
    if not readings:
        raise ValueError(text)
    if len(readings) > 1:
        raise Ambiguous(text, *readings)
    return readings.popitem()[1]


def _with_decimal_comma(text: str) -> float:
    return float(text.replace(",", "."))


def _within(value: Any, low: float, high: float) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(value)
    if not (math.isfinite(value) and low <= float(value) <= high):
        raise ValueError(value)
    return float(value) + 0.0  # which turns −0 into 0


@dataclass(frozen=True, kw_only=True)
class Number(Spec[float]):
    """The range and the label of a parameter that is a real number. Give it to `parameter`.

    Args:
        label: Its name on screen and in messages.
        low: The smallest value allowed.
        high: The largest value allowed.
        usual: The range of its slider, if that is narrower. Any allowed value can be typed.
        log: Whether the slider is logarithmic.
        help: A sentence that explains it.
        main: Whether its control is always in sight.

    >>> Number(label="learning rate η", low=1e-6, high=10.0, log=True).typed("0,5")
    0.5
    """

    low: float
    high: float
    usual: tuple[float, float] | None = None
    log: bool = False

    @property
    def expected(self) -> str:
        return f"a number from {self.low:g} to {self.high:g}"

    def convert(self, value: Any) -> float:
        return _within(value, self.low, self.high)

    def read(self, text: str) -> object:
        return read_number(text)

    def spell(self, value: float) -> str:
        return spell_number(value)


@dataclass(frozen=True, kw_only=True)
class OptionalNumber(Spec[float | None]):
    """A number that can be left out."""

    number: Number

    @property
    def expected(self) -> str:
        return f"{self.number.expected}, or left out"

    def convert(self, value: Any) -> float | None:
        return None if value is None else self.number.convert(value)

    def read(self, text: str) -> object:
        return read_number(text) if text.strip() else None

    def spell(self, value: float | None) -> str:
        return "" if value is None else spell_number(value)


@dataclass(frozen=True, kw_only=True)
class Integer(Spec[int]):
    """A whole number from `low` to `high`."""

    low: int
    high: int
    usual: tuple[int, int] | None = None
    """The range of its knob, if that is narrower."""

    @property
    def expected(self) -> str:
        return f"a whole number from {self.low:,} to {self.high:,}"

    def convert(self, value: Any) -> int:
        if not _within(value, self.low, self.high).is_integer():
            raise ValueError(value)
        return int(value)

    def read(self, text: str) -> object:
        return read_number(text, whole=True)


@dataclass(frozen=True, kw_only=True)
class Flag(Spec[bool]):
    """A switch that is on or off."""

    @property
    def expected(self) -> str:
        return "true or false (1 or 0 in a link)"

    def convert(self, value: Any) -> bool:
        if not isinstance(value, bool | np.bool_):
            raise TypeError(value)
        return bool(value)

    def read(self, text: str) -> object:
        return {"1": True, "true": True, "0": False, "false": False}.get(text.lower())

    def spell(self, value: bool) -> str:
        return str(int(value))


@dataclass(frozen=True, kw_only=True)
class Choice(Spec[str]):
    """One of a few named values."""

    options: Mapping[str, str]
    """Each allowed value, with its name on screen."""

    @property
    def expected(self) -> str:
        return "one of " + ", ".join(map(repr, self.options))

    def convert(self, value: Any) -> str:
        if value not in self.options:
            raise ValueError(value)
        return str(value)


@dataclass(frozen=True, kw_only=True)
class Numbers(Spec[tuple[float, ...]]):
    """A list of numbers, typed as `read_numbers` takes it."""

    low: float = -math.inf
    high: float = math.inf
    most: int = 2_000

    @property
    def expected(self) -> str:
        bounded = math.isfinite(self.low) or math.isfinite(self.high)
        span = f" from {self.low:g} to {self.high:g}" if bounded else ""
        return f"at most {self.most:,} numbers{span}, separated by commas"

    def convert(self, value: Any) -> tuple[float, ...]:
        if len(value) > self.most:
            raise ValueError(value)
        return tuple(_within(entry, self.low, self.high) for entry in value)

    def read(self, text: str) -> object:
        return read_numbers(text)

    def spell(self, value: tuple[float, ...]) -> str:
        return ",".join(map(spell_number, value))


@dataclass(frozen=True, kw_only=True)
class Words(Spec[str]):
    """Free text, such as a column's name. Escape it wherever it is shown."""

    most: int = 2_000

    @property
    def expected(self) -> str:
        return f"text of at most {self.most:,} characters"

    def convert(self, value: Any) -> str:
        if not isinstance(value, str) or len(value) > self.most:
            raise ValueError(value)
        return value


def parameter(default: T, spec: Spec[T]) -> T:
    """Declare a parameter of a learner or a page, as a field of its dataclass.

    The parameter is then checked, has a control on screen, and is kept in links.

    Args:
        default: Its value where none is given.
        spec: The values that it can take and its label, such as a `Number`.

    Returns:
        A dataclass field. On an instance it is the parameter's value.

    >>> @dataclass(frozen=True, kw_only=True)
    ... class Rule(Declared):  # a Learner is one
    ...     eta: float = parameter(0.1, Number(label="learning rate η", low=0.0, high=10.0))
    >>> Rule().eta, Rule(eta=2).eta
    (0.1, 2.0)
    """
    return field(default=default, metadata={"spec": spec})


@dataclass(frozen=True, kw_only=True)
class Declared:
    """A frozen dataclass that checks its declared parameters when it is made."""

    def __post_init__(self) -> None:
        for name, spec in self.specs().items():
            object.__setattr__(self, name, spec.check(name, getattr(self, name)))

    @classmethod
    def specs(cls) -> dict[str, Spec[Any]]:
        """Each declared parameter's `Spec`, by its name."""
        return {f.name: f.metadata["spec"] for f in fields(cls) if "spec" in f.metadata}
