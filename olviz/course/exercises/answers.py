"""The right answer to one step, the wrong ones that slips give, and the marking of a typed one."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from olviz.course.exercises.typed import read_choice, read_indices, read_number, read_vector

Kind: TypeAlias = Literal["number", "vector", "choice", "indices"]
Value: TypeAlias = float | tuple[float, ...] | str
"""A number; a vector, or indices from 1 in rising order; or one of the options."""
Slips: TypeAlias = Iterable[tuple[str, Any]]
"""Each slip's sentence, with the answer that it gives."""

FEWEST_DIGITS, MOST_DIGITS = 3, 5


class WrongAnswer(NamedTuple):
    """What a common slip gives, and the plain sentence that names the slip."""

    sentence: str
    value: Value


class Mark(NamedTuple):
    """The verdict on a typed answer. `sentence` names the slip, or says what to type."""

    verdict: Literal["right", "slip", "wrong", "unreadable"]
    sentence: str = ""


@dataclass(frozen=True)
class Answer:
    """All that it takes to mark one step. Make one with `number`, `vector`, `choice` or `indices`.

    >>> answer = number(0.25, [("That is the step without the cap C.", 2.5)])
    >>> answer.mark("1/4").verdict, answer.mark("2,5").sentence
    ('right', 'That is the step without the cap C.')
    """

    kind: Kind
    value: Value
    slips: tuple[WrongAnswer, ...] = ()
    digits: int = FEWEST_DIGITS
    """The significant digits needed. A number is right if it is off by less than 1 in the last."""
    options: tuple[str, ...] = ()
    """For a choice."""

    @property
    def text(self) -> str:
        """The right answer, as one could type it."""
        return self.spell(self.value)

    @property
    def number(self) -> float:
        """The value of an answer that is one number."""
        assert isinstance(self.value, float)
        return self.value

    def spell(self, value: Value) -> str:
        """Write any value of this kind, such as a slip's or a point that was dragged."""
        if isinstance(value, str):
            return value
        inner = ", ".join(f"{entry + 0.0:.6g}" for entry in _entries(value))
        return {"vector": f"({inner})", "indices": f"{{{inner}}}"}.get(self.kind, inner)

    @property
    def form(self) -> str:
        """What to type, in words that give nothing away."""
        return {
            "number": f"a number, to {self.digits} significant digits",
            "vector": f"{len(_entries(self.value))} numbers, to {self.digits} significant digits",
            "choice": " or ".join(self.options),
            "indices": "the features' numbers, or “none”",
        }[self.kind]

    def mark(self, text: str) -> Mark:
        """Mark what a student typed."""
        readings = self._readings(text)
        for typed in readings:
            if self._near(typed, self.value):
                return Mark("right")
            for slip in self.slips:
                if self._near(typed, slip.value):
                    return Mark("slip", slip.sentence)
        return Mark("wrong") if readings else Mark("unreadable", f"Give {self.form}.")

    def _readings(self, text: str) -> Sequence[Value]:
        if self.kind == "number":
            return read_number(text)
        found: Value | None
        if self.kind == "vector":
            found = read_vector(text, len(_entries(self.value)))
        else:
            found = read_choice(text, self.options) if self.options else read_indices(text)
        return [] if found is None else [found]

    def _near(self, typed: Value, value: Value, units: int = 1) -> bool:
        """Whether each entry is less than so many units of the last needed digit from `value`'s."""
        if self.kind in ("choice", "indices"):
            return typed == value
        return all(
            a == b or abs(a - b) < 0.999 * units * _last_digit(b, self.digits)
            for a, b in zip(_entries(typed), _entries(value), strict=True)
        )


def _entries(value: Value) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else (value,)


def _last_digit(value: float, digits: int) -> float:
    """The worth of the last significant digit. A 0 has none, and must be given exactly."""
    return 10.0 ** (math.floor(math.log10(abs(value))) + 1 - digits) if value else 0.0


def _with_slips(answer: Answer, slips: Iterable[WrongAnswer]) -> Answer:
    """Ask for enough digits to tell each slip from the answer. Drop those that change nothing.

    Where two slips give the same value, the first is named.
    """

    def apart(value: Value, digits: int) -> bool:
        # Two units apart, a slip cannot be rounded into the right answer.
        return not replace(answer, digits=digits)._near(value, answer.value, units=2)

    kept: dict[Value, WrongAnswer] = {}
    for slip in slips:
        if apart(slip.value, MOST_DIGITS):
            kept.setdefault(slip.value, slip)
    digits = FEWEST_DIGITS
    while not all(apart(value, digits) for value in kept):
        digits += 1
    return replace(answer, slips=tuple(kept.values()), digits=digits)


def _numeric(kind: Kind, value: Any, slips: Slips) -> Answer:
    def cleaned(numbers: Any) -> Value:
        """Without the last digits, in which 0.1 + 0.2 differs from 0.3."""
        entries = tuple(float(f"{entry:.12g}") + 0.0 for entry in np.ravel(numbers))
        return entries if kind == "vector" else entries[0]

    finite = (WrongAnswer(words, cleaned(v)) for words, v in slips if np.isfinite(v).all())
    return _with_slips(Answer(kind, cleaned(value)), finite)


def number(value: Any, slips: Slips = ()) -> Answer:
    """An answer that is one number."""
    return _numeric("number", value, slips)


def vector(value: Any, slips: Slips = ()) -> Answer:
    """An answer that is a list of numbers."""
    return _numeric("vector", value, slips)


def choice(value: str, options: Sequence[str], slips: Slips = ()) -> Answer:
    """An answer that is one of a few options, which are in lower case."""
    answer = Answer("choice", value, options=tuple(options))
    return _with_slips(answer, (WrongAnswer(*slip) for slip in slips))


def indices(members: Iterable[int], slips: Slips = ()) -> Answer:
    """An answer that is a set of features, numbered from 1."""
    wrong = (WrongAnswer(words, tuple(sorted(others))) for words, others in slips)
    return _with_slips(Answer("indices", tuple(sorted(members))), wrong)
