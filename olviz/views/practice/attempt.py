"""A problem, and how far a student has come with it."""

from dataclasses import dataclass, replace

from olviz.course.exercises.problem import Problem, Step
from olviz.player.marks import Mark

PLAYED = "played"
"""The term of the marks that the last step has added. `practice.css` draws those gradually."""


@dataclass(frozen=True)
class Attempt:
    problem: Problem
    done: int
    """How many steps are behind them."""
    entry: str = ""
    """What the answer box holds."""
    just_done: bool = False
    """Whether nothing has happened since the last step was done."""

    @property
    def step(self) -> Step | None:
        """The step to do now, or None at the end."""
        return self.problem.steps[self.done] if self.done < len(self.problem.steps) else None

    def is_at(self, name: str) -> bool:
        return self.step is not None and self.step.name == name

    def knows(self, name: str) -> bool:
        """Whether the step of this name is done."""
        return any(step.name == name for step in self.problem.steps[: self.done])

    def after(self, name: str, *marks: Mark) -> list[Mark]:
        """Marks that show a step's answer. Until it is done, they are not even sent."""
        if not self.knows(name):
            return []
        is_new = self.just_done and self.problem.steps[self.done - 1].name == name
        return [replace(mark, term=PLAYED) if is_new else mark for mark in marks]

    def number(self, name: str) -> float:
        """The right answer to a step that asks for a number."""
        return self.problem.step(name).answer.number

    def vector(self, name: str) -> tuple[float, ...]:
        """The right answer to a step that asks for a vector."""
        value = self.problem.step(name).answer.value
        assert isinstance(value, tuple)
        return value
