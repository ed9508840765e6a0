"""One learner's theorem on one run: in numbers, and as bars."""

import numpy as np

from olviz.arrays import Floats, Ints
from olviz.engine.theorem import Assumption
from olviz.kit.drawing.names import weight_name
from olviz.kit.drawing.regret import regret_columns, statement
from olviz.kit.drawing.style import GREEN, MUTED, RED, learner_style
from olviz.learners.adagrad import AdaGradBound
from olviz.learners.kt import KTBound
from olviz.learners.ogd import AppendixA
from olviz.learners.pa import Theorem1
from olviz.learners.scinol1 import Theorem31
from olviz.learners.scinol2 import Theorem32
from olviz.player import markup as m
from olviz.player.marks import Boxes, Labels, Mark
from olviz.player.scene import Scale, Sketch
from olviz.player.typeset import equation, num
from olviz.theory.parts import Parts
from olviz.theory.regret import Report
from olviz.theory.verdict import judge, rounding

_SHORT_FORMULA = 45
"""A bound with at most so many characters of LaTeX has room for large type."""


def theorem_columns(report: Report, parts: Parts | None, rounds: Ints) -> dict[str, Floats]:
    """The regret, the bound, the verdict on them and the bound's terms, in these rounds."""
    data = dict(regret_columns(report, rounds))
    data["running"] = np.isfinite(data["regret"])
    data["share"], data["verdict"] = judge(
        data["regret"], data["bound"], rounding(report.trace, report.comparator_losses)[rounds - 1]
    )
    bars = [data["regret"]]
    if report.linearised is not None:
        data["linearised"] = report.linearised[rounds - 1]
        bars.append(data["linearised"])
    if report.bound is not None:
        bars.append(data["bound"])
    data["bars"] = np.stack(bars, axis=1)
    data["low"], data["high"] = _ends(data["bars"])
    if parts is None:
        return data

    first, second = parts.terms.values()
    data |= {"first": first.sum(axis=1), "second": second.sum(axis=1)}
    data |= {"firsts": first, "features": first + second, "others": data["bound"] - parts.leading}
    data["least"], data["most"] = _ends(np.hstack([first, first + second]))
    seen, theorem = parts.statistics, report.theorem
    if isinstance(theorem, Theorem1):
        data["rho"] = 2 * data["second"] / (rounds * theorem.learner.C)
    if isinstance(theorem, AdaGradBound):
        u = _leading_weight(report, parts)
        data["D"] = np.maximum(seen["highest"] - u, u - seen["lowest"])
    return data | {name: seen[key] for name, key in (("S", "S"), ("Shat", "Ŝ")) if key in seen}


def _ends(bars: Floats) -> tuple[Floats, Floats]:
    """Each frame's axis: from 0 or below, with room for the longest bar's number."""
    low, high = np.minimum(bars.min(axis=1), 0), np.maximum(bars.max(axis=1), 0)
    return low, high + 0.2 * (high - low) + (high == low)


def _leading_weight(report: Report, parts: Parts) -> float:
    return float(
        report.comparator.reshape(report.trace.stream.d, -1)[parts.features[0], parts.label]
    )


def theorem_text(report: Report, parts: Parts | None) -> str:
    """Markup: the theorem, this round's numbers in it, and whether its assumptions hold."""
    theorem = report.theorem
    if theorem is None:
        return m.paragraph(f"{m.escape(report.no_bound_reason or '')} So none is drawn.")
    text = statement(theorem)
    if parts is not None:
        text += m.when("running", m.outcome(_filled_in(report, parts)))
    if theorem.typeset and len(theorem.formula) <= _SHORT_FORMULA:
        text = f'<div style="font-size:1.25em">{text}</div>'
    claim = [] if theorem.typeset else ["This is the learner's own claim. Nothing has proved it."]
    assumptions = theorem.assumptions(report.comparator)
    text += m.aside("<br>".join([*claim, *map(_checked, assumptions)]))
    if report.bound is None:
        holds = all(assumption.holds for assumption in assumptions)
        why = m.escape(report.no_bound_reason or "") if holds else "An assumption fails."
        text += m.paragraph(f"<b>{why} No bound is drawn.</b>")
    return text


def _checked(assumption: Assumption) -> str:
    sign = m.tint("✓", GREEN) if assumption.holds else m.tint("✗ not so:", RED)
    measured = f" ({assumption.measure} is {m.number(assumption.value)})"
    return f"{sign} {assumption.words}{measured if assumption.measure else ''}"


def _filled_in(report: Report, parts: Parts) -> str:
    """The formula with this round's numbers. Of a sum over features, the largest summand."""
    stream, i = report.trace.stream, parts.features[0]
    pieces, note = _summand(report, parts), ""
    if not pieces:
        return equation("= «bound»")
    if stream.d * stream.K > 1 and not isinstance(report.theorem, Theorem1):
        pieces.append("+ «others»")
        name = m.escape(weight_name(stream, i * stream.K + parts.label))
        note = m.aside(f"That is the term of {name}, and «others» for all the rest.")
    return equation(f"= {pieces[0]}", *pieces[1:], "= «bound»") + note


def _summand(report: Report, parts: Parts) -> list[str]:
    theorem, i, t = report.theorem, parts.features[0], "«at:int»"
    u = num(abs(_leading_weight(report, parts)))
    match theorem:
        case Theorem1():
            C, norm = num(theorem.learner.C), num(float(np.sum(report.comparator**2)))
            return [rf"\frac{{{norm}}}{{2 \times {C}}} + \frac{{{t} \times {C} \times «rho»}}{{2}}"]
        case AppendixA():
            eta = num(theorem.learner.feature_rates(report.trace.stream.d)[i])
            return [rf"\frac{{{u}^2}}{{2 \times {eta}}} + \frac{{{eta} \times «S»^2}}{{2}}"]
        case AdaGradBound():
            eta = num(theorem.learner.eta)
            return [rf"«S» \left(\frac{{«D»^2}}{{2 \times {eta}}} + {eta}\right)"]
        case KTBound():
            eps = num(theorem.learner.epsilon)
            inside = rf"\frac{{24 \times {t}^2 \times {u}^2}}{{{eps}^2}}"
            return [rf"{u} \sqrt{{{t} \ln\left(1 + {inside}\right)}}", f"+ {eps}"]
        case Theorem31():
            eps, reach = num(theorem.learner.epsilon), rf"2 \times {u} \times «Shat»"
            logarithm = rf"\ln\left(1 + \frac{{{reach} \times {t}}}{{{eps}}}\right)"
            return [f"{reach} {logarithm}", rf"+ {eps} (1 + \ln({t}))"]
        case Theorem32() if parts.statistics["Ŝ"].all() and _leading_weight(report, parts):
            eps, first = num(theorem.learner.epsilon), num(theorem.first_values[i])
            inside = rf"\frac{{3 \times {u} \times «Shat»^3}}{{{eps} \times {first}^2}}"
            return [
                rf"{eps} + 2 \times {u} \times «Shat»",
                rf"\left(\ln\left({inside}\right) - 1\right)",
            ]
    return []


def stacked_bars(report: Report, parts: Parts, first: str, total: str, y: Floats) -> list[Mark]:
    """Bars of a bound, with its two terms end to end."""
    color = learner_style(report.trace.learner).color
    one, two = (name.partition(":")[0] + " term" for name in parts.terms)
    top, bottom = y + 0.32, y - 0.32
    return [
        Boxes(x=0, x2=first, y=bottom, y2=top, color=color, opacity=0.3, name=one, outcome=True),
        Boxes(
            x=first, x2=total, y=bottom, y2=top, color=color, hollow=True, name=two, outcome=True
        ),
    ]


def regret_bars(report: Report, parts: Parts | None) -> Sketch:
    """Regret ≤ linearised regret ≤ bound, as bars."""
    curves = {"regret": report.regret, "linearised": report.linearised, "bound": report.bound}
    names = [name for name, curve in curves.items() if curve is not None]
    color, y = learner_style(report.trace.learner).color, -np.arange(len(names), dtype=float)
    marks: list[Mark] = [
        Boxes(
            x=0,
            x2=name,
            y=at - 0.32,
            y2=at + 0.32,
            color=MUTED if name == "linearised" else color,
            hollow=name == "bound",
            outcome=True,
        )
        for name, at in zip(names, y, strict=True)
        if not (parts and name == "bound")
    ]
    if parts:
        marks += stacked_bars(report, parts, "first", "bound", y[-1:])
    marks.append(Labels(x="bars", y=y, text="«bars»", anchor="start", dx=5, outcome=True))
    return Sketch(
        name="ladder",
        title=" ≤ ".join(names).capitalize(),
        when="running",
        x=Scale("low", "high", ticks=[]),
        y=Scale((y[-1] - 3) / 2, (y[-1] + 3) / 2, ticks=list(zip(y, names, strict=True))),
        marks=marks,
    )
