"""The notation that the proofs of Theorems 3.1 and 3.2 share, read from ScInOL's own state."""

import numpy as np

from olviz.arrays import Floats
from olviz.engine.learner import Arrays
from olviz.learners.scinol import ScInOL
from olviz.theory.proofs.record import Record


def before(values: Floats) -> Floats:
    """Each round's value from the round before, and 0 in the first."""
    return np.vstack([np.zeros_like(values[:1]), values[:-1]])


class Notation:
    """G and Ŝ include the round's update. A ratio is 0 until its feature is first non-zero."""

    def __init__(self, run: Record, *more: str) -> None:
        learner = run.trace.learner
        assert isinstance(learner, ScInOL)
        self.epsilon = learner.epsilon
        self.state = state = run.state("w", "M", "r", "theta", "G_after", "S_after", *more)
        self.G = state["G_after"]
        self.S_hat = np.hypot(state["S_after"], run.for_each_class(state["M"]))
        self.seen = self.S_hat > 0
        self.v = state["theta"]
        self.q = np.where(self.seen, run.gx / state["r"], 0.0)
        self.evidence = np.where(self.seen, self.G / self.S_hat, 0.0)
        self.lost = run.gx * state["w"]
        """gxw: what the feature's bet lost in the round."""
        self.reach = 2 * np.abs(run.u) * self.S_hat
        """|u|γ of Lemmas C.1 and D.1."""
        self.Gu = self.G * run.u
        self.quantities: Arrays = {
            "v": self.v,
            "q": self.q,
            "evidence": self.evidence,
            "G": self.G,
            "Ŝ": self.S_hat,
            "u": run.u,
        }
