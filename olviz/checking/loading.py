"""Check code that comes as text: a file for `olviz check`, or what a student typed on a page.

This executes the text. A server must never call it on what a visitor has sent.
"""

import inspect
import io
import re
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any

from olviz.checking import check, text
from olviz.checking.result import Result
from olviz.checking.running import CodeError, described
from olviz.checking.solver import takes_three_arguments
from olviz.engine.custom import CustomLearner
from olviz.engine.learner import Learner
from olviz.errors import InputError
from olviz.experiments.search import project
from olviz.printed.source import run_source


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
        return Result(False, f"Loading {error.sentence}", error.quotation, code_line=error.line)
    except InputError as error:
        return Result(False, str(error))


def load(
    source: str, *, file: str = "mine.py", name: str | None = None, solver: bool = False
) -> Any:
    """The learner that the code defines, with its default parameters, or else its solver.

    It raises `CodeError` if the code stops, and `InputError` if it defines no such thing.
    """
    try:
        with redirect_stdout(io.StringIO()):
            names = run_source(source, file)
    except SyntaxError as error:
        what = f"{type(error).__name__}: {error.msg}"
        raise CodeError(what, error.filename or file, error.lineno) from error
    except (Exception, SystemExit) as error:
        raise _located(error, file) from error
    own = {n: v for n, v in names.items() if getattr(v, "__module__", None) == names["__name__"]}
    found = _solvers(own, name) if solver else _learners(own, name)
    if not found:
        kind = "function (w, x, z)" if solver else "subclass of olviz.CustomLearner"
        raise InputError(f"The code defines no {kind}{f' named {name}' if name else ''}.")
    if len(found) > 1:
        several = text.listed(value.__name__ for value in found)
        raise InputError(
            f"The code defines {several}. Keep one, or choose with olviz check --name."
        )
    try:
        return found[0] if solver else found[0]()
    except Exception as error:  # such as a misspelt update, or a parameter without a default
        header = re.search(rf"(?m)^class {found[0].__name__}\b", source)
        line = source.count("\n", 0, header.start()) + 1 if header else None
        raise _located(error, file, line) from error


def _learners(own: dict[str, Any], name: str | None) -> list[Any]:
    """The one named, or those that are not a base class of another."""
    kinds = {n: v for n, v in own.items() if inspect.isclass(v) and issubclass(v, CustomLearner)}
    bases = {base for kind in kinds.values() for base in kind.__mro__[1:]}
    chosen = (kind for n, kind in kinds.items() if (n == name if name else kind not in bases))
    return list(dict.fromkeys(chosen))


def _solvers(own: dict[str, Any], name: str | None) -> list[Any]:
    """The one named, or those of three arguments that no other of them calls."""
    functions = {n: v for n, v in own.items() if inspect.isfunction(v) and takes_three_arguments(v)}
    called = {used for n, v in functions.items() for used in v.__code__.co_names if used != n}
    chosen = (one for n, one in functions.items() if (n == name if name else n not in called))
    return list(dict.fromkeys(chosen))


def _located(error: BaseException, file: str, line: int | None = None) -> CodeError:
    """At the last of the file's lines that the error passed through, or else at `line`."""
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
    return CodeError(described(error), file, lines[-1] if lines else line)
