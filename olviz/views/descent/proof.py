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
    """The terms of ‖w′ − u‖² ≤ ‖w − u‖² − 2η gx·(w − u) + η²‖gx‖².

    "rounded" has all five numbers as they are shown, so that the right side adds up.
    """
    u, step = planes.report.comparator, planes.eta[:, None] * planes.GX
    was, now = (((W - u) ** 2).sum(axis=1) for W in (planes.W, planes.W_after))
    gained, price = 2 * (step * (planes.W - u)).sum(axis=1), (step**2).sum(axis=1)
    data = {"was": was, "now": now, "gained": gained, "price": price, "most": was - gained + price}

    right = rounded_sum(was, price, -gained)
    first, last, middle = right.terms
    left = np.minimum(np.round(now / right.unit) * right.unit, right.total)  # if equal, not above
    rounded = np.column_stack([left, first, np.abs(middle), last, right.total])
    trend = np.where(np.isclose(now, was, rtol=0.01, atol=0), 1, 1 + np.sign(now - was))
    data |= {"rounded": rounded, "trend": trend, "towards": middle < 0}
    return {**data, "finite": np.isfinite(rounded).all(axis=1)}


def inequality(name: str, when: str = "", onward: bool = False) -> Text:
    """One round's inequality, with its numbers. With `onward`, a button leads to /proofs."""
    words = (
        equation(
            r"\|w' - u\|^2",
            r"\le \|w - u\|^2",
            r"- 2\eta \, gx \cdot (w - u)",
            r"+ \eta^2 \|gx\|^2",
        )
        + m.outcome(
            m.when("finite&towards", _in_numbers("-"))
            + m.when("finite&!towards", _in_numbers("+"))
            + m.when("!finite", "In this round the terms are too large for floats.")
        )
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
    left, first, middle, last, total = (f"«rounded[{n}]:6»" for n in range(5))
    return equation(rf"{left} \le {first}", f"{sign} {middle}", f"+ {last}", f"= {total}")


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
