"""What an exercise is made of. An exercise is a class, and a problem is one of its instances."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any, ClassVar, Self

from olviz.course.exercises.answers import FEWEST_DIGITS, Answer
from olviz.printed.slips import SLIPS
from olviz.printed.steps import play_round


@dataclass(frozen=True)
class Step:
    """One thing to work out. The texts are Markdown, with LaTeX between $ signs."""

    name: str
    """Which quantity it is, such as "theta"."""
    prompt: str
    """It gives away no earlier answer, so a sheet can print all the prompts at once."""
    answer: Answer
    hint: str
    worked: str
    """The step done in numbers, going on from the right values of the earlier steps."""


class Problem(ABC):
    """A question and its steps. A subclass is a frozen dataclass of the given numbers."""

    key: ClassVar[str]
    title: ClassVar[str]
    article: ClassVar[str]
    section: ClassVar[str]
    """The key of the built-in article that teaches it, and the heading under which it does."""
    rules: ClassVar[tuple[str, ...]]
    """The method in a few lines of Markdown, for a sheet that must stand alone."""

    @classmethod
    def from_seed(cls, seed: int) -> Self:
        """A problem with small, exact numbers, in which three digits tell every slip apart."""
        random = Random(f"{cls.key} {seed}")
        while True:
            problem = cls.draw(random)
            if all(step.answer.digits == FEWEST_DIGITS for step in problem.steps):
                return problem

    @classmethod
    @abstractmethod
    def draw(cls, random: Random) -> Self:
        """Choose the given numbers."""

    @property
    @abstractmethod
    def question(self) -> str:
        """Markdown that states every given number."""

    @abstractmethod
    def solve(self) -> Sequence[Step]:
        """Work out the steps. `steps` keeps the result."""

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        return tuple(self.solve())

    def step(self, name: str) -> Step:
        """The step of this name."""
        return {step.name: step for step in self.steps}[name]


class PrintedRound:
    """One round of a printed rule, played rightly and with each slip.

    The arguments are those of `olviz.printed.steps.play_round`.
    """

    def __init__(self, rule: str, *arguments: Any, **options: Any) -> None:
        self.right = play_round(rule, *arguments, **options)
        self.wrong = {
            slip: play_round(rule, *arguments, slip=slip, **options)
            for slip in SLIPS[rule].values()
        }

    def slips(self, variable: str, *inputs: str) -> list[tuple[str, Any]]:
        """What each slip in this variable, or in one of these inputs, makes of the variable."""
        return [
            (slip.sentence, values[variable])
            for slip, values in self.wrong.items()
            if slip.variable in (variable, *inputs) and variable in values
        ]
