"""One update of NN-PA: Lemma 1's case, the step κ or θ, and the new weights."""

from dataclasses import dataclass
from random import Random
from typing import Self

import numpy as np

from olviz.arrays import Floats
from olviz.course.exercises.answers import choice, number, vector
from olviz.course.exercises.numbers import (
    Vector,
    cancelled,
    dot,
    equals,
    exact,
    is_short,
    latex,
    set_of,
    term,
)
from olviz.course.exercises.problem import PrintedRound, Problem, Step
from olviz.course.exercises.slope import prediction_step

CASES = PASSIVE, TOO_LOW, TOO_HIGH = ("passive", "too low", "too high")
_NO_CAP = 1e150
"""The plain variant is variant I with a C that no step reaches."""


@dataclass(frozen=True)
class NNPAUpdate(Problem):
    """From the weights w, find the loss, the case, the length of the step and the new weights."""

    key = "lemma1"
    title = "Passive or aggressive"
    article, section = "nnpa", "Three cases"
    rules = (
        r"Predict $\hat y = w \cdot x$, and pay $\ell = \max(|\hat y - y| - \epsilon, 0)$.",
        r"**Passive**, if $\ell = 0$. The weights stay as they are.",
        r"**Too low**, if $\hat y < y - \epsilon$. Then $\kappa = \min(C, \ell/\|x\|^2)$ and "
        r"$w' = w + \kappa x$.",
        r"**Too high**, if $\hat y > y + \epsilon$. Then $\theta$ solves "
        r"$\max(w - \theta x, 0) \cdot x = y + \epsilon$, or is $C$ if that is smaller, and "
        r"$w' = \max(w - \theta x, 0)$. The maximum acts on each entry.",
    )

    w: Vector
    x: Vector
    y: float
    epsilon: float
    C: float | None
    """None for the plain variant, which has no cap."""

    @classmethod
    def draw(cls, random: Random) -> Self:
        case = random.choice([PASSIVE, TOO_LOW, TOO_LOW, TOO_HIGH, TOO_HIGH, TOO_HIGH])
        while True:
            w = (float(random.randint(0, 5)), float(random.randint(0, 5)))
            x = (float(random.randint(1, 3)), float(random.randint(1, 3)))
            y, epsilon = random.randint(1, 32) / 2, random.choice([0.5, 1.0, 2.0])
            problem = cls(w, x, y, epsilon, random.choice([0.5, 1.0, 2.0, 3.0]))
            clear = abs(dot(w, x) - y) not in (0, epsilon)  # off the target and the tube's edges
            if clear and problem.case == case and is_short(problem.step("step").answer.number):
                return problem

    @property
    def question(self) -> str:
        learner = f"NN-PA-I has the cap $C = {latex(self.C)}$" if self.C else "NN-PA has no cap"
        return (
            rf"{learner}, a tube of half-width $\epsilon = {latex(self.epsilon)}$, and the weights "
            f"$w = {latex(self.w)}$. It sees $x = {latex(self.x)}$, and the target is "
            f"$y = {latex(self.y)}$."
        )

    @property
    def prediction(self) -> float:
        return dot(self.w, self.x)

    @property
    def loss(self) -> float:
        error = abs(exact(self.prediction) - exact(self.y))
        return max(float(error - exact(self.epsilon)), 0.0)

    @property
    def case(self) -> str:
        return self._side if self.loss else PASSIVE

    @property
    def _side(self) -> str:
        return TOO_LOW if self.prediction < self.y else TOO_HIGH

    @property
    def z(self) -> float:
        """The top of the tube."""
        return float(exact(self.y) + exact(self.epsilon))

    @property
    def needs_search(self) -> bool:
        """Whether it is too high, with a step under the cap and a tube that reaches above 0."""
        return self.case == TOO_HIGH and self.step("step").answer.value != self.C and self.z > 0

    def solve(self) -> list[Step]:
        w, x, y, epsilon, case = self.w, self.x, self.y, self.epsilon, self.case
        played = PrintedRound("nnpa", {"w": w}, x, y=y, epsilon=epsilon, C=self.C or _NO_CAP)
        if not self.C:
            played.wrong = {slip: v for slip, v in played.wrong.items() if slip.key != "always_cap"}
        for values in (played.right, *played.wrong.values()):
            values["w"] = cancelled(values["w"], w)
        prediction = self.prediction
        variable = "kappa" if prediction < y else "theta"
        length = played.right.get(variable, 0.0) if self.loss else 0.0
        new = played.right["w"] if self.loss else np.array(w)
        no_tube = "That compares ŷ with y, but a prediction inside the tube is passive."
        tube = rf"The tube runs from ${latex(y - epsilon)}$ to ${latex(self.z)}$"
        change = {
            PASSIVE: "w",
            TOO_LOW: rf"{latex(w)} + {term(length)} \times {latex(x)}",
            TOO_HIGH: rf"\max({latex(w)} - {term(length)} \times {latex(x)}, 0)",
        }[case]
        rule = self.rules[1 + CASES.index(case)]
        return [
            prediction_step(w, x),
            Step(
                "loss",
                r"What is the loss $\ell$?",
                number(self.loss, played.slips("loss")),
                r"It is the distance from the tube: $\ell = \max(|\hat y - y| - \epsilon, 0)$.",
                rf"$\ell = \max(|{latex(prediction)} - {term(y)}| - {term(epsilon)}, 0) "
                f"{equals(self.loss)}$.",
            ),
            Step(
                "case",
                "Which case is it: passive, too low or too high?",
                choice(case, CASES, [(no_tube, self._side)] if prediction != y else []),
                r"Is $\hat y$ inside the tube from $y - \epsilon$ to $y + \epsilon$, below it, or "
                "above it?",
                rf"{tube}, and $\hat y {equals(prediction)}$. So the case is **{case}**.",
            ),
            Step(
                "step",
                r"What is the step: $\kappa$ if too low, $\theta$ if too high, or 0 if passive?",
                number(length, played.slips(variable, "z")),
                rule,
                self._worked_step(length, new),
            ),
            Step(
                "w",
                "What are the new weights $w'$?",
                vector(new, played.slips("w", variable)),
                rule,
                f"$w' = {change} {equals(new)}$.",
            ),
        ]

    def _worked_step(self, length: float, new: Floats) -> str:
        w, x, z = np.array(self.w), np.array(self.x), self.z
        if self.case == PASSIVE:
            return "The loss is 0, so the step is 0."
        if not x.any():
            return "Every feature is 0, so no step can change the prediction, and none is taken."
        if self.case == TOO_LOW:
            ratio = f"{term(self.loss)}/{term(dot(x, x))}"
            capped = rf"\min({latex(self.C)}, {ratio})" if self.C else ratio
            return rf"$\kappa = {capped} {equals(length)}$."
        if length == self.C:
            return (
                rf"A step of $C$ leaves the prediction at ${latex(dot(new, x))}$, which is not "
                rf"below $z = {latex(z)}$. So $\theta = C {equals(length)}$."
            )
        alive = (new > 0) & (x > 0)
        if not alive.any():
            return (
                rf"As $z = 0$, the step is the largest ratio $w_j/x_j$: $\theta {equals(length)}$."
            )
        return (
            f"The features whose weights stay positive are {set_of(np.flatnonzero(alive) + 1)}. "
            "Over those, "
            rf"$\theta = (s - z)/\sigma = ({latex(dot(w[alive], x[alive]))} - {term(z)})/"
            f"{term(dot(x[alive], x[alive]))} {equals(length)}$."
        )
