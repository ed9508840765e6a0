"""One memory budget for the whole server: arrays, cached results and visitors' files.

A `work` is one answer to one visitor. Before it allocates much, it claims the bytes in a `step`.
The arrays that outlive a step are given to `hold`, and count for as long as they live.

Large works run side by side within half of the budget, which leaves the other half for temporary
arrays. One that needs more waits until no other large work is running. To make room the cache goes
first, and visitors' files last.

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
"""A step of at most this share of the budget does not wait behind large ones."""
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
    claims: list[int] = field(default_factory=list)
    """The bytes of its steps that are under way. The largest covers those inside it."""
    wanted: dict[int, int] = field(default_factory=dict)
    """The bytes that each of its waiting threads needs."""
    idle: int = 0
    """How many of its threads are waiting for a result that another work is computing."""
    largest: int = 0
    """The bytes of its largest step or cached result so far."""
    used: set[Hashable] = field(default_factory=set)
    """The keys of the cached results that it has used."""

    @property
    def large(self) -> bool:
        return self.largest > SMALL * _budget()


@dataclass(eq=False)
class Kept:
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


_arrays: dict[int, int] = {}
"""The bytes of each array that is held and still alive, by its id."""
# These three start with the oldest, or with the one that was used longest ago.
_works: list[_Work] = []
_files: list[Kept] = []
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
        if not outer:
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
            if not outer:
                _works.remove(mine)


@contextmanager
def step(nbytes: int, what: str, *, guess: bool = False) -> Iterator[None]:
    """Wait until the block may take so many bytes, or raise `NoRoom`. Free outside a `work`.

    If the size is only a `guess`, the step may have to run alone, but is not refused for it.
    """
    stop_if_abandoned()
    mine = _current.get()
    if mine is None:
        yield
        return
    if nbytes > _budget() and not guess:
        raise _too_large(nbytes, what, _REMEDY)
    claim, needed = (min(nbytes, _budget() // 2), 0) if guess else (nbytes, nbytes)
    _wait_for_room(mine, claim, needed, what)
    try:
        yield
    finally:
        with _lock:
            mine.claims.remove(claim)


def hold(arrays: Iterable[Any]) -> None:
    """Count these arrays for as long as they live. Views of one array count once."""
    if _current.get():
        _count(arrays)


@contextmanager
def idle() -> Iterator[None]:
    """Wrap a wait for another work, so that the other does not wait for this one to end."""
    mine = _current.get() or _Work(silent)
    with _lock:
        mine.idle += 1
    try:
        yield
    finally:
        with _lock:
            mine.idle -= 1


def threads_that_fit(most: int) -> int:
    """How many steps as large as its largest, from 1 to `most`, the work has room for at once."""
    mine = _current.get()
    if mine is None:
        return most
    with _lock:
        free = _budget() - _taken(mine) - _kept()
    return max(min(free // max(mine.largest, 1), most), 1)


def keep(nbytes: int, what: str, drop: Callable[[], object]) -> Kept:
    """Count a visitor's file, or raise `NoRoom`. Any thread may call `drop` if it has to go."""
    if nbytes > _budget():
        raise _too_large(nbytes, what, "Use a smaller file.")
    with _lock:
        _drop_results(while_=lambda: _taken() + _kept() + nbytes > _budget())
        if _taken() + nbytes > _budget():
            raise NoRoom(f"{what} {_BUSY}")
        _drop_files(_budget() - _taken() - nbytes)
        _files.append(Kept(nbytes, drop))
        return _files[-1]


def recall(key: Hashable) -> Any:
    """The cached result, which is marked as used now. Raises KeyError if there is none."""
    with _lock:
        value, nbytes = _results[key] = _results.pop(key)
        if mine := _current.get():
            mine.used.add(key)
            mine.largest = max(mine.largest, nbytes)
        return value


def remember(key: Hashable, value: object, arrays: Iterable[Any]) -> None:
    """Cache a result, which keeps these arrays alive. The least recently used may have to go."""
    with _lock:
        _results[key] = value, _count(arrays)
        recall(key)
        most = CACHE_MB.value * 10**6
        _drop_results(while_=lambda: len(_results) > MOST_RESULTS or _held() > most)


def _wait_for_room(mine: _Work, claim: int, needed: int, what: str) -> None:
    """Return once the step's claim has been entered."""
    thread = threading.get_ident()
    try:
        while True:
            with _lock:
                mine.wanted[thread] = needed
                if _may_start(mine, claim, what):
                    _drop_files(room=_budget() - _held() - needed)
                    del mine.wanted[thread]
                    mine.claims.append(claim)
                    mine.largest = max(mine.largest, claim)
                    return
            time.sleep(0.05)
            stop_if_abandoned()
            if thread == mine.thread:
                mine.progress(0.0, "Waiting for memory that other visitors are using")
    finally:
        with _lock:
            mine.wanted.pop(thread, None)


def _may_start(mine: _Work, claim: int, what: str) -> bool:
    """Whether a waiting step may start now. Raises `NoRoom` if waiting cannot help."""
    budget = _budget()
    if claim <= SMALL * budget and _held() + _kept() + claim <= budget:
        return True

    def over_half() -> bool:
        return _taken(mine) + _kept() + claim > budget / 2

    _drop_results(while_=over_half)
    waiting = [each for each in _works if each.wanted]
    if any(each.large and not (each.wanted or each.idle) for each in _works):
        overtakes = not mine.large and mine is not waiting[0]
        return not (over_half() or overtakes)

    # No large work is running, so one that waits must go on or give up. Large ones go first.
    def need(each: _Work) -> int:
        return _held() + max(each.wanted.values())

    waiting.sort(key=lambda each: not each.large)
    if min(map(need, waiting)) + _kept() > budget:
        _results.clear()
        gc.collect()  # an error's traceback can keep arrays alive in a cycle
    if fitting := [each for each in waiting if need(each) <= budget]:
        return mine is fitting[0]
    if any(each.large for each in _works if each is not mine):
        if mine is waiting[0]:
            raise NoRoom(f"{what} {_BUSY}")
        return False
    raise _too_large(need(mine), what, _REMEDY)


def _drop_results(while_: Callable[[], bool]) -> None:
    """Drop cached results, the least recently used first, but none that a work is using."""
    for key in list(_results):
        if not while_():
            return
        if not any(key in each.used for each in _works):
            del _results[key]


def _drop_files(room: int) -> None:
    while _files and _kept() > room:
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


def _kept() -> int:
    return sum(file.nbytes for file in _files)


def _taken(besides: _Work | None = None) -> int:
    """The bytes of all arrays, and of the steps under way `besides` this work's."""
    return _held() + sum(max(each.claims, default=0) for each in _works if each is not besides)


def _too_large(nbytes: int, what: str, remedy: str) -> NoRoom:
    return NoRoom(
        f"{what} needs about {nbytes / 10**6:,.0f} MB of memory, and this server has "
        f"{MEMORY_MB.value:,} MB to give. {remedy}"
    )
