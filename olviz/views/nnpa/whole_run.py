"""A whole run of NN-PA at a glance: its totals, its cases and its errors."""

import numpy as np

from olviz.engine.trace import Trace
from olviz.experiments.nnpa_grid import measures_of
from olviz.kit.context import Context
from olviz.kit.drawing.charts import Axis, chart, dots, line, rounds_axis
from olviz.kit.drawing.style import CASE_STYLES, CASES, Style, learner_style
from olviz.kit.update.number_line import CASE_COLORS
from olviz.player.markup import aside, counted, number, outcome
from olviz.player.scene import Chart, Omitted, Panel, Text

_MOST_DOTS = 500
_STRETCHES = 12
_STYLES = [
    Style(color, symbol=style.symbol) for color, style in zip(CASE_COLORS, CASE_STYLES, strict=True)
]


def whole_run_panels(trace: Trace, context: Context) -> list[Panel]:
    """Each reads every round, so it is made only if it is on show."""
    makers = {"totals": _totals, "timeline": _timeline, "error": _errors}
    return [
        make(trace) if context.asks_for(name) else Omitted(name=name)
        for name, make in makers.items()
    ]


def _totals(trace: Trace) -> Text:
    """The numbers that /tuning's heat maps give for this run."""
    words = "A run that has diverged has no totals."
    if not trace.diverged_at:
        measures = measures_of(trace)
        passive, low, high, zeros = (
            f"{number(100 * measures[name])}%" for name in ("passive", "low", "high", "zeros")
        )
        words = (
            f"Over {counted(trace.stream.T, 'round')}: mean loss <b>{number(measures['loss'])}</b>,"
            f" mean error <b>{number(measures['error'])}</b>; {passive} passive, {low} too low, "
            f"{high} too high; {zeros} of the weights end at 0."
        )
    return Text(aside(outcome(words)), size=0, name="totals", wide=True)


def _timeline(trace: Trace) -> Chart:
    """A mark for each round, or for a long stream the share of each case as time goes on."""
    cases, T = trace.record["case"][: trace.finite_rounds], trace.stream.T
    if T <= _MOST_DOTS:
        levels, tip = (0, -1, 1), "round %{x}<extra></extra>"
        rounds = [np.flatnonzero(cases == case) + 1 for case in range(3)]
        series = [
            dots(at, np.full(len(at), level), style, size=7, hovertemplate=tip)
            for at, level, style in zip(rounds, levels, _STYLES, strict=True)
        ]
        y = Axis("", range=(-1.6, 1.6), ticks=dict(zip(levels, CASES, strict=True)))
    else:
        stretches = np.array_split(cases, min(_STRETCHES, max(len(cases), 1)))
        ends = np.cumsum([len(stretch) for stretch in stretches])
        shares = [100 * np.bincount(s, minlength=3) / max(len(s), 1) for s in stretches]
        series = [
            line(share, style, name, x=ends, markers=True)
            for share, style, name in zip(np.transpose(shares), _STYLES, CASES, strict=True)
        ]
        y = Axis("% of rounds", range=(-5, 105))
    x = rounds_axis(T)
    return chart("The cases", series, x, y, name="timeline", cursor="at", reveal=True, height=240)


def _errors(trace: Trace) -> Chart:
    """How far off the predictions are. Noise in the targets is left out, where that is known."""
    stream = trace.stream
    known = stream.true_weights is not None
    clean = stream.y if stream.true_weights is None else stream.X @ stream.true_weights
    series = [line(np.abs(trace.predictions - clean), learner_style(trace.learner), width=2)]
    title = f"How far each prediction is from the {'noiseless ' if known else ''}target"
    y = Axis("distance", range=(0, 3 * float(np.median(np.abs(clean))) or 1.0))
    return chart(title, series, rounds_axis(stream.T), y, name="error", height=300)
