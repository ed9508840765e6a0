"""Which of one's own rules is an attempt at an assignment, and how it fares."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from olviz.checking.result import Result
from olviz.kit.own_code import Code, Rule, name_of
from olviz.printed.assignments import ASSIGNMENTS

STARTERS = {task.printed.__name__: key for key, task in ASSIGNMENTS.items()}
"""The assignment that each starter's class or function belongs to."""


@dataclass(frozen=True)
class Attempt:
    code: Code
    result: Result
    rule: Rule | None = None
    """None if the code could not be loaded, or has nothing for this assignment."""

    @property
    def error_line(self) -> int:
        """The line of this very file at which the code stopped, or 0."""
        line = self.result.code_line or 0
        return line if f"{Path(self.code.file).name}, line {line}:" in self.result.summary else 0


def candidates(codes: Sequence[Code], assignment: str) -> dict[str, tuple[Code, Rule]]:
    """The rules that could be checked for this assignment, by name."""
    return {name_of(rule): (code, rule) for code in codes for rule in code.rules_for(assignment)}


def attempt_at(assignment: str, codes: Sequence[Code], name: str) -> Attempt | None:
    """Check the rule with this name, or else the one that is most likely meant. None if no code."""
    if not codes:
        return None
    found = candidates(codes, assignment)
    if name not in found:
        for code in codes:
            if code.failure is not None:
                return Attempt(code, code.failure)
        meant = [n for n in found if STARTERS.get(n) == assignment]
        meant += [n for n in found if n not in STARTERS or assignment not in ASSIGNMENTS]
        if not meant:
            return Attempt(codes[0], Result(False, _nothing_to_check(codes[0], assignment)))
        name = meant[0]
    code, rule = found[name]
    return Attempt(code, code.checked(rule, assignment), rule)


def _nothing_to_check(code: Code, assignment: str) -> str:
    file = Path(code.file).name
    for name in (name for name in map(name_of, code.rules) if name in STARTERS):
        title = ASSIGNMENTS[STARTERS[name]].title
        return f"{file} is for another assignment. To check its {name}, choose “{title}” below."
    kind = "function (w, x, z)" if assignment == "pivots" else "subclass of olviz.CustomLearner"
    return f"{file} defines no {kind}."
