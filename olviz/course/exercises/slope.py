"""The steps that several learners share: the prediction, and the slope of the loss there."""

from dataclasses import dataclass

import numpy as np

from olviz.course.exercises.answers import number
from olviz.course.exercises.numbers import Vector, dot, equals, flushed, latex, products
from olviz.course.exercises.problem import Step
from olviz.losses import LOSSES

SLOPES = {
    "logistic": r"$g = -y/(1 + e^{y\hat y})$",
    "hinge": r"$g = -y$ if $y\hat y < 1$, and otherwise 0",
    "absolute": r"$g = 1$ if $\hat y > y$, $g = -1$ if $\hat y < y$, and otherwise 0",
    "squared": r"$g = \hat y - y$",
    "linear": "$g = -y$",
}


def prediction_step(w: Vector, x: Vector) -> Step:
    prediction = dot(w, x)
    return Step(
        "prediction",
        r"What is the prediction $\hat y$?",
        number(prediction),
        "Multiply each weight by its feature, and add up.",
        rf"$\hat y = {products(w, x)} {equals(prediction)}$.",
    )


@dataclass(frozen=True)
class Target:
    """A round's target, and the name of its loss."""

    y: float
    loss: str = "absolute"
    g: float | None = None
    """Given only for the softmax loss, whose slope depends on the other classes' scores too."""

    @property
    def sentence(self) -> str:
        if self.g is not None:
            return f"This is one class's score. The loss's slope in it is $g = {latex(self.g)}$."
        formula = LOSSES[self.loss].formula
        return f"The target is $y = {latex(self.y)}$, with the {self.loss} loss ${formula}$."

    def slope(self, prediction: float) -> float:
        if self.g is not None:
            return self.g
        with np.errstate(over="ignore"):
            return float(flushed(LOSSES[self.loss].slope(prediction, self.y, 0.0, abs(prediction))))

    def steps(self, prediction: float) -> list[Step]:
        """The step that asks for g, unless it is given."""
        if self.g is not None:
            return []
        g = self.slope(prediction)
        slips = [
            ("That is −g. The slope is positive when a higher prediction would cost more.", -g),
            ("That is ŷ − y, which is the slope of the squared loss only.", prediction - self.y),
        ]
        if self.loss == "logistic":
            slips.insert(1, ("That has −yŷ in the exponent, and not yŷ.", self.slope(-prediction)))
        rule = f"The {self.loss} loss has {SLOPES[self.loss]}."
        worked = rf"{rule} With $\hat y {equals(prediction)}$ and $y = {latex(self.y)}$, "
        prompt = "What is the slope $g$?"
        return [Step("g", prompt, number(g, slips), rule, f"{worked}$g {equals(g)}$.")]
