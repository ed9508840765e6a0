"""Why gradient descent's regret stays small: one round's inequality, and its sum over rounds."""

import numpy as np

from olviz.kit.drawing.regret import statement
from olviz.kit.drawing.sums import rounded_sum
from olviz.kit.drawing.telescope import telescope
from olviz.player import markup as m
from olviz.player.scene import Chart, Columns, Text
from olviz.player.typeset import equation, prose
from olviz.theory.regret import Report
from olviz.views.descent.planes import COLOR, Planes

_ROUNDS_ADDED = 20
_TO_THE_PROOF = m.toolbar(m.button("Check the whole proof on this run", "proof"))


def inequality_columns(planes: Planes) -> Columns:
    """The terms of ‖w′ − u‖² ≤ ‖w − u‖² − 2η gx·(w − u) + η²‖gx‖², rounded so that they add up."""
    u, step = planes.report.comparator, planes.eta[:, None] * planes.GX
    gained = 2 * (step * (planes.W - u)).sum(axis=1)
    right = rounded_sum(((planes.W - u) ** 2).sum(axis=1), (step**2).sum(axis=1), -gained)
    was, price, lost = right.terms
    now = np.round(((planes.W_after - u) ** 2).sum(axis=1) / right.unit) * right.unit
    now = np.minimum(now, right.total)  # they can differ by a rounding error
    data = {"was": was, "gained": 0 - lost, "price": price, "most": right.total, "now": now}
    return {**data, "middle": np.abs(lost), "towards": lost < 0, "trend": np.sign(now - was) + 1}


def inequality(name: str, when: str = "", onward: bool = False) -> Text:
    """One round's inequality, with its numbers. With `onward`, a button leads to /proofs."""
    words = (
        equation(
            r"\|w' - u\|^2",
            r"\le \|w - u\|^2",
            r"- 2\eta \, gx \cdot (w - u)",
            r"+ \eta^2 \|gx\|^2",
        )
        + m.outcome(m.when("towards", _in_numbers("-")) + m.when("!towards", _in_numbers("+")))
        + m.paragraph(
            prose(
                r"The middle term is $2\eta$ times this round's linearised regret. The more regret "
                "a round has, the more its step reduces the distance from $u$. "
                "The last term allows for a step that goes too far."
            )
        )
        + m.paragraph(
            m.when(
                "projected",
                "This step left the ball. The return to the ball can only reduce the distance.",
            )
        )
    )
    return Text(words + _TO_THE_PROOF * onward, "One round's inequality", name=name, when=when)


def _in_numbers(sign: str) -> str:
    return equation(r"«now:6» \le «was:6»", f"{sign} «middle:6»", "+ «price:6»", "= «most:6»")


def summed_inequality(report: Report, name: str, when: str) -> Text:
    words = m.paragraph(
        prose(
            r"Divide each round's inequality by $2\eta$, and add them all. A round's $w'$ is the "
            "next round's $w$, so each distance comes once with a minus and once with a plus. At "
            "a fixed rate the two cancel, and at a decaying rate they nearly do."
        )
    )
    words += statement(report.theorem) if report.theorem else ""
    return Text(words + _TO_THE_PROOF, "All the rounds together", name=name, when=when)


def distances_by_round(report: Report) -> Chart:
    """The squared distance from u in the first rounds, as a telescoping sum."""
    rounds = np.arange(1, min(report.trace.finite_rounds, _ROUNDS_ADDED) + 1)
    W, u = report.trace.inspect(rounds, ["w_after"])["w_after"], report.comparator
    levels = np.append(u @ u, ((W - u) ** 2).sum(axis=1))
    return telescope(levels, COLOR, "squared distance ‖w − u‖²")
