"""The four proofs as chains of inequalities, with both sides of each evaluated on a run.

>>> from olviz import OGD, Stream, regret, run
>>> proof = prove(regret(run(OGD(eta=1), Stream([[1], [1]], [9, 9])), comparator=[2]))
>>> [step.key for step in proof.steps], proof.holds
(['convexity', 'identity', 'telescope', 'feature', 'theorem'], True)
"""

from collections.abc import Callable

import numpy as np

from olviz.errors import InputError
from olviz.learners.nnpa import NNPA
from olviz.learners.ogd import OGD
from olviz.learners.scinol1 import ScInOL1
from olviz.learners.scinol2 import ScInOL2
from olviz.theory.proofs import appendix_a, theorem1, theorem31, theorem32
from olviz.theory.proofs.record import Record
from olviz.theory.proofs.steps import Proof
from olviz.theory.regret import Report

PROOFS: dict[str, Callable[[Record], Proof]] = {
    NNPA.key: theorem1.proof,
    OGD.key: appendix_a.proof,
    ScInOL1.key: theorem31.proof,
    ScInOL2.key: theorem32.proof,
}


def prove(report: Report) -> Proof:
    """The proof of the report's bound, up to any round in which the run diverged.

    It holds a few dozen numbers for every round and weight, so give it a prefix of a long stream.
    """
    learner = report.trace.learner
    if learner.key not in PROOFS:
        raise InputError(
            f"olviz has no proof for {learner.label}. Use NN-PA-I, OGD, ScInOL₁ or ScInOL₂."
        )
    if report.bound is None:
        raise InputError(f"There is no bound to prove. {report.no_bound_reason}")
    with np.errstate(all="ignore"):
        return PROOFS[learner.key](Record(report))
