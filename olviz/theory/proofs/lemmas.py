"""The functions that the proofs are about. None of them depends on a run."""

import numpy as np

from olviz.arrays import Floats


def mitigated(loss: Floats, knee: Floats | float) -> Floats:
    """μ_ρ(ℓ) of Theorem 1's proof, where `knee` is Cρ: quadratic up to there, and then linear.

    >>> mitigated(np.array([1.0, 5.0]), 2.0).tolist(), mitigated(np.array([5.0]), 0.0).tolist()
    ([0.25, 4.0], [5.0])
    """
    with np.errstate(all="ignore"):
        return np.where(loss < knee, loss / knee * loss / 2, loss - knee / 2)


def excess(z: Floats) -> Floats:
    """exp(|z|) − |z| − 1. ScInOL₁'s potential is ψ(G) = β excess(G/2Ŝ) (Lemma C.3)."""
    values: Floats = np.expm1(np.abs(z)) - np.abs(z)
    return values


def lemma_c1(reach: Floats, alpha: Floats) -> tuple[Floats, Floats]:
    """The conjugate at u of α excess(x/γ), and its upper bound (Eq. 6). `reach` is |u|γ."""
    logarithm = np.logaddexp(0, np.log(reach) - np.log(alpha))  # ln(1 + |u|γ/α), without overflow
    return (reach + alpha) * logarithm - reach, reach * logarithm


def lemma_c2(v: Floats, q: Floats) -> tuple[Floats, Floats]:
    """Both sides of Lemma C.2, with all but q² moved to the left."""
    bet = q * np.sign(v) / 2 * np.expm1(np.abs(v) / 2)
    return bet + excess(evidence_after(v, q) / 2) - excess(v / 2), q * q


def evidence_after(v: Floats, q: Floats) -> Floats:
    """What a round makes of the evidence v: G/Ŝ after the update."""
    values: Floats = (v - q) / np.sqrt(1 + q * q)
    return values


def h(x: Floats) -> Floats:
    """Eq. 12 and Figure 3. ScInOL₂'s potential is ψ(G) = exp(h(G/Ŝ)/2) (Lemma D.3)."""
    return np.where(np.abs(x) <= 1, x * x / 2, np.abs(x) - 0.5)


def lemma_d1(reach: Floats, log_alpha: Floats) -> Floats:
    """An upper bound on the conjugate at u of α exp(|x|/γ). `reach` is |u|γ."""
    values: Floats = reach * (np.log(np.where(reach > 0, reach, 1)) - log_alpha - 1)
    return values


def lemma_d2(v: Floats, q: Floats) -> tuple[Floats, Floats]:
    """Both sides of Lemma D.2, with the √(1 + q²) that its proof has."""
    return np.exp((h(evidence_after(v, q)) - h(v) - q * q) / 2), 1 - q * np.clip(v, -1, 1) / 2
