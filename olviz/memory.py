"""One memory budget for the whole server: arrays, cached results and visitors' files.

A `work` is one answer to one visitor. Before it allocates much, it claims the bytes in a `step`.
The arrays that outlive a step are given to `hold`, and count for as long as they live.

Large works take turns, in the order of asking, so each has the whole budget. Small ones never wait.
To make room the cache goes first, and visitors' files last.

>>> with work(), step(10**15, "A stream of that size"):  # doctest: +ELLIPSIS
...     print("never reached")
Traceback (most recent call last):
olviz.memory.NoRoom: A stream of that size needs about 1,000,000,000 MB of memory, ...
"""

import gc
import threading
import time
import weakref
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from olviz.errors import InputError
from olviz.limits import CACHE_MB, MEMORY_MB
from olviz.progress import Progress, silent, stop_if_abandoned

SMALL = 0.02
"""A work is small until one of its steps or results takes more than this share of the budget."""
MOST_RESULTS = 1_000
_REMEDY = (
    "Use fewer rounds, features, classes or learners, or start olviz with more memory "
    f"({MEMORY_MB.variable})."
)
_BUSY = "needs memory that other visitors are using just now. Try again in a moment."


class NoRoom(InputError):
    """The server has too little memory for what was asked."""


@dataclass(eq=False)
class _Work:
    progress: Progress
    thread: int = field(default_factory=threading.get_ident)
    largest: int = 0
    """The bytes of its largest step or cached result so far."""
    used: set[Hashable] = field(default_factory=set)
    """The keys of the cached results that it has used."""


@dataclass(eq=False)
class KeptFile:
    """A visitor's file, as the budget knows it."""

    nbytes: int
    drop: Callable[[], object]

    def touch(self) -> None:
        """Mark the file as used now."""
        with _lock:
            if self in _files:
                _files.remove(self)
                _files.append(self)

    def release(self) -> None:
        """Give its room back. `drop` is not called."""
        with _lock:
            if self in _files:
                _files.remove(self)


_works: list[_Work] = []
_large: list[_Work] = []
"""The large works. The first is running, and the others wait for it."""
_claims: list[int] = []
"""The bytes of the steps under way."""
_arrays: dict[int, int] = {}
"""The bytes of each array that is held and still alive, by its id."""
# These two start with the one that was used longest ago.
_files: list[KeptFile] = []
_results: dict[Hashable, tuple[Any, int]] = {}
_lock = threading.RLock()
_current: ContextVar[_Work | None] = ContextVar("the work under way", default=None)


@contextmanager
def work(progress: Progress = silent) -> Iterator[None]:
    """Wrap one answer, so that its steps count. A MemoryError comes out as `NoRoom`."""
    outer = _current.get()
    mine = outer or _Work(progress)
    token = _current.set(mine)
    with _lock:
        _works.append(mine)
    try:
        yield
    except MemoryError:
        with _lock:
            _results.clear()
        raise NoRoom(f"The server ran out of memory for this. {_REMEDY}") from None
    finally:
        _current.reset(token)
        with _lock:
            _works.remove(mine)
            if not outer and mine in _large:
                _large.remove(mine)


@contextmanager
def step(nbytes: int, what: str, *, guess: bool = False) -> Iterator[None]:
    """Wait until the block may take so many bytes, or raise `NoRoom`. Free outside a `work`.

    If the size is only a `guess`, the step may have to wait, but is not refused for it.
    """
    stop_if_abandoned()
    mine = _current.get()
    if mine is None:
        yield
        return
    needed = 0 if guess else nbytes
    if needed > _budget():
        raise _too_large(needed, what, _REMEDY)
    mine.largest = max(mine.largest, nbytes)
    if nbytes > SMALL * _budget() or _free() < nbytes:
        _wait_for_turn(mine)
        _make_room(nbytes, needed, what)
    _claims.append(needed)
    try:
        yield
    finally:
        _claims.remove(needed)


def has_turn() -> bool:
    """Whether this is the large work that is running. It must wait for no other work."""
    return _large[:1] == [_current.get()]


def hold(arrays: Iterable[Any]) -> None:
    """Count these arrays for as long as they live. Views of one array count once."""
    if _current.get():
        _count(arrays)


def threads_that_fit(most: int) -> int:
    """How many steps as large as its largest, from 1 to `most`, the work has room for at once."""
    mine = _current.get()
    if mine is None or not mine.largest:
        return most
    return max(min(_free() // mine.largest, most), 1)


def keep(nbytes: int, what: str, drop: Callable[[], object]) -> KeptFile:
    """Count a visitor's file, or raise `NoRoom`. Any thread may call `drop` if it has to go."""
    if nbytes > _budget():
        raise _too_large(nbytes, what, "Use a smaller file.")
    with _lock:
        needed = nbytes + max(_claims, default=0)  # the largest step covers those inside it
        _drop_results(while_=lambda: _free() < needed)
        if _held() + needed > _budget():
            raise NoRoom(f"{what} {_BUSY}")
        _drop_files(needed)
        _files.append(KeptFile(nbytes, drop))
        return _files[-1]


def recall(key: Hashable) -> Any:
    """The cached result, which is marked as used now. Raises KeyError if there is none."""
    mine, nbytes = _current.get(), _results[key][1]
    if mine and nbytes > SMALL * _budget():
        _wait_for_turn(mine)  # before it takes the result, which could then not be dropped
    with _lock:
        _results[key] = _results.pop(key)
        if mine:
            mine.used.add(key)
            mine.largest = max(mine.largest, nbytes)
        return _results[key][0]


def remember(key: Hashable, value: object, arrays: Iterable[Any]) -> None:
    """Cache a result, which keeps these arrays alive. The least recently used may have to go."""
    with _lock:
        _results[key] = value, _count(arrays)
        if mine := _current.get():
            mine.used.add(key)
        most = CACHE_MB.value * 10**6
        _drop_results(while_=lambda: len(_results) > MOST_RESULTS or _held() > most)


def _wait_for_turn(mine: _Work) -> None:
    with _lock:
        if mine not in _large:
            _large.append(mine)
    while not has_turn():
        time.sleep(0.05)
        stop_if_abandoned()
        if threading.get_ident() == mine.thread:
            mine.progress(0.0, "Waiting for memory that other visitors are using")


def _make_room(wanted: int, needed: int, what: str) -> None:
    """Drop cached results for the bytes that are `wanted`, and files too for those `needed`."""
    with _lock:
        # Half of the budget is left for temporary arrays, if the cache can give it.
        _drop_results(while_=lambda: _free() - wanted < _budget() / 2)
        if _free() < needed:
            _results.clear()
            gc.collect()  # an error's traceback can keep arrays alive in a cycle
        if _held() + needed > _budget():
            if len(_large) > 1:
                raise NoRoom(f"{what} {_BUSY}")
            raise _too_large(_held() + needed, what, _REMEDY)
        _drop_files(needed)


def _drop_results(while_: Callable[[], bool]) -> None:
    """Drop cached results, the least recently used first, but none that a work is using."""
    for key in list(_results):
        if not while_():
            return
        if not any(key in each.used for each in _works):
            del _results[key]


def _drop_files(needed: int) -> None:
    while _files and _free() < needed:
        _files.pop(0).drop()


def _count(arrays: Iterable[Any]) -> int:
    """Enter arrays in `_arrays` until they die, and return their bytes."""
    sizes = {}
    for array in arrays:
        while isinstance(array, np.ndarray) and isinstance(array.base, np.ndarray):
            array = array.base
        if id(array) not in _arrays:
            weakref.finalize(array, _arrays.pop, id(array), None)
        sizes[id(array)] = _arrays[id(array)] = int(array.nbytes)
    return sum(sizes.values())


def _budget() -> int:
    return MEMORY_MB.value * 10**6


def _held() -> int:
    return sum(_arrays.values())


def _free() -> int:
    with _lock:
        return _budget() - _held() - sum(file.nbytes for file in _files)


def _too_large(nbytes: int, what: str, remedy: str) -> NoRoom:
    return NoRoom(
        f"{what} needs about {nbytes / 10**6:,.0f} MB of memory, and this server has "
        f"{MEMORY_MB.value:,} MB to give. {remedy}"
    )
