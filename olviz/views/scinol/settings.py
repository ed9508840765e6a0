"""What both pictures of /scinol share: their settings, and the state of one feature in a run."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from olviz.arrays import Floats, Ints
from olviz.engine.learner import BUDGET
from olviz.engine.trace import Trace
from olviz.errors import InputError
from olviz.kit.context import Choices, Context
from olviz.kit.drawing.names import weight_name
from olviz.kit.drawing.thinning import held_rounds
from olviz.kit.glossary import BETTING, COMMON, Glossary
from olviz.kit.runs import LOSS, cached_comparator, cached_for_run, loss_choices
from olviz.kit.source import numbered
from olviz.kit.view import StreamView
from olviz.learners.scinol1 import ScInOL1
from olviz.learners.scinol2 import ScInOL2
from olviz.parameters import Choice, Integer, parameter
from olviz.player import markup as m
from olviz.streams.stream import Stream

VERSIONS = {"1": ScInOL1, "2": ScInOL2}


@dataclass(frozen=True)
class Focus:
    """The weight that a picture follows. Its feature and its class count from 0."""

    feature: int
    label: int

    def of_class(self, values: Floats) -> Floats:
        """(rounds, d) from (rounds, d) or (rounds, d, K)."""
        return values[..., self.label] if values.ndim == 3 else values

    def name(self, stream: Stream) -> str:
        """Markup: the feature's name and, among many classes, the class."""
        return m.escape(weight_name(stream, self.feature * stream.K + self.label))


@dataclass(frozen=True, kw_only=True)
class Following(StreamView):
    """A picture of ScInOL on a stream, which follows one of its weights."""

    version: str = parameter(
        "2",
        Choice(label="version", options={v: kind.title for v, kind in VERSIONS.items()}, main=True),
    )
    epsilon: float = parameter(1.0, BUDGET)
    feature: int = parameter(0, Integer(label="feature to follow", low=0, high=10**6, main=True))
    label: int = parameter(1, Integer(label="class to follow", low=1, high=10**6, main=True))
    loss: str = parameter("", LOSS)

    @property
    def glossary(self) -> Glossary:
        return COMMON | BETTING

    def choices(self, context: Context) -> Choices:
        choices = super().choices(context) | loss_choices(self.stream, context)
        with suppress(InputError):
            stream = self.stream.in_own_units(context)
            choices["feature"] = {"0": "One that matters"} | numbered(stream.feature_names)
            choices["label"] = numbered(stream.class_names) if stream.K > 1 else {}
        return choices

    def focus(self, trace: Trace, context: Context, notices: list[str]) -> Focus:
        """The weight that the settings name.

        Where they name no feature it is the first, unless that is always 0. Then it is the one
        that adds the most to the comparator's predictions.
        """
        stream = trace.stream
        label = min(self.label, stream.K) - 1
        if self.feature > stream.d:
            notices.append(f"The stream has no feature {self.feature}. Following the last one.")
        if self.feature or stream.magnitudes[0]:
            return Focus(min(self.feature or 1, stream.d) - 1, label)
        u = cached_comparator(trace, context).weights.reshape(stream.d, -1)[:, label]
        non_zeros = np.count_nonzero(stream.X[:1_000], axis=0)
        return Focus(int((np.abs(u) * stream.magnitudes * non_zeros).argmax()), label)


def rounds_to_hold(stream: Stream, context: Context) -> Ints:
    """All rounds or, of a long or wide stream, those around the frame and a sample of the rest."""
    return held_rounds(stream.T, context.frame, max(50, stream.d * stream.K // 2))


def state_of(trace: Trace, rounds: Ints, focus: Focus) -> dict[str, Floats]:
    """The followed weight's M, G, S, r, theta, budget (β or η) and w in these rounds.

    "guess" and "g" are its class's prediction and slope.
    """

    def replayed() -> dict[str, Floats]:
        budget = "beta" if isinstance(trace.learner, ScInOL1) else "eta"
        state = trace.inspect(rounds, ["M", "G", "S", "r", "theta", "w", budget])
        state["budget"] = state.pop(budget)
        own = {name: focus.of_class(v)[:, focus.feature].copy() for name, v in state.items()}
        return own | {
            "guess": trace.predictions.reshape(trace.stream.T, -1)[rounds - 1, focus.label],
            "g": trace.gradients.reshape(trace.stream.T, -1)[rounds - 1, focus.label],
        }

    return cached_for_run(trace, (state_of, rounds.tobytes(), focus), replayed)
