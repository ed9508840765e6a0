"""How long work says how far it has come, and learns that nobody waits for it any more."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias

Progress: TypeAlias = Callable[[float, str], None]
"""Takes the share that is done, and words for what is going on. It raises to stop the work."""


def silent(share: float, words: str) -> None:
    """A `Progress` that shows nothing."""


_check: ContextVar[Callable[[], None]] = ContextVar("raises to stop the work", default=lambda: None)


@contextmanager
def stoppable(check: Callable[[], None]) -> Iterator[None]:
    """Have each `stop_if_abandoned` in the block call `check`, which may raise, on any thread."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


def stop_if_abandoned() -> None:
    """Stop the work if nobody waits for it. Every long loop calls this several times a second.

    >>> def stop():
    ...     raise TimeoutError("nobody is waiting")
    >>> with stoppable(stop):
    ...     stop_if_abandoned()
    Traceback (most recent call last):
    TimeoutError: nobody is waiting
    """
    _check.get()()
