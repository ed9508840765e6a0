"""Theorem 3.2 of Kempka, Kotłowski and Warmuth (2019), on ScInOL₂: their Appendix D."""

import numpy as np

from olviz.learners.scinol2 import Theorem32
from olviz.theory.proofs.lemmas import h, lemma_d1, lemma_d2
from olviz.theory.proofs.record import Record, so_far, total
from olviz.theory.proofs.scinol import Notation, before
from olviz.theory.proofs.steps import Proof, Step, Term

_PLAN = (
    "Read each weight as a bet of a share of the feature's wealth. Show that the wealth grows "
    "exponentially in the evidence, but for small fees. A fixed weight wins only in proportion to"
    " the evidence, so it can never lead by much."
)


def proof(run: Record) -> Proof:
    n, theorem = Notation(run, "eta", "eta_after"), run.report.theorem
    assert isinstance(theorem, Theorem32)
    z, epsilon, delta = n.evidence, n.epsilon, n.q**2 / 2
    log_psi, Delta = h(z) / 2, so_far(delta)
    log_alpha = np.log(epsilon) - Delta - 0.25
    floor = np.exp(log_alpha + np.abs(z) / 2)
    conjugate = lemma_d1(n.reach, log_alpha)
    first = run.for_each_class(theorem.first_values[None])
    left, right = lemma_d2(n.v, n.q)
    size = epsilon + so_far(np.abs(n.lost))
    steps = [
        run.convexity(),
        Step(
            key="h",
            title="h lies between a line and a parabola",
            source="Eq. 13, Figure 3",
            why="The proof measures evidence with h. Its slope is z clipped to ±1, and half of "
            "that is the share of its wealth that ScInOL₂ bets. It lies between a V and a "
            "parabola.",
            purpose="It lets step 5 replace h by a simple V.",
            terms=[
                Term(r"|z| - \tfrac12", "the V", np.abs(z) - 0.5),
                Term("h(z)", "h of the evidence", h(z)),
                Term(r"z^2/2", "the parabola", z * z / 2),
            ],
            applies=n.seen,
            own=1,
            per_weight=True,
        ),
        Step(
            key="lemma_d2",
            title="One bet keeps up with h",
            source="Lemma D.2",
            why="A bet multiplies the wealth by at least as much as the round multiplies "
            "exp(h/2), less a fee of q²/2. This is a fact about two numbers, and holds for any v "
            "and any q from −1 to 1.",
            purpose="It is the one hard fact. The other steps multiply it up.",
            terms=[
                Term(r"e^{(h(\tilde v) - h(v) - q^2)/2}", "growth of exp(h/2), less the fee", left),
                Term(r"1 - \tfrac12 q \operatorname{clip}(v, -1, 1)", "the bet's return", right),
            ],
            applies=n.seen,
            own=-1,
            per_weight=True,
        ),
        Step(
            key="lemma_d3",
            title="Wealth follows the potential",
            source="Lemma D.3",
            why="Lemma D.2's bet is the one that the rule makes, and a larger scale only lowers "
            "the potential. So in every round the real wealth grows at least as fast as the "
            "potential, less the fee.",
            purpose="It restates step 3 for the learner's real wealth.",
            terms=[
                Term(
                    r"(\psi'/\psi) \, e^{-q^2/2}",
                    "ψ's growth, less the fee",
                    np.exp(log_psi - before(log_psi) - delta),
                ),
                Term(r"\eta'/\eta", "the wealth's growth", n.state["eta_after"] / n.state["eta"]),
            ],
            applies=n.seen,
            own=-1,
            per_weight=True,
        ),
        Step(
            key="wealth",
            title="Multiply up the rounds",
            source="Appendix D",
            why="The ratios telescope, and h is above its V. So strong evidence means exponential "
            "wealth. Wealth stays positive, so a feature never loses more than its budget ε.",
            purpose="It bounds the learner's side of the regret.",
            terms=[
                Term(r"\alpha e^{|G|/2\hat S}", "the floor", floor),
                Term(
                    r"\epsilon \psi e^{-\Delta}",
                    "the potential, less fees",
                    epsilon * np.exp(log_psi - Delta),
                ),
                Term(r"\epsilon - \sum gxw", "the wealth", epsilon - so_far(n.lost)),
            ],
            size=size,
            own=-1,
            per_weight=True,
        ),
        Step(
            key="lemma_d1",
            title="Take the worst G",
            source="Lemma D.1",
            why="The fixed weight u wins Gu, and the learner has at least the floor. A line can be "
            "only so far above an exponential: the widest gap, over all G, is the conjugate.",
            purpose="It removes G, which depends on the stream, from the bound.",
            terms=[
                Term(r"Gu - \alpha e^{|G|/2\hat S}", "the lead of u", n.Gu - floor),
                Term(
                    r"2|u|\hat S (\ln(2|u|\hat S/\alpha) - 1)", "the conjugate's bound", conjugate
                ),
            ],
            size=floor + n.reach,
            applies=n.seen,
            per_weight=True,
        ),
        Step(
            key="fees",
            title="The fees grow slowly",
            source="Eq. 19",
            why="A round's fee is at most the share by which it raises Ŝ², and such shares add up "
            "to a logarithm. This is where the feature's first value enters the bound.",
            purpose="It removes the fees from the bound.",
            terms=[
                Term(r"\Delta", "the fees so far", Delta),
                Term(
                    r"\ln(\hat S^2/x_\tau^2)",
                    "growth of the scale",
                    2 * (np.log(n.S_hat) - np.log(first)),
                ),
            ],
            size=1.0,
            applies=n.seen,
            per_weight=True,
        ),
        run.conclusion(
            "Linearised regret is the sum over features of Σ gxw + Gu. Use steps 5, 6 and 7 in "
            "turn, and round 2 exp(¼) up to 3. A feature's units cancel in the bound.",
            [
                run.linearised(),
                Term(
                    r"\sum_i [\epsilon + Gu - \alpha e^{|G|/2\hat S}]",
                    "after step 5",
                    total(epsilon + n.Gu - floor),
                ),
                Term(
                    r"\sum_i [\epsilon + 2|u|\hat S (\ln(2|u|\hat S/\alpha) - 1)]",
                    "after step 6",
                    total(epsilon + conjugate),
                ),
            ],
            size=total(size + n.reach),
        ),
    ]
    return Proof(run.report, steps, _PLAN, n.quantities | {"alpha": np.exp(log_alpha)})
