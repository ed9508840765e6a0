"""The gap between the bound and the regret, for every comparator u."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from olviz.arrays import Floats
from olviz.errors import InputError
from olviz.kit.context import Choices, Context
from olviz.kit.drawing.names import named, weight_name
from olviz.kit.drawing.regret import regret_chart
from olviz.kit.drawing.slack_map import broken, map_chart
from olviz.kit.runs import cached_for_run
from olviz.kit.source import numbered
from olviz.kit.view import Event, Go, Shown
from olviz.parameters import Integer, parameter
from olviz.player import markup as m
from olviz.player.scene import Text
from olviz.streams.stream import Stream
from olviz.theory.slack import slack_map
from olviz.views.regret.comparison import Comparison, ComparisonView, best_for_all, hardest
from olviz.views.regret.panels import around


@dataclass(frozen=True, kw_only=True)
class MapOfU(ComparisonView):
    """The bound less the regret after the last round, over two weights of u. A click picks u."""

    across: int = parameter(1, Integer(label="weight across the map", low=1, high=10**7, main=True))
    up: int = parameter(2, Integer(label="weight up the map", low=1, high=10**7, main=True))

    def compute(self, context: Context) -> Shown:
        comparison = self.compare(context)
        focus, trace, u = comparison.focus, comparison.focus.trace, comparison.u.weights
        companion = regret_chart(f"Regret against {m.escape(comparison.u.name)}", focus)
        if landmarks := _landmarks(comparison, context):
            axes = self._mapped(trace.stream)
            places = np.array([weights.ravel() for weights in landmarks.values()])
            what = ("map", u.tobytes(), axes, places.tobytes())
            grid = cached_for_run(
                trace, what, lambda: slack_map(trace, u, axes, places, context.progress)
            )
            if np.isfinite(grid.bound - grid.regret).any():
                verdict = (
                    "<b>fails</b> for some" if broken(grid).any() else "<b>holds</b> for every"
                )
                headline = f"After the last round, the bound of {named(focus)} {verdict} u drawn."
                picture = map_chart(focus, grid, landmarks)
                return around(picture, headline, comparison, context, companion=companion)
        why = Text(m.paragraph(m.escape(focus.no_bound_reason or "Its assumptions fail.")))
        return around(why, f"{named(focus)} has no bound to map.", comparison, context)

    def _mapped(self, stream: Stream) -> tuple[int, ...]:
        """The weights on the map's axes, from 0: two different ones, if there are two."""
        size = stream.d * stream.K
        across, up = (min(chosen, size) - 1 for chosen in (self.across, self.up))
        return (across,) if size == 1 else (across, up if up != across else (across + 1) % size)

    def act(self, event: Event, context: Context) -> Go | str:
        if event.name != "u":
            return super().act(event, context)
        focus = self.compare(context).focus
        u = focus.comparator.flatten()
        for index, place in zip(self._mapped(focus.trace.stream), (event.x, event.y), strict=False):
            u[index] = float(f"{place:.4g}")
        return Go(replace(self, comparator="typed", u=tuple(u.tolist())))

    def choices(self, context: Context) -> Choices:
        choices = super().choices(context)
        with suppress(InputError):
            stream = self.stream.in_own_units(context)
            names = tuple(weight_name(stream, n) for n in range(stream.d * stream.K))
            choices["across"] = choices["up"] = numbered(names) if len(names) > 2 else {}
        return choices


def _landmarks(comparison: Comparison, context: Context) -> dict[str, Floats]:
    """Comparators to point out, by name. There are none if the theorem applies to no u."""
    trace, theorem = comparison.focus.trace, comparison.focus.theorem
    if theorem is None:
        return {}
    found = {"hardest": hardest(trace, context).weights}
    if not all(assumption.holds for assumption in theorem.assumptions(found["hardest"])):
        return {}
    fitted = best_for_all([report.trace for report in comparison.reports], context)
    found["best" if fitted.exact else "fitted"] = fitted.weights
    if trace.stream.true_weights is not None:
        found["true"] = trace.stream.true_weights
    return found
