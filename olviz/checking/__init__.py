"""`check` finds the first round in which a learner of your own goes wrong."""

from collections.abc import Callable
from typing import Any

from olviz.checking.claims import check_claims
from olviz.checking.comparison import check_learner
from olviz.checking.result import Result
from olviz.checking.solver import check_solver
from olviz.engine.learner import Learner
from olviz.errors import InputError
from olviz.experiments.search import project


def check(
    mine: Learner | Callable[..., Any], against: Learner | Callable[..., Any] | None = None
) -> Result:
    """Test a learner, or a solver for NN-PA's θ, and shrink any failure to a small example.

    Args:
        mine: A `CustomLearner`, or a function `(w, x, z) -> θ`.
        against: The learner that `mine` should equal, such as `olviz.ScInOL2()`, or `olviz.project`
            for a function. Without it, a learner's own claims are tested: its `bound`,
            `scale_invariant` and `domain`.

    Returns:
        A `Result`, which is true if the check passed. Print it for the report. An exception in
        `mine` is a failure, and is not raised.

    >>> import olviz
    >>> class Mine(olviz.CustomLearner):
    ...     def update(self, state, x, y, g, t):
    ...         state.w += 0.1 * g * x
    >>> result = olviz.check(Mine(), against=olviz.OGD(eta=0.1))
    >>> result.passed, result.round, result.variable, result.slip.sentence
    (False, 1, 'w', 'That step adds ηgx, which must be subtracted.')
    """
    for name, given in (("mine", mine), ("against", against)):
        if isinstance(given, type):
            raise InputError(f"{name} needs its brackets: write {given.__name__}().")
    if isinstance(mine, Learner):
        if against is None:
            return check_claims(mine)
        if isinstance(against, Learner):
            return check_learner(mine, against)
        raise InputError(
            "A learner is checked against a learner, such as against=olviz.ScInOL2(). Only a "
            "function (w, x, z) is checked against olviz.project."
        )
    if not callable(mine):
        raise InputError(
            f"mine must be a CustomLearner or a function (w, x, z), not {type(mine).__name__}."
        )
    if against not in (None, project):
        raise InputError(
            "A function (w, x, z) is checked with against=olviz.project. To check a learner, "
            "write a subclass of olviz.CustomLearner."
        )
    return check_solver(mine)
