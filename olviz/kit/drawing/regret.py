"""Regret drawn against its bound."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from olviz.arrays import Floats, Ints
from olviz.engine.theorem import Theorem
from olviz.kit.drawing.charts import extent, padded, signed_log_bend
from olviz.kit.drawing.rounds import growing_curve, rounds_scale
from olviz.kit.drawing.style import GREEN, MUTED, Style, bound_style, learner_style
from olviz.kit.drawing.thinning import peaks
from olviz.player.marks import Curve, Mark, Segments
from olviz.player.markup import aside, escape, outcome, paragraph
from olviz.player.scene import Scale, Sketch
from olviz.player.typeset import equation
from olviz.theory.regret import Report

_DWARFED = 8
"""A curve this many times a regret would flatten it on a linear axis."""


def regret_columns(report: Report, rounds: Ints, prefix: str = "") -> dict[str, Floats]:
    """The columns "regret" and "bound" in these rounds, with a prefix to their names."""
    bound = report.bound[rounds - 1] if report.bound is not None else np.full(len(rounds), np.nan)
    return {f"{prefix}regret": report.regret[rounds - 1], f"{prefix}bound": bound}


def regret_chart(
    title: str,
    report: Report,
    prefix: str = "",
    *,
    others: Sequence[Report] = (),
    beside: Sequence[Report] = (),
    gap: str = "",
    **panel: Any,
) -> Sketch:
    """Regret under its bound, with the gap shaded. Both grow as one steps through the rounds.

    Each line has its name at its moving end, most with their value. A click goes to the round
    under the pointer. The axis is logarithmic if a regret would be flattened.

    Parameters
    ----------
    title
        Markup.
    report
        The run. The scene's data must hold `regret_columns(report, rounds, prefix)`.
    others
        More learners on the same stream, drawn thinner. Their columns have the learner's key and
        "_" before the prefix.
    beside
        Runs that have pictures of their own, with which this one shares its scale.
    gap
        A name for the shaded gap, if the picture has room for a key.
    panel
        Goes to `Sketch`, such as `size=2`. The name is "regret" unless it is given.

    Returns
    -------
    Sketch
        For a scene whose frames are the stream's rounds.

    Examples
    --------
    >>> import olviz
    >>> report = olviz.regret(olviz.run(olviz.NNPA(), olviz.generate("nonnegative", rounds=50)))
    >>> [mark.name for mark in regret_chart("Regret", report).marks if mark.name]
    ['bound', 'NN-PA']
    """
    marks: list[Mark] = [Segments(x=-np.inf, y=0, x2=np.inf, y2=0, color=MUTED, width=1)]
    for other in others:
        learner = other.trace.learner
        if other.bound is not None:
            name = f"{learner.label}'s bound"
            marks.append(
                growing_curve(other.bound, bound_style(learner), name, width=2, term="bound")
            )
        style, value = learner_style(learner), f"{learner.key}_{prefix}regret"
        marks.append(growing_curve(other.regret, style, learner.label, width=2, value=value))

    learner, style = report.trace.learner, learner_style(report.trace.learner)
    if report.bound is not None:
        marks.insert(1, replace(_gap(report.regret, report.bound), color=style.color, name=gap))
        bound = growing_curve(report.bound, bound_style(learner), "bound", width=3, term="bound")
        marks.append(replace(bound, value=f"{prefix}bound"))
    name = learner.label if others else learner.title
    marks.append(growing_curve(report.regret, style, name, term="regret", value=f"{prefix}regret"))

    x, y = rounds_scale(report.trace.stream.T), regret_scale([report, *others, *beside])
    panel.setdefault("name", "regret")
    return Sketch(title=title, x=x, y=y, marks=marks, **panel)


def _gap(regret: Floats, bound: Floats) -> Curve:
    """The polygon that runs along the bound and back along the regret."""
    both = np.isfinite(regret) & np.isfinite(bound)
    there, back = peaks(bound), peaks(regret)[::-1]
    there, back = there[both[there]], back[both[back]]
    x, y = np.concatenate([there, back]) + 1.0, np.concatenate([bound[there], regret[back]])
    return Curve(x=x, y=y, filled=True, opacity=0.2, until="at")


def curves(report: Report) -> list[Floats]:
    """The regret, and the bound if there is one."""
    return [report.regret] if report.bound is None else [report.regret, report.bound]


def largest_regret(report: Report) -> float:
    """The furthest that the regret gets from 0, while it is finite."""
    return extent(np.abs(report.regret))[1]


def regret_scale(reports: Sequence[Report]) -> Scale:
    """An axis that holds 0 and all of these runs' curves."""
    spans = [np.clip(extent(curve), -1e290, 1e290) for one in reports for curve in curves(one)]
    smallest = min(filter(None, map(largest_regret, reports)), default=np.inf)
    if np.abs(spans).max() / _DWARFED <= smallest:
        return Scale(*padded(0, *spans), "regret")
    bend = signed_log_bend(spans)
    with np.errstate(over="ignore"):
        ends = bend * np.sinh(np.clip(padded(0, np.arcsinh(np.array(spans) / bend)), -700, 700))
    low, high = np.clip(ends, -1e300, 1e300).tolist()
    return Scale(low, high, "regret (log scale)", signed_log=bend)


def total_losses(report: Report, rounds: Ints) -> tuple[Sketch, dict[str, Floats]]:
    """The panel "totals": the total losses of the learner and of u, and its columns.

    The gap between them is the regret, so the scene must hold `regret_columns` too.
    """
    learner = report.trace.learner
    of_learner, of_u = np.cumsum(report.trace.losses), np.cumsum(report.comparator_losses)
    marks = [
        growing_curve(of_u, Style(GREEN), "fixed u"),
        growing_curve(of_learner, learner_style(learner), learner.title),
        Segments(x="at", y="of_u", x2="at", y2="total", width=6, name="regret", term="regret"),
    ]
    x, y = rounds_scale(len(of_u)), Scale(*padded(0, of_learner, of_u), "total loss so far")
    title = "Total loss. The gap is " + outcome("«regret»")
    sketch = Sketch(name="totals", title=title, x=x, y=y, marks=marks)
    return sketch, {"total": of_learner[rounds - 1], "of_u": of_u[rounds - 1]}


def comparator_notes(reports: Sequence[Report]) -> str:
    """Markup: what regret is measured against, and why a bound is missing."""
    notes = [
        "Regret is the learner's total loss so far, less that of one fixed set of weights u, "
        "chosen with hindsight over the whole stream. It can be negative.",
        *(report.comparator_note for report in reports),
        *(report.no_bound_reason for report in reports),
    ]
    return "".join(aside(escape(note)) for note in dict.fromkeys(notes) if note)


def statement(theorem: Theorem) -> str:
    """Markup: a theorem's name and its bound. A student's formula stays plain text."""
    if theorem.typeset:
        name = f"<b>{theorem.name}</b>"
        return paragraph(name) + equation(r"\text{regret}", rf"\le {theorem.formula}")
    formula = theorem.formula or "the bound that it declares"
    return paragraph(f"<b>{escape(theorem.name)}</b>: regret ≤ {escape(formula)}")
