"""Theorem 1 of Blondel, Kubo and Ueda (2014), by the primal-dual argument of their Appendix C.

The printed proof follows max(Σ(κ − θ)x, 0), which is not the algorithm's iterate. Here it is the
real iterate whose score gains in every round, and one more step leads from that score to the dual.
"""

import numpy as np

from olviz.learners.nnpa import NNPA
from olviz.theory.proofs.lemmas import mitigated
from olviz.theory.proofs.record import Record, so_far, total
from olviz.theory.proofs.steps import Proof, Step, Term

_PLAN = (
    "Give the learner a score that rises whenever it pays a loss. Show that the score can never "
    "pass what fixed weights u pay in all. So the learner can pay only a little more than u does."
)


def proof(run: Record) -> Proof:
    learner = run.trace.learner
    assert isinstance(learner, NNPA)
    C, epsilon, x = learner.C, learner.epsilon, run.x
    kappa, theta = (run.rows(run.trace.record[name]) for name in ("kappa", "theta"))
    w, w_after = run.state("w", "w_after").values()

    knee = C * np.maximum.accumulate(total(x * x))
    loss = run.losses - run.forgiven
    mu = mitigated(loss, knee)
    earned = (kappa - theta) * run.y - epsilon * (kappa + theta)
    gain = earned - total((w_after - w) * (w_after + w)) / 2
    size = (kappa + theta) * (run.y + epsilon) + total(w * w + w_after * w_after)

    L, clipped_once = so_far(earned), np.maximum(so_far((kappa - theta) * x), 0)
    distance = total(run.u * run.u) / 2
    promised = Term(r"C \sum \mu(\ell)", "promised gains", C * so_far(mu))
    score = Term(r"L - \tfrac12 \|w'\|^2", "the score", L - total(w_after * w_after) / 2)
    dual = Term(
        r"L - \tfrac12 \|\max(\sum (\kappa - \theta) x, 0)\|^2",
        "the dual",
        L - total(clipped_once**2) / 2,
    )
    primal = Term(
        r"C \sum \ell(u \cdot x) + \tfrac12 \|u\|^2",
        "the primal",
        C * so_far(run.comparator_losses) + distance,
    )
    steps = [
        Step(
            key="mitigate",
            title="Count a reduced loss",
            source="the function μ",
            why="A small loss causes a small step, whose effect is only quadratic in the loss. So "
            "the proof counts a reduced loss μ, which falls short of the real one by at most "
            "Cρ/2 a round.",
            purpose="It swaps the loss for one that each step can be shown to earn back.",
            terms=[
                Term(r"\ell", "the loss", loss),
                Term(r"\mu(\ell) + C\rho/2", "reduced loss, plus a margin", mu + knee / 2),
            ],
        ),
        Step(
            key="cap",
            title="No step exceeds C",
            source="Lemma 3",
            why="The steps will serve as the variables of a dual problem, which allows values from "
            "0 to C. Variant I caps them there. The other variants do not, and the paper has no "
            "bound for them.",
            purpose="It qualifies the steps for the comparison with u that comes in step 5.",
            terms=[
                Term(r"\kappa + \theta", "the step", kappa + theta),
                Term("C", "the cap", np.full_like(mu, C)),
            ],
        ),
        Step(
            key="gain",
            title="Every loss earns a gain",
            source="Eq. 26",
            why="Give the learner the score L − ½‖w‖². A step of min(C, ℓ/‖x‖²) raises it by at "
            "least Cμ(ℓ), and the exact step, which is the best one up to C, by no less.",
            purpose="It ties every loss to a rise in one number, the score.",
            terms=[
                Term(r"C\mu(\ell)", "the promised gain", C * mu),
                Term(
                    r"(L' - \tfrac12 \|w'\|^2) - (L - \tfrac12 \|w\|^2)", "the score's gain", gain
                ),
            ],
            size=size,
            own=-1,
        ),
        Step(
            key="clip",
            title="The score is under the dual",
            source="in place of Eq. 22",
            why="The dual adds up all the steps and clips at 0 once. The learner clips after every "
            "step, which can only leave its weights larger, and so its score lower. The printed "
            "proof takes the two for the same.",
            purpose="It links the score to a quantity that has a known ceiling.",
            terms=[score, dual],
            size=so_far(size),
        ),
        Step(
            key="duality",
            title="The dual is under the primal",
            source="Eq. 23",
            why="This is weak duality. With any steps from 0 to C, the dual is at most what any "
            "non-negative weights u would pay: C times their loss, plus half their squared length.",
            purpose="It supplies that ceiling, in terms of what u pays.",
            terms=[dual, primal],
            size=so_far(size),
        ),
        Step(
            key="chain",
            title="All the gains are under the primal",
            source="Eqs. 23, 24 and 26",
            why="Add up the gains. Every loss pushes the score up, and the primal is a ceiling "
            "over it. So the learner can go on losing only about as fast as u does.",
            purpose="It bounds the reduced losses, which is nearly the theorem.",
            terms=[promised, score, dual, primal],
            size=so_far(size),
        ),
        run.conclusion(
            "Divide the two ends of the chain by C: the reduced losses exceed the losses of u by "
            "at most ‖u‖²/2C. Then give back the reduction, which is at most Cρ/2 a round.",
            [
                Term(
                    r"\|u\|^2/2C + \sum [\ell - \mu(\ell)]",
                    "after the chain",
                    distance / C + so_far(loss - mu),
                )
            ],
            size=so_far(loss),
        ),
    ]
    quantities = {"loss": loss, "knee": knee, "w_after": w_after, "clipped_once": clipped_once}
    return Proof(run.report, steps, _PLAN, quantities)
