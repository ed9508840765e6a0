"""Run a student's code: keep what it prints, end its endless loops, and find its errors' lines."""

import dis
import inspect
import io
import linecache
import random
import re
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import FrozenInstanceError
from pathlib import Path
from types import FrameType, FunctionType, SimpleNamespace
from typing import Any

import numpy as np

from olviz.engine.custom import CustomLearner
from olviz.engine.learner import Learner
from olviz.errors import InputError

MOST_LINES = 300_000
"""A call that executes more lines than this is taken to be an endless loop."""
_ONE_AT_A_TIME = threading.RLock()
"""Standard output and the random seeds belong to the whole process."""


class CodeError(Exception):
    """An error in the student's code, with its place if that is known."""

    def __init__(self, what: str, file: str = "", line: int | None = None) -> None:
        super().__init__(what)
        self.what, self.file, self.line = what, file, line

    @property
    def endless(self) -> bool:
        return self.what == _EndlessLoop.WORDS

    @property
    def sentence(self) -> str:
        place = f" at {Path(self.file).name}, line {self.line}" if self.line else ""
        return f"stopped{place}: {self.what.rstrip('.')}."

    @property
    def quotation(self) -> tuple[str, ...]:
        """A paragraph with the line's text, if its source is at hand."""
        text = linecache.getline(self.file, self.line or 0).strip()
        return (f"    {self.line}  {text}",) if text else ()


class _EndlessLoop(BaseException):
    """It is no `Exception`, so that the student's `except Exception` lets it through."""

    WORDS = f"a loop had not ended after {MOST_LINES:,} lines"


def functions_of(mine: Any) -> list[FunctionType]:
    """The functions that the student wrote: a learner's methods, or a solver itself."""
    if isinstance(mine, Learner):
        own = [kind for kind in type(mine).__mro__ if CustomLearner in kind.__mro__[1:]]
        found = [value for kind in own for value in vars(kind).values()]
    else:
        found = [mine, getattr(mine, "func", None), type(mine).__call__]
    found = [value.fget if isinstance(value, property) else value for value in found]
    return [inspect.unwrap(function) for function in found if inspect.isfunction(function)]


@contextmanager
def watched(mine: Any, seed: int = 0) -> Iterator["Watcher"]:
    """A block that calls the student's code, whose errors come out of it as `CodeError`.

    Python's and NumPy's global random numbers are seeded in it, and put back afterwards.
    """
    watcher = Watcher(mine)
    with _ONE_AT_A_TIME, redirect_stdout(watcher.printed), np.errstate(all="ignore"):
        before = sys.gettrace(), random.getstate(), np.random.get_state()  # noqa: NPY002
        random.seed(seed)
        np.random.seed(seed)  # noqa: NPY002
        sys.settrace(watcher.on_call if watcher.modules else before[0])
        try:
            yield watcher
        except (Exception, SystemExit, _EndlessLoop) as error:
            sys.settrace(before[0])
            if found := watcher.locate(error):
                raise found from error
            raise
        finally:
            sys.settrace(before[0])
            random.setstate(before[1])
            np.random.set_state(before[2])  # noqa: NPY002


class Watcher:
    """Follows the lines of the student's modules, as a debugger does."""

    def __init__(self, mine: Any) -> None:
        self.functions = functions_of(mine)
        self.modules = {id(function.__globals__) for function in self.functions}
        self.printed = io.StringIO()
        self.last: FrameType | None = None
        """The last call that olviz made."""
        self.lines = 0
        """How many lines that call has executed."""

    def owns(self, frame: FrameType) -> bool:
        """A dataclass's generated methods share the student's module, but are not their code."""
        generated = "__create_fn__" in frame.f_code.co_qualname
        return id(frame.f_globals) in self.modules and not generated

    def on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        # Most calls are olviz's own, and the first test turns those away in half the time.
        if id(frame.f_globals) not in self.modules or not self.owns(frame):
            return None
        if not (frame.f_back and self.owns(frame.f_back)):
            self.lines, self.last = 0, frame
        return self.on_line

    def on_line(self, frame: FrameType, event: str, argument: object) -> Any:
        self.lines += 1
        if self.lines > MOST_LINES:
            raise _EndlessLoop(_EndlessLoop.WORDS)
        return self.on_line

    def locate(self, error: BaseException) -> CodeError | None:
        """None for an error that is not the student's, such as a request to stop."""
        refused = isinstance(error, InputError)
        cause = error.__cause__ if refused and error.__cause__ else error
        what = str(cause) if isinstance(cause, _EndlessLoop) else described(cause)
        own = [place for place in traceback.walk_tb(cause.__traceback__) if self.owns(place[0])]
        if own:
            return CodeError(what, own[-1][0].f_code.co_filename, own[-1][1])
        if not refused:
            return None
        for function in self.functions:
            if str(cause).startswith(f"{function.__qualname__}()"):  # it has the wrong arguments
                code = function.__code__
                return CodeError(what, code.co_filename, code.co_firstlineno)
        if self.last is None:
            return CodeError(str(cause))
        # The code ran to its end, and olviz refused what it returned or stored.
        code, line = self.last.f_code, self.last.f_lineno
        if stored := re.match(r"state\.(\w+)", str(cause)):
            for step in dis.get_instructions(code):
                if step.opname == "STORE_ATTR" and step.argval == stored[1] and step.positions:
                    line = step.positions.lineno or line
        return CodeError(re.sub("^(Value|Input)Error: ", "", what), code.co_filename, line)


def described(error: BaseException) -> str:
    """The error's type and message, or for two common ones the remedy."""
    words = f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, AttributeError) and isinstance(error.obj, SimpleNamespace):
        return f"the state has no {error.name}. Give it a first value in start"
    if isinstance(error, FrozenInstanceError):
        return f"{words}. Keep what changes in state, and not in self"
    return words
