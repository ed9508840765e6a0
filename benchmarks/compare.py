"""olviz.compare on 1,000,000 × 20, against the runs that it makes."""

import time
from collections.abc import Callable

import olviz
from benchmarks.report import header, row, verdict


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
        olviz.compare(learners, olviz.generate(name, rounds=10, features=20))  # compiles
        runs = sum(cpu_seconds(olviz.run, learner, stream) for learner in learners)
        whole = cpu_seconds(olviz.compare, learners, stream)
        titles, ratio = ", ".join(each.title for each in learners), whole / runs
        met = verdict("≤ 1.5", ratio <= 1.5)
        row(stream.task, titles, f"{runs:.2f}", f"{whole:.2f}", f"{ratio:.2f}", met)
