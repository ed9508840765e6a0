"""The other panels of the weights' picture. Each is drawn only if a link asks for it.

They read its columns, whose names start with "a" for ScInOL₁ and with "b" for ScInOL₂.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from olviz.arrays import Ints
from olviz.kit.context import Context
from olviz.kit.drawing.charts import Axis, chart, line, padded, rounds_axis
from olviz.kit.drawing.code import source_code
from olviz.kit.drawing.regret import statement
from olviz.kit.drawing.style import learner_style
from olviz.player import markup as m
from olviz.player.marks import Points
from olviz.player.scene import Chart, Column, Columns, Omitted, Panel, Row, Text
from olviz.player.typeset import equation, pseudocode, tex
from olviz.printed.scinol1 import MyScInOL1
from olviz.printed.scinol2 import MyScInOL2
from olviz.streams.stream import Stream
from olviz.theory.regret import Report
from olviz.views.scinol.settings import Focus


def bets(
    reports: Sequence[Report],
    data: Columns,
    rounds: Ints,
    focus: Focus,
    *,
    wanted: bool,
    context: Context,
) -> Panel:
    """The two factors of the followed weight over the run: its evidence and its budget."""
    if not (wanted or context.asks_for("bets", "evidence", "budget")):
        return Omitted(name="bets evidence budget")
    feature = focus.name(reports[0].trace.stream)
    thetas = {"atheta": "ScInOL₁", "btheta": "ScInOL₂"}
    budgets = {"abudget": "ScInOL₁'s β", "bbudget": "ScInOL₂'s η"}
    charts = (
        ("bets evidence", f"The evidence on {feature}", thetas, Axis("evidence θ")),
        ("bets budget", "Its budget or wealth", budgets, Axis("log scale", log=True)),
    )
    return Column([_over_rounds(reports, data, rounds, *each) for each in charts])


def other_panels(
    reports: Sequence[Report], data: Columns, rounds: Ints, focus: Focus, context: Context
) -> list[Panel]:
    """ScInOL₂'s wealth, this round's numbers, and each version's code."""
    panels: list[Panel] = [Omitted(name="wealth"), Omitted(name="books")]
    if context.asks_for("wealth"):
        title = f"The wealth of {focus.name(reports[0].trace.stream)}"
        axis = Axis("wealth η", range=padded(0, data["bbudget"]))
        panels[0] = _over_rounds(reports, data, rounds, "wealth", title, {"bbudget": ""}, axis)
    if context.asks_for("books"):
        panels[1] = _numbers(reports[0].trace.stream, focus)
    for report, printed in zip(reports, (MyScInOL1, MyScInOL2), strict=True):
        name = f"code {report.trace.learner.key}"
        wanted = context.asks_for(*name.split())
        panels.append(_code(report, printed, name) if wanted else Omitted(name=name))
    return panels


def _over_rounds(
    reports: Sequence[Report],
    data: Columns,
    rounds: Ints,
    name: str,
    title: str,
    lines: Mapping[str, str],
    y: Axis,
) -> Chart:
    """`lines` has the columns to draw, each with its name on screen."""
    T, series, marks = reports[0].trace.stream.T, [], []
    for column, words in lines.items():
        style = learner_style(reports["ab".index(column[0])].trace.learner)
        series.append(line(data[column], style, words, x=rounds))
        marks.append(Points(x="at", y=column, color=style.color, symbol=style.symbol))
    title += ", sampled" if len(rounds) < T else ""
    return chart(title, series, rounds_axis(T), y, name=name, marks=marks, cursor="at", reveal=True)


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
        "mean loss so far": "mean",
    }
    if stream.task != "regression":
        rows["right so far"] = "right:%"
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
        name="books",
    )


def _target(stream: Stream) -> str:
    """Markup: this round's y. A class goes by the name that the data gave it."""
    if stream.task == "multiclass":
        return "y = «y:classes»"
    if stream.class_names in ((), ("-1", "1")):
        return "y = «y»"
    names = [m.escape(name[:24]) for name in stream.class_names]
    return f"y = «y» (class {m.when('!y=1', names[0])}{m.when('y=1', names[1])})"


def _code(report: Report, printed: Any, name: str) -> Row:
    """`printed` is the class that has the rule as the paper prints it."""
    learner = report.trace.learner
    steps = pseudocode((text, "") for text in learner.pseudocode)
    return Row(
        [
            Text(steps + (statement(report.theorem) if report.theorem else ""), learner.label),
            Text(source_code([printed.weights, printed.update]), "The same in NumPy", size=1.4),
        ],
        name=name,
    )
