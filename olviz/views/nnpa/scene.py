"""NN-PA, round by round."""

from typing import Any

import numpy as np

from olviz.arrays import Ints
from olviz.engine.trace import Trace
from olviz.experiments.nnpa_grid import measures_of
from olviz.experiments.search import searches
from olviz.kit.drawing.charts import Axis, chart, dots, line, rounds_axis
from olviz.kit.drawing.code import source_code
from olviz.kit.drawing.regret import comparator_notes, regret_chart, regret_columns
from olviz.kit.drawing.style import CASE_STYLES, CASES, Style, learner_style
from olviz.kit.drawing.thinning import events, held_rounds
from olviz.kit.update import pictures, search, search_words, words
from olviz.kit.update.columns import update_columns
from olviz.learners.nnpa import NNPA, PASSIVE, TOO_HIGH, TOO_LOW, Rule
from olviz.learners.solvers import by_bisection, by_pivots, by_sorting
from olviz.player.markup import aside, button, escape, outcome, table, toolbar, when
from olviz.player.scene import Chart, Column, Frames, Omitted, Panel, Row, Scene, Steps, Text
from olviz.player.typeset import pseudocode, tex
from olviz.streams.stream import Stream
from olviz.theory.regret import Report

_DIVERGED = 3
_TABLE_ROWS = 30
_STRETCHES = 12


def nnpa_scene(
    learner: NNPA, trace: Trace, report: Report | None, wanted: int, simple: bool
) -> Scene:
    """Without a `report` there is no regret. A `simple` scene opens on a round with a search."""
    stream = trace.stream
    steps_a_round = float(trace.record["pivots"].mean())
    rounds = held_rounds(
        stream.T, wanted, int(7.5 * stream.d + 48 + steps_a_round * (stream.d / 4 + 22))
    )
    data, steps = _columns(learner, trace, rounds)

    left = [pictures.number_line(size=2.1), _pictures(learner, stream, report, size=8.2)]
    if not trace.diverged_at:
        left.append(
            Text(words.whole_run(measures_of(trace), stream.T), size=0, name="totals", wide=True)
        )
    right = [*_texts(learner, stream.d, simple), Row([_timeline(trace)], when="!step")]
    kinds = _events(trace, wanted)
    telling = np.intersect1d(kinds["search that clips a weight"], rounds)
    start = int(telling[0]) if simple and len(telling) else 1
    return Scene(
        headline=when("!step", words.round_sentence(learner))
        + when("step", search_words.step_sentence(learner.solver)),
        question="It predicts «before», and the target is «y». Which of the three cases is this, "
        "and which way will the weights move?",
        stage=Row([Column(left, size=2.15), Column(right)]),
        more=[
            *[
                Row(
                    [
                        _weights_table(trace),
                        Text(words.problem(learner), "The problem", name="problem"),
                    ]
                ),
                _code(learner),
                *([Text(comparator_notes([report]))] if report else []),
            ],
            *[_fit(trace)],
        ],
        frames=Frames(name="round", count=stream.T, held=rounds, events=kinds, start=start),
        data={**data, **(regret_columns(report, rounds) if report else {})},
        steps=steps,
    )


def _columns(learner: NNPA, trace: Trace, rounds: Ints) -> tuple[dict[str, Any], Steps]:
    X, y = trace.stream.X[rounds - 1], trace.stream.y[rounds - 1]
    state = trace.inspect(rounds)
    record = {name: values[rounds - 1] for name, values in trace.record.items()}
    record["case"] = np.where(rounds > trace.finite_rounds, _DIVERGED, record["case"])
    W, W_after = state["w"], state["w_after"]
    data, steps = update_columns(learner, W, W_after, X, y, record, searches(trace, rounds))
    data["before"] = trace.predictions[rounds - 1]
    if X.shape[1] == 2:
        data |= pictures.weight_space_columns(W, W_after, X, y, learner.epsilon, data["w_top"])
    return data, steps


def _pictures(learner: NNPA, stream: Stream, report: Report | None, size: float) -> Panel:
    """Regret runs under the weights and f, unless weight space needs the height."""
    regret: Panel = Omitted(name="regret")
    if report:
        title = "Regret " + outcome("«regret»" if report.bound is None else "«regret» ≤ «bound»")
        regret = Row([regret_chart(title, report)], size=0.64)
    bars = pictures.weight_bars(stream.d, when="!step")
    ratios, f = (
        search.ratio_bars(stream.d, learner.solver, when="step", name="weights"),
        search.f_graph(learner),
    )
    if stream.d != 2:
        return Column([Row([bars, ratios, f]), regret], size=size)
    weights = Column([pictures.weight_space(stream.feature_names, size=2), bars], when="!step")
    return Row([weights, ratios, Column([f, regret])], size=size)


def _texts(learner: NNPA, d: int, simple: bool) -> list[Panel]:
    """Alone, the update has room for its problem and its inputs, in place of the pseudocode."""
    onward = toolbar(button("Take this update to the blackboard", "blackboard"))
    lead = words.problem(learner) + _inputs(d) if simple else words.round_code(learner)
    numbers = lead + words.round_numbers(learner) + onward
    return [
        Text(numbers, title=escape(learner.label), when="!step", size=0, name="update"),
        search_words.search_panel(learner, name="update"),
    ]


def _inputs(d: int) -> str:
    rows = [[tex(name), *(f"«{name}[{j}]:4»" for j in range(min(d, 64)))] for name in "xw"]
    return f'<div class="ol-wide ol-small" tabindex="0">{table([], rows)}</div>'


def _code(learner: NNPA) -> Panel:
    rule = source_code([Rule.predict, Rule.update], words.ROUND_LIT)
    panels = [
        Text(words.round_code(learner), "The pseudocode"),
        Text(rule, "The code that ran", size=1.8),
    ]
    solvers: dict[str, Any] = {"pivot": by_pivots, "sort": by_sorting, "bisection": by_bisection}
    solver = solvers.get(learner.solver)
    if not solver:
        return Row(panels, name="code")
    lines = search_words.search_code(learner)
    searching = [
        Text(pseudocode(lines), "The search"),
        Text(source_code([solver], [lit for _, lit in lines]), "The code that ran", size=1.8),
    ]
    return Column([Row(panels), Row(searching)], name="code")


def _fit(trace: Trace) -> Chart:
    """How far off the predictions are. Noise in the targets is left out, where that is known."""
    stream = trace.stream
    known = stream.true_weights is not None
    clean = stream.y if stream.true_weights is None else stream.X @ stream.true_weights
    errors = np.abs(trace.predictions - clean)
    series = [line(errors, learner_style(trace.learner), width=1.5)]
    title = f"How far each prediction is from the {'noiseless ' if known else ''}target"
    y = Axis("distance", range=(0, 3 * float(np.median(np.abs(clean))) or 1.0))
    return chart(title, series, rounds_axis(stream.T), y, name="error")


def _timeline(trace: Trace) -> Chart:
    """A mark for each round, or for a long stream the share of each case as time goes on."""
    cases, T = trace.record["case"][: trace.finite_rounds], trace.stream.T
    if T <= 500:
        rounds = [np.flatnonzero(cases == case) + 1 for case in range(3)]
        series = [
            dots(
                at,
                np.full(len(at), level),
                style,
                size=7,
                hovertemplate="round %{x}<extra></extra>",
            )
            for at, level, style in zip(rounds, (0, -1, 1), CASE_STYLES, strict=True)
        ]
        y = Axis("", range=(-1.6, 1.6), ticks=dict(zip((0, -1, 1), CASES, strict=True)))
    else:
        stretches = np.array_split(cases, min(_STRETCHES, max(len(cases), 1)))
        ends = np.cumsum([len(stretch) for stretch in stretches])
        shares = [100 * np.bincount(s, minlength=3) / max(len(s), 1) for s in stretches]
        series = [
            line(
                share,
                Style(style.color, symbol=style.symbol),
                name,
                x=ends,
                width=1.5,
                markers=True,
            )
            for share, style, name in zip(np.transpose(shares), CASE_STYLES, CASES, strict=True)
        ]
        y = Axis("% of rounds", range=(-5, 105))
    return chart("Cases", series, rounds_axis(T), y, name="timeline", cursor="at", reveal=True)


def _events(trace: Trace, wanted: int) -> dict[str, Ints]:
    record = trace.record
    kinds = {
        "search that clips a weight": (record["pivots"] > 0) & (record["clipped"] > 0),
        "search with a rejection": record["rejected"] > 0,
        "search skipped (Lemma 3)": record["skipped"],
        "passive round": record["case"] == PASSIVE,
        "too low": record["case"] == TOO_LOW,
        "too high": record["case"] == TOO_HIGH,
    }
    return {kind: events(happens, wanted) for kind, happens in kinds.items()}


def _weights_table(trace: Trace) -> Text:
    names = trace.stream.feature_names
    rows = [
        [
            f"{j + 1}. {escape(name[:40])}",
            f"«x[{j}]:4»",
            f"«w[{j}]:4»",
            outcome(f"«w_after[{j}]:4»"),
        ]
        for j, name in enumerate(names[:_TABLE_ROWS])
    ]
    cut = len(names) > len(rows)
    rest = aside(f"The first {_TABLE_ROWS} of {len(names):,} features.") if cut else ""
    header = ["feature", "value x", "weight before", "weight after"]
    return Text(table(header, rows) + rest, title="Round «at:int» in numbers", name="numbers")
