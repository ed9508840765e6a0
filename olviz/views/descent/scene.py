"""Gradient descent round by round. Inside a round: the triangle, and then the telescoping sum."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from olviz.arrays import Floats, Ints
from olviz.kit.drawing.charts import Axis, chart, line, rounds_axis
from olviz.kit.drawing.regret import comparator_notes, regret_chart, regret_columns, statement
from olviz.kit.drawing.style import GREEN, RED, Style
from olviz.kit.drawing.telescope import telescope
from olviz.kit.drawing.thinning import held_rounds
from olviz.player import markup as m
from olviz.player.marks import Segments
from olviz.player.scene import (
    Chart,
    Columns,
    Frames,
    Omitted,
    Panel,
    Row,
    Scene,
    Steps,
    Text,
)
from olviz.player.typeset import equation, prose, pseudocode
from olviz.theory.proofs.appendix_a import triangle
from olviz.theory.regret import Report
from olviz.views.descent.planes import Planes
from olviz.views.descent.trade import trade


@np.errstate(all="ignore")
def descent_scene(
    report: Report,
    drawn: list[int],
    paid: Callable[[Ints], Floats] | None,
    on_rates: bool,
    wanted: int,
) -> Scene:
    """Without `paid`, the trade between the bound's terms is left out."""
    trace, stream = report.trace, report.trace.stream
    T = trace.finite_rounds
    rounds = held_rounds(T, wanted, 230 + stream.d)
    planes = Planes(report, drawn, rounds)
    data = {
        **planes.columns(),
        **regret_columns(report, rounds),
        **_triangle_columns(planes, report),
    }
    data |= {"guess": trace.predictions[rounds - 1], "y": stream.y[rounds - 1]}
    data |= {"loss": trace.losses[rounds - 1], "g": trace.gradients[rounds - 1]}
    data["total"] = np.cumsum(trace.losses)[rounds - 1]
    data |= {
        "of_u": data["total"] - data["regret"],
        "eta": np.full(len(rounds), planes.learner.eta),
    }
    trading: Panel = Omitted(name="trade")
    if paid:
        trading, columns = trade(report, paid(rounds), rounds, name="trade", size=1.6, height=340)
        data |= {**columns}

    early = np.nan_to_num(np.hypot(*(data["w_after"] - data["w"]).T))[rounds <= 12]
    start = int(rounds[early.argmax()])  # the longest of the first steps
    regret = regret_chart("Regret under its bound", report)
    sums = _telescope(planes, report)
    stepping = [
        planes.data(name="data", when="!step"),
        Text(_INEQUALITY + _ONWARD, "One step, as a triangle", name="data", when="step=1"),
        Text(_CANCELLING + _ONWARD, "All the steps together", name="data", when="step=2"),
        planes.weights("step", name="weights", size=1.3),
        replace(regret, when="!step=2"),
        replace(sums, name="regret", when="step=2"),
    ]
    rule = pseudocode((line, "") for line in trace.learner.pseudocode)
    rule += (statement(report.theorem) if report.theorem else "") + comparator_notes([report])
    said = _RATES if on_rates and paid else m.when("!step", _ROUND) + _STEPS
    if stream.d > 2:
        said += f" All {stream.d:,} features are learnt, and two are drawn."
    return Scene(
        headline=said,
        question="It predicts «guess», and the target is «y». Which way will the weights step?",
        stage=Row([trading, regret] if on_rates else stepping),
        more=[
            *[Row([Text(rule, "The rule", name="rule"), *([] if on_rates else [trading])])],
            *[
                planes.data(name="rival", rival=True),
                planes.weights("", name="triangle"),
                Text(_INEQUALITY, "One step, as a triangle", name="inequality"),
                replace(sums, name="telescope"),
                _totals(report),
            ],
        ],
        frames=Frames(
            name="round",
            count=T,
            held=rounds,
            start=T if on_rates else start,
            speed=5,
        ),
        data=data,
        steps=None
        if on_rates
        else Steps(name="the proof", counts=np.full(len(rounds), 2), data={}),
    )


def _triangle_columns(planes: Planes, report: Report) -> Columns:
    """The terms of the proof on /proofs, summed over the weights and multiplied by 2η."""
    eta = planes.eta
    found = triangle(planes.W, planes.W_after, planes.GX, report.comparator, eta[:, None])
    linear, progress, price, left = (2 * eta * part.sum(axis=1) for part in found)
    return {
        "was": left + progress,
        "now": left,
        "gained": linear,
        "price": price,
        "most": left + progress - linear + price,
        "start": np.full(len(eta), report.comparator @ report.comparator),
        "towards": linear > 0,
    }


def _totals(report: Report) -> Chart:
    series = [
        line(np.cumsum(report.trace.losses), Style(RED), "the learner", width=3),
        line(np.cumsum(report.comparator_losses), Style(GREEN), "the fixed weights u", width=3),
    ]
    gap = Segments(x="at", y="of_u", x2="at", y2="total", width=5, name="regret", term="regret")
    x, y = rounds_axis(report.trace.stream.T), Axis("total loss so far")
    return chart("Total loss", series, x, y, name="totals", marks=[gap], cursor="at", reveal=True)


def _telescope(planes: Planes, report: Report) -> Chart:
    rounds = np.arange(1, min(report.trace.finite_rounds, 20) + 1)
    W = report.trace.inspect(rounds, ["w_after"])["w_after"]
    levels = np.append(
        report.comparator @ report.comparator, ((W - report.comparator) ** 2).sum(axis=1)
    )
    return telescope(levels, RED, "squared distance ‖w − u‖²")


_ROUND = (
    "Round «at:int»: it predicts «guess» for y = «y», and pays «loss». "
    + m.when("g", "It steps against the gradient" + m.when("projected", ", and back into the ball"))
    + m.when("!g", "The loss is flat here, so it stays")
    + ". Regret so far: <b>«regret»</b>"
    + m.when("bound", ", under a bound of «bound»")
    + "."
)
_STEPS = m.when(
    "step=1",
    "The squared distance from u goes from «was» to <b>«now»</b>. "
    + m.when("towards", "u did better on the loss's tangent, so the step heads towards it.")
    + m.when("!towards", "u did no better this round, so there is no regret to pay for."),
) + m.when(
    "step=2",
    "Each round starts where the last one ended. So all the progress adds up to the first "
    "distance, «start», less the last, «now».",
)
_RATES = (
    "After round «at:int», the rate «eta» has really paid a regret of <b>«regret»</b>. The safest "
    "rate is <b>«safest»</b>: it promises under «least» on any such stream."
)
_INEQUALITY = (
    equation(
        r"\|w' - u\|^2", r"\le \|w - u\|^2", r"- 2\eta \, gx \cdot (w - u)", r"+ \eta^2 \|gx\|^2"
    )
    + m.outcome(equation(r"«now:5» \le «was:5»", "- «gained:()»", "+ «price»", "= «most:5»"))
    + m.paragraph(
        prose(
            r"The middle term is $2\eta$ times this round's linearised regret. So regret must be "
            "paid for by getting closer to $u$, apart from the last term, the price of the step. "
        )
        + m.when("projected", "Going back into the ball brought it closer still.")
    )
)
_CANCELLING = m.paragraph(
    "Add the triangles of all rounds at one rate. Every distance appears once with a plus and once "
    "with a minus, but the first:"
) + equation(r"\text{regret} \le \frac{\|u\|^2}{2\eta}", r"+ \frac\eta2 \sum \|gx\|^2")
_ONWARD = m.toolbar(m.button("Check the whole proof on this run", "open", "proofs"))
