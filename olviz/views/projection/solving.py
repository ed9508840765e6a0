"""One update of the same weights by the same example, for each of many targets y."""

from dataclasses import dataclass, fields

import numpy as np

from olviz.arrays import Floats, Ints
from olviz.engine.recorder import ROUND
from olviz.errors import InputError
from olviz.experiments.search import IN_L, Searches, Solved, solve_rows
from olviz.kit.update.updates import Updates
from olviz.learners.nnpa import NNPA


@dataclass(frozen=True, eq=False)
class Problem:
    """All of an update but its target. The pivots are drawn as in round `t` of a run."""

    learner: NNPA
    w: Floats
    x: Floats
    seed: int = 0
    t: int = 1
    pivots: tuple[int, ...] = ()
    """The first pivots, as indices from 0 at which x is positive."""

    def solve(self, y: Floats) -> Updates:
        """Update for each target. A search follows the given pivots while they are in U."""
        W, X = np.tile(self.w, (len(y), 1)), np.tile(self.x, (len(y), 1))
        t = np.full(len(y), self.t)

        def with_pivots(rows: Ints, count: int) -> Solved:
            pivots = self.pivots[:count]
            return solve_rows(self.learner, W[rows], X[rows], y[rows], t[rows], self.seed, pivots)

        parts = [with_pivots(np.arange(len(y)), len(self.pivots))]
        if self.pivots:  # the solver takes them as given, so solve again with just those in U
            used = self.pivots_used(parts[0].search)
            stretches = np.split(np.arange(len(y)), np.flatnonzero(np.diff(used)) + 1)
            parts = [with_pivots(rows, used[rows[0]]) for rows in stretches]
        W_after = np.concatenate([part.weights for part in parts])
        if not np.isfinite(W_after).all():
            raise InputError(
                "The solution is outside the floating-point range. Rescale w, x and y."
            )
        notes = np.concatenate([part.record for part in parts])
        record = {name: notes[name] for name in ROUND.names or ()}
        search = _joined([part.search for part in parts])
        return Updates(self.learner, W, X, y, W_after, record, search)

    def pivots_used(self, search: Searches) -> Ints:
        """For each search, how many of the given pivots were in U when their turn came."""
        used = np.zeros(len(search.count), int)
        for n, k in enumerate(self.pivots):
            rows = np.flatnonzero((used == n) & (search.count > n))
            used[rows[search.membership[search.start[rows] + n, k] <= IN_L]] += 1
        return used


def _joined(parts: list[Searches]) -> Searches:
    names = [field.name for field in fields(Searches) if field.name != "solver"]
    arrays = {name: np.concatenate([getattr(part, name) for part in parts]) for name in names}
    return Searches(parts[0].solver, **arrays)
