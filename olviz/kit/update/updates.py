"""Many updates by NN-PA: the rounds of a run, or one problem with many targets."""

from dataclasses import dataclass

import numpy as np

from olviz.arrays import Floats, Ints
from olviz.experiments.search import Searches
from olviz.learners.nnpa import NNPA
from olviz.player.scene import Columns


@dataclass(frozen=True, eq=False)
class Updates:
    """Each array has a row for each update, but those of `search` have one for each step."""

    learner: NNPA
    W: Floats
    X: Floats
    y: Floats
    W_after: Floats
    record: Columns
    """What NN-PA noted: see `engine.recorder.ROUND`."""
    search: Searches

    @property
    def d(self) -> int:
        return int(self.X.shape[1])

    @property
    def z(self) -> Floats:
        """The tube's upper edge."""
        return self.y + self.learner.epsilon

    @property
    def theta(self) -> Floats:
        """The step against x, which is −κ where the prediction was too low."""
        return np.asarray(self.record["theta"] - self.record["kappa"])

    @property
    def of_step(self) -> Ints:
        """For each step of the searches, the row of its update."""
        return np.repeat(np.arange(len(self.y)), self.search.count)

    def f(self, theta: Floats, rows: Ints | slice = slice(None)) -> Floats:
        """f(θ) = max(w − θx, 0)·x − z, for one θ in each of these rows."""
        W, X = self.W[rows], self.X[rows]
        return np.asarray((np.maximum(W - theta[:, None] * X, 0) * X).sum(axis=1) - self.z[rows])

    def at_last_step(self, values: Floats) -> Floats:
        """From a value for each step, that of each search's last. NaN where there is no search."""
        last = np.where(self.search.count > 0, np.cumsum(self.search.count) - 1, -1)
        return np.append(values, np.nan)[last]
