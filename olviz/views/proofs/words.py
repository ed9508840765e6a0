"""What a step of a proof says, and the verdict on it."""

import numpy as np

from olviz.kit.drawing.regret import comparator_notes, statement
from olviz.kit.drawing.style import GREEN, RED
from olviz.player import markup as m
from olviz.player.typeset import tex
from olviz.theory.proofs.steps import ROUNDING, Proof, Step
from olviz.views.proofs.sides import DrawnStep
from olviz.wording import counted

_METHOD = (
    "Both sides are computed from the record of this run. A step that is about one weight is "
    "checked for all of them, and drawn for one. It is tightest where the room between its two "
    "ends is the smallest share of its largest term, leaving out rounds that only say 0 ≤ 0. A "
    f"miss of up to {m.number(ROUNDING)} of the numbers involved is put down to rounding. A run "
    "can refute a step, but never prove it."
)
CLAIMS = {
    "mitigate": "Each loss is at most a reduced loss, plus a margin.",
    "cap": "No update takes a step longer than C.",
    "gain": "Each round raises a score by at least C times the reduced loss.",
    "clip": "The score is at most the dual, which clips the weights only once.",
    "duality": "The dual is at most the primal: C times u's loss, plus ½‖u‖².",
    "chain": "C times all the reduced losses is at most the primal.",
    "convexity": "A round's regret is at most its regret on the loss's tangent.",
    "identity": "That regret equals the progress towards u, plus a price for the step.",
    "telescope": "All the progress together is at most one squared distance over 2η.",
    "feature": "The total is at most that distance term plus all the prices.",
    "lemma_c2": "A bet's loss plus the rise of the potential φ is at most q².",
    "leak": "The budget β times q² is at most ε/t.",
    "lemma_c3": "A round's loss plus the rise of the potential ψ is at most ε/t.",
    "sum": "All the losses plus the potential are at most ε(1 + ln t).",
    "lemma_c1": "What u wins beyond the potential has a bound that is free of G.",
    "floor": "The budget β is never less than ε/t.",
    "h": "h(z) lies between |z| − ½ and z²/2.",
    "lemma_d2": "A bet's return is at least the growth of exp(h/2), less a fee.",
    "lemma_d3": "Wealth grows at least as fast as the potential ψ, less a fee.",
    "wealth": "Wealth is at least an exponential of the evidence, less the fees.",
    "lemma_d1": "What u wins beyond that exponential has a bound that is free of G.",
    "fees": "The fees add up to at most the logarithm of the growth of Ŝ².",
    "theorem": "Chained together, the steps put the regret under the bound.",
}
"""What each step claims, by its key."""
_SHORT = 60
"""A claim with at most so many characters of LaTeX has room for large type."""


def verdict(step: Step) -> str:
    """Markup: in how many rounds the step holds or fails."""
    if not step.checked.any():
        overflows = step.unchecked_rounds > 0
        return "Its numbers are too large to check." if overflows else "It claims nothing here."
    count = len(step.checked) - step.unchecked_rounds
    rounds = counted(count, "round")
    if step.unchecked_rounds:
        rounds += " that do not overflow"
    if not step.holds:
        failures = step.broken.any(axis=1).sum()
        which = ", for some weight" if step.broken.shape[1] > 1 else ""
        return f"{m.tint('✗ Fails', RED)} in {failures:,} of {rounds}{which}."
    return f"{m.tint('✓ Holds', GREEN)} in {'all ' if count > 1 else ''}{rounds}."


def claim(shown: DrawnStep) -> str:
    """Markup: the step's terms with their values in one round, and which round that is."""
    step = shown.step
    where = m.aside(m.outcome(_closest(shown) if step.holds else _failure(shown)))
    short = sum(len(term.symbols) for term in step.terms) <= _SHORT
    terms = f'<div style="font-size:{1.3 if short else 1}em">{_inequality(shown)}</div>'
    return m.paragraph(f"<b>The claim</b> ({step.source})") + terms + where


def _weakest_link(shown: DrawnStep) -> int:
    return int(np.argmin([shown.value(room) for room in shown.step.rooms]))


def _failure(shown: DrawnStep) -> str:
    step, link = shown.step, _weakest_link(shown)
    a, b = step.terms[link : link + 2]
    how = "differs from" if b.equal else "is above"
    t, miss = shown.place.round, m.number(abs(shown.value(step.weakest)))
    told = f"It first fails in round {t:,}, where “{a.words}” {how} “{b.words}” by {miss}."
    if step.key != "theorem":
        return told
    over = int((step.sides[0] - step.sides[-1] > step.tolerance).sum())
    if over:
        return f"{told} Regret is over the bound in {counted(over, 'round')}."
    return f"{told} Regret stays under the bound, but nothing guarantees that."


def _closest(shown: DrawnStep) -> str:
    step, there = shown.step, f"round {shown.place.round:,}"
    if not shown.value(step.nontrivial):
        return f"It only says 0 ≤ 0 on this run, as in {there}."
    if step.is_identity:
        miss = m.number(abs(shown.value(step.weakest)))
        return f"It is off by at most {miss}, in {there}, through rounding."
    if shown.value(step.share) <= 0:
        return f"It is an equality in {there}."
    return f"It is tightest in {there}, with {m.number(shown.value(step.slack))} to spare."


def _inequality(shown: DrawnStep) -> str:
    """One term a line: its symbols, its meaning, and its value in the round on show."""
    lines = ""
    for n, (term, style) in enumerate(zip(shown.step.terms, shown.styles, strict=True)):
        sign = "{} = " if term.equal else r"{} \le "
        symbols = sign + term.symbols if n else term.symbols
        value = m.number(shown.value(shown.step.sides[n]), 5)
        if not shown.step.holds and n == _weakest_link(shown) + 1:
            value += " " + m.tint("✗ fails here", RED)
        note = f"{m.tint(term.words, style.color)}: {m.outcome(value)}"
        lines += f'<div class="ol-formula">{tex(symbols)}<span>{note}</span></div>'
    return lines


def theorem(proof: Proof) -> str:
    """Markup: the theorem, and how the steps are checked."""
    assert proof.report.theorem is not None
    notes = m.aside(_METHOD) + comparator_notes([proof.report])
    return statement(proof.report.theorem) + notes


def outline(proof: Proof) -> str:
    """The steps, each with its verdict, and with the one on show lit."""
    signs = {True: m.outcome("✓"), False: m.outcome(m.tint("✗", RED))}
    items = (
        f'<li data-lit="at={n}">{step.title} {signs[step.holds]}</li>'
        for n, step in enumerate(proof.steps, 1)
    )
    return f'<ol class="ol-code" style="font-size:1em">{"".join(items)}</ol>'
