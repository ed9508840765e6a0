"""Every symbol and term, in a sentence. ε, η and θ each mean different things in the two papers.

A page's glossary is `COMMON` and the part for its learners. A symbol's colour is that of its mark.
"""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

from olviz.engine.learner import Learner
from olviz.kit.drawing.style import BLUE, GREEN, PURPLE, SET_G, SET_L, THETA
from olviz.player.scene import Meaning

Glossary: TypeAlias = Mapping[str, Meaning]


def _entries(entries: Mapping[str, str], **colors: str) -> dict[str, Meaning]:
    return {key: Meaning(sentence, colors.get(key, "")) for key, sentence in entries.items()}


COMMON = _entries(
    {
        "x": "x is the example: one number for each feature.",
        "y": "y is the target, which the learner is told only after it has predicted.",
        "ŷ": "ŷ = w·x is the learner's prediction.",
        "w": "w is the learner's weights, one for each feature. w′ is w after the update.",
        "u": "u is the comparator: fixed weights, chosen with hindsight, to measure the learner "
        "by.",
        "ℓ": "ℓ is the loss: what one prediction costs.",
        "g": "g is the slope of the loss at the prediction. gx is its gradient in the weights.",
        "t": "t counts the rounds so far.",
        "T": "T is the number of rounds in the whole stream.",
        "i": "i numbers the features.",
        "j": "j numbers the features.",
        "e": "e is 2.718…, the base of the natural logarithm.",
        "ρ": "ρ is the largest squared length ‖x‖² of an example so far.",
        "regret": "Regret is the learner's total loss less that of fixed weights u. It can be "
        "negative, since the learner may change its weights and u may not.",
        "bound": "A bound is a proven ceiling on regret. Most streams stay well under it.",
        "linearised": "Linearised regret is the regret on the loss's tangents. It is never less "
        "than the regret, and is what the proofs control.",
        "hindsight": "With hindsight means after seeing the whole stream, as no learner can.",
    }
)
PASSIVE_AGGRESSIVE = _entries(
    {
        "y": COMMON["y"].sentence,
        "ε": "ε is the half-width of the tube around the target. An error within it costs nothing.",
        "C": "C is the aggressiveness: the price of stopping short of the tube. Variant I never "
        "takes a step longer than C.",
        "ξ": "ξ is the slack: how far outside the tube the new prediction is allowed to stay.",
        "κ": "κ is the length of a step along x, taken when the prediction is too low.",
        "θ": "θ is the length of a step against x, taken when the prediction is too high.",
        "f": "f(θ) is how far above the tube the prediction would be after a step of θ. It bends "
        "wherever a weight reaches 0.",
        "z": "z = y + ε is the top of the tube: the level that the prediction must come down to.",
        "s": "s is the sum of wⱼxⱼ over the weights that are known to stay positive.",
        "σ": "σ is the sum of xⱼ² over the weights that are known to stay positive.",
        "Δ": "Δs and Δσ are what the features under test would add to s and σ.",
        "k": "k is the pivot: the feature that this step of the search tests.",
        "U": "U is the features that are undecided: their weights may or may not reach 0.",
        "G": "G is the undecided features whose ratio wⱼ/xⱼ is at least the pivot's.",
        "L": "L is the undecided features whose ratio wⱼ/xⱼ is less than the pivot's.",
        "τ": "τ is the tolerance at which bisection stops, or for PA the length of its step.",
        "μ": "μⱼ is the push that holds weight j at 0. It is 0 for a weight that stays positive.",
        "tube": "The tube is the predictions within ε of the target, which cost nothing.",
    },
    **{"y": GREEN, "ε": GREEN, "κ": BLUE, "θ": THETA, "G": SET_G, "L": SET_L},
)
DESCENT = _entries(
    {
        "η": "η is the learning rate: each step is η times the gradient.",
        "v": "v = w − ηgx is where a step leads, before any return to the ball.",
        "R": "R is the radius of the ball that the weights must stay in.",
        "S": "S² is the sum of a feature's squared gradients (gx)² so far.",
        "D": "D is the furthest that the weights have been from u.",
        "s": "s runs over the rounds so far.",
        "γ": "γ is the margin: the distance from the best boundary to the nearest example.",
    }
)
BETTING = _entries(
    {
        "ε": "ε is the starting budget: what each feature has to bet before round 1.",
        "η": "η is ScInOL₂'s wealth: a feature's budget plus all it has won. It is not a rate.",
        "β": "β is what is left of ScInOL₁'s budget. It can only fall.",
        "θ": "θ = G/r is the evidence that the weight should be positive, in any unit of x.",
        "G": "G is the sum of −gx so far. The weight has its sign.",
        "M": "M is the largest |x| that this feature has had so far.",
        "S": "S² is the sum of a feature's squared gradients (gx)² so far.",
        "r": "r = √(S² + M²) is the feature's scale, once this round's x has been seen.",
        "Ŝ": "Ŝ is the feature's scale r, after the round's update.",
        "τ": "τ is the first round in which the feature was not 0.",
        "a": "a is the factor by which a feature is rescaled.",
        "wealth": "Wealth is the starting budget plus all winnings, which are minus the losses.",
    }
)
COINS = _entries(
    {
        "share": "A share is the part of one's wealth that is bet on heads. Below 0, on tails.",
        "KT": "KT bets the share (heads − tails)/t on toss t: its running guess at the bias.",
    }
)
THEOREM_1 = _entries(
    {
        "μ": "μ(ℓ) is the reduced loss: ℓ²/2Cρ up to ℓ = Cρ, and ℓ − Cρ/2 from there on.",
        "L": "L is the sum of (κ − θ)y − ε(κ + θ) over the rounds: what the steps have earned.",
    },
    μ=PURPLE,
)
SCINOL_PROOFS = _entries(
    {
        "v": "v = G/r is the evidence before the round.",
        "q": "q = gx/r is the round's gradient in units of r. It lies from −1 to 1.",
        "ṽ": "ṽ = (v − q)/√(1 + q²) is the evidence after the round.",
        "z": "z = G/Ŝ is the evidence.",
        "h": "h(z) is z²/2 up to |z| = 1, and |z| − ½ from there on.",
        "φ": "φ(v) = exp(|v|/2) − |v|/2 − 1 is the potential of one bet.",
        "ψ": "ψ is the potential: what a feature with this evidence ought to have won. For ScInOL₁ "
        "it is βφ(G/Ŝ), and for ScInOL₂ exp(h(G/Ŝ)/2).",
        "Δ": "Δ is the sum of q²/2 over the rounds: the fees so far.",
        "α": "α = ε exp(−Δ − ¼) is the budget after fees.",
    },
    h=PURPLE,
    ψ=PURPLE,
)
COMPLETION = _entries(
    {
        "R": "R is the matrix, of which only some entries are known.",
        "Q": "Q holds the parts, one in each row. Each row of the matrix is a mixture of them.",
        "P": "P has a row of weights for each row of the matrix, which is rebuilt as PQ.",
        "λ": "λ is the penalty of gradient descent on large factors. Its rate is 1/λt.",
    }
)
_FAMILIES = {
    "Passive-aggressive": PASSIVE_AGGRESSIVE,
    "Gradient descent": DESCENT,
    "First ideas": DESCENT,
    "Betting": BETTING,
}


def for_learners(learners: Iterable[Learner]) -> dict[str, Meaning]:
    """Where families use one symbol for different things, its entry gives both."""
    found: dict[str, dict[str, str]] = {}
    for learner in learners:
        for key, meaning in _FAMILIES.get(learner.family, DESCENT).items():
            if learner.key == "scinol2" or (key, learner.family) != ("η", "Betting"):
                found.setdefault(key, {}).setdefault(meaning.sentence, learner.title)
    return COMMON | {key: Meaning(_either(senses)) for key, senses in found.items()}


def _either(senses: Mapping[str, str]) -> str:
    if len(senses) == 1:
        return next(iter(senses))
    return " ".join(f"For {whose}, {sentence}" for sentence, whose in senses.items())
