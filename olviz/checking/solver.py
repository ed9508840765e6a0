"""Check a function (w, x, z) -> θ, which must solve max(w − θx, 0)·x = z as `project` does."""

import inspect
from collections.abc import Callable, Iterator
from itertools import permutations
from numbers import Real
from typing import Any, TypeAlias

import numpy as np

from olviz.arrays import Floats
from olviz.checking import text
from olviz.checking.examples import solver_problems
from olviz.checking.result import Problem, Result
from olviz.checking.rounds import TOLERANCE
from olviz.checking.shrinking import shrink
from olviz.checking.student_code import CodeError, watched
from olviz.errors import InputError
from olviz.experiments.search import Projection
from olviz.printed.assignments import PIVOT_PSEUDOCODE
from olviz.printed.pivots import pivot_search
from olviz.printed.slips import SLIPS, Slip, rule_with

Solver: TypeAlias = Callable[..., Any]
Answer: TypeAlias = float | CodeError
SEEDS = range(6)
"""A solver may draw pivots, so it is given each problem several times."""
LINES = {"G": 3, "delta_s": 4, "delta_sigma": 4, "theta": 5, "accepted": 6, "answer": 8}
"""The line of the pseudocode that sets each variable of the printed search."""
AT_ZERO = (
    "The paper leaves out z = 0, which occurs when y = ε = 0. Every weight must then reach 0, so "
    "return the largest ratio w/x."
)
WITHOUT_RATIO = "An index with x = 0 has no ratio w/x, and takes no part in the search."


def takes_three_arguments(function: Solver) -> bool:
    try:
        inspect.signature(function).bind("w", "x", "z")
    except TypeError:
        return False
    return True


def check_solver(mine: Solver) -> Result:
    name = getattr(mine, "__name__", "your function").replace("<lambda>", "your function")
    if not takes_three_arguments(mine):
        raise InputError(f"A solver must take the three arguments w, x and z, and {name} does not.")
    problems = list(solver_problems())
    for problem in problems:
        if (answer := _wrong_answer(mine, problem)) is not None:
            return _report(mine, name, *_shrunk(mine, problem, answer))
    tried = (
        f"Tried: {len(problems)} problems of up to {max(len(w) for w, _, _ in problems)} weights, "
        f"{len(SEEDS)} times each, with tied ratios, zero weights, zero features and z = 0. Every "
        "θ agrees to six digits. That is evidence, and no proof."
    )
    return Result(True, f"{name} finds the θ that olviz.project finds.", (tried,))


def _answers(mine: Solver, problem: Problem) -> Iterator[Answer]:
    for seed in SEEDS:
        try:
            with watched(mine, seed):
                answer = _as_number(mine(problem.w.copy(), problem.x.copy(), problem.z))
        except CodeError as error:
            yield error
        else:
            yield answer


def _as_number(value: Any) -> float:
    value = value.theta if isinstance(value, Projection) else value
    if isinstance(value, Real) or (isinstance(value, np.ndarray) and value.shape == ()):
        return float(value)
    kind = "None" if value is None else f"a value of type {type(value).__name__}"
    raise InputError(f"it must return the one number θ, and returned {kind}")


def _root(problem: Problem) -> float:
    """The printed search equals `project`, and spares the wait for the compiler."""
    return float(pivot_search(*problem, pick=min))


def _wrong_answer(mine: Solver, problem: Problem) -> Answer | None:
    root = _root(problem)
    for answer in _answers(mine, problem):
        if isinstance(answer, CodeError):
            return answer
        beyond = problem.z == 0 and root <= answer < np.inf  # any such θ takes every weight to 0
        if not (beyond or _close(answer, root)):
            return answer
    return None


def _close(theta: float, other: float) -> bool:
    """The problems' roots are of about the size 1."""
    if not (np.isfinite(theta) and np.isfinite(other)):
        return not (np.isfinite(theta) or np.isfinite(other))
    return abs(theta - other) <= TOLERANCE * max(abs(other), 1.0)


def _kind(answer: Answer) -> object:
    return (answer.line, answer.endless) if isinstance(answer, CodeError) else np.isfinite(answer)


def _shrunk(mine: Solver, problem: Problem, answer: Answer) -> tuple[Problem, Answer]:
    """As a table to shrink, the problem has the rows w and x, and z in a last column."""

    def test(table: Floats) -> tuple[Problem, Answer] | None:
        if len(table) < 2 or table.min() < 0 or table[1, -1] != 1:
            return None
        simpler = Problem(table[0, :-1], table[1, :-1], float(table[0, -1]))
        if simpler.w @ simpler.x <= simpler.z or (simpler.z == 0) != (problem.z == 0):
            return None
        found = _wrong_answer(mine, simpler)
        return None if found is None or _kind(found) != _kind(answer) else (simpler, found)

    if _is_endless(answer):  # each attempt would be slow
        return problem, answer
    return shrink(np.array([[*problem.w, problem.z], [*problem.x, 1.0]]), (problem, answer), test)


def _is_endless(answer: Answer) -> bool:
    return isinstance(answer, CodeError) and answer.endless


def _find_slips(mine: Solver, failing: Problem, answer: Answer) -> tuple[Slip, ...]:
    """The slips that, with some order of pivots, give each of the student's answers."""
    small = [problem for problem in solver_problems() if _small_and_untied(problem)]
    answers = [(failing, answer)] if _small_and_untied(failing) else []
    answers += [(problem, a) for problem in small for a in set(_answers(mine, problem))]
    cases = []
    for problem, given in answers:
        if isinstance(given, CodeError) and not given.what.startswith("ZeroDivisionError"):
            return ()
        cases.append((problem, np.nan if isinstance(given, CodeError) else given))
    wrong = [(problem, theta) for problem, theta in cases if not _close(theta, _root(problem))]
    if not any(np.isfinite(theta) for _, theta in wrong):
        return ()  # very many mistakes end in a division by 0
    counts = {}
    for slip in SLIPS["pivots"].values():
        if all(any(_close(theta, one) for one in _possible(slip, p)) for p, theta in cases):
            possible = [_possible(slip, problem) for problem in small]
            # A solver that is seldom wrong where this slip can be has another mistake.
            if 5 * len(wrong) >= sum(len(answers) > 1 for answers in possible):
                counts[slip] = sum(map(len, possible))
    # A slip that can give these answers and many more is not the one that was made.
    return tuple(slip for slip, count in counts.items() if count == min(counts.values()))


def _small_and_untied(problem: Problem) -> bool:
    """With tied ratios, the same slip gives different answers in a sort and in a pivot search."""
    w, x, z = problem
    ratios = w[x > 0] / x[x > 0]
    return z > 0 and len(w) <= 4 and len(set(ratios)) == len(ratios)


@np.errstate(all="ignore")
def _possible(slip: Slip, problem: Problem) -> Floats:
    """The answers that a slip can give, with any order of pivots."""
    search, (w, x, z) = rule_with("pivots", slip), problem
    orders = permutations(range(len(w)))
    answers = [search(w, x, np.float64(z), _first_in(order)) for order in orders]
    return np.unique(np.round(answers, 9))


def _first_in(order: tuple[int, ...]) -> Callable[[list[int]], int]:
    return lambda U: min(U, key=order.index)


def _report(mine: Solver, name: str, problem: Problem, answer: Answer) -> Result:
    (w, x, z), root = problem, _root(problem)
    stopped = answer if isinstance(answer, CodeError) else None
    slips = () if z == 0 or _is_endless(answer) else _find_slips(mine, problem, answer)
    summary = f"With w = {text.number(w)}, x = {text.number(x)} and z = {text.number(z)}, {name} "
    if isinstance(answer, CodeError):
        summary += answer.sentence
        paragraphs = [*answer.quotation]
    else:
        right, wrong = text.told_apart(root, answer)
        summary += f"should return θ = {right}, and returns {wrong}."
        paragraphs = [
            "The new weights max(w − θx, 0) must predict z:\n"
            f"    expected   θ = {right} {_consequence(problem, root)}\n"
            f"    got        θ = {wrong} {_consequence(problem, answer)}"
        ]
    lines = sorted({LINES[slip.variable] for slip in slips})
    if slips:
        summary += f" {text.either(slips)}"
    elif z == 0 or not x.all():
        lines = [1]
        paragraphs.append(AT_ZERO if z == 0 else WITHOUT_RATIO)
    if lines:
        paragraphs.append(text.cited(PIVOT_PSEUDOCODE, lines))
    return Result(
        False,
        summary,
        tuple(paragraphs),
        variable=None if stopped else "theta",
        expected=root,
        got=None if isinstance(answer, CodeError) else answer,
        lines=tuple(lines),
        code_line=stopped.line if stopped else None,
        slips=slips,
        problem=problem,
    )


@np.errstate(all="ignore")
def _consequence(problem: Problem, theta: float) -> str:
    weights = np.maximum(problem.w - theta * problem.x, 0)
    return f"gives {text.number(weights)}, which predict {text.number(weights @ problem.x, 7)}"
