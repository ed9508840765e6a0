"""The scene around each picture of /regret: the theorem, which u it is, and exact numbers."""

from dataclasses import replace

import numpy as np

from olviz.arrays import Floats, Ints
from olviz.engine.theorem import Assumption
from olviz.kit.context import Context
from olviz.kit.drawing.names import named
from olviz.kit.drawing.regret import regret_columns, statement
from olviz.kit.drawing.style import GREEN, RED
from olviz.kit.drawing.sums import rounded_sum
from olviz.kit.drawing.thinning import held_rounds
from olviz.kit.runs import cached_for_run
from olviz.kit.view import Shown
from olviz.learners.pa import Theorem1
from olviz.player import markup as m
from olviz.player.scene import Column, Frames, Panel, Row, Scene, Text
from olviz.player.typeset import equation
from olviz.theory.parts import NAMED, Parts, bound_parts
from olviz.theory.regret import Report
from olviz.theory.verdict import judge, rounding
from olviz.views.regret.comparison import Comparison

_MOST_WEIGHTS = 24
_SHORT_FORMULA = 45
"""A bound with at most so many characters of LaTeX has room for large type."""


def split_bound(comparison: Comparison, context: Context) -> tuple[Ints, Parts | None]:
    """The rounds that the scene holds, and the terms of the focus's bound in them."""
    focus, numbers = comparison.focus, 7 * len(comparison.reports) + 2 * NAMED + 15
    rounds = held_rounds(focus.trace.stream.T, context.frame, numbers)
    what = ("parts", focus.comparator.tobytes(), rounds.tobytes())
    return rounds, cached_for_run(focus.trace, what, lambda: bound_parts(focus, rounds))


def while_running(report: Report, headline: str) -> str:
    """A headline for the rounds before the learner in focus diverged, and another for the rest."""
    stopped = f"{named(report)} diverged in round {report.trace.diverged_at or 0:,}."
    return m.when("running", headline) + m.when("!running", stopped)


@np.errstate(all="ignore")
def scene_around(
    picture: Panel,
    headline: str,
    comparison: Comparison,
    context: Context,
    *,
    companion: Panel | None = None,
    buttons: str = "",
    columns: dict[str, Floats] | None = None,
) -> Shown:
    """The scene of a picture, which may need more `columns`.

    The theorem stands beside the picture, unless that has another `companion`.
    """
    focus, T = comparison.focus, comparison.focus.trace.stream.T
    rounds, parts = split_bound(comparison, context)
    data = _focus_columns(focus, parts, rounds) | (columns or {})
    for report in comparison.reports:
        data |= _table_columns(report, rounds)

    words = Column([_theorem(comparison, parts), _remarks(comparison)])
    picture = replace(picture, name="picture", size=1.4 if companion else 2.2)
    question = f"Round «at:int»: how much of its bound has {named(focus)} used?"
    scene = Scene(
        headline=headline,
        question="" if focus.bound is None else question,
        stage=Row([picture, companion or words]),
        buttons=buttons,
        more=[words, _numbers(comparison)] if companion else [_numbers(comparison)],
        frames=Frames(name="round", count=T, held=rounds, start=T, speed=60),
        data=data,
    )
    return Shown(scene, comparison.notices, comparison.reports)


def _focus_columns(report: Report, parts: Parts | None, rounds: Ints) -> dict[str, Floats]:
    """The regret, the bound, the verdict on them, and the bound as a sum of its two terms."""
    data = regret_columns(report, rounds)
    data["running"] = np.isfinite(data["regret"])
    noise = rounding(report.trace, report.comparator_losses)[rounds - 1]
    data["share"], data["verdict"] = judge(data["regret"], data["bound"], noise)
    if parts:
        added = rounded_sum(*(term.sum(axis=1) for term in parts.terms.values()))
        data |= {"first": added.terms[0], "second": added.terms[1], "sum": added.total}
    return data


def _theorem(comparison: Comparison, parts: Parts | None) -> Text:
    """The theorem of the learner in focus. Where there are several, buttons choose the focus."""
    text = _theorem_text(comparison.focus, parts)
    if comparison.others:
        focus = comparison.focus.trace.learner
        buttons = [
            m.button(m.escape(learner.label), "focus", learner.key, pressed=learner == focus)
            for learner in (report.trace.learner for report in comparison.reports)
        ]
        text = m.toolbar(*buttons) + m.paragraph("") + text
    return Text(text, name="theorem", size=0)


def _theorem_text(report: Report, parts: Parts | None) -> str:
    """Markup: the theorem, its value in this round, and whether its assumptions hold."""
    theorem, reason = report.theorem, m.escape(report.no_bound_reason or "")
    if theorem is None:
        return m.paragraph(f"{reason} So none is drawn.")
    text = statement(theorem)
    if parts:
        in_numbers = equation("= «first:6» + «second:6»", "= «sum:6»")
        text += m.when("running", m.outcome(in_numbers))
    if theorem.typeset and len(theorem.formula) <= _SHORT_FORMULA:
        text = f'<div style="font-size:1.25em">{text}</div>'
    if isinstance(theorem, Theorem1):
        text += m.aside("ρ is the largest ‖x‖² so far. The bound jumps when a longer x arrives.")

    assumptions = theorem.assumptions(report.comparator)
    lines = [_checked(assumption) for assumption in assumptions]
    if not theorem.typeset:
        lines.insert(0, "This is the learner's own claim. Nothing has proved it.")
    text += m.aside("<br>".join(lines))
    if not all(assumption.holds for assumption in assumptions):
        reason = "An assumption fails."
    return text + m.paragraph(f"<b>{reason} No bound is drawn.</b>") if reason else text


def _checked(assumption: Assumption) -> str:
    sign = m.tint("✓", GREEN) if assumption.holds else m.tint("✗ not so:", RED)
    measured = f" ({assumption.measure} is {m.number(assumption.value)})"
    return f"{sign} {assumption.words}{measured if assumption.measure else ''}"


def _remarks(comparison: Comparison) -> Text:
    """What regret is measured against, and why a tube may differ from its setting."""
    u, trace = comparison.u, comparison.focus.trace
    told = [f"<b>Regret</b> is a learner's total loss less that of {m.escape(u.name)}."]
    if u.separable:
        told.append("The classes are separable, at least in part, so no u is best.")
    learners = [report.trace.learner for report in comparison.reports]
    tubed = [learner.label for learner in learners if learner.tube is not None]
    if tubed and comparison.others and trace.loss == "absolute":
        whose, tube = m.escape(" and ".join(tubed)), m.number(trace.tube)
        told.append(f"So that all pay the same loss, the tube of {whose} is ε = {tube}.")
    return Text(m.paragraph(" ".join(told)), name="remarks", size=0, wide=True)


def _curves(report: Report) -> dict[str, Floats | None]:
    """A learner's row of the table: regret ≤ linearised regret ≤ bound, where it has those."""
    return {
        "loss": np.cumsum(report.trace.losses),
        "average": report.regret / np.arange(1, len(report.regret) + 1),
        "regret": report.regret,
        "linearised": report.linearised,
        "bound": report.bound,
    }


def _table_columns(report: Report, rounds: Ints) -> dict[str, Floats]:
    key, curves = report.trace.learner.key, _curves(report).items()
    return {f"{key}_{name}": curve[rounds - 1] for name, curve in curves if curve is not None}


def _numbers(comparison: Comparison) -> Text:
    """Every learner's totals to six digits, and the weights of u."""
    u, trace = comparison.u, comparison.focus.trace
    rows = []
    for report in comparison.reports:
        key, curves = report.trace.learner.key, _curves(report).items()
        cells = ["none" if curve is None else f"«{key}_{name}:6»" for name, curve in curves]
        rows.append([named(report), *map(m.outcome, cells)])
    table = m.table(["", "total loss", "regret per round", "regret", "linearised", "bound"], rows)

    listed = ", ".join(m.number(weight, 4) for weight in u.weights.flat[:_MOST_WEIGHTS])
    if u.weights.size > _MOST_WEIGHTS:
        listed += ", …"
    tube = f", forgiving errors up to ε = {m.number(trace.tube)}" if trace.tube else ""
    text = f'<div class="ol-wide">{table}</div>'
    text += m.paragraph(f"u = ({listed}). Every learner, and u, pays the {trace.loss} loss{tube}.")
    notes = [u.note, *(report.no_bound_reason for report in comparison.others)]
    text += "".join(m.aside(m.escape(note)) for note in notes if note)
    return Text(text, title="After round «at:int», exactly", name="numbers ladder comparator")
