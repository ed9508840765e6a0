"""Find the learners and solvers that a student's code has defined. Nothing here runs text."""

import inspect
import re
import traceback
from collections.abc import Callable, Mapping
from typing import Any

from olviz.checking.result import Result
from olviz.checking.solver import takes_three_arguments
from olviz.checking.student_code import CodeError, described
from olviz.engine.custom import CustomLearner


def learners_in(names: Mapping[str, Any], name: str | None = None) -> list[type[CustomLearner]]:
    """Among a module's names: the learner named, or those that are not a base class of another."""
    own = _own(names).items()
    kinds = {n: v for n, v in own if inspect.isclass(v) and issubclass(v, CustomLearner)}
    bases = {base for kind in kinds.values() for base in kind.__mro__[1:]}
    chosen = (kind for n, kind in kinds.items() if (n == name if name else kind not in bases))
    return list(dict.fromkeys(chosen))


def solvers_in(names: Mapping[str, Any], name: str | None = None) -> list[Callable[..., Any]]:
    """The function named, or those of three arguments that no other of them calls."""
    own = _own(names).items()
    functions = {n: v for n, v in own if inspect.isfunction(v) and takes_three_arguments(v)}
    called = {used for n, v in functions.items() for used in v.__code__.co_names if used != n}
    chosen = (one for n, one in functions.items() if (n == name if name else n not in called))
    return list(dict.fromkeys(chosen))


def with_defaults(kind: type[CustomLearner], source: str, file: str) -> CustomLearner:
    """A learner of this class, or a `CodeError` at the class's line in the source."""
    try:
        return kind()
    except Exception as error:  # such as a misspelt update, or a parameter without a default
        header = re.search(rf"(?m)^class {kind.__name__}\b", source)
        line = source.count("\n", 0, header.start()) + 1 if header else None
        raise located(error, file, line) from error


def located(error: BaseException, file: str, line: int | None = None) -> CodeError:
    """The error at the last of the file's lines that it passed through, or else at `line`."""
    if isinstance(error, SyntaxError):
        what = f"{type(error).__name__}: {error.msg}"
        return CodeError(what, error.filename or file, error.lineno)
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
    return CodeError(described(error), file, lines[-1] if lines else line)


def not_loaded(error: CodeError) -> Result:
    """The result for code that stopped before anything could be checked."""
    return Result(False, f"Loading {error.sentence}", error.quotation, code_line=error.line)


def _own(names: Mapping[str, Any]) -> dict[str, Any]:
    """Without what the module has imported."""
    return {n: v for n, v in names.items() if getattr(v, "__module__", None) == names["__name__"]}
