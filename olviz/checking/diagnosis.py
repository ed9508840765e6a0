"""Explain a difference: find the slip or the parameters with which the reference would agree."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from typing import Any, TypeAlias

from olviz.checking.reference import Reference
from olviz.checking.student_code import functions_of
from olviz.checking.variables import SideBySide
from olviz.engine.learner import Learner
from olviz.errors import InputError
from olviz.parameters import Number, OptionalNumber
from olviz.printed.slips import SLIPS, Slip
from olviz.streams.stream import Stream

Agrees: TypeAlias = Callable[[Reference], bool]
"""Whether a reference predicts as the student's learner does, on every stream."""
MOST_NUMBERS = 12


def with_parameters(learner: Learner, values: dict[str, Any]) -> Learner | None:
    """The learner with other parameters, or None if it refuses them."""
    try:
        return replace(learner, **values)
    except InputError:
        return None


def declared_otherwise(mine: Learner, against: Learner) -> dict[str, Any]:
    """The student's parameters that have the name of one of the reference's, and another value."""
    values = {name: getattr(mine, name) for name in against.specs() if hasattr(mine, name)}
    return {
        name: value
        for name, value in values.items()
        if (other := with_parameters(against, {name: value})) and other != against
    }


def numeric_parameters(learner: Learner) -> list[str]:
    """The names of those that are numbers, and have an effect."""
    return [
        name
        for name, spec in learner.specs().items()
        if isinstance(spec, Number | OptionalNumber) and (spec.when is None or spec.when(learner))
    ]


def find_slips(mine: Learner, against: Learner, stream: Stream, agrees: Agrees) -> list[Slip]:
    """Those that give the student's predictions, and on the failing stream their state too."""
    if Reference(against).printed_parameters is None or stream.K > 1:
        return []
    found = []
    for slip in SLIPS[against.key].values():
        if agrees(slipped := Reference(against, slip)):
            both = SideBySide(mine, slipped, stream)
            # Very many mistakes make every prediction 0, and only the state tells them apart.
            vague = both.hidden and not any(r.during["prediction"] for r in both.mine)
            if both.first_difference() is None and not vague:
                found.append(slip)
    return found


def find_parameters(
    mine: Learner, against: Learner, ratio: float, agrees: Agrees
) -> dict[str, Any]:
    """Values for the parameters that the student has not declared under the reference's names.

    Each number in the student's class is tried. So is the reference's value times `ratio`, the
    student's first wrong prediction over the right one, since many parameters act as a factor.
    """
    numbers = list(dict.fromkeys(map(float, _numbers_in(mine))))[:MOST_NUMBERS]
    names = [name for name in numeric_parameters(against) if not hasattr(mine, name)]
    choices = []
    for value in (getattr(against, name) for name in names):
        scaled = [float(f"{value * ratio:.9g}")] if value else []
        choices.append(dict.fromkeys([value, *numbers, *scaled]))
    guesses = [
        {name: v for name, v in zip(names, values, strict=True) if v != getattr(against, name)}
        for values in product(*choices)
    ]
    for guess in sorted(guesses, key=len)[1:]:
        if (other := with_parameters(against, guess)) and agrees(Reference(other)):
            return guess
    return {}


def _numbers_in(mine: Learner) -> Iterator[float]:
    """In its attributes, in its methods' code, and in the global names that they read."""
    values = [*vars(mine).values(), *vars(type(mine)).values()]
    for function in functions_of(mine):
        values += [function.__globals__.get(name) for name in function.__code__.co_names]
        values += function.__code__.co_consts
    return (value for value in values if type(value) in (int, float))
