"""The six assignments: for each, the pseudocode, a starter, the solution and the reference.

>>> task = ASSIGNMENTS["scinol2"]
>>> task.title, task.reference
('ScInOL₂', ScInOL2(epsilon=1.0))
>>> "(g * x) ** 2" in task.solution, "(g * x) ** 2" in task.starter
(True, False)
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from olviz.engine.learner import Learner
from olviz.experiments.search import project
from olviz.learners.kt import KT
from olviz.learners.nnpa import NNPA
from olviz.learners.ogd import OGD
from olviz.learners.scinol1 import ScInOL1
from olviz.learners.scinol2 import ScInOL2
from olviz.printed.kt import MyKT
from olviz.printed.nnpa import MyNNPA
from olviz.printed.ogd import MyOGD
from olviz.printed.pivots import pivot_search
from olviz.printed.scinol1 import MyScInOL1
from olviz.printed.scinol2 import MyScInOL2
from olviz.printed.source import solution_of, starter_of

PIVOT_PSEUDOCODE = (
    r"$U \gets \{j : x_j > 0\}$; $s, \sigma \gets 0$; if $z = 0$: return the largest $w_j/x_j$",
    r"while $U$ is not empty: pick a pivot $k$ in $U$",
    r"    $G \gets \{j \in U : w_j/x_j \ge w_k/x_k\}$; $L$ is the rest of $U$",
    r"    $\Delta s = \sum_G w_j x_j$; $\Delta\sigma = \sum_G x_j^2$",
    r"    try $\theta = (s + \Delta s - z)/(\sigma + \Delta\sigma)$",
    r"    if $w_k - \theta x_k > 0$: add them to $s, \sigma$; $U \gets L$",
    r"    otherwise: $U \gets G$, less $k$ and its ties",
    r"return $\theta = (s - z)/\sigma$",
)

BLANK_STARTER = '''import numpy as np

import olviz


class Mine(olviz.CustomLearner):
    """A rule of your own. It predicts with state.w."""

    def start(self, shape):
        return {"w": np.zeros(shape)}

    def update(self, state, x, y, g, t):
        """Change the state. The loss's gradient in round t is g * x."""
        raise NotImplementedError("update is not written yet")
'''
"""For a rule that is none of the assignments."""


@dataclass(frozen=True)
class Assignment:
    """A rule to write. `olviz.check(mine, against=assignment.reference)` marks an attempt."""

    key: str
    title: str
    printed: Any
    """The solution itself: a subclass of `CustomLearner`, or for the pivot search a function."""
    reference: Learner | Callable[..., Any]
    """The built-in learner with the starter's parameters, or `olviz.project`."""
    helpers: tuple[Callable[..., Any], ...] = ()
    """The functions that the solution calls."""

    @property
    def pseudocode(self) -> tuple[str, ...]:
        """Lines with LaTeX between $ signs. The solution's "# n" refers to line n."""
        reference = self.reference
        return reference.pseudocode if isinstance(reference, Learner) else PIVOT_PSEUDOCODE

    @cached_property
    def solution(self) -> str:
        """The text of a whole Python file."""
        return solution_of(*self.helpers, self.printed)

    @cached_property
    def starter(self) -> str:
        """The same with the rule left to write."""
        return starter_of(self.printed)


ASSIGNMENTS = {
    assignment.key: assignment
    for assignment in (
        Assignment("ogd", "OGD in a ball", MyOGD, OGD(radius=1.0)),
        Assignment("kt", "KT", MyKT, KT()),
        Assignment("nnpa", "NN-PA-I", MyNNPA, NNPA(), helpers=(pivot_search,)),
        Assignment("pivots", "The pivot search", pivot_search, project),
        Assignment("scinol1", "ScInOL₁", MyScInOL1, ScInOL1()),
        Assignment("scinol2", "ScInOL₂", MyScInOL2, ScInOL2()),
    )
}
