"""One cache for all visitors. `olviz.memory` stores its results, and decides which must go.

A key holds the digest of a stream's whole content, so only someone who already has the same data
can get a result that was computed from it.
"""

import functools
import threading
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import is_dataclass
from typing import Any, ParamSpec, TypeVar, cast
from weakref import WeakValueDictionary

import numpy as np

from olviz import memory
from olviz.engine import footprint
from olviz.progress import Progress, silent, stop_if_abandoned
from olviz.streams.stream import Stream

P = ParamSpec("P")
R = TypeVar("R")

_READING = 8
"""Reading a file takes about so many times its size."""


class Cache:
    """Results by key. When a class asks for one at once, one visitor computes it for all."""

    def __init__(self) -> None:
        self._computing: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()
        """A lock for each key that somebody is asking for."""
        self._lock = threading.Lock()

    def get(self, key: Hashable, compute: Callable[[], R], progress: Progress = silent) -> R:
        """The result under this key. `compute` makes it if there is none."""
        with self._lock:
            lock = self._computing.setdefault(key, threading.Lock())
        # The lock's owner may be waiting for this work's turn to end, so such a work computes too.
        while not (locked := lock.acquire(timeout=0.1)) and not memory.has_turn():
            stop_if_abandoned()
            progress(0.0, "Waiting for the same work, which is already under way")
        try:
            with suppress(KeyError):
                return cast(R, memory.recall(key))
            value = compute()
            memory.remember(key, value, list(_arrays_in(value, set())))
            return value
        finally:
            if locked:
                lock.release()


CACHE = Cache()


def cached(function: Callable[P, R]) -> Callable[P, R]:
    """Remember a function of streams, uploads and hashable values. Results must not be changed.

    A keyword argument called `progress` is passed on, but is no part of the key. What the call
    takes of the memory budget is guessed from its arguments.
    """

    @functools.wraps(function)
    def remembered(*args: P.args, **kwargs: P.kwargs) -> R:
        named = {name: _token(value) for name, value in kwargs.items() if name != "progress"}
        key = (function, tuple(map(_token, args)), frozenset(named.items()))

        def compute() -> R:
            with memory.step(sum(map(_guess, args)), "This view", guess=True):
                return function(*args, **kwargs)

        return CACHE.get(key, compute, cast(Progress, kwargs.get("progress", silent)))

    return remembered


def _token(argument: object) -> object:
    """A key must not keep a stream or an upload alive, so its digest stands for it."""
    return getattr(argument, "digest", argument)


def _guess(argument: object) -> int:
    """What work on an argument may take: to read a file, or to copy data and run over it."""
    if isinstance(argument, Sequence) and argument and isinstance(argument[0], Stream):
        argument = argument[0]  # a sweep, which takes one stream at a time
    if isinstance(argument, Stream):
        return argument.X.nbytes + footprint.run_bytes(argument)
    if isinstance(upload := getattr(argument, "data", None), bytes):
        return _READING * len(upload)
    return sum(array.nbytes for array in _arrays_in(argument, set()))


def _arrays_in(value: object, seen: set[int]) -> Iterator[Any]:
    """Each array that a value keeps alive, NumPy's or Arrow's: a trace's stream too."""
    if id(value) in seen or callable(value) or isinstance(value, str | float | np.generic):
        return
    seen.add(id(value))
    if hasattr(value, "nbytes") and not is_dataclass(value):
        yield value
        return
    parts = value if isinstance(value, list | tuple | Mapping) else getattr(value, "__dict__", ())
    for part in list(parts.values() if isinstance(parts, Mapping) else parts):
        yield from _arrays_in(part, seen)
