"""The lines of ScInOL's weights over a run, drawn against the comparator's weights."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from olviz.arrays import Floats
from olviz.engine.trace import Trace
from olviz.kit.drawing.charts import padded, signed_log_bend
from olviz.kit.drawing.names import named, shortened
from olviz.kit.drawing.rounds import rounds_scale
from olviz.kit.drawing.style import DOTTED, FAINT, HUES, INK, MUTED
from olviz.kit.drawing.thinning import WeightPeaks, peaks, weight_peaks
from olviz.kit.runs import cached_for_run
from olviz.player.marks import Curve, Labels, Mark, Points, Segments
from olviz.player.markup import escape
from olviz.player.scene import Scale, Sketch
from olviz.streams.stream import Stream
from olviz.streams.transforms import column_norms
from olviz.theory.regret import Report
from olviz.views.scinol.settings import Focus

_MOST_LINES, _MOST_LABELLED_TWICE, _RINGS = 21, 3, 16
_DWARFED = 5
"""A comparator this many times the weights would flatten them on a linear axis."""


def weight_sketches(
    reports: Sequence[Report], rescaled: Sequence[Trace], focus: Focus, units: str
) -> list[Sketch]:
    """One picture for each run, all on one scale.

    The followed feature is drawn, and those with the largest weights, in the comparator or at the
    end of the run. `rescaled` holds the same runs in other units, for rings, or is empty.
    """
    stream = reports[0].trace.stream
    sizes = _unit_sizes(stream, units)
    u = focus.of_class(reports[0].comparator[None])[0] * sizes
    learnt = focus.of_class(reports[-1].trace.final_weights[None])[0] * sizes
    shares = [np.nan_to_num(np.abs(w) / np.abs(w).max()) for w in (u, learnt)]
    by_size = np.argsort(-np.maximum(*shares), kind="stable").tolist()
    shown = list(dict.fromkeys([focus.feature, *by_size]))[:_MOST_LINES]
    colors = dict(zip(sorted(shown[: len(HUES)]), HUES, strict=False))
    names = {i: shortened(stream.feature_names[i], 18) for i in colors}

    paths = [_path(report.trace, focus.label) for report in reports]
    rings = [_rings(trace, focus, list(colors), units) for trace in rescaled]
    heights = [u[shown], *(np.asarray(ring.y) for ring in rings)]
    y = _scale([(path.weights * sizes)[:, shown] for path in paths], heights, units)
    x = rounds_scale(stream.T)

    sketches = []
    for n, (report, path) in enumerate(zip(reports, paths, strict=True)):
        marks = _comparator(u, colors, names)
        for i in reversed(shown):
            kept = peaks(path.weights[:, i])
            rounds, weights = path.rounds[kept, i], path.weights[kept, i] * sizes[i]
            line = Curve(x=rounds.astype(float), y=weights, color=FAINT, width=1, until="at")
            if i in colors:
                width = 4 if i == focus.feature else 3
                line = replace(line, color=colors[i], width=width, name=names[i])
            marks.append(line)
        if rings:
            marks.append(rings[n])
        sketches.append(Sketch(title=_title(report, focus, len(shown)), x=x, y=y, marks=marks))
    return sketches


def _unit_sizes(stream: Stream, units: str) -> Floats:
    """What each weight is multiplied by: 1 for "raw", and else its feature's root mean square."""
    return np.ones(stream.d) if units == "raw" else column_norms(stream) / np.sqrt(stream.T)


def _path(trace: Trace, label: int) -> WeightPeaks:
    return cached_for_run(trace, (weight_peaks, label), lambda: weight_peaks(trace, label))


def _rings(rescaled: Trace, focus: Focus, features: list[int], units: str) -> Points:
    """These features' weights in a few rounds."""
    rounds = np.unique(np.linspace(1, rescaled.stream.T, _RINGS).round())
    W = focus.of_class(rescaled.inspect(rounds, ["w"])["w"]) * _unit_sizes(rescaled.stream, units)
    x, y = np.repeat(rounds, len(features)), W[:, features].ravel()
    return Points(x=x, y=y, color=INK, hollow=True, name="rescaled run")


def _title(report: Report, focus: Focus, lines: int) -> str:
    stream, title = report.trace.stream, f"{named(report)}'s weights"
    if stream.K > 1:
        label = stream.class_names[focus.label].removeprefix("class_")
        title += f" for class {escape(shortened(label, 16))}"
    if lines < stream.d:
        title += f" ({lines} of {stream.d:,})"
    return f"{title}. Dotted: {report.comparator_name}"


def _comparator(u: Floats, colors: dict[int, str], names: dict[int, str]) -> list[Mark]:
    """The line at 0, and a dotted line at each named feature's weight in u."""
    marks: list[Mark] = [Segments(x=-np.inf, y=0, x2=np.inf, y2=0, color=MUTED, width=1)]
    for i, color in colors.items():
        marks.append(
            Segments(x=1, y=u[i], x2=np.inf, y2=u[i], color=color, dash=DOTTED, term="u hindsight")
        )
        if len(colors) <= _MOST_LABELLED_TWICE:
            label = Labels(x=1, y=u[i], text=[f"u for {names[i]}"], color=color, anchor="start")
            marks.append(replace(label, dx=6, dy=14 if u[i] >= 0 else -14, spread=True))
    return marks


def _scale(paths: Sequence[Floats], others: Sequence[Floats], units: str) -> Scale:
    label = "weight" if units == "raw" else "weight × its feature's typical size"
    final = [np.nan_to_num(W[-1]) for W in paths]
    span = np.array(padded(0, *paths, *others, share=0.1))
    if not np.abs(span).max() / _DWARFED > np.abs(final).max() > 0:
        return Scale(span[0], span[1], label)
    bend = signed_log_bend([*final, span])
    return Scale(2 * span[0], 2 * span[1], f"{label} (log scale)", signed_log=bend)
