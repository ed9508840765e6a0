"""The gap between the bound and the regret, for every comparator u."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from olviz.arrays import Floats
from olviz.errors import InputError
from olviz.kit.context import Choices, Context
from olviz.kit.drawing.charts import Axis, chart, dots, line, padded
from olviz.kit.drawing.names import named, weight_name
from olviz.kit.drawing.plane import two_axes
from olviz.kit.drawing.regret import regret_chart
from olviz.kit.drawing.slack_map import slack_contours
from olviz.kit.drawing.style import RED, Style, bound_style, learner_style
from olviz.kit.runs import cached_for_run
from olviz.kit.source import numbered
from olviz.kit.view import Event, Go, Shown
from olviz.parameters import Integer, parameter
from olviz.player import markup as m
from olviz.player.marks import Points
from olviz.player.scene import Chart, Text
from olviz.streams.stream import Stream
from olviz.theory.regret import Report
from olviz.theory.slack import SlackMap, slack_map
from olviz.views.regret.comparison import ComparedLearners, best_for_all
from olviz.views.regret.scene import scene_around


@dataclass(frozen=True, kw_only=True)
class MapOfU(ComparedLearners):
    """The bound less the regret after the last round, over two weights of u. A click picks u."""

    across: int = parameter(1, Integer(label="weight across the map", low=1, high=10**7, main=True))
    up: int = parameter(2, Integer(label="weight up the map", low=1, high=10**7, main=True))

    def compute(self, context: Context) -> Shown:
        comparison = self.compare(context)
        focus = comparison.focus
        best = best_for_all([report.trace for report in comparison.reports], context)
        grid = self._grid(focus, best.weights, context)
        if grid is None:
            why = Text(m.paragraph(m.escape(focus.no_bound_reason or "Its assumptions fail.")))
            return scene_around(why, f"{named(focus)} has no bound to map.", comparison, context)

        (x, y), (best_x, best_y) = _place(focus.comparator, grid), _place(best.weights, grid)
        marks = [
            Points(x=x, y=y, hollow=True, size=22, name="this u"),
            Points(x=best_x, y=best_y, symbol="star", size=14, name=best.name),
        ]
        picture = replace(_map(focus, grid), marks=marks, action="u")
        verdict = "<b>fails</b> for some" if grid.broken.any() else "<b>holds</b> for every"
        headline = f"After the last round, the bound of {named(focus)} {verdict} u drawn."
        companion = regret_chart(f"Regret against {m.escape(comparison.u.name)}", focus)
        return scene_around(picture, headline, comparison, context, companion=companion)

    def _grid(self, report: Report, best: Floats, context: Context) -> SlackMap | None:
        """A map through the report's u that reaches the best u, if the theorem applies there."""
        trace, u, indices = report.trace, report.comparator, self._mapped(report.trace.stream)
        if not (report.theorem and all(one.holds for one in report.theorem.assumptions(best))):
            return None
        what = ("map", u.tobytes(), indices, best.tobytes())
        grid = cached_for_run(
            trace, what, lambda: slack_map(trace, u, indices, best, context.progress)
        )
        return grid if np.isfinite(grid.slack).any() else None

    def _mapped(self, stream: Stream) -> tuple[int, ...]:
        """The weights on the map's axes, from 0."""
        return tuple(two_axes(self.across, self.up, stream.d * stream.K))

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


def _map(report: Report, grid: SlackMap) -> Chart:
    """Contours over two weights or, if there is only one weight, the regret and the bound."""
    stream, learner = report.trace.stream, report.trace.learner
    x, *y = (
        Axis(f"u's weight on {weight_name(stream, i)}", range=(values[0], values[-1]))
        for i, values in zip(grid.indices, grid.axes, strict=True)
    )
    if not y:
        lines = [
            line(grid.regret, learner_style(learner), "regret", x=grid.axes[0]),
            line(grid.bound, bound_style(learner), "bound", x=grid.axes[0], width=2),
        ]
        regrets = Axis("regret", range=padded(0, grid.regret, grid.bound))
        return chart("Click to move u", lines, x, regrets)
    across, up = grid.axes
    series = [slack_contours(across, up, grid.slack, learner_style(learner).color)]
    rows, columns = np.nonzero(grid.broken)
    if len(rows):
        series.append(dots(across[columns], up[rows], Style(RED, symbol="x"), "broken", size=5))
    layout = {"margin": {"l": 62, "r": 70, "t": 6, "b": 50}}
    return chart("Bound − regret: click to move u", series, x, y[0], layout=layout)


def _place(u: Floats, grid: SlackMap) -> tuple[float, float]:
    """Where a comparator lies on the map. With one weight, that is on the x axis."""
    x, *y = (float(u.flat[i]) for i in grid.indices)
    return x, y[0] if y else 0.0
