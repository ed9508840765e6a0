"""OGD's bound: the telescoping sum in Appendix A of Kempka, Kotłowski and Warmuth (2019).

For a rate that decays as η/√t, the sum is that of Theorem 1 in Zinkevich (2003).
"""

import numpy as np

from olviz.learners.ogd import OGD
from olviz.theory.proofs.record import Record, so_far, total
from olviz.theory.proofs.steps import Proof, Step, Term

_PLAN = (
    "Watch the distance from the weights to u. A round with much regret must shrink it, apart from "
    "a small price for the step's length. There is only so much distance to use up, so the regret "
    "is at most that distance plus the prices."
)
_WHY_FIXED = (
    "Each round starts at the distance where the last one ended, so in the sum all distances "
    "cancel but the first and the last."
)
_WHY_DECAYING = (
    "Each round starts at the distance where the last one ended, and counts it a little more. No "
    "distance exceeds D, and the extra counts add up to 1/2η for the last round's rate."
)
_UNDERFLOW = 1e-310
"""A weight below this has lost the digits that the tolerance counts on."""


def proof(run: Record) -> Proof:
    """The proof for a fixed or a decaying rate, weight by weight where the bound allows that."""
    learner = run.trace.learner
    assert isinstance(learner, OGD)
    # A ball ties the weights together, and so does the one D of a decaying rate's bound.
    apart = learner.radius is None and (bool(learner.rates) or not learner.decay)
    eta = run.for_each_class(learner.feature_rates(run.trace.stream.d)[None])
    moves = eta > 0 if apart else True  # where η = 0, the theorem asks for u = 0
    rate = r"\eta_t" if learner.decay else r"\eta"
    eta_t = eta / np.sqrt(run.t) if learner.decay else eta
    u, gx = run.u, run.gx
    w, w_after = run.state("w", "w_after").values()
    weights = np.abs(w) + np.abs(w_after) + _UNDERFLOW
    size = np.where(eta > 0, weights / eta_t * (weights + np.abs(u)), 0.0)
    linear, price = gx * (w - u), eta_t * gx * gx / 2
    # The squared distances from u, over 2η: before the round, after it, and their difference.
    distance, left = (w - u) / eta_t * (w - u) / 2, (w_after - u) / eta_t * (w_after - u) / 2
    progress = (w - w_after) / eta_t * (w + w_after - 2 * u) / 2
    parts = (linear, progress, price, left, distance, size)
    linear, progress, price, left, distance, size = parts if apart else map(total, parts)
    whose = "the feature's regret" if apart else "linearised regret"

    def squared(vector: str) -> str:
        if not apart:
            return rf"\|{vector}\|^2"
        return f"({vector})^2" if len(vector) > 1 else f"{vector}^2"

    before, after = squared("w - u"), squared("w' - u")
    gained = rf"\frac{{{before} - {after}}}{{2{rate}}}"
    product = "gx(w - u)" if apart else r"gx \cdot (w - u)"
    if learner.decay:
        # Summation by parts: round t's distance counts 1/2ηₜ − 1/2ηₜ₋₁ times, with 1/η₀ = 0.
        why = _WHY_DECAYING
        regrouped = Term(
            rf"\sum {before} \left(\frac1{{2\eta_t}} - \frac1{{2\eta_{{t-1}}}}\right)"
            rf" - \frac{{{after}}}{{2\eta_t}}",
            "regrouped",
            so_far(distance * (1 - np.sqrt(1 - 1 / run.t))) - left,
            equal=True,
        )
        furthest = np.maximum.accumulate(distance / np.sqrt(run.t)) * np.sqrt(run.t)
        most = Term(r"\frac{D^2}{2\eta_t}", "the furthest distance", furthest)
    else:
        why, first = _WHY_FIXED, distance[:1] + np.zeros_like(run.t)  # since w starts at 0
        symbols = rf"({squared('u')} - {after})/2\eta"
        regrouped = Term(symbols, "first less last", first - left, equal=True)
        most = Term(rf"\frac{{{squared('u')}}}{{2\eta}}", "the first distance", first)

    steps = [
        run.convexity(),
        Step(
            key="identity",
            title="Expand the distance to u",
            source="Appendix A",
            why="Put the update w′ = w − ηgx into the squared distance from u, and expand it."
            + (" Round t's rate is η/√t." if learner.decay else "")
            + (" Projecting on the ball can only bring w′ nearer to u." if learner.radius else ""),
            purpose="It turns each round's regret into progress towards u, plus a small price.",
            terms=[
                Term(product, whose, linear),
                Term(
                    rf"{gained} + \frac{{{rate}}}{{2}} {squared('gx')}",
                    "progress, plus the step's price",
                    progress + price,
                    equal=learner.radius is None,
                ),
            ],
            size=size,
            applies=moves,
            per_weight=apart,
        ),
        Step(
            key="telescope",
            title="The progress telescopes",
            source="Zinkevich's Theorem 1" if learner.decay else "Appendix A",
            why=why,
            purpose="It limits all the progress together by a single distance.",
            terms=[Term(rf"\sum {gained}", "all the progress", so_far(progress)), regrouped, most],
            size=so_far(size),
            applies=moves,
            per_weight=apart,
        ),
        Step(
            key="feature",
            title="Add the prices",
            source="Appendix A",
            why="Sum step 2 over the rounds, and use step 3 for the progress.",
            purpose="A small η makes the first term large, and a large η the second.",
            terms=[
                Term(rf"\sum {product}", whose, so_far(linear)),
                Term(
                    rf"{most.symbols} + \sum \frac{{{rate}}}{{2}} {squared('gx')}",
                    "distance, plus prices",
                    most.values + so_far(price),
                ),
            ],
            size=so_far(size),
            applies=moves,
            per_weight=apart,
        ),
        run.conclusion(
            "Step 1 limits the regret by the linearised regret. Step 4, summed over the features, "
            "limits that by the bound.",
            [run.linearised()],
            size=total(so_far(size)),
        ),
    ]
    quantities = {} if learner.decay else {"distances": np.vstack([distance[:1], left])}
    return Proof(run.report, steps, _PLAN, quantities)
