"""A run's record, laid out for the proofs, and the two steps that several of them share."""

from collections.abc import Sequence

import numpy as np

from olviz.arrays import Floats
from olviz.engine.learner import Arrays
from olviz.theory.proofs.steps import ROUNDING, Step, Term
from olviz.theory.regret import Report


def total(values: Floats) -> Floats:
    """Σᵢ: the sum over the weights, as a single column."""
    summed: Floats = values.sum(axis=1, keepdims=True)
    return summed


def so_far(values: Floats) -> Floats:
    """Σ: the sum over the rounds up to each one."""
    return np.cumsum(values, axis=0)


class Record:
    """The numbers of one run that a proof refers to.

    Every array has one row a round. Weight (i, k) of a multiclass run is column iK + k.
    """

    def __init__(self, report: Report) -> None:
        self.report, self.trace = report, report.trace
        stream, self.T = self.trace.stream, self.trace.finite_rounds
        self.t = np.arange(1.0, self.T + 1)[:, None]
        self.u = report.comparator.reshape(1, -1)
        self.x = self.for_each_class(stream.X[: self.T])
        self.y, self.g = self.rows(stream.y), self.rows(self.trace.gradients)
        self.gx = np.tile(self.g, stream.d) * self.x
        self.predictions = self.rows(self.trace.predictions)
        self.scores = self.rows(stream.X @ report.comparator)
        self.losses = self.rows(self.trace.losses)
        self.comparator_losses = self.rows(report.comparator_losses)
        # Within rounding of a kink olviz takes g = 0, although a trace of loss may be left.
        self.forgiven = np.where(self.g.any(axis=1, keepdims=True), 0.0, self.losses)
        sizes = total(np.abs(self.predictions) + np.abs(self.scores)) + np.abs(self.y)
        self.size = sizes + self.forgiven / ROUNDING
        """The size of the numbers that make up a round's regret."""

    def rows(self, values: Floats) -> Floats:
        return values[: self.T].reshape(self.T, -1)

    def for_each_class(self, values: Floats) -> Floats:
        """Repeat a feature's column for each of its weights."""
        return np.repeat(values, self.trace.stream.K, axis=1)

    def state(self, *names: str) -> Arrays:
        """What the learner itself held in each round."""
        found = self.trace.inspect(np.arange(1, self.T + 1), names)
        return {name: self.rows(values) for name, values in found.items()}

    def convexity(self) -> Step:
        tangent = total(self.g * (self.predictions - self.scores))
        return Step(
            key="convexity",
            title="Swap the loss for its tangent",
            source="Eq. 3",
            why="A convex loss lies above its tangent, so a round's regret is at most the slope "
            "times the gap between the two predictions. That is a sum of gx(w − u) over the "
            "features, and from here on each can be treated alone.",
            purpose="The rest of the proof need know nothing about the loss but its slope.",
            terms=[
                Term(
                    r"\ell(\hat y) - \ell(u \cdot x)",
                    "the round's regret",
                    self.losses - self.comparator_losses,
                ),
                Term(r"g(\hat y - u \cdot x)", "linearised", tangent),
            ],
            size=self.size,
        )

    def linearised(self) -> Term:
        assert self.report.linearised is not None
        return Term(r"\sum g(\hat y - u \cdot x)", "linearised", self.rows(self.report.linearised))

    def conclusion(self, why: str, between: Sequence[Term], size: Floats) -> Step:
        """From the regret to the bound, which is the one that every other page draws."""
        report = self.report
        assert report.theorem is not None
        assert report.bound is not None
        return Step(
            key="theorem",
            title="Put it together",
            source=report.theorem.name,
            why=why,
            purpose="This is the theorem.",
            terms=[
                Term(r"\sum [\ell(\hat y) - \ell(u \cdot x)]", "regret", self.rows(report.regret)),
                *between,
                Term(report.theorem.formula, "the bound", self.rows(report.bound)),
            ],
            size=so_far(self.size) + size,
        )
