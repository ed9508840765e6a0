"""One round of NN-PA in words, with its numbers filled in."""

from olviz.kit.drawing.style import CASES
from olviz.kit.glossary import COMMON, PASSIVE_AGGRESSIVE
from olviz.kit.update.number_line import CASE_COLORS
from olviz.kit.update.search_words import (
    SOFTNESS,
    root_of,
    search_sentence,
    softness,
    step_sentence,
)
from olviz.learners.nnpa import NNPA
from olviz.player.markup import aside, outcome, paragraph, tint, when
from olviz.player.typeset import equation, num, prose, pseudocode

_PASSIVE, _TOO_LOW, _TOO_HIGH = (
    tint(name.capitalize(), color) for name, color in zip(CASES, CASE_COLORS, strict=True)
)
GLOSSARY = COMMON | PASSIVE_AGGRESSIVE
CASE_NAME = when("case=1", _TOO_LOW) + when("case=2", _TOO_HIGH)
"""Markup: the case of an update that moves the weights."""


def headline(learner: NNPA, d: int, *, of_search: bool) -> str:
    """The headline of an update of d weights, and of each step of its search.

    With `of_search`, an update that needed a search is told by what the search found.
    """
    told = _round_sentence()
    if of_search:
        told = when("!steps", told) + when("steps", search_sentence(learner.solver))
    return when("!step", told) + when("step", step_sentence(learner.solver, d))


def _round_sentence() -> str:
    """An update's case, and what that does to the weights and to ŷ."""
    moves = "ŷ goes from «before:@move_digits» to «after:@move_digits»."
    clipped = when("clipped", ", «clipped:int» of them to 0")
    capped = when("at_cap", " as far as C allows")
    return (
        when(
            "case=0",
            f"{_PASSIVE}: ŷ = «before» is within ε of the target «y», so the weights stay.",
        )
        + when("case=1&!blank", f"{_TOO_LOW}: the weights grow{capped}, and {moves}")
        + when("case=1&blank", f"{_TOO_LOW}, but x is all zeros, so no change of weights can help.")
        + when("case=2", f"{_TOO_HIGH}: the weights shrink{capped}{clipped}, and {moves}")
        + when("case=3", "The run has diverged: its numbers no longer fit in a float.")
    )


ROUND_LIT = ("", "", "case=0", "case=1", "case=2", "skipped", "case=2&!skipped", "case=2")
"""When each line of NN-PA's pseudocode is lit."""


def round_code(learner: NNPA) -> str:
    """The pseudocode, with the lines of this round lit."""
    lit, lines = list(ROUND_LIT), list(learner.pseudocode)
    if learner.solver == "approximate":
        lines[6] = r"    else $\theta$ in closed form, as if none clipped"
        lit[6] += "&!emptied"
    return pseudocode(zip(lines, lit, strict=True))


def problem(learner: NNPA) -> str:
    """What one update solves: the paper's Eq. 3 and its two relaxations."""
    cost, room, told = {
        "plain": ("", "", "as little as will bring the prediction into the tube"),
        "I": (
            r"+ C\xi",
            r"+ \xi",
            r"little, and pay $C$ for each unit $\xi$ left outside the tube",
        ),
        "II": (
            r"+ C\xi^2",
            r"+ \xi",
            r"little, and pay $C\xi^2$ for ending $\xi$ outside the tube",
        ),
    }[learner.variant]
    return equation(
        rf"\min_{{w' \ge 0}} \; \tfrac12 \|w' - w\|^2 {cost}",
        rf"\quad \text{{with }} |w' \cdot x - y| \le \epsilon {room}",
    ) + aside(prose(f"Move the weights {told}. No weight may go below 0."))


def round_numbers(learner: NNPA) -> str:
    """The formulas of this round's case, with its numbers."""
    error = "|«before:@loss_digits» - «y:@loss_digits»|"
    loss = equation(rf"\ell = \max({error} - {num(learner.epsilon, 6)}, 0)", "= «loss»")
    too_low = _closed_form(learner, "kappa") + equation(r"w \gets w + «kappa» \, x")
    too_high = _theta(learner) + equation(r"w \gets \max(w - «theta» \, x, 0)")
    infeasible = paragraph("With x = 0 the plain problem has no solution, so no step is taken.")
    return outcome(
        when("!case=3", loss)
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
    else:
        found = _halved(learner) if learner.solver == "bisection" else _divided(learner)
        solved = when("steps", found)
    emptied = paragraph("With z = y + ε = 0, the step is the largest ratio, <b>θ = «theta»</b>.")
    return test + solved + when("emptied", emptied)


def _divided(learner: NNPA) -> str:
    """Eq. 27, with the sums that the search ended on."""
    return equation(
        rf"\theta = \frac{{s - z}}{{\sigma{SOFTNESS[learner.variant]}}}",
        rf"= \frac{{«s_final:@s_digits» - «z:@s_digits»}}{{«sigma_final»{softness(learner)}}}",
        "= «theta»",
    )


def _halved(learner: NNPA) -> str:
    """Bisection does not use Eq. 27, and with a loose tolerance does not meet it either."""
    close = rf"where $|{root_of(learner)}|$ is «miss», within $\tau z$ = «room»"
    return (
        when("met&!capped", equation(r"\theta = «theta»", note=prose(close)))
        + when("!met&!capped", paragraph("No float is left to try: <b>θ = «theta»</b>."))
        + when("capped", paragraph("Bisection stops past C, which caps it: <b>θ = «theta»</b>."))
    )
