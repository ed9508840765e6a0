"""olviz.compare on 1,000,000 × 20, against the runs that it makes."""

import time
from collections.abc import Callable

import numpy as np

import olviz
from benchmarks.report import header, row, verdict

TURNS = 9


def cpu_seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def main() -> None:
    header("task", "learners", "runs, CPU s", "compare, CPU s", "ratio", "target")
    lineups = {
        "nonnegative": [olviz.NNPA(), olviz.ScInOL2()],
        "binary": [olviz.OGD(), olviz.ScInOL2()],
    }
    for name, learners in lineups.items():
        # With no known weights, the search for features that give the target away is timed too.
        stream = olviz.generate(name, rounds=1_000_000, features=20).replace(true_weights=None)
        turns = []
        for _ in range(1 + TURNS):
            runs = sum(cpu_seconds(olviz.run, learner, stream) for learner in learners)
            whole = cpu_seconds(olviz.compare, learners, stream)
            turns.append((runs, whole, whole / runs))
        runs, whole, ratio = np.median(turns[1:], axis=0)  # the first turn compiles
        titles = ", ".join(each.title for each in learners)
        met = verdict("≤ 1.5", ratio <= 1.5)
        row(stream.task, titles, f"{runs:.2f}", f"{whole:.2f}", f"{ratio:.2f}", met)
