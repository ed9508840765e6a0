"""What a change of one feature's unit does to ScInOL, and to a step of OGD."""

from dataclasses import dataclass
from random import Random
from typing import Self

from olviz.course.exercises.answers import number
from olviz.course.exercises.numbers import equals, latex, term
from olviz.course.exercises.problem import Problem, Step

_CHANGES = {
    2: "multiplies it by the factor's square",
    1: "multiplies it by the factor",
    0: "leaves it unchanged",
    -1: "divides it by the factor",
}
"""By the power of the factor."""


@dataclass(frozen=True)
class ChangeOfUnit(Problem):
    """From one round's numbers, find what they would be with a feature multiplied by `factor`."""

    key = "units"
    title = "A change of unit"
    article, section = "scinol", "Why the unit cancels"
    rules = (
        r"$M$ is the largest $|x|$, $G$ is the sum of $-gx$, and $S^2$ is the sum of $(gx)^2$.",
        r"With $r = \sqrt{S^2 + M^2}$, ScInOL₂ has $\theta = G/r$ and "
        r"$w = \operatorname{clip}(\theta) \, \eta/(2r)$, where $\eta$ is its wealth.",
        "OGD steps by $-gx$ times its rate.",
    )

    factor: float
    M: float
    G: float
    theta: float
    w: float
    prediction: float
    ogd_step: float

    @classmethod
    def draw(cls, random: Random) -> Self:
        """A round of ScInOL₂ in which |x| = M, and another feature adds to the prediction."""
        M, r = random.choice([(2, 5), (3, 5), (4, 5), (6, 10), (8, 10)])
        G, wealth = random.randint(1, r - 1) * random.choice([-1, 1]), random.choice([2, 4, 10])
        w = G * wealth / (2 * r * r)
        prediction = round(w * M + random.choice([-1.05, 0.55, 1.25]), 2)
        step = random.choice([-1, 1]) * M / random.choice([2, 10, 100])
        factor = random.choice([1000.0, 1000.0, 100.0, 0.01])
        return cls(factor, float(M), float(G), G / r, w, prediction, step)

    @property
    def question(self) -> str:
        return (
            f"In some round of ScInOL₂, one feature has $M = {latex(self.M)}$, "
            rf"$G = {latex(self.G)}$, $\theta = {latex(self.theta)}$ and $w = {latex(self.w)}$. "
            rf"The prediction is $\hat y = {latex(self.prediction)}$. OGD's first step on this "
            f"stream changes that feature's weight by ${latex(self.ogd_step)}$. Both are run "
            f"again, with that feature multiplied by ${latex(self.factor)}$ in every round."
        )

    def solve(self) -> list[Step]:
        return [
            self._step("M", "$M$", 1, "$M$ is the largest $|x|$, so it has the unit of $x$."),
            self._step("G", "$G$", 1, "$G$ is the sum of $-gx$, and each $g$ is as before."),
            self._step("theta", r"$\theta$", 0, r"$\theta = G/r$, and $r$ changes as $G$ does."),
            self._step("w", "$w$", -1, "$w$ is a number with no unit, divided by $r$."),
            self._step("prediction", r"$\hat y$", 0, "The feature adds $wx$, and both changed."),
            self._step("ogd_step", "OGD's first step", 1, "It is $-gx$ times the same rate."),
        ]

    def _step(self, name: str, words: str, power: int, reason: str) -> Step:
        old = getattr(self, name)
        new = old * self.factor**power
        slips = [
            (f"That {change}, but the new unit {_CHANGES[power]}.", old * self.factor**other)
            for other, change in _CHANGES.items()
        ]
        operation = {1: rf" \times {term(self.factor)}", 0: "", -1: f"/{term(self.factor)}"}[power]
        result = f"{term(old)}{operation} {equals(new)}" if power else latex(new)
        worked = f"{reason} So the new unit {_CHANGES[power]}: ${result}$."
        return Step(name, f"What is {words} now?", number(new, slips), reason, worked)
