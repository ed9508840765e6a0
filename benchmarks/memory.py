"""Large links in a process whose address space is capped at 4 GB."""

import multiprocessing
import resource
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from benchmarks.report import header, row, verdict
from olviz import InputError, memory
from olviz.kit.location import open_link
from olviz.player.encoding import encode
from olviz.progress import stoppable

CAP = 4 * 10**9
PAGES = ("/nnpa", "/scinol", "/regret", "/proofs")
CROWD = [f"{PAGES[n % 4]}?rounds=1000000&features=50&seed={n}" for n in range(8)]
CASES = {
    "`/scinol`, 1,200,000 rounds of 100 classes": [
        "/scinol?stream=multiclass&classes=100&rounds=1200000"
    ],
    "`/invariance?whole=1`, 2,000,000 × 60": ["/invariance?whole=1&rounds=2000000&features=60"],
    "`/nnpa`, 2,000,000 × 60": ["/nnpa?rounds=2000000&features=60"],
    "eight visitors at once, each with their own 1,000,000 × 50": CROWD,
}


def visit(link: str) -> str:
    try:
        with memory.work():
            encode(open_link(link).show().scene)
    except InputError as error:
        return "ran out" if "ran out" in str(error) else "refused"
    return "opened"


def timed(link: str) -> float:
    start = time.perf_counter()
    assert visit(link) == "opened", link
    return time.perf_counter() - start


def at_once(links: list[str]) -> tuple[Counter[str], float, float]:
    """What became of the links, the seconds that they took, and the process's peak in MB."""
    for page in (*PAGES, "/invariance"):
        visit(page)
    start = time.perf_counter()
    with ThreadPoolExecutor(len(links)) as visitors:
        outcomes = Counter(visitors.map(visit, links))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    return outcomes, time.perf_counter() - start, peak


def jump_and_leave(page: str) -> tuple[float, float, float]:
    """Seconds to the first picture and to a far round, and the longest in which it cannot stop."""
    visit(page)
    link, gaps, last = f"{page}?rounds=1000000&features=70", [], [time.perf_counter()]

    def check() -> None:
        gaps.append(time.perf_counter() - last[0])
        last[0] = time.perf_counter()

    with stoppable(check):
        first = timed(link)
    check()
    visit(f"{page}?seed=1")  # another visitor comes between
    return first, timed(f"{link}&frame=654321"), max(gaps)


def capped(function: Callable[[Any], Any], argument: object) -> Any:
    """Call it in a new process, which inherits the cap and sets its budget from it."""
    before = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (CAP, before[1]))
    try:
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            return pool.apply(function, (argument,))
    finally:
        resource.setrlimit(resource.RLIMIT_AS, before)


def main() -> None:
    header("links", "outcome", "seconds", "peak MB", "target")
    for name, links in CASES.items():
        outcomes, seconds, peak = capped(at_once, links)
        words = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.items())
        met = verdict("none runs out of memory", "ran out" not in outcomes)
        row(name, words, f"{seconds:.1f}", f"{peak:,.0f}", met)
    print()
    header("1,000,000 × 70", "first picture, s", "a far round, s", "to stop, s", "target")
    for page in PAGES[:3]:
        first, jump, gap = capped(jump_and_leave, page)
        met = verdict("≤ 3 s and ≤ 1 s", jump <= 3 and gap <= 1)
        row(f"`{page}`", f"{first:.1f}", f"{jump:.1f}", f"{gap:.1f}", met)
