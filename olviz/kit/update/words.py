"""One update of NN-PA in words, with its numbers filled in."""

from dataclasses import replace

from olviz.kit.drawing.style import CASES
from olviz.kit.glossary import COMMON, PASSIVE_AGGRESSIVE
from olviz.kit.update.number_line import CASE_COLORS
from olviz.kit.update.search_words import (
    SOFTNESS,
    search_panel,
    softness,
    step_sentence,
    what_it_found,
)
from olviz.kit.update.weights import MOST_LISTED
from olviz.learners.nnpa import NNPA
from olviz.player.markup import aside, outcome, paragraph, table, tint, when
from olviz.player.scene import Panel, Text
from olviz.player.typeset import equation, num, prose, pseudocode, tex

GLOSSARY = COMMON | PASSIVE_AGGRESSIVE
_PASSIVE, _TOO_LOW, _TOO_HIGH = (
    tint(name.capitalize(), color) for name, color in zip(CASES, CASE_COLORS, strict=True)
)
CASE_NAME = when("case=1", _TOO_LOW) + when("case=2", _TOO_HIGH)
"""Markup: the case of an update that moves the weights."""

_MOVES = "ŷ goes from «before:@move_digits» to «after:@move_digits»."
_CLIPPED = when("clipped", ", «clipped:int» of them to 0")
_CAPPED = when("at_cap", " as far as C allows")
CASE_SENTENCE = (
    when("case=0", f"{_PASSIVE}: ŷ = «before» is within ε of the target «y», so the weights stay.")
    + when("case=1&!blank", f"{_TOO_LOW}: the weights grow{_CAPPED}, and {_MOVES}")
    + when("case=1&blank", f"{_TOO_LOW}, but x is all zeros, so no change of weights can help.")
    + when("case=2", f"{_TOO_HIGH}: the weights shrink{_CAPPED}{_CLIPPED}, and {_MOVES}")
    + when("case=3", "The run has diverged: its numbers no longer fit in a float.")
)
"""Markup: an update's case, and what that does to the weights and to ŷ."""

ROUND_LIT = ("", "", "case=0", "case=1", "case=2", "skipped", "case=2&!skipped", "case=2")
"""When each line of NN-PA's pseudocode is lit."""


def search_sentence(learner: NNPA) -> str:
    """What an update's search found, or its case if it needed none."""
    return when("!steps", CASE_SENTENCE) + when("steps", what_it_found(learner.solver))


def headline(sentence: str, learner: NNPA, d: int) -> str:
    """This sentence for an update of d weights, and one for each step of its search."""
    return when("!step", sentence) + when("step", step_sentence(learner.solver, d))


def rule_panels(learner: NNPA, d: int) -> list[Panel]:
    """The problem, its pseudocode and its formulas in numbers or, in a step, the search's."""
    words = _problem(learner) + round_code(learner) + _inputs(d) + _formulas(learner)
    return [
        Text(words, f"{learner.label} in numbers", name="update problem", when="!step"),
        replace(search_panel(learner), name="update problem", when="step"),
    ]


def round_code(learner: NNPA) -> str:
    """The pseudocode, with the lines of this round lit."""
    lit, lines = list(ROUND_LIT), list(learner.pseudocode)
    if learner.solver == "approximate":
        lines[6] = r"    else $\theta$ in closed form, as if none clipped"
        lit[6] += "&!emptied"
    return pseudocode(zip(lines, lit, strict=True))


def _problem(learner: NNPA) -> str:
    """What one update solves: the paper's Eq. 3 and its two relaxations."""
    cost = {"plain": "", "I": r"+ C\xi", "II": r"+ C\xi^2"}[learner.variant]
    how = {
        "plain": "as little as will bring the prediction into the tube",
        "I": r"little, and pay $C$ for each unit $\xi$ left outside the tube",
        "II": r"little, and pay $C\xi^2$ for ending $\xi$ outside the tube",
    }[learner.variant]
    room = r"\epsilon + \xi" if cost else r"\epsilon"
    return equation(
        rf"\min_{{w' \ge 0}} \; \tfrac12 \|w' - w\|^2 {cost}",
        rf"\quad \text{{with }} |w' \cdot x - y| \le {room}",
    ) + aside(prose(f"Move the weights {how}. No weight may go below 0."))


def _inputs(d: int) -> str:
    """x and w in two rows, which scroll sideways."""
    listed, rest = range(min(d, MOST_LISTED)), ["…"] if d > MOST_LISTED else []
    rows = [[tex(name), *(f"«{name}[{j}]»" for j in listed), *rest] for name in ("x", "w")]
    return f'<div class="ol-wide" tabindex="0">{table([], rows)}</div>'


def _formulas(learner: NNPA) -> str:
    """The formulas of this update's case, with its numbers."""
    error = "|«before:@loss_digits» - «y:@loss_digits»|"
    given = equation(r"\hat y = w \cdot x = «before»,", r"\quad z = y + \epsilon = «z»")
    loss = equation(rf"\ell = \max({error} - {num(learner.epsilon, 6)}, 0)", "= «loss»")
    too_low = _closed_form(learner, "kappa") + equation(r"w \gets w + «kappa» \, x")
    too_high = _theta(learner) + equation(r"w \gets \max(w - «theta» \, x, 0)")
    infeasible = paragraph("With x = 0 the plain problem has no solution, so no step is taken.")
    return outcome(
        when("!case=3", given + loss)
        + when("case=0", equation(r"w \gets w"))
        + when("case=1&!infeasible", too_low)
        + when("infeasible", infeasible)
        + when("case=2", too_high)
    )


def _closed_form(learner: NNPA, step: str) -> str:
    """`step` is both the letter's name in LaTeX and its column."""
    symbols = rf"\frac{{\ell}}{{\|x\|^2{SOFTNESS[learner.variant]}}}"
    numbers = rf"\frac{{«loss»}}{{«norm»{softness(learner)}}}"
    if learner.variant == "I":
        symbols = rf"\min\left(C, {symbols}\right)"
        numbers = rf"\min\left({num(learner.C)}, {numbers}\right)"
    return equation(rf"\{step} = {symbols}", f"= {numbers}", f"= «{step}»")


def _theta(learner: NNPA) -> str:
    """Lemma 3's test, and then how θ was found."""
    test = ""
    if learner.variant == "I":
        verdict = (
            when("skipped", prose(r"is not below 0, so $\theta = C$"))
            + when("!skipped&f_of_C", "is below 0: C is too far")
            + when("emptied", "with every weight on x at 0")
        )
        test = equation(f"f(C) = f({num(learner.C)})", "= «f_of_C»", note=verdict)
    if learner.solver == "approximate":
        solved = when("!skipped&!emptied", _closed_form(learner, "theta"))
    elif learner.solver == "bisection":  # it does not use Eq. 27, and if loose does not meet it
        solved = when("steps", paragraph(what_it_found("bisection")))
    else:
        solved = when("steps", _divided(learner))
    emptied = paragraph("With z = y + ε = 0, the step is the largest ratio, <b>θ = «theta»</b>.")
    return test + solved + when("emptied", emptied)


def _divided(learner: NNPA) -> str:
    """Eq. 27, with the sums that the search ended on."""
    return equation(
        rf"\theta = \frac{{s - z}}{{\sigma{SOFTNESS[learner.variant]}}}",
        rf"= \frac{{«s_final:@s_digits» - «z:@s_digits»}}{{«sigma_final»{softness(learner)}}}",
        "= «theta»",
    ) + aside(
        prose(r"$s$ and $\sigma$ add up $w_j x_j$ and $x_j^2$ over the weights that survive.")
    )
