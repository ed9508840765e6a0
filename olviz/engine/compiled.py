"""Which functions Numba compiles, and when. Without it, the same code runs as plain Python.

`@helper`, `@summing` and `@allocating` only mark a function. Numba is imported, and the marked
functions are compiled, when an `@entry` is first called. Call a marked function by its own name,
not as an attribute of its module.

Compiled code follows IEEE arithmetic, so that infinity and NaN keep their meaning. Only a function
marked `@summing` may reorder its additions, which lets it vectorise.
"""

import hashlib
import inspect
import logging
import os
import sys
import tempfile
import threading
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from types import ModuleType
from typing import Any, TypeAlias, TypeVar, cast

Function: TypeAlias = Callable[..., Any]
F = TypeVar("F", bound=Function)

_MARKED: dict[Function, dict[str, Any]] = {}
"""The functions that compiled code may call, with Numba's options for each."""
_LOCK = threading.Lock()
"""Numba's settings are global, and two visitors may compile at once."""


def helper(function: F) -> F:
    """Mark a function to be compiled into its callers."""
    _MARKED.setdefault(function, {"forceinline": True, "fastmath": False})
    return function


def summing(function: F) -> F:
    """Like `helper`, for a sum whose order does not matter."""
    _MARKED[function] = {"forceinline": True, "fastmath": {"reassoc", "nsz"}}
    return function


def allocating(function: F) -> F:
    """Like `helper`, for a function that makes arrays of its own."""
    _MARKED[function] = {"_nrt": True}
    return function


def entry(function: F) -> F:
    """Compile a function when Python first calls it, and keep the result on disk under its name."""

    @cache
    def compiled() -> Function:
        backend = _backend()
        if backend is None:
            return function
        helpers = _helpers_of(function)
        options = {each: _MARKED[each] for each in helpers}
        return cast(Function, backend.jit(function, options, cache_folder({function, *helpers})))

    @wraps(function)
    def call(*arguments: Any) -> Any:
        with _LOCK:
            ready = compiled()
        return ready(*arguments)

    return cast(F, call)


def accelerated() -> bool:
    """Whether Numba is installed and switched on. Asking imports it."""
    return _backend() is not None


def is_compiling() -> bool:
    """Whether Numba is compiling just now, in any thread."""
    return bool(getattr(sys.modules.get("olviz.engine.numba_backend"), "compiling", False))


def cache_folder(functions: set[Function]) -> Path | None:
    """Where the compiled code of these functions is kept, or None if that cannot be written to.

    Numba notices a change to an entry's own file, but not to the files that it calls into. So the
    folder is named after a digest of the functions' files and the engine's, and of no others.
    """
    files = {Path(inspect.getfile(function)) for function in functions}
    files |= set(Path(__file__).parent.glob("*.py"))
    sources = b"".join(file.read_bytes() for file in sorted(files) if file.is_file())
    root = os.environ.get("NUMBA_CACHE_DIR") or os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    try:
        folder = Path(root).expanduser() / "olviz" / hashlib.sha256(sources).hexdigest()[:16]
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except (OSError, RuntimeError):
        return None
    return folder


def _helpers_of(function: Function) -> set[Function]:
    """The marked functions that it calls, directly or through others."""
    outside = inspect.getclosurevars(function)
    named = (*outside.nonlocals.values(), *outside.globals.values())
    called = {each for each in named if inspect.isfunction(each) and each in _MARKED}
    return called.union(*map(_helpers_of, called))


@cache
def _backend() -> ModuleType | None:
    try:
        from olviz.engine import numba_backend
    except ImportError:
        if sys.platform != "emscripten":
            logging.getLogger("olviz").warning(
                "olviz: Numba is not installed, so the learners run as plain Python. The results "
                "are the same, but a long stream takes about a hundred times as long."
            )
        return None
    return numba_backend if numba_backend.ENABLED else None
