"""The stream's first rows, and all its targets."""

from dataclasses import dataclass, replace

import numpy as np

from olviz.kit.context import Context
from olviz.kit.drawing.charts import Axis, chart, dots, rounds_axis
from olviz.kit.drawing.names import shortened
from olviz.kit.drawing.spread import wide_table
from olviz.kit.drawing.style import PURPLE, Style
from olviz.kit.drawing.thinning import peaks
from olviz.kit.location import link_to
from olviz.kit.view import Event, Go, Shown
from olviz.player import markup as m
from olviz.player.scene import Chart, Column, Scene, Text
from olviz.streams.stream import Stream
from olviz.views.data.stream_picture import BUTTONS, StreamPicture

_FEW_ROWS, _MANY_ROWS, _COLUMNS, _NAMED_CLASSES = 4, 100, 40, 12


@dataclass(frozen=True, kw_only=True)
class Rows(StreamPicture):
    """The targets in the order in which a learner meets them, over the first rows as a table."""

    def compute(self, context: Context) -> Shown:
        stream = self.stream.load(context)
        if list(context.panels) == ["rows"]:
            table = replace(first_rows(stream, _MANY_ROWS), wide=False)  # so that it scrolls
            return Shown(Scene(headline=self.headline(stream), stage=table, buttons=BUTTONS))
        stage = Column([targets_chart(stream), replace(first_rows(stream), size=0)])
        buttons = BUTTONS + m.button("More rows", "more_rows")
        return Shown(Scene(headline=self.headline(stream), stage=stage, buttons=buttons))

    def act(self, event: Event, context: Context) -> Go | str:
        if event.name == "more_rows":
            return link_to("data", "rows", stream=self.stream) + "&panels=rows"
        return super().act(event, context)


def first_rows(stream: Stream, count: int = _FEW_ROWS) -> Text:
    names = [m.escape(shortened(name)) for name in stream.feature_names[:_COLUMNS]]
    rest = [f"… {stream.d - _COLUMNS:,} more"] if stream.d > _COLUMNS else []
    rows = [
        [str(t + 1), f"<b>{_target(stream, y)}</b>", *(m.number(v, 5) for v in x[:_COLUMNS])]
        for t, (x, y) in enumerate(zip(stream.X[:count], stream.y, strict=False))
    ]
    header = ["round", f"target: {m.escape(shortened(stream.target_name))}", *names, *rest]
    return Text(wide_table(header, rows), "The first rounds", name="rows", wide=True)


def _target(stream: Stream, y: float) -> str:
    """A class is shown as the learner's number for it, and as the file's label."""
    if stream.task == "regression":
        return m.number(y, 5)
    name, code = stream.class_names[max(int(y), 0)], str(int(y))
    return m.number(y) if name == code else f"{m.number(y)} ({m.escape(shortened(name))})"


def targets_chart(stream: Stream) -> Chart:
    """Numbers are drawn against the round. Classes are counted."""
    if stream.task == "regression":
        kept = peaks(stream.y)
        series = [dots(kept + 1, stream.y[kept], Style(PURPLE), size=6)]
        y = Axis(shortened(stream.target_name))
        return chart("The targets, in order", series, rounds_axis(stream.T), y, name="targets")
    counts = np.bincount(np.maximum(stream.y, 0).astype(int), minlength=len(stream.class_names))
    bars = {"type": "bar", "x": np.arange(len(counts)), "y": counts, "marker": {"color": PURPLE}}
    names = {float(k): shortened(name, 16) for k, name in enumerate(stream.class_names)}
    x = Axis("class", ticks=names if len(names) <= _NAMED_CLASSES else None, slanted=True)
    return chart("The classes", [bars], x, Axis("rounds"), name="targets")
