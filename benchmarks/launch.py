"""From the command to the first chart, beside a Streamlit app that draws one chart."""

import os
import tempfile
import time
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

import numpy as np
from playwright.sync_api import Browser

from benchmarks.report import header, row, verdict
from benchmarks.steps import ONE_CHART
from tests.browser.driver import Visitor, launched_chromium, serving, streamlit_serving

DRAWN = ".ol-player[aria-busy=false] .ol-tick, .stPlotlyChart .scatterlayer .trace"
"""All of our front page's pictures, or the peer's chart."""


def launch(browser: Browser, starting: AbstractContextManager[Any]) -> float:
    visitor, start = Visitor(browser, ""), time.perf_counter()
    with starting as server:
        visitor.page.goto(server.url)
        visitor.page.locator(DRAWN).first.wait_for(state="attached")
        seconds = time.perf_counter() - start
        visitor.context.close()
    return seconds


def main() -> None:
    header("the first time ever, s", "later, s", "one chart, s", "ratio", "target")
    with launched_chromium() as browser, tempfile.TemporaryDirectory() as compiled:
        # Python keeps olviz's bytecode, as it does by default, and as pip has kept the peer's.
        caches = {"NUMBA_CACHE_DIR": compiled, "PYTHONDONTWRITEBYTECODE": ""}
        olviz = partial(serving, env=os.environ | caches)
        first = launch(browser, olviz())
        turns = [
            (launch(browser, olviz()), launch(browser, streamlit_serving(ONE_CHART)))
            for _ in range(11)
        ]
    (ours, theirs), ratio = np.median(turns, axis=0), np.median([a / b for a, b in turns])
    times = (f"{seconds:.1f}" for seconds in (first, ours, theirs))
    row(*times, f"{ratio:.2f}×", verdict("≤ 1.25×", ratio <= 1.25))
