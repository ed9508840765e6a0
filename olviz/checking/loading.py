"""Check code that comes as text: a file for `olviz check`, or what a student typed on a page.

This executes the text. A server must never call it on what a visitor has sent.
"""

import io
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any

from olviz.checking import check
from olviz.checking.definitions import learners_in, located, not_loaded, solvers_in, with_defaults
from olviz.checking.result import Result
from olviz.checking.student_code import CodeError
from olviz.engine.learner import Learner
from olviz.errors import InputError
from olviz.experiments.search import project
from olviz.printed.source import run_source
from olviz.wording import listed


def check_source(
    source: str,
    against: Learner | Callable[..., Any] | None = None,
    *,
    file: str = "mine.py",
    name: str | None = None,
) -> Result:
    """Run Python code, and `check` the learner or the solver that it defines.

    Args:
        source: The code.
        against: As for `check`. With `olviz.project`, a function is looked for, and not a learner.
        file: The name under which reports cite the code's lines. No such file need exist.
        name: The class or function to check, if the code has several.

    Returns:
        The `Result`. Code that cannot be loaded fails, with its `code_line`.

    >>> check_source("import olviz\\nclass Mine(olviz.CustomLearner)")
    <Failed: Loading stopped at mine.py, line 2: SyntaxError: expected ':'.>
    """
    try:
        return check(load(source, file=file, name=name, solver=against is project), against)
    except CodeError as error:
        return not_loaded(error)
    except InputError as error:
        return Result(False, str(error))


def load(
    source: str, *, file: str = "mine.py", name: str | None = None, solver: bool = False
) -> Any:
    """The learner that the code defines, with its default parameters, or else its solver.

    It raises `CodeError` if the code stops, and `InputError` if it defines no such thing.
    """
    names = execute(source, file)
    found: list[Any] = [*(solvers_in(names, name) if solver else learners_in(names, name))]
    if not found:
        kind = "function (w, x, z)" if solver else "subclass of olviz.CustomLearner"
        raise InputError(f"The code defines no {kind}{f' named {name}' if name else ''}.")
    if len(found) > 1:
        several = listed(value.__name__ for value in found)
        raise InputError(f"The code defines {several}. Keep one, or choose with --name.")
    return found[0] if solver else with_defaults(found[0], source, file)


def execute(source: str, file: str) -> dict[str, Any]:
    """Run the code, and return its names. It raises `CodeError` if the code stops."""
    try:
        with redirect_stdout(io.StringIO()):
            return run_source(source, file)
    except (Exception, SystemExit) as error:
        raise located(error, file) from error
