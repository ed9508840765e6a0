"""Explain a difference: find the slip or the parameters with which the reference would agree."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple, TypeAlias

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


class Diagnosis(NamedTuple):
    """What is known of the cause of a difference."""

    slips: list[Slip]
    parameters: dict[str, Any]
    """Those with which the reference would agree."""
    declared: dict[str, Any]
    """The student's that have the name of one of the reference's, and another value."""


def diagnose(mine: Learner, against: Learner, stream: Stream, agrees: Agrees) -> Diagnosis:
    """Find out why the two differ on this stream."""
    declared = {}
    for name in (name for name in against.specs() if hasattr(mine, name)):
        if with_parameters(against, {name: getattr(mine, name)}) not in (None, against):
            declared[name] = getattr(mine, name)
    as_declared = with_parameters(against, declared) or against
    if declared and agrees(Reference(as_declared)):
        return Diagnosis([], declared, declared)
    guess = _guess_parameters(mine, as_declared, agrees)
    slips = _find_slips(mine, as_declared, stream, agrees)
    return Diagnosis(slips, declared | guess if guess else {}, declared)


def with_parameters(learner: Learner, values: dict[str, Any]) -> Learner | None:
    """The learner with other parameters, or None if it refuses them."""
    try:
        return replace(learner, **values)
    except InputError:
        return None


def numeric_parameters(learner: Learner) -> list[str]:
    """The names of those that are numbers, and have an effect."""
    return [
        name
        for name, spec in learner.specs().items()
        if isinstance(spec, Number | OptionalNumber) and (spec.when is None or spec.when(learner))
    ]


def _find_slips(mine: Learner, against: Learner, stream: Stream, agrees: Agrees) -> list[Slip]:
    """Those that give the student's predictions, and on the failing stream their state too."""
    if Reference(against).printed_parameters is None or stream.K > 1:
        return []
    found = []
    for slip in SLIPS[against.key].values():
        if agrees(slipped := Reference(against, slip)):
            both = SideBySide(mine, slipped, stream)
            # Very many mistakes make every prediction 0, and only the state tells them apart.
            vague = both.missing and not any(r.during["prediction"] for r in both.mine)
            if both.first_difference() is None and not vague:
                found.append(slip)
    return found


def _guess_parameters(mine: Learner, against: Learner, agrees: Agrees) -> dict[str, Any]:
    """Values for the parameters that the student has not declared under the reference's names.

    Each number in the student's class is tried, and so is 1, which a rule may leave unwritten.
    """
    numbers = list(dict.fromkeys([1.0, *_numbers_in(mine)]))[:MOST_NUMBERS]
    given = {n: getattr(against, n) for n in numeric_parameters(against) if not hasattr(mine, n)}
    guesses = [
        {name: value for name, value in zip(given, values, strict=True) if value != given[name]}
        for values in product(*(dict.fromkeys([value, *numbers]) for value in given.values()))
    ]
    for guess in sorted(filter(None, guesses), key=len):
        if (other := with_parameters(against, guess)) and agrees(Reference(other)):
            return guess
    return {}


def _numbers_in(mine: Learner) -> Iterator[float]:
    """In its attributes, in its methods' code, and in the global names that they read."""
    values = [*vars(mine).values(), *vars(type(mine)).values()]
    for function in functions_of(mine):
        values += [function.__globals__.get(name) for name in function.__code__.co_names]
        values += function.__code__.co_consts
    return (float(value) for value in values if type(value) in (int, float))
