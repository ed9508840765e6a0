"""What olviz is, one learner at work, and where to go from here."""

from dataclasses import dataclass, replace

import numpy as np

from olviz.arrays import Ints
from olviz.kit.context import Context
from olviz.kit.drawing.names import named, shortened
from olviz.kit.drawing.plane import boundary, class_points, point
from olviz.kit.drawing.regret import regret_chart, regret_columns, total_losses
from olviz.kit.drawing.style import DOTTED, MUTED, learner_style
from olviz.kit.drawing.thinning import held_rounds
from olviz.kit.fields import group
from olviz.kit.runs import cached_regret, cached_run, divergences
from olviz.kit.source import TWO_CLASSES, StreamSettings
from olviz.kit.view import Shown, StreamView
from olviz.learners.scinol2 import ScInOL2
from olviz.player import markup as m
from olviz.player.marks import Curve, Labels
from olviz.player.scene import Columns, Frames, Row, Scale, Scene, Sketch
from olviz.theory.regret import Report
from olviz.views.home.cards import ways_in

_WHAT_IT_DOES = (
    "Generate or upload a stream, rescale its features, step through NN-PA's updates and ScInOL's "
    "weight trajectories, and see regret against the proven bounds."
)


@dataclass(frozen=True, kw_only=True)
class FrontPage(StreamView):
    """ScInOL₂ learns to separate two classes in a plane. For any other stream, its regret is drawn.

    All its pictures are sketches, so that the front page need not wait for Plotly.
    """

    stream: StreamSettings = group(replace(TWO_CLASSES, rounds=300))

    @np.errstate(all="ignore")
    def compute(self, context: Context) -> Shown:
        stream = self.stream.load(context)
        report = cached_regret(cached_run(ScInOL2(), stream, progress=context.progress), context)
        rounds = held_rounds(stream.T, context.frame, 16)
        totals, data = total_losses(report, rounds)
        if stream.task == "binary" and stream.d == 2:
            picture, columns = _plane(report, rounds)
            data |= columns
        else:
            title = f"The regret of {named(report)} against {m.escape(report.comparator_name)}"
            picture = regret_chart(title, report)
        start = min(60, stream.T) if len(rounds) == stream.T else 1
        bounded = report.bound is not None and not report.trace.diverged_at
        scene = Scene(
            headline=_WHAT_IT_DOES,
            stage=Row([replace(picture, size=2.4), ways_in(bounded=bounded)]),
            more=[replace(totals, height=340)],
            frames=Frames(
                name="round", count=stream.T, held=rounds, speed=10, autoplay=True, start=start
            ),
            data={**data, **regret_columns(report, rounds)},
            cover=True,
        )
        return Shown(scene, divergences([report.trace]), [report])


def _plane(report: Report, rounds: Ints) -> tuple[Sketch, Columns]:
    """The examples so far, the learner's boundary between the classes, and that of u."""
    trace, stream, color = report.trace, report.trace.stream, learner_style(ScInOL2()).color
    reach = 1.05 * np.where(stream.magnitudes > 0, stream.magnitudes, 1.0)
    line_x, line_y = boundary(trace.inspect(rounds, ["w"])["w"], reach)
    u_x, u_y = boundary(report.comparator, reach)
    # A boundary reaches twice as far as the axes. The two names stand near opposite ends.
    name_of_u = Labels(x=0.42 * u_x[1], y=0.42 * u_y[1], text=[report.comparator_name])
    marks = [
        *(replace(points, size=10) for points in class_points(stream, first="at")),
        Curve(x=u_x, y=u_y, color=MUTED, dash=DOTTED),
        Curve(x="line_x", y="line_y", color=color, width=4),
        point("x", size=22, hollow=True, name="this round's"),
        replace(name_of_u, color=MUTED, anchor="start", dx=30, dy=-14),
        Labels(x="name_x", y="name_y", text=["ScInOL₂"], color=color, anchor="end", dx=-18),
    ]
    x, y = (
        Scale(-end, end, f"feature {shortened(feature)}")
        for end, feature in zip(reach, stream.feature_names, strict=True)
    )
    title = f"{named(report)} learns to separate two classes, one example at a time"
    columns = {"line_x": line_x, "line_y": line_y, "x": stream.X[rounds - 1]}
    columns |= {"name_x": 0.42 * line_x[:, 0], "name_y": 0.42 * line_y[:, 0]}
    return Sketch(name="data", title=title, x=x, y=y, marks=marks), columns
