"""The sizes of the stream's features, and how its file was read."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from olviz.arrays import Floats
from olviz.errors import InputError
from olviz.kit.context import Context
from olviz.kit.drawing.charts import Axis, chart, dots, padded, plain
from olviz.kit.drawing.names import shortened
from olviz.kit.drawing.style import BLUE, INK, Style
from olviz.kit.view import Event, Go, Shown
from olviz.player import markup as m
from olviz.player.scene import Chart, Column, Panel, Row, Scene, Text
from olviz.streams.datasets import DATASETS
from olviz.streams.generators import GENERATORS
from olviz.streams.reading import KINDS, ColumnReport
from olviz.streams.stream import Stream
from olviz.streams.transforms import column_norms, scale_ratio
from olviz.views.data.rows import first_rows, targets_chart
from olviz.views.data.stream_picture import BUTTONS, StreamPicture

_NAMED_FEATURES, _REPORTED_COLUMNS = 20, 200


@dataclass(frozen=True, kw_only=True)
class Features(StreamPicture):
    """A bar for each feature's size. Beside it is how a file was read, or else the targets."""

    def compute(self, context: Context) -> Shown:
        settings = self.stream
        stream = settings.load(context)
        source = GENERATORS.get(settings.stream) or DATASETS.get(settings.stream)
        sentences = [source.description, *stream.notes] if source else stream.notes
        notes = Text("".join(m.aside(m.escape(text)) for text in sentences), size=0, name="notes")
        more: list[Panel] = [first_rows(stream)]
        if settings.is_file and (columns := settings.read(context).columns):
            reading = notes.html + _columns(columns)
            companion: Panel = Text(reading, "How it was read", name="columns notes")
            more.append(targets_chart(stream))
        else:
            companion = Column([targets_chart(stream), notes])
        sizes = _sizes_chart(settings.in_own_units(context), stream)
        stage = Row([replace(sizes, size=1.7), companion])
        headline = self.headline(stream)
        return Shown(Scene(headline=headline, stage=stage, buttons=BUTTONS, more=more))

    def act(self, event: Event, context: Context) -> Go | str:
        if event.name != "kind":
            return super().act(event, context)
        position, _, kind = event.value.partition(":")
        if not position.isdecimal():
            raise InputError("Choose a column by its button.")
        return Go(self.changed({"kinds": self.stream.reading.kinds_with(int(position), kind)}))


def _sizes(stream: Stream) -> Floats:
    """Each feature's root mean square, or NaN if it is always 0."""
    sizes = column_norms(stream) / np.sqrt(stream.T)
    return np.where(sizes > 0, sizes, np.nan)


def _sizes_chart(original: Stream, stream: Stream) -> Chart:
    """`original` is the stream before any rescaling. The first feature is at the top."""
    places, sizes, old_sizes = -np.arange(1.0, stream.d + 1), _sizes(stream), _sizes(original)
    tooltip = {
        "hovertext": [plain(name) for name in stream.feature_names],
        "hovertemplate": "%{hovertext}: %{x:.4~g}<extra></extra>",
    }
    bars = {"type": "bar", "orientation": "h", "x": sizes, "y": places, "marker": {"color": BLUE}}
    series = [bars | tooltip]
    if original is not stream:
        series.append(dots(old_sizes, places, Style(INK), "before rescaling", size=10) | tooltip)
    low, high = padded(np.log10(sizes), np.log10(old_sizes))
    span = (10.0 ** max(low - 0.5, -307), 10.0 ** min(high + 0.1, 307))
    step = math.ceil(stream.d / _NAMED_FEATURES)
    names = [shortened(name, 18) for name in stream.feature_names]
    ticks = dict(zip(places[::step].tolist(), names[::step], strict=True))
    x = Axis("root mean square (log scale)", log=True, range=span)
    y = Axis("", range=(-stream.d - 0.6, -0.4), ticks=ticks)
    return chart(_sizes_title(stream), series, x, y, name="scales")


def _sizes_title(stream: Stream) -> str:
    zeros = int((stream.magnitudes == 0).sum())
    title = "The features' sizes"
    if stream.d - zeros > 1:
        title = f"The largest feature is <b>{m.number(scale_ratio(stream))}</b> times the smallest"
    return f"{title} ({zeros:,} always 0)" if zeros else title


def _columns(columns: Sequence[ColumnReport]) -> str:
    rows = [[_column(k, column)] for k, column in enumerate(columns[:_REPORTED_COLUMNS])]
    shown = m.table(["Read a column in another way"], rows)
    if len(columns) > _REPORTED_COLUMNS:
        return shown + m.aside(f"The first {_REPORTED_COLUMNS} of {len(columns):,} columns.")
    return shown


def _column(position: int, column: ColumnReport) -> str:
    """How a column of the file was read, and buttons to read it in another way."""
    is_target = column.kind == "target"
    buttons = [
        m.button(kind, "kind", f"{position}:{kind}", pressed=kind == column.kind)
        for kind in (() if is_target else KINDS)
    ]
    buttons.append(m.button("target", "target", column.name, pressed=is_target))
    facts = [", ".join(shortened(sample, 16) for sample in column.samples)]
    if column.missing:
        facts.append(f"{column.missing:,} missing")
    name = f"<b>{m.escape(shortened(column.name, 60))}</b>"
    return m.aside(f"{name} {m.escape('; '.join(facts))}") + " ".join(buttons)
