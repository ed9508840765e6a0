"""The static site, from loopback."""

import gzip
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from benchmarks.redraws import WATCH, drag_time
from benchmarks.report import header, row, verdict
from olviz.course.folders import read_course
from olviz.hosts.site.build import build_site
from tests.browser.driver import Visitor, hosting, launched_chromium

CHANGES = (
    ("/nnpa", "C", 300),
    ("/projection", "C", 300),
    ("/descent", "eta", 300),
    ("/betting?topic=target&panels=approach,arrival", "distance", 300),
    ("/adversary?knobs=scinol2.epsilon", "scinol2.epsilon", 300),
    ("/regret", "nnpa.C", 300),
    ("/scinol", "epsilon", 300),
    ("/invariance?knobs=ogd.eta", "ogd.eta", 600),
)


def compressed_mb(files: Iterable[Path]) -> float:
    return sum(len(gzip.compress(file.read_bytes(), 6)) for file in files if file.is_file()) / 1e6


def change_time(visitor: Visitor, key: str) -> float:
    """The median of five new values, typed."""
    knob, times = visitor.page.locator(f".ol-knobs [data-key='{key}']"), []
    box = knob.locator("[type=text]")
    for n in range(5):
        if not box.is_visible():
            knob.locator(".ol-value").click()
        box.fill(str(1.1 + n / 10))
        visitor.player.evaluate(WATCH, "keydown")
        box.press("Enter")
        times.append(visitor.page.evaluate("window.redrawn"))
        visitor.settle()
    return float(np.median(times))


def measure(visitor: Visitor, asked: list[Path]) -> None:
    start = time.perf_counter()
    visitor.open("/")
    first = time.perf_counter() - start
    visitor.wait_for_python()
    ready = time.perf_counter() - start
    before_python = asked[: [file.name for file in asked].index("site-worker.js")]
    header("cold", "s", "MB compressed", "target")
    for what, seconds, files, most in (
        ("first picture", first, before_python, (1.5, 2.5)),
        ("Python ready", ready, asked, (8, 13)),
    ):
        mb = compressed_mb(files)
        met = (
            verdict(f"≤ {most[0]} s", seconds <= most[0]),
            verdict(f"≤ {most[1]} MB", mb <= most[1]),
        )
        row(what, f"{seconds:.1f}", f"{mb:.1f}", "; ".join(met))

    print()
    header("a change on", "median, ms", "target")
    for link, key, most in CHANGES:
        ms = change_time(visitor.follow(link), key)
        row(link.partition("?")[0], f"{ms:,.0f}", verdict(f"≤ {most:,}", ms <= most))
    ms = change_time(visitor.follow("/invariance?knobs=scinol2.epsilon"), "scinol2.epsilon")
    row("/invariance, ScInOL₂'s ε", f"{ms:,.0f}", verdict("≤ 600", ms <= 600))
    for key in read_course().articles:
        for n, figure in enumerate(visitor.follow(f"/read?article={key}").figures(), 1):
            for knob in figure.locator(".ol-knobs [type=range]").all():
                ms = drag_time(visitor, knob, 3)
                row(f"article `{key}`, figure {n}", f"{ms:,.0f}", verdict("≤ 300", ms <= 300))
    print(f"\nPython started {[file.name for file in asked].count('site-worker.js')} time.")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        build_site(site := Path(folder, "course"), [])
        with hosting(site) as files, launched_chromium() as browser:
            measure(Visitor(browser, files.url, reduced_motion="reduce"), files.asked)
