"""Theorem 3.1 of Kempka, Kotłowski and Warmuth (2019), on ScInOL₁: their Appendix C."""

import numpy as np

from olviz.theory.proofs.lemmas import excess, lemma_c1, lemma_c2
from olviz.theory.proofs.record import Record, so_far, total
from olviz.theory.proofs.scinol import Notation, before
from olviz.theory.proofs.steps import Proof, Step, Term

_PLAN = (
    "Read each weight as a bet, and keep a potential: what the evidence so far ought to have won."
    " Show that the bets keep up with it, but for a small leak. A fixed weight wins only in "
    "proportion to the evidence, so it can never lead an exponential by much."
)


def proof(run: Record) -> Proof:
    n = Notation(run, "beta")
    beta, allowance = n.state["beta"], n.epsilon / run.t
    psi = beta * excess(n.evidence / 2)
    size = beta * np.exp(np.abs(n.evidence) / 2) + np.abs(n.lost)
    budget = n.epsilon * (1 + np.log(run.t))
    left, right = lemma_c2(n.v, n.q)
    conjugate, simpler = lemma_c1(n.reach, beta)
    steps = [
        run.convexity(),
        Step(
            key="lemma_c2",
            title="One bet leaks at most q²",
            source="Lemma C.2",
            why="The weight is the slope of a potential φ. So whatever the bet loses, the "
            "potential falls by as much, up to q². This is a fact about two numbers, and holds for "
            "any v and any q from −1 to 1.",
            purpose="It is the one hard fact. The other steps scale it and add it up.",
            terms=[
                Term(
                    r"\tfrac12 q \operatorname{sgn}(v) (e^{|v|/2} - 1)"
                    r" + \varphi(\tilde v) - \varphi(v)",
                    "loss, plus φ's rise",
                    left,
                ),
                Term(r"q^2", "the leak", right),
            ],
            size=np.exp(np.abs(n.v) / 2),
            applies=n.seen,
            per_weight=True,
        ),
        Step(
            key="leak",
            title="β keeps the leak small",
            source="in Lemma C.3",
            why="The real bet is β times the one in Lemma C.2, and so is its leak. The rule lowers "
            "β just far enough that round t can leak no more than ε/t.",
            purpose="It makes the leaks small enough to add up to a logarithm.",
            terms=[
                Term(r"\beta q^2", "the leak", beta * n.q**2),
                Term(r"\epsilon/t", "the allowance", allowance),
            ],
            per_weight=True,
        ),
        Step(
            key="lemma_c3",
            title="The potential covers each loss",
            source="Lemma C.3",
            why="Multiply Lemma C.2 by β. A smaller β or a larger scale only lowers the potential. "
            "So the potential pays for what the bet loses, and rises only by what it wins, to "
            "within the allowance.",
            purpose="It restates step 2 for the learner's real bet.",
            terms=[
                Term(r"gxw + \psi' - \psi", "loss, plus ψ's rise", n.lost + psi - before(psi)),
                Term(r"\epsilon/t", "the allowance", allowance),
            ],
            size=size + before(size),
            per_weight=True,
        ),
        Step(
            key="sum",
            title="Add up the rounds",
            source="Appendix C",
            why="The potentials telescope, and the allowances add up to at most ε(1 + ln t). A "
            "feature can lose no more than that, and if its G is large it must have won a lot.",
            purpose="It bounds the learner's side of the regret.",
            terms=[
                Term(r"\sum gxw + \psi", "all losses, plus the potential", so_far(n.lost) + psi),
                Term(r"\epsilon (1 + \ln t)", "all allowances", budget),
            ],
            size=so_far(size),
            per_weight=True,
        ),
        Step(
            key="lemma_c1",
            title="Take the worst G",
            source="Lemma C.1",
            why="The fixed weight u wins Gu, and the learner about ψ. A line can be only so far "
            "above an exponential: the widest gap, over all G, is the conjugate of ψ.",
            purpose="It removes G, which depends on the stream, from the bound.",
            terms=[
                Term(r"Gu - \psi", "the lead of u", n.Gu - psi),
                Term(
                    r"(2|u|\hat S + \beta) \ln(1 + 2|u|\hat S/\beta) - 2|u|\hat S",
                    "the conjugate",
                    conjugate,
                ),
                Term(r"2|u|\hat S \ln(1 + 2|u|\hat S/\beta)", "simplified", simpler),
            ],
            size=size + n.reach,
            applies=n.seen,
            per_weight=True,
        ),
        Step(
            key="floor",
            title="β never gets too small",
            source="Appendix C",
            why="The last step has 1/β in its logarithm. The rule lowers β to εr²/(x²t) at worst, "
            "and r is never less than |x|. So 1/β is at most t/ε.",
            purpose="It removes β from the bound.",
            terms=[
                Term(r"\epsilon/t", "the floor", allowance),
                Term(r"\beta", "the budget left", beta),
            ],
            own=-1,
            per_weight=True,
        ),
        run.conclusion(
            "Linearised regret is the sum over features of Σ gxw + Gu. Use steps 5, 6 and 7 in "
            "turn. The units of a feature cancel in |u|Ŝ, so the bound has none.",
            [
                run.linearised(),
                Term(
                    r"\sum_i [Gu - \psi + \epsilon (1 + \ln t)]",
                    "after step 5",
                    total(n.Gu - psi + budget),
                ),
                Term(
                    r"\sum_i [2|u|\hat S \ln(1 + 2|u|\hat S/\beta) + \epsilon (1 + \ln t)]",
                    "after step 6",
                    total(simpler + budget),
                ),
            ],
            size=total(so_far(size) + n.reach),
        ),
    ]
    return Proof(run.report, steps, _PLAN, n.quantities | {"alpha": beta})
