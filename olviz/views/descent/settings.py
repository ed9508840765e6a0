"""What the two pictures of gradient descent on a stream share: their settings and their run."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from olviz.domains import RADIUS, Ball
from olviz.engine.learner import LEARNING_RATE
from olviz.errors import InputError
from olviz.kit import glossary
from olviz.kit.context import Choices, Context
from olviz.kit.drawing.plane import two_axes
from olviz.kit.drawing.thinning import held_rounds
from olviz.kit.glossary import Glossary
from olviz.kit.location import link_to
from olviz.kit.runs import (
    LOSS,
    cached_comparator,
    cached_regret,
    cached_run,
    divergences,
    loss_choices,
    loss_for,
)
from olviz.kit.source import StreamSettings, numbered
from olviz.kit.view import Event, Go, StreamView
from olviz.learners.ogd import OGD
from olviz.parameters import Flag, Integer, Numbers, parameter
from olviz.player.markup import button
from olviz.theory.comparators import Comparator
from olviz.views.descent.planes import Planes

_NUMBERS_A_ROUND = 230


@dataclass(frozen=True, kw_only=True)
class DescentView(StreamView):
    """Gradient descent in a ball, and the fixed weights u that it is compared with."""

    eta: float = parameter(1.0, replace(LEARNING_RATE, usual=(1e-3, 100.0)))
    decay: bool = parameter(False, Flag(label="decay the rate as 1/√t", main=True))
    radius: float = parameter(3.0, replace(RADIUS, main=True))
    loss: str = parameter("", LOSS)
    u: tuple[float, ...] = parameter(
        (), Numbers(label="comparator u", help="Leave it blank for the best in the ball.")
    )
    across: int = parameter(1, Integer(label="feature drawn across", low=1, high=10**6))
    up: int = parameter(2, Integer(label="feature drawn upwards", low=1, high=10**6))

    @property
    def glossary(self) -> Glossary:
        return glossary.COMMON | glossary.DESCENT

    @property
    def learner(self) -> OGD:
        return OGD(eta=self.eta, decay=self.decay, radius=self.radius)

    @property
    def buttons(self) -> str:
        return button("Put u back", "u") if self.u else ""

    def planes(self, context: Context) -> tuple[Planes, list[str]]:
        """The run with its regret against u, and notices on whatever was not done as asked."""
        settings = self._two_classes_at_most(context)
        stream = settings.load(context)
        loss, notices = loss_for(stream, self.loss)
        if settings != self.stream:
            notices.append(
                "A line separates two classes, so this stream's classes are made into two."
            )
        trace = cached_run(self.learner, stream, 0, loss, context.progress)
        if not trace.finite_rounds:
            raise InputError("The first step overflows. Use a smaller rate or smaller features.")
        if len(self.u) == stream.d:
            u = Comparator(Ball(self.radius).project(np.array(self.u)), False)
            if not np.allclose(u.weights, self.u, rtol=1e-3, atol=0):  # a drag keeps four digits
                notices.append("Your u is outside the ball. Using the nearest point of the ball.")
        else:
            u = cached_comparator(trace, context)
            if self.u:
                notices.append(f"u needs {stream.d:,} weights here. Using {u.name}.")
        report = cached_regret(trace, context, u)
        if report.no_bound_reason:
            notices.append(report.no_bound_reason)
        rounds = held_rounds(trace.finite_rounds, context.frame, _NUMBERS_A_ROUND + stream.d)
        drawn = two_axes(self.across, self.up, stream.d)
        return Planes(report, drawn, rounds), [*notices, *divergences([trace])]

    def _two_classes_at_most(self, context: Context) -> StreamSettings:
        many = self.stream.load(context).task == "multiclass"
        return replace(self.stream, recast="binary") if many else self.stream

    def act(self, event: Event, context: Context) -> Go | str:
        if event.name not in ("drag", "proof"):
            return super().act(event, context)
        u = self.planes(context)[0].report.comparator.copy()
        if event.name == "proof":
            return link_to(
                "proofs",
                frame=2,
                stream=self._two_classes_at_most(context),
                learner=(self.learner,),
                loss=self.loss,
                u=tuple(u) if len(self.u) == len(u) else (),
            )
        u[two_axes(self.across, self.up, len(u))] = (event.x, event.y)[: len(u)]
        inside = Ball(self.radius).project(u)
        return Go(replace(self, u=tuple(float(f"{weight:.4g}") for weight in inside)))

    def choices(self, context: Context) -> Choices:
        choices = super().choices(context)
        with suppress(InputError):
            settings = self._two_classes_at_most(context)
            stream = settings.load(context)
            names = numbered(stream.feature_names) if stream.d > 2 else {}
            choices |= {"across": names, "up": names} | loss_choices(settings, context)
        return choices
