"""Time and memory of matrix completion, and the server's share of a drag on /projection.

Code is compiled first, and the best of three counts.
"""

import time
import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import sparse

import olviz
from olviz.kit.context import Context
from olviz.learners.solvers import SOLVERS
from olviz.player.encoding import encode
from olviz.views.projection.examples import random_example
from olviz.views.projection.update import Update

ENTRIES, PASSES = 1_000_000, 10
SHAPES = ((6_000, 4_000), (100_000, 100_000))


def seconds(work: Callable[[], object]) -> str:
    """Wall time, and then CPU time."""
    work()
    times = []
    for _ in range(3):
        start = time.perf_counter(), time.process_time()
        work()
        times.append((time.perf_counter() - start[0], time.process_time() - start[1]))
    return " | ".join(f"{best:.3f}" for best in np.min(times, axis=0))


def ratings(height: int, width: int) -> sparse.coo_array:
    random = np.random.default_rng(0)
    a, b = np.divmod(random.choice(height * width, ENTRIES, replace=False), width)
    P, Q = random.random((height, 5)), random.random((width, 5))
    return sparse.coo_array(((P[a] * Q[b]).sum(axis=1) * 2, (a, b)), shape=(height, width))


def peak_mb(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def redraw(view: Update) -> str:
    return encode(view.compute(Context()).scene)


def main() -> None:
    print("| task | seconds | CPU seconds | result |\n|---|--:|--:|---|")
    digits = olviz.load_dataset("digits").X
    for solver in SOLVERS:
        learner = olviz.NNPA(C=0.01, epsilon=0, solver=solver)
        work = partial(olviz.complete, digits, learner, held_out=0.2)
        error = work().held_out_errors[-1]
        print(f"| digits, 20 passes, {solver} | {seconds(work)} | held-out error {error:.3f} |")
    for height, width in SHAPES:
        learner = olviz.NNPA(C=0.01, epsilon=0)  # the default would add a trial run
        work = partial(olviz.complete, ratings(height, width), learner, passes=PASSES)
        task = f"{ENTRIES:,} entries of {height:,} × {width:,}, rank 30, {PASSES} passes"
        print(f"| {task} | {seconds(work)} | peak {peak_mb(work):.0f} MB |", flush=True)
    for d, solver in ((2, "pivot"), (50, "pivot"), (50, "bisection")):
        work = partial(redraw, Update().changed({**random_example(d, 0), "solver": solver}))
        print(f"| /projection, m = {d}, {solver} | {seconds(work)} | {len(work()) // 1000} kB |")


if __name__ == "__main__":
    main()
