"""The other panels of the weights' picture. They compare both versions, if a link asks."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from olviz.arrays import Floats, Ints
from olviz.kit.context import Context
from olviz.kit.drawing.charts import Axis, chart, line, padded, rounds_axis
from olviz.kit.drawing.code import source_code
from olviz.kit.drawing.regret import statement
from olviz.kit.drawing.style import learner_style
from olviz.player import markup as m
from olviz.player.marks import Points
from olviz.player.scene import Chart, Omitted, Panel, Row, Text
from olviz.player.typeset import equation, pseudocode, tex
from olviz.printed.scinol1 import MyScInOL1
from olviz.printed.scinol2 import MyScInOL2
from olviz.streams.stream import Stream
from olviz.theory.regret import Report
from olviz.views.scinol.settings import Focus, state_of

PREFIXES = {"1": "a", "2": "b"}
"""The letter that starts the names of each version's columns. Lessons' goals use these names."""


def details(
    reports: Mapping[str, Report], rounds: Ints, focus: Focus, context: Context
) -> tuple[list[Panel], dict[str, Floats]]:
    """The panels, starting with the evidence and the budget, and their columns."""
    stream = next(iter(reports.values())).trace.stream
    feature, data = focus.name(stream), {}
    if context.asks_for("bets", "evidence", "budget", "wealth", "books"):
        data = {"x": stream.X[rounds - 1, focus.feature], "y": stream.y[rounds - 1]}
        for version, report in reports.items():
            state = state_of(report.trace, rounds, focus)
            data |= {PREFIXES[version] + name: values for name, values in state.items()}

    def over_rounds(title: str, column: str, names: Mapping[str, str], y: Axis) -> Chart:
        """`names` has the versions to draw, each with the name of its line."""
        series, marks = [], []
        for version, name in names.items():
            style, own = learner_style(reports[version].trace.learner), PREFIXES[version] + column
            series.append(line(data[own], style, name, x=rounds))
            marks.append(Points(x="at", y=own, color=style.color, symbol=style.symbol))
        title += ", sampled" if len(rounds) < stream.T else ""
        return chart(title, series, rounds_axis(stream.T), y, marks=marks, cursor="at", reveal=True)

    thetas, budgets = {"1": "ScInOL₁", "2": "ScInOL₂"}, {"1": "ScInOL₁'s β", "2": "ScInOL₂'s η"}
    evidence, logarithmic = Axis("evidence θ"), Axis("log scale", log=True)
    wealth = Axis("wealth η", range=padded(0, data.get("bbudget", 0)))
    makers: dict[str, Callable[[], Panel]] = {
        "bets evidence": lambda: over_rounds(f"Evidence on {feature}", "theta", thetas, evidence),
        "bets budget": lambda: over_rounds("Its budget or wealth", "budget", budgets, logarithmic),
        "wealth": lambda: over_rounds(f"The wealth of {feature}", "budget", {"2": ""}, wealth),
        "books": lambda: _numbers(stream, focus),
        "code scinol1": lambda: _code(reports["1"], MyScInOL1),
        "code scinol2": lambda: _code(reports["2"], MyScInOL2),
    }
    return [
        replace(make(), name=name) if context.asks_for(*name.split()) else Omitted(name=name)
        for name, make in makers.items()
    ], data


def _numbers(stream: Stream, focus: Focus) -> Text:
    """The followed weight's state in this round, and both formulas with it filled in."""
    rows = {
        "M, largest |x|": "M",
        "G, sum of −gx": "G",
        "S, root of Σ(gx)²": "S",
        tex(r"r = \sqrt{S^2 + M^2}"): "r",
        "θ = G/r, evidence": "theta",
        "budget β, wealth η": "budget",
        "prediction ŷ = w·x": "guess",
        "g, the loss's slope": "g",
    }
    cells = [[words, f"«a{column}»", f"«b{column}»"] for words, column in rows.items()]
    growth = r"\operatorname{sgn}(«atheta») (e^{|«atheta»|/2} - 1)"
    first = rf"w = \frac{{«abudget» \times {growth}}}{{2 \times «ar»}}"
    second = r"w = \frac{\operatorname{clip}(«btheta», -1, 1) \times «bbudget»}{2 \times «br»}"
    formulas = m.aside("ScInOL₁'s weight, and ScInOL₂'s")
    formulas += equation(first, "= «aw»") + equation(second, "= «bw»")
    unseen = m.paragraph("This feature has been 0 so far, so its weight is 0.")
    return Text(
        m.table(["", "ScInOL₁", "ScInOL₂"], cells) + m.when("aM", formulas) + m.when("!aM", unseen),
        title=f"Feature {focus.name(stream)}: x = «x», {_target(stream)}",
    )


def _target(stream: Stream) -> str:
    """Markup: this round's y. A class goes by the name that the data gave it."""
    if stream.task == "multiclass":
        return "y = «y:classes»"
    if stream.class_names in ((), ("-1", "1")):
        return "y = «y»"
    names = [m.escape(name[:24]) for name in stream.class_names]
    return f"y = «y» (class {m.when('!y=1', names[0])}{m.when('y=1', names[1])})"


def _code(report: Report, printed: Any) -> Row:
    """`printed` is the class that has the rule as the paper prints it."""
    learner = report.trace.learner
    steps = pseudocode((text, "") for text in learner.pseudocode)
    theorem = statement(report.theorem) if report.theorem else ""
    code = source_code([printed.weights, printed.update])
    return Row([Text(steps + theorem, learner.label), Text(code, "The same in NumPy", size=1.4)])
