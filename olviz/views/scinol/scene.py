"""Both ScInOL algorithms on one stream: their weights, one feature's statistics, and regret."""

from collections.abc import Sequence

import numpy as np

from olviz.arrays import Bools, Floats, Ints
from olviz.engine.trace import Trace
from olviz.experiments.verdicts import Verdict, compare
from olviz.kit.drawing.charts import Axis, chart, line, padded, rounds_axis
from olviz.kit.drawing.code import source_code
from olviz.kit.drawing.names import named, shortened
from olviz.kit.drawing.partings import CAUSES
from olviz.kit.drawing.regret import comparator_notes, regret_chart, regret_columns, statement
from olviz.kit.drawing.style import learner_style
from olviz.kit.drawing.thinning import WeightPeaks, events, held_rounds
from olviz.learners.scinol import ScInOL
from olviz.player import markup as m
from olviz.player.marks import Points
from olviz.player.scene import Chart, Column, Columns, Frames, Panel, Row, Scene, Text
from olviz.player.typeset import equation, pseudocode, tex
from olviz.theory.regret import Report
from olviz.views.scinol.weights import Focus, weight_charts


@np.errstate(all="ignore")
def scinol_scene(
    reports: Sequence[Report],
    peaks: Sequence[WeightPeaks],
    twins: Sequence[Trace],
    focus: Focus,
    bets: bool,
    wanted: int,
    simple: bool,
) -> Scene:
    """`reports` are of ScInOL₁ and ScInOL₂. `twins` are the same runs in other units, or empty."""
    stream = reports[0].trace.stream
    rounds = held_rounds(stream.T, wanted, max(50, stream.d * stream.K // 2))
    data: dict[str, Floats] = {"x": stream.X[rounds - 1, focus.feature]}
    data["y"] = stream.y[rounds - 1]
    for prefix, report in zip("ab", reports, strict=True):
        data |= {**_columns(report.trace, rounds, focus, prefix)}
        data |= {**regret_columns(report, rounds, prefix)}

    regrets = [
        regret_chart(
            f"{named(report)}'s regret: «{prefix}regret»",
            report,
            prefix,
            linearised=not simple,
            beside=reports,
        )
        for prefix, report in zip("ab", reports, strict=True)
    ]
    *factors, wealth = _bets(reports, data, rounds, focus)
    lower, spare = (factors, regrets) if bets else (regrets, factors)
    weights = weight_charts(reports, peaks, twins, focus)
    pictures = Column([Row(weights, size=1.3), Row(lower)], size=2.2)
    column = np.abs(stream.X[:, focus.feature])
    kinds = {
        "M grows": np.diff(np.maximum.accumulate(column), prepend=0) > 0,
        "ScInOL₂ is wrong": _mistakes(reports[1].trace),
    }
    return Scene(
        headline=_headline(reports, twins, focus),
        stage=Row([pictures, _working(reports, focus, bets)]),
        more=[*[*map(_code, reports), Text(comparator_notes(reports))], *[*spare, wealth]],
        frames=Frames(
            name="round",
            count=stream.T,
            held=rounds,
            start=stream.T,
            speed=60,
            events={kind: events(at, wanted) for kind, at in kinds.items() if at.any()},
        ),
        data=data,
    )


def _mistakes(trace: Trace) -> Bools:
    """The rounds in which a classifier chose the wrong class. Regression has none."""
    y, guess = trace.stream.y, trace.predictions
    if trace.stream.task == "regression":
        return np.zeros(len(y), dtype=bool)
    wrong: Bools = guess.argmax(axis=1) != y if guess.ndim == 2 else guess * y <= 0
    return wrong


def _columns(trace: Trace, rounds: Ints, focus: Focus, prefix: str) -> Columns:
    budget = "beta" if prefix == "a" else "eta"
    state = trace.inspect(rounds, ["M", "G", "S", "r", "theta", "w", budget])
    state["budget"] = state.pop(budget)
    columns = {name: focus.of_class(values)[:, focus.feature] for name, values in state.items()}
    columns |= {
        "drawn": columns["w"] * focus.units(trace.stream)[focus.feature],
        "guess": trace.predictions.reshape(trace.stream.T, -1)[rounds - 1, focus.label],
        "g": trace.gradients.reshape(trace.stream.T, -1)[rounds - 1, focus.label],
        "mean": np.cumsum(trace.losses)[rounds - 1] / rounds,
        "right": 1 - np.cumsum(_mistakes(trace))[rounds - 1] / rounds,
    }
    return {prefix + name: values for name, values in columns.items()}


def _bets(
    reports: Sequence[Report], data: Columns, rounds: Ints, focus: Focus
) -> tuple[Chart, Chart, Chart]:
    """The two factors of the followed feature's weight over the run, and ScInOL₂'s wealth alone."""
    stream = reports[0].trace.stream
    feature = m.escape(shortened(stream.feature_names[focus.feature], 20))
    styles = {p: learner_style(r.trace.learner) for p, r in zip("ab", reports, strict=True)}

    def over_time(name: str, title: str, legend: dict[str, str], axis: Axis) -> Chart:
        """`legend` names the columns to draw. A column's first letter says whose it is."""
        series, marks = [], []
        for column, words in legend.items():
            style = styles[column[0]]
            series.append(line(data[column], style, words, x=rounds))
            marks.append(Points(x="at", y=column, color=style.color, symbol=style.symbol))
        title += ", sampled" if len(rounds) < stream.T else ""
        x = rounds_axis(stream.T)
        return chart(title, series, x, axis, name=name, marks=marks, cursor="at", reveal=True)

    thetas = {"atheta": "ScInOL₁", "btheta": "ScInOL₂"}
    budgets = {"abudget": "ScInOL₁'s β", "bbudget": "ScInOL₂'s wealth η"}
    from_zero = Axis("wealth", range=padded(0, data["bbudget"]))
    return (
        over_time("bets evidence", f"Evidence on {feature}", thetas, Axis("evidence θ")),
        over_time("bets budget", "Its budget", budgets, Axis("budget (log scale)", log=True)),
        over_time("wealth", f"The wealth of {feature}", {"bbudget": ""}, from_zero),
    )


def _headline(reports: Sequence[Report], twins: Sequence[Trace], focus: Focus) -> str:
    one, two = (
        m.tint(r.trace.learner.label, learner_style(r.trace.learner).color) for r in reports
    )
    told = f"By round «at:int», with no learning rate, {two} has regret «bregret»"
    told += "" if reports[1].bound is None else " (bound «bbound»)"
    told += f" and {one} «aregret»" + (". " if reports[0].bound is None else " (bound «abound»). ")
    if not twins:
        name = m.escape(shortened(reports[0].trace.stream.feature_names[focus.feature]))
        return told + f"Their weights for {name} are «bw» and «aw»."
    return told + _agreement([report.trace for report in reports], twins)


def _agreement(traces: Sequence[Trace], twins: Sequence[Trace]) -> str:
    pairs = list(zip(traces, twins, strict=True))
    for trace, twin in pairs:
        if (found := compare(trace, twin)).verdict == Verdict.DIFFERENT:
            why = CAUSES[found.cause].format(f"{found.parted:,}")
            return (
                f"In exact arithmetic the rescaled runs would agree, but {trace.learner.label}'s "
                f"differ {why}. Powers of two as factors avoid that."
            )
    gap = max(np.nanmax(np.abs(a.predictions - b.predictions), initial=0) for a, b in pairs)
    return (
        f"On the rescaled stream, the largest change in any prediction is <b>{m.number(gap)}</b>."
    )


def _working(reports: Sequence[Report], focus: Focus, bets: bool) -> Text:
    stream = reports[0].trace.stream
    rows = {
        "M, largest |x|": "M",
        "G, sum of −gx": "G",
        "S, root of Σ(gx)²": "S",
        tex(r"r = \sqrt{S^2 + M^2}"): "r",
        "θ = G/r, evidence": "theta",
        "budget β, wealth η": "budget",
    }
    scores = {"prediction ŷ = w·x": "guess", "g, the loss's slope": "g", "mean loss so far": "mean"}
    if stream.task != "regression":
        scores["right so far"] = "right:%"
    header = ["", *(report.trace.learner.label for report in reports)]
    cells = [[words, f"«a{name}»", f"«b{name}»"] for words, name in (rows | scores).items()]
    growth = r"\operatorname{sgn}(«atheta») (e^{|«atheta»|/2} - 1)"
    first = rf"w = \frac{{«abudget» \times {growth}}}{{2 \times «ar»}}"
    second = r"w = \frac{\operatorname{clip}(«btheta», -1, 1) \times «bbudget»}{2 \times «br»}"
    filled = m.aside("ScInOL₁'s weight, and ScInOL₂'s")
    filled += equation(first, "= «aw»") + equation(second, "= «bw»")
    unseen = m.paragraph("This feature has been 0 so far, so its weight is 0.")
    learner = reports[0].trace.learner
    slow = reports[0].regret[-1] > 2 * abs(reports[1].regret[-1])
    buttons = [m.button("Show regret" if bets else "Show the bets", "bets", str(int(not bets)))]
    if slow and isinstance(learner, ScInOL) and learner.epsilon < 100:
        buttons.append(m.button("ScInOL₁ lags: try ε = 100", "epsilon", "100"))
    name = m.escape(shortened(stream.feature_names[focus.feature]))
    of_class = f", class {m.escape(stream.class_names[focus.label][:20])}" if stream.K > 1 else ""
    return Text(
        m.table(header, cells) + m.when("aM", filled) + m.when("!aM", unseen) + m.toolbar(*buttons),
        title=f"Feature {name}{of_class}: x = «x», y = «y»",
        name="books",
    )


def _code(report: Report) -> Panel:
    learner = report.trace.learner
    rule = type(learner.rule(1))
    steps = pseudocode((text, "") for text in learner.pseudocode)
    units = m.aside("It measures each feature in units of its M, so M is 1 in its formulas.")
    return Row(
        [
            Text(steps + (statement(report.theorem) if report.theorem else ""), learner.label),
            Text(source_code([rule.predict, rule.update]) + units, "The code that ran", size=1.4),
        ],
        name=f"code {learner.key}",
    )
