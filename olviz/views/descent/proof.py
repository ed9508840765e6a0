"""Why gradient descent's regret stays small: one round's inequality, and its sum over rounds."""

import numpy as np

from olviz.kit.drawing.sums import rounded_sum
from olviz.kit.drawing.telescope import telescope
from olviz.player.markup import outcome, paragraph, when
from olviz.player.scene import Chart, Columns, Text
from olviz.player.typeset import equation, prose
from olviz.theory.regret import Report
from olviz.views.descent.planes import COLOR, Planes

_ROUNDS_ADDED = 20


def inequality_columns(planes: Planes) -> Columns:
    """The terms of ‖w′ − u‖² ≤ ‖w − u‖² − 2η gx·(w − u) + η²‖gx‖².

    "rounded" has all five numbers as they are shown, so that the right side adds up.
    """
    u, step = planes.report.comparator, planes.eta[:, None] * planes.GX
    was, now = (((W - u) ** 2).sum(axis=1) for W in (planes.W, planes.W_after))
    right = rounded_sum(was, (step**2).sum(axis=1), -2 * (step * (planes.W - u)).sum(axis=1))
    first, last, middle = right.terms
    left = np.minimum(np.round(now / right.unit) * right.unit, right.total)  # if equal, not above
    rounded = np.column_stack([left, first, np.abs(middle), last, right.total])
    finite = np.isfinite(rounded).all(axis=1)
    return {"was": was, "now": now, "rounded": rounded, "towards": middle < 0, "finite": finite}


def inequality() -> Text:
    """One round's inequality, in symbols and in its numbers."""
    symbols = equation(
        r"\|w' - u\|^2", r"\le \|w - u\|^2", r"- 2\eta \, gx \cdot (w - u)", r"+ \eta^2 \|gx\|^2"
    )
    numbers = (
        when("finite&towards", _in_numbers("-"))
        + when("finite&!towards", _in_numbers("+"))
        + when("!finite", "In this round the terms are too large for floats.")
    )
    meaning = prose(
        r"The middle term is $2\eta$ times this round's linearised regret. The more regret a round "
        "has, the more its step reduces the distance from $u$. The last term allows for a step "
        "that goes too far."
    )
    projected = "This step left the ball. The return to the ball can only reduce the distance."
    words = (
        symbols + outcome(numbers) + paragraph(meaning) + paragraph(when("projected", projected))
    )
    return Text(words, "One round's inequality", name="inequality")


def _in_numbers(sign: str) -> str:
    left, first, middle, last, total = (f"«rounded[{n}]:6»" for n in range(5))
    return equation(rf"{left} \le {first}", f"{sign} {middle}", f"+ {last}", f"= {total}")


def distances_by_round(report: Report) -> Chart:
    """The squared distance from u in the first rounds, as a telescoping sum."""
    rounds = np.arange(1, min(report.trace.finite_rounds, _ROUNDS_ADDED) + 1)
    W, u = report.trace.inspect(rounds, ["w_after"])["w_after"], report.comparator
    levels = np.append(u @ u, ((W - u) ** 2).sum(axis=1))
    return telescope(levels, COLOR, "squared distance ‖w − u‖²")
