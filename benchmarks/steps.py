"""A step of the player, beside a Streamlit rerun of one small chart."""

from pathlib import Path

import numpy as np

from benchmarks.report import header, row, verdict
from tests.browser.driver import Visitor, launched_chromium, serving, streamlit_serving

ONE_CHART = Path(__file__).with_name("one_chart.py")
LINKS = (
    *("/", "/nnpa", "/completion", "/scinol", "/regret", "/proofs", "/descent", "/betting"),
    "/adversary?moves=oppose:1000",
)
"""The pages that have a timeline."""

# A message that is posted during an animation frame arrives after its layout and paint.
STEPS = """async () => {
    const press = (key) => document.body.dispatchEvent(
        new KeyboardEvent("keydown", { key, bubbles: true }));
    const player = document.querySelector(".ol-player");
    const times = [];
    let key = "ArrowRight";
    press("Home");
    while (times.length < 60) {
        await new Promise(requestAnimationFrame);
        const [start, before] = [performance.now(), player.dataset.frame];
        press(key);
        const { port1, port2 } = new MessageChannel();
        await new Promise((done) => { port1.onmessage = done; port2.postMessage(0); });
        if (player.dataset.frame !== before) times.push(performance.now() - start);
        else key = key === "ArrowRight" ? "ArrowLeft" : "ArrowRight";
    }
    return times;
}"""
RERUNS = """async () => {
    const drawn = (step) => {
        const titles = [...document.querySelectorAll(".gtitle")];
        const count = titles.filter((title) => title.textContent === `step ${step}`).length;
        return document.querySelector(".stText")?.textContent === `step ${step}: ${count} charts`;
    };
    while (!drawn(0)) await new Promise(requestAnimationFrame);
    const times = [];
    for (let step = 1; step <= 7; step++) {
        await new Promise((done) => setTimeout(done, 300));
        const start = performance.now();
        document.querySelector(".stButton button").click();
        while (!drawn(step)) await new Promise(requestAnimationFrame);
        times.push(performance.now() - start);
    }
    return times;
}"""


def main() -> None:
    header("page", "median step, ms", "rerun, ms", "ratio", "target")
    with serving() as server, streamlit_serving(ONE_CHART) as peer, launched_chromium() as browser:
        # Steps are timed with their motion, which must not delay the first paint.
        visitor = Visitor(browser, server.url, reduced_motion="no-preference")
        visitor.page.goto(peer.url)
        rerun = np.median(visitor.page.evaluate(RERUNS))
        for link in LINKS:
            visitor.open(link).page.wait_for_timeout(500)
            step = np.median(visitor.page.evaluate(STEPS))
            page, met = link.partition("?")[0], verdict("≤ 16 ms", step <= 16)
            row(page, f"{step:.1f}", f"{rerun:.0f}", f"{rerun / step:.0f}×", met)
