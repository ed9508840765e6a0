"""The learner that a student's is compared with."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from olviz.arrays import Floats
from olviz.checking.rounds import TOLERANCE, predict
from olviz.engine.learner import Learner
from olviz.learners.kt import KT
from olviz.learners.nnpa import NNPA
from olviz.learners.ogd import OGD
from olviz.learners.scinol1 import ScInOL1
from olviz.learners.scinol2 import ScInOL2
from olviz.printed.slips import Slip, rule_with
from olviz.streams.stream import Stream

NO_BALL = 1e100
NUDGE = 1e-10
"""A relative change in the data that moves a prediction off a kink, and does nothing else."""


@dataclass(frozen=True)
class Reference:
    """A learner, perhaps with a slip. Its printed rule does the work, if it has one.

    That gives the same numbers under the paper's names, and spares the wait for the compiler.
    """

    learner: Learner
    slip: Slip | None = None

    @cached_property
    def printed_parameters(self) -> dict[str, float] | None:
        """The parameters of the printed rule that equals the learner. None if none does."""
        learner = self.learner
        if isinstance(learner, KT | ScInOL1 | ScInOL2):
            return {"epsilon": learner.epsilon}
        if isinstance(learner, OGD) and not (learner.decay or learner.rates):
            return {"eta": learner.eta, "radius": learner.radius or NO_BALL}
        if isinstance(learner, NNPA) and learner.variant == "I":
            exact = learner.solver in ("pivot", "sort")
            return {"C": learner.C, "epsilon": learner.epsilon} if exact else None
        return None

    def on(self, stream: Stream) -> Learner:
        """The learner that plays this stream. The printed rules take no more than two classes."""
        if self.printed_parameters is None or stream.K > 1:
            return self.learner
        printed: Learner = rule_with(self.learner.key, self.slip)(**self.printed_parameters)
        return printed

    def loss(self, stream: Stream) -> str:
        return self.learner.choose_loss(stream.task)

    def predict(self, stream: Stream) -> Floats:
        return predict(self.on(stream), stream, self.loss(stream))

    def typical_prediction(self, streams: list[Stream]) -> float:
        """The median size of those that are not 0."""
        sizes = np.abs(np.concatenate([self.predict(stream).ravel() for stream in streams]))
        return float(np.median(sizes[sizes > 0])) if (sizes > 0).any() else 1.0

    def differences(self, got: Floats, stream: Stream, typical: float) -> Floats:
        """Each round's gap, up to the first that is too large. It is empty if none is to blame.

        No prediction is blamed where rounding decides it, as after a tie at a kink of the loss.
        There the reference's own predictions jump when the data are nudged one way or the other.
        """
        expected = self.predict(stream)
        found = _gaps(got, expected, typical)
        if found.max() <= TOLERANCE:
            return found[:0]
        T = int((found > TOLERANCE).argmax()) + 1
        X, y = stream.X[:T], stream.y[:T]
        nudges = NUDGE * np.random.default_rng(0).uniform(-1, 1, (T, stream.d + 1))
        for factors in (1 + nudges, 1 - nudges):
            targets = y * factors[:, -1] if stream.task == "regression" else y
            nudged = self.predict(stream.replace(X=X * factors[:, :-1], y=targets))
            if _gaps(nudged, expected[:T], typical).max() > TOLERANCE:
                return found[:0]
        return found[:T]


@np.errstate(all="ignore")
def _gaps(got: Floats, expected: Floats, typical: float) -> Floats:
    """Each round's difference, relative to the prediction or, if that is larger, to `typical`.

    A prediction near 0 carries the rounding of larger terms. A lone NaN has an infinite gap.
    """
    relative = np.abs(got - expected) / np.maximum(np.abs(expected), typical)
    relative[np.isnan(relative)] = np.inf
    relative[~np.isfinite(got) & ~np.isfinite(expected)] = 0.0
    largest: Floats = relative.max(axis=1)
    return largest
