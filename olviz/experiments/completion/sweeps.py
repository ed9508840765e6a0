"""The compiled half of a pass: visit entries in order, updating one factor with the other fixed.

Each entry is one round of online regression, with w = W[own], x = X[other] and y its value.
"""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from olviz.arrays import Floats, read_only
from olviz.engine.compiled import entry
from olviz.engine.loop import Entries
from olviz.engine.recorder import recorder
from olviz.engine.rows import update_rows
from olviz.engine.sums import dot
from olviz.learners.nnpa import NNPA
from olviz.learners.pa import PA
from olviz.losses import side


@dataclass(frozen=True)
class ProjectedSGD:
    """The paper's baseline: SGD on |w·x − y| + λ‖w‖²/2 at the rate 1/λt, clipped at 0.

    Each row of P and each column of Q is a regression of its own, and counts its own t.
    """

    penalty: float
    """λ."""
    label = "projected SGD"


Method: TypeAlias = NNPA | PA | ProjectedSGD


def sweep(
    method: Method, W: Floats, X: Floats, entries: Entries, first: int, seed: int, t: Floats
) -> Floats:
    """Update W in place, and return each entry's prediction from before its update.

    The entries are the rounds from `first` on. SGD counts each row's own rounds in `t`.
    """
    count = len(entries.y)
    if not isinstance(method, ProjectedSGD):
        return update_rows(method, W, X, entries, first + np.arange(count), recorder(count, seed))
    predictions = np.empty(count)
    with np.errstate(all="ignore"):
        _sgd(W, read_only(X.view()), entries, predictions, method.penalty, t)
    return predictions


def predict(P: Floats, Q: Floats, entries: Entries) -> Floats:
    """p_a·q_b for each entry, with a row of Q for each column of the matrix."""
    predictions = np.empty(len(entries.y))
    _predict(read_only(P.view()), read_only(Q.view()), entries, predictions)
    return predictions


@entry
def _predict(P: Floats, Q: Floats, entries: Entries, out: Floats) -> None:
    for n in range(len(out)):
        out[n] = dot(P[entries.own[n]], Q[entries.other[n]])


@entry
def _sgd(W: Floats, X: Floats, entries: Entries, out: Floats, penalty: float, t: Floats) -> None:
    for n in range(len(out)):
        a = entries.own[n]
        w, x = W[a], X[entries.other[n]]
        out[n] = dot(w, x)
        t[a] += 1
        g, eta = side(out[n], entries.y[n], 0.0, out[n]), 1 / (penalty * t[a])
        for j in range(len(w)):
            w[j] = max(w[j] - eta * (g * x[j] + penalty * w[j]), 0.0)
