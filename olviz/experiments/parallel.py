"""Many runs at once. The compiled rules release the GIL, so threads use several cores.

Each call has a few threads of its own, and no queue is shared. The operating system then divides
the cores evenly between visitors, and a light job never waits behind a heavy one.
"""

import os
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from contextvars import copy_context
from typing import TypeVar

from olviz import memory
from olviz.progress import Progress, silent, stop_if_abandoned, stoppable

A = TypeVar("A")
R = TypeVar("R")

WORKERS = min(os.cpu_count() or 1, 4)
"""The threads of one call, unless it asks for another number."""
_REPORT_SECONDS = 0.05
"""The most seconds between two reports of progress."""


class _Abandoned(BaseException):
    """Ends the items that are under way, once their caller has left."""


def parallel_map(
    function: Callable[[A], R],
    items: Iterable[A],
    *,
    progress: Progress = silent,
    words: str = "Running",
    workers: int = WORKERS,
) -> list[R]:
    """`function` of each item, in order.

    `progress` is called on the calling thread. If it raises, the items under way stop at their next
    `stop_if_abandoned`. If `function` does, they run to their end. Either way no more items start.

    Where no thread can be started, as in a browser, the caller does the items itself.

    >>> parallel_map(abs, [-1, 2, -3])
    [1, 2, 3]
    """
    numbered = list(enumerate(items))
    queue, caller, left = iter(numbered), copy_context(), threading.Event()
    results: dict[int, R] = {}
    errors: dict[int, BaseException] = {}

    def report() -> None:
        stop_if_abandoned()
        done, count = len(results), len(numbered)
        progress(done / count, f"{words}: {done:,} of {count:,}")

    def check() -> None:
        if left.is_set():
            raise _Abandoned
        caller.copy().run(stop_if_abandoned)

    def serve() -> None:
        with stoppable(check):
            while not errors and (taken := next(queue, None)):
                n, item = taken
                try:
                    stop_if_abandoned()
                    results[n] = function(item)
                except BaseException as error:
                    errors[n] = error

    threads: list[threading.Thread] = []
    try:
        with suppress(RuntimeError):  # "can't start new thread"
            for _ in range(min(memory.threads_that_fit(workers), len(numbered))):
                thread = threading.Thread(target=caller.copy().run, args=(serve,), name="olviz")
                thread.start()
                threads.append(thread)
        for thread in threads:
            report()
            while thread.is_alive():
                # Waking for each item would take the GIL from the workers.
                thread.join(_REPORT_SECONDS)
                report()
    finally:
        left.set()
        for thread in threads:
            thread.join()
    if errors:
        raise errors[min(errors)]
    for n, item in queue:
        report()
        results[n] = function(item)
    return [results[n] for n, _ in numbered]
