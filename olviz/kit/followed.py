"""The files that `--learner` names, run again whenever they are saved."""

import hashlib
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from types import FrameType
from typing import Any, NoReturn

from olviz import registry
from olviz.checking.definitions import located, not_loaded
from olviz.checking.result import Result
from olviz.engine.learner import Learner
from olviz.errors import InputError
from olviz.kit.link import split_link
from olviz.kit.own_code import Code, OwnCode, code_from
from olviz.progress import stoppable

MOST_SECONDS = 20
"""Every visitor waits while a file loads, so an endless loop in it must be ended."""
_followed: dict[Path, Code] = {}
_lock = threading.RLock()


@dataclass(frozen=True)
class FollowedFiles(OwnCode):
    """The app's code. Only whoever started the server can name or change these files."""

    private: bool = False
    """Whether the visitor may be someone else. The files may be a lecturer's solutions, so /write
    then shows nothing of them."""

    def remarks(self, link: str) -> list[str]:
        if self.private and _files() and split_link(link)[0] == "write":
            return ["This server is open to others, so it does not show its --learner files."]
        return []

    def codes(self, assignment: str) -> Sequence[Code]:
        if self.private:
            return ()
        with _lock:
            return [_followed.get(file) or _code_of(file) for file in _files()]

    def refresh(self) -> str:
        with _lock:
            for file in _files():
                if registry.stamp(file) != registry.STAMPS[file]:
                    follow(file)
            stamps = "".join(registry.STAMPS[file] for file in _files())
        return stamps and hashlib.sha256(stamps.encode()).hexdigest()


def follow(path: str | PathLike[str]) -> None:
    """Load a file as `load_learners` does, but keep a mistake in it for /write to show."""
    file = Path(path).expanduser().resolve()
    try:
        with _time_limit(file), stoppable(lambda: None):  # a visitor who leaves must not end it
            registry.load_learners(path)
        _followed[file] = _code_of(file)
    except InputError as error:
        if file not in registry.STAMPS:  # there has never been such a file
            raise
        if not file.is_file():
            registry.STAMPS[file] = registry.stamp(file)
            code = Code(registry.STAMPS[file], str(file), "", failure=Result(False, str(error)))
        elif cause := error.__cause__:
            code = replace(_code_of(file), rules=(), failure=not_loaded(located(cause, str(file))))
        else:  # it ran, but has no learner that a link could name
            code = replace(_code_of(file), not_offered=str(error))
        _followed[file] = code
        for kind in registry.learners_from(file):
            registry.LEARNERS[kind.key] = _failing(kind, str(error))


def _files() -> list[Path]:
    return sorted({*_followed, *registry.learner_files()})


def _code_of(file: Path) -> Code:
    text = file.read_text(encoding="utf-8-sig", errors="replace")
    names = vars(sys.modules[registry.module_of(file)])
    return code_from(names, registry.STAMPS[file], str(file), text)


def _failing(kind: type[Learner], reason: str) -> type[Learner]:
    """A learner that only says why it cannot run. Links keep naming it, with its parameters."""

    def initial_state(self: Learner, d: int, K: int) -> NoReturn:
        raise InputError(reason)

    names = {"key": kind.key, "title": kind.title, "__module__": kind.__module__}
    return type(kind.__name__, (kind,), names | {"initial_state": initial_state})


@contextmanager
def _time_limit(file: Path) -> Iterator[None]:
    deadline, before = time.monotonic() + MOST_SECONDS, sys.gettrace()

    def on_line(frame: FrameType, event: str, argument: object) -> Any:
        if frame.f_code.co_filename != str(file):
            return None
        if time.monotonic() > deadline:
            raise TimeoutError(f"it had not ended after {MOST_SECONDS} seconds")
        return on_line

    sys.settrace(on_line)
    try:
        yield
    finally:
        sys.settrace(before)
