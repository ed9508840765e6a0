"""The regret of a short game."""

from dataclasses import dataclass
from random import Random
from typing import Self

import numpy as np

from olviz.course.exercises.answers import number, vector
from olviz.course.exercises.numbers import Vector, dot, equals, latex, term
from olviz.course.exercises.problem import Problem, Step
from olviz.losses import LOSSES


@dataclass(frozen=True)
class ShortGame(Problem):
    """From a learner's predictions and fixed weights u, find both total losses and the regret."""

    key = "regret"
    title = "The regret of a short game"
    article, section = "regret", "Compared with what?"
    rules = (
        r"The fixed weights $u$ predict $u \cdot x$, and pay the same kind of loss as the learner.",
        "The regret is the learner's total loss less that of $u$.",
    )

    X: tuple[Vector, ...]
    y: Vector
    predictions: Vector
    u: Vector
    loss: str = "absolute"
    tube: float = 0.0
    """The half-width ε within which an absolute error costs nothing."""

    @classmethod
    def draw(cls, random: Random) -> Self:
        def numbers(count: int, low: int, high: int) -> Vector:
            return tuple(float(random.randint(low, high)) for _ in range(count))

        loss = random.choice(["absolute", "squared", "linear"])
        while True:
            X, u = tuple(numbers(2, -1, 2) for _ in range(3)), numbers(2, -1, 2)
            if any(u) and all(map(any, X)):
                return cls(X, numbers(3, -3, 4), numbers(3, -2, 3), u, loss)

    @property
    def _formula(self) -> str:
        if self.tube:
            return rf"\max(|\hat y - y| - {latex(self.tube)}, 0)"
        return LOSSES[self.loss].formula

    @property
    def question(self) -> str:
        rounds = enumerate(zip(self.X, self.y, self.predictions, strict=True), 1)
        rows = "".join(f"\n|{t}|${'$|$'.join(map(latex, cells))}$|" for t, cells in rounds)
        return (
            f"A learner plays these rounds, with the {self.loss} loss ${self._formula}$. Compare "
            f"it with the fixed weights $u = {latex(self.u)}$.\n\n"
            f"|round|$x$|$y$|the learner's $\\hat y$|\n|---|---|---|---|{rows}"
        )

    def solve(self) -> list[Step]:
        of_u = tuple(dot(self.u, x) for x in self.X)
        own = self._total("total", "the learner", self.predictions)
        fixed = self._total("total_of_u", "$u$", of_u)
        paid, paid_by_u = own.answer.number, fixed.answer.number
        regret = paid - paid_by_u
        slips = [
            ("That is u's total less the learner's, which is the wrong way round.", -regret),
            ("That is the regret per round, and not the total.", regret / len(self.y)),
        ]
        return [
            own,
            Step(
                "predictions_of_u",
                "What does $u$ predict in each round?",
                vector(of_u),
                r"Work out $u \cdot x$ for each $x$, with the same $u$ every time.",
                rf"With $u = {latex(self.u)}$, the products $u \cdot x$ are ${latex(of_u)}$.",
            ),
            fixed,
            Step(
                "regret",
                "What is the regret?",
                number(regret, slips),
                f"{self.rules[-1]} It can be negative.",
                f"${latex(paid)} - {term(paid_by_u)} {equals(regret)}$.",
            ),
        ]

    def _total(self, name: str, who: str, predictions: Vector) -> Step:
        losses = LOSSES[self.loss].value(np.array(predictions), np.array(self.y), self.tube)
        total, signed = float(losses.sum()), sum(predictions) - sum(self.y)
        slip = {
            "absolute": ("That keeps the sign of ŷ − y, and the loss is |ŷ − y|.", signed),
            "squared": ("That is (ŷ − y)² without the factor ½.", 2 * total),
            "linear": ("That is yŷ, and the loss is −yŷ.", -total),
        }[self.loss]
        return Step(
            name,
            f"What is the total loss of {who}?",
            number(total, [slip]),
            f"Put each round's prediction and target into ${self._formula}$, and add up.",
            f"Round by round, {who} pays ${' + '.join(map(term, losses))} {equals(total)}$.",
        )
