"""The search for θ in words: each solver's pseudocode, and a step with its numbers filled in."""

from olviz.experiments.search import IN_G, IN_L
from olviz.kit.drawing.style import RED, THETA
from olviz.kit.update.breakpoints import MOST_NUMBERED
from olviz.kit.update.weights import WEIGHT
from olviz.learners.nnpa import NNPA
from olviz.player.markup import paragraph, tint, when
from olviz.player.scene import Text
from olviz.player.typeset import equation, num, prose, pseudocode

_G, _L, _U = f"«place={IN_G}:set»", f"«place={IN_L}:set»", f"«place={IN_G}|{IN_L}:set»"
_ACCEPTED, _REJECTED = tint("accepted", WEIGHT), tint("rejected", RED)

_TITLES = {"pivot": "Random pivots (Algorithm 3)", "sort": "Sort, then scan (Lemma 5)"}
SOFTNESS = {"plain": "", "I": "", "II": " + 1/2C"}
"""What each variant adds to a denominator, in symbols."""


def search_panel(learner: NNPA) -> Text:
    """The solver's pseudocode, and the step's numbers."""
    title = _TITLES.get(learner.solver, "Bisection")
    return Text(pseudocode(search_code(learner)) + _numbers(learner), title)


def search_code(learner: NNPA) -> list[tuple[str, str]]:
    """The solver's lines, each with the condition under which it is lit."""
    soft = SOFTNESS[learner.variant]
    trial = (rf"    try $\theta = (s + \Delta s - z)/(\sigma + \Delta\sigma{soft})$", "step")
    divisor = rf"(\sigma{soft})" if soft else r"\sigma"
    answer = (rf"return $\theta = (s - z)/{divisor}$", "last")
    if learner.solver == "bisection":
        f = r"f(\theta) - \theta/2C" if learner.variant == "II" else r"f(\theta)"
        return [
            (r"low $\gets 0$; high $\gets$ the largest $w_j/x_j$", ""),
            (r"repeat: $\theta$ is halfway between them", "step"),
            (rf"    if $|{f}| \le \tau z$: return $\theta$", "close_enough"),
            (rf"    if ${f} < 0$: high $\gets \theta$", "accepted&!close_enough"),
            (r"    otherwise: low $\gets \theta$", "step&!accepted&!close_enough"),
            ("until no float is between them; return high", "last&!close_enough"),
        ]
    accept = r"    if $w_k/x_k > \theta$: add them to $s, \sigma$"
    if learner.solver == "sort":
        return [
            (r"sort by $w_j/x_j$, largest first; $s, \sigma \gets 0$", ""),
            (r"for each $k$: $\Delta s = w_k x_k$; $\Delta\sigma = x_k^2$", ""),
            trial,
            (accept, "accepted"),
            ("    otherwise: stop", "step&!accepted"),
            answer,
        ]
    return [
        (r"$U \gets \{j : x_j > 0\}$; $s, \sigma \gets 0$", ""),
        ("while $U$ is not empty: pick a pivot $k$ in $U$", ""),
        (r"    $G$: ratios $\ge w_k/x_k$; $L$: the rest of $U$", ""),
        (r"    $\Delta s = \sum_G w_j x_j$; $\Delta\sigma = \sum_G x_j^2$", ""),
        trial,
        (accept + r"; $U \gets L$", "accepted"),
        (r"    otherwise: $U \gets G$, less $k$ and its ties", "step&!accepted"),
        answer,
    ]


def softness(learner: NNPA) -> str:
    """What variant II adds to a denominator."""
    return f" + {num(1 / (2 * learner.C))}" if learner.variant == "II" else ""


def _numbers(learner: NNPA) -> str:
    done = when("last", paragraph("The search is over: <b>θ = «theta»</b>."))
    if learner.solver == "bisection":
        bracket = paragraph("The root lies between low and high.")
        midpoint = equation(r"\theta = \frac{«low:6» + «high:6»}{2}", "= «trial:6»")
        there = "There f is «f_mid»."
        if learner.variant == "II":
            there = "There f is «f_tested», and f − θ/2C is «f_mid»."
        return bracket + midpoint + paragraph(there) + done
    sets = paragraph(prose(f"$U$ = {_U}, $G$ = {_G} and $L$ = {_L}."))
    excess = "«s:@trial_digits» + «delta_s:@trial_digits» - «z:@trial_digits»"
    trial = rf"\frac{{{excess}}}{{«sigma» + «delta_sigma»{softness(learner)}}}"
    ratio, theta = "«tested:@test_digits»", "«trial:@test_digits»"
    return (
        sets
        + paragraph("So far s = «s» and σ = «sigma». The level to reach is z = y + ε = «z».")
        + equation(rf"\text{{trial }} \theta = {trial}", "= «trial»")
        + when("accepted", paragraph(f"The ratio {ratio} is above {theta}: {_ACCEPTED}."))
        + when("!accepted", paragraph(f"The ratio {ratio} is not above {theta}: {_REJECTED}."))
        + done
    )


def what_it_found(solver: str) -> str:
    """What a whole search found."""
    step = {"pivot": "pivot", "sort": "test"}.get(solver, "halving")
    found = when("steps=1", f"1 {step} finds") + when("!steps=1", f"«steps» {step}s find")
    clipped = when("!clipped", "no weight") + when("clipped=1", "1 weight")
    clipped += when("clipped&!clipped=1", "«clipped:int» weights")
    return f"{found} the step {tint('θ = «theta»', THETA)}, which takes {clipped} to 0."


def step_sentence(solver: str, d: int) -> str:
    """The headline inside a step of a search among d features."""
    if solver == "bisection":
        return (
            "Halving «step» of «steps»: θ = «trial:6» is "
            + when("accepted&!last", "too long a step, so the root lies below it.")
            + when("!accepted&!last", "too short a step, so the root lies above it.")
            + when("last&!at_cap&close_enough", "close enough, and is the answer.")
            + when("last&!at_cap&!close_enough", "the last float to try. The answer is «theta:6».")
            + when("last&at_cap", "capped, so the answer is C = «theta:6».")
        )
    if solver == "sort":
        step, with_it = "Test", when("!last", ", so the scan goes on")
        the_rest = ", and so does every weight that is untested"
    else:
        G, L = (f"G = {_G}", f"L = {_L}") if d <= MOST_NUMBERED else ("G", "L")
        step, with_it, the_rest = "Pivot", f", with all of {G}", f", and so does all of {L}"
    untried = when(f"place={IN_L}", the_rest)
    return (
        f"{step} «step» of «steps» is "
        + when("accepted", f"{_ACCEPTED}: weight «k:int» survives{with_it}.")
        + when("!accepted", f"{_REJECTED}: weight «k:int» goes to 0{untried}.")
    )
