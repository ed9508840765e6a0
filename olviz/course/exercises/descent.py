"""One step of online gradient descent, in a ball or without one."""

import math
from dataclasses import dataclass
from random import Random
from typing import Self

from olviz.course.exercises.answers import number, vector
from olviz.course.exercises.numbers import (
    Vector,
    cancelled,
    dot,
    equals,
    is_short,
    latex,
    products,
    term,
)
from olviz.course.exercises.problem import PrintedRound, Problem, Step
from olviz.course.exercises.slope import Target, prediction_step


@dataclass(frozen=True)
class OGDStep(Problem):
    """From the weights w, find the prediction, the slope, the step v and the new weights."""

    key = "ogd"
    title = "A step of gradient descent"
    article, section = "regret", "Small steps downhill"
    rules = (
        r"Predict $\hat y = w \cdot x$, and find the slope $g$ of the loss at $\hat y$.",
        r"Step to $v = w - \eta g x$.",
        r"If $\|v\| > R$, the new weights are $Rv/\|v\|$. Otherwise they are $v$.",
    )

    w: Vector
    x: Vector
    target: Target
    eta: float
    radius: float | None

    @classmethod
    def draw(cls, random: Random) -> Self:
        loss = random.choice(["absolute", "absolute", "squared", "logistic"])
        leaves_ball = random.random() < 0.65
        while True:
            w = (float(random.randint(-3, 3)), float(random.randint(-3, 3)))
            x = (float(random.randint(-6, 6)), float(random.randint(-6, 6)))
            prediction = w[0] * x[0] + w[1] * x[1]
            if loss == "logistic" and prediction:  # only at 0 is its slope a short decimal
                continue
            y = random.choice([-1, 1]) if loss == "logistic" else random.randint(-6, 6)
            eta, radius = random.choice([0.25, 0.5, 1.0, 2.0]), random.choice([2.0, 3.0, 4.0, 6.0])
            if math.hypot(*w) > radius or not all(x) or not any(w):
                continue
            target = Target(float(y), loss)
            g = target.slope(prediction)
            v = [w[i] - eta * g * x[i] for i in range(2)]
            length = math.hypot(*v)
            if abs(g) in (0.5, 1, 2, 3) and all(v) and length != radius and length <= 15:
                new = [entry * min(1, radius / length) for entry in v]
                if (length > radius) == leaves_ball and is_short([length, *new]):
                    return cls(w, x, target, eta, radius)

    @property
    def question(self) -> str:
        ball = f"in the ball of radius $R = {latex(self.radius)}$" if self.radius else "and no ball"
        return (
            rf"OGD has the weights $w = {latex(self.w)}$, with the rate $\eta = {latex(self.eta)}$ "
            f"{ball}. It sees $x = {latex(self.x)}$. {self.target.sentence}"
        )

    def solve(self) -> list[Step]:
        prediction = dot(self.w, self.x)
        g, R = self.target.slope(prediction), self.radius or 1.0
        played = PrintedRound("ogd", {"w": self.w}, self.x, g=g, eta=self.eta, radius=R)
        for values in (played.right, *played.wrong.values()):
            values["v"], values["w"] = (cancelled(values[name], self.w) for name in "vw")
        v, new = played.right["v"], played.right["w"]
        length = math.hypot(*v)
        steps = [
            prediction_step(self.w, self.x),
            *self.target.steps(prediction),
            Step(
                "v",
                "To which point $v$ does the step lead?",
                vector(v, played.slips("v")),
                r"Step against the gradient: $v = w - \eta g x$.",
                rf"$v = {latex(self.w)} - {term(self.eta)} \times {term(g)} \times "
                f"{latex(self.x)} {equals(v)}$.",
            ),
        ]
        if not self.radius:
            return steps
        if length > R * (1 + 1e-12):
            ending = rf"$\|v\| > {latex(R)}$, so $w' = {term(R)} \times {latex(v)}/{term(length)}"
        else:
            ending = rf"$\|v\| \le {latex(R)}$, so $v$ is in the ball, and $w'"
        return [
            *steps,
            Step(
                "length",
                r"What is its length $\|v\|$?",
                number(length, played.slips("length")),
                "Add up the squares of the entries, and take the square root.",
                rf"$\|v\| = \sqrt{{{products(v, v)}}} {equals(length)}$.",
            ),
            Step(
                "w",
                "What are the new weights $w'$?",
                vector(new, played.slips("w")),
                self.rules[-1],
                f"{ending} {equals(new)}$.",
            ),
        ]
